/* Commands that colour a raster. */

#include "script/ali-raster-commands.h"

static AliRasterLayer *
get_raster (AliScript *script, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  if (layer != NULL && !ALI_IS_RASTER_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is not a raster."), ali_layer_get_name (layer));
  ali_script_settle (layer);
  return layer != NULL && ali_layer_check_loaded (layer, error) ? ALI_RASTER_LAYER (layer) : NULL;
}

gboolean
ali_script_list_raster_legend (AliScript *script, GError **error)
{
  AliRasterLayer *layer = get_raster (script, error);
  const GArray *legend;

  if (layer == NULL)
    return FALSE;
  legend = ali_raster_layer_get_coloring (layer)->legend;
  ali_json_open (script->reply, "legend", '[');
  for (guint i = 0; i < legend->len; i++)
    {
      g_autofree char *color = ali_color_to_string (ali_legend_entry (legend, i)->color);

      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "label", ali_legend_entry (legend, i)->label);
      ali_json_add_text (script->reply, "color", color);
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

/* Reads the option's numbers into the settings of these @names. */
static gboolean
read_numbers (const AliArguments *arguments, const char *option, const char *const *names, AliRasterStyle *style,
              GError **error)
{
  const char *text = ali_arguments_option (arguments, option);
  g_auto (GStrv) items = text != NULL ? g_strsplit (text, ",", -1) : NULL;
  guint count = g_strv_length ((char **) names);

  if (items != NULL && g_strv_length (items) != count)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("%s takes %u numbers, with commas between them."), option, count);
  for (guint i = 0; items != NULL && i < count; i++)
    if (!ali_setting_parse (ali_settings_find (ali_raster_style_settings, names[i]), style, g_strstrip (items[i]),
                            error))
      return FALSE;
  return TRUE;
}

/* The colours start afresh, and what the command "raster" sets stays. */
static void
begin_style (AliRasterLayer *layer, AliRasterKind kind, AliRasterStyle *style)
{
  const AliRasterStyle *old = ali_raster_layer_get_style (layer);

  ali_raster_style_init (style, ali_raster_layer_get_grid (layer));
  style->kind = kind;
  style->stretch = kind == ALI_RASTER_RAMP ? ALI_STRETCH_FULL : ALI_STRETCH_PERCENT;
  style->is_shaded = old->is_shaded;
  style->azimuth = old->azimuth;
  style->altitude = old->altitude;
  style->exaggeration = old->exaggeration;
  style->is_smooth = old->is_smooth;
  style->is_ground = old->is_ground;
}

static gboolean
restyle (AliScript *script, const AliArguments *arguments, AliRasterKind kind, GError **error)
{
  AliRasterLayer *layer = get_raster (script, error);
  const char *value = ali_arguments_word (arguments, 0);
  g_auto (AliRasterStyle) style = { 0 };

  if (layer == NULL)
    return FALSE;
  begin_style (layer, kind, &style);
  if (kind == ALI_RASTER_COLORS && ali_arguments_option (arguments, "--bands") == NULL &&
      (value != NULL || style.red == style.green))
    style.kind = ALI_RASTER_GREY;
  if (value != NULL && style.kind == ALI_RASTER_COLORS)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give either an expression or --bands."));
  style.is_reversed = ali_arguments_option (arguments, "--reverse") != NULL;
  if (ali_arguments_option (arguments, "--range") != NULL)
    style.stretch = ALI_STRETCH_RANGE;
  if (ali_arguments_option (arguments, "--breaks") != NULL)
    style.method = ALI_BREAKS_MANUAL;
  return (value == NULL ||
          ali_setting_parse (ali_settings_find (ali_raster_style_settings, "value"), &style, value, error)) &&
         read_numbers (arguments, "--range", (const char *[]){ "least", "greatest", NULL }, &style, error) &&
         read_numbers (arguments, "--bands", (const char *[]){ "red", "green", "blue", NULL }, &style, error) &&
         ali_arguments_settings (arguments, ali_raster_style_settings, &style, error) &&
         ali_raster_layer_set_style (layer, &style, error) && ali_script_list_raster_legend (script, error);
}

gboolean
ali_script_style_raster (AliScript *script, const AliArguments *arguments, AliStyleKind kind, GError **error)
{
  if (kind == ALI_STYLE_RULES)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A raster takes no rules. Colour it by categories of a condition."));
  return restyle (script, arguments,
                  kind == ALI_STYLE_RAMP      ? ALI_RASTER_RAMP
                  : kind == ALI_STYLE_CLASSES ? ALI_RASTER_CLASSES
                                              : ALI_RASTER_CATEGORIES,
                  error);
}

static gboolean
style_stretch (AliScript *script, const AliArguments *arguments, GError **error)
{
  return restyle (script, arguments, ALI_RASTER_COLORS, error);
}

static gboolean
style_hillshade (AliScript *script, const AliArguments *arguments, GError **error)
{
  return restyle (script, arguments, ALI_RASTER_HILLSHADE, error);
}

static gboolean
style_palette (AliScript *script, const AliArguments *arguments, GError **error)
{
  return restyle (script, arguments, ALI_RASTER_PALETTE, error);
}

static gboolean
set_raster (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliRasterLayer *layer = get_raster (script, error);
  g_auto (AliRasterStyle) style = { 0 };

  if (layer == NULL)
    return FALSE;
  ali_raster_layer_copy_style (layer, &style);
  if (!ali_arguments_settings (arguments, ali_raster_style_settings, &style, error) ||
      !ali_raster_layer_set_style (layer, &style, error))
    return FALSE;
  ali_script_reply_settings (script, "raster", ali_raster_style_settings, &style);
  return TRUE;
}

const AliScriptCommand ali_raster_commands[] = {
  { "style stretch", "[EXPR] [--bands R,G,B] [--stretch LIMITS] [--range A,B] [--reverse]", style_stretch },
  { "style hillshade", "[EXPR] [--azimuth DEGREES] [--altitude DEGREES] [--exaggeration FACTOR]", style_hillshade },
  { "style palette", "", style_palette },
  { "raster",
    "[--stretch LIMITS] [--shaded SWITCH] [--azimuth DEGREES] [--altitude DEGREES] [--exaggeration FACTOR] "
    "[--smooth SWITCH] [--ground SWITCH]",
    set_raster },
  { NULL },
};
