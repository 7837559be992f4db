/* Commands that colour and filter a layer. */

#include "script/ali-script-private.h"

#include "app/ali-finder.h"
#include "app/ali-style-loader.h"
#include "base/ali-number.h"
#include "map/ali-cloud-style.h"
#include "map/ali-query.h"
#include "map/ali-restyle.h"
#include "map/ali-style-edits.h"
#include "map/ali-style-keys.h"
#include "map/ali-style-lists.h"
#include "map/ali-style-rows.h"
#include "script/ali-raster-commands.h"

/* @counts may be NULL. Returns TRUE. */
static gboolean
reply_legend (AliScript *script, AliFeatureLayer *layer, const guint32 *counts)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);

  ali_json_open (script->reply, "legend", '[');
  for (guint i = 0; i < style->legend->len; i++)
    {
      g_autofree char *color = ali_color_to_string (ali_legend_entry (style->legend, i)->color);

      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "label", ali_legend_entry (style->legend, i)->label);
      ali_json_add_text (script->reply, "color", color);
      if (counts != NULL)
        {
          ali_json_add (script->reply, "shown", ALI_BOOLEAN (ali_style_shows_entry (layer, i)));
          ali_json_add (script->reply, "count",
                        ali_style_check_entry (style, i, NULL) ? ALI_INTEGER (counts[i]) : ALI_NULL);
        }
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
reply_shown (AliScript *script, AliFeatureLayer *layer)
{
  ali_json_add (script->reply, "count", ALI_INTEGER (ali_feature_layer_get_shown (layer)->count));
  return TRUE;
}

static gboolean
apply_style (AliScript *script, AliFeatureLayer *layer, const AliStyleRequest *request, GError **error)
{
  return layer != NULL && ali_request_style (layer, request, error) && reply_legend (script, layer, NULL);
}

static gboolean
style_single (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliStyleRequest request = { ALI_STYLE_SINGLE };

  return ali_color_parse (ali_arguments_word (arguments, 0), &request.color, error) &&
         apply_style (script, ali_query_active (script->map, error), &request, error);
}

static gboolean
read_colors (const AliArguments *arguments, GArray **colors, GError **error)
{
  return ali_style_parse_colors (ali_arguments_option (arguments, "--colors"), colors, error);
}

static gboolean
style_by_value (AliScript *script, const AliArguments *arguments, AliStyleRequest *request, GError **error)
{
  const char *palette = ali_arguments_option (arguments, "--palette");

  if (ALI_IS_RASTER_LAYER (ali_map_get_active (script->map)))
    return ali_script_style_raster (script, arguments, request->kind, error);
  request->expression = ali_arguments_word (arguments, 0);
  request->is_reversed = ali_arguments_option (arguments, "--reverse") != NULL;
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
  g_autoptr (GArray) range = NULL, colors = NULL;
  AliStyleRequest request = { ALI_STYLE_RAMP };

  if (!ali_style_parse_numbers (ali_arguments_option (arguments, "--range"), &range, error) ||
      !read_colors (arguments, &colors, error))
    return FALSE;
  if (range != NULL && range->len != 2)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A range goes from a lower number to a higher one."));
  request.colors = colors;
  request.has_range = range != NULL;
  request.least = range != NULL ? ali_value_to_real (g_array_index (range, AliValue, 0)) : 0;
  request.greatest = range != NULL ? ali_value_to_real (g_array_index (range, AliValue, 1)) : 0;
  return style_by_value (script, arguments, &request, error);
}

static gboolean
style_classes (AliScript *script, const AliArguments *arguments, GError **error)
{
  gboolean has_breaks = ali_arguments_option (arguments, "--breaks") != NULL;
  g_autoptr (GArray) breaks = NULL, colors = NULL;
  guint32 count = 0;
  guint method;

  if (has_breaks && ali_arguments_option (arguments, "--count") != NULL)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give either --count or --breaks."));
  if (has_breaks && ali_arguments_option (arguments, "--method") != NULL)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give either --method or --breaks."));
  return ali_parse_count (ali_arguments_option (arguments, "--count"), 1, ALI_STYLE_MAX_CLASSES, &count, error) &&
         ali_parse_choice (arguments, "--method", ali_break_method_names, &method, error) &&
         ali_style_parse_numbers (ali_arguments_option (arguments, "--breaks"), &breaks, error) &&
         read_colors (arguments, &colors, error) &&
         style_by_value (script, arguments,
                         &(AliStyleRequest){ ALI_STYLE_CLASSES, .n_classes = count, .breaks = breaks, .colors = colors,
                                             .method = has_breaks ? ALI_BREAKS_MANUAL : method },
                         error);
}

static gboolean
style_rules (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GArray) entries = ali_legend_new (), colors = NULL;
  guint n_rules = arguments->words->len;

  if (!read_colors (arguments, &colors, error))
    return FALSE;
  if (colors != NULL && colors->len != n_rules && colors->len != n_rules + 1)
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("Give a colour for each rule, and perhaps one more for all other features."));
  for (guint i = 0; i <= n_rules; i++)
    {
      gboolean has_color = colors != NULL && i < colors->len;

      ali_legend_insert (entries, i,
                         &(AliLegendEntry){ .color = has_color ? g_array_index (colors, AliColor, i) : 0,
                                            .has_color = has_color,
                                            .role = i < n_rules ? ALI_ENTRY_ORDINARY : ALI_ENTRY_OTHER,
                                            .key = (char *) ali_arguments_word (arguments, i) });
    }
  return style_by_value (script, arguments, &(AliStyleRequest){ ALI_STYLE_RULES, .entries = entries }, error);
}

