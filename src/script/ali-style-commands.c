/* Commands that colour and filter a layer. */

#include "script/ali-script-private.h"

#include "base/ali-number.h"
#include "map/ali-cloud-style.h"
#include "map/ali-query.h"
#include "map/ali-restyle.h"

static gboolean
apply_style (AliScript *script, AliFeatureLayer *layer, const AliStyleRequest *request, GError **error)
{
  const GArray *legend;

  if (layer == NULL || !ali_request_style (layer, request, error))
    return FALSE;
  legend = ali_feature_layer_get_style (layer)->legend;
  ali_json_open (script->reply, "legend", '[');
  for (guint i = 0; i < legend->len; i++)
    {
      g_autofree char *color = ali_color_to_string (g_array_index (legend, AliLegendEntry, i).color);

      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "label", g_array_index (legend, AliLegendEntry, i).label);
      ali_json_add_text (script->reply, "color", color);
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
style_single (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliStyleRequest request = { ALI_STYLE_SINGLE };

  return ali_color_parse (ali_arguments_word (arguments, 0), &request.color, error) &&
         apply_style (script, ali_query_active (script->map, error), &request, error);
}

static gboolean
style_by_value (AliScript *script, const AliArguments *arguments, AliStyleRequest *request, GError **error)
{
  const char *palette = ali_arguments_option (arguments, "--palette");

  request->expression = ali_arguments_word (arguments, 0);
  if (palette != NULL)
    request->palette = ali_palette_find (palette, error);
  return (palette == NULL || request->palette != NULL) &&
         apply_style (script, ali_script_get_features (script, error), request, error);
}

static gboolean
style_categories (AliScript *script, const AliArguments *arguments, GError **error)
{
  return style_by_value (script, arguments, &(AliStyleRequest){ ALI_STYLE_CATEGORIES }, error);
}

static gboolean
style_ramp (AliScript *script, const AliArguments *arguments, GError **error)
{
  return style_by_value (script, arguments, &(AliStyleRequest){ ALI_STYLE_RAMP }, error);
}

static gboolean
read_break (const char *text, gpointer value, GError **error)
{
  return ali_value_parse_number (text, value) || ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number."), text);
}

static gboolean
read_color (const char *text, gpointer color, GError **error)
{
  return ali_color_parse (text, color, error);
}

/* Reads items that commas set apart. Leaves *@list NULL if @text is. */
static gboolean
read_list (const char *text, guint item_size, gboolean (*read_item) (const char *, gpointer, GError **), GArray **list,
           GError **error)
{
  g_auto (GStrv) items = NULL;

  if (text == NULL)
    return TRUE;
  items = g_strsplit (text, ",", -1);
  *list = g_array_set_size (g_array_new (FALSE, TRUE, item_size), g_strv_length (items));
  for (gsize i = 0; items[i] != NULL; i++)
    if (!read_item (g_strstrip (items[i]), (*list)->data + i * item_size, error))
      return FALSE;
  return TRUE;
}

static gboolean
style_classes (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GArray) breaks = NULL, colors = NULL;
  guint32 count = 0;

  if (ali_arguments_option (arguments, "--count") != NULL && ali_arguments_option (arguments, "--breaks") != NULL)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give either --count or --breaks."));
  return ali_parse_count (ali_arguments_option (arguments, "--count"), 1, ALI_STYLE_MAX_CLASSES, &count, error) &&
         read_list (ali_arguments_option (arguments, "--breaks"), sizeof (AliValue), read_break, &breaks, error) &&
         read_list (ali_arguments_option (arguments, "--colors"), sizeof (AliColor), read_color, &colors, error) &&
         style_by_value (
             script, arguments,
             &(AliStyleRequest){ ALI_STYLE_CLASSES, .n_classes = count, .breaks = breaks, .colors = colors }, error);
}

static AliCloudLayer *
get_cloud (AliScript *script, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  if (layer != NULL && !ALI_IS_CLOUD_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is not a cloud."), ali_layer_get_name (ALI_LAYER (layer)));
  return ALI_CLOUD_LAYER (layer);
}

static gboolean
style_preset (AliScript *script, const AliArguments *arguments, GError **error)
{
  const AliCloudPreset *preset = ali_cloud_preset_find (ali_arguments_word (arguments, 0), error);
  AliCloudLayer *layer = preset != NULL ? get_cloud (script, error) : NULL;
  AliStyleRequest request;

  return layer != NULL && ali_cloud_preset_request (preset, layer, &request, error) &&
         apply_style (script, ALI_FEATURE_LAYER (layer), &request, error);
}

static gboolean
style_points (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *size = ali_arguments_option (arguments, "--size");
  AliCloudLayer *layer = get_cloud (script, error);
  AliCloudLook look;
  guint shading;

  if (layer == NULL || !ali_parse_choice (arguments, "--shading", (const char *[]){ "", "3d", "always", "never", NULL },
                                          &shading, error))
    return FALSE;
  look = ali_cloud_layer_get_look (layer);
  if (size != NULL && (!ali_number_parse (size, &look.size) || look.size < 1 / ALI_CLOUD_MAX_SIZE_FACTOR ||
                       look.size > ALI_CLOUD_MAX_SIZE_FACTOR))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The size is a factor from 0.25 to 4."));
  if (shading > 0)
    look.shading = shading - 1;
  ali_cloud_layer_set_look (layer, look);
  return TRUE;
}

static gboolean
switch_class (AliScript *script, const AliArguments *arguments, gboolean is_shown, GError **error)
{
  AliCloudLayer *layer = get_cloud (script, error);
  guint32 number = 0;

  if (layer == NULL || !ali_parse_count (ali_arguments_word (arguments, 0), 0, G_MAXUINT8, &number, error) ||
      !ali_cloud_layer_show_class (layer, number, is_shown, error))
    return FALSE;
  ali_json_add (script->reply, "count", ALI_INTEGER (ali_feature_layer_get_shown (ALI_FEATURE_LAYER (layer))->count));
  return TRUE;
}

static gboolean
show_class (AliScript *script, const AliArguments *arguments, GError **error)
{
  return switch_class (script, arguments, TRUE, error);
}

static gboolean
hide_class (AliScript *script, const AliArguments *arguments, GError **error)
{
  return switch_class (script, arguments, FALSE, error);
}

/* "filter none" has no words. */
static gboolean
filter (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  if (layer == NULL || !ali_request_filter (layer, ali_arguments_word (arguments, 0), error))
    return FALSE;
  ali_json_add (script->reply, "count", ALI_INTEGER (ali_feature_layer_get_shown (layer)->count));
  return TRUE;
}

const AliScriptCommand ali_style_commands[] = {
  { "style single", "COLOR", style_single },
  { "style categories", "EXPR", style_categories },
  { "style classes", "EXPR [--count N] [--breaks A,B…] [--colors C,D,E…] [--palette NAME]", style_classes },
  { "style ramp", "EXPR [--palette NAME]", style_ramp },
  { "style preset", "NAME", style_preset },
  { "style points", "[--size FACTOR] [--shading WHEN]", style_points },
  { "class show", "N", show_class },
  { "class hide", "N", hide_class },
  { "filter none", "", filter },
  { "filter", "EXPR", filter },
  { NULL },
};
