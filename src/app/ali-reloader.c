#include "app/ali-reloader.h"

#include <glib/gi18n.h>

#include "app/ali-restorer.h"
#include "base/ali-error.h"
#include "base/ali-task.h"
#include "map/ali-stand-in.h"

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
swap_when_loaded (gpointer data)
{
  g_autoptr (GTask) task = data;
  AliEditor *editor = g_task_get_source_object (task);
  const Reloading *reloading = g_task_get_task_data (task);
  g_autoptr (GHashTable) renames = ali_layer_list_renames (reloading->old, TRUE);
  GError *error = NULL;

  if (!ali_layer_check_loaded (reloading->fresh, &error) || !check_replaceable (editor, reloading, &error))
    {
      fail (task, error);
      return;
    }
  ali_layer_keep_request (reloading->fresh, reloading->request);
  ali_layer_bequeath_renames (reloading->old, renames);
  ali_layer_take_after (reloading->fresh, reloading->old);
  ali_editor_replace_layer (editor, reloading->old, reloading->fresh);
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

  if (layers != NULL)
    g_set_object (&reloading->fresh,
                  ali_open_pick_layer (layers, reloading->request->path, ali_layer_get_kind (reloading->old),
                                       reloading->stored_name, &error));
  ali_task_conclude (reading, error);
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

static void
on_restored (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  if (ali_restore_finish (result, &error) > 0)
    g_task_return_boolean (task, TRUE);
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
  if (ali_layer_get_absence (layer) != NULL)
    {
      ali_restore_async (editor, &(GPtrArray){ (gpointer[]){ layer }, 1 }, NULL, on_restored, g_steal_pointer (&task));
      return;
    }
  if (!check_replaceable (editor, reloading, &error))
    {
      fail (task, error);
      return;
    }
  reloading->request = ali_open_request_copy (ali_layer_get_request (layer));
  reloading->stored_name = g_strdup (ali_layer_get_source_name (layer));
  reading = g_task_new (editor, NULL, on_header_read, g_steal_pointer (&task));
  g_task_set_task_data (reading, reloading, NULL);
  g_task_run_in_thread (reading, read_header);
}

gboolean
ali_reload_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
