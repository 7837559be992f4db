#include "io/ali-service-source.h"

#include <cpl_vsi.h>
#include <glib/gi18n.h>

#include "io/ali-fetcher.h"
#include "io/ali-gdal-tile.h"
#include "map/ali-raster-layer.h"

constexpr int LARGEST_PICTURE = 2048;

G_DECLARE_FINAL_TYPE (AliServiceSource, ali_service_source, ALI, SERVICE_SOURCE, GObject)

struct _AliServiceSource
{
  GObject parent_instance;

  AliService service;
  AliFetcher *fetcher;
};

static void raster_source_init (AliRasterSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliServiceSource, ali_service_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_RASTER_SOURCE, raster_source_init))

/* Scales @band to a tile, and takes it through @palette unless that is NULL. Channel 3 is alpha. */
static gboolean
read_channel (GDALRasterBandH band, GDALColorTableH palette, guint channel, guint8 *cells)
{
  int width = GDALGetRasterBandXSize (band), height = GDALGetRasterBandYSize (band);
  GDALRasterIOExtraArg scaling = { RASTERIO_EXTRA_ARG_CURRENT_VERSION,
                                   palette != NULL ? GRIORA_NearestNeighbour : GRIORA_Average };
  guint8 table[256] = { 0 };

  if (GDALRasterIOEx (band, GF_Read, 0, 0, width, height, cells, ALI_TILE_SIDE, ALI_TILE_SIDE, GDT_Byte, 0, 0,
                      &scaling) != CE_None)
    return FALSE;
  for (int i = 0; palette != NULL && i < MIN (GDALGetColorEntryCount (palette), 256); i++)
    {
      const GDALColorEntry *entry = GDALGetColorEntry (palette, i);

      table[i] = (guint8) (short[]){ entry->c1, entry->c2, entry->c3, entry->c4 }[channel];
    }
  for (gsize i = 0; palette != NULL && i < ALI_TILE_CELLS; i++)
    cells[i] = table[cells[i]];
  return TRUE;
}

static gboolean
read_picture (GDALDatasetH picture, const AliTileRequest *request)
{
  GDALRasterBandH first = GDALGetRasterBand (picture, 1);
  GDALColorTableH palette = GDALGetRasterColorTable (first);
  g_autofree guint8 *cells = g_malloc (ALI_TILE_CELLS);

  for (guint i = 0; i < request->n_bands; i++)
    {
      guint channel = request->bands[i];

      if (!read_channel (GDALGetRasterCount (picture) >= 3 ? GDALGetRasterBand (picture, (int) channel + 1) : first,
                         palette, channel, cells))
        return FALSE;
      for (gsize j = 0; j < ALI_TILE_CELLS; j++)
        request->planes[i * ALI_TILE_CELLS + j] = cells[j];
    }
  return read_channel (palette != NULL ? first : GDALGetMaskBand (first), palette, 3, request->alpha);
}

static gboolean
decode (GBytes *content, gconstpointer request, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autofree char *id = g_uuid_string_random (), *path = g_strconcat ("/vsimem/", id, NULL);
  gsize size = g_bytes_get_size (content);
  VSILFILE *file =
      size > 0 ? VSIFileFromMemBuffer (path, (GByte *) g_bytes_get_data (content, NULL), size, FALSE) : NULL;
  GDALDatasetH picture;
  gboolean is_read;

  if (file != NULL)
    VSIFCloseL (file);
  picture = GDALOpenEx (path, GDAL_OF_RASTER, (const char *[]){ "PNG", "JPEG", "WEBP", NULL }, NULL,
                        (const char *[]){ id, NULL });
  is_read = picture != NULL && MAX (GDALGetRasterXSize (picture), GDALGetRasterYSize (picture)) <= LARGEST_PICTURE &&
            read_picture (picture, request);
  GDALClose (picture);
  VSIUnlink (path);
  return (is_read && trap->failure == NULL) ||
         ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The server sent a tile that is damaged, or no picture."));
}

static gboolean
read_tile (AliRasterSource *source, const AliTileRequest *request, GCancellable *cancellable, GError **error)
{
  AliServiceSource *self = ALI_SERVICE_SOURCE (source);
  g_autofree char *address = ali_service_locate (&self->service, (int) self->service.max_zoom - request->key.level,
                                                 request->key.x, request->key.y);

  return ali_fetcher_get (self->fetcher, address, decode, request, cancellable, error);
}

static void
raster_source_init (AliRasterSourceInterface *iface)
{
  iface->read_tile = read_tile;
}

static void
ali_service_source_finalize (GObject *object)
{
  ali_fetcher_free (ALI_SERVICE_SOURCE (object)->fetcher);
  G_OBJECT_CLASS (ali_service_source_parent_class)->finalize (object);
}

static void
ali_service_source_class_init (AliServiceSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_service_source_finalize;
}

static void
ali_service_source_init (AliServiceSource *self)
{
  self->fetcher = ali_fetcher_new ();
}

static AliGrid
make_grid (const AliService *service, const char *host)
{
  int side = ALI_TILE_SIDE << service->max_zoom;
  double cell = 2 * ALI_MERCATOR_REACH / side;

  return (AliGrid){ side,
                    side,
                    { { 0, 0 }, { -ALI_MERCATOR_REACH, ALI_MERCATOR_REACH }, { cell, 0 }, { 0, -cell } },
                    .n_bands = 3,
                    .color_bands = { 0, 1, 2 },
                    .is_bytes = TRUE,
                    .has_alpha = TRUE,
                    .n_readers = ALI_FETCHER_CONNECTIONS,
                    .server = g_intern_string (host),
                    .attribution = service->attribution };
}

AliLayer *
ali_service_layer_new (const AliService *service, GError **error)
{
  g_autofree char *host = ali_service_get_host (service);
  g_autoptr (AliServiceSource) self = NULL;
  g_autoptr (AliCrs) crs = NULL;
  AliGrid grid;

  if (!ali_service_check (service, error))
    return NULL;
  if (!service->has_consent)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("It comes from %s, which would learn what places you look at."),
                          host);
  crs = ali_crs_new ("EPSG:3857", error);
  if (crs == NULL)
    return NULL;
  ali_gdal_trap_free (ali_gdal_trap_new ()); /* sets GDAL up */
  ali_fetcher_trim_cache ();
  self = g_object_new (ali_service_source_get_type (), NULL);
  self->service = *service;
  if (service->max_zoom == 0)
    self->service.max_zoom = ALI_SERVICE_USUAL_ZOOM;
  grid = make_grid (&self->service, host);
  return ali_raster_layer_new (
      &(AliLayerInfo){ g_str_equal (service->address, ali_openstreetmap.address) ? "OpenStreetMap"
                       : service->layers != NULL                                 ? service->layers
                                                                                 : host,
                       service->address, crs, ali_box_around ((AliPoint){ 0, 0 }, ALI_MERCATOR_REACH) },
      ALI_RASTER_SOURCE (self), &grid);
}
