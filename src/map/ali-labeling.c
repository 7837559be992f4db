#include "map/ali-labeling.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-vector-layer-private.h"

#define AT(member) offsetof (AliLabeling, member)

const AliSetting ali_labeling_schema[] = {
  { "shown", ALI_SETTING_SWITCH, AT (shown) },
  { "text", ALI_SETTING_TEXT, AT (text) },
  { "priority", ALI_SETTING_TEXT, AT (priority) },
  { "font", ALI_SETTING_TEXT, AT (font), "Sans" },
  { "size", ALI_SETTING_NUMBER, AT (size), "12", 4, 96 },
  { "color", ALI_SETTING_COLOR, AT (color), "#26282b" },
  { "halo", ALI_SETTING_NUMBER, AT (halo), "1.5", 0, 12 },
  { "halo-color", ALI_SETTING_COLOR, AT (halo_color), "#ffffff" },
  { "wrap", ALI_SETTING_NUMBER, AT (wrap), "16", 0, 200 },
  { "up-to-scale", ALI_SETTING_NUMBER, AT (up_to_scale), NULL, 0, 1e10 },
  { "areas", ALI_SETTING_CHOICE, AT (areas), .choices = (const char *const[]){ "roomy", "inside", "all", NULL } },
  { "lines", ALI_SETTING_CHOICE, AT (lines), .choices = (const char *const[]){ "on", "above", NULL } },
  { NULL },
};

void
ali_labeling_clear (AliLabeling *self)
{
  ali_settings_clear (ali_labeling_schema, self);
}

const AliLabeling *
ali_vector_layer_get_labeling (AliVectorLayer *self)
{
  return &self->labeling;
}

/* One that has lost a field may stay, since undoing can bring the field back. */
static gboolean
check_expression (const char *text, const char *before, const AliTable *table, gboolean is_number, GError **error)
{
  g_autofree char *negated = NULL;
  AliTextRange place;

  if (text == NULL || g_strcmp0 (text, before) == 0)
    return TRUE;
  if (!ali_expression_check (text, table, FALSE, &place, error))
    return FALSE;
  /* This tells the type without reading rows, which a loading layer lacks. */
  negated = g_strdup_printf ("-(%s\n)", text);
  return !is_number || ali_expression_check (negated, table, FALSE, &place, NULL) ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("A priority has to be a number, and “%s” is not."), text);
}

/* No feature looks different, so the change has no area. */
void
ali_vector_layer_announce_labels (AliVectorLayer *self)
{
  ali_layer_announce (ALI_LAYER (self), (AliChange){ ALI_CHANGED_APPEARANCE, G_MAXUINT32, 0, ALI_BOX_EMPTY });
}

gboolean
ali_vector_layer_set_labeling (AliVectorLayer *self, const AliLabeling *labeling, GError **error)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self));

  if (!check_expression (labeling->text, self->labeling.text, table, FALSE, error) ||
      !check_expression (labeling->priority, self->labeling.priority, table, TRUE, error))
    return FALSE;
  if (!ali_settings_equal (ali_labeling_schema, &self->labeling, labeling))
    {
      ali_settings_copy (ali_labeling_schema, &self->labeling, labeling);
      ali_vector_layer_announce_labels (self);
    }
  return TRUE;
}

void
ali_vector_layer_follow_label_names (AliVectorLayer *self, const AliTable *table, const GPtrArray *names)
{
  char **expressions[] = { &self->labeling.text, &self->labeling.priority };

  for (gsize i = 0; i < G_N_ELEMENTS (expressions); i++)
    {
      char *renamed = ali_expression_follow_names (*expressions[i], table, names);

      if (renamed == NULL)
        continue;
      g_free (*expressions[i]);
      *expressions[i] = renamed;
    }
  if (self->labeling.shown)
    ali_vector_layer_announce_labels (self);
}

static int
rate_as_name (const AliField *field)
{
  g_autofree char *name = g_utf8_strdown (field->name, -1);

  if (field->type != ALI_FIELD_TEXT)
    return 0;
  if (g_regex_match_simple ("^(name|label|title|naam|nom|nome|nombre)$", name, 0, 0))
    return 3;
  return strstr (name, "name") != NULL || strstr (name, "label") != NULL ? 2 : 1;
}

char *
ali_vector_layer_suggest_label (AliVectorLayer *self)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self));
  const AliField *best = NULL;

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    if (best == NULL || rate_as_name (ali_table_field (table, i)) > rate_as_name (best))
      best = ali_table_field (table, i);
  return best != NULL ? ali_expression_quote_field (best->name) : g_strdup ("$id");
}
