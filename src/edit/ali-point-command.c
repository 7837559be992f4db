#include "edit/ali-point-command.h"

#include <glib/gi18n.h>

typedef struct
{
  AliCommand head;
  AliCloudPatch *patch;
} PatchCommand;

static void
swap_patch (AliCommand *command)
{
  ali_cloud_layer_swap_patch (ALI_CLOUD_LAYER (command->layer), ((PatchCommand *) command)->patch);
}

static void
clear_patch (AliCommand *command)
{
  ali_cloud_patch_free (((PatchCommand *) command)->patch);
}

AliCommand *
ali_patch_command_new (AliCloudLayer *layer, const char *label, AliCloudPatch *patch)
{
  PatchCommand *self =
      ali_command_new (sizeof *self, &(AliCommand){ ALI_FEATURE_LAYER (layer), label, swap_patch, clear_patch });

  self->patch = patch;
  return &self->head;
}

static AliCloudPatch *
patch_new (AliCloudLayer *layer, const AliColumn *column, GError **error)
{
  AliCloud *cloud = ali_cloud_layer_get_cloud (layer);
  guint number;

  ali_cloud_find_column (cloud, ali_column_get_field (column)->name, &number);
  return ali_cloud_new_patch (cloud, number, error);
}

static gboolean
add_value (AliCloudLayer *layer, AliCloudPatch *patch, guint32 row, AliValue value, GError **error)
{
  if (ali_cloud_add_to_patch (ali_cloud_layer_get_cloud (layer), patch, row, value, error))
    return TRUE;
  g_prefix_error (error, _ ("Point %lld: "), (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (layer), row));
  return FALSE;
}

static AliCommand *
finish_patch (AliCloudLayer *layer, const AliColumn *column, const char *label, AliCloudPatch *patch)
{
  return ali_patch_command_new (layer, ali_column_get_field (column)->holds_classes ? _ ("Set Class") : label, patch);
}

AliCommand *
ali_set_points_command_new (AliCloudLayer *layer, const AliBitset *rows, const AliPointValues *values,
                            AliProgress *progress, GError **error)
{
  g_autoptr (AliCloudPatch) patch = patch_new (layer, values->column, error);
  guint32 done = 0;

  if (patch == NULL)
    return NULL;
  /* A batch is a run of consecutive rows, so that a row that is not selected cannot overflow. */
  for (guint32 first = ali_bitset_next (rows, 0), count; first < rows->size;
       first = ali_bitset_next (rows, first + count))
    {
      const AliBatch *batch = NULL;

      for (count = 1; count < ALI_BATCH_SIZE && first + count < rows->size && ali_bitset_has (rows, first + count);)
        count++;
      if (values->expression != NULL)
        batch = ali_expression_evaluate (values->expression, first, count);
      if (batch != NULL && !ali_expression_check_overflow (values->expression, error))
        return NULL;
      for (guint i = 0; i < count; i++)
        if ((progress != NULL && !ali_progress_step (progress, done++, rows->count, error)) ||
            !add_value (layer, patch, first + i, batch != NULL ? ali_batch_get (batch, i) : values->value, error))
          return NULL;
    }
  return finish_patch (layer, values->column, values->expression != NULL ? _ ("Calculate Field") : _ ("Change Values"),
                       g_steal_pointer (&patch));
}

AliCommand *
ali_set_point_cells_command_new (AliCloudLayer *layer, const AliColumn *column, const guint32 *rows, guint32 n_rows,
                                 const AliColumn *values, GError **error)
{
  g_autoptr (AliCloudPatch) patch = patch_new (layer, column, error);

  for (guint32 i = 0; patch != NULL && i < n_rows; i++)
    if (!add_value (layer, patch, rows[i], ali_column_get (values, i), error))
      return NULL;
  return patch != NULL ? finish_patch (layer, column, _ ("Change Value"), g_steal_pointer (&patch)) : NULL;
}

/* A whole bit set for each step would be 25 MB of a large cloud's, however few points it had. */
typedef struct
{
  guint32 index, bits;
} Word;

typedef struct
{
  AliCommand head;
  GArray *words;
  guint32 count;
} DeleteCommand;

static void
swap_rows (AliCommand *command)
{
  const DeleteCommand *self = (DeleteCommand *) command;
  g_autoptr (AliBitset) rows = ali_bitset_new (ali_feature_layer_get_n_rows (command->layer));

  for (guint i = 0; i < self->words->len; i++)
    rows->words[g_array_index (self->words, Word, i).index] = g_array_index (self->words, Word, i).bits;
  rows->count = self->count;
  ali_cloud_layer_toggle_rows (ALI_CLOUD_LAYER (command->layer), rows);
}

static void
clear_rows (AliCommand *command)
{
  g_array_unref (((DeleteCommand *) command)->words);
}

AliCommand *
ali_delete_points_command_new (AliCloudLayer *layer, const AliBitset *rows)
{
  DeleteCommand *self = ali_command_new (
      sizeof *self, &(AliCommand){ ALI_FEATURE_LAYER (layer), _ ("Delete Points"), swap_rows, clear_rows });

  self->words = g_array_new (FALSE, FALSE, sizeof (Word));
  self->count = rows->count;
  for (guint32 i = 0; i < ali_bitset_n_words (rows); i++)
    if (rows->words[i] != 0)
      g_array_append_vals (self->words, &(Word){ i, rows->words[i] }, 1);
  return &self->head;
}

static void
copy_bits (guint32 row, const guint64 *bits, gpointer patch)
{
  ali_cloud_patch_append (patch, row, bits);
}

AliCommand *
ali_revert_point_command_new (AliCloudLayer *layer, guint32 row)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (layer);
  g_autoptr (AliBitset) toggled = ali_bitset_new (unsaved->toggled->size);
  AliCommand *step;

  ali_bitset_put (toggled, row, ali_bitset_has (unsaved->toggled, row));
  step = ali_delete_points_command_new (layer, toggled);
  step->label = _ ("Revert Point");
  for (guint i = ALI_CLOUD_N_AXES; i < ali_cloud_count_columns (unsaved->cloud); i++)
    {
      AliCloudPatch *patch;
      AliCommand *part;

      if (ali_cloud_patch_get_count (ali_cloud_get_overlay (unsaved->cloud, i)) == 0 &&
          ali_cloud_patch_get_count (unsaved->saved[i]) == 0)
        continue;
      patch = ali_cloud_new_patch (unsaved->cloud, i, NULL);
      ali_cloud_patch_foreach (unsaved->saved[i], row, row + 1, copy_bits, patch);
      if (ali_cloud_patch_get_count (patch) == 0)
        ali_cloud_patch_append (patch, row, NULL);
      part = ali_patch_command_new (layer, step->label, patch);
      part->next = step;
      step = part;
    }
  return step;
}
