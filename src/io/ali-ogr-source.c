#include "io/ali-ogr-source.h"

#include <glib/gi18n.h>
#include <ogr_recordbatch.h>

#include "base/ali-paths.h"
#include "geo/ali-geometry.h"
#include "io/ali-geopackage-table.h"
#include "io/ali-geopackage.h"
#include "io/ali-ogr-fields.h"
#include "io/ali-open.h"
#include "io/ali-rewrite.h"
#include "map/ali-vector-layer.h"

constexpr int TWO_PASS_ROWS = 20000; /* with fewer, the attributes are not worth a pass of their own */

G_DECLARE_FINAL_TYPE (AliOgrSource, ali_ogr_source, ALI, OGR_SOURCE, GObject)

struct _AliOgrSource
{
  GObject parent_instance;

  char *path, *name;
  gboolean is_table; /* of a GeoPackage */
  char *key_name, *geometry_name;
  AliRewritable *rewritable; /* NULL if it cannot be saved that way */
  guint64 expected_rows;     /* 0 if unknown */

  AliOgrFile *file; /* until all is read */
  OGRLayerH layer;
};

static void vector_source_init (AliVectorSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliOgrSource, ali_ogr_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_VECTOR_SOURCE, vector_source_init))

AliOgrFile *
ali_ogr_file_new (GDALDatasetH dataset)
{
  AliOgrFile *self = g_atomic_rc_box_new (AliOgrFile);

  self->dataset = dataset;
  g_mutex_init (&self->mutex);
  return self;
}

static void
close_file (gpointer data)
{
  AliOgrFile *self = data;

  GDALClose (self->dataset);
  g_mutex_clear (&self->mutex);
}

void
ali_ogr_file_unref (AliOgrFile *self)
{
  g_atomic_rc_box_release_full (self, close_file);
}

static gboolean
check_count (guint64 n_rows, GError **error)
{
  return n_rows <= ALI_MAX_ROWS ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("A layer can have at most %u features."), ALI_MAX_ROWS);
}

static gboolean
append_geometry (AliGeometryStore *store, gint64 fid, AliWkb wkb, GError **error)
{
  g_autoptr (GBytes) normal = NULL;

  if (!check_count (ali_geometry_store_get_count (store) + 1, error))
    return FALSE;
  if (ali_geometry_store_append (store, fid, wkb))
    return TRUE;
  normal = ali_geometry_normalize (wkb);
  return (normal != NULL && ali_geometry_store_append (store, fid, ali_wkb_from_bytes (normal))) ||
         ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The geometry of feature %lld is damaged."), (long long) fid);
}

static gboolean
append_batch (const struct ArrowArray *batch, AliGeometryStore *store, GError **error)
{
  const struct ArrowArray *fids = batch->children[0], *geometries = batch->children[1];
  const guint8 *present = geometries->buffers[0], *bytes = geometries->buffers[2];
  const gint32 *starts = geometries->buffers[1];

  for (gint64 i = 0; i < batch->length; i++)
    {
      gint64 at = geometries->offset + i;
      AliWkb wkb = { 0 };

      if (present == NULL || present[at / 8] >> at % 8 & 1)
        wkb = (AliWkb){ bytes + starts[at], starts[at + 1] - starts[at] };
      if (!append_geometry (store, ((const gint64 *) fids->buffers[1])[fids->offset + i], wkb, error))
        return FALSE;
    }
  return TRUE;
}

static void
ignore_attributes (OGRLayerH layer)
{
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn (layer);
  g_autofree const char **names = g_new0 (const char *, OGR_FD_GetFieldCount (definition) + 1);

  for (int i = 0; i < OGR_FD_GetFieldCount (definition); i++)
    names[i] = OGR_Fld_GetNameRef (OGR_FD_GetFieldDefn (definition, i));
  OGR_L_SetIgnoredFields (layer, names);
}

/* Arrow is several times quicker than reading feature by feature, but GDAL gets some attributes wrong in it. */
static gboolean
stream_geometries (AliOgrSource *self, AliGeometryStore *store, AliProgress *progress, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  struct ArrowArrayStream stream;
  gboolean going = TRUE;

  ignore_attributes (self->layer);
  if (!OGR_L_GetArrowStream (self->layer, &stream, NULL))
    return ali_gdal_trap_check (trap, FALSE, ALI_ERROR_UNREADABLE, error);
  while (going)
    {
      struct ArrowArray batch = { 0 };

      going = ali_gdal_trap_check (trap, stream.get_next (&stream, &batch) == 0, ALI_ERROR_UNREADABLE, error);
      if (batch.release == NULL)
        break;
      going = going && append_batch (&batch, store, error) &&
              ali_progress_update (progress, ali_geometry_store_get_count (store), self->expected_rows, error);
      batch.release (&batch);
    }
  stream.release (&stream);
  return going;
}

