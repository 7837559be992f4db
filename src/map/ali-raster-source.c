#include "map/ali-raster-source.h"

G_DEFINE_INTERFACE (AliRasterSource, ali_raster_source, G_TYPE_OBJECT)

static void
ali_raster_source_default_init (AliRasterSourceInterface *iface)
{
}

int
ali_grid_get_top_level (const AliGrid *self)
{
  int level = 0;

  while (ali_level_count_cells (MAX (self->width, self->height), level) > ALI_TILE_SIDE)
    level++;
  return level;
}

AliPoint
ali_grid_get_scale (const AliGrid *self, int level)
{
  return (AliPoint){ (double) ali_level_count_cells (self->width, level) / self->width,
                     (double) ali_level_count_cells (self->height, level) / self->height };
}

static int
measure_side (int n_stored, int level, int number)
{
  gint64 left = ali_level_count_cells (n_stored, level) - (gint64) number * ALI_TILE_SIDE;

  return number < 0 ? 0 : (int) CLAMP (left, 0, ALI_TILE_SIDE);
}

gboolean
ali_grid_measure_tile (const AliGrid *self, AliTileKey key, int *width, int *height)
{
  *width = measure_side (self->width, key.level, key.x);
  *height = measure_side (self->height, key.level, key.y);
  return *width > 0 && *height > 0;
}

guint
ali_tile_key_hash (gconstpointer key)
{
  const AliTileKey *self = key;

  return (guint) self->x * 0x9e3779b1U + (guint) self->y * 0x85ebca6bU + (guint) self->level;
}

gboolean
ali_tile_key_equal (gconstpointer a, gconstpointer b)
{
  return ali_tile_key_compare (a, b) == 0;
}

int
ali_tile_key_compare (gconstpointer a, gconstpointer b)
{
  const AliTileKey *first = a, *second = b;

  return first->level != second->level ? second->level - first->level
         : first->y != second->y       ? first->y - second->y
                                       : first->x - second->x;
}
