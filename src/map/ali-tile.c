#include "map/ali-tile.h"

#include "map/ali-raster-sample.h"

gboolean
ali_recipe_equal (const AliRecipe *a, const AliRecipe *b)
{
  for (guint i = 0; i < 3; i++)
    if (a->bands[i] != b->bands[i] || a->offsets[i] != b->offsets[i])
      return FALSE;
  return a->format == b->format && a->expression == b->expression && a->averages == b->averages;
}

/* The bands of one tile. Beyond the raster's edge they have no data, and alpha is 0. */
typedef struct
{
  double *planes;
  guint8 alpha[ALI_TILE_CELLS];
} Bands;

static void
bands_free (Bands *self)
{
  g_free (self->planes);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Bands, bands_free)

static Bands *
read_bands (AliRasterSource *source, const AliGrid *grid, AliTileRequest request, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (Bands) self = g_new0 (Bands, 1);
  int width, height;

  request.planes = self->planes = g_new (double, MAX (request.n_bands, 1) * ALI_TILE_CELLS);
  request.alpha = self->alpha;
  ali_grid_measure_tile (grid, request.key, &width, &height);
  for (gsize i = 0; MIN (width, height) < ALI_TILE_SIDE && i < request.n_bands * ALI_TILE_CELLS; i++)
    self->planes[i] = NAN;
  for (gssize y = 0; !grid->has_alpha && y < height; y++)
    memset (self->alpha + y * ALI_TILE_SIDE, 255, width);
  return ALI_RASTER_SOURCE_GET_IFACE (source)->read_tile (source, &request, cancellable, error)
             ? g_steal_pointer (&self)
             : NULL;
}

/* Those that @expression may name. Returns how many. */
static guint
list_bands (const char *expression, guint n_bands, guint *bands)
{
  g_autofree char *text = g_ascii_strdown (expression, -1);
  gboolean is_named[ALI_RASTER_MAX_BANDS + 1] = { 0 };
  guint count = 0;

  for (const char *at = strstr (text, "band"); at != NULL; at = strstr (at + 1, "band"))
    {
      guint64 number = g_ascii_strtoull (at + strlen ("band"), NULL, 10);

      is_named[number <= ALI_RASTER_MAX_BANDS ? number : 0] = TRUE;
    }
  for (guint i = 0; i < MIN (n_bands, ALI_RASTER_MAX_BANDS); i++)
    if (is_named[i + 1])
      bands[count++] = i;
  return count;
}

static void
read_plane (gpointer planes, guint number, guint32 first, guint count, AliBatch *batch)
{
  const double *values = (const double *) planes + number * ALI_TILE_CELLS + first;

  for (guint i = 0; i < count; i++)
    {
      batch->present[i] = !isnan (values[i]);
      batch->cells[i].real = batch->present[i] ? values[i] : 0;
    }
}

static gboolean
check_plane (gpointer planes, GError **error)
{
  return TRUE;
}

static void
leave_plane (gpointer planes)
{
}

static double *
calculate (const char *text, const AliTileRequest *request, double *planes, GError **error)
{
  g_autoptr (AliTable) table = ali_table_new ();
  g_autoptr (AliExpression) expression = NULL;
  double *values;

  for (guint i = 0; i < request->n_bands; i++)
    ali_table_add (table,
                   ali_column_new_external (&(AliField){ ali_band_get_name (request->bands[i]), ALI_FIELD_REAL },
                                            &(AliColumnReader){ planes, i, read_plane, check_plane, leave_plane }));
  expression = ali_expression_new (text, table, error);
  if (expression == NULL)
    return NULL;
  values = g_new (double, ALI_TILE_CELLS);
  ali_expression_evaluate_reals (expression, ALI_TILE_CELLS, values);
  return values;
}

double *
ali_tile_read_values (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe, AliTileKey key,
                      GCancellable *cancellable, GError **error)
{
  guint numbers[ALI_RASTER_MAX_BANDS] = { recipe->bands[0] };
  AliTileRequest request = { key, numbers,
                             recipe->expression != NULL ? list_bands (recipe->expression, grid->n_bands, numbers) : 1,
                             recipe->averages };
  g_autoptr (Bands) bands = read_bands (source, grid, request, cancellable, error);
  double *values;

  if (bands == NULL)
    return NULL;
  values = recipe->expression != NULL ? calculate (recipe->expression, &request, bands->planes, error)
                                      : g_steal_pointer (&bands->planes);
  for (gsize i = 0; values != NULL && i < ALI_TILE_CELLS; i++)
    values[i] = bands->alpha[i] > 0 ? values[i] : NAN;
  return values;
}

/* These three return whether any cell has data. */

static gboolean
pack_values (const AliRecipe *recipe, const double *values, float *cells)
{
  gboolean has_data = FALSE;

  for (gsize i = 0; i < ALI_TILE_CELLS; i++)
    {
      cells[i] = ali_recipe_narrow (recipe, 0, values[i]);
      has_data |= !isnan (values[i]);
    }
  return has_data;
}

/* A cell is clear only where all three bands lack data, since a deep blue has no red. */
static guint
find_alpha (const Bands *bands, gsize cell)
{
  const double *values = bands->planes + cell;

  return isnan (values[0]) && isnan (values[ALI_TILE_CELLS]) && isnan (values[2 * ALI_TILE_CELLS]) ? 0
                                                                                                   : bands->alpha[cell];
}

static gboolean
pack_bytes (const Bands *bands, guint8 *cells)
{
  guint any_alpha = 0;

  for (gsize i = 0; i < ALI_TILE_CELLS; i++)
    {
      guint alpha = find_alpha (bands, i);
      double share = alpha * (1.0 / 255);

      for (gsize channel = 0; channel < 3; channel++)
        {
          double value = bands->planes[channel * ALI_TILE_CELLS + i];

          cells[4 * i + channel] = (guint8) (int) (value > 0 ? value * share + 0.5 : 0);
        }
      cells[4 * i + 3] = alpha;
      any_alpha |= alpha;
    }
  return any_alpha != 0;
}

static gboolean
pack_floats (const AliRecipe *recipe, const Bands *bands, float *cells)
{
  gboolean has_data = FALSE;

  for (gsize i = 0; i < ALI_TILE_CELLS; i++)
    {
      for (gsize channel = 0; channel < 3; channel++)
        cells[4 * i + channel] = ali_recipe_narrow (recipe, channel, bands->planes[channel * ALI_TILE_CELLS + i]);
      cells[4 * i + 3] = (float) find_alpha (bands, i) / 255;
      has_data |= cells[4 * i + 3] > 0;
    }
  return has_data;
}

gboolean
ali_tile_read (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe, AliTileKey key, gpointer *cells,
               GCancellable *cancellable, GError **error)
{
  g_autofree gpointer packed = g_malloc (ALI_TILE_CELLS * ali_recipe_get_cell_size (recipe));
  g_autofree double *values = NULL;
  g_autoptr (Bands) bands = NULL;
  gboolean has_data;

  if (recipe->format == ALI_TILE_VALUES)
    values = ali_tile_read_values (source, grid, recipe, key, cancellable, error);
  else
    bands = read_bands (source, grid, (AliTileRequest){ key, recipe->bands, 3, recipe->averages }, cancellable, error);
  if (values == NULL && bands == NULL)
    return FALSE;
  has_data = values != NULL                     ? pack_values (recipe, values, packed)
             : recipe->format == ALI_TILE_BYTES ? pack_bytes (bands, packed)
                                                : pack_floats (recipe, bands, packed);
  *cells = has_data ? g_steal_pointer (&packed) : NULL;
  return TRUE;
}
