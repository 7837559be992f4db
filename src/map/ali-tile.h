/* A tile's values, as the GPU takes them. Any thread. */

#pragma once

#include "map/ali-raster-source.h"

/* What a float holds for no data, since a shader need not know NAN. NO_DATA in shaders/coloring.frag tests for it. */
constexpr float ALI_TILE_NO_DATA = -3e38F;

typedef enum
{
  ALI_TILE_BYTES,  /* three bands, premultiplied, and alpha */
  ALI_TILE_FLOATS, /* three bands and alpha */
  ALI_TILE_VALUES, /* one float */
} AliTileFormat;

/* Which values tiles hold. Styles with equal recipes share their tiles. */
typedef struct
{
  AliTileFormat format;
  guint bands[3];         /* from 0 */
  const char *expression; /* interned; gives the one value in place of the first band, unless it is NULL */
  gboolean averages;
  double offsets[3]; /* taken off each value, so that a float keeps what tells them apart */
} AliRecipe;

gboolean ali_recipe_equal (const AliRecipe *a, const AliRecipe *b);

/* A value as a tile holds it. */
static inline float
ali_recipe_narrow (const AliRecipe *self, guint channel, double value)
{
  value -= self->offsets[channel];
  return isnan (value) ? ALI_TILE_NO_DATA : (float) CLAMP (value, -1e37, 1e37);
}

static inline gsize
ali_recipe_get_cell_size (const AliRecipe *self)
{
  return self->format == ALI_TILE_FLOATS ? 4 * sizeof (float) : 4;
}

/* Sets *@cells to ALI_TILE_CELLS of the recipe's format, or to NULL if none has data. Free them with g_free(). */
gboolean ali_tile_read (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe, AliTileKey key,
                        gpointer *cells, GCancellable *cancellable, GError **error);

/* The one value of each cell, with NAN for no data. Free with g_free(). */
double *ali_tile_read_values (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe, AliTileKey key,
                              GCancellable *cancellable, GError **error);
