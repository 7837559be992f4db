/* Commands that change which fields a layer has. */

#include "script/ali-script-private.h"

#include "edit/ali-field-command.h"
#include "edit/ali-table-join.h"

static AliColumn *
find_column (AliVectorLayer *layer, const AliArguments *arguments, guint index, GError **error)
{
  return layer != NULL ? ali_table_find (ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)),
                                         ali_arguments_word (arguments, index), error)
                       : NULL;
}

static gboolean
rename_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_editable (script, error);
  AliColumn *column = find_column (layer, arguments, 0, error);

  return column != NULL &&
         ali_editor_apply (script->editor,
                           ali_rename_field_command_new (layer, column, ali_arguments_word (arguments, 1), error));
}

static gboolean
delete_field (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_editable (script, error);
  AliColumn *column = find_column (layer, arguments, 0, error);

  return column != NULL && ali_editor_apply (script->editor, ali_delete_field_command_new (layer, column, error));
}

static gboolean
join_table (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();
  AliTableJoin join = { ali_script_get_editable (script, error) };
  guint32 count;

  join.key = find_column (join.layer, arguments, 1, error);
  if (join.key != NULL)
    join.other =
        ali_script_get_vectors (ali_map_find_layer (script->map, ali_arguments_word (arguments, 0), error), error);
  join.other_key = find_column (join.other, arguments, 2, error);
  if (join.other_key == NULL)
    return FALSE;
  for (guint i = 3; i < arguments->words->len; i++)
    {
      g_ptr_array_add (columns, find_column (join.other, arguments, i, error));
      if (columns->pdata[columns->len - 1] == NULL)
        return FALSE;
    }
  if (!ali_editor_apply (script->editor,
                         ali_table_join_command_new (&join, columns->len > 0 ? columns : NULL, &count, error)))
    return FALSE;
  ali_json_add (script->reply, "count", ALI_INTEGER (count));
  return TRUE;
}

const AliScriptCommand ali_field_commands[] = {
  { "rename-field", "FIELD NAME", rename_field },
  { "delete-field", "FIELD", delete_field },
  { "join", "LAYER KEY ITS_KEY [ITS_FIELD…]", join_table },
  { NULL },
};
