#include "io/ali-gdal.h"

#include <cpl_http.h>
#include <glib/gi18n.h>

#include "base/ali-paths.h"
#include "io/ali-sheet-text.h"

/* Tiles have a cache of their own, so this need only hold the blocks of those that are being read. */
constexpr gint64 BLOCK_CACHE_SIZE = 96 << 20;

/* Formats that are plain files. Many of the others describe a server to contact or another file to read. */
static const char *const file_drivers[] = {
  "GPKG",        "ESRI Shapefile", "GeoJSON",     "GeoJSONSeq", "TopoJSON", "ESRIJSON", "FlatGeobuf", "SQLite",
  "OpenFileGDB", "MapInfo File",   "GML",         "LIBKML",     "KML",      "GPX",      "DXF",        "GTiff",
  "PNG",         "JPEG",           "JP2OpenJPEG", "WEBP",       "GIF",      "BMP",      "HFA",        "AAIGrid",
  "EHdr",        "ENVI",           "SRTMHGT",     "DTED",       "USGSDEM",  NULL,
};

static const char *const workbook_drivers[] = { "XLSX", "ODS", NULL };

static gboolean
is_wanted (const char *driver)
{
  return g_strv_contains (file_drivers, driver) || g_strv_contains (workbook_drivers, driver) ||
         g_strv_contains ((const char *[]){ "MEM", "Memory", "VRT", "netCDF", NULL }, driver);
}

/* NetCDF's library follows web addresses by itself. GDAL asks a driver that claims neither rasters nor vectors only
 * when it is told to look for both, as ali_gdal_open() does and no file that names another does. */
static void
seclude (GDALDriverH driver)
{
  if (driver == NULL)
    return;
  GDALSetMetadataItem (driver, GDAL_DCAP_RASTER, NULL, NULL);
  GDALSetMetadataItem (driver, GDAL_DCAP_VECTOR, NULL, NULL);
}

static gboolean
is_netcdf (const char *address)
{
  return ali_path_has_ending (address, ".nc") || ali_path_has_ending (address, ".nc4") ||
         g_str_has_prefix (address, "NETCDF:");
}

