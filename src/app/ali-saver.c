#include "app/ali-saver.h"

#include <glib/gi18n.h>

#include "io/ali-geopackage.h"

enum
{
  RETRY_MS = 20
};

GPtrArray *
ali_list_unsaved_layers (AliMap *map)
{
  GPtrArray *layers = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_layer_has_unsaved_edits (ali_map_get_layer (map, i)))
      g_ptr_array_add (layers, g_object_ref (ali_map_get_layer (map, i)));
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

  if (!ali_vector_layer_write_finish (ALI_VECTOR_LAYER (layer), result, &error) && saving->error == NULL)
    g_propagate_prefixed_error (&saving->error, g_steal_pointer (&error), _ ("“%s” was not saved. "),
                                ali_layer_get_name (ALI_LAYER (layer)));
  save_next (task);
}

/* Reading one layer of a file locks the others. */
static gboolean
is_being_read (AliMap *map, const char *path)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_layer_is_loading (ali_map_get_layer (map, i)) && path != NULL &&
        g_strcmp0 (ali_layer_get_path (ali_map_get_layer (map, i)), path) == 0)
      return TRUE;
  return FALSE;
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
      if (is_being_read (saving->map, ali_layer_get_path (layer)) ||
          ali_map_has_layer_in (saving->map, ALI_LAYER_SAVING))
        g_timeout_add_once (RETRY_MS, try_again, g_object_ref (task));
      else
        {
          saving->next++;
          ali_vector_layer_save_async (ALI_VECTOR_LAYER (layer), on_saved, g_object_ref (task));
        }
      return;
    }
  if (saving->error != NULL)
    g_task_return_error (task, saving->error);
  else
    g_task_return_boolean (task, TRUE);
}

void
ali_save_layers_async (AliMap *map, GPtrArray *layers, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);

  g_task_set_task_data (task, g_memdup2 (&(Saving){ g_object_ref (map), g_ptr_array_ref (layers) }, sizeof (Saving)),
                        free_saving);
  save_next (task);
}

static void
on_exported (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  if (ali_vector_layer_write_finish (ALI_VECTOR_LAYER (layer), result, &error))
    g_task_return_boolean (task, TRUE);
  else
    {
      g_prefix_error (&error, _ ("“%s” was not exported. "), ali_layer_get_name (ALI_LAYER (layer)));
      g_task_return_error (task, error);
    }
}

void
ali_export_layer_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  ali_vector_layer_export_async (layer, ali_geopackage_export, absolute, on_exported,
                                 g_task_new (NULL, NULL, callback, user_data));
}

static void
on_saved_as (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (AliVectorSource) source = NULL;
  GError *error = NULL;

  if (ali_vector_layer_write_finish (ALI_VECTOR_LAYER (layer), result, &error))
    source = ali_open_exported (g_task_get_task_data (task), &error);
  if (source == NULL)
    {
      g_prefix_error (&error, _ ("“%s” was not saved. "), ali_layer_get_name (ALI_LAYER (layer)));
      g_task_return_error (task, error);
      return;
    }
  ali_vector_layer_settle_in (ALI_VECTOR_LAYER (layer), source, g_task_get_task_data (task));
  g_task_return_boolean (task, TRUE);
}

void
ali_save_layer_as_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (NULL, NULL, callback, user_data);

  g_task_set_task_data (task, g_canonicalize_filename (path, NULL), g_free);
  ali_vector_layer_export_async (layer, ali_geopackage_export, g_task_get_task_data (task), on_saved_as, task);
}

gboolean
ali_save_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
