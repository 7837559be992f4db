/* Exports through GDAL's drivers. */

#include "io/ali-export.h"

#include <glib/gi18n.h>

#include "geo/ali-geometry.h"
#include "io/ali-ogr-fields.h"
#include "io/ali-sqlite.h"

constexpr int MAX_SHEET_NAME = 31;

typedef struct
{
  const AliExportPlan *plan;
  AliGdalTrap *trap;
  OGRLayerH layer;
  GArray *indexes; /* GDAL's, of each field and then of the position's columns */
} Export;

char *
ali_export_name_table (const char *name)
{
  /* GDAL refuses a name that begins with punctuation, or like the format's own tables. */
  gboolean is_plain =
      !g_ascii_ispunct (name[0]) && !g_regex_match_simple ("^(gpkg|sqlite_|rtree_)", name, G_REGEX_CASELESS, 0);

  return g_strconcat (is_plain ? "" : "layer_", name, NULL);
}

static char *
name_layer (const AliExportPlan *plan)
{
  const char *name = plan->content.name;

  if (plan->format->id == ALI_FORMAT_XLSX)
    return g_strdelimit (g_utf8_substring (name, 0, MIN (g_utf8_strlen (name, -1), MAX_SHEET_NAME)), "[]:*?/\\'\"<>&",
                         '_');
  /* Some names give a layer of GPX a meaning. */
  return plan->format->id == ALI_FORMAT_GPX ? g_strdup ("features") : ali_export_name_table (name);
}

/* An option that names one of a GeoPackage's own columns, so that no field has its name. */
static char *
name_column (const AliExportPlan *plan, const char *option, const char *usual)
{
  g_autoptr (GString) name = g_string_new (usual);

  for (guint i = 0; i < plan->fields->len;)
    if (g_ascii_strcasecmp (name->str, ali_export_plan_field (plan, i++)->field.name) == 0)
      {
        g_string_append_c (name, '_');
        i = 0;
      }
  return g_strconcat (option, "=", name->str, NULL);
}

static OGRwkbGeometryType
get_gdal_type (const AliExportPlan *plan)
{
  if (plan->type.is_tabular || plan->position[0] != NULL)
    return wkbNone;
  return OGR_GT_SetModifier ((OGRwkbGeometryType) plan->type.kind, plan->type.ordinates & ALI_EXTRA_Z,
                             plan->type.ordinates & ALI_EXTRA_M);
}

static gboolean
create_field (Export *export, const AliField *field, guint decimals)
{
  g_auto (OGRFieldDefnH) definition = ali_ogr_field_new (field);
  OGRFeatureDefnH fields = OGR_L_GetLayerDefn (export->layer);
  int index = OGR_FD_GetFieldIndex (fields, field->name);

  OGR_Fld_SetWidth (definition, (int) field->width);
  OGR_Fld_SetPrecision (definition, (int) decimals);
  if (export->plan->content.keeps_definition)
    OGR_Fld_SetDefault (definition, field->initial);
  /* Some formats come with fields of their own, such as a name. */
  if (index < 0 && OGR_L_CreateField (export->layer, definition, TRUE) == OGRERR_NONE)
    index = OGR_FD_GetFieldCount (fields) - 1;
  g_array_append_val (export->indexes, index);
  return index >= 0;
}

static gboolean
create_layer (Export *export, GDALDatasetH dataset)
{
  const AliExportPlan *plan = export->plan;
  g_auto (OGRSpatialReferenceH) reference = ali_gdal_reference_new (plan->position[0] == NULL ? plan->crs : NULL);
  g_autofree char *name = name_layer (plan), *key = name_column (plan, "FID", "fid"),
                  *shape = name_column (plan, "GEOMETRY_NAME", "geom");
  gboolean going;

  export->layer = GDALDatasetCreateLayer (dataset, name, reference, get_gdal_type (plan),
                                          plan->format->id == ALI_FORMAT_GEOPACKAGE
                                              ? (char *[]){ key, shape, "OVERWRITE=YES", NULL }
                                              : (char **) plan->format->layer_options);
  going = export->layer != NULL;
  for (guint i = 0; going && i < plan->fields->len; i++)
    going = create_field (export, &ali_export_plan_field (plan, i)->field, ali_export_plan_field (plan, i)->decimals);
  for (guint i = 0; going && i < 2 && plan->position[i] != NULL; i++)
    going = create_field (
        export, &(AliField){ plan->position[i], plan->position[1] != NULL ? ALI_FIELD_REAL : ALI_FIELD_TEXT }, 0);
  return going;
}

/* GDAL draws the points of a collection, but not those of a multipoint. */
static void
loosen_points (AliShape *shape)
{
  if (shape->kind == ALI_SHAPE_MULTI_POINT)
    shape->kind = ALI_SHAPE_COLLECTION;
  for (guint i = 0; shape->kind == ALI_SHAPE_COLLECTION && i < shape->parts->len; i++)
    loosen_points (ali_shape_nth (shape->parts, i));
}

