#include "io/ali-open.h"

#include <cpl_string.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-paths.h"
#include "io/ali-gdal-raster.h"
#include "io/ali-las-header.h"
#include "io/ali-las-source.h"
#include "io/ali-ogr-source.h"
#include "io/ali-service-source.h"
#include "io/ali-sheet-source.h"
#include "io/ali-sheet-text.h"
#include "io/ali-staging.h"
#include "io/ali-stamp.h"
#include "io/ali-xyz-source.h"
#include "map/ali-vector-layer.h"

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

/* In the order of their names and each once, so that a point has the same row however they were chosen. */
static GStrv
order_tiles (char *const *paths)
{
  GPtrArray *tiles = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (gsize i = 0; paths[i] != NULL; i++)
    g_ptr_array_add (tiles, g_canonicalize_filename (paths[i], NULL));
  g_ptr_array_sort (tiles, compare_paths);
  for (guint i = tiles->len; i-- > 1;)
    if (g_str_equal (tiles->pdata[i], tiles->pdata[i - 1]))
      g_ptr_array_remove_index (tiles, i);
  return (GStrv) g_ptr_array_free (tiles, FALSE);
}

AliOpenRequest *
ali_open_request_copy (const AliOpenRequest *self)
{
  AliOpenRequest *copy = g_memdup2 (self, sizeof *self);

  copy->tiles = self->tiles != NULL ? order_tiles (self->tiles) : NULL;
  copy->service = ali_service_intern (self->service);
  copy->path = copy->service.address != NULL
                   ? g_strdup (copy->service.address)
                   : g_canonicalize_filename (copy->tiles != NULL ? copy->tiles[0] : self->path, NULL);
  copy->z = g_intern_string (self->z);
  copy->crs = self->crs != NULL ? ali_crs_ref (self->crs) : NULL;
  copy->encoding = g_intern_string (self->encoding);
  copy->sheet.x = g_intern_string (self->sheet.x);
  copy->sheet.y = g_intern_string (self->sheet.y);
  copy->sheet.wkt = g_intern_string (self->sheet.wkt);
  return copy;
}

void
ali_open_request_free (AliOpenRequest *self)
{
  g_free ((char *) self->path);
  g_strfreev (self->tiles);
  g_clear_pointer (&self->crs, ali_crs_unref);
  g_free (self);
}

gboolean
ali_open_request_equal (const AliOpenRequest *a, const AliOpenRequest *b)
{
  return g_str_equal (a->path, b->path) && ali_crs_equal (a->crs, b->crs) && a->encoding == b->encoding &&
         a->as_cloud == b->as_cloud && a->z == b->z && a->sheet.separator == b->sheet.separator &&
         a->sheet.header_line == b->sheet.header_line && a->sheet.x == b->sheet.x && a->sheet.y == b->sheet.y &&
         a->sheet.wkt == b->sheet.wkt && a->sheet.is_tabular == b->sheet.is_tabular && a->sheet.mark == b->sheet.mark &&
         a->sheet.order == b->sheet.order && ali_service_equal (&a->service, &b->service) &&
         (a->tiles == NULL || b->tiles == NULL
              ? a->tiles == b->tiles
              : g_strv_equal ((const char *const *) a->tiles, (const char *const *) b->tiles));
}

static char *
get_stem (const char *path)
{
  char *name = g_filename_display_basename (path);
  char *dot = strrchr (name, '.');

  if (dot != NULL && dot != name)
    *dot = '\0';
  return name;
}

static gboolean
check_readable (const AliOpenRequest *request, GError **error)
{
  g_autofree char *converted = NULL;
  GStatBuf status;

  if (g_stat (request->path, &status) != 0 || g_access (request->path, R_OK) != 0)
    return ali_fail (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno));
  if (ali_is_lone_document (request->path))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("The sandbox hides the files beside it. Reach it through its folder."));
  if (!S_ISREG (status.st_mode) && !S_ISDIR (status.st_mode))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is neither a file nor a folder."));
  if (S_ISREG (status.st_mode) && status.st_size == 0)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The file is empty."));
  converted = g_convert ("", 0, "UTF-8", request->encoding != NULL ? request->encoding : "UTF-8", NULL, NULL, error);
  return converted != NULL;
}

