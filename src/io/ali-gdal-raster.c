#include "io/ali-gdal-raster.h"

#include <gdal_alg.h>
#include <glib/gi18n.h>

#include "io/ali-gdal-tile.h"
#include "map/ali-raster-layer.h"

constexpr guint MAX_READERS = 4;

/* A spline goes through each control point, but takes too long for more than these. */
constexpr int MAX_SPLINE_POINTS = 200;

constexpr int EDGE_STEPS = 32;

G_DECLARE_FINAL_TYPE (AliGdalRaster, ali_gdal_raster, ALI, GDAL_RASTER, GObject)

struct _AliGdalRaster
{
  GObject parent_instance;

  char *address;
  AliGrid grid;
  void *bend; /* GDAL's transformer, for control points that no affine map fits */

  /* A dataset serves one thread at a time, so the file is open once for each reader, and once more for clicks. */
  GAsyncQueue *idle;
  gint n_unopened;
  GDALDatasetH cells;
};

static void raster_source_init (AliRasterSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliGdalRaster, ali_gdal_raster, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_RASTER_SOURCE, raster_source_init))

/* Another program may have replaced the file meanwhile. */
static GDALDatasetH
open_again (AliGdalRaster *self)
{
  g_auto (GDALDatasetH) dataset = ali_gdal_open (self->address, GDAL_OF_RASTER, NULL, NULL);

  return dataset != NULL && GDALGetRasterXSize (dataset) == self->grid.width &&
                 GDALGetRasterYSize (dataset) == self->grid.height &&
                 GDALGetRasterCount (dataset) == (int) self->grid.n_bands &&
                 (ali_gdal_find_alpha (dataset) != NULL) == self->grid.has_alpha
             ? g_steal_pointer (&dataset)
             : NULL;
}

static GDALDatasetH
borrow_dataset (AliGdalRaster *self)
{
  GDALDatasetH dataset = g_async_queue_try_pop (self->idle);

  if (dataset == NULL && g_atomic_int_get (&self->n_unopened) > 0 && g_atomic_int_add (&self->n_unopened, -1) > 0)
    dataset = open_again (self);
  return dataset != NULL ? dataset : g_async_queue_pop (self->idle);
}

static gboolean
read_tile (AliRasterSource *source, const AliTileRequest *request, GCancellable *cancellable, GError **error)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (source);
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  GDALDatasetH dataset = borrow_dataset (self);
  gboolean is_read = ali_gdal_read_tile (dataset, &self->grid, request, cancellable);

  g_async_queue_push (self->idle, dataset);
  return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         ali_gdal_trap_check (trap, is_read, ALI_ERROR_UNREADABLE, error);
}

static AliValue
read_value (GDALRasterBandH band, int column, int row)
{
  gboolean whole = GDALDataTypeIsInteger (GDALGetRasterDataType (band));
  AliValue value = { whole ? ALI_VALUE_INTEGER : ALI_VALUE_REAL };

  if (GDALRasterIO (band, GF_Read, column, row, 1, 1, &value.as, 1, 1, whole ? GDT_Int64 : GDT_Float64, 0, 0) !=
      CE_None)
    return ALI_NULL;
  if (whole && value.as.integer == G_MAXINT64)
    {
      /* An unsigned number has been cut short. */
      value.type = ALI_VALUE_REAL;
      if (GDALRasterIO (band, GF_Read, column, row, 1, 1, &value.as, 1, 1, GDT_Float64, 0, 0) != CE_None)
        return ALI_NULL;
    }
  return !whole && isnan (value.as.real) ? ALI_NULL : value;
}

