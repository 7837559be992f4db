/* Commands that label a layer. */

#include "script/ali-script-private.h"

#include "map/ali-labeling.h"

static gboolean
change_labeling (AliScript *script, const AliArguments *arguments, gboolean shown, GError **error)
{
  AliVectorLayer *layer = ali_script_get_vectors (ali_map_need_active (script->map, error), error);
  const char *text = ali_arguments_word (arguments, 0);
  g_auto (AliLabeling) labeling = { 0 };

  if (layer == NULL)
    return FALSE;
  ali_settings_copy (ali_labeling_schema, &labeling, ali_vector_layer_get_labeling (layer));
  labeling.shown = shown;
  if ((text != NULL && !ali_setting_parse (ali_settings_find (ali_labeling_schema, "text"), &labeling, text, error)) ||
      !ali_arguments_settings (arguments, ali_labeling_schema, &labeling, error))
    return FALSE;
  if (shown && labeling.text == NULL)
    labeling.text = ali_vector_layer_suggest_label (layer);
  if (!ali_vector_layer_set_labeling (layer, &labeling, error))
    return FALSE;
  if (shown)
    ali_json_add_text (script->reply, "text", labeling.text);
  return TRUE;
}

static gboolean
show_labels (AliScript *script, const AliArguments *arguments, GError **error)
{
  return change_labeling (script, arguments, TRUE, error);
}

static gboolean
hide_labels (AliScript *script, const AliArguments *arguments, GError **error)
{
  return change_labeling (script, arguments, FALSE, error);
}

const AliScriptCommand ali_label_commands[] = {
  { "labels",
    "[EXPR] [--priority EXPR] [--font FONT] [--size PIXELS] [--color COLOR] [--halo PIXELS] [--halo-color COLOR] "
    "[--wrap N] [--up-to-scale N] [--areas WHICH] [--lines WHERE]",
    show_labels },
  { "labels none", "", hide_labels },
  { NULL },
};
