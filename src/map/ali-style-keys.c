#include "map/ali-style-keys.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-restyle.h"

const char *const ali_style_kind_names[] = { "single", "categories", "classes", "ramp", "rules", "rgb", NULL };
const char *const ali_break_method_names[] = { "quantiles", "equal", "natural", "manual", NULL };

static const char *const shading_names[] = { "3d", "always", "never", NULL };
static const char *const booleans[] = { "false", "true", NULL };

/* Ordinary entries are lists with an item for each. The other two have keys of their own. */
static const struct
{
  const char *color, *label, *hidden;
} entry_keys[] = {
  [ALI_ENTRY_ORDINARY] = { "colors", "labels", "hidden" },
  [ALI_ENTRY_OTHER] = { "others-color", "others-label", "others-hidden" },
  [ALI_ENTRY_NULL] = { "null-color", "null-label", "null-hidden" },
};

typedef struct
{
  GKeyFile *file;
  const char *name;
} Group;

static const char *
get_list_key (AliStyleKind kind)
{
  return kind == ALI_STYLE_RULES ? "conditions" : "values";
}

static GPtrArray *
list_new (void)
{
  return g_ptr_array_new_null_terminated (8, g_free, TRUE);
}

static void
write_list (Group group, const char *key, const GPtrArray *items)
{
  g_key_file_set_string_list (group.file, group.name, key, (const char *const *) items->pdata, items->len);
}

static void
write_color (Group group, const char *key, AliColor color)
{
  g_autofree char *text = ali_color_to_string (color);

  g_key_file_set_string (group.file, group.name, key, text);
}

/* The digits of a large real number are not those of the integer that it equals, so it must not look like one. */
static void
write_numbers (Group group, const char *key, const AliValue *numbers, guint count)
{
  g_autoptr (GPtrArray) items = list_new ();

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *text = ali_value_to_string (numbers[i]);
      gboolean looks_whole = numbers[i].type == ALI_VALUE_REAL && text[strspn (text, "-0123456789")] == '\0';

      g_ptr_array_add (items, g_strconcat (text, looks_whole ? ".0" : "", NULL));
    }
  write_list (group, key, items);
}

static void
write_ordinary_entries (Group group, const AliStyle *style)
{
  g_autoptr (GPtrArray) keys = list_new (), colors = list_new (), labels = list_new (), hidden = list_new ();
  guint count = ali_legend_count (style->legend, ALI_ENTRY_ORDINARY);
  gboolean has_labels = FALSE;

  for (guint i = 0; i < count; i++)
    {
      const AliLegendEntry *entry = ali_legend_entry (style->legend, i);

      g_ptr_array_add (keys, g_strdup (entry->key != NULL ? entry->key : ""));
      g_ptr_array_add (colors, ali_color_to_string (entry->color));
      g_ptr_array_add (labels, g_strdup (entry->has_label ? entry->label : ""));
      if (entry->is_hidden)
        g_ptr_array_add (hidden, g_strdup_printf ("%u", i + 1));
      has_labels |= entry->has_label;
    }
  if (style->kind != ALI_STYLE_CLASSES)
    write_list (group, get_list_key (style->kind), keys);
  write_list (group, entry_keys[ALI_ENTRY_ORDINARY].color, colors);
  if (has_labels)
    write_list (group, entry_keys[ALI_ENTRY_ORDINARY].label, labels);
  if (hidden->len > 0)
    write_list (group, entry_keys[ALI_ENTRY_ORDINARY].hidden, hidden);
}

static void
write_special_entry (Group group, const AliLegendEntry *entry)
{
  write_color (group, entry_keys[entry->role].color, entry->color);
  if (entry->has_label)
    g_key_file_set_string (group.file, group.name, entry_keys[entry->role].label, entry->label);
  if (entry->is_hidden)
    g_key_file_set_boolean (group.file, group.name, entry_keys[entry->role].hidden, TRUE);
}

static void
write_ramp (Group group, const AliStyleRequest *request)
{
  g_autoptr (GPtrArray) stops = list_new ();

  write_numbers (group, "range", (AliValue[]){ ALI_REAL (request->least), ALI_REAL (request->greatest) }, 2);
  for (guint i = 0; request->colors != NULL && i < request->colors->len; i++)
    g_ptr_array_add (stops, ali_color_to_string (g_array_index (request->colors, AliColor, i)));
  if (stops->len > 0)
    write_list (group, "stops", stops);
}

