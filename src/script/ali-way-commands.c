/* Commands for groups, bookmarks, former views and the search. */

#include "script/ali-script-private.h"

#include "app/ali-seeker.h"
#include "map/ali-stacking.h"

static AliGroup *
find_group (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_map_find_group (script->map, ali_arguments_word (arguments, 0), error);
}

static gboolean
group_layers (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) layers = g_ptr_array_new ();
  AliGroup *known = find_group (script, arguments, NULL);
  g_autoptr (AliGroup) group =
      known != NULL ? g_object_ref (known) : ali_group_new (ali_arguments_word (arguments, 0), error);

  if (group == NULL)
    return FALSE;
  for (guint i = 1; i < MAX (arguments->words->len, 2); i++)
    {
      const char *name = ali_arguments_word (arguments, i);
      AliLayer *layer =
          name != NULL ? ali_map_find_layer (script->map, name, error) : ali_map_need_active (script->map, error);

      if (layer == NULL)
        return FALSE;
      g_ptr_array_add (layers, layer);
    }
  for (guint i = 0; i < layers->len; i++)
    ali_map_group_layer (script->map, g_ptr_array_index (layers, i), group);
  return TRUE;
}

static gboolean
leave_group (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  if (layer != NULL)
    ali_map_group_layer (script->map, layer, NULL);
  return layer != NULL;
}

static gboolean
set_group (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *name = ali_arguments_option (arguments, "--name"), *order = ali_arguments_option (arguments, "--order");
  const char *visible = ali_arguments_option (arguments, "--visible");
  const char *collapsed = ali_arguments_option (arguments, "--collapsed");
  AliGroup *group = find_group (script, arguments, error);
  AliLayerRange members = ali_map_get_members (script->map, group);
  gboolean is_visible = group != NULL && ali_group_get_visible (group);
  gboolean is_collapsed = group != NULL && ali_group_get_collapsed (group);
  guint32 position = members.first, count = members.end - members.first;

  if (group == NULL || (visible != NULL && !ali_parse_switch (visible, &is_visible, error)) ||
      (collapsed != NULL && !ali_parse_switch (collapsed, &is_collapsed, error)) ||
      !ali_parse_count (order, 0, ali_map_count_layers (script->map) - count, &position, error) ||
      (name != NULL && !ali_group_set_name (group, name, error)))
    return FALSE;
  ali_group_set_visible (group, is_visible);
  ali_group_set_collapsed (group, is_collapsed);
  ali_map_place_group (script->map, group, position > members.first ? position + count : position);
  return TRUE;
}

static gboolean
ungroup (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliGroup *group = find_group (script, arguments, error);

  if (group != NULL)
    ali_map_ungroup (script->map, group);
  return group != NULL;
}

