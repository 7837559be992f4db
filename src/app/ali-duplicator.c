#include "app/ali-duplicator.h"

#include <glib/gi18n.h>

#include "app/ali-layer-maker.h"
#include "app/ali-restorer.h"
#include "app/ali-saver.h"
#include "base/ali-error.h"
#include "base/ali-task.h"
#include "map/ali-features.h"
#include "map/ali-scratch.h"
#include "map/ali-stacking.h"
#include "map/ali-stand-in.h"

#define IS_BEING_SAVED "ali-is-being-saved"
#define RENAMES "ali-renames"
#define WAS_DUPLICATE "ali-was-duplicate"
#define WAS_REMOVED "ali-was-removed"

static gboolean
are_twins (AliLayer *a, AliLayer *b)
{
  return a != b && ali_layer_get_path (a) != NULL && g_strcmp0 (ali_layer_get_path (a), ali_layer_get_path (b)) == 0 &&
         g_str_equal (ali_layer_get_source_kind (a), ali_layer_get_source_kind (b)) &&
         g_str_equal (ali_layer_get_source_name (a), ali_layer_get_source_name (b));
}

/* A missing one counts, since it may be about to be found at the same new path. */
static AliLayer *
find_original (AliMap *map, AliLayer *layer)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *other = ali_map_get_layer (map, i);

      if (!ali_layer_is_duplicate (other) &&
          (are_twins (layer, other) || (ALI_IS_STAND_IN (other) && g_str_equal (ali_layer_get_source_name (layer),
                                                                                ali_layer_get_source_name (other)))))
        return other;
    }
  return NULL;
}

/* An original whose removal is undone gets its part back, unless its heir has made edits meanwhile. */
static void
choose_originals (AliMap *map)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);
      gboolean is_heir = g_object_get_data (G_OBJECT (layer), WAS_DUPLICATE) != NULL;
      AliLayer *original = is_heir || ali_layer_is_duplicate (layer) ? find_original (map, layer) : layer;

      if (original == NULL && ali_layer_is_duplicate (layer) && !ALI_IS_STAND_IN (layer))
        {
          g_object_set_data (G_OBJECT (layer), WAS_DUPLICATE, layer);
          ali_layer_set_duplicate (layer, FALSE);
        }
      else if (is_heir && original != NULL && g_object_get_data (G_OBJECT (original), WAS_REMOVED) != NULL)
        {
          g_object_set_data (G_OBJECT (layer), WAS_DUPLICATE, NULL);
          ali_layer_set_duplicate (
              ali_layer_has_unsaved_edits (layer) || ali_layer_is_outdated (original) ? original : layer, TRUE);
        }
    }
}

/* They load on the map, where the next save to their file sees them and waits. */
static void
refresh_duplicates (AliEditor *editor, AliLayer *original)
{
  AliMap *map = ali_editor_get_map (editor);
  g_autoptr (GPtrArray) stand_ins = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (!ali_layer_is_duplicate (layer) || !are_twins (layer, original))
        continue;
      ali_layer_bequeath_renames (layer, g_object_get_data (G_OBJECT (original), RENAMES));
      g_ptr_array_add (stand_ins, ali_layer_make_stand_in (layer));
      ali_editor_replace_layer (editor, layer, g_ptr_array_index (stand_ins, stand_ins->len - 1));
    }
  if (stand_ins->len > 0)
    ali_restore_async (editor, stand_ins, NULL, NULL, NULL);
}

static void
on_layer_changed (AliEditor *editor, AliLayer *layer, const AliChange *change)
{
  gboolean had_edits;

  if (!ALI_IS_FEATURE_LAYER (layer))
    return;
  if (ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    {
      if (g_object_get_data (G_OBJECT (layer), IS_BEING_SAVED) != NULL)
        return;
      g_object_set_data (G_OBJECT (layer), IS_BEING_SAVED, GINT_TO_POINTER (1 + ali_layer_has_unsaved_edits (layer)));
      g_object_set_data_full (G_OBJECT (layer), RENAMES, ali_layer_list_renames (layer, FALSE),
                              (GDestroyNotify) g_hash_table_unref);
      return;
    }
  if (g_object_get_data (G_OBJECT (layer), IS_BEING_SAVED) == NULL)
    return;
  had_edits = GPOINTER_TO_INT (g_object_steal_data (G_OBJECT (layer), IS_BEING_SAVED)) > 1;
  choose_originals (ali_editor_get_map (editor));
  if (had_edits && !ali_layer_has_unsaved_edits (layer))
    refresh_duplicates (editor, layer);
}

static void
on_layers_changed (AliEditor *editor)
{
  choose_originals (ali_editor_get_map (editor));
}

static void
on_layer_removed (AliEditor *editor, GObject *layer)
{
  g_object_set_data (layer, WAS_REMOVED, layer);
}

void
ali_watch_duplicates (AliEditor *editor)
{
  AliMap *map = ali_editor_get_map (editor);

  g_signal_connect (editor, "layer-removed", G_CALLBACK (on_layer_removed), NULL);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), editor, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (on_layers_changed), editor,
                           G_CONNECT_SWAPPED);
}