void
ali_style_write (const AliStyle *style, GKeyFile *file, const char *group_name)
{
  const AliStyleRequest *request = &style->request;
  Group group = { file, group_name };

  g_key_file_set_string (file, group.name, "kind", ali_style_kind_names[style->kind]);
  if (style->kind == ALI_STYLE_SINGLE)
    {
      write_color (group, "color", request->color);
      return;
    }
  if (request->expression != NULL)
    g_key_file_set_string (file, group.name, "expression", request->expression);
  if (request->palette != NULL)
    g_key_file_set_string (file, group.name, "palette", request->palette->name);
  if (request->is_reversed)
    g_key_file_set_boolean (file, group.name, "reversed", TRUE);
  if (style->kind == ALI_STYLE_CLASSES)
    {
      g_key_file_set_string (file, group.name, "method", ali_break_method_names[request->method]);
      write_numbers (group, "breaks", (const AliValue *) request->breaks->data, request->breaks->len);
    }
  if (style->kind == ALI_STYLE_RAMP)
    write_ramp (group, request);
  else if (style->kind != ALI_STYLE_RGB)
    write_ordinary_entries (group, style);
  for (guint i = 0; i < style->legend->len; i++)
    if (ali_legend_entry (style->legend, i)->role != ALI_ENTRY_ORDINARY)
      write_special_entry (group, ali_legend_entry (style->legend, i));
}

static gboolean
refuse (const char *key, GError **error)
{
  return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The style’s “%s” is missing or makes no sense."), key);
}

static gboolean
has (Group group, const char *key)
{
  return g_key_file_has_key (group.file, group.name, key, NULL);
}

/* Each reader leaves its result alone if the key is absent. */
static gboolean
read_text (Group group, const char *key, char **text, GError **error)
{
  if (has (group, key))
    *text = g_key_file_get_string (group.file, group.name, key, NULL);
  return *text != NULL || !has (group, key) || refuse (key, error);
}

static gboolean
read_choice (Group group, const char *key, const char *const *names, guint *choice, GError **error)
{
  g_autofree char *text = g_key_file_get_string (group.file, group.name, key, NULL);

  for (guint i = 0; text != NULL && names[i] != NULL; i++)
    if (g_str_equal (g_strstrip (text), names[i]))
      {
        *choice = i;
        return TRUE;
      }
  return !has (group, key) || refuse (key, error);
}

static gboolean
parse_color (const char *text, gpointer color)
{
  return ali_color_parse (text, color, NULL);
}

static gboolean
parse_number (const char *text, gpointer number)
{
  return ali_style_read_value (text, ALI_VALUE_INTEGER, number) || ali_style_read_value (text, ALI_VALUE_REAL, number);
}

static gboolean
parse_position (const char *text, gpointer position)
{
  return g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT32, position, NULL);
}

static gboolean
read_list (Group group, const char *key, guint item_size, gboolean (*parse) (const char *, gpointer), GArray **list,
           GError **error)
{
  g_auto (GStrv) items = g_key_file_get_string_list (group.file, group.name, key, NULL, NULL);

  if (items == NULL)
    return !has (group, key) || refuse (key, error);
  *list = g_array_set_size (g_array_new (FALSE, TRUE, item_size), g_strv_length (items));
  for (gsize i = 0; items[i] != NULL; i++)
    if (!parse (g_strstrip (items[i]), (*list)->data + i * item_size))
      return refuse (key, error);
  return TRUE;
}

static gboolean
read_color (Group group, const char *key, AliColor *color, GError **error)
{
  g_autofree char *text = g_key_file_get_string (group.file, group.name, key, NULL);

  return (text != NULL && parse_color (g_strstrip (text), color)) || refuse (key, error);
}

static gboolean
read_ordinary_entries (Group group, AliStyleRequest *request, GError **error)
{
  const char *list_key = get_list_key (request->kind);
  gsize count = 0, n_labels = 0;
  g_auto (GStrv) keys = g_key_file_get_string_list (group.file, group.name, list_key, &count, NULL);
  g_auto (GStrv) labels = g_key_file_get_string_list (group.file, group.name, "labels", &n_labels, NULL);
  g_autoptr (GArray) colors = NULL, hidden = NULL;

  if (request->kind == ALI_STYLE_CLASSES)
    count = request->breaks != NULL ? request->breaks->len + 1 : 0;
  else if (keys == NULL && has (group, list_key))
    return refuse (list_key, error);
  if (!read_list (group, "colors", sizeof (AliColor), parse_color, &colors, error) ||
      !read_list (group, "hidden", sizeof (guint64), parse_position, &hidden, error))
    return FALSE;
  if (colors != NULL && colors->len != count)
    return refuse ("colors", error);
  for (guint i = 0; i < count; i++)
    ali_legend_insert (request->entries, i,
                       &(AliLegendEntry){ .label = i < n_labels ? labels[i] : NULL,
                                          .color = colors != NULL ? g_array_index (colors, AliColor, i) : 0,
                                          .has_label = i < n_labels && labels[i][0] != '\0',
                                          .has_color = colors != NULL,
                                          .key = keys != NULL && request->kind != ALI_STYLE_CLASSES ? keys[i] : NULL });
  for (guint i = 0; hidden != NULL && i < hidden->len; i++)
    if (g_array_index (hidden, guint64, i) > count)
      return refuse ("hidden", error);
    else
      ali_legend_entry (request->entries, g_array_index (hidden, guint64, i) - 1)->is_hidden = TRUE;
  return TRUE;
}

