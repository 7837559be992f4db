#include "app/ali-layer-maker.h"

#include <glib/gi18n.h>

#include "app/ali-exporter.h"
#include "base/ali-error.h"
#include "edit/ali-layer-command.h"
#include "io/ali-default.h"
#include "map/ali-scratch.h"

gboolean
ali_define_field (AliTable *fields, const char *name, AliFieldType type, const char *initial, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);
  g_autofree char *stripped = g_strstrip (g_strdup (name)), *sql = NULL;
  AliField field = { stripped, type };
  AliValue value = initial != NULL && initial[0] != '\0' ? ALI_TEXT (initial) : ALI_NULL;

  if (stripped[0] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A field needs a name."));
  if (ali_table_find (fields, stripped, NULL) != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is a field called “%s” already."), stripped);
  if (!ali_field_accept (&field, &value, texts, error))
    return FALSE;
  field.initial = sql = ali_default_from_value (value);
  ali_table_add (fields, ali_column_new (&field, 0));
  return TRUE;
}

AliLayer *
ali_empty_layer_new (const char *name, const AliShapeType *type, AliCrs *crs, const AliTable *fields, GError **error)
{
  g_autoptr (AliLayer) layer =
      ali_scratch_layer_new (name, crs, &(AliVectorInfo){ ali_table_copy (fields), *type }, NULL);

  return ali_layer_set_name (layer, name, error) ? g_steal_pointer (&layer) : NULL;
}

typedef struct
{
  AliLayer *layer;
  char *path;
} Adding;

static void
free_adding (gpointer data)
{
  g_object_unref (((Adding *) data)->layer);
  g_free (((Adding *) data)->path);
  g_free (data);
}

/* Takes over @error, which is NULL for success. */
static void
finish (GTask *task, GError *error)
{
  if (error == NULL)
    {
      g_task_return_boolean (task, TRUE);
      return;
    }
  ali_editor_remove_layer (g_task_get_source_object (task), ((Adding *) g_task_get_task_data (task))->layer, TRUE,
                           NULL);
  g_task_return_error (task, error);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  GError *error = NULL;

  ali_save_finish (result, &error);
  finish (task, error);
}

static void
on_loaded (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Adding *adding = g_task_get_task_data (task);
  AliMap *map = ali_editor_get_map (g_task_get_source_object (task));
  GError *error = NULL;

  if (ali_layer_load_finish (ALI_LAYER (layer), result, &error) && adding->path != NULL)
    ali_export_layer_async (map, ALI_FEATURE_LAYER (layer), &(AliExportRequest){ adding->path, .settles = TRUE },
                            on_saved, g_steal_pointer (&task));
  else
    finish (task, error);
}

void
ali_add_layer_async (AliEditor *editor, AliLayer *layer, const char *path, GAsyncReadyCallback callback,
                     gpointer user_data)
{
  GTask *task = g_task_new (editor, NULL, callback, user_data);
  AliMap *map = ali_editor_get_map (editor);

  g_task_set_task_data (task, g_memdup2 (&(Adding){ g_object_ref (layer), g_strdup (path) }, sizeof (Adding)),
                        free_adding);
  ali_opener_choose_color (ali_editor_get_opener (editor), ALI_VECTOR_LAYER (layer));
  ali_history_apply (ali_editor_get_history (editor),
                     ali_layer_command_new (map, ALI_VECTOR_LAYER (layer), _ ("New Layer")));
  if (!ali_map_has_view (map) && ali_map_get_crs (map) != NULL)
    ali_map_show (map, NULL, ali_crs_get_area_of_use (ali_map_get_crs (map)));
  ali_layer_load_async (layer, on_loaded, task);
}

gboolean
ali_add_layer_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