static OGRGeometryH
geometry_new (const AliExportPlan *plan, AliWkb wkb)
{
  const AliFormat *format = plan->format;
  AliShapeKind kind = ali_wkb_get_code (wkb) % 1000;
  gboolean is_drawing = format->id == ALI_FORMAT_DXF;
  g_autoptr (AliShape) stored = !(format->extras & ALI_EXTRA_ARCS) &&
                                        (kind >= ALI_SHAPE_COLLECTION || (is_drawing && kind == ALI_SHAPE_MULTI_POINT))
                                    ? ali_shape_decode (wkb)
                                    : NULL,
                       straight = stored != NULL ? ali_shape_straighten (stored) : NULL;
  g_autoptr (GBytes) plain = NULL;
  OGRGeometryH geometry;

  if (straight != NULL && format->traits & ALI_FORMAT_ONE_FAMILY)
    {
      g_autoptr (AliShape) nested = g_steal_pointer (&straight);

      straight = ali_shape_new (plan->type.kind);
      straight->ordinates = nested->ordinates;
      ali_shape_gather (straight, nested, ALI_FAMILY_MIXED);
    }
  if (straight != NULL && is_drawing)
    loosen_points (straight);
  plain = straight != NULL ? ali_shape_encode (straight) : NULL;
  geometry = ali_ogr_geometry_new (plain != NULL ? ali_wkb_from_bytes (plain) : wkb);
  if (geometry == NULL)
    return NULL;
  if (format->traits & ALI_FORMAT_ONE_FAMILY)
    geometry = OGR_G_ForceTo (geometry, get_gdal_type (plan), NULL);
  if (format->traits & ALI_FORMAT_ONE_DIMENSION)
    OGR_G_Set3D (geometry, plan->type.ordinates & ALI_EXTRA_Z);
  if (format->traits & ALI_FORMAT_ONE_DIMENSION || !(format->extras & ALI_EXTRA_M))
    OGR_G_SetMeasured (geometry, plan->type.ordinates & ALI_EXTRA_M);
  return geometry;
}

static void
set_field (const Export *export, OGRFeatureH feature, guint index, AliFieldType type, AliValue value)
{
  guint max_bytes = export->plan->format->max_text_bytes;
  g_autofree char *text = NULL;
  const char *end;

  if (value.type == ALI_VALUE_NULL && export->plan->format->id != ALI_FORMAT_GEOPACKAGE)
    return;
  if (type == ALI_FIELD_TEXT && value.type != ALI_VALUE_TEXT && value.type != ALI_VALUE_NULL)
    text = ali_value_to_string (value);
  else if (value.type == ALI_VALUE_TEXT && max_bytes > 0 && strlen (value.as.text) > max_bytes)
    {
      g_utf8_validate_len (value.as.text, max_bytes, &end);
      text = g_strndup (value.as.text, end - value.as.text);
    }
  else if (value.type == ALI_VALUE_TEXT && index < export->plan->fields->len)
    text = ali_export_adapt_text (export->plan->format, &ali_export_plan_field (export->plan, index)->field,
                                  value.as.text);
  ali_ogr_write_value (feature, g_array_index (export->indexes, int, index), type,
                       text != NULL ? ALI_TEXT (text) : value);
}

/* GDAL takes a waypoint's height from a field only. */
static void
set_elevation (const AliWkbPath *point, gpointer feature)
{
  if (point->code / 1000 & ALI_EXTRA_Z)
    OGR_F_SetFieldDouble (feature, OGR_F_GetFieldIndex (feature, "ele"), ali_wkb_path_coord (point, 0).z);
}

static gboolean
write_row (const Export *export, guint32 row, AliWkb wkb)
{
  const AliExportPlan *plan = export->plan;
  g_auto (OGRFeatureH) feature = OGR_F_Create (OGR_L_GetLayerDefn (export->layer));
  gint64 fid = ali_geometry_store_get_fid (plan->content.store, row);

  if (plan->keeps_ids)
    OGR_F_SetFID (feature, fid);
  if (wkb.size > 0 && plan->position[0] == NULL)
    OGR_F_SetGeometryDirectly (feature, geometry_new (plan, wkb));
  if (plan->format->id == ALI_FORMAT_GPX && plan->type.kind == ALI_SHAPE_POINT)
    ali_wkb_walk (wkb, set_elevation, feature);
  for (guint i = 0; i < plan->fields->len; i++)
    {
      const AliExportField *field = ali_export_plan_field (plan, i);

      set_field (export, feature, i, field->field.type,
                 field->column != NULL ? ali_column_get (field->column, row) : ALI_INTEGER (fid));
    }
  for (guint i = 0; i < 2 && plan->position[i] != NULL; i++)
    {
      g_autofree char *text = NULL;

      set_field (export, feature, plan->fields->len + i, plan->position[1] != NULL ? ALI_FIELD_REAL : ALI_FIELD_TEXT,
                 ali_export_plan_get_position (plan, row, i, wkb, &text));
    }
  return OGR_L_CreateFeature (export->layer, feature) == OGRERR_NONE;
}