static gboolean
load_style (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliVectorLayer *layer = ali_script_get_vectors (ALI_LAYER (ali_script_get_features (script, error)), error);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  ali_load_style_async (layer, ali_arguments_word (arguments, 0), ali_script_keep_result, &result);
  return ali_load_style_finish (ali_script_wait (&result), error) &&
         reply_legend (script, ALI_FEATURE_LAYER (layer), NULL);
}

static gboolean
list_legend (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autofree guint32 *counts = NULL;
  AliFeatureLayer *layer;

  if (ALI_IS_RASTER_LAYER (ali_map_get_active (script->map)))
    return ali_script_list_raster_legend (script, error);
  layer = ali_script_get_features (script, error);
  if (layer == NULL)
    return FALSE;
  counts = g_new0 (guint32, ali_feature_layer_get_style (layer)->legend->len + 1);
  ali_style_count (ali_feature_layer_get_style (layer), ali_feature_layer_get_matches (layer), 0,
                   ali_feature_layer_get_n_rows (layer), counts);
  return reply_legend (script, layer, counts);
}

/* The active layer, if the first word names an entry of its legend. */
static AliFeatureLayer *
find_entry (AliScript *script, const AliArguments *arguments, guint *entry, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  return layer != NULL && ali_style_find_entry (ali_feature_layer_get_style (layer), ali_arguments_word (arguments, 0),
                                                entry, error)
             ? layer
             : NULL;
}

static gboolean
hide_entry (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint entry;
  AliFeatureLayer *layer = find_entry (script, arguments, &entry, error);

  return layer != NULL && ali_style_edit_shown (layer, entry, FALSE, error) && reply_shown (script, layer);
}

static gboolean
show_entry (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint entry;
  AliFeatureLayer *layer = find_entry (script, arguments, &entry, error);

  return layer != NULL &&
         (ali_arguments_option (arguments, "--only") != NULL ? ali_style_edit_show_only (layer, entry, error)
                                                             : ali_style_edit_shown (layer, entry, TRUE, error)) &&
         reply_shown (script, layer);
}

static gboolean
show_all_entries (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  return layer != NULL && ali_style_edit_show_all (layer, error) && reply_shown (script, layer);
}

static gboolean
color_entry (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint entry;
  AliFeatureLayer *layer = find_entry (script, arguments, &entry, error);
  AliColor color;

  return layer != NULL && ali_color_parse (ali_arguments_word (arguments, 1), &color, error) &&
         ali_style_edit_color (layer, entry, color, error);
}

static gboolean
label_entry (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint entry;
  AliFeatureLayer *layer = find_entry (script, arguments, &entry, error);

  return layer != NULL && ali_style_edit_label (layer, entry, ali_arguments_word (arguments, 1), error);
}

static gboolean
select_entry (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint entry;
  AliFeatureLayer *layer = find_entry (script, arguments, &entry, error);

  return layer != NULL && ali_select_entry (layer, entry, ali_arguments_select_mode (arguments), error) &&
         ali_script_reply_selected (script);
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

  return layer != NULL && ali_parse_count (ali_arguments_word (arguments, 0), 0, G_MAXUINT8, &number, error) &&
         ali_cloud_layer_switch_classes (layer, &(AliClassSwitch){ number, is_shown }, 1, error) &&
         reply_shown (script, ALI_FEATURE_LAYER (layer));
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

  return layer != NULL && ali_request_filter (layer, ali_arguments_word (arguments, 0), error) &&
         reply_shown (script, layer);
}

const AliScriptCommand ali_style_commands[] = {
  { "style single", "COLOR", style_single },
  { "style categories", "EXPR [--palette NAME] [--reverse]", style_categories },
  { "style classes", "EXPR [--count N] [--method NAME] [--breaks A,B…] [--colors C,D,E…] [--palette NAME] [--reverse]",
    style_classes },
  { "style ramp", "EXPR [--range A,B] [--colors C,D…] [--palette NAME] [--reverse]", style_ramp },
  { "style rules", "CONDITION [MORE…] [--colors C,D…] [--palette NAME] [--reverse]", style_rules },
  { "style load", "PATH", load_style },
  { "style preset", "NAME", style_preset },
  { "style points", "[--size FACTOR] [--shading WHEN]", style_points },
  { "legend hide", "ENTRY", hide_entry },
  { "legend show", "ENTRY [--only]", show_entry },
  { "legend show-all", "", show_all_entries },
  { "legend color", "ENTRY COLOR", color_entry },
  { "legend label", "ENTRY TEXT", label_entry },
  { "legend select", "ENTRY [--add] [--remove]", select_entry },
  { "legend", "", list_legend },
  { "class show", "N", show_class },
  { "class hide", "N", hide_class },
  { "filter none", "", filter },
  { "filter", "EXPR", filter },
  { NULL },
};
