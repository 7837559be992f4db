/* A layer's meshes. Each is built when a view first needs it, and stays on the GPU while it serves. */

#pragma once

#include "map/ali-terrain.h"
#include "render/ali-mesh.h"

typedef struct _AliMeshSet AliMeshSet;

typedef struct
{
  const AliMesh *mesh;
  AliAffine to_pixels; /* from its floats, in a flat view */
  AliAffine to_map;    /* in a tilted one */
  double pixel_size;   /* in its floats, where it is nearest */
  AliBox pixels;       /* around it */
} AliPlacedMesh;

/* What the layer is seen through. */
typedef struct
{
  const AliCamera *camera;
  const AliTerrain *terrain; /* NULL in a flat view */
  AliHeights heights;        /* the layer's own, where they show */
  gboolean is_moving;        /* so that any detail will do */
  double margin;             /* in pixels: how far a symbol can reach past its feature */
  double lift;               /* in metres: how far it can rise above that */
  gboolean has_dashes;
} AliScene;

AliMeshSet *ali_mesh_set_new (AliFeatureLayer *layer, AliArena *arena);
void ali_mesh_set_free (AliMeshSet *self);

/* Call it with all that has changed before each other use. */
void ali_mesh_set_follow (AliMeshSet *self, AliChanged what);

/* Builds what @region of the view needs. Returns FALSE if the monotonic clock reached @deadline first. */
gboolean ali_mesh_set_prepare (AliMeshSet *self, const AliScene *scene, AliRect region, gint64 deadline);

/* The AliPlacedMesh of each chunk that may show in *@region, which shrinks to the pixels that they reach. */
GArray *ali_mesh_set_place (AliMeshSet *self, const AliScene *scene, AliRect *region);