static GArray *
read_cell (AliRasterSource *source, int column, int row)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (source);
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (AliValue));
  GDALRasterBandH alpha = ali_gdal_find_alpha (self->cells);
  gboolean has_data = FALSE;

  if (alpha != NULL && ali_value_to_real (read_value (alpha, column, row)) == 0)
    return NULL;
  for (int i = 1; i <= GDALGetRasterCount (self->cells); i++)
    {
      GDALRasterBandH band = GDALGetRasterBand (self->cells, i);
      AliValue value = read_value (band, column, row);

      g_array_append_val (values, value);
      has_data |=
          value.type != ALI_VALUE_NULL && band != alpha && ali_value_to_real (value) != ali_gdal_get_nodata (band);
    }
  return has_data ? g_steal_pointer (&values) : NULL;
}

static AliPoint
bend (AliGdalRaster *self, gboolean to_cells, AliPoint point)
{
  double z = 0;
  int succeeded = FALSE;

  GDALUseTransformer (self->bend, to_cells, 1, &point.x, &point.y, &z, &succeeded);
  return succeeded ? point : (AliPoint){ INFINITY, INFINITY };
}

static gboolean
find_cell (AliRasterSource *source, AliPoint *position)
{
  AliGdalRaster *self = (AliGdalRaster *) source;

  if (self->bend != NULL)
    *position = bend (self, TRUE, *position);
  return self->bend != NULL;
}

static void
raster_source_init (AliRasterSourceInterface *iface)
{
  iface->read_tile = read_tile;
  iface->read_cell = read_cell;
  iface->find_cell = find_cell;
}

static void
close_dataset (gpointer dataset)
{
  GDALClose (dataset);
}

static void
ali_gdal_raster_finalize (GObject *object)
{
  AliGdalRaster *self = ALI_GDAL_RASTER (object);

  g_async_queue_unref (self->idle);
  g_clear_pointer (&self->cells, close_dataset);
  g_clear_pointer (&self->bend, GDALDestroyTransformer);
  g_free ((guint32 *) self->grid.palette);
  g_free (self->address);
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
  self->idle = g_async_queue_new_full (close_dataset);
}

static guint
find_band (GDALDatasetH dataset, GDALColorInterp meaning, guint otherwise)
{
  for (guint i = 0; i < MIN ((guint) GDALGetRasterCount (dataset), ALI_RASTER_MAX_BANDS); i++)
    if (GDALGetRasterColorInterpretation (GDALGetRasterBand (dataset, (int) i + 1)) == meaning)
      return i;
  return otherwise;
}

static void
read_palette (AliGrid *grid, GDALColorTableH table)
{
  guint32 *colors;

  grid->n_palette = table != NULL ? MIN (GDALGetColorEntryCount (table), G_MAXUINT16 + 1) : 0;
  grid->palette = colors = g_new (guint32, grid->n_palette);
  for (guint i = 0; i < grid->n_palette; i++)
    {
      const GDALColorEntry *entry = GDALGetColorEntry (table, (int) i);

      colors[i] =
          (guint32) (guint8) entry->c4 << 24 | (guint8) entry->c1 << 16 | (guint8) entry->c2 << 8 | (guint8) entry->c3;
    }
}

static void
describe_bands (AliGrid *grid, GDALDatasetH dataset)
{
  GDALRasterBandH first = GDALGetRasterBand (dataset, 1);
  const char *driver = GDALGetDriverShortName (GDALGetDatasetDriver (dataset));
  guint n_bands = GDALGetRasterCount (dataset), alpha = find_band (dataset, GCI_AlphaBand, n_bands);
  /* The bands of a NetCDF variable are times or depths. */
  gboolean has_colors = n_bands - (alpha < n_bands) >= 3 && !g_str_equal (driver, "netCDF");
  int block_width, block_height;

  *grid = (AliGrid){ GDALGetRasterXSize (dataset),
                     GDALGetRasterYSize (dataset),
                     .n_bands = n_bands,
                     .is_bytes = TRUE,
                     .is_signed = GDALDataTypeIsSigned (GDALGetRasterDataType (first)),
                     .has_alpha = ali_gdal_find_alpha (dataset) != NULL,
                     .has_overviews = GDALGetOverviewCount (first) > 0 };
  for (guint i = 0; has_colors && i < 3; i++)
    grid->color_bands[i] = find_band (dataset, GCI_RedBand + i, i);
  for (guint i = 0; i < n_bands; i++)
    grid->is_bytes &= GDALGetRasterDataType (GDALGetRasterBand (dataset, (int) i + 1)) == GDT_Byte;
  read_palette (grid, GDALGetRasterColorTable (first));

  /* Several readers would each decode the same long rows, and those of a VRT would share its files. */
  GDALGetBlockSize (first, &block_width, &block_height);
  grid->n_readers =
      block_width >= grid->width || g_str_equal (driver, "VRT") ? 1 : MIN (g_get_num_processors (), MAX_READERS);
}

