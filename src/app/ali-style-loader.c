#include "app/ali-style-loader.h"

#include <glib/gi18n.h>

#include "base/ali-paths.h"
#include "base/ali-task.h"
#include "io/ali-qml.h"
#include "map/ali-writing.h"

typedef struct
{
  char *path;
  char *dataset, *table; /* NULL unless that may have a table of styles */
  gboolean is_optional;
  AliXml *style;
} Loading;

static void
free_loading (gpointer data)
{
  g_autofree Loading *loading = data;

  g_free (loading->path);
  g_free (loading->dataset);
  g_free (loading->table);
  g_clear_pointer (&loading->style, ali_xml_free);
}

AliStylePlaces
ali_find_style_places (GPtrArray *layers)
{
  AliStylePlaces places = 0;

  for (guint i = 0; layers->len > 1 && i < layers->len; i++)
    if (ALI_IS_VECTOR_LAYER (layers->pdata[i]) &&
        ali_path_has_ending (ali_layer_get_path (layers->pdata[i]), ".gpkg") &&
        g_str_equal (ali_layer_get_name (layers->pdata[i]), ALI_QML_TABLE))
      {
        g_ptr_array_remove_index (layers, i);
        places = ALI_STYLE_IN_TABLE;
      }
  return places | (layers->len == 1 ? ALI_STYLE_BESIDE : 0);
}

static void
read_style (GTask *reading, gpointer layer, gpointer data, GCancellable *cancellable)
{
  Loading *loading = data;
  GError *error = NULL;

  if (loading->dataset != NULL)
    loading->style = ali_qml_read_from_geopackage (loading->dataset, loading->table, &error);
  if (loading->style == NULL && error == NULL && loading->path != NULL &&
      (!loading->is_optional || g_file_test (loading->path, G_FILE_TEST_EXISTS)))
    loading->style = ali_qml_read (loading->path, &error);
  ali_task_conclude (reading, error);
}

/* Takes over @error. */
static void
fail (GTask *task, GError *error)
{
  g_prefix_error (&error, _ ("The QGIS style for “%s” could not be used. "),
                  ali_layer_get_name (g_task_get_source_object (task)));
  g_task_return_error (task, error);
}

static void
apply (gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (GPtrArray) left_out = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *list = NULL;
  AliLayer *layer = g_task_get_source_object (task);
  GError *error = NULL;

  if (!ali_qml_apply (((Loading *) g_task_get_task_data (task))->style, ALI_VECTOR_LAYER (layer), left_out, &error))
    {
      fail (task, error);
      return;
    }
  list = g_strjoinv ("; ", (GStrv) left_out->pdata);
  if (left_out->len > 0)
    ali_layer_warn (layer, _ ("Left out of the QGIS style for “%s”: %s."), ali_layer_get_name (layer), list);
  g_task_return_boolean (task, TRUE);
}

static void
on_changed (AliLayer *layer, const AliChange *change, GTask *task)
{
  if (ali_layer_is_loading (layer))
    return;
  g_signal_handlers_disconnect_by_data (layer, task);
  g_idle_add_once (apply, task);
}

static void
on_read (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    fail (task, error);
  else if (((Loading *) g_task_get_task_data (task))->style == NULL)
    g_task_return_boolean (task, FALSE);
  else if (ali_layer_is_loading (ALI_LAYER (layer)))
    g_signal_connect (layer, "changed", G_CALLBACK (on_changed), g_steal_pointer (&task));
  else
    apply (g_steal_pointer (&task));
}

static void
begin (AliVectorLayer *layer, const Loading *loading, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (layer, NULL, callback, user_data);
  g_autoptr (GTask) reading = g_task_new (layer, NULL, on_read, task);

  g_task_set_task_data (task, g_memdup2 (loading, sizeof *loading), free_loading);
  g_task_set_task_data (reading, g_task_get_task_data (task), NULL);
  g_task_run_in_thread (reading, read_style);
}

void
ali_load_default_style_async (AliVectorLayer *layer, AliStylePlaces places, GAsyncReadyCallback callback,
                              gpointer user_data)
{
  const char *path = ali_layer_get_path (ALI_LAYER (layer));

  begin (layer,
         &(Loading){ places & ALI_STYLE_BESIDE ? ali_qml_get_path_beside (path) : NULL,
                     places & ALI_STYLE_IN_TABLE ? g_strdup (path) : NULL,
                     g_strdup (ali_feature_layer_get_stored_name (ALI_FEATURE_LAYER (layer))), TRUE },
         callback, user_data);
}

void
ali_load_style_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback, gpointer user_data)
{
  begin (layer, &(Loading){ g_strdup (path) }, callback, user_data);
}

gboolean
ali_load_style_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
