/* A geometry taken apart for editing. It holds all that WKB can, so what an edit leaves alone keeps every bit.
 * Any thread. */

#pragma once

#include "geo/ali-coord.h"
#include "geo/ali-wkb.h"

/* The numbers are WKB's. */
typedef enum
{
  ALI_SHAPE_ANY,
  ALI_SHAPE_POINT,
  ALI_SHAPE_LINE, /* a polygon's rings too */
  ALI_SHAPE_POLYGON,
  ALI_SHAPE_MULTI_POINT,
  ALI_SHAPE_MULTI_LINE,
  ALI_SHAPE_MULTI_POLYGON,
  ALI_SHAPE_COLLECTION,
  ALI_SHAPE_ARCS,
  ALI_SHAPE_COMPOUND_CURVE,
  ALI_SHAPE_CURVE_POLYGON,
  ALI_SHAPE_MULTI_CURVE,
  ALI_SHAPE_MULTI_SURFACE,
  ALI_SHAPE_POLYHEDRON = 15,
  ALI_SHAPE_TIN,
  ALI_SHAPE_TRIANGLE,
} AliShapeKind;

/* What a geometry has beyond straight edges in a plane. The first two are the thousands of a WKB type. */
typedef enum
{
  ALI_EXTRA_Z = 1 << 0,
  ALI_EXTRA_M = 1 << 1,
  ALI_EXTRA_ARCS = 1 << 2,
} AliExtras;

typedef enum
{
  ALI_FAMILY_POINTS,
  ALI_FAMILY_LINES,
  ALI_FAMILY_AREAS,
  ALI_FAMILY_MIXED,
} AliFamily;

/* Has either coordinates, and is then called a path, or parts. */
typedef struct
{
  AliShapeKind kind;
  AliExtras ordinates; /* Z and M; those of the shape that is encoded count for all its parts */
  GArray *coords;      /* AliCoord */
  GPtrArray *parts;    /* AliShape */
} AliShape;

AliFamily ali_shape_kind_get_family (AliShapeKind kind);
gboolean ali_shape_kind_is_multi (AliShapeKind kind);
gboolean ali_shape_kind_is_curved (AliShapeKind kind);

AliShape *ali_shape_new (AliShapeKind kind);

/* A point, a line, or a polygon whose ring it closes. */
AliShape *ali_shape_new_simple (AliShapeKind kind, const AliCoord *coords, guint count);

/* Takes over @part. */
AliShape *ali_shape_wrap (AliShapeKind kind, AliShape *part);

/* @wkb must not be malformed. No geometry gives an empty collection. */
AliShape *ali_shape_decode (AliWkb wkb);

/* A Z or M that is still unknown becomes 0. */
GBytes *ali_shape_encode (const AliShape *self);

AliShape *ali_shape_copy (const AliShape *self);
void ali_shape_free (AliShape *self);

/* An array that owns its shapes. */
GPtrArray *ali_shapes_new (void);

/* The paths that have vertices, or the single points, lines and polygons that do. @self keeps owning them. */
GPtrArray *ali_shape_list_paths (const AliShape *self);
GPtrArray *ali_shape_list_members (const AliShape *self);

/* Appends every vertex to @coords, and returns that. */
GArray *ali_shape_list_coords (const AliShape *self, GArray *coords);

/* Adds a copy of each member of @other that is of @family, or of all if that is mixed. */
void ali_shape_gather (AliShape *self, const AliShape *other, AliFamily family);

/* That of its members. An empty shape is mixed. */
AliFamily ali_shape_get_family (const AliShape *self);
gboolean ali_shape_is_empty (const AliShape *self);
gboolean ali_shape_has_arcs (const AliShape *self);

/* Around the stored vertices. */
AliBox ali_shape_get_box (const AliShape *self);

/* A copy of plain points, lines and polygons, in which arcs are short segments. */
AliShape *ali_shape_straighten (const AliShape *self);

/* Whether a path ends where it began. */
static inline gboolean
ali_shape_is_closed (const AliShape *path)
{
  return path->coords->len > 1 &&
         ali_point_equal (ali_coord_nth (path->coords, 0)->at, ali_coord_nth (path->coords, path->coords->len - 1)->at);
}

static inline AliShape *
ali_shape_nth (const GPtrArray *shapes, guint index)
{
  return g_ptr_array_index (shapes, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliShape, ali_shape_free)
