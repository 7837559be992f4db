#include "map/ali-cloud-style.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-restyle.h"

static const AliCloudPreset presets[] = {
  { "rgb", N_ ("Own Colours"), ALI_STYLE_RGB },
  { "height", N_ ("Height"), ALI_STYLE_RAMP, "z", "viridis" },
  { "intensity", N_ ("Intensity"), ALI_STYLE_RAMP, "intensity", "greys" },
  { "class", N_ ("Class"), ALI_STYLE_CATEGORIES, "classification" },
  { "return", N_ ("Return"), ALI_STYLE_CATEGORIES, "return_number" },
};

const AliCloudPreset *
ali_cloud_preset_nth (guint index)
{
  return index < G_N_ELEMENTS (presets) ? &presets[index] : NULL;
}

const AliCloudPreset *
ali_cloud_preset_find (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (presets); i++)
    {
      if (g_str_equal (presets[i].name, name))
        return &presets[i];
      g_string_append_printf (names, i > 0 ? ", %s" : "%s", presets[i].name);
    }
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no preset called “%s”. There are %s."), name,
                        names->str);
}

gboolean
ali_cloud_preset_request (const AliCloudPreset *preset, AliCloudLayer *layer, AliStyleRequest *request, GError **error)
{
  if (preset->kind == ALI_STYLE_RGB)
    return ali_cloud_layer_request_own_colors (layer, request) ||
           ali_fail (error, ALI_ERROR_REFUSED, _ ("The points of “%s” have no colours."),
                     ali_layer_get_name (ALI_LAYER (layer)));
  *request = (AliStyleRequest){ preset->kind, .expression = preset->field,
                                .palette = preset->palette != NULL ? ali_palette_find (preset->palette, NULL) : NULL,
                                .skips_extremes = TRUE };
  return ali_table_find (ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)), preset->field, error) != NULL;
}

gboolean
ali_cloud_preset_matches (const AliCloudPreset *preset, const AliStyle *style)
{
  return style->kind == preset->kind &&
         (preset->field == NULL || g_str_equal (ali_expression_get_text (style->expression), preset->field));
}

/* Returns the hidden classes as texts, and sets *@rest to the remainder of the filter, or to NULL. */
static GPtrArray *
split_filter (AliCloudLayer *self, char **rest)
{
  const char *filter = ali_get_requested_filter (ALI_FEATURE_LAYER (self));
  g_auto (GStrv) parts =
      g_regex_split_simple ("\\A(?:\\((.+)\\) AND )?classification NOT IN \\((-?\\d+(?:, -?\\d+)*)\\)\\z",
                            filter != NULL ? filter : "", G_REGEX_DOTALL, 0);
  GPtrArray *hidden = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_auto (GStrv) numbers = NULL;
  AliTextRange place;

  /* The check tells "(a) OR (b) AND …" from a filter that was made here. */
  if (g_strv_length (parts) < 3 ||
      (parts[1][0] != '\0' &&
       !ali_expression_check (parts[1], ali_feature_layer_get_table (ALI_FEATURE_LAYER (self)), TRUE, &place, NULL)))
    {
      *rest = g_strdup (filter);
      return hidden;
    }
  *rest = parts[1][0] != '\0' ? g_strdup (parts[1]) : NULL;
  numbers = g_strsplit (parts[2], ", ", -1);
  for (gsize i = 0; numbers[i] != NULL; i++)
    g_ptr_array_add (hidden, g_strdup (numbers[i]));
  return hidden;
}

gboolean
ali_cloud_layer_shows_class (AliCloudLayer *self, gint64 number)
{
  g_autofree char *rest = NULL, *text = ali_value_to_string (ALI_INTEGER (number));
  g_autoptr (GPtrArray) hidden = split_filter (self, &rest);

  return !g_ptr_array_find_with_equal_func (hidden, text, g_str_equal, NULL);
}

gboolean
ali_cloud_layer_switch_classes (AliCloudLayer *self, const AliClassSwitch *switches, guint n_switches, GError **error)
{
  g_autofree char *rest = NULL, *list = NULL, *filter = NULL;
  g_autoptr (GPtrArray) hidden = split_filter (self, &rest);

  for (guint i = 0, position; i < n_switches; i++)
    {
      g_autofree char *text = ali_value_to_string (ALI_INTEGER (switches[i].number));

      while (g_ptr_array_find_with_equal_func (hidden, text, g_str_equal, &position))
        g_ptr_array_remove_index (hidden, position);
      if (!switches[i].is_shown)
        g_ptr_array_add (hidden, g_steal_pointer (&text));
    }
  if (hidden->len == 0)
    return ali_request_filter (ALI_FEATURE_LAYER (self), rest, error);
  list = g_strjoinv (", ", (char **) hidden->pdata);
  filter = rest != NULL ? g_strdup_printf ("(%s) AND classification NOT IN (%s)", rest, list)
                        : g_strdup_printf ("classification NOT IN (%s)", list);
  return ali_request_filter (ALI_FEATURE_LAYER (self), filter, error);
}
