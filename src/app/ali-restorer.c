#include "app/ali-restorer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "io/ali-project-path.h"
#include "map/ali-look.h"
#include "map/ali-stand-in.h"

/* One layer on its way. */
typedef struct
{
  GTask *task;
  AliLayer *stand_in, *fresh;
  AliOpenRequest *request;
  gboolean is_elsewhere;
  GPtrArray *warnings;
  GError *error;
} Wish;

typedef struct
{
  guint n_open, n_read;
  GError *error;
} Tally;

/* The layers of one reading of a file. Those that have been taken are NULL. */
typedef struct
{
  const AliOpenRequest *request;
  GPtrArray *layers, *untaken;
} Stock;

void
ali_layer_take_after (AliLayer *to, AliLayer *from)
{
  g_autoptr (GKeyFile) look = ali_layer_dup_look (from);

  ali_layer_set_name (to, ali_layer_get_name (from), NULL);
  ali_layer_set_group (to, ali_layer_get_group (from));
  ali_layer_set_visible (to, ali_layer_is_switched_on (from));
  ali_layer_set_opacity (to, ali_layer_get_opacity (from));
  ali_layer_set_duplicate (to, ali_layer_is_duplicate (from));
  ali_layer_give_look (to, look);
}

GHashTable *
ali_layer_list_renames (AliLayer *layer, gboolean is_backwards)
{
  GHashTable *renames = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  const AliTable *table = ALI_IS_VECTOR_LAYER (layer) ? ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)) : NULL;
  const AliUnsaved *unsaved = table != NULL ? ali_vector_layer_get_unsaved (ALI_VECTOR_LAYER (layer)) : NULL;

  for (guint i = 0; unsaved != NULL && i < ali_table_n_columns (table); i++)
    {
      const char *stored = ali_unsaved_get_name (unsaved, ali_table_column (table, i));
      const char *name = ali_table_field (table, i)->name;

      if (stored != NULL && !g_str_equal (stored, name))
        g_hash_table_insert (renames, g_strdup (is_backwards ? name : stored), g_strdup (is_backwards ? stored : name));
    }
  return renames;
}

void
ali_layer_bequeath_renames (AliLayer *layer, GHashTable *renames)
{
  g_autoptr (AliTable) table = NULL;
  g_autoptr (GPtrArray) names = NULL;

  if (g_hash_table_size (renames) == 0 || !ALI_IS_VECTOR_LAYER (layer) || !ali_layer_check_loaded (layer, NULL))
    return;
  table = ali_table_copy (ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)));
  names = g_ptr_array_new_with_free_func (g_free);
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const char *name = ali_table_field (table, i)->name, *other = g_hash_table_lookup (renames, name);

      g_ptr_array_add (names, g_strdup (other != NULL ? other : name));
    }
  ali_vector_layer_swap_fields (ALI_VECTOR_LAYER (layer), &table, &names);
  ali_touched_free (ali_vector_layer_take_touched (ALI_VECTOR_LAYER (layer))); /* it is no edit for the journal */
}

void
ali_editor_replace_layer (AliEditor *self, AliLayer *old, AliLayer *fresh)
{
  AliMap *map = ali_editor_get_map (self);
  guint position = 0;

  ali_map_find_position (map, old, &position);
  ali_map_insert_layer (map, fresh, position);
  if (ali_map_get_active (map) == old)
    ali_map_set_active (map, fresh);
  ali_editor_remove_layer (self, old, TRUE, NULL);
}

AliLayer *
ali_layer_make_stand_in (AliLayer *layer)
{
  AliLayer *stand_in = ali_stand_in_new (
      &(AliLayerInfo){ ali_layer_get_source_name (layer), ali_layer_get_request (layer)->path, NULL, ALI_BOX_EMPTY },
      ali_layer_get_source_kind (layer));

  ali_layer_keep_request (stand_in, ali_layer_get_request (layer));
  ali_layer_take_after (stand_in, layer);
  return stand_in;
}

static void
clear_stock (gpointer data)
{
  g_ptr_array_unref (((Stock *) data)->layers);
  g_ptr_array_unref (((Stock *) data)->untaken);
}

/* Returns FALSE if the file has to be read again for it, because another has taken that layer. */
static gboolean
serve (Wish *wish, const Stock *stock)
{
  AliLayer *layer = ali_open_pick_layer (stock->layers, wish->request->path, ali_layer_get_source_kind (wish->stand_in),
                                         ali_layer_get_first_name (wish->stand_in), &wish->error);

  if (layer != NULL && g_ptr_array_remove (stock->untaken, layer))
    wish->fresh = g_object_ref (layer);
  return wish->fresh != NULL || wish->error != NULL;
}

