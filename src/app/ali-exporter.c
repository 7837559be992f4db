#include "app/ali-exporter.h"

#include <glib/gi18n.h>

#include "app/ali-opener.h"
#include "base/ali-error.h"
#include "io/ali-cloud-export.h"
#include "io/ali-export.h"
#include "io/ali-stamp.h"
#include "map/ali-query.h"

AliExportRequest *
ali_export_request_copy (const AliExportRequest *self)
{
  AliExportRequest *copy = g_memdup2 (self, sizeof *self);

  copy->path = self->path != NULL ? g_canonicalize_filename (self->path, NULL) : NULL;
  copy->crs = self->crs != NULL ? ali_crs_ref (self->crs) : NULL;
  return copy;
}

void
ali_export_request_free (AliExportRequest *self)
{
  g_free ((char *) self->path);
  g_clear_pointer (&self->crs, ali_crs_unref);
  g_free (self);
}

static const AliBitset *
choose_rows (AliFeatureLayer *layer, const AliExportRequest *request, GError **error)
{
  const AliBitset *rows;

  if (!ali_feature_layer_check_idle (layer, error))
    return NULL;
  if (ALI_IS_CLOUD_LAYER (layer) && request->settles)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A cloud stays with its files. Export it instead."));
  if (ALI_IS_CLOUD_LAYER (layer) && request->crs != NULL &&
      !ali_crs_equal (request->crs, ali_layer_get_crs (ALI_LAYER (layer))))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A cloud is exported only in its own CRS."));
  rows = request->is_selection ? ali_query_selection (layer, error) : ali_feature_layer_get_present (layer);
  if (rows != NULL && ALI_IS_CLOUD_LAYER (layer) &&
      !ali_cloud_export_check (&(AliCloudContent){ ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)), rows }, error))
    return NULL;
  return rows;
}

static AliForecast *
forecast_new (AliCrs *crs, GPtrArray *losses, GPtrArray *changes)
{
  return g_memdup2 (
      &(AliForecast){ crs != NULL ? ali_crs_ref (crs) : NULL, g_ptr_array_ref (losses), g_ptr_array_ref (changes) },
      sizeof (AliForecast));
}

void
ali_forecast_free (AliForecast *self)
{
  g_clear_pointer (&self->crs, ali_crs_unref);
  g_ptr_array_unref (self->losses);
  g_ptr_array_unref (self->changes);
  g_free (self);
}

static AliForecast *
forecast_points (const AliCloudContent *content)
{
  g_autoptr (GPtrArray) losses = g_ptr_array_new_with_free_func (g_free),
                        changes = g_ptr_array_new_with_free_func (g_free);

  ali_cloud_export_foresee (content, losses, changes);
  return forecast_new (NULL, losses, changes);
}

AliForecast *
ali_forecast_export (AliFeatureLayer *layer, const AliFormat *format, const AliExportRequest *request, GError **error)
{
  const AliBitset *rows = choose_rows (layer, request, error);
  g_autoptr (AliExportPlan) plan = NULL;
  AliVectorContent content;

  if (rows == NULL)
    return NULL;
  if (ALI_IS_CLOUD_LAYER (layer))
    return forecast_points (&(AliCloudContent){ ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)), rows });
  content = ali_vector_layer_get_content (ALI_VECTOR_LAYER (layer));
  plan = ali_export_plan_new (&content, format, rows, request->crs, error);
  return plan != NULL ? forecast_new (plan->crs, plan->losses, plan->changes) : NULL;
}

typedef struct
{
  AliMap *map;
  AliExportRequest *request;
  const AliFormat *format;
  AliBitset *rows;
  gboolean is_whole; /* nothing of the layer is left out */
} Exporting;

static void
free_exporting (gpointer data)
{
  Exporting *exporting = data;

  g_object_unref (exporting->map);
  ali_export_request_free (exporting->request);
  g_clear_pointer (&exporting->rows, ali_bitset_free);
  g_free (exporting);
}

