#include "io/ali-geopackage.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-paths.h"
#include "base/ali-sort.h"
#include "io/ali-ogr-fields.h"
#include "io/ali-staging.h"

/* Adds a name to @taken, and returns it: @wanted, or something like it if SQLite would mistake that for another. */
static const char *
take_name (GPtrArray *taken, const char *wanted)
{
  GString *name = g_string_new (wanted);

  for (guint i = 0; i < taken->len;)
    if (g_ascii_strcasecmp (name->str, g_ptr_array_index (taken, i++)) == 0)
      {
        g_string_append_c (name, '_');
        i = 0;
      }
  g_ptr_array_add (taken, g_string_free (name, FALSE));
  return g_ptr_array_index (taken, taken->len - 1);
}

/* GeoJSON and views may repeat an id, which a key cannot. */
static gboolean
can_keep_fids (const AliVectorContent *content)
{
  g_autofree guint64 *keys = g_new (guint64, content->present->count + 1);
  guint32 n_rows = 0;

  ALI_BITSET_FOREACH (row, content->present)
    keys[n_rows++] = ali_sort_key_from_integer (ali_geometry_store_get_fid (content->store, row));
  ali_sort_keys (keys, NULL, n_rows);
  for (guint32 i = 0; i < n_rows; i++)
    if (keys[i] == ali_sort_key_from_integer (OGRNullFID) || (i > 0 && keys[i] == keys[i - 1]))
      return FALSE;
  return TRUE;
}

/* The type that all of the geometries have, since other programs treat a layer of mixed ones with less care. */
static OGRwkbGeometryType
find_type (const AliVectorContent *content)
{
  guint32 common = content->type != NULL ? content->type->kind + 1000 * content->type->ordinates : wkbNone;

  if (content->type != NULL && content->type->is_tabular)
    return wkbNone;
  for (guint32 row = 0; content->type == NULL && row < content->present->size && common != wkbUnknown; row++)
    {
      AliWkb wkb = ali_geometry_store_get (content->store, row);

      if (wkb.size > 0)
        common = common == wkbNone || common == ali_wkb_get_code (wkb) ? ali_wkb_get_code (wkb) : wkbUnknown;
    }
  return common == wkbNone
             ? wkbNone
             : OGR_GT_SetModifier (common % 1000, common / 1000 & ALI_EXTRA_Z, common / 1000 & ALI_EXTRA_M);
}

/* The fields, then one for the source's ids if they cannot be the key. */
static OGRLayerH
create_layer (GDALDatasetH dataset, const AliVectorContent *content)
{
  g_auto (OGRSpatialReferenceH) reference = ali_gdal_reference_new (content->crs);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  guint n_fields = ali_table_n_columns (content->table), n_written = n_fields + !can_keep_fids (content);
  /* GDAL refuses a name that begins with punctuation, or like the format's own tables. */
  gboolean plain = !g_ascii_ispunct (content->name[0]) &&
                   !g_regex_match_simple ("^(gpkg|sqlite_|rtree_)", content->name, G_REGEX_CASELESS, 0);
  g_autofree char *name = g_strconcat (plain ? "" : "layer_", content->name, NULL), *key = NULL, *shape = NULL;
  OGRLayerH layer;

  for (guint i = 0; i < n_written; i++)
    take_name (names, i < n_fields ? ali_table_field (content->table, i)->name : "source_fid");
  key = g_strconcat ("FID=", take_name (names, "fid"), NULL);
  shape = g_strconcat ("GEOMETRY_NAME=", take_name (names, "geom"), NULL);
  layer = GDALDatasetCreateLayer (dataset, name, reference, find_type (content), (char *[]){ key, shape, NULL });
  for (guint i = 0; layer != NULL && i < n_written; i++)
    {
      AliField field = i < n_fields ? *ali_table_field (content->table, i) : (AliField){ .type = ALI_FIELD_INTEGER };
      g_auto (OGRFieldDefnH) definition = NULL;

      field.name = g_ptr_array_index (names, i);
      definition = ali_ogr_field_new (&field);
      if (content->type != NULL)
        OGR_Fld_SetDefault (definition, field.initial);
      if (OGR_L_CreateField (layer, definition, FALSE) != OGRERR_NONE)
        return NULL;
    }
  return layer;
}

static gboolean
write_row (OGRLayerH layer, const AliVectorContent *content, guint32 row)
{
  g_auto (OGRFeatureH) feature = OGR_F_Create (OGR_L_GetLayerDefn (layer));

  if (OGR_F_GetFieldCount (feature) > (int) ali_table_n_columns (content->table))
    OGR_F_SetFieldInteger64 (feature, (int) ali_table_n_columns (content->table),
                             ali_geometry_store_get_fid (content->store, row));
  else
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

  for (guint32 row = 0; going && row < content->present->size; row++)
    going = !ali_bitset_has (content->present, row) || write_row (layer, content, row);
  going = going && GDALDatasetCommitTransaction (dataset) == OGRERR_NONE;
  /* Closing writes the spatial index, and can fail too. */
  g_clear_pointer (&dataset, GDALClose);
  return ali_gdal_trap_check (trap, going, ALI_ERROR_UNWRITABLE, error);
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
  if (ali_is_lone_document (path))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("The sandbox hides the files beside it. Reach it through its folder."));
  if (g_access (folder, W_OK) != 0)
    return ali_fail (error, ALI_ERROR_UNWRITABLE, "%s.", g_strerror (errno));
  if (write_file (content, staged_path, error) && ali_flush_path (staged_path, error) &&
      g_file_move (staged, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
    return ali_flush_path (folder, error);
  g_file_delete (staged, NULL, NULL);
  return FALSE;
}
