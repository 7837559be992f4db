#include "map/ali-style-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-cloud-style.h"
#include "map/ali-restyle.h"
#include "map/ali-style-rows.h"

AliStyleRequest
ali_style_edit_begin (AliFeatureLayer *layer)
{
  AliStyleRequest request = ali_style_request_copy (&ali_feature_layer_get_style (layer)->request);

  request.is_complete = TRUE;
  return request;
}

static void
forget_colors (AliStyleRequest *request)
{
  for (guint i = 0; i < request->entries->len; i++)
    ali_legend_entry (request->entries, i)->has_color =
        ali_legend_entry (request->entries, i)->role != ALI_ENTRY_ORDINARY;
}

void
ali_style_request_set_palette (AliStyleRequest *request, const AliPalette *palette, gboolean is_reversed)
{
  if (palette != request->palette)
    g_clear_pointer ((GArray **) &request->colors, g_array_unref);
  request->palette = palette;
  request->is_reversed = is_reversed;
  forget_colors (request);
}

gboolean
ali_style_find_entry (const AliStyle *style, const char *name, guint *entry, GError **error)
{
  guint64 position;

  if (name[0] == '#' && g_ascii_string_to_unsigned (name + 1, 10, 1, MAX (style->legend->len, 1), &position, NULL))
    {
      *entry = (guint) position - 1;
      if (*entry < style->legend->len)
        return TRUE;
    }
  for (*entry = 0; *entry < style->legend->len; ++*entry)
    if (g_str_equal (ali_legend_entry (style->legend, *entry)->label, name))
      return TRUE;
  for (*entry = 0; *entry < style->legend->len; ++*entry)
    if (g_strcmp0 (ali_legend_entry (style->legend, *entry)->key, name) == 0)
      return TRUE;
  return ali_fail (error, ALI_ERROR_INVALID, _ ("The legend has no entry “%s”."), name);
}

gboolean
ali_style_edit_color (AliFeatureLayer *layer, guint entry, AliColor color, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);

  ali_legend_entry (request.entries, entry)->color = color;
  request.color = request.kind == ALI_STYLE_SINGLE ? color : request.color;
  return ali_style_check_entry (ali_feature_layer_get_style (layer), entry, error) &&
         ali_request_style (layer, &request, error);
}

static gboolean
check_separate (AliFeatureLayer *layer, guint entry, GError **error)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);

  if (style->kind == ALI_STYLE_SINGLE)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A single colour stands for the whole layer. Hide or rename that."));
  return ali_style_check_entry (style, entry, error);
}

gboolean
ali_style_edit_label (AliFeatureLayer *layer, guint entry, const char *label, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  AliLegendEntry *wish = ali_legend_entry (request.entries, entry);

  g_free (wish->label);
  wish->label = g_strdup (label);
  wish->has_label = label[0] != '\0';
  return check_separate (layer, entry, error) && ali_request_style (layer, &request, error);
}

static gboolean
is_point_class (AliFeatureLayer *layer, guint entry)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);

  return ALI_IS_CLOUD_LAYER (layer) && ali_style_lists_point_classes (style) &&
         ali_legend_entry (style->legend, entry)->role == ALI_ENTRY_ORDINARY;
}

gboolean
ali_style_shows_entry (AliFeatureLayer *layer, guint entry)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);

  return !ali_legend_entry (style->legend, entry)->is_hidden &&
         (!is_point_class (layer, entry) ||
          ali_cloud_layer_shows_class (ALI_CLOUD_LAYER (layer), style->categories[entry].as.integer));
}

/* Shows or hides the entries from @first to before @end, and may hide the rest. */
static gboolean
switch_entries (AliFeatureLayer *layer, guint first, guint end, gboolean is_shown, gboolean hides_rest, GError **error)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  g_autoptr (GArray) classes = g_array_new (FALSE, FALSE, sizeof (AliClassSwitch));
  gboolean has_changed = FALSE;

  for (guint i = hides_rest ? 0 : first; i < (hides_rest ? style->legend->len : end); i++)
    {
      AliLegendEntry *wish = ali_legend_entry (request.entries, i);
      gboolean hides = !is_shown || i < first || i >= end;

      if (is_point_class (layer, i))
        g_array_append_vals (classes, &(AliClassSwitch){ style->categories[i].as.integer, !hides }, 1);
      hides &= !is_point_class (layer, i) && ali_style_check_entry (style, i, NULL);
      has_changed |= hides != wish->is_hidden;
      wish->is_hidden = hides;
    }
  return (!has_changed || ali_request_style (layer, &request, error)) &&
         (classes->len == 0 || ali_cloud_layer_switch_classes (ALI_CLOUD_LAYER (layer),
                                                               (AliClassSwitch *) classes->data, classes->len, error));
}

