/* Commands for the layer list. */

#include "script/ali-script-private.h"

#include "app/ali-recovery.h"
#include "base/ali-number.h"
#include "map/ali-look.h"
#include "map/ali-stacking.h"
#include "map/ali-stand-in.h"
#include "map/ali-vector-layer.h"

static void
describe_fields (GString *reply, const AliTable *table)
{
  ali_json_open (reply, "fields", '[');
  for (guint i = 0; table != NULL && i < ali_table_n_columns (table); i++)
    {
      ali_json_open (reply, NULL, '{');
      ali_json_add_text (reply, "name", ali_table_field (table, i)->name);
      ali_json_add_text (reply, "type", ali_field_type_get_name (ali_table_field (table, i)->type));
      ali_json_close (reply, '}');
    }
  ali_json_close (reply, ']');
}

static void
describe_source (GString *reply, AliLayer *layer)
{
  g_autofree char *path = ali_layer_describe_path (layer), *misfits = ali_layer_describe_misfits (layer);

  ali_json_add_text (reply, "path", ali_layer_get_path (layer) != NULL ? path : NULL);
  if (!ali_box_is_empty (ali_layer_get_extent (layer)))
    ali_script_add_extent (reply, ali_layer_get_extent (layer));
  ali_json_add (reply, "duplicate", ALI_BOOLEAN (ali_layer_is_duplicate (layer)));
  ali_json_add_text (reply, "problem", misfits != NULL ? misfits : ali_layer_get_absence (layer));
}

void
ali_script_describe_layer (AliScript *self, AliLayer *layer)
{
  GString *reply = self->reply;
  g_autoptr (AliJournal) journal = ali_find_lost_edits (layer);
  const AliCrs *crs = ali_layer_get_crs (layer);

  ali_json_open (reply, NULL, '{');
  ali_json_add_text (reply, "name", ali_layer_get_name (layer));
  ali_json_add_text (reply, "kind", ali_layer_get_kind (layer));
  ali_json_add_text (reply, "crs", crs != NULL ? ali_crs_get_definition (crs) : NULL);
  if (ALI_IS_FEATURE_LAYER (layer))
    ali_json_add (reply, "count", ALI_INTEGER (ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer))->count));
  describe_fields (reply,
                   ALI_IS_FEATURE_LAYER (layer) ? ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)) : NULL);
  describe_source (reply, layer);
  ali_json_add (reply, "visible", ALI_BOOLEAN (ali_layer_get_visible (layer)));
  ali_json_add (reply, "unsaved", ALI_BOOLEAN (ali_layer_has_unsaved_edits (layer)));
  ali_json_add (reply, "outdated", ALI_BOOLEAN (ali_layer_is_outdated (layer)));
  ali_json_add (reply, "recoverable", ALI_BOOLEAN (journal != NULL));
  ali_json_close (reply, '}');
}

gboolean
ali_script_reply_layers (AliScript *script)
{
  ali_json_open (script->reply, "layers", '[');
  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    ali_script_describe_layer (script, ali_map_get_layer (script->map, i));
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
list_layers (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_script_reply_layers (script);
}

static gboolean
activate (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_find_layer (script->map, ali_arguments_word (arguments, 0), error);

  if (layer != NULL)
    ali_map_set_active (script->map, layer);
  return layer != NULL;
}

static gboolean
rename_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  return layer != NULL && ali_layer_set_name (layer, ali_arguments_word (arguments, 0), error);
}

static gboolean
remove_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  return layer != NULL &&
         ali_editor_remove_layer (script->editor, layer, ali_arguments_option (arguments, "--discard") != NULL, error);
}

static gboolean
set_visible (AliScript *script, gboolean visible, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  if (layer != NULL)
    ali_layer_set_visible (layer, visible);
  return layer != NULL;
}

static gboolean
show (AliScript *script, const AliArguments *arguments, GError **error)
{
  return set_visible (script, TRUE, error);
}

static gboolean
hide (AliScript *script, const AliArguments *arguments, GError **error)
{
  return set_visible (script, FALSE, error);
}

static gboolean
set_opacity (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  double opacity;

  if (layer == NULL)
    return FALSE;
  if (!ali_number_parse (ali_arguments_word (arguments, 0), &opacity) || opacity < 0 || opacity > 1)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Opacity is a number from 0 to 1."));
  ali_layer_set_opacity (layer, opacity);
  return TRUE;
}

static gboolean
reorder (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  guint32 position = 0;

  if (layer == NULL ||
      !ali_parse_count (ali_arguments_word (arguments, 0), 0, ali_map_count_layers (script->map) - 1, &position, error))
    return FALSE;
  ali_map_move_layer (script->map, layer, position);
  return TRUE;
}

static gboolean
set_switch (AliScript *script, const AliArguments *arguments, void (*set) (AliFeatureLayer *, gboolean), GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  gboolean on;

  if (layer == NULL || !ali_parse_switch (ali_arguments_word (arguments, 0), &on, error))
    return FALSE;
  set (layer, on);
  return TRUE;
}

static gboolean
lock (AliScript *script, const AliArguments *arguments, GError **error)
{
  return set_switch (script, arguments, ali_feature_layer_set_locked, error);
}

static gboolean
set_snaps (AliScript *script, const AliArguments *arguments, GError **error)
{
  return set_switch (script, arguments, ali_feature_layer_set_snaps, error);
}

const AliScriptCommand ali_layer_commands[] = {
  { "layers", "", list_layers },
  { "layer", "NAME", activate },
  { "rename", "NAME", rename_layer },
  { "remove", "[--discard]", remove_layer },
  { "show", "", show },
  { "hide", "", hide },
  { "opacity", "SHARE", set_opacity },
  { "order", "POSITION", reorder },
  { "lock", "SWITCH", lock },
  { "snap-target", "SWITCH", set_snaps },
  { NULL },
};
