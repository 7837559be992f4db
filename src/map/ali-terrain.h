/* The ground, on which a tilted view lays whatever has no heights of its own. Immutable, reference counted, and usable
 * from any thread. Places are in the map's CRS, and heights in metres. */

#pragma once

#include "geo/ali-outline.h"
#include "map/ali-camera.h"

/* TERRAIN_SIDE in shaders/common.glsl is the same. */
constexpr int ALI_TERRAIN_SIDE = 128;

typedef struct
{
  double level;       /* its height on the rim of the grid, and all around */
  AliHeights heights; /* of all of it */
  gboolean has_relief;

  /* The rest is there only with relief. */
  AliAffine to_grid; /* whole numbers are nodes */
  double spacing;    /* of the nodes, in metres */
  float nodes[ALI_TERRAIN_SIDE * ALI_TERRAIN_SIDE];
} AliTerrain;

AliTerrain *ali_terrain_new_level (double level);

/* Finds the ground beneath the trees and roofs of a sample of clouds' points, which are AliXyz and not none. @metres is
 * the length of a step along each axis. */
AliTerrain *ali_terrain_new (const GArray *points, AliPoint metres);

AliTerrain *ali_terrain_ref (AliTerrain *self);
void ali_terrain_unref (AliTerrain *self);

double ali_terrain_get_height (const AliTerrain *self, AliPoint position);

/* At least those that it has in @box. */
AliHeights ali_terrain_get_heights (const AliTerrain *self, AliBox box);

/* The first place on the ground behind @pixel. Returns FALSE for the sky. */
gboolean ali_terrain_find_place (const AliTerrain *self, const AliCamera *camera, AliPoint pixel, AliXyz *place);

/* Turns an outline on the map into pixels. @heights has a double for each point, or is NULL. A point whose height is
 * not finite lies on the ground. What is behind the eye is cut off. */
void ali_terrain_project (const AliTerrain *self, const AliCamera *camera, AliOutline *outline, const GArray *heights);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTerrain, ali_terrain_unref)
