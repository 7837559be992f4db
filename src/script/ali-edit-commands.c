/* Commands that change a layer and write it out. */

#include "script/ali-script-private.h"

#include "app/ali-saver.h"

static AliVectorLayer *
get_editable (AliScript *script, GError **error)
{
  ali_script_settle (ali_map_get_active (script->map));
  return ali_editor_get_editable (script->editor, error);
}

static gboolean
move_vertex (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = get_editable (script, error);
  AliPoint from, to;
  AliVertex vertex;

  return layer != NULL && ali_arguments_point (arguments, 0, &from, error) &&
         ali_arguments_point (arguments, 2, &to, error) && ali_find_selected_vertex (layer, from, &vertex, error) &&
         ali_editor_move_vertex (script->editor, &vertex,
                                 ali_transform_inverse (ali_layer_get_transform (ALI_LAYER (layer)), to),
                                 ali_arguments_option (arguments, "--alone") != NULL, error);
}

static gboolean
move (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliPoint step;

  return get_editable (script, error) != NULL && ali_arguments_point (arguments, 0, &step, error) &&
         ali_editor_move_selection (script->editor, step, error);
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
save (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = get_editable (script, error);
  g_autoptr (GPtrArray) layers = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  g_ptr_array_add (layers, g_object_ref (layer));
  ali_save_layers_async (script->map, layers, ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

static gboolean export(AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = get_editable (script, error);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  ali_export_layer_async (layer, ali_arguments_word (arguments, 0), ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

const AliScriptCommand ali_edit_commands[] = {
  { "move-vertex", "X Y X2 Y2 [--alone]", move_vertex },
  { "move", "DX DY", move },
  { "set", "FIELD EXPR", set_field },
  { "add-field", "NAME TYPE", add_field },
  { "undo", "", undo },
  { "redo", "", redo },
  { "save", "", save },
  { "export", "PATH", export },
  { NULL },
};
