#include "map/ali-raster-sample.h"

constexpr guint MAX_ROWS = 32768;

/* With fewer cells than the first, the sample looks at a finer level, unless that takes more tiles than the second. */
constexpr guint ENOUGH_ROWS = 4096;
constexpr guint MAX_TILES = 64;

/* The bands that are read together. A cell counts if one of the first such group has data. */
constexpr guint GROUP = 4;

typedef struct
{
  AliTileKey key;
  guint cell;
  double values[GROUP];
} Pick;

typedef struct
{
  AliRasterSource *source;
  const AliGrid *grid;
  AliProgress *progress;
  guint n_bands;
  double planes[GROUP * ALI_TILE_CELLS];
  guint8 alpha[ALI_TILE_CELLS];
} Sampler;

const char *
ali_band_get_name (guint band)
{
  g_autofree char *name = g_strdup_printf ("band%u", band + 1);

  return g_intern_string (name);
}

void
ali_expression_evaluate_reals (AliExpression *expression, guint32 n_rows, double *values)
{
  for (guint32 first = 0; first < n_rows; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (n_rows - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (expression, first, count);

      for (guint i = 0; i < count; i++)
        values[first + i] = batch->present[i] ? ali_value_to_real (ali_batch_get (batch, i)) : NAN;
    }
}

static guint
count_group (const Sampler *self, guint first_band)
{
  return MIN (self->n_bands - first_band, GROUP);
}

static gboolean
read_group (Sampler *self, AliTileKey key, guint first_band, GError **error)
{
  guint bands[GROUP];
  AliTileRequest request = { key, bands, count_group (self, first_band), FALSE, self->planes, self->alpha };

  for (guint i = 0; i < GROUP; i++)
    bands[i] = first_band + i;
  return ALI_RASTER_SOURCE_GET_IFACE (self->source)
      ->read_tile (self->source, &request, self->progress->cancellable, error);
}

static gboolean
pick_cells (Sampler *self, AliTileKey key, GArray *picks, GError **error)
{
  guint n_bands = count_group (self, 0);
  int width, height;

  if (!ali_grid_measure_tile (self->grid, key, &width, &height))
    return TRUE;
  if (!read_group (self, key, 0, error))
    return FALSE;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      {
        Pick pick = { key, y * ALI_TILE_SIDE + x };
        gboolean has_data = FALSE;

        for (guint i = 0; i < n_bands; i++)
          {
            pick.values[i] = self->planes[i * ALI_TILE_CELLS + pick.cell];
            has_data |= isfinite (pick.values[i]);
          }
        if (has_data && (!self->grid->has_alpha || self->alpha[pick.cell] > 0))
          g_array_append_val (picks, pick);
      }
  return TRUE;
}

static void
add_children (GArray *keys, AliTileKey key)
{
  for (int i = 0; i < 4; i++)
    g_array_append_vals (keys, &(AliTileKey){ key.level - 1, 2 * key.x + i % 2, 2 * key.y + i / 2 }, 1);
}

/* The tiles below those of @keys that have data or, if none has, below them all. */
static GArray *
descend (const GArray *keys, const GArray *picks)
{
  GArray *finer = g_array_new (FALSE, FALSE, sizeof (AliTileKey));

  for (guint i = 0; i < picks->len; i++)
    if (i == 0 || !ali_tile_key_equal (&g_array_index (picks, Pick, i).key, &g_array_index (picks, Pick, i - 1).key))
      add_children (finer, g_array_index (picks, Pick, i).key);
  for (guint i = 0; picks->len == 0 && i < keys->len; i++)
    add_children (finer, g_array_index (keys, AliTileKey, i));
  return finer;
}

static gboolean
find_picks (Sampler *self, GArray *picks, GError **error)
{
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (AliTileKey));
  int level = MAX (ali_grid_get_top_level (self->grid) - 1, 0);

  add_children (keys, (AliTileKey){ level + 1 });
  for (; level >= 0 && keys->len <= MAX_TILES && picks->len < ENOUGH_ROWS; level--)
    {
      g_autoptr (GArray) current = g_steal_pointer (&keys);

      g_array_set_size (picks, 0);
      for (guint i = 0; i < current->len; i++)
        if (!pick_cells (self, g_array_index (current, AliTileKey, i), picks, error))
          return FALSE;
      keys = descend (current, picks);
    }
  return TRUE;
}

