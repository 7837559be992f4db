#include "app/ali-recovery.h"

#include <glib/gi18n.h>

#include "app/ali-layer-maker.h"
#include "app/ali-point-editor.h"
#include "base/ali-error.h"
#include "base/ali-sort.h"
#include "edit/ali-field-command.h"
#include "io/ali-journal-points.h"
#include "io/ali-stamp.h"
#include "map/ali-scratch.h"

constexpr guint32 NO_ROW = G_MAXUINT32;

AliJournal *
ali_find_lost_edits (AliLayer *layer)
{
  AliJournalOwner owner =
      ALI_IS_FEATURE_LAYER (layer) ? ali_get_journal_owner (ALI_FEATURE_LAYER (layer)) : (AliJournalOwner){ 0 };

  return layer == NULL || (owner.path != NULL && !ali_layer_is_duplicate (layer)) ? ali_journal_find (&owner) : NULL;
}

gboolean
ali_can_reapply (AliFeatureLayer *layer, const AliJournal *journal)
{
  AliJournalOwner owner = ali_get_journal_owner (layer);
  g_autofree char *revision = ali_journal_get_revision (journal) != NULL && !ali_layer_is_outdated (ALI_LAYER (layer))
                                  ? ali_read_revision (owner.path)
                                  : NULL;

  if (!g_str_equal (owner.reading, ali_journal_get_reading (journal)))
    return FALSE;
  if (ALI_IS_CLOUD_LAYER (layer))
    return !ali_cloud_layer_is_edited (ALI_CLOUD_LAYER (layer)) &&
           ali_journal_fits_points (journal, ALI_CLOUD_LAYER (layer));
  return g_strcmp0 (owner.stamp, ali_journal_get_stamp (journal)) == 0 ||
         (revision != NULL && g_str_equal (revision, ali_journal_get_revision (journal)));
}

/* Ids can repeat, and rows shift once a deletion has been saved. */
static guint32
find_row (AliFeatureLayer *layer, const AliReplay *replay, guint32 index)
{
  gint64 fid = ali_geometry_store_get_fid (replay->features->store, index);
  guint32 row = g_array_index (replay->rows, guint32, index);

  if (row < ali_feature_layer_get_n_rows (layer) && ali_feature_layer_get_fid (layer, row) == fid &&
      ali_bitset_has (ali_feature_layer_get_present (layer), row))
    return row;
  return ali_feature_layer_find_fid (layer, fid, &row, NULL) ? row : NO_ROW;
}

/* The positions in the replay, in the order of the rows that they had. */
static guint32 *
order_replay (const AliReplay *replay)
{
  g_autofree guint64 *keys = g_new (guint64, replay->rows->len + 1);
  guint32 *order = g_new0 (guint32, replay->rows->len + 1);

  for (guint32 i = 0; i < replay->rows->len; i++)
    {
      keys[i] = g_array_index (replay->rows, guint32, i);
      order[i] = i;
    }
  ali_sort_keys (keys, order, replay->rows->len);
  return order;
}

/* @sources has, for each row of the layer, its position in the replay. */
static gboolean
restore_column (AliEdit *edit, const AliReplay *replay, guint field, const guint32 *sources, GError **error)
{
  const AliColumn *values = ali_table_column (replay->features->table, field);
  AliColumn *column = ali_table_find (ali_feature_layer_get_table (ALI_FEATURE_LAYER (edit->layer)),
                                      ali_column_get_field (values)->name, error);
  g_autoptr (AliBitset) rows = ali_bitset_new (ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (edit->layer)));
  g_autoptr (AliColumn) changed = column != NULL ? ali_column_new (ali_column_get_field (column), 0) : NULL;
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);
  g_autofree guint32 *list = NULL;

  for (guint32 row = 0; column != NULL && row < rows->size; row++)
    {
      AliValue value;

      if (sources[row] == NO_ROW || !ali_bitset_has (g_ptr_array_index (replay->has_cell, field), sources[row]))
        continue;
      value = ali_column_get (values, sources[row]);
      /* A field that was read as text for one odd cell is not, once that has been put right and saved. */
      if (value.type != ALI_VALUE_NULL && value.type != ali_column_get_value_type (column) &&
          !ali_field_accept (ali_column_get_field (column), &value, texts, error))
        return FALSE;
      ali_bitset_put (rows, row, !ali_value_equal (value, ali_column_get (column, row)));
      if (ali_bitset_has (rows, row))
        ali_column_append (changed, value);
    }
  list = ali_bitset_list (rows);
  if (rows->count > 0)
    ali_edit_restore_cells (edit, column, list, rows->count, changed);
  return column != NULL;
}