gboolean
ali_style_edit_shown (AliFeatureLayer *layer, guint entry, gboolean is_shown, GError **error)
{
  return check_separate (layer, entry, error) && switch_entries (layer, entry, entry + 1, is_shown, FALSE, error);
}

gboolean
ali_style_edit_show_only (AliFeatureLayer *layer, guint entry, GError **error)
{
  if (ali_feature_layer_get_style (layer)->kind == ALI_STYLE_RAMP)
    return ali_style_check_entry (ali_feature_layer_get_style (layer), 0, error);
  return check_separate (layer, entry, error) && switch_entries (layer, entry, entry + 1, TRUE, TRUE, error);
}

gboolean
ali_style_edit_show_all (AliFeatureLayer *layer, GError **error)
{
  return switch_entries (layer, 0, ali_feature_layer_get_style (layer)->legend->len, TRUE, FALSE, error);
}

guint
ali_style_count_stops (const AliStyle *style)
{
  return style->kind == ALI_STYLE_CLASSES ? style->request.breaks->len : style->kind == ALI_STYLE_RAMP ? 2 : 0;
}

AliValue
ali_style_get_stop (const AliStyle *style, guint stop)
{
  if (style->kind == ALI_STYLE_CLASSES)
    return g_array_index (style->request.breaks, AliValue, stop);
  return ALI_REAL (stop == 0 ? style->least : style->greatest);
}

gboolean
ali_style_edit_stop (AliFeatureLayer *layer, guint stop, AliValue value, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);

  if (request.kind == ALI_STYLE_RAMP)
    *(stop == 0 ? &request.least : &request.greatest) = ali_value_to_real (value);
  else
    {
      request.method = ALI_BREAKS_MANUAL;
      g_array_index (request.breaks, AliValue, stop) = value;
      /* A label that names the old break would now be wrong. */
      for (guint i = stop; i <= stop + 1; i++)
        ali_legend_entry (request.entries, i)->has_label &=
            strpbrk (ali_legend_entry (request.entries, i)->label, "0123456789") == NULL;
    }
  return ali_request_style (layer, &request, error);
}

gboolean
ali_style_edit_add_break (AliFeatureLayer *layer, AliValue value, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  guint stop = 0;

  while (stop < request.breaks->len &&
         ali_value_to_real (g_array_index (request.breaks, AliValue, stop)) < ali_value_to_real (value))
    stop++;
  g_array_insert_val ((GArray *) request.breaks, stop, value);
  ali_legend_entry (request.entries, stop)->has_label = FALSE;
  ali_legend_insert (request.entries, stop, ali_legend_entry (request.entries, stop));
  request.method = ALI_BREAKS_MANUAL;
  forget_colors (&request);
  return ali_request_style (layer, &request, error);
}

gboolean
ali_style_edit_remove_break (AliFeatureLayer *layer, guint stop, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  AliLegendEntry *joined = ali_legend_entry (request.entries, stop);

  joined->has_label = FALSE;
  joined->is_hidden &= joined[1].is_hidden;
  g_array_remove_index ((GArray *) request.breaks, stop);
  g_array_remove_index (request.entries, stop + 1);
  request.method = ALI_BREAKS_MANUAL;
  forget_colors (&request);
  return ali_request_style (layer, &request, error);
}

/* The first of the palette that no entry has. */
static AliColor
find_free_color (const AliStyle *style)
{
  for (guint index = 0;; index++)
    {
      AliColor color = ali_palette_pick (style->palette, index, style->colors->len, style->request.is_reversed);
      guint i = 0;

      while (i < style->colors->len && g_array_index (style->colors, AliColor, i) != color)
        i++;
      if (i == style->colors->len || index == style->colors->len)
        return color;
    }
}

gboolean
ali_style_edit_rule (AliFeatureLayer *layer, guint rule, const char *condition, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  AliLegendEntry *wish;

  if (rule == ali_legend_count (request.entries, ALI_ENTRY_ORDINARY))
    ali_legend_insert (
        request.entries, rule,
        &(AliLegendEntry){ .color = find_free_color (ali_feature_layer_get_style (layer)), .has_color = TRUE });
  wish = ali_legend_entry (request.entries, rule);
  g_free (wish->key);
  wish->key = g_strdup (condition);
  if (condition[0] == '\0')
    g_array_remove_index (request.entries, rule);
  return ali_request_style (layer, &request, error);
}

gboolean
ali_style_edit_swap_rules (AliFeatureLayer *layer, guint a, guint b, GError **error)
{
  g_auto (AliStyleRequest) request = ali_style_edit_begin (layer);
  AliLegendEntry first = *ali_legend_entry (request.entries, a);

  *ali_legend_entry (request.entries, a) = *ali_legend_entry (request.entries, b);
  *ali_legend_entry (request.entries, b) = first;
  return ali_request_style (layer, &request, error);
}
