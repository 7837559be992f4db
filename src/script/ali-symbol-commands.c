/* Commands that shape a layer's symbols, and say how and when it shows. */

#include "script/ali-script-private.h"

#include "map/ali-display.h"
#include "map/ali-symbolizer.h"

void
ali_script_reply_settings (AliScript *script, const char *key, const AliSetting *schema, gconstpointer values)
{
  ali_json_open (script->reply, key, '{');
  for (; schema->name != NULL; schema++)
    {
      g_autofree char *text = ali_setting_to_string (schema, values);

      ali_json_add_text (script->reply, schema->name, text);
    }
  ali_json_close (script->reply, '}');
}

static gboolean
set_symbol (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_vectors (ali_map_need_active (script->map, error), error);
  g_auto (AliSymbol) symbol;

  ali_symbol_init (&symbol);
  if (layer == NULL)
    return FALSE;
  if (ali_arguments_option (arguments, "--reset") == NULL)
    ali_symbol_copy (&symbol, ali_vector_layer_get_symbol (layer));
  symbol.has_outline_color |= ali_arguments_option (arguments, "--outline-color") != NULL;
  if (!ali_arguments_settings (arguments, ali_symbol_settings, &symbol, error) ||
      !ali_vector_layer_set_symbol (layer, &symbol, error))
    return FALSE;
  ali_script_reply_settings (script, "symbol", ali_symbol_settings, &symbol);
  return TRUE;
}

static gboolean
set_display (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  AliDisplay display;

  if (layer == NULL)
    return FALSE;
  display = ali_layer_get_display (layer);
  if (!ali_arguments_settings (arguments, ali_display_settings, &display, error) ||
      !ali_layer_set_display (layer, display, error))
    return FALSE;
  ali_script_reply_settings (script, "display", ali_display_settings, &display);
  ali_json_add (script->reply, "scale", ALI_REAL (ali_map_get_scale (script->map)));
  ali_json_add (script->reply, "shows", ALI_BOOLEAN (ali_map_shows_layer (script->map, layer)));
  return TRUE;
}

const AliScriptCommand ali_symbol_commands[] = {
  { "symbol",
    "[--reset] [--units UNITS] [--marker SHAPE] [--size N] [--size-by EXPR] [--size-fit SWITCH] [--rotation DEGREES] "
    "[--rotation-by EXPR] [--width N] [--width-by EXPR] [--width-fit SWITCH] [--casing N] [--join JOIN] [--cap CAP] "
    "[--dash PATTERN] [--dash-length N] [--fill FILL] [--hatch-angle DEGREES] [--hatch-spacing N] [--hatch-width N] "
    "[--outline N] [--outline-by EXPR] [--outline-fit SWITCH] [--outline-color COLOR] [--own-outline-color SWITCH] "
    "[--opacity SHARE] [--opacity-by EXPR] [--opacity-fit SWITCH] [--height METRES] [--height-by EXPR] "
    "[--height-fit SWITCH]",
    set_symbol },
  { "display", "[--blend MODE] [--nearest N] [--farthest N]", set_display },
  { NULL },
};
