#include "io/ali-geopackage.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/ali-ogr-fields.h"

/* The option that gives one of the file's own columns a name that no field has. */
static char *
name_column (const AliTable *table, const char *option, const char *usual)
{
  g_autoptr (GString) name = g_string_new (usual);

  while (ali_table_find (table, name->str, NULL) != NULL)
    g_string_append_c (name, '_');
  return g_strconcat (option, "=", name->str, NULL);
}

/* The type that all of the geometries have, since other programs treat a layer of mixed ones with less care. */
static OGRwkbGeometryType
find_type (const AliGeometryStore *store)
{
  OGRwkbGeometryType common = wkbNone;

  for (guint32 row = 0; row < ali_geometry_store_get_count (store) && common != wkbUnknown; row++)
    {
      g_auto (OGRGeometryH) geometry = ali_ogr_geometry_new (ali_geometry_store_get (store, row));

      if (geometry != NULL)
        common = common == wkbNone || common == OGR_G_GetGeometryType (geometry) ? OGR_G_GetGeometryType (geometry)
                                                                                 : wkbUnknown;
    }
  return common;
}

static OGRLayerH
create_layer (GDALDatasetH dataset, const AliVectorContent *content)
{
  g_auto (OGRSpatialReferenceH) reference = ali_gdal_reference_new (content->crs);
  g_autofree char *key = name_column (content->table, "FID", "fid");
  g_autofree char *shape = name_column (content->table, "GEOMETRY_NAME", "geom");
  OGRLayerH layer = GDALDatasetCreateLayer (dataset, content->name, reference, find_type (content->store),
                                            (char *[]){ key, shape, NULL });

  for (guint i = 0; layer != NULL && i < ali_table_n_columns (content->table); i++)
    {
      g_auto (OGRFieldDefnH) field = ali_ogr_field_new (ali_table_field (content->table, i));

      if (OGR_L_CreateField (layer, field, FALSE) != OGRERR_NONE)
        return NULL;
    }
  return layer;
}

static gboolean
write_row (OGRLayerH layer, const AliVectorContent *content, guint32 row)
{
  g_auto (OGRFeatureH) feature = OGR_F_Create (OGR_L_GetLayerDefn (layer));

  OGR_F_SetFID (feature, ali_geometry_store_get_fid (content->store, row));
  if (ali_geometry_store_get (content->store, row).size > 0)
    OGR_F_SetGeometryDirectly (feature, ali_ogr_geometry_new (ali_geometry_store_get (content->store, row)));
  for (guint i = 0; i < ali_table_n_columns (content->table); i++)
    ali_ogr_write_value (feature, (int) i, ali_table_field (content->table, i)->type,
                         ali_column_get (ali_table_column (content->table, i), row));
  return OGR_L_CreateFeature (layer, feature) == OGRERR_NONE;
}

static gboolean
write_file (const AliVectorContent *content, const char *path, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  GDALDatasetH dataset = GDALCreate (GDALGetDriverByName ("GPKG"), path, 0, 0, 0, GDT_Unknown, NULL);
  OGRLayerH layer = dataset != NULL ? create_layer (dataset, content) : NULL;
  gboolean going = layer != NULL && GDALDatasetStartTransaction (dataset, FALSE) == OGRERR_NONE;

  for (guint32 row = 0; going && row < ali_geometry_store_get_count (content->store); row++)
    going = write_row (layer, content, row);
  going = going && GDALDatasetCommitTransaction (dataset) == OGRERR_NONE;
  /* Closing writes the spatial index, and can fail too. */
  g_clear_pointer (&dataset, GDALClose);
  return ali_gdal_trap_check (trap, going, ALI_ERROR_UNWRITABLE, error);
}

static gboolean
flush (const char *path, GError **error)
{
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  gboolean flushed = descriptor >= 0 && g_fsync (descriptor) == 0;

  if (!flushed)
    g_set_error_literal (error, ALI_ERROR, ALI_ERROR_UNWRITABLE, g_strerror (errno));
  if (descriptor >= 0)
    g_close (descriptor, NULL);
  return flushed;
}

gboolean
ali_geopackage_export (const AliVectorContent *content, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *staged_path = g_strdup_printf ("%s/.alidade-%s.gpkg", folder, unique);
  g_autofree char *lower = g_ascii_strdown (path, -1);
  g_autoptr (GFile) staged = g_file_new_for_path (staged_path);
  g_autoptr (GFile) target = g_file_new_for_path (path);

  if (!g_str_has_suffix (lower, ".gpkg"))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("An export is a GeoPackage, so its name has to end in “.gpkg”."));
  if (g_file_query_exists (target, NULL))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("A file of that name exists, and an export never replaces one. Choose another name."));
  if (g_access (folder, W_OK) != 0)
    return ali_fail (error, ALI_ERROR_UNWRITABLE, "%s.", g_strerror (errno));
  if (write_file (content, staged_path, error) && flush (staged_path, error) &&
      g_file_move (staged, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
    return flush (folder, error);
  g_file_delete (staged, NULL, NULL);
  return FALSE;
}
