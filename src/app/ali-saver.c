#include "app/ali-saver.h"

#include <glib/gi18n.h>

#include "base/ali-task.h"
#include "io/ali-stamp.h"
#include "map/ali-job.h"

GPtrArray *
ali_list_unsaved_layers (AliMap *map)
{
  GPtrArray *layers = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_layer_has_unsaved_edits (ali_map_get_layer (map, i)))
      g_ptr_array_add (layers, g_object_ref (ali_map_get_layer (map, i)));
  return layers;
}

GPtrArray *
ali_list_layers_at_risk (AliMap *map)
{
  GPtrArray *layers = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (ali_layer_awaits_edit (layer) ||
          (ali_layer_has_unsaved_edits (layer) && !ali_feature_layer_is_kept_by_export (ALI_FEATURE_LAYER (layer))))
        g_ptr_array_add (layers, g_object_ref (layer));
    }
  return layers;
}

typedef struct
{
  AliMap *map;
  GPtrArray *layers;
  guint next;
  GError *error;
} Saving;

static void
free_saving (gpointer data)
{
  Saving *saving = data;

  g_object_unref (saving->map);
  g_ptr_array_unref (saving->layers);
  g_free (saving);
}

static void save_next (GTask *task);

static void
on_saved (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (GError) error = NULL;
  Saving *saving = g_task_get_task_data (task);

  if (!ali_feature_layer_write_finish (ALI_FEATURE_LAYER (layer), result, &error) && saving->error == NULL)
    g_propagate_prefixed_error (&saving->error, g_steal_pointer (&error), _ ("“%s” was not saved. "),
                                ali_layer_get_name (ALI_LAYER (layer)));
  save_next (task);
}

gboolean
ali_is_file_busy (AliMap *map, const char *path)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_layer_is_loading (ali_map_get_layer (map, i)) &&
        ali_is_same_file (ali_layer_get_path (ali_map_get_layer (map, i)), path))
      return TRUE;
  return ali_map_has_layer_in (map, ALI_LAYER_SAVING);
}

static void
try_again (gpointer data)
{
  g_autoptr (GTask) task = data;

  save_next (task);
}

static void
save_next (GTask *task)
{
  Saving *saving = g_task_get_task_data (task);

  for (; saving->next < saving->layers->len; saving->next++)
    {
      AliLayer *layer = g_ptr_array_index (saving->layers, saving->next);

      /* While it waited its turn, the user may have removed it, and so discarded its edits. */
      if (!ali_map_find_position (saving->map, layer, NULL) || !ali_layer_has_unsaved_edits (layer))
        continue;
      if (ali_is_file_busy (saving->map, ali_layer_get_path (layer)) || ali_layer_is_working (layer))
        g_timeout_add_once (ALI_BUSY_RETRY_MS, try_again, g_object_ref (task));
      else
        {
          saving->next++;
          ali_feature_layer_save_async (ALI_FEATURE_LAYER (layer), on_saved, g_object_ref (task));
        }
      return;
    }
  ali_task_conclude (task, saving->error);
}

void
ali_save_layers_async (AliMap *map, GPtrArray *layers, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);

  g_task_set_task_data (task, g_memdup2 (&(Saving){ g_object_ref (map), g_ptr_array_ref (layers) }, sizeof (Saving)),
                        free_saving);
  save_next (task);
}

gboolean
ali_save_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
