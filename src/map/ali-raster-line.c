#include "map/ali-raster-line.h"

constexpr guint N_STEPS = 4096;
constexpr AliColor LINE_COLOR = 0xb5651d;

/* The finest level whose cells the steps do not skip. */
static int
choose_level (const AliGrid *grid, const AliPoint *cells)
{
  double shortest = INFINITY;

  for (guint i = 0; i < N_STEPS; i++)
    shortest = fmin (shortest, ali_point_distance (cells[i], cells[i + 1]));
  return (int) fmin (fmax (floor (log2 (shortest)), 0), ali_grid_get_top_level (grid));
}

static gboolean
find_cells (const AliRasterLine *self, const AliCorridor *corridor, AliPoint *cells, GError **error)
{
  const AliCrs *crs = ali_layer_get_crs (ALI_LAYER (self->layer));
  g_autoptr (AliTransform) transform = NULL;
  AliLocator locator;

  if (!ali_transform_find (crs, corridor->crs, &transform, error))
    return FALSE;
  locator = ali_locator_make (ali_raster_layer_get_source (self->layer), ali_raster_layer_get_grid (self->layer), crs,
                              transform);
  for (guint i = 0; i <= N_STEPS; i++)
    cells[i] = ali_locator_find (
        &locator, ali_corridor_get_place (corridor, (AliStation){ corridor->length * i / N_STEPS }), INFINITY);
  return TRUE;
}

gboolean
ali_raster_line_read (const AliRasterLine *self, const AliCorridor *corridor, GArray *samples,
                      GCancellable *cancellable, GError **error)
{
  const AliGrid *grid = ali_raster_layer_get_grid (self->layer);
  g_autofree AliPoint *cells = g_new (AliPoint, N_STEPS + 1);
  g_autofree double *values = NULL;
  AliTileKey key = { 0 };
  AliPoint scale;

  if (!find_cells (self, corridor, cells, error))
    return FALSE;
  key.level = choose_level (grid, cells);
  scale = ali_grid_get_scale (grid, key.level);
  for (guint i = 0; i <= N_STEPS; i++)
    {
      int x, y;
      double height;

      if (!(cells[i].x >= 0 && cells[i].y >= 0 && cells[i].x < grid->width && cells[i].y < grid->height))
        continue;
      x = MIN ((int) (cells[i].x * scale.x), ali_level_count_cells (grid->width, key.level) - 1);
      y = MIN ((int) (cells[i].y * scale.y), ali_level_count_cells (grid->height, key.level) - 1);
      if (values == NULL || x / ALI_TILE_SIDE != key.x || y / ALI_TILE_SIDE != key.y)
        {
          key = (AliTileKey){ key.level, x / ALI_TILE_SIDE, y / ALI_TILE_SIDE };
          g_free (values);
          values = ali_tile_read_values (ali_raster_layer_get_source (self->layer), grid, &self->recipe, key,
                                         cancellable, error);
        }
      if (values == NULL)
        return FALSE;
      height = values[y % ALI_TILE_SIDE * ALI_TILE_SIDE + x % ALI_TILE_SIDE] * self->z_factor;
      if (isfinite (height))
        g_array_append_vals (samples, &(AliSample){ { corridor->length * i / N_STEPS, height }, i, LINE_COLOR }, 1);
    }
  return TRUE;
}
