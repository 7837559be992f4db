/* A geometry is little-endian ISO well-known binary, from the file to the save. An edit rewrites single coordinates,
 * so Z, M, curves and untouched vertices keep every bit. These functions work on any thread. */

#pragma once

#include <string.h>

#include "geo/ali-coord.h"

static_assert (G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Borrowed bytes. A size of 0 is a feature without geometry. */
typedef struct
{
  const guint8 *data;
  gsize size;
} AliWkb;

typedef enum
{
  ALI_PATH_POINT,
  ALI_PATH_LINE,
  ALI_PATH_SHELL, /* a polygon's first ring */
  ALI_PATH_HOLE,
} AliPathKind;

typedef enum
{
  ALI_WKB_POINTS = 1 << 0,
  ALI_WKB_LINES = 1 << 1,
  ALI_WKB_AREAS = 1 << 2,
  ALI_WKB_CURVES = 1 << 3,    /* the paths hold control points, not the shape */
  ALI_WKB_MALFORMED = 1 << 4, /* cut off, nested too deeply, or in another dialect */
} AliWkbTraits;

/* A run of @count vertices, @stride bytes apart, each beginning with X and Y. */
typedef struct
{
  AliPathKind kind;
  const guint8 *vertices;
  guint32 count;
  gsize stride;
  guint32 code; /* the WKB type that it is, or is a ring of */
} AliWkbPath;

typedef void (*AliWkbPathFunc) (const AliWkbPath *path, gpointer data);

/* Calls @func for each path that has vertices. Never reads past the end of @wkb. */
AliWkbTraits ali_wkb_walk (AliWkb wkb, AliWkbPathFunc func, gpointer data);

static inline AliPoint
ali_wkb_path_vertex (const AliWkbPath *path, guint32 index)
{
  AliPoint vertex;

  memcpy (&vertex, path->vertices + index * path->stride, sizeof vertex);
  return vertex;
}

static inline AliCoord
ali_wkb_path_coord (const AliWkbPath *path, guint32 index)
{
  const guint8 *vertex = path->vertices + index * path->stride;
  AliCoord coord = ali_coord_flat (ali_wkb_path_vertex (path, index));

  if (path->code / 1000 % 2 == 1)
    memcpy (&coord.z, vertex + sizeof (AliPoint), sizeof coord.z);
  if (path->code >= 2000)
    memcpy (&coord.m, vertex + path->stride - sizeof coord.m, sizeof coord.m);
  return coord;
}

/* The type, of a geometry that is there: its kind, plus 1000 for Z, 2000 for M or 3000 for both. */
static inline guint32
ali_wkb_get_code (AliWkb wkb)
{
  guint32 code;

  memcpy (&code, wkb.data + 1, sizeof code);
  return code;
}

static inline AliWkb
ali_wkb_from_bytes (GBytes *bytes)
{
  return (AliWkb) { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}
