/* Commands for a layer's fields, the history, and the tools' options. */

#include "script/ali-script-private.h"

static gboolean
set_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  const char *type = ali_arguments_option (arguments, "--new");
  AliCalculation calculation = { ali_arguments_word (arguments, 0), ali_arguments_word (arguments, 1),
                                 ali_arguments_option (arguments, "--all") != NULL, type != NULL };

  if (layer == NULL || (type != NULL && !ali_field_type_parse (type, &calculation.type, error)))
    return FALSE;
  /* Counted first, since rows that the new values hide leave the selection. */
  ali_json_add (script->reply, "count", ALI_INTEGER (ali_calculation_get_rows (&calculation, layer)->count));
  return ali_editor_calculate (script->editor, &calculation, error);
}

static gboolean
add_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFieldType type;

  return ali_script_get_editable (script, error) != NULL &&
         ali_field_type_parse (ali_arguments_word (arguments, 1), &type, error) &&
         ali_editor_add_field (script->editor, ali_arguments_word (arguments, 0), type, error);
}

static gboolean
delete_selection (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  if (layer == NULL)
    return FALSE;
  ali_script_settle_followers (script);
  ali_json_add (script->reply, "count", ALI_INTEGER (ali_feature_layer_get_selection (layer)->count));
  return ali_editor_delete_selection (script->editor, error);
}

static gboolean
revert (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  guint32 row;

  ali_script_settle_followers (script);
  return layer != NULL && ali_script_find_any_row (layer, ali_arguments_word (arguments, 0), &row, error) &&
         ali_editor_revert (script->editor, row, error);
}

static gboolean
undo (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_history_undo (ali_editor_get_history (script->editor), error);
}

static gboolean
redo (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_history_redo (ali_editor_get_history (script->editor), error);
}

static gboolean
go_through_history (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliHistory *history = ali_editor_get_history (script->editor);
  g_autoptr (GPtrArray) steps = ali_history_list (history);
  guint32 n_done = ali_history_count_done (history);

  if (!ali_parse_count (ali_arguments_word (arguments, 0), 0, steps->len, &n_done, error) ||
      !ali_history_go_to (history, n_done, error))
    return FALSE;
  ali_json_add (script->reply, "done", ALI_INTEGER (n_done));
  ali_json_open (script->reply, "steps", '[');
  for (guint i = 0; i < steps->len; i++)
    {
      const AliCommand *step = g_ptr_array_index (steps, i);

      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "label", step->label);
      ali_json_add_text (script->reply, "layer", ali_layer_get_name (ALI_LAYER (step->layer)));
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
set_option (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_options_parse (ali_editor_get_options (script->editor), ali_arguments_word (arguments, 0),
                            ali_arguments_word (arguments, 1), error);
}

static gboolean
list_options (AliScript *script, const AliArguments *arguments, GError **error)
{
  for (AliOption option = 0; option < ALI_N_OPTIONS; option++)
    {
      int value = ali_options_get (ali_editor_get_options (script->editor), option);

      ali_json_add (script->reply, ali_option_get_name (option),
                    ali_option_is_switch (option) ? ALI_BOOLEAN (value) : ALI_INTEGER (value));
    }
  return TRUE;
}

const AliScriptCommand ali_edit_commands[] = {
  { "set", "FIELD EXPR [--all] [--new TYPE]", set_field },
  { "add-field", "NAME TYPE", add_field },
  { "delete", "", delete_selection },
  { "revert", "FID", revert },
  { "undo", "", undo },
  { "redo", "", redo },
  { "history", "[DONE]", go_through_history },
  { "option", "NAME VALUE", set_option },
  { "options", "", list_options },
  { NULL },
};
