/* For the formats of a picture. */

#pragma once

#include "io/ali-picture.h"
#include "io/ali-staging.h"

typedef struct
{
  gsize size; /* of its struct, which begins with an AliPicture and starts out zeroed */
  gboolean (*begin) (AliPicture *self, const AliPictureInfo *info, GError **error);
  gboolean (*add_rows) (AliPicture *self, const guint8 *pixels, int n_rows, GError **error);
  gboolean (*end) (AliPicture *self, GError **error);
  void (*clear) (AliPicture *self);
} AliPictureClass;

struct _AliPicture
{
  const AliPictureClass *klass;
  AliStaging *staging;
  char *path; /* of the file being written */
  int width, height;
  int n_rows; /* that it has */
  cairo_t *overlay;
};

extern const AliPictureClass ali_png_class, ali_geotiff_class, ali_pdf_class;
