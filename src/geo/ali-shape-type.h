/* Which geometries a layer may hold, and how a shape becomes one of them. Any thread. */

#pragma once

#include "geo/ali-shape.h"

typedef struct
{
  AliShapeKind kind;
  AliExtras ordinates;
  gboolean any_count;  /* the format takes single and multi-part features alike */
  gboolean is_tabular; /* there is no geometry at all */
  AliExtras barred;    /* what the format cannot hold, even in a layer of any kind */
} AliShapeType;

/* Reads a name of WKT's, such as "multipolygon" or "pointz", or "line" or "geometry". */
gboolean ali_shape_type_parse (const char *name, AliShapeType *type, GError **error);

/* The plain multi-part kind of a family, or the collection. */
AliShapeKind ali_family_get_multi_kind (AliFamily family);

/* Fails unless @shape is one that can be stored: it has vertices, all finite, and enough of them in each path. */
gboolean ali_shape_check (const AliShape *shape, GError **error);

/* A copy of @shape that a layer of @type can hold. Adds to @lost what that has to go without. */
AliShape *ali_shape_conform (const AliShape *shape, const AliShapeType *type, AliExtras *lost, GError **error);