static gboolean
list_groups (AliScript *script, const AliArguments *arguments, GError **error)
{
  ali_json_open (script->reply, "groups", '[');
  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    {
      AliGroup *group = ali_layer_get_group (ali_map_get_layer (script->map, i));
      AliLayerRange members = ali_map_get_members (script->map, group);

      if (group == NULL || members.first != i)
        continue;
      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "name", ali_group_get_name (group));
      ali_json_add (script->reply, "visible", ALI_BOOLEAN (ali_group_get_visible (group)));
      ali_json_add (script->reply, "collapsed", ALI_BOOLEAN (ali_group_get_collapsed (group)));
      ali_json_open (script->reply, "layers", '[');
      for (guint j = members.first; j < members.end; j++)
        ali_json_add_text (script->reply, NULL, ali_layer_get_name (ali_map_get_layer (script->map, j)));
      ali_json_close (script->reply, ']');
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
view_group (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliGroup *group = find_group (script, arguments, error);

  return group != NULL && ali_map_show_group (script->map, group, error) && ali_script_reply_extent (script);
}

static AliNavigator *
get_navigator (AliScript *script)
{
  return ali_editor_get_navigator (script->editor);
}

static gboolean
view_previous (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_go (get_navigator (script), TRUE, error) && ali_script_reply_extent (script);
}

static gboolean
view_next (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_go (get_navigator (script), FALSE, error) && ali_script_reply_extent (script);
}

static gboolean
view_scale (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_zoom_to_typed_scale (script->map, ali_arguments_word (arguments, 0), error) &&
         ali_script_reply_extent (script);
}

static gboolean
view_bookmark (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_show_bookmark (get_navigator (script), ali_arguments_word (arguments, 0), error) &&
         ali_script_reply_extent (script);
}

static gboolean
add_bookmark (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_add_bookmark (get_navigator (script), ali_arguments_word (arguments, 0), error);
}

static gboolean
rename_bookmark (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_rename_bookmark (get_navigator (script), ali_arguments_word (arguments, 0),
                                        ali_arguments_word (arguments, 1), error);
}

static gboolean
remove_bookmark (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_navigator_remove_bookmark (get_navigator (script), ali_arguments_word (arguments, 0), error);
}

static gboolean
list_bookmarks (AliScript *script, const AliArguments *arguments, GError **error)
{
  const GArray *bookmarks = ali_navigator_get_bookmarks (get_navigator (script));

  ali_json_open (script->reply, "bookmarks", '[');
  for (guint i = 0; i < bookmarks->len; i++)
    ali_json_add_text (script->reply, NULL, g_array_index (bookmarks, AliBookmark, i).name);
  ali_json_close (script->reply, ']');
  return TRUE;
}

static void
describe_find (GString *reply, const AliFind *find)
{
  static const char *const kinds[] = { "place", "bookmark", "layer", "value" };

  ali_json_open (reply, NULL, '{');
  ali_json_add_text (reply, "kind", kinds[find->kind]);
  ali_json_add_text (reply, "title", find->title);
  if (find->kind == ALI_FIND_VALUE)
    {
      ali_json_add_text (reply, "layer", ali_layer_get_name (find->layer));
      ali_json_add (reply, "count", ALI_INTEGER (find->rows->len));
    }
  ali_json_close (reply, '}');
}

static gboolean
search (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliSeeker) seeker = NULL;
  const GArray *finds;

  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    if (ALI_IS_VECTOR_LAYER (ali_map_get_layer (script->map, i)))
      ali_script_settle (ali_map_get_layer (script->map, i));
  seeker = ali_seeker_new (script->editor, ali_arguments_word (arguments, 0));
  while (ali_seeker_step (seeker))
    continue;
  finds = ali_seeker_get_finds (seeker);
  ali_json_open (script->reply, "finds", '[');
  for (guint i = 0; i < finds->len; i++)
    describe_find (script->reply, &g_array_index (finds, AliFind, i));
  ali_json_close (script->reply, ']');
  if (ali_arguments_option (arguments, "--go") == NULL)
    return TRUE;
  return finds->len > 0
             ? ali_editor_go_to_find (script->editor, &g_array_index (finds, AliFind, 0), error)
             : ali_fail (error, ALI_ERROR_REFUSED, _ ("Nothing matches “%s”."), ali_arguments_word (arguments, 0));
}

const AliScriptCommand ali_way_commands[] = {
  { "group", "NAME [LAYER…]", group_layers },
  { "leave-group", "", leave_group },
  { "set-group", "GROUP [--name NAME] [--visible SWITCH] [--collapsed SWITCH] [--order POSITION]", set_group },
  { "ungroup", "GROUP", ungroup },
  { "groups", "", list_groups },
  { "view group", "GROUP", view_group },
  { "view previous", "", view_previous },
  { "view next", "", view_next },
  { "view scale", "SCALE", view_scale },
  { "view bookmark", "NAME", view_bookmark },
  { "bookmark add", "NAME", add_bookmark },
  { "bookmark rename", "NAME NEW_NAME", rename_bookmark },
  { "bookmark remove", "NAME", remove_bookmark },
  { "bookmarks", "", list_bookmarks },
  { "search", "TEXT [--go]", search },
  { NULL },
};