static gboolean
read_special_entry (Group group, AliEntryRole role, GArray *entries, GError **error)
{
  g_autofree char *label = NULL;
  AliColor color;
  guint is_hidden = FALSE;

  if (!has (group, entry_keys[role].color))
    return TRUE;
  if (!read_color (group, entry_keys[role].color, &color, error) ||
      !read_text (group, entry_keys[role].label, &label, error) ||
      !read_choice (group, entry_keys[role].hidden, booleans, &is_hidden, error))
    return FALSE;
  ali_legend_insert (entries, entries->len,
                     &(AliLegendEntry){ label, color, label != NULL, TRUE, is_hidden != 0, role });
  return TRUE;
}

static gboolean
read_ramp (Group group, AliStyleRequest *request, GError **error)
{
  g_autoptr (GArray) range = NULL;

  if (!read_list (group, "range", sizeof (AliValue), parse_number, &range, error) ||
      !read_list (group, "stops", sizeof (AliColor), parse_color, (GArray **) &request->colors, error))
    return FALSE;
  if (range == NULL || range->len != 2)
    return range == NULL || refuse ("range", error);
  request->has_range = TRUE;
  request->least = ali_value_to_real (g_array_index (range, AliValue, 0));
  request->greatest = ali_value_to_real (g_array_index (range, AliValue, 1));
  return TRUE;
}

gboolean
ali_style_request_read (AliStyleRequest *request, GKeyFile *file, const char *group_name, GError **error)
{
  Group group = { file, group_name };
  g_autofree char *palette = g_key_file_get_string (file, group_name, "palette", NULL);
  guint kind = 0, method = 0, is_reversed = FALSE;

  *request = (AliStyleRequest){ .entries = ali_legend_new () };
  if (!has (group, "kind"))
    return refuse ("kind", error);
  if (!read_choice (group, "kind", ali_style_kind_names, &kind, error) ||
      !read_choice (group, "method", ali_break_method_names, &method, error) ||
      !read_choice (group, "reversed", booleans, &is_reversed, error) ||
      !read_text (group, "expression", (char **) &request->expression, error) ||
      !read_list (group, "breaks", sizeof (AliValue), parse_number, (GArray **) &request->breaks, error))
    return FALSE;
  request->kind = kind;
  request->method = method;
  request->is_reversed = is_reversed != 0;
  if (kind == ALI_STYLE_SINGLE)
    return read_color (group, "color", &request->color, error);
  if (kind != ALI_STYLE_RULES && request->expression == NULL)
    return refuse ("expression", error);
  if (palette != NULL)
    request->palette = ali_palette_find (g_strstrip (palette), error);
  return (palette == NULL || request->palette != NULL) &&
         (kind == ALI_STYLE_RAMP ? read_ramp : read_ordinary_entries) (group, request, error) &&
         read_special_entry (group, ALI_ENTRY_OTHER, request->entries, error) &&
         read_special_entry (group, ALI_ENTRY_NULL, request->entries, error);
}

void
ali_feature_layer_write_style (AliFeatureLayer *layer, GKeyFile *file, const char *group)
{
  ali_style_write (ali_feature_layer_get_style (layer), file, group);
  if (ALI_IS_CLOUD_LAYER (layer))
    {
      AliCloudLook look = ali_cloud_layer_get_look (ALI_CLOUD_LAYER (layer));
      g_autofree char *size = ali_value_to_string (ALI_REAL (look.size));

      g_key_file_set_string (file, group, "point-size", size);
      g_key_file_set_string (file, group, "shading", shading_names[look.shading]);
    }
}

static gboolean
read_cloud_look (AliCloudLayer *layer, Group group, GError **error)
{
  AliCloudLook look = ali_cloud_layer_get_look (layer);
  guint shading = look.shading;

  if (has (group, "point-size"))
    look.size = g_key_file_get_double (group.file, group.name, "point-size", NULL);
  if (!(look.size >= 1 / ALI_CLOUD_MAX_SIZE_FACTOR && look.size <= ALI_CLOUD_MAX_SIZE_FACTOR))
    return refuse ("point-size", error);
  if (!read_choice (group, "shading", shading_names, &shading, error))
    return FALSE;
  look.shading = shading;
  ali_cloud_layer_set_look (layer, look);
  return TRUE;
}

gboolean
ali_feature_layer_read_style (AliFeatureLayer *layer, GKeyFile *file, const char *group, GError **error)
{
  g_auto (AliStyleRequest) request = { 0 };

  if (!ali_style_request_read (&request, file, group, error))
    return FALSE;
  if (!ALI_IS_CLOUD_LAYER (layer))
    return request.kind == ALI_STYLE_RGB ? refuse ("kind", error) : ali_request_style (layer, &request, error);
  request.skips_extremes = TRUE;
  return read_cloud_look (ALI_CLOUD_LAYER (layer), (Group){ file, group }, error) &&
         ali_request_style (layer, &request, error);
}