/* It stops at the first failure, which may have ended the transaction: later writes would commit one by one. */
static gboolean
write_layer (Export *export, GDALDatasetH dataset, GError **error)
{
  const AliVectorContent *content = &export->plan->content;
  guint32 count = 0;

  if (!ali_gdal_trap_check (export->trap, create_layer (export, dataset), ALI_ERROR_UNWRITABLE, error))
    return FALSE;
  ALI_BITSET_FOREACH (row, content->present)
    {
      g_autoptr (GBytes) wkb = ali_export_plan_get_geometry (export->plan, row, error);
      gboolean is_left_out = export->plan->format->traits & ALI_FORMAT_NEEDS_GEOMETRY &&
                             ali_box_is_empty (ali_geometry_store_get_box (content->store, row));

      if (wkb == NULL || !ali_progress_step (content->progress, count++, content->present->count, error) ||
          !ali_gdal_trap_check (export->trap, is_left_out || write_row (export, row, ali_wkb_from_bytes (wkb)),
                                ALI_ERROR_UNWRITABLE, error))
        return FALSE;
    }
  return TRUE;
}

/* Only a layer may be replaced, and no other kind of table. */
static gboolean
check_table_name (const AliExportPlan *plan, GDALDatasetH dataset, gboolean replaces, GError **error)
{
  g_autofree char *name = name_layer (plan);
  g_autoptr (sqlite3_stmt) statement = ali_sqlite_prepare (
      ali_sqlite_borrow (dataset), "SELECT 1 FROM sqlite_master WHERE name = %Q COLLATE NOCASE", name);

  return sqlite3_step (statement) == SQLITE_DONE || (replaces && GDALDatasetGetLayerByName (dataset, name) != NULL) ||
         ali_fail (error, GDALDatasetGetLayerByName (dataset, name) != NULL ? ALI_ERROR_EXISTS : ALI_ERROR_REFUSED,
                   _ ("A layer called “%s” exists in the file already."), name);
}

static gboolean
write_geopackage (Export *export, GDALDatasetH dataset, gboolean replaces, GError **error)
{
  if (!ali_gdal_is_geopackage (dataset))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A file of that name exists, and is not a GeoPackage."));
  if (!check_table_name (export->plan, dataset, replaces, error) ||
      !ali_gdal_trap_check (export->trap, GDALDatasetStartTransaction (dataset, FALSE) == OGRERR_NONE,
                            ALI_ERROR_UNWRITABLE, error))
    return FALSE;
  /* Syncing builds the spatial index, which then is part of the transaction. */
  if (write_layer (export, dataset, error) &&
      ali_gdal_trap_check (export->trap,
                           OGR_L_SyncToDisk (export->layer) == OGRERR_NONE && export->trap->failure == NULL &&
                               GDALDatasetCommitTransaction (dataset) == OGRERR_NONE,
                           ALI_ERROR_UNWRITABLE, error))
    return TRUE;
  /* Closing would go on to write what GDAL still has in mind for the layer. */
  GDALDatasetRollbackTransaction (dataset);
  sqlite3_exec (ali_sqlite_borrow (dataset), "PRAGMA query_only = ON", NULL, NULL, NULL);
  return FALSE;
}

gboolean
ali_export_with_gdal (const AliExportPlan *plan, const char *path, gboolean replaces, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (int));
  GDALDriverH driver = GDALGetDriverByName (plan->format->driver);
  Export export = { plan, trap, .indexes = indexes };
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS), written;
  GDALDatasetH dataset;

  if (driver == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("This build of GDAL cannot write %s."), plan->format->name);
  dataset = exists ? ali_gdal_open (path, GDAL_OF_VECTOR | GDAL_OF_RASTER | GDAL_OF_UPDATE, NULL, error)
                   : GDALCreate (driver, path, 0, 0, 0, GDT_Unknown, (char **) plan->format->dataset_options);
  if (dataset == NULL)
    return !exists && ali_gdal_trap_check (trap, FALSE, ALI_ERROR_UNWRITABLE, error);
  written = plan->format->id == ALI_FORMAT_GEOPACKAGE ? write_geopackage (&export, dataset, replaces, error)
                                                      : write_layer (&export, dataset, error);
  GDALClose (dataset);
  /* Most drivers write as they close. What is committed to a file that was there stands, whatever comes after. */
  return written && (exists || ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNWRITABLE, error));
}
