/* The images of ids that were last drawn of one layer. While the view and the layer's shapes stay the same they only
 * have to be coloured again, which spares the geometry when this layer or another is restyled. */

#pragma once

#include "map/ali-symbolizer.h"
#include "render/ali-gl.h"

/* For all the layers of a renderer: seven at 1920 × 1080. */
constexpr gsize ALI_ID_CACHE_BYTES = (gsize) 128 << 20;

typedef struct
{
  AliRect rect;
  GLuint fills, strokes;
  gboolean has_strokes;
} AliIdTile;

typedef struct
{
  gsize *room; /* the bytes that are left for all layers */
  gsize n_bytes;
  GArray *tiles; /* AliIdTile, of which the first @n_drawn are in use */
  guint n_drawn;
  int width, height; /* of each image */
  AliCamera camera;
  AliSymbol symbol;
  gboolean is_valid;
} AliIdCache;

void ali_id_cache_release (AliIdCache *self);

/* Forgets the ids if they would now be drawn otherwise. */
void ali_id_cache_follow (AliIdCache *self, const AliSizing *sizing, const AliCamera *camera, AliChanged what);

/* Prepares for drawing the whole view in tiles of @side. Returns FALSE if there is no room for that. */
gboolean ali_id_cache_begin (AliIdCache *self, int side);

/* The images to draw the next tile into. */
AliIdTile *ali_id_cache_add_tile (AliIdCache *self, AliRect rect);
