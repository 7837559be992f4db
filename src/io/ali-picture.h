/* A picture that is written a band of rows at a time, so that it never has to be in memory. Its file appears whole or
 * not at all. Any thread, but one at a time. */

#pragma once

#include <cairo.h>

#include "geo/ali-crs.h"

typedef enum
{
  ALI_PICTURE_PNG,
  ALI_PICTURE_GEOTIFF,
  ALI_PICTURE_PDF,
  ALI_N_PICTURE_FORMATS,
} AliPictureFormat;

typedef struct
{
  AliPictureFormat format;
  int width, height;
  double dpi;
  const char *title; /* may be NULL */
  AliCrs *crs;       /* likewise */
  AliBox extent;     /* empty if it has no place on the map */
} AliPictureInfo;

typedef struct _AliPicture AliPicture;

/* By the ending. */
gboolean ali_picture_format_for_path (const char *path, AliPictureFormat *format, GError **error);

/* Such as ".png". */
const char *ali_picture_format_get_ending (AliPictureFormat format);

AliPicture *ali_picture_new (const char *path, const AliPictureInfo *info, GError **error);

/* Leaves no trace of one that was not finished. */
void ali_picture_free (AliPicture *self);

/* Where shapes and text can go on top of the pixels and stay what they are, or NULL if the format has only pixels. */
cairo_t *ali_picture_get_overlay (AliPicture *self);

/* @pixels are as in CAIRO_FORMAT_RGB24, and without padding. */
gboolean ali_picture_add_rows (AliPicture *self, const guint8 *pixels, int n_rows, GError **error);
gboolean ali_picture_finish (AliPicture *self, GError **error);