static gboolean
append_feature (AliGeometryStore *store, OGRFeatureH feature, GError **error)
{
  g_autoptr (GBytes) wkb = ali_ogr_geometry_to_bytes (OGR_F_GetGeometryRef (feature));

  return append_geometry (store, OGR_F_GetFID (feature), ali_wkb_from_bytes (wkb), error);
}

/* GDAL reads a wider integer in a text as the widest that it has. */
static void
warn_of_clamping (AliOgrSource *self, const AliTable *table, guint32 n_rows, AliProgress *progress)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    for (guint32 row = 0; ali_table_field (table, i)->type == ALI_FIELD_INTEGER && row < n_rows; row++)
      {
        AliValue value = ali_column_get (ali_table_column (table, i), row);

        if (value.type == ALI_VALUE_NULL || (value.as.integer != G_MAXINT64 && value.as.integer != G_MININT64))
          continue;
        ali_progress_warn (progress,
                           _ ("Integers beyond 64 bits in the field “%s” of “%s” are shown and exported as %lld."),
                           ali_table_field (table, i)->name, self->name, (long long) value.as.integer);
        break;
      }
}

/* Fills @table too, which has either all of the fields or none. */
static gboolean
read_rows (AliOgrSource *self, AliGeometryStore *store, AliTable *table, AliProgress *progress, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (AliOgrReader) reader = ALI_OGR_READER_INIT;

  OGR_L_ResetReading (self->layer);
  for (guint32 row = 0;; row++)
    {
      g_auto (OGRFeatureH) feature = OGR_L_GetNextFeature (self->layer);

      if (!ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNREADABLE, error) ||
          !ali_progress_step (progress, row, self->expected_rows, error))
        return FALSE;
      if (feature == NULL)
        break;
      if (!append_feature (store, feature, error))
        return FALSE;
      ali_ogr_append_row (&reader, feature, table);
    }
  if (self->rewritable != NULL && self->rewritable->rewriter == &ali_geojson_rewriter)
    warn_of_clamping (self, table, ali_geometry_store_get_count (store), progress);
  if (reader.mended_any)
    ali_progress_warn (progress, _ ("Some text in “%s” is not UTF-8, and shows as “�”."), self->name);
  if (OGR_FD_GetGeomFieldCount (OGR_L_GetLayerDefn (self->layer)) > 1)
    ali_progress_warn (progress, _ ("“%s” has several geometry columns. Only the first is shown and exported."),
                       self->name);
  return TRUE;
}

static gboolean
read_features (AliVectorSource *source, AliGeometryStore *store, AliTable **table, AliProgress *progress,
               GError **error)
{
  AliOgrSource *self = ALI_OGR_SOURCE (source);
  g_autoptr (AliOgrFile) file = g_steal_pointer (&self->file);
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&file->mutex);
  g_autoptr (AliTable) read = self->is_table ? ali_table_new () : ali_ogr_table_new (self->layer);

  if (!check_count (self->expected_rows, error))
    return FALSE;
  if (self->is_table && self->expected_rows >= TWO_PASS_ROWS && OGR_L_GetGeomType (self->layer) != wkbNone)
    {
      self->file = g_atomic_rc_box_acquire (file);
      return stream_geometries (self, store, progress, error);
    }
  if (read_rows (self, store, read, progress, error))
    *table = self->is_table ? ali_geopackage_read_table (file->dataset, self->layer, store, progress, error)
                            : g_steal_pointer (&read);
  return *table != NULL;
}

static AliTable *
read_table (AliVectorSource *source, const AliGeometryStore *store, AliProgress *progress, GError **error)
{
  AliOgrSource *self = ALI_OGR_SOURCE (source);
  g_autoptr (AliOgrFile) file = g_steal_pointer (&self->file);
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&file->mutex);

  return ali_geopackage_read_table (file->dataset, self->layer, store, progress, error);
}

static gboolean
check_field (AliVectorSource *source, const AliField *field, GError **error)
{
  const AliOgrSource *self = ALI_OGR_SOURCE (source);

  if (g_ascii_strcasecmp (field->name, self->key_name) == 0 ||
      g_ascii_strcasecmp (field->name, self->geometry_name) == 0)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is a field called “%s” already."), field->name);
  return ali_rewritable_check_field (self->rewritable, field, error);
}

static gboolean
check_value (AliVectorSource *source, const AliField *field, AliValue value, GError **error)
{
  return ali_rewritable_check_value (((AliOgrSource *) source)->rewritable, field, value, error);
}

static gboolean
check_writable (AliVectorSource *source, GError **error)
{
  return ALI_OGR_SOURCE (source)->is_table || ALI_OGR_SOURCE (source)->rewritable != NULL ||
         ali_fail_as_read_only (error);
}

