/* Draws the meshes of one layer with compute shaders, which beat triangles many times over on small features. */

#pragma once

#include "render/ali-brush.h"
#include "render/ali-floor.h"
#include "render/ali-id-cache.h"
#include "render/ali-mesh-set.h"
#include "render/ali-symbols.h"
#include "render/ali-target.h"

typedef struct _AliRasterizer AliRasterizer;

typedef struct
{
  const GArray *meshes; /* AliPlacedMesh */
  const AliBitset *shown;
  GLuint paint;
  const AliBrush *brush;
  double coarseness;     /* above 1, detail is given up for speed */
  const AliFloor *floor; /* NULL in a flat view */
  gboolean is_raised;    /* whether the layer has heights that show, or else lies on the floor */
  AliIdCache *ids;       /* if given, keeps them, or has them already */
} AliDrawing;

AliRasterizer *ali_rasterizer_new (AliGl *gl, AliArena *arena);
void ali_rasterizer_free (AliRasterizer *self);

void ali_rasterizer_draw (AliRasterizer *self, const AliDrawing *drawing, const AliPass *pass, AliRect region);