static gboolean
check_losses (const GPtrArray *losses, const AliExportRequest *request, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);

  for (guint i = 0; i < losses->len; i++)
    g_string_append_printf (message, "%s%s", i > 0 ? " " : "", (const char *) g_ptr_array_index (losses, i));
  return request->accepts_losses || message->len == 0 || ali_fail (error, ALI_ERROR_LOSSY, "%s", message->str);
}

static void
announce (const AliExportRequest *request, GPtrArray *losses, GPtrArray *changes, AliProgress *progress)
{
  if (request->is_announced)
    return;
  g_ptr_array_extend (progress->warnings, losses, (GCopyFunc) (GCallback) g_strdup, NULL);
  g_ptr_array_extend (progress->warnings, changes, (GCopyFunc) (GCallback) g_strdup, NULL);
}

static gboolean
check_names (const AliExportPlan *plan, const AliExportRequest *request, GError **error)
{
  for (guint i = 0; request->settles && i < plan->fields->len; i++)
    if (!g_str_equal (ali_export_plan_field (plan, i)->field.name, ali_table_field (plan->content.table, i)->name))
      return ali_fail (error, ALI_ERROR_REFUSED,
                       _ ("A GeoPackage cannot have a field called “%s” beside the others. Export the layer instead."),
                       ali_table_field (plan->content.table, i)->name);
  return TRUE;
}

/* The features were numbered from 1 if their ids repeat, and the deleted ones come after them. */
static gboolean
settle (const AliExportPlan *plan, const char *path, GArray *amendments, AliNewHome *home, GError **error)
{
  const AliBitset *present = plan->content.present;
  gint64 last[] = { present->count, 0 };

  for (guint32 row = 0; !plan->keeps_ids && row < present->size; row++)
    ali_amendments_add (amendments, NULL, row, ALI_INTEGER (++last[ali_bitset_has (present, row)]));
  home->name = ali_export_name_table (plan->content.name);
  home->source = ali_open_exported (path, home->name, error);
  home->stamp = ali_stamp_dataset (path);
  return home->source != NULL;
}

static gboolean
write_export (const AliVectorContent *layer, gpointer data, GArray *amendments, AliNewHome *home, GError **error)
{
  Exporting *exporting = data;
  const AliExportRequest *request = exporting->request;
  AliVectorContent content = *layer;
  g_autoptr (AliExportPlan) plan = NULL;

  content.keeps_definition |= request->settles;
  plan = ali_export_plan_new (&content, exporting->format, exporting->rows, request->crs, error);
  if (plan == NULL || !check_names (plan, request, error) || !check_losses (plan->losses, request, error) ||
      !ali_export (plan, request->path, request->replaces, error))
    return FALSE;
  exporting->is_whole = plan->losses->len == 0 && exporting->rows->count == layer->present->count;
  announce (request, plan->losses, plan->changes, content.progress);
  return !request->settles || settle (plan, request->path, amendments, home, error);
}

static gboolean
write_points (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  Exporting *exporting = data;
  const AliExportRequest *request = exporting->request;
  AliCloudContent content = { ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)), exporting->rows,
                              .progress = progress };
  g_autoptr (AliForecast) forecast = forecast_points (&content);

  if (!check_losses (forecast->losses, request, error) ||
      !ali_cloud_export (&content, ali_layer_get_crs (ALI_LAYER (layer)), exporting->format, request->path,
                         request->replaces, error))
    return FALSE;
  exporting->is_whole =
      forecast->losses->len == 0 && exporting->rows->count == ali_feature_layer_get_present (layer)->count;
  announce (request, forecast->losses, forecast->changes, progress);
  return TRUE;
}

/* Takes over @error. */
static void
fail (GTask *task, GError *error)
{
  const Exporting *exporting = g_task_get_task_data (task);

  g_prefix_error (&error, exporting->request->settles ? _ ("“%s” was not saved. ") : _ ("“%s” was not exported. "),
                  ali_layer_get_name (g_task_get_source_object (task)));
  g_task_return_error (task, error);
}