static gpointer
set_up (gpointer data)
{
  CPLSetErrorHandler (CPLQuietErrorHandler);
  /* No address has this name, so the /vsicurl/ family opens none. */
  CPLSetConfigOption ("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
  CPLSetConfigOption ("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption ("OGR_GEOJSON_MAX_OBJ_SIZE", "0");
  /* A sheet comes as plain cells, whose meaning is worked out like that of CSV. */
  CPLSetConfigOption ("OGR_XLSX_HEADERS", "DISABLE");
  CPLSetConfigOption ("OGR_XLSX_FIELD_TYPES", "STRING");
  CPLSetConfigOption ("OGR_ODS_HEADERS", "DISABLE");
  CPLSetConfigOption ("OGR_ODS_FIELD_TYPES", "STRING");
  OSRSetPROJEnableNetwork (FALSE);
  if (CPLGetConfigOption ("GDAL_CACHEMAX", NULL) == NULL)
    GDALSetCacheMax64 (BLOCK_CACHE_SIZE);
  GDALAllRegister ();
  seclude (GDALGetDriverByName ("netCDF"));

  /* An allow-list at opening would not reach the files that a VRT names. */
  for (int i = GDALGetDriverCount () - 1; i >= 0; i--)
    {
      GDALDriverH driver = GDALGetDriver (i);

      if (!is_wanted (GDALGetDriverShortName (driver)))
        {
          GDALDeregisterDriver (driver);
          GDALDestroyDriver (driver);
        }
    }
  return NULL;
}

static void CPL_STDCALL
catch_failure (CPLErr level, CPLErrorNum number, const char *message)
{
  AliGdalTrap *self = CPLGetErrorHandlerUserData ();

  if (level >= CE_Failure && self->failure == NULL)
    self->failure = g_utf8_make_valid (message, -1);
}

static CPLHTTPResult *
refuse_request (const char *url, CSLConstList options, GDALProgressFunc progress, void *progress_data,
                CPLHTTPFetchWriteFunc write, void *write_data, void *data)
{
  CPLHTTPResult *result = CPLCalloc (1, sizeof *result);

  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup ("Alidade does not follow web addresses in files");
  return result;
}

AliGdalTrap *
ali_gdal_trap_new (void)
{
  static GOnce once = G_ONCE_INIT;
  AliGdalTrap *self = g_new0 (AliGdalTrap, 1);

  g_once (&once, set_up, NULL);
  CPLPushErrorHandlerEx (catch_failure, self);
  CPLHTTPPushFetchCallback (refuse_request, NULL);
  return self;
}

void
ali_gdal_trap_free (AliGdalTrap *self)
{
  CPLHTTPPopFetchCallback ();
  CPLPopErrorHandler ();
  g_free (self->failure);
  g_free (self);
}

gboolean
ali_gdal_trap_check (AliGdalTrap *self, gboolean succeeded, AliError code, GError **error)
{
  if (succeeded && self->failure == NULL)
    return TRUE;
  return ali_fail (error, code, "%s", self->failure != NULL ? self->failure : _ ("GDAL gave no reason."));
}

GDALDatasetH
ali_gdal_open (const char *path, guint flags, const char *encoding, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autofree char *address = g_strconcat (ali_path_has_ending (path, ".zip") ? "/vsizip/" : "", path, NULL);
  g_autofree char *code_page = encoding != NULL ? g_strconcat ("@ENCODING=", encoding, NULL) : NULL;
  /* The @ keeps a driver from warning of an option that is meant for another. */
  const char *const options[] = { "@DOWNLOAD_SCHEMA=NO", "@WRITE_GFS=NO", "@ARRAY_AS_STRING=YES",
                                  "@DATE_AS_STRING=YES", code_page,       NULL };
  const char *const *drivers = is_netcdf (path)                     ? (const char *[]){ "netCDF", NULL }
                               : ali_path_has_ending (path, ".vrt") ? (const char *[]){ "VRT", NULL }
                               : ali_path_get_table_file (path) == ALI_TABLE_FILE_WORKBOOK ? workbook_drivers
                                                                                           : file_drivers;
  GDALDatasetH dataset =
      GDALOpenEx (address, flags | (is_netcdf (path) ? GDAL_OF_RASTER | GDAL_OF_VECTOR : 0), drivers, options, NULL);

  if (dataset == NULL && trap->failure == NULL)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is damaged, or not in a format that Alidade reads."));
  if (dataset == NULL)
    ali_gdal_trap_check (trap, FALSE, ALI_ERROR_UNREADABLE, error);
  return dataset;
}

gboolean
ali_gdal_is_geopackage (GDALDatasetH dataset)
{
  return g_str_equal (GDALGetDriverShortName (GDALGetDatasetDriver (dataset)), "GPKG");
}

AliCrs *
ali_gdal_read_crs (OGRSpatialReferenceH reference)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  char *wkt = NULL;
  AliCrs *crs;

  /* A GeoPackage layer without a system names one of two placeholders. */
  if (reference == NULL || OSRIsLocal (reference) ||
      g_strcmp0 (OSRGetName (reference), "Undefined geographic SRS") == 0)
    return NULL;
  OSRExportToWktEx (reference, &wkt, (const char *[]){ "FORMAT=WKT2_2019", NULL });
  crs = wkt != NULL ? ali_crs_new (wkt, NULL) : NULL;
  CPLFree (wkt);
  return crs;
}

OGRSpatialReferenceH
ali_gdal_reference_new (const AliCrs *crs)
{
  OGRSpatialReferenceH reference = crs != NULL ? OSRNewSpatialReference (ali_crs_get_wkt (crs)) : NULL;

  if (reference != NULL)
    OSRSetAxisMappingStrategy (reference, OAMS_TRADITIONAL_GIS_ORDER);
  return reference;
}
