/* Commands for a layer's fields, the history, the tools' options, and writing out. */

#include "script/ali-script-private.h"

#include "app/ali-saver.h"

static AliVectorLayer *
get_editable (AliScript *script, GError **error)
{
  ali_script_settle (ali_map_get_active (script->map));
  return ali_editor_get_editable (script->editor, error);
}

static gboolean
set_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = get_editable (script, error);

  if (layer == NULL)
    return FALSE;
  /* Counted first, since rows that the new values hide leave the selection. */
  ali_json_add (script->reply, "count",
                ALI_INTEGER (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer))->count));
  return ali_editor_calculate (script->editor, ali_arguments_word (arguments, 0), ali_arguments_word (arguments, 1),
                               error);
}

static gboolean
add_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFieldType type;

  return get_editable (script, error) != NULL &&
         ali_field_type_parse (ali_arguments_word (arguments, 1), &type, error) &&
         ali_editor_add_field (script->editor, ali_arguments_word (arguments, 0), type, error);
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

static gboolean
save (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_vectors (ali_map_need_active (script->map, error), error);
  const char *path = ali_arguments_word (arguments, 0);
  g_autoptr (GPtrArray) layers = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  if ((path != NULL) != (ali_layer_get_path (ALI_LAYER (layer)) == NULL))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     path != NULL ? _ ("“%s” has a file already. Use “export” to write another.")
                                  : _ ("“%s” is a scratch layer. Name a file to save it in."),
                     ali_layer_get_name (ALI_LAYER (layer)));
  g_ptr_array_add (layers, g_object_ref (layer));
  if (path != NULL)
    ali_save_layer_as_async (layer, path, ali_script_keep_result, &result);
  else
    ali_save_layers_async (script->map, layers, ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

static gboolean
export_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_vectors (ali_map_need_active (script->map, error), error);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  ali_export_layer_async (layer, ali_arguments_word (arguments, 0), ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

const AliScriptCommand ali_edit_commands[] = {
  { "set", "FIELD EXPR", set_field },
  { "add-field", "NAME TYPE", add_field },
  { "undo", "", undo },
  { "redo", "", redo },
  { "history", "[DONE]", go_through_history },
  { "option", "NAME VALUE", set_option },
  { "options", "", list_options },
  { "save", "[PATH]", save },
  { "export", "PATH", export_layer },
  { NULL },
};
