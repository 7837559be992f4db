/* Where the parts of a mesh come out in a tilted view. This touches no OpenGL. */

#pragma once

#include "render/ali-floor.h"
#include "render/ali-mesh-set.h"

/* One mesh under the camera of a floor. */
typedef struct
{
  const AliPlacedMesh *placed;
  const AliFloor *floor;
  AliProjection projection; /* from its floats, and heights above the floor's datum */
  double stretch;           /* the pixels that a step of its floats spans at the target */
  gboolean is_eye_buried;
} AliPerspective;

typedef struct
{
  AliBox pixels;
  float nearest, farthest; /* as nearness */
  AliHeights heights;      /* in metres */
} AliPartSight;

AliPerspective ali_perspective_new (const AliPlacedMesh *placed, const AliFloor *floor);

/* Returns FALSE for a part that is behind the eye, or so far away that its speck stands for it. It is
 * raised by @lift metres. */
gboolean ali_perspective_see_part (const AliPerspective *self, const AliMeshPart *part, double lift,
                                   double speck_pixels, AliPartSight *sight);

/* Finds the three numbers whose product with (x, y, 1) is the nearness of @facet at a pixel. */
void ali_perspective_see_facet (const AliPerspective *self, const AliFacet *facet, float plane[3]);

/* From 0 for a level facet, which keeps the colour of its style, to the 15 of the darkest wall. */
guint32 ali_perspective_shade_facet (const AliPerspective *self, const AliFacet *facet);