/* After a crash in the middle of a save, SQLite reads the file again only once a writer has rolled that back. */
static void
roll_back_broken_save (const char *path)
{
  g_autofree char *journal = g_strconcat (path, "-journal", NULL);

  if (g_file_test (journal, G_FILE_TEST_IS_REGULAR))
    GDALClose (ali_gdal_open (path, GDAL_OF_VECTOR | GDAL_OF_UPDATE, NULL, NULL));
}

static gboolean
add_layer (GPtrArray *layers, AliLayer *layer)
{
  if (layer != NULL)
    g_ptr_array_add (layers, layer);
  return layer != NULL;
}

/* A GeoPackage with several raster tables, or a NetCDF file with several variables, has no bands of its own. */
static gboolean
add_subdatasets (GDALDatasetH container, const char *path, GPtrArray *layers, GPtrArray *warnings, GError **error)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *key = g_strdup_printf ("SUBDATASET_%u_NAME", number);
      const char *address = CSLFetchNameValue (GDALGetMetadata (container, "SUBDATASETS"), key);
      GDALDatasetH dataset = address != NULL ? ali_gdal_open (address, GDAL_OF_RASTER, NULL, error) : NULL;

      if (dataset == NULL)
        return address == NULL;
      if (GDALGetRasterCount (dataset) == 0 ||
          g_regex_match_simple ("^NETCDF:.*_(bnds|bounds)$", address, G_REGEX_RAW, 0))
        GDALClose (dataset);
      else if (!add_layer (layers, ali_gdal_raster_layer_new (dataset, strrchr (address, ':') + 1, path, address,
                                                              warnings, error)))
        return FALSE;
    }
}

static gboolean
open_with_gdal (const AliOpenRequest *request, const char *stem, GPtrArray *layers, GPtrArray *warnings, GError **error)
{
  g_autoptr (AliOgrFile) file = NULL;
  GDALDatasetH dataset;

  dataset = ali_gdal_open (request->path, GDAL_OF_VECTOR | GDAL_OF_RASTER, request->encoding, error);
  if (dataset == NULL)
    return FALSE;
  file = ali_ogr_file_new (dataset);
  for (int i = 0; i < GDALDatasetGetLayerCount (dataset); i++)
    add_layer (layers, ali_ogr_layer_new (file, i, request->path));

  if (GDALGetRasterCount (dataset) > 0)
    {
      /* A raster is read while the vector layers are, so it cannot share their dataset. */
      dataset = layers->len == 0 ? g_steal_pointer (&file->dataset)
                                 : ali_gdal_open (request->path, GDAL_OF_RASTER, NULL, error);
      return dataset != NULL && add_layer (layers, ali_gdal_raster_layer_new (dataset, stem, request->path,
                                                                              request->path, warnings, error));
    }
  if ((ali_gdal_is_geopackage (dataset) ||
       g_str_equal (GDALGetDriverShortName (GDALGetDatasetDriver (dataset)), "netCDF")) &&
      !add_subdatasets (dataset, request->path, layers, warnings, error))
    return FALSE;
  return layers->len > 0 || ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It has no layers."));
}

gboolean
ali_is_tile (const char *path)
{
  return ali_path_has_ending (path, ".las") || ali_path_has_ending (path, ".laz");
}

static gboolean
add_tiles (const AliOpenRequest *request, const char *name, char *const *tiles, GPtrArray *layers, GPtrArray *warnings,
           GError **error)
{
  return add_layer (layers, ali_las_layer_new (name, request->path, (const char *const *) tiles, request->crs != NULL,
                                               warnings, error));
}