static gboolean
restore_rows (AliEdit *edit, const AliReplay *replay, GError **error)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (edit->layer);
  g_autofree guint32 *order = order_replay (replay),
                     *sources = g_new (guint32, ali_feature_layer_get_n_rows (layer) + 1);

  memset (sources, 0xff, ali_feature_layer_get_n_rows (layer) * sizeof *sources);
  for (guint32 i = 0; i < replay->rows->len; i++)
    {
      guint32 index = order[i], row = find_row (layer, replay, index);
      gboolean is_present = ali_bitset_has (replay->present, index);

      if (row == NO_ROW && is_present && !ali_edit_restore_feature (edit, replay->features, index, error))
        return FALSE;
      if (row != NO_ROW && !is_present)
        ali_edit_delete (edit, row);
      if (row == NO_ROW || !is_present)
        continue;
      sources[row] = index;
      if (ali_bitset_has (replay->has_geometry, index))
        ali_edit_put (edit, edit->layer, row, ali_geometry_store_dup (replay->features->store, index));
    }
  for (guint i = 0; i < replay->has_cell->len; i++)
    if (!restore_column (edit, replay, i, sources, error))
      return FALSE;
  return TRUE;
}

static gboolean
is_empty (AliVectorLayer *layer, const AliColumn *column)
{
  ALI_BITSET_FOREACH (row, ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer)))
    if (ali_column_get (column, row).type != ALI_VALUE_NULL)
      return FALSE;
  return TRUE;
}

/* NULL if the layer has them already. */
static AliCommand *
restore_fields (AliVectorLayer *layer, const AliReplay *replay)
{
  const AliTable *stored = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)), *wanted = replay->features->table;
  g_autoptr (AliTable) table = ali_table_new ();
  gboolean is_same = ali_table_n_columns (stored) == ali_table_n_columns (wanted);

  for (guint i = 0; i < ali_table_n_columns (wanted); i++)
    {
      const AliField *field = ali_table_field (wanted, i);
      const char *origin = field->name;
      AliColumn *column;

      if (replay->origins != NULL)
        g_variant_get_child (replay->origins, i, "m&s", &origin);
      column = origin != NULL ? ali_table_find_exact (stored, origin) : NULL;
      /* Some formats forget the type of a field that is saved without values. */
      if (column != NULL && ali_column_get_field (column)->type != field->type && is_empty (layer, column))
        column = NULL;
      is_same &= column != NULL && g_str_equal (origin, field->name);
      ali_table_add (table, column != NULL ? ali_column_ref (column) : ali_column_new (field, 0));
    }
  return is_same ? NULL
                 : ali_fields_command_new (layer, _ ("Recover Fields"), g_steal_pointer (&table),
                                           ali_table_list_names (wanted));
}

static gboolean
restore_features (AliEditor *editor, AliVectorLayer *layer, AliJournal *journal, guint *n_steps, GError **error)
{
  g_autoptr (AliReplay) replay = ali_journal_replay (journal, error);
  g_autoptr (AliEdit) edit = NULL;

  if (replay == NULL)
    return FALSE;
  ali_editor_apply (editor, restore_fields (layer, replay));
  edit = ali_editor_begin (editor, error);
  if (edit == NULL || !restore_rows (edit, replay, error))
    return FALSE;
  edit->label = _ ("Recover");
  *n_steps = replay->n_steps;
  return ali_editor_commit (editor, edit, error);
}