/* Returns FALSE if nothing says where the raster lies. */
static gboolean
place (AliGdalRaster *self, GDALDatasetH dataset, AliCrs **crs)
{
  int n_points = GDALGetGCPCount (dataset);
  const GDAL_GCP *points = GDALGetGCPs (dataset);
  double terms[6];
  gboolean has_terms = GDALGetGeoTransform (dataset, terms) == CE_None;
  gboolean has_points = !has_terms && GDALGCPsToGeoTransform (n_points, points, terms, TRUE);
  AliAffine back;

  self->grid.from_cells =
      (AliAffine){ { 0, 0 }, { terms[0], terms[3] }, { terms[1], terms[4] }, { terms[2], terms[5] } };
  back = ali_affine_invert (&self->grid.from_cells);
  if (!(has_terms || has_points) || !ali_point_is_finite (ali_affine_apply (&back, (AliPoint){ 1, 1 })))
    {
      self->grid.from_cells = (AliAffine){ .x_axis = { 1, 0 }, .y_axis = { 0, -1 } };
      return FALSE;
    }
  *crs = ali_gdal_read_crs (has_terms ? GDALGetSpatialRef (dataset) : GDALGetGCPSpatialRef (dataset));
  if (has_points && !GDALGCPsToGeoTransform (n_points, points, terms, FALSE))
    self->bend = n_points <= MAX_SPLINE_POINTS ? GDALCreateTPSTransformer (n_points, points, FALSE)
                                               : GDALCreateGCPTransformer (n_points, points, 3, FALSE);
  return TRUE;
}

static AliBox
find_extent (AliGdalRaster *self)
{
  AliBox cells = { 0, 0, self->grid.width, self->grid.height }, extent = ALI_BOX_EMPTY;

  for (int y = 0; self->bend != NULL && y <= EDGE_STEPS; y++)
    for (int x = 0; x <= EDGE_STEPS; x++)
      ali_box_add (&extent, bend (self, FALSE, ali_box_at (cells, (double) x / EDGE_STEPS, (double) y / EDGE_STEPS)));
  return ali_box_is_empty (extent) ? ali_affine_apply_box (&self->grid.from_cells, cells) : extent;
}

AliLayer *
ali_gdal_raster_layer_new (GDALDatasetH dataset, const char *name, const char *path, const char *address,
                           GPtrArray *warnings, GError **error)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (AliGdalRaster) self = g_object_new (ali_gdal_raster_get_type (), NULL);
  g_autoptr (AliCrs) crs = NULL;

  g_async_queue_push (self->idle, dataset);
  self->address = g_strdup (address);
  describe_bands (&self->grid, dataset);
  self->n_unopened = (gint) self->grid.n_readers - 1;
  self->cells = open_again (self);
  if (self->cells == NULL)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It has changed while it was being opened."));
  if (!place (self, dataset, &crs))
    g_ptr_array_add (warnings,
                     g_strdup_printf (_ ("“%s” does not say where it lies, so it is drawn at the origin."), name));
  return ali_raster_layer_new (&(AliLayerInfo){ name, path, crs, find_extent (self) }, ALI_RASTER_SOURCE (self),
                               &self->grid);
}