static void
on_written (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Exporting *exporting = g_task_get_task_data (task);
  GError *error = NULL;

  if (!ali_feature_layer_write_finish (ALI_FEATURE_LAYER (layer), result, &error))
    {
      fail (task, error);
      return;
    }
  if (exporting->is_whole)
    ali_feature_layer_note_export (ALI_FEATURE_LAYER (layer));
  if (exporting->request->settles)
    ali_layer_keep_request (ALI_LAYER (layer), &(AliOpenRequest){ exporting->request->path });
  g_task_return_boolean (task, TRUE);
}

static gboolean
is_tile_of (AliLayer *layer, const char *path)
{
  const AliCloud *cloud = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)) : NULL;

  for (guint i = 0; cloud != NULL && i < ali_cloud_count_files (cloud); i++)
    if (ali_is_same_file (ali_cloud_get_file (cloud, i)->path, path))
      return TRUE;
  return FALSE;
}

/* Its layer would no longer match it, and could not be saved. */
static gboolean
check_not_open (const Exporting *exporting, AliFeatureLayer *layer, GError **error)
{
  g_autofree char *table = ali_export_name_table (ali_layer_get_name (ALI_LAYER (layer)));

  for (guint i = 0; i < ali_map_count_layers (exporting->map); i++)
    {
      AliLayer *other = ali_map_get_layer (exporting->map, i);

      if (is_tile_of (other, exporting->request->path) ||
          (ALI_IS_VECTOR_LAYER (other) && ali_is_same_file (ali_layer_get_path (other), exporting->request->path) &&
           (exporting->format->id != ALI_FORMAT_GEOPACKAGE ||
            g_ascii_strcasecmp (ali_feature_layer_get_stored_name (ALI_FEATURE_LAYER (other)), table) == 0)))
        return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” exists there and is open. Choose another name."),
                         ali_layer_get_name (other));
    }
  return TRUE;
}

static gboolean
prepare (Exporting *exporting, AliFeatureLayer *layer, GError **error)
{
  const AliBitset *rows = choose_rows (layer, exporting->request, error);

  exporting->format =
      rows != NULL ? ali_format_for_path (exporting->request->path, ALI_IS_CLOUD_LAYER (layer), error) : NULL;
  if (exporting->format == NULL)
    return FALSE;
  exporting->rows = ali_bitset_copy (rows);
  if (exporting->request->settles && exporting->format->id != ALI_FORMAT_GEOPACKAGE)
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("A layer moves only to a GeoPackage, whose name ends in “.gpkg”. Export it to other formats."));
  return check_not_open (exporting, layer, error);
}

static void
start (gpointer data)
{
  static const AliWriteStage points_stage = { write_points };
  g_autoptr (GTask) task = data;
  Exporting *exporting = g_task_get_task_data (task);
  AliFeatureLayer *layer = g_task_get_source_object (task);
  GError *error = NULL;

  if (ali_is_file_busy (exporting->map, exporting->request->path))
    g_timeout_add_once (ALI_BUSY_RETRY_MS, start, g_steal_pointer (&task));
  else if (!prepare (exporting, layer, &error))
    fail (task, error);
  else if (ALI_IS_CLOUD_LAYER (layer))
    ali_feature_layer_write_async (layer, exporting->request->path, &points_stage, exporting, on_written,
                                   g_steal_pointer (&task));
  else
    ali_vector_layer_write_async (ALI_VECTOR_LAYER (layer), exporting->request->path, write_export, exporting,
                                  on_written, g_steal_pointer (&task));
}

void
ali_export_layer_async (AliMap *map, AliFeatureLayer *layer, const AliExportRequest *request,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (layer, NULL, callback, user_data);

  g_task_set_task_data (
      task, g_memdup2 (&(Exporting){ g_object_ref (map), ali_export_request_copy (request) }, sizeof (Exporting)),
      free_exporting);
  start (task);
}
