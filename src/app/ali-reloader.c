#include "app/ali-reloader.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-paths.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-display.h"
#include "map/ali-labeling.h"
#include "map/ali-symbolizer.h"
#include "map/ali-writing.h"

typedef struct
{
  AliLayer *old, *fresh;
  AliOpenRequest *request;
  char *stored_name;
  gboolean discard;
} Reloading;

static void
free_reloading (gpointer data)
{
  Reloading *reloading = data;

  g_object_unref (reloading->old);
  g_clear_object (&reloading->fresh);
  g_clear_pointer (&reloading->request, ali_open_request_free);
  g_free (reloading->stored_name);
  g_free (reloading);
}

/* Takes over @error. */
static void
fail (GTask *task, GError *error)
{
  g_prefix_error (&error, _ ("“%s” was not reloaded. "),
                  ali_layer_get_name (((Reloading *) g_task_get_task_data (task))->old));
  g_task_return_error (task, error);
}

static gboolean
check_replaceable (AliEditor *editor, const Reloading *reloading, GError **error)
{
  if (!ALI_IS_FEATURE_LAYER (reloading->old) || ali_layer_get_request (reloading->old) == NULL ||
      !ali_map_find_position (ali_editor_get_map (editor), reloading->old, NULL))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Only a vector layer or a cloud from a file can be."));
  if (!reloading->discard && ali_layer_has_unsaved_edits (reloading->old))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("It has unsaved edits. Export or discard them first."));
  return ali_feature_layer_check_idle (ALI_FEATURE_LAYER (reloading->old), error);
}

static void
copy_look (AliLayer *from, AliLayer *to)
{
  g_autoptr (GError) error = NULL;

  ali_layer_set_name (to, ali_layer_get_name (from), NULL);
  ali_layer_set_visible (to, ali_layer_get_visible (from));
  ali_layer_set_opacity (to, ali_layer_get_opacity (from));
  ali_feature_layer_set_locked (ALI_FEATURE_LAYER (to), ali_feature_layer_get_locked (ALI_FEATURE_LAYER (from)));
  ali_feature_layer_set_snaps (ALI_FEATURE_LAYER (to), ali_feature_layer_get_snaps (ALI_FEATURE_LAYER (from)));
  if (ALI_IS_CLOUD_LAYER (from))
    ali_cloud_layer_set_look (ALI_CLOUD_LAYER (to), ali_cloud_layer_get_look (ALI_CLOUD_LAYER (from)));
  ali_feature_layer_set_filter (ALI_FEATURE_LAYER (to), ali_feature_layer_get_filter (ALI_FEATURE_LAYER (from)),
                                &error);
  ali_feature_layer_set_style (ALI_FEATURE_LAYER (to), &ali_feature_layer_get_style (ALI_FEATURE_LAYER (from))->request,
                               error == NULL ? &error : NULL);
  if (ALI_IS_VECTOR_LAYER (from))
    ali_vector_layer_set_labeling (ALI_VECTOR_LAYER (to), ali_vector_layer_get_labeling (ALI_VECTOR_LAYER (from)),
                                   error == NULL ? &error : NULL);
  ali_layer_set_display (to, ali_layer_get_display (from), NULL);
  if (ALI_IS_VECTOR_LAYER (from) && ALI_IS_VECTOR_LAYER (to))
    ali_vector_layer_set_symbol (ALI_VECTOR_LAYER (to), ali_vector_layer_get_symbol (ALI_VECTOR_LAYER (from)),
                                 error == NULL ? &error : NULL);
  if (error != NULL)
    ali_layer_warn (to, _ ("The style or the filter of “%s” no longer fits. %s"), ali_layer_get_name (to),
                    error->message);
}

static void
swap_when_loaded (gpointer data)
{
  g_autoptr (GTask) task = data;
  AliEditor *editor = g_task_get_source_object (task);
  AliMap *map = ali_editor_get_map (editor);
  const Reloading *reloading = g_task_get_task_data (task);
  AliLayer *active = ali_map_get_active (map);
  GError *error = NULL;
  guint position;

  if (!ali_layer_check_loaded (reloading->fresh, &error) || !check_replaceable (editor, reloading, &error))
    {
      fail (task, error);
      return;
    }
  ali_layer_keep_request (reloading->fresh, reloading->request);
  ali_map_find_position (map, reloading->old, &position);
  ali_map_insert_layer (map, reloading->fresh, position);
  copy_look (reloading->old, reloading->fresh);
  ali_map_set_active (map, active == reloading->old ? reloading->fresh : active);
  ali_editor_remove_layer (editor, reloading->old, TRUE, NULL);
  g_task_return_boolean (task, TRUE);
}

static void
on_changed (AliLayer *fresh, const AliChange *change, GTask *task)
{
  if (ali_layer_is_loading (fresh))
    return;
  g_signal_handlers_disconnect_by_data (fresh, task);
  g_idle_add_once (swap_when_loaded, task);
}

static void
on_loaded (GObject *layer, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  if (!ali_layer_load_finish (ALI_LAYER (layer), result, &error))
    {
      fail (task, error);
      g_object_unref (task);
    }
  else if (ali_layer_is_loading (ALI_LAYER (layer)))
    g_signal_connect (layer, "changed", G_CALLBACK (on_changed), task);
  else
    swap_when_loaded (task);
}

static void
read_header (GTask *reading, gpointer editor, gpointer data, GCancellable *cancellable)
{
  Reloading *reloading = data;
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  GError *error = NULL;
  g_autoptr (GPtrArray) layers = ali_open_layers (reloading->request, warnings, &error);

  for (guint i = 0; layers != NULL && i < layers->len && reloading->fresh == NULL; i++)
    if (G_OBJECT_TYPE (layers->pdata[i]) == G_OBJECT_TYPE (reloading->old) &&
        (g_str_equal (ali_layer_get_name (layers->pdata[i]), reloading->stored_name) ||
         (layers->len == 1 && !ali_path_has_ending (reloading->request->path, ".gpkg"))))
      reloading->fresh = g_object_ref (layers->pdata[i]);
  if (layers != NULL && reloading->fresh == NULL)
    g_set_error_literal (&error, ALI_ERROR, ALI_ERROR_UNREADABLE, _ ("The file no longer has this layer."));
  if (error != NULL)
    g_task_return_error (reading, error);
  else
    g_task_return_boolean (reading, TRUE);
}

static void
on_header_read (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Reloading *reloading = g_task_get_task_data (task);
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    ali_layer_load_async (reloading->fresh, on_loaded, g_steal_pointer (&task));
  else
    fail (task, error);
}

void
ali_reload_async (AliEditor *editor, AliLayer *layer, gboolean discard, GAsyncReadyCallback callback,
                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (editor, NULL, callback, user_data), reading = NULL;
  Reloading *reloading = g_memdup2 (&(Reloading){ g_object_ref (layer), .discard = discard }, sizeof (Reloading));
  GError *error = NULL;

  g_task_set_task_data (task, reloading, free_reloading);
  if (!check_replaceable (editor, reloading, &error))
    {
      fail (task, error);
      return;
    }
  reloading->request = ali_open_request_copy (ali_layer_get_request (layer));
  reloading->stored_name = g_strdup (ali_feature_layer_get_stored_name (ALI_FEATURE_LAYER (layer)));
  reading = g_task_new (editor, NULL, on_header_read, g_steal_pointer (&task));
  g_task_set_task_data (reading, reloading, NULL);
  g_task_run_in_thread (reading, read_header);
}

gboolean
ali_reload_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
