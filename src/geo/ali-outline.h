/* A geometry as flat 2D paths: the working form for drawing and hit tests. It is never written back.
 * One outline is reused for many features, so loops allocate nothing. One thread at a time. */

#pragma once

#include "geo/ali-wkb.h"

typedef struct
{
  AliPathKind kind;
  guint first, count;
} AliPath;

typedef struct
{
  GArray *points; /* AliPoint, all finite; a ring ends where it began */
  GArray *paths;  /* AliPath; a polygon's holes follow its shell */
} AliOutline;

typedef struct
{
  double distance; /* infinite for an empty outline */
  guint vertex;
} AliNearest;

AliOutline *ali_outline_new (void);
void ali_outline_free (AliOutline *self);

/* Loads the shape, with arcs as short segments. */
void ali_outline_set_shape (AliOutline *self, AliWkb wkb);

/* The same, and fills @heights with a double for each point: its Z, or NaN. */
void ali_outline_set_relief (AliOutline *self, AliWkb wkb, GArray *heights);

/* Loads the stored vertices, which for an arc are its control points. */
AliWkbTraits ali_outline_set_vertices (AliOutline *self, AliWkb wkb);

void ali_outline_set_point (AliOutline *self, AliPoint point);

void ali_outline_set_box (AliOutline *self, AliBox box);

void ali_outline_add_path (AliOutline *self, AliPathKind kind, const AliPoint *points, guint count);
void ali_outline_append (AliOutline *self, const AliOutline *other);

void ali_outline_apply (AliOutline *self, const AliAffine *affine);

/* Drops points that are not finite, as after a projection that failed for some, and closes the rings again. */
void ali_outline_drop_lost_points (AliOutline *self);

/* Keeps what is inside @box. Paths that leave it run along its border until they return. */
void ali_outline_clip (AliOutline *self, AliBox box);

AliBox ali_outline_get_box (const AliOutline *self);

AliNearest ali_outline_nearest_vertex (const AliOutline *self, AliPoint point);

/* Infinite if there are only points. */
double ali_outline_distance_to_edge (const AliOutline *self, AliPoint point);

/* Whether any of the polygons holds @point, each by the even-odd rule. */
gboolean ali_outline_contains (const AliOutline *self, AliPoint point);

gboolean ali_outline_intersects (const AliOutline *self, AliBox box);

static inline AliPoint *
ali_outline_point (const AliOutline *self, guint index)
{
  return &g_array_index (self->points, AliPoint, index);
}

static inline const AliPath *
ali_outline_path (const AliOutline *self, guint index)
{
  return &g_array_index (self->paths, AliPath, index);
}

static inline gboolean
ali_path_is_ring (const AliPath *path)
{
  return path->kind == ALI_PATH_SHELL || path->kind == ALI_PATH_HOLE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliOutline, ali_outline_free)