gboolean
ali_reapply (AliEditor *editor, AliFeatureLayer *layer, AliJournal *journal, guint *n_steps, GError **error)
{
  g_autoptr (AliJournal) held = journal;
  gboolean is_whole = TRUE;

  if (!ali_can_reapply (layer, held))
    return ali_fail (
        error, ALI_ERROR_CONFLICT, "%s",
        ALI_IS_CLOUD_LAYER (layer)
            ? _ ("The file or the layer has changed since those edits were made, so they no longer fit its points.")
            : _ ("The file has changed since those edits were made, or is read in another way, so they can only be recovered as a new layer."));
  if (ali_layer_has_unsaved_edits (ALI_LAYER (layer)))
    return ali_fail (error, ALI_ERROR_CONFLICT,
                     _ ("The layer has other edits by now, so those can only be recovered as a new layer."));
  if (!ali_feature_layer_check_editable (layer, error))
    return FALSE;
  ali_map_set_active (ali_editor_get_map (editor), ALI_LAYER (layer));
  if (!(ALI_IS_CLOUD_LAYER (layer)
            ? ali_editor_restore_points (editor, ALI_CLOUD_LAYER (layer), held, n_steps, &is_whole, error)
            : restore_features (editor, ALI_VECTOR_LAYER (layer), held, n_steps, error)))
    return FALSE;
  /* A tile that was passed over may yet come back. */
  if (ali_keeper_secure (ali_editor_get_keeper (editor), layer) && is_whole)
    ali_journal_discard (g_steal_pointer (&held));
  return TRUE;
}

/* Any column after the replay's own is for the ids. */
static gboolean
fill_layer (gpointer data, AliGeometryStore *store, AliTable *table, AliProgress *progress, GError **error)
{
  const AliReplay *replay = data;
  const AliFeatures *features = replay->features;
  g_autofree guint32 *order = order_replay (replay);

  for (guint32 i = 0; i < replay->rows->len; i++)
    {
      if (!ali_bitset_has (replay->present, order[i]))
        continue;
      ali_geometry_store_append (store, ali_geometry_store_get_count (store) + 1,
                                 ali_geometry_store_get (features->store, order[i]));
      for (guint j = 0; j < ali_table_n_columns (table); j++)
        ali_column_append (ali_table_column (table, j),
                           j < replay->has_cell->len
                               ? ali_column_get (ali_table_column (features->table, j), order[i])
                               : ALI_INTEGER (ali_geometry_store_get_fid (features->store, order[i])));
    }
  return TRUE;
}

static AliLayer *
recovered_layer_new (AliJournal *journal, GError **error)
{
  AliReplay *replay = ali_journal_replay (journal, error);
  gboolean had_file = ali_journal_get_stamp (journal)[0] != '\0';
  g_autofree char *name = g_strconcat (ali_journal_get_name (journal), had_file ? " recovered" : "", NULL);
  AliVectorInfo info;

  if (replay == NULL)
    return NULL;
  info = (AliVectorInfo){ ali_table_new (), replay->features->type };
  for (guint i = 0; i < replay->has_cell->len; i++)
    ali_scratch_copy_field (info.fields, ali_table_field (replay->features->table, i));
  /* A file may hold what its declared type rules out. */
  if (had_file)
    {
      ali_scratch_copy_field (info.fields, &(AliField){ "source_fid", ALI_FIELD_INTEGER });
      info.type.kind = ALI_SHAPE_ANY;
    }
  return ali_scratch_layer_new (name, replay->features->crs, &info,
                                &(AliFilling){ fill_layer, replay, (GDestroyNotify) ali_replay_free });
}

typedef struct
{
  GTask *task;
  AliJournal *journal;
  AliLayer *layer;
} Rescue;

static void
on_layer_added (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autofree Rescue *rescue = data;
  g_autoptr (GTask) task = rescue->task;
  g_autoptr (AliJournal) journal = rescue->journal;
  g_autoptr (AliLayer) layer = rescue->layer;
  GError *error = NULL;

  if (!ali_add_layer_finish (result, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  if (ali_keeper_secure (ali_editor_get_keeper (ALI_EDITOR (editor)), ALI_FEATURE_LAYER (layer)))
    ali_journal_discard (g_steal_pointer (&journal));
  ali_editor_show_layer (ALI_EDITOR (editor), layer, NULL);
  g_task_return_boolean (task, TRUE);
}

void
ali_recover_as_layer_async (AliEditor *editor, AliJournal *journal, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (editor, NULL, callback, user_data);
  GError *error = NULL;
  AliLayer *layer = recovered_layer_new (journal, &error);

  if (layer != NULL)
    ali_add_layer_async (editor, layer, NULL, on_layer_added,
                         g_memdup2 (&(Rescue){ g_steal_pointer (&task), journal, layer }, sizeof (Rescue)));
  else
    {
      ali_journal_close (journal);
      g_task_return_error (task, error);
    }
}