/* Keeps one of each run, at a place that varies, since an even step would follow the raster's own patterns. */
static void
thin (GArray *picks, guint n_kept)
{
  if (picks->len <= n_kept)
    return;
  for (guint i = 0; i < n_kept; i++)
    {
      guint first = (guint64) i * picks->len / n_kept, end = (guint64) (i + 1) * picks->len / n_kept;

      g_array_index (picks, Pick, i) = g_array_index (picks, Pick, first + (i * 0x9e3779b1U >> 8) % (end - first));
    }
  g_array_set_size (picks, n_kept);
}

static gboolean
fill_group (Sampler *self, const GArray *picks, guint first_band, AliTable *table, GError **error)
{
  for (guint i = 0; i < count_group (self, first_band); i++)
    ali_table_add (table,
                   ali_column_new (&(AliField){ ali_band_get_name (first_band + i), ALI_FIELD_REAL }, picks->len));
  for (guint row = 0; row < picks->len; row++)
    {
      const Pick *pick = &g_array_index (picks, Pick, row);

      if (first_band > 0 && (row == 0 || !ali_tile_key_equal (&pick->key, &pick[-1].key)) &&
          !read_group (self, pick->key, first_band, error))
        return FALSE;
      for (guint i = 0; i < count_group (self, first_band); i++)
        {
          double value = first_band > 0 ? self->planes[i * ALI_TILE_CELLS + pick->cell] : pick->values[i];

          if (isfinite (value))
            ali_column_set (ali_table_column (table, first_band + i), row, ALI_REAL (value));
        }
    }
  return ali_progress_update (self->progress, first_band, self->n_bands, error);
}

static AliPoint
locate (const AliGrid *grid, const Pick *pick)
{
  AliPoint scale = ali_grid_get_scale (grid, pick->key.level);
  guint column = pick->cell % ALI_TILE_SIDE, row = pick->cell / ALI_TILE_SIDE;

  return ali_affine_apply (&grid->from_cells, (AliPoint){ (pick->key.x * ALI_TILE_SIDE + column + 0.5) / scale.x,
                                                          (pick->key.y * ALI_TILE_SIDE + row + 0.5) / scale.y });
}

AliRasterSample *
ali_raster_sample_read (AliRasterSource *source, const AliGrid *grid, AliProgress *progress, GError **error)
{
  g_autofree Sampler *sampler = g_new (Sampler, 1);
  g_autoptr (GArray) picks = g_array_new (FALSE, FALSE, sizeof (Pick));
  g_autoptr (AliRasterSample) self = NULL;

  sampler->source = source;
  sampler->grid = grid;
  sampler->progress = progress;
  sampler->n_bands = MIN (grid->n_bands, ALI_RASTER_MAX_BANDS);
  if (grid->server == NULL && !find_picks (sampler, picks, error))
    return NULL;
  thin (picks, MAX_ROWS);
  self = g_new (AliRasterSample, 1);
  *self = (AliRasterSample){ ali_table_new (), ali_bitset_new_full (picks->len),
                             g_array_sized_new (FALSE, FALSE, sizeof (AliPoint), picks->len) };
  for (guint i = 0; i < picks->len; i++)
    g_array_append_vals (self->places, (AliPoint[]){ locate (grid, &g_array_index (picks, Pick, i)) }, 1);
  for (guint band = 0; band < sampler->n_bands; band += GROUP)
    if (!fill_group (sampler, picks, band, self->table, error))
      return NULL;
  return g_steal_pointer (&self);
}

void
ali_raster_sample_free (AliRasterSample *self)
{
  ali_table_free (self->table);
  ali_bitset_free (self->rows);
  g_array_unref (self->places);
  g_free (self);
}
