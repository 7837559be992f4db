/* A raster's tiles on the GPU. Each has its values, and the colours that a shader makes of them whenever the style
 * changes. Pictures blend those colours, so a blend never invents a class. */

#pragma once

#include "map/ali-raster-layer.h"
#include "render/ali-gl.h"

/* The cells of its neighbours around each tile, in which a slope and then a blend each reach one further. */
constexpr int ALI_TILE_BORDER = 2;
constexpr int ALI_TILE_TEXTURE_SIDE = ALI_TILE_SIDE + 2 * ALI_TILE_BORDER;

typedef struct _AliTileTextures AliTileTextures;

AliTileTextures *ali_tile_textures_new (AliGl *gl, AliRasterLayer *layer);
void ali_tile_textures_free (AliTileTextures *self);

/* Before each picture, once the layer has loaded: follows its style, and may drop what the last picture did not use. */
void ali_tile_textures_begin (AliTileTextures *self);

/* The colours of a tile that has cells, filtered linearly. It changes the program, framebuffer and textures in use. */
GLuint ali_tile_textures_get (AliTileTextures *self, const AliTile *tile);

/* Like ali_gl_make_texture(), for colours that are filtered linearly. */
void ali_gl_make_picture (GLuint *texture, int width, int height);
