#include "io/ali-gdal-raster.h"

#include <gdal_alg.h>
#include <gdal_utils.h>
#include <glib/gi18n.h>

#include "map/ali-raster-layer.h"
#include "table/ali-value.h"

constexpr int SAMPLE_SIDE = 512;
constexpr int ALPHA_CHANNEL = 3;
constexpr int N_CHANNELS = 4;

G_DECLARE_FINAL_TYPE (AliGdalRaster, ali_gdal_raster, ALI, GDAL_RASTER, GObject)

struct _AliGdalRaster
{
  GObject parent_instance;

  /* One worker at a time uses these. */
  GDALDatasetH file;
  GDALDatasetH picture; /* a view of the file's grey band or its red, green and blue, and perhaps alpha */
  int n_colors;

  /* The file opened again, so that a click does not wait for the worker. */
  GDALDatasetH cells;
  AliAffine to_cells;
};

static void raster_source_init (AliRasterSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliGdalRaster, ali_gdal_raster, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_RASTER_SOURCE, raster_source_init))

static gboolean
is_bytes (const AliGdalRaster *self)
{
  for (int i = 1; i <= self->n_colors; i++)
    if (GDALGetRasterDataType (GDALGetRasterBand (self->picture, i)) != GDT_Byte)
      return FALSE;
  return TRUE;
}

/* From a sample of the cells. GDAL's statistics would leave a file beside the user's. */
static gboolean
find_range (GDALRasterBandH band, double *least, double *greatest)
{
  int columns = GDALGetRasterBandXSize (band), rows = GDALGetRasterBandYSize (band);
  int width = MIN (columns, SAMPLE_SIDE), height = MIN (rows, SAMPLE_SIDE);
  gsize n = (gsize) width * height;
  g_autofree double *values = g_new (double, n);
  g_autofree guint8 *valid = g_new (guint8, n);

  if (GDALRasterIO (band, GF_Read, 0, 0, columns, rows, values, width, height, GDT_Float64, 0, 0) != CE_None ||
      GDALRasterIO (GDALGetMaskBand (band), GF_Read, 0, 0, columns, rows, valid, width, height, GDT_Byte, 0, 0) !=
          CE_None)
    return FALSE;
  *least = INFINITY;
  *greatest = -INFINITY;
  for (gsize i = 0; i < n; i++)
    if (valid[i] && isfinite (values[i]))
      {
        *least = MIN (*least, values[i]);
        *greatest = MAX (*greatest, values[i]);
      }
  if (*least > *greatest)
    *least = *greatest = 0;
  return TRUE;
}

static gboolean
read_stretch (AliRasterSource *source, AliStretch *stretch, GError **error)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (source);
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  gboolean read = TRUE;

  *stretch = (AliStretch){ .is_grey = self->n_colors == 1, .high = { 255, 255, 255 } };
  for (int i = 0; read && i < self->n_colors && (stretch->is_grey || !is_bytes (self)); i++)
    read = find_range (GDALGetRasterBand (self->picture, i + 1), &stretch->low[i], &stretch->high[i]);
  return ali_gdal_trap_check (trap, read, ALI_ERROR_UNREADABLE, error);
}

/* A dataset whose bands are the channels of @pixels. */
static GDALDatasetH
wrap_pixels (const AliImage *image, guint8 *pixels, int n_colors)
{
  GDALDatasetH dataset = GDALCreate (GDALGetDriverByName ("MEM"), "", image->width, image->height, 0, GDT_Byte, NULL);
  gsize channel_size = image->is_float ? sizeof (float) : 1;
  AliBox box = image->box;

  for (int band = 0; band <= n_colors; band++)
    {
      g_autofree char *start = g_strdup_printf (
          "DATAPOINTER=%p", (void *) (pixels + channel_size * (band < n_colors ? band : ALPHA_CHANNEL)));
      g_autofree char *step = g_strdup_printf ("PIXELOFFSET=%zu", channel_size * N_CHANNELS);

      GDALAddBand (dataset, image->is_float ? GDT_Float32 : GDT_Byte, (char *[]){ start, step, NULL });
    }
  GDALSetRasterColorInterpretation (GDALGetRasterBand (dataset, n_colors + 1), GCI_AlphaBand);
  GDALSetGeoTransform (
      dataset, (double[]){ box.x0, (box.x1 - box.x0) / image->width, 0, box.y1, 0, (box.y0 - box.y1) / image->height });
  return dataset;
}

