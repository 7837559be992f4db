/* The type codes of ISO 13249-3: the kind of geometry, plus 1000 for Z, 2000 for M or 3000 for both. */

#pragma once

#include "geo/ali-shape.h"

constexpr int ALI_WKB_LITTLE_ENDIAN = 1;

typedef enum
{
  ALI_WKB_BODY_VERTEX,
  ALI_WKB_BODY_VERTICES,
  ALI_WKB_BODY_RINGS,
  ALI_WKB_BODY_PARTS,
} AliWkbBody;

typedef struct
{
  const char *name;
  AliWkbBody body;
  AliFamily family;
  gboolean curved;
  guint plain_part; /* the kind of part that WKT writes without its name */
} AliWkbType;

static inline const AliWkbType *
ali_wkb_type (guint32 code)
{
  static const AliWkbType types[] = {
    [1] = { "POINT", ALI_WKB_BODY_VERTEX, ALI_FAMILY_POINTS, FALSE, 0 },
    [2] = { "LINESTRING", ALI_WKB_BODY_VERTICES, ALI_FAMILY_LINES, FALSE, 0 },
    [3] = { "POLYGON", ALI_WKB_BODY_RINGS, ALI_FAMILY_AREAS, FALSE, 0 },
    [4] = { "MULTIPOINT", ALI_WKB_BODY_PARTS, ALI_FAMILY_POINTS, FALSE, 1 },
    [5] = { "MULTILINESTRING", ALI_WKB_BODY_PARTS, ALI_FAMILY_LINES, FALSE, 2 },
    [6] = { "MULTIPOLYGON", ALI_WKB_BODY_PARTS, ALI_FAMILY_AREAS, FALSE, 3 },
    [7] = { "GEOMETRYCOLLECTION", ALI_WKB_BODY_PARTS, ALI_FAMILY_MIXED, FALSE, 0 },
    [8] = { "CIRCULARSTRING", ALI_WKB_BODY_VERTICES, ALI_FAMILY_LINES, TRUE, 0 },
    [9] = { "COMPOUNDCURVE", ALI_WKB_BODY_PARTS, ALI_FAMILY_LINES, TRUE, 2 },
    [10] = { "CURVEPOLYGON", ALI_WKB_BODY_PARTS, ALI_FAMILY_AREAS, TRUE, 2 },
    [11] = { "MULTICURVE", ALI_WKB_BODY_PARTS, ALI_FAMILY_LINES, TRUE, 2 },
    [12] = { "MULTISURFACE", ALI_WKB_BODY_PARTS, ALI_FAMILY_AREAS, TRUE, 3 },
    [15] = { "POLYHEDRALSURFACE", ALI_WKB_BODY_PARTS, ALI_FAMILY_AREAS, FALSE, 3 },
    [16] = { "TIN", ALI_WKB_BODY_PARTS, ALI_FAMILY_AREAS, FALSE, 17 },
    [17] = { "TRIANGLE", ALI_WKB_BODY_RINGS, ALI_FAMILY_AREAS, FALSE, 0 },
  };
  guint32 kind = code % 1000;

  return code < 4000 && kind < G_N_ELEMENTS (types) && types[kind].name != NULL ? &types[kind] : NULL;
}

static inline guint
ali_wkb_n_ordinates (guint32 code)
{
  return 2 + (code >= 1000) + (code >= 3000);
}
