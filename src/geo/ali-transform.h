#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-outline.h"

/* Converts coordinates between two systems. Any thread. A NULL transform changes nothing, so every function here
 * but the last accepts one. Points that cannot be converted come out infinite. */
typedef struct _AliTransform AliTransform;

/* An affine map that stands in for a transform over a box, and is much cheaper. */
typedef struct
{
  AliAffine affine;
  double error;  /* how far it strays, in target units; infinite where part of the box is lost */
  AliBox bounds; /* around the converted box; everywhere, if the transform bends too much to tell; empty, if the
                  * box is beyond the edge of the map */
} AliFit;

/* Whether the box is on the map in one piece, and near to where the affine map has it. */
static inline gboolean
ali_fit_is_smooth (const AliFit *self)
{
  return isfinite (self->bounds.x0);
}

/* Around what becomes of @box, which is a part of the fitted one. */
static inline AliBox
ali_fit_get_bounds (const AliFit *self, AliBox box)
{
  return ali_fit_is_smooth (self) ? ali_box_grow (ali_affine_apply_box (&self->affine, box), self->error)
                                  : self->bounds;
}

AliTransform *ali_transform_new (const AliCrs *source, const AliCrs *target, GError **error);

/* The same, but leaves *@transform NULL where none is needed: the systems are equal, or one is NULL. */
gboolean ali_transform_find (const AliCrs *source, const AliCrs *target, AliTransform **transform, GError **error);

AliPoint ali_transform_forward (AliTransform *self, AliPoint point);
AliPoint ali_transform_inverse (AliTransform *self, AliPoint point);
void ali_transform_points (AliTransform *self, AliPoint *points, gsize n);

/* Whether the map reaches as far as @point, which is in the source's coordinates. */
gboolean ali_transform_shows (AliTransform *self, AliPoint point);

/* Converts @outline as the map shows it: edges bend, and it is cut at the seam and the horizon. Within @window the
 * result strays by at most @tolerance. Outside it is rough, or missing. Both are in the target's coordinates. */
void ali_transform_trace (AliTransform *self, AliOutline *outline, double tolerance, AliBox window);

/* The same everywhere, to a hundred-thousandth of its size. */
void ali_transform_outline (AliTransform *self, AliOutline *outline);

/* Converts no more than the vertices, which is enough where a fit has shown that the edges stay straight. */
void ali_transform_vertices (AliTransform *self, AliOutline *outline);

/* Keeps Z and M as they are. */
GBytes *ali_transform_geometry (AliTransform *self, AliWkb wkb);

/* The box around what the map shows of @box, and back: good for framing a view, but not certain to hold everything. */
AliBox ali_transform_box (AliTransform *self, AliBox box);
AliBox ali_transform_box_back (AliTransform *self, AliBox box);

AliFit ali_transform_fit (AliTransform *self, AliBox box);

void ali_transform_free (AliTransform *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTransform, ali_transform_free)