static int CPL_STDCALL
go_on_unless_cancelled (double share, const char *message, void *cancellable)
{
  return !g_cancellable_is_cancelled (cancellable);
}

static gboolean
read_image (AliRasterSource *source, const AliCrs *from, const AliCrs *to, AliImage *image, GCancellable *cancellable,
            GError **error)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (source);
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) arguments = NULL;
  g_autofree guint8 *pixels = NULL;
  g_auto (GDALDatasetH) target = NULL;
  GDALWarpAppOptions *options;
  gboolean warped;
  gsize size;

  image->is_float = !is_bytes (self);
  size = (gsize) image->width * image->height * N_CHANNELS * (image->is_float ? sizeof (float) : 1);
  pixels = g_malloc0 (size);
  target = wrap_pixels (image, pixels, self->n_colors);

  g_strv_builder_add_many (builder, "-dstalpha", "-wm", "256", "-wo", "NUM_THREADS=ALL_CPUS", "-novshift", NULL);
  if (from != NULL && to != NULL)
    g_strv_builder_add_many (builder, "-s_srs", ali_crs_get_wkt (from), "-t_srs", ali_crs_get_wkt (to), NULL);
  arguments = g_strv_builder_end (builder);
  options = GDALWarpAppOptionsNew (arguments, NULL);
  GDALWarpAppOptionsSetProgress (options, go_on_unless_cancelled, cancellable);
  warped = GDALWarp (NULL, target, 1, &self->picture, options, NULL) != NULL;
  GDALWarpAppOptionsFree (options);

  /* PROJ reports each place beyond a projection's edge as a failure, so only the result counts. */
  if (!warped)
    return ali_gdal_trap_check (trap, FALSE, ALI_ERROR_UNREADABLE, error);
  g_clear_pointer (&target, GDALClose);
  image->pixels = g_bytes_new_take (g_steal_pointer (&pixels), size);
  return TRUE;
}

static AliValue
read_value (GDALRasterBandH band, int column, int row)
{
  gboolean whole = GDALDataTypeIsInteger (GDALGetRasterDataType (band));
  AliValue value = { whole ? ALI_VALUE_INTEGER : ALI_VALUE_REAL };

  if (GDALRasterIO (band, GF_Read, column, row, 1, 1, &value.as, 1, 1, whole ? GDT_Int64 : GDT_Float64, 0, 0) !=
      CE_None)
    return ALI_NULL;
  return !whole && isnan (value.as.real) ? ALI_NULL : value;
}

static GArray *
read_cell (AliRasterSource *source, AliPoint position)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (source);
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (AliValue));
  AliPoint cell = ali_affine_apply (&self->to_cells, position);
  gboolean has_data = FALSE;

  if (!(cell.x >= 0 && cell.y >= 0 && cell.x < GDALGetRasterXSize (self->cells) &&
        cell.y < GDALGetRasterYSize (self->cells)))
    return NULL;
  for (int i = 1; i <= GDALGetRasterCount (self->cells); i++)
    {
      GDALRasterBandH band = GDALGetRasterBand (self->cells, i);
      AliValue value = read_value (band, (int) cell.x, (int) cell.y);

      g_array_append_val (values, value);
      has_data |= value.type != ALI_VALUE_NULL && GDALGetRasterColorInterpretation (band) != GCI_AlphaBand &&
                  read_value (GDALGetMaskBand (band), (int) cell.x, (int) cell.y).as.integer != 0;
    }
  return has_data ? g_steal_pointer (&values) : NULL;
}

static void
raster_source_init (AliRasterSourceInterface *iface)
{
  iface->read_stretch = read_stretch;
  iface->read_image = read_image;
  iface->read_cell = read_cell;
}