/* The wishes are for one file. */
static void
read_headers (GTask *reading, gpointer editor, gpointer data, GCancellable *cancellable)
{
  const GPtrArray *wishes = data;
  g_autoptr (GArray) stocks = g_array_new (FALSE, FALSE, sizeof (Stock));

  g_array_set_clear_func (stocks, clear_stock);
  for (guint i = 0; i < wishes->len; i++)
    {
      Wish *wish = g_ptr_array_index (wishes, i);
      Stock stock = { wish->request };
      gboolean is_served = FALSE;

      for (guint j = 0; !is_served && j < stocks->len; j++)
        is_served = ali_open_request_equal (g_array_index (stocks, Stock, j).request, wish->request) &&
                    serve (wish, &g_array_index (stocks, Stock, j));
      stock.layers = !is_served ? ali_open_layers (wish->request, wish->warnings, &wish->error) : NULL;
      if (stock.layers == NULL)
        continue;
      stock.untaken = g_ptr_array_new ();
      g_ptr_array_extend (stock.untaken, stock.layers, NULL, NULL);
      serve (wish, &stock);
      g_array_append_val (stocks, stock);
    }
  g_clear_pointer (&stocks, g_array_unref);
  g_task_return_boolean (reading, TRUE);
}

static void
close_one (GTask *task)
{
  Tally *tally = g_task_get_task_data (task);

  if (--tally->n_open == 0)
    g_task_return_boolean (task, TRUE);
}

/* Also frees it. */
static void
conclude (Wish *wish)
{
  g_autoptr (GTask) task = wish->task;
  Tally *tally = g_task_get_task_data (task);

  tally->n_read += wish->error == NULL;
  if (tally->error == NULL)
    tally->error = g_steal_pointer (&wish->error);
  g_object_unref (wish->stand_in);
  g_clear_object (&wish->fresh);
  ali_open_request_free (wish->request);
  g_ptr_array_unref (wish->warnings);
  g_clear_error (&wish->error);
  g_free (wish);
  close_one (task);
}

static void
note_absence (const Wish *wish)
{
  if (!wish->is_elsewhere)
    ali_stand_in_set_absence (ALI_STAND_IN (wish->stand_in), wish->error->message);
}

static void
on_loaded (GObject *layer, GAsyncResult *result, gpointer data)
{
  Wish *wish = data;
  AliEditor *editor = g_task_get_source_object (wish->task);

  if (!ali_layer_load_finish (wish->fresh, result, &wish->error) &&
      ali_map_find_position (ali_editor_get_map (editor), wish->fresh, NULL))
    {
      ali_layer_take_after (wish->stand_in, wish->fresh);
      note_absence (wish);
      ali_editor_replace_layer (editor, wish->fresh, wish->stand_in);
    }
  conclude (wish);
}

static void
grant (AliEditor *editor, Wish *wish)
{
  if (wish->error == NULL && !ali_map_find_position (ali_editor_get_map (editor), wish->stand_in, NULL))
    g_set_error_literal (&wish->error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("It has been removed."));
  if (wish->error != NULL)
    {
      note_absence (wish);
      conclude (wish);
      return;
    }
  ali_layer_keep_request (wish->fresh, wish->request);
  if (ALI_IS_VECTOR_LAYER (wish->fresh))
    ali_opener_choose_color (ali_editor_get_opener (editor), ALI_VECTOR_LAYER (wish->fresh));
  ali_layer_take_after (wish->fresh, wish->stand_in);
  ali_editor_replace_layer (editor, wish->stand_in, wish->fresh);
  /* Someone may be waiting for it to stop loading. */
  if (!wish->is_elsewhere)
    ali_stand_in_set_absence (ALI_STAND_IN (wish->stand_in), "");
  for (guint i = 0; i < wish->warnings->len; i++)
    ali_layer_warn (wish->fresh, "%s", (const char *) g_ptr_array_index (wish->warnings, i));
  ali_layer_load_async (wish->fresh, on_loaded, wish);
}

static void
on_headers_read (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GPtrArray) wishes = data;

  for (guint i = 0; i < wishes->len; i++)
    grant (ALI_EDITOR (editor), g_ptr_array_index (wishes, i));
}

static void
free_tally (gpointer data)
{
  g_clear_error (&((Tally *) data)->error);
  g_free (data);
}

static void
start_reading (gpointer path, gpointer wishes, gpointer editor)
{
  g_autoptr (GTask) reading = g_task_new (editor, NULL, on_headers_read, wishes);

  g_task_set_task_data (reading, wishes, NULL);
  g_task_run_in_thread (reading, read_headers);
}

void
ali_restore_async (AliEditor *editor, const GPtrArray *stand_ins, const GPtrArray *requests,
                   GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (editor, NULL, callback, user_data);
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);

  g_task_set_task_data (task, g_memdup2 (&(Tally){ stand_ins->len + 1 }, sizeof (Tally)), free_tally);
  for (guint i = 0; i < stand_ins->len; i++)
    {
      AliLayer *stand_in = g_ptr_array_index (stand_ins, i);
      Wish wish = { g_object_ref (task),
                    g_object_ref (stand_in),
                    NULL,
                    ali_open_request_copy (requests != NULL ? requests->pdata[i] : ali_layer_get_request (stand_in)),
                    requests != NULL,
                    g_ptr_array_new_with_free_func (g_free) };

      if (!wish.is_elsewhere)
        ali_stand_in_set_absence (ALI_STAND_IN (stand_in), NULL);
      if (!g_hash_table_contains (by_path, wish.request->path))
        g_hash_table_insert (by_path, (gpointer) wish.request->path, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_path, wish.request->path), g_memdup2 (&wish, sizeof wish));
    }
  g_hash_table_foreach (by_path, start_reading, editor);
  close_one (task);
}