static gboolean
save (AliVectorSource *source, const AliVectorContent *content, GArray *amendments, GError **error)
{
  AliOgrSource *self = ALI_OGR_SOURCE (source);

  if (self->rewritable != NULL)
    return ali_rewritable_save (self->rewritable, content, NULL, amendments, error);
  return ali_geopackage_save (content, self->path, self->name, amendments, error);
}

static void
vector_source_init (AliVectorSourceInterface *iface)
{
  iface->read_features = read_features;
  iface->read_table = read_table;
  iface->check_writable = check_writable;
  iface->save = save;
  iface->check_field = check_field;
  iface->check_value = check_value;
}

static void
ali_ogr_source_finalize (GObject *object)
{
  AliOgrSource *self = ALI_OGR_SOURCE (object);

  g_free (self->path);
  g_free (self->name);
  g_clear_pointer (&self->rewritable, ali_rewritable_free);
  g_free (self->key_name);
  g_free (self->geometry_name);
  g_clear_pointer (&self->file, ali_ogr_file_unref);
  G_OBJECT_CLASS (ali_ogr_source_parent_class)->finalize (object);
}

static void
ali_ogr_source_class_init (AliOgrSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_ogr_source_finalize;
}

static void
ali_ogr_source_init (AliOgrSource *self)
{
}

static const AliRewriter *
find_rewriter (GDALDatasetH dataset, const char *path)
{
  const char *driver = GDALGetDriverShortName (GDALGetDatasetDriver (dataset));

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || ali_path_has_ending (path, ".zip"))
    return NULL;
  if (g_str_equal (driver, "ESRI Shapefile"))
    return ali_path_has_ending (path, ".shp") ? &ali_shapefile_rewriter : NULL;
  return g_str_equal (driver, "GeoJSON")      ? &ali_geojson_rewriter
         : g_str_equal (driver, "FlatGeobuf") ? &ali_flatgeobuf_rewriter
                                              : NULL;
}

static AliOgrSource *
source_new (GDALDatasetH dataset, OGRLayerH layer, const char *path)
{
  AliOgrSource *self = g_object_new (ali_ogr_source_get_type (), NULL);
  const char *encoding = GDALGetMetadataItem (layer, "SOURCE_ENCODING", "SHAPEFILE");
  const AliRewriter *rewriter = find_rewriter (dataset, path);

  self->path = g_strdup (path);
  self->name = g_strdup (OGR_L_GetName (layer));
  self->is_table = ali_geopackage_is_table (dataset, layer);
  if (rewriter != NULL)
    self->rewritable = ali_rewritable_new (rewriter, path, encoding != NULL && *encoding != '\0' ? encoding : NULL);
  self->key_name = g_strdup (OGR_L_GetFIDColumn (layer));
  self->geometry_name = g_strdup (OGR_L_GetGeometryColumn (layer));
  return self;
}

AliVectorSource *
ali_open_exported (const char *path, const char *name, GError **error)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (path, GDAL_OF_VECTOR, NULL, error);
  OGRLayerH layer = dataset != NULL ? GDALDatasetGetLayerByName (dataset, name) : NULL;

  if (dataset != NULL && layer == NULL)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It has no layers."));
  return dataset != NULL ? ALI_VECTOR_SOURCE (source_new (dataset, layer, path)) : NULL;
}

AliLayer *
ali_ogr_layer_new (AliOgrFile *file, int index, const char *path)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  OGRLayerH layer = GDALDatasetGetLayer (file->dataset, index);
  g_autoptr (AliOgrSource) self = source_new (file->dataset, layer, path);
  g_autoptr (AliCrs) crs = ali_gdal_read_crs (OGR_L_GetSpatialRef (layer));
  AliLayerInfo info = { OGR_L_GetName (layer), path, crs, ALI_BOX_EMPTY };
  AliVectorInfo vector = { self->is_table ? ali_geopackage_list_fields (file->dataset, layer)
                                          : ali_ogr_table_new (layer),
                           ali_ogr_read_shape_type (file->dataset, layer),
                           self->is_table ? ali_geopackage_get_last_fid (file->dataset, layer) : 0 };
  GIntBig count = OGR_L_GetFeatureCount (layer, FALSE);
  OGREnvelope envelope;

  self->expected_rows = MAX (count, 0);
  self->file = g_atomic_rc_box_acquire (file);
  self->layer = layer;
  if (OGR_L_TestCapability (layer, OLCFastGetExtent) && OGR_L_GetExtent (layer, &envelope, FALSE) == OGRERR_NONE)
    info.extent = (AliBox){ envelope.MinX, envelope.MinY, envelope.MaxX, envelope.MaxY };
  return ali_vector_layer_new (&info, ALI_VECTOR_SOURCE (self), &vector);
}