static void
name_copy (AliMap *map, AliLayer *copy, AliLayer *original)
{
  g_autofree char *first = g_strdup_printf (_ ("%s copy"), ali_layer_get_name (original));
  g_autoptr (GString) name = g_string_new (first);

  for (guint number = 2; ali_map_find_layer (map, name->str, NULL) != NULL; number++)
    g_string_printf (name, "%s %u", first, number);
  ali_layer_set_name (copy, name->str, NULL);
}

static void
finish (GTask *task, GError *error)
{
  ali_task_conclude (task, error);
  g_object_unref (task);
}

static void
on_restored (GObject *editor, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  ali_restore_finish (result, &error);
  finish (task, error);
}

static void
on_copied (GObject *editor, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  ali_add_layer_finish (result, &error);
  finish (task, error);
}

static gboolean
fill_copy (gpointer data, AliGeometryStore *store, AliTable *table, AliProgress *progress, GError **error)
{
  const AliFeatures *features = data;

  for (guint32 row = 0; row < ali_features_count (features); row++)
    {
      ali_geometry_store_append (store, row + 1, ali_geometry_store_get (features->store, row));
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        ali_column_append (ali_table_column (table, i), ali_column_get (ali_table_column (features->table, i), row));
    }
  return TRUE;
}

static void
copy_scratch_layer (AliEditor *editor, AliLayer *layer, GTask *task)
{
  AliMap *map = ali_editor_get_map (editor);
  AliFeatures *features =
      ali_features_new_from_layer (ALI_VECTOR_LAYER (layer), ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer)));
  g_autoptr (AliLayer) copy =
      ali_scratch_layer_new (ali_layer_get_name (layer), features->crs,
                             &(AliVectorInfo){ ali_table_new_like (features->table), features->type },
                             &(AliFilling){ fill_copy, features, (GDestroyNotify) ali_features_unref });
  guint position = 0;

  ali_add_layer_async (editor, copy, NULL, on_copied, task);
  ali_map_find_position (map, layer, &position);
  ali_map_place_layer (map, copy, position, ali_layer_get_group (layer));
  ali_layer_take_after (copy, layer);
  name_copy (map, copy, layer);
}

static void
read_once_more (AliEditor *editor, AliLayer *layer, GTask *task)
{
  AliMap *map = ali_editor_get_map (editor);
  g_autoptr (GPtrArray) stand_ins = g_ptr_array_new_with_free_func (g_object_unref);
  AliLayer *copy = ali_layer_make_stand_in (layer);
  guint position = 0;

  g_ptr_array_add (stand_ins, copy);
  name_copy (map, copy, layer);
  ali_layer_set_duplicate (copy, TRUE);
  ali_map_find_position (map, layer, &position);
  ali_map_insert_layer (map, copy, position);
  ali_map_set_active (map, copy);
  if (ali_layer_has_unsaved_edits (layer))
    ali_layer_warn (layer, _ ("The duplicate will show the edits to “%s” once they are saved."),
                    ali_layer_get_name (layer));
  ali_restore_async (editor, stand_ins, NULL, on_restored, task);
}

void
ali_duplicate_layer_async (AliEditor *editor, AliLayer *layer, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (editor, NULL, callback, user_data);
  GError *error = NULL;

  if (!ali_layer_check_loaded (layer, &error))
    finish (task, error);
  else if (ali_map_has_layer_in (ali_editor_get_map (editor), ALI_LAYER_SAVING))
    finish (task,
            g_error_new_literal (ALI_ERROR, ALI_ERROR_REFUSED, _ ("A layer is being saved. Try again in a moment.")));
  else if (ali_layer_get_request (layer) == NULL)
    copy_scratch_layer (editor, layer, task);
  else
    read_once_more (editor, layer, task);
}

gboolean
ali_duplicate_layer_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
