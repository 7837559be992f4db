/* What comes before and after the points of a LAS or LAZ file, after the ASPRS LAS 1.4 specification. */

#pragma once

#include <gio/gio.h>

#include "geo/ali-box.h"
#include "geo/ali-crs.h"

/* Where a point format keeps what not all of them have. 0 is absent. */
typedef struct
{
  guint8 size, time_at, color_at;
  gboolean extended; /* formats 6 to 10 */
} AliLasFormat;

typedef struct
{
  AliLasFormat format;
  gboolean compressed;
  guint64 n_points;
  guint32 points_at;
  guint16 record_size;
  double scale[3], offset[3];
  AliBox extent;
  AliCrs *crs; /* the caller's to free; NULL if there is none that can be used */
} AliLasHeader;

gboolean ali_las_has_signature (const char *path);
gboolean ali_las_header_read (AliLasHeader *self, const char *path, GError **error);

/* LAS is little-endian, as we are, but aligns nothing. */
#define ALI_LAS_READ(type, bytes) (*(type *) memcpy (&(type) { 0 }, bytes, sizeof (type)))
