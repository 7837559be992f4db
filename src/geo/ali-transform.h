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
  AliBox bounds; /* around the converted box; everywhere, if the transform bends too much to tell */
} AliFit;

AliTransform *ali_transform_new (const AliCrs *source, const AliCrs *target, GError **error);

/* The same, but leaves *@transform NULL where none is needed: the systems are equal, or one is NULL. */
gboolean ali_transform_find (const AliCrs *source, const AliCrs *target, AliTransform **transform, GError **error);

AliPoint ali_transform_forward (AliTransform *self, AliPoint point);
AliPoint ali_transform_inverse (AliTransform *self, AliPoint point);
void ali_transform_points (AliTransform *self, AliPoint *points, gsize n);
void ali_transform_outline (AliTransform *self, AliOutline *outline);

/* Keeps Z and M as they are. */
GBytes *ali_transform_geometry (AliTransform *self, AliWkb wkb);

/* The box around a grid of converted points: good for framing a view, but not certain to hold everything. */
AliBox ali_transform_box (AliTransform *self, AliBox box);
AliBox ali_transform_box_back (AliTransform *self, AliBox box);

AliFit ali_transform_fit (AliTransform *self, AliBox box);

void ali_transform_free (AliTransform *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTransform, ali_transform_free)