/* Its LAS and LAZ files make one layer, below any that GDAL finds in it. */
static gboolean
open_folder (const AliOpenRequest *request, const char *stem, GPtrArray *layers, GPtrArray *warnings, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (request->path, 0, NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *name = g_filename_display_basename (request->path);
  g_auto (GStrv) tiles = NULL;

  for (const char *entry; folder != NULL && (entry = g_dir_read_name (folder)) != NULL;)
    if (entry[0] != '.' && ali_is_tile (entry))
      g_ptr_array_add (paths, g_build_filename (request->path, entry, NULL));
  if (paths->len == 0)
    return open_with_gdal (request, stem, layers, warnings, error);
  open_with_gdal (request, stem, layers, warnings, NULL);
  tiles = order_tiles ((char **) paths->pdata);
  return add_tiles (request, name, tiles, layers, warnings, error);
}

static gboolean
add_layers (const AliOpenRequest *request, GPtrArray *layers, GPtrArray *warnings, GError **error)
{
  g_autofree char *stem = get_stem (request->path), *folder = g_path_get_dirname (request->path);
  g_autofree char *folder_name = g_filename_display_basename (folder);

  if (request->tiles != NULL)
    return add_tiles (request, request->tiles[1] != NULL ? folder_name : stem, request->tiles, layers, warnings, error);
  if (g_file_test (request->path, G_FILE_TEST_IS_DIR))
    return open_folder (request, stem, layers, warnings, error);
  if (ali_las_has_signature (request->path))
    return add_tiles (request, stem, (char *[]){ (char *) request->path, NULL }, layers, warnings, error);
  if (request->as_cloud || request->z != NULL || ali_path_has_ending (request->path, ".pts") ||
      ali_path_has_ending (request->path, ".xyz"))
    return add_layer (layers, ali_xyz_layer_new (request, stem, error));
  if (ali_path_get_table_file (request->path) == ALI_TABLE_FILE_NONE)
    return open_with_gdal (request, stem, layers, warnings, error);
  /* A grid of heights may be in a text file too. */
  return (ali_path_has_ending (request->path, ".txt") && open_with_gdal (request, stem, layers, warnings, NULL)) ||
         ali_open_sheets (request, stem, layers, warnings, error);
}

GPtrArray *
ali_open_layers (const AliOpenRequest *request, GPtrArray *warnings, GError **error)
{
  g_autoptr (GPtrArray) layers = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *stamp = NULL;

  if (request->service.address != NULL)
    return add_layer (layers, ali_service_layer_new (&request->service, error)) ? g_steal_pointer (&layers) : NULL;
  if (!ali_staging_recover (request->path, error) || !check_readable (request, error))
    return NULL;
  roll_back_broken_save (request->path);
  stamp = ali_stamp_dataset (request->path);
  if (!add_layers (request, layers, warnings, error))
    return NULL;
  for (guint i = 0; i < layers->len; i++)
    {
      if (request->crs != NULL)
        ali_layer_assign_crs (g_ptr_array_index (layers, i), request->crs);
      if (ALI_IS_FEATURE_LAYER (g_ptr_array_index (layers, i)))
        ali_feature_layer_set_stamp (g_ptr_array_index (layers, i), stamp);
    }
  return g_steal_pointer (&layers);
}

static gboolean
names_its_layers (const char *path)
{
  return g_regex_match_simple ("\\.(gpkg|sqlite|db|zip)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
         g_file_test (path, G_FILE_TEST_IS_DIR);
}

AliLayer *
ali_open_pick_layer (const GPtrArray *layers, const char *path, const char *kind, const char *name, GError **error)
{
  AliLayer *found = NULL;
  guint count = 0;

  for (guint i = 0; i < layers->len; i++)
    if (g_str_equal (ali_layer_get_kind (layers->pdata[i]), kind))
      {
        found = layers->pdata[i];
        count++;
        if (g_str_equal (ali_layer_get_first_name (found), name))
          return found;
      }
  if (count == 1 && !(ALI_IS_VECTOR_LAYER (found) && names_its_layers (path)))
    return found;
  return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("The file no longer has this layer."));
}

static gboolean
has_sidecar_ending (const char *path)
{
  return g_regex_match_simple (
      "(\\.(shx|dbf|prj|cpg|qix|sb[nx]|qm[dl]|xml|ovr|msk|[tjp][fg]w|wld|lax)|-(wal|shm|journal))$", path,
      G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

gboolean
ali_is_sidecar (const char *path, const GPtrArray *paths)
{
  if (!has_sidecar_ending (path))
    return FALSE;
  for (guint i = 0; i < paths->len; i++)
    {
      const char *other = g_ptr_array_index (paths, i), *dot = strrchr (other, '.');

      if (dot != NULL && strncmp (path, other, dot - other + 1) == 0 && !has_sidecar_ending (other))
        return TRUE;
    }
  return FALSE;
}
