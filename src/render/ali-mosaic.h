/* A north-up picture of a raster, put together from its tiles. A coarser tile stands in for one that is missing. */

#pragma once

#include "render/ali-target.h"
#include "render/ali-tile-textures.h"

typedef struct
{
  AliBox box; /* in the map's CRS */
  int width, height;
  GArray *runs;  /* one for each tile */
  GLuint pieces; /* as shaders/tiles.vert reads them */
  GLuint image;  /* optional: the picture itself */
} AliMosaic;

/* Fills in one whose box and size are given. @metre is one in the map's units. */
void ali_mosaic_plan (AliMosaic *self, AliRasterLayer *layer, double metre);
void ali_mosaic_clear (AliMosaic *self);

/* Appends the AliTileKey of each tile that it needs. */
void ali_mosaic_list_tiles (const AliMosaic *self, GArray *keys);

/* Brings the tiles that there are to the GPU. Returns whether each has at least a stand-in. */
gboolean ali_mosaic_gather (AliMosaic *self, AliRasterLayer *layer, AliTileTextures *textures);

/* Both draw what has been gathered: into a target that has the picture's pixels, or into the image. */
void ali_mosaic_draw (const AliMosaic *self, AliGl *gl, const AliPass *pass, AliRect region);
void ali_mosaic_make_image (AliMosaic *self, AliGl *gl);
