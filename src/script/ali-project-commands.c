/* Commands for projects, and for layers that are duplicated or missing. */

#include "script/ali-script-private.h"

#include "app/ali-duplicator.h"
#include "app/ali-restorer.h"
#include "app/ali-saver.h"
#include "map/ali-look.h"

static AliProject *
get_project (AliScript *script)
{
  return ali_editor_get_project (script->editor);
}

static gboolean
has_flag (const AliArguments *arguments, const char *flag)
{
  return ali_arguments_option (arguments, flag) != NULL;
}

static void
wait_for_looks (AliScript *script)
{
  while (ali_project_is_loading (get_project (script)))
    g_main_context_iteration (NULL, TRUE);
}

static gboolean
reply_layers (AliScript *script)
{
  wait_for_looks (script);
  return ali_script_reply_layers (script);
}

gboolean
ali_script_open_project (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  ali_project_open_async (get_project (script), ali_arguments_word (arguments, 0), has_flag (arguments, "--discard"),
                          ali_script_keep_result, &result);
  return ali_project_finish (ali_script_wait (&result), error) && reply_layers (script);
}

static gboolean
settle_edits (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) unsaved = ali_list_unsaved_layers (script->map);
  g_autoptr (GAsyncResult) result = NULL;

  if (has_flag (arguments, "--without-edits"))
    return TRUE;
  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    if (ali_layer_get_path (ali_map_get_layer (script->map, i)) == NULL)
      return ali_fail (error, ALI_ERROR_REFUSED,
                       _ ("“%s” is a scratch layer. Save it in a file first, or add --without-edits to leave it out."),
                       ali_layer_get_name (ali_map_get_layer (script->map, i)));
  if (unsaved->len > 0 && !has_flag (arguments, "--with-edits"))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has unsaved edits. Add --with-edits or --without-edits."),
                     ali_layer_get_name (g_ptr_array_index (unsaved, 0)));
  ali_save_layers_async (script->map, unsaved, ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

static gboolean
save_project (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  if (has_flag (arguments, "--with-edits") && has_flag (arguments, "--without-edits"))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give only one of --with-edits and --without-edits."));
  if (!settle_edits (script, arguments, error))
    return FALSE;
  ali_project_save_async (get_project (script), ali_arguments_word (arguments, 0), has_flag (arguments, "--replace"),
                          ali_script_keep_result, &result);
  return ali_project_finish (ali_script_wait (&result), error);
}

static gboolean
close_project (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_project_close (get_project (script), has_flag (arguments, "--discard"), error);
}

static gboolean
describe_project (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *path = ali_project_get_path (get_project (script));
  g_autofree char *shown = path != NULL ? g_filename_display_name (path) : NULL;

  ali_json_add_text (script->reply, "path", shown);
  ali_json_add (script->reply, "changed", ALI_BOOLEAN (ali_project_has_changed (get_project (script))));
  return TRUE;
}

static gboolean
locate (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  g_autoptr (GAsyncResult) result = NULL;
  guint count;

  if (layer == NULL)
    return FALSE;
  ali_locate_async (script->editor, layer, ali_arguments_word (arguments, 0), ali_script_keep_result, &result);
  count = ali_locate_finish (ali_script_wait (&result), error);
  ali_json_add (script->reply, "count", ALI_INTEGER (count));
  return count > 0 && reply_layers (script);
}

static gboolean
forget_unused (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  if (layer != NULL)
    ali_layer_forget_misfits (layer);
  return layer != NULL;
}

static gboolean
duplicate_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  wait_for_looks (script);
  if (ali_map_need_active (script->map, error) == NULL)
    return FALSE;
  ali_duplicate_layer_async (script->editor, ali_map_get_active (script->map), ali_script_keep_result, &result);
  return ali_duplicate_layer_finish (ali_script_wait (&result), error) && reply_layers (script);
}

const AliScriptCommand ali_project_commands[] = {
  { "open-project", "PATH [--discard]", ali_script_open_project },
  { "save-project", "[PATH] [--replace] [--with-edits] [--without-edits]", save_project },
  { "close-project", "[--discard]", close_project },
  { "project-status", "", describe_project },
  { "locate", "PATH", locate },
  { "forget-unused", "", forget_unused },
  { "duplicate-layer", "", duplicate_layer },
  { NULL },
};