guint
ali_restore_finish (GAsyncResult *result, GError **error)
{
  const Tally *tally = g_task_get_task_data (G_TASK (result));

  if (tally->error != NULL)
    g_propagate_error (error, g_error_copy (tally->error));
  return tally->n_read;
}

/* A file has gone from one path to another. */
typedef struct
{
  char *from, *to;
  AliLayer *layer;
} Move;

static void
free_move (gpointer data)
{
  g_autofree Move *move = data;

  g_free (move->from);
  g_free (move->to);
  g_object_unref (move->layer);
}

static char *
follow_path (const Move *move, const char *path)
{
  g_autofree char *from = g_path_get_dirname (move->from), *to = g_path_get_dirname (move->to);
  g_autofree char *way = ali_path_make_relative (path, from);

  return g_str_equal (path, move->from) ? g_strdup (move->to) : g_canonicalize_filename (way, to);
}

static AliOpenRequest *
follow_request (const Move *move, AliLayer *layer)
{
  AliOpenRequest request = *ali_layer_get_request (layer);
  g_autofree char *path = follow_path (move, request.path);
  g_auto (GStrv) tiles = request.tiles != NULL ? g_new0 (char *, g_strv_length (request.tiles) + 1) : NULL;

  for (gsize i = 0; tiles != NULL && request.tiles[i] != NULL; i++)
    tiles[i] = follow_path (move, request.tiles[i]);
  request.path = path;
  request.tiles = tiles;
  return ali_open_request_copy (&request);
}

/* Looks for the layer that has moved, or else for all others that are missing. */
static void
look_again (GTask *task, gboolean is_for_others, GAsyncReadyCallback callback)
{
  const Move *move = g_task_get_task_data (task);
  AliMap *map = ali_editor_get_map (g_task_get_source_object (task));
  g_autoptr (GPtrArray) layers = g_ptr_array_new ();
  g_autoptr (GPtrArray) requests = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_open_request_free);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (ali_layer_get_absence (layer) == NULL || (layer == move->layer) == is_for_others)
        continue;
      g_ptr_array_add (layers, layer);
      g_ptr_array_add (requests, follow_request (move, layer));
    }
  ali_restore_async (g_task_get_source_object (task), layers, requests, callback, g_object_ref (task));
}

static void
on_others_located (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;

  g_task_return_int (task, 1 + (gssize) ali_restore_finish (result, NULL));
}

static void
on_located (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  const Move *move = g_task_get_task_data (task);
  g_autofree char *name = g_filename_display_basename (move->to);
  GError *error = NULL;

  if (ali_restore_finish (result, &error) > 0)
    look_again (task, TRUE, on_others_located);
  else
    {
      g_prefix_error (&error, _ ("“%s” could not be opened. "), name);
      g_task_return_error (task, error);
    }
}

/* A file chooser shows only files, so one may stand for its folder, and any tile for them all. */
static void
interpret (Move *move)
{
  const AliOpenRequest *request = ali_layer_get_request (move->layer);
  g_autofree char *folder = g_path_get_dirname (move->to), *folder_name = g_path_get_basename (folder);
  g_autofree char *name = g_path_get_basename (move->to), *old_name = g_path_get_basename (move->from);

  if ((g_str_equal (folder_name, old_name) && !g_str_equal (name, old_name)) ||
      (ali_is_tile (move->to) && !ali_is_tile (move->from) && request->tiles == NULL))
    {
      g_free (move->to);
      move->to = g_steal_pointer (&folder);
    }
  else if (request->tiles != NULL && request->tiles[1] != NULL)
    {
      char *first = g_build_filename (ali_is_tile (move->to) ? folder : move->to, old_name, NULL);

      g_free (move->to);
      move->to = first;
    }
}

void
ali_locate_async (AliEditor *editor, AliLayer *layer, const char *path, GAsyncReadyCallback callback,
                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (editor, NULL, callback, user_data);
  Move move;

  if (ali_layer_get_absence (layer) == NULL || !ali_map_find_position (ali_editor_get_map (editor), layer, NULL))
    {
      g_task_return_new_error (task, ALI_ERROR, ALI_ERROR_REFUSED, _ ("“%s” is not missing."),
                               ali_layer_get_name (layer));
      return;
    }
  move = (Move){ g_strdup (ali_layer_get_path (layer)), g_canonicalize_filename (path, NULL), g_object_ref (layer) };
  interpret (&move);
  g_task_set_task_data (task, g_memdup2 (&move, sizeof move), free_move);
  look_again (task, FALSE, on_located);
}

guint
ali_locate_finish (GAsyncResult *result, GError **error)
{
  gssize count = g_task_propagate_int (G_TASK (result), error);

  return (guint) MAX (count, 0);
}
