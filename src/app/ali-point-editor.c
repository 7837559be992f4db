#include "app/ali-point-editor.h"

#include <glib/gi18n.h>

#include "edit/ali-point-command.h"
#include "io/ali-journal-points.h"
#include "map/ali-job.h"

typedef struct
{
  AliEditor *editor;
  AliBitset *rows;
  char *expression;
  AliPointValues values;
  AliCommand *command;
} Setting;

static void
free_setting (gpointer data)
{
  Setting *setting = data;

  g_object_unref (setting->editor);
  ali_bitset_free (setting->rows);
  g_free (setting->expression);
  g_clear_pointer (&setting->values.expression, ali_expression_free);
  ali_command_free (setting->command);
  g_free (setting);
}

static gboolean
work_out (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  Setting *setting = data;

  if (setting->expression != NULL)
    setting->values.expression = ali_expression_new (setting->expression, ali_feature_layer_get_table (layer), error);
  if (setting->expression == NULL || setting->values.expression != NULL)
    setting->command =
        ali_set_points_command_new (ALI_CLOUD_LAYER (layer), setting->rows, &setting->values, progress, error);
  return setting->command != NULL && ali_cloud_check_read (ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)), error);
}

/* Meanwhile the layer may have been locked or removed. */
static void
apply (AliFeatureLayer *layer, gpointer data)
{
  Setting *setting = data;
  g_autoptr (GError) error = NULL;

  if (!ali_feature_layer_check_editable (layer, &error))
    ali_layer_warn (ALI_LAYER (layer), "%s", error->message);
  else if (setting->rows->count > 0 &&
           ali_map_find_position (ali_editor_get_map (setting->editor), ALI_LAYER (layer), NULL))
    ali_editor_apply (setting->editor, g_steal_pointer (&setting->command));
}

gboolean
ali_editor_set_points (AliEditor *self, AliCloudLayer *layer, const AliColumn *column, const AliBitset *rows,
                       const char *expression, AliValue value, GError **error)
{
  static const AliJobClass job = { work_out, apply, free_setting, .edits = TRUE };
  Setting *setting;

  /* That makes a number of a text, which would not outlast the call. */
  if (!ali_feature_layer_check_editable (ALI_FEATURE_LAYER (layer), error) ||
      (expression == NULL && !ali_field_accept (ali_column_get_field (column), &value, NULL, error)))
    return FALSE;
  setting = g_new (Setting, 1);
  *setting = (Setting){ g_object_ref (self), ali_bitset_copy (rows), g_strdup (expression), { column, NULL, value } };
  ali_bitset_intersect (setting->rows, ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer)));
  return ali_job_run (ALI_FEATURE_LAYER (layer), &job, setting, error);
}

gboolean
ali_editor_restore_points (AliEditor *self, AliCloudLayer *layer, const AliJournal *journal, guint *n_steps,
                           gboolean *is_whole, GError **error)
{
  g_autoptr (AliPointReplay) replay = ali_journal_replay_points (journal, layer, error);
  AliCommand *step;

  if (replay == NULL)
    return FALSE;
  step = ali_delete_points_command_new (layer, replay->deleted);
  step->label = _ ("Recover");
  for (guint i = 0; i < replay->patches->len; i++)
    if (replay->patches->pdata[i] != NULL)
      {
        AliCommand *part = ali_patch_command_new (layer, step->label, g_steal_pointer (&replay->patches->pdata[i]));

        part->next = step;
        step = part;
      }
  ali_editor_apply (self, step);
  for (guint i = 0; i < replay->skipped->len; i++)
    ali_layer_warn (ALI_LAYER (layer),
                    _ ("“%s” is missing, or has been saved or changed since, so no edits were made to it."),
                    (const char *) replay->skipped->pdata[i]);
  *n_steps = replay->n_steps;
  *is_whole = replay->skipped->len == 0;
  return TRUE;
}