static void
ali_gdal_raster_finalize (GObject *object)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (object);

  g_clear_pointer (&self->picture, GDALClose);
  g_clear_pointer (&self->file, GDALClose);
  g_clear_pointer (&self->cells, GDALClose);
  G_OBJECT_CLASS (ali_gdal_raster_parent_class)->finalize (object);
}

static void
ali_gdal_raster_class_init (AliGdalRasterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_gdal_raster_finalize;
}

static void
ali_gdal_raster_init (AliGdalRaster *self)
{
}

static int
find_band (GDALDatasetH dataset, GDALColorInterp meaning, int otherwise)
{
  for (int i = 1; i <= GDALGetRasterCount (dataset); i++)
    if (GDALGetRasterColorInterpretation (GDALGetRasterBand (dataset, i)) == meaning)
      return i;
  return otherwise;
}

static void
add_band (GStrvBuilder *builder, int band)
{
  g_autofree char *number = g_strdup_printf ("%d", band);

  g_strv_builder_add_many (builder, "-b", number, NULL);
}

static void
choose_bands (AliGdalRaster *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) arguments = NULL;
  gboolean has_palette = GDALGetRasterColorTable (GDALGetRasterBand (self->file, 1)) != NULL;
  int alpha = find_band (self->file, GCI_AlphaBand, 0);
  GDALTranslateOptions *options;

  self->n_colors = has_palette || GDALGetRasterCount (self->file) - (alpha > 0) >= 3 ? 3 : 1;
  g_strv_builder_add_many (builder, "-of", "VRT", NULL);
  if (has_palette)
    g_strv_builder_add_many (builder, "-b", "1", "-expand", "rgba", NULL);
  for (int i = 0; !has_palette && i < self->n_colors; i++)
    add_band (builder, self->n_colors == 3 ? find_band (self->file, GCI_RedBand + i, i + 1) : 1);
  if (!has_palette && alpha > 1)
    add_band (builder, alpha);
  arguments = g_strv_builder_end (builder);
  options = GDALTranslateOptionsNew (arguments, NULL);
  self->picture = GDALTranslate ("", self->file, options, NULL);
  GDALTranslateOptionsFree (options);
}

AliLayer *
ali_gdal_raster_layer_new (GDALDatasetH dataset, const char *name, const char *path, const char *address,
                           GPtrArray *warnings, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (AliGdalRaster) self = g_object_new (ali_gdal_raster_get_type (), NULL);
  g_autoptr (AliCrs) crs = NULL;
  AliAffine from_cells;
  double grid[6];

  self->file = dataset;
  self->cells = ali_gdal_open (address, GDAL_OF_RASTER, NULL, error);
  if (self->cells == NULL)
    return NULL;
  choose_bands (self);
  if (self->picture == NULL)
    return ali_gdal_trap_check (trap, FALSE, ALI_ERROR_UNREADABLE, error), NULL;

  if (GDALGetGeoTransform (dataset, grid) == CE_None)
    crs = ali_gdal_read_crs (GDALGetSpatialRef (dataset));
  else if (GDALGCPsToGeoTransform (GDALGetGCPCount (dataset), GDALGetGCPs (dataset), grid, TRUE))
    crs = ali_gdal_read_crs (GDALGetGCPSpatialRef (dataset));
  else
    {
      memcpy (grid, (double[]){ 0, 1, 0, 0, 0, -1 }, sizeof grid);
      g_ptr_array_add (warnings,
                       g_strdup_printf (_ ("“%s” does not say where it lies, so it is drawn at the origin."), name));
    }
  /* The picture and a click have to agree on where each cell is. */
  GDALSetGeoTransform (self->picture, grid);
  GDALSetSpatialRef (self->picture, NULL);
  from_cells = (AliAffine){ { 0, 0 }, { grid[0], grid[3] }, { grid[1], grid[4] }, { grid[2], grid[5] } };
  self->to_cells = ali_affine_invert (&from_cells);

  return ali_raster_layer_new (
      &(AliLayerInfo){ name, path, crs,
                       ali_affine_apply_box (
                           &from_cells, (AliBox){ 0, 0, GDALGetRasterXSize (dataset), GDALGetRasterYSize (dataset) }) },
      ALI_RASTER_SOURCE (self));
}
