#include "map/ali-style.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "map/ali-point-class.h"
#include "map/ali-style-rows.h"
#include "table/ali-statistics.h"

constexpr int DEFAULT_N_CLASSES = 5;
constexpr int RAMP_LEGEND_STEPS = 4;
constexpr AliColor OTHERS_COLOR = 0xd9d4c9;

static void
clear_entry (gpointer data)
{
  AliLegendEntry *entry = data;

  g_free (entry->label);
  g_free (entry->key);
}

GArray *
ali_legend_new (void)
{
  GArray *legend = g_array_new (FALSE, TRUE, sizeof (AliLegendEntry));

  g_array_set_clear_func (legend, clear_entry);
  return legend;
}

void
ali_legend_insert (GArray *legend, guint position, const AliLegendEntry *entry)
{
  AliLegendEntry copy = *entry;

  copy.label = g_strdup (entry->label);
  copy.key = g_strdup (entry->key);
  g_array_insert_val (legend, position, copy);
}

guint
ali_legend_count (const GArray *legend, AliEntryRole role)
{
  guint count = 0;

  for (guint i = 0; legend != NULL && i < legend->len; i++)
    count += ali_legend_entry (legend, i)->role == role;
  return count;
}

AliStyleRequest
ali_style_request_copy (const AliStyleRequest *self)
{
  AliStyleRequest copy = *self;

  copy.expression = g_strdup (self->expression);
  copy.breaks = self->breaks != NULL ? g_array_copy ((GArray *) self->breaks) : NULL;
  copy.colors = self->colors != NULL ? g_array_copy ((GArray *) self->colors) : NULL;
  copy.entries = self->entries != NULL ? ali_legend_new () : NULL;
  for (guint i = 0; self->entries != NULL && i < self->entries->len; i++)
    ali_legend_insert (copy.entries, i, ali_legend_entry (self->entries, i));
  return copy;
}

void
ali_style_request_clear (AliStyleRequest *self)
{
  g_clear_pointer ((char **) &self->expression, g_free);
  g_clear_pointer ((GArray **) &self->breaks, g_array_unref);
  g_clear_pointer ((GArray **) &self->colors, g_array_unref);
  g_clear_pointer (&self->entries, g_array_unref);
}

static gboolean
follow_names (char **text, const AliTable *table, const GPtrArray *names)
{
  char *renamed = ali_expression_follow_names (*text, table, names);

  if (renamed == NULL)
    return FALSE;
  g_free (*text);
  *text = renamed;
  return TRUE;
}

gboolean
ali_style_request_follow_names (AliStyleRequest *self, const AliTable *table, const GPtrArray *names)
{
  gboolean has_changed = follow_names ((char **) &self->expression, table, names);

  for (guint i = 0; self->kind == ALI_STYLE_RULES && i < self->entries->len; i++)
    has_changed |= follow_names (&ali_legend_entry (self->entries, i)->key, table, names);
  return has_changed;
}

gboolean
ali_style_read_value (const char *text, AliValueType type, AliValue *value)
{
  gboolean is_true = g_str_equal (text, "true") || g_str_equal (text, "1");
  char *end;

  *value = ALI_TEXT (text);
  if (type == ALI_VALUE_TEXT)
    return TRUE;
  if (type == ALI_VALUE_BOOLEAN)
    {
      *value = ALI_BOOLEAN (is_true);
      return is_true || g_str_equal (text, "false") || g_str_equal (text, "0");
    }
  if (type == ALI_VALUE_INTEGER)
    return ali_value_parse_number (text, value) && value->type == ALI_VALUE_INTEGER;
  *value = ALI_REAL (g_ascii_strtod (text, &end));
  return type == ALI_VALUE_REAL && end != text && *end == '\0' && !isnan (value->as.real);
}

/* NULL if @request has no such entry. */
static const AliLegendEntry *
find_wish (const AliStyleRequest *request, AliEntryRole role)
{
  for (guint i = 0; request->entries != NULL && i < request->entries->len; i++)
    if (ali_legend_entry (request->entries, i)->role == role)
      return ali_legend_entry (request->entries, i);
  return NULL;
}

/* Adds @entry as far as @wish, which may be NULL, does not say otherwise. The entry for NULL stays last. */
static void
add_entry (AliStyle *self, AliLegendEntry entry, const AliLegendEntry *wish)
{
  if (wish != NULL)
    {
      entry.has_label = wish->has_label;
      entry.label = wish->has_label ? wish->label : entry.label;
      entry.color = wish->has_color ? wish->color : entry.color;
      entry.is_hidden = wish->is_hidden;
    }
  entry.has_color = TRUE;
  ali_legend_insert (self->legend, self->legend->len - self->lists_null, &entry);
  if (entry.role != ALI_ENTRY_NULL && self->kind != ALI_STYLE_RAMP)
    g_array_append_val (self->colors, entry.color);
  self->lists_others |= entry.role == ALI_ENTRY_OTHER;
  self->lists_null |= entry.role == ALI_ENTRY_NULL;
}

static void
list_null (AliStyle *self, const AliLegendEntry *wish)
{
  add_entry (self, (AliLegendEntry){ _ ("No value"), ALI_COLOR_NO_VALUE, .role = ALI_ENTRY_NULL }, wish);
}

static void
list_others (AliStyle *self, const AliLegendEntry *wish)
{
  add_entry (self, (AliLegendEntry){ _ ("All others"), OTHERS_COLOR, .role = ALI_ENTRY_OTHER }, wish);
}

static AliColor
pick_color (const AliStyle *self, guint index, guint n_entries)
{
  return ali_palette_pick (self->palette, index, n_entries, self->request.is_reversed);
}

gboolean
ali_style_lists_point_classes (const AliStyle *self)
{
  const AliColumn *column = self->kind == ALI_STYLE_CATEGORIES ? ali_expression_get_column (self->expression) : NULL;

  return column != NULL && ali_column_get_field (column)->holds_classes &&
         ali_column_get_value_type (column) == ALI_VALUE_INTEGER;
}

static void
add_category (AliStyle *self, AliValue value, guint n_expected, const AliLegendEntry *wish)
{
  guint code = self->colors->len;
  gboolean is_class = ali_style_lists_point_classes (self);
  g_autofree char *key = ali_value_to_string (value);
  g_autofree char *label = is_class ? ali_point_class_describe (value.as.integer) : g_strdup (key);
  AliColor color = is_class && self->request.palette == NULL ? ali_point_class_get_color (value.as.integer)
                                                             : pick_color (self, code, n_expected);

  self->categories[code] = ali_expression_keep (self->expression, value);
  g_hash_table_insert (self->codes, &self->categories[code], GUINT_TO_POINTER (code));
  add_entry (self, (AliLegendEntry){ label, color, .key = key }, wish);
}

/* Returns whether there was room for all. */
static gboolean
add_new_categories (AliStyle *self, const GArray *values)
{
  for (guint i = 0; i < values->len; i++)
    if (g_hash_table_contains (self->codes, &g_array_index (values, AliValue, i)))
      continue;
    else if (self->colors->len < ALI_STYLE_MAX_CATEGORIES)
      add_category (self, g_array_index (values, AliValue, i), values->len, NULL);
    else
      return FALSE;
  return TRUE;
}

/* The default palette is strong, to set a few categories apart. Dozens of such colours would shout. */
static void
choose_palette (AliStyle *self, guint n_categories)
{
  if (self->request.palette == NULL && n_categories > self->palette->n_stops)
    self->palette = ali_palette_find ("soft", NULL);
}

static gboolean
make_categories (AliStyle *self, const AliStyleRequest *request, const AliBitset *rows, GError **error)
{
  guint n_wishes = ali_legend_count (request->entries, ALI_ENTRY_ORDINARY);
  const AliLegendEntry *others = find_wish (request, ALI_ENTRY_OTHER);
  g_autoptr (GArray) values = NULL;
  AliValue value;

  if (n_wishes + (others != NULL) > ALI_STYLE_MAX_CATEGORIES)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d categories."), ALI_STYLE_MAX_CATEGORIES);
  self->codes = ali_value_map_new ();
  self->categories = g_new (AliValue, ALI_STYLE_MAX_CATEGORIES);
  choose_palette (self, n_wishes);
  for (guint i = 0; i < n_wishes; i++)
    if (ali_style_read_value (ali_legend_entry (request->entries, i)->key,
                              ali_expression_get_value_type (self->expression), &value) &&
        !g_hash_table_contains (self->codes, &value))
      add_category (self, value, n_wishes, ali_legend_entry (request->entries, i));
  if (others != NULL)
    list_others (self, others);
  if (others != NULL || request->is_complete)
    return TRUE;
  values = ali_statistics_distinct (self->expression, rows, 0, rows->size, ALI_STYLE_MAX_CATEGORIES);
  choose_palette (self, values != NULL ? values->len : 0);
  return (values != NULL && add_new_categories (self, values)) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has more than %d different values, too many for categories."),
                   ali_expression_get_text (self->expression), ALI_STYLE_MAX_CATEGORIES);
}

/* Adds the key of the least value of the expression's type that is not below @limit, if there is such a value. */
static void
add_limit (AliStyle *self, AliValue limit)
{
  double real = ali_value_to_real (limit);
  guint64 key;

  if (ali_expression_get_value_type (self->expression) == ALI_VALUE_REAL)
    {
      gboolean rounded_down = limit.type != ALI_VALUE_REAL && ali_compare_integer_to_real (limit.as.integer, real) > 0;

      key = ali_statistics_key (ALI_REAL (rounded_down ? nextafter (real, INFINITY) : real));
    }
  else if (limit.type != ALI_VALUE_REAL)
    key = ali_statistics_key (limit);
  else if (real < 0x1p63)
    key = ali_statistics_key (ALI_INTEGER ((gint64) fmax (ceil (real), -0x1p63)));
  else
    return;
  g_array_append_val (self->limits, key);
}

/* Six significant digits, unless that is too few. */
char *
ali_style_format_limit (AliValue value, double gap)
{
  double real = ali_value_to_real (value);
  int decimals;
  char *text;

  if (fabs (real) >= 1e15 || fabs (real) < 1e-4 || gap < fabs (real) * 1e-4)
    return ali_value_to_string (value);
  decimals = CLAMP (5 - (int) floor (log10 (fabs (real))), 0, 9);
  text = ali_number_format (real, decimals);
  for (char *last = text + strlen (text) - 1; decimals > 0 && (*last == '0' || *last == '.'); last--)
    {
      decimals *= *last != '.';
      *last = '\0';
    }
  return text;
}

static char *
label_class (const GArray *breaks, guint index)
{
  const AliValue *limits = (const AliValue *) breaks->data;
  double gap = INFINITY;
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;

  if (breaks->len == 0)
    return g_strdup (_ ("All values"));
  for (guint i = 1; i < breaks->len; i++)
    gap = fmin (gap, ali_value_to_real (limits[i]) - ali_value_to_real (limits[i - 1]));
  from = index > 0 ? ali_style_format_limit (limits[index - 1], gap) : NULL;
  to = index < breaks->len ? ali_style_format_limit (limits[index], gap) : NULL;
  if (from == NULL || to == NULL)
    return from == NULL ? g_strconcat ("< ", to, NULL) : g_strconcat ("≥ ", from, NULL);
  return g_strconcat (from, " – ", to, NULL);
}

static gboolean
ascends (AliValue a, AliValue b)
{
  if (a.type == b.type)
    return ali_statistics_key (a) < ali_statistics_key (b);
  return a.type == ALI_VALUE_REAL ? ali_compare_integer_to_real (b.as.integer, a.as.real) > 0
                                  : ali_compare_integer_to_real (a.as.integer, b.as.real) < 0;
}

static gboolean
make_classes (AliStyle *self, const AliStyleRequest *request, const AliBitset *rows, GError **error)
{
  guint n_classes = request->breaks != NULL   ? request->breaks->len + 1
                    : request->n_classes > 0  ? request->n_classes
                    : request->colors != NULL ? request->colors->len
                                              : DEFAULT_N_CLASSES;
  const GArray *breaks;
  gboolean has_wishes;

  if (n_classes > ALI_STYLE_MAX_CLASSES)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d classes."), ALI_STYLE_MAX_CLASSES);
  if (request->colors != NULL && request->colors->len != n_classes)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("%u classes need as many colours, not %u."), n_classes,
                     request->colors->len);
  if (request->breaks == NULL)
    self->request.breaks = ali_breaks_find (self->expression, rows, request->method, n_classes);
  breaks = self->request.breaks;
  self->request.n_classes = n_classes;
  g_clear_pointer ((GArray **) &self->request.colors, g_array_unref);

  for (guint i = 0; i < breaks->len; i++)
    {
      if (i > 0 && !ascends (g_array_index (breaks, AliValue, i - 1), g_array_index (breaks, AliValue, i)))
        return ali_fail (error, ALI_ERROR_INVALID, _ ("Each break has to be above the one before it."));
      add_limit (self, g_array_index (breaks, AliValue, i));
    }
  has_wishes = ali_legend_count (request->entries, ALI_ENTRY_ORDINARY) == breaks->len + 1;
  for (guint i = 0; i <= breaks->len; i++)
    {
      g_autofree char *label = label_class (breaks, i);
      AliColor color = request->colors != NULL ? g_array_index (request->colors, AliColor, i)
                                               : pick_color (self, i, breaks->len + 1);

      add_entry (self, (AliLegendEntry){ label, color }, has_wishes ? ali_legend_entry (request->entries, i) : NULL);
    }
  return TRUE;
}

static gboolean
make_ramp (AliStyle *self, const AliStyleRequest *request, const AliBitset *rows, GError **error)
{
  const AliColor *stops = request->colors != NULL ? (const AliColor *) request->colors->data : self->palette->stops;
  guint n_stops = request->colors != NULL ? request->colors->len : self->palette->n_stops, n_steps;
  double step;

  if (n_stops < 2 || n_stops > ALI_STYLE_MAX_CLASSES)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A ramp needs from 2 to %d colours."), ALI_STYLE_MAX_CLASSES);
  if (request->has_range &&
      !(request->least <= request->greatest && isfinite (request->least) && isfinite (request->greatest)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A range goes from a lower number to a higher one."));
  if (!request->has_range && !(request->skips_extremes ? ali_statistics_usual_range : ali_statistics_range) (
                                 self->expression, rows, &self->request.least, &self->request.greatest))
    self->request.least = self->request.greatest = 0;
  self->request.has_range = TRUE;
  self->least = self->request.least;
  self->greatest = self->request.greatest;
  for (guint i = 0; i < n_stops; i++)
    g_array_append_val (self->colors, stops[request->is_reversed ? n_stops - 1 - i : i]);

  n_steps = self->least < self->greatest ? RAMP_LEGEND_STEPS : 0;
  step = self->greatest / RAMP_LEGEND_STEPS - self->least / RAMP_LEGEND_STEPS;
  for (guint i = 0; i <= n_steps; i++)
    {
      g_autofree char *label =
          ali_style_format_limit (ALI_REAL (i < n_steps ? self->least + i * step : self->greatest), step);

      add_entry (self, (AliLegendEntry){ label, ali_style_get_color (self, (float) i / RAMP_LEGEND_STEPS) }, NULL);
    }
  return TRUE;
}

/* All the rules become one expression, so that they are mirrored and kept up to date like any other. */
static gboolean
make_rules (AliStyle *self, const AliStyleRequest *request, const AliTable *table, GError **error)
{
  guint n_rules = ali_legend_count (request->entries, ALI_ENTRY_ORDINARY);
  g_autoptr (GString) text = g_string_new ("CASE");
  AliTextRange place;

  if (n_rules > ALI_STYLE_MAX_RULES)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d rules."), ALI_STYLE_MAX_RULES);
  for (guint i = 0; i < n_rules; i++)
    {
      const AliLegendEntry *wish = ali_legend_entry (request->entries, i);

      if (!ali_expression_check (wish->key, table, TRUE, &place, error))
        {
          g_prefix_error (error, _ ("Rule %u: "), i + 1);
          return FALSE;
        }
      g_string_append_printf (text, " WHEN (%s\n) THEN %u", wish->key, i);
      add_entry (self, (AliLegendEntry){ wish->key, pick_color (self, i, n_rules), .key = wish->key }, wish);
    }
  list_others (self, find_wish (request, ALI_ENTRY_OTHER));
  g_string_append_printf (text, " ELSE %u END", n_rules);
  g_clear_pointer ((char **) &self->request.expression, g_free);
  self->expression = ali_expression_new (n_rules > 0 ? text->str : "0", table, error);
  return self->expression != NULL;
}

static gboolean
follow_expression (AliStyle *self, const AliStyleRequest *request, const AliTable *table, const AliBitset *rows,
                   GError **error)
{
  static gboolean (*const makers[]) (AliStyle *, const AliStyleRequest *, const AliBitset *, GError **) = {
    [ALI_STYLE_CATEGORIES] = make_categories,
    [ALI_STYLE_CLASSES] = make_classes,
    [ALI_STYLE_RAMP] = make_ramp,
  };
  const AliLegendEntry *null = find_wish (request, ALI_ENTRY_NULL);

  self->expression = ali_expression_new (request->expression, table, error);
  if (self->expression == NULL)
    return FALSE;
  if (self->kind != ALI_STYLE_CATEGORIES &&
      !ali_value_type_is_numeric (ali_expression_get_value_type (self->expression)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number. Use categories for text."),
                     request->expression);
  if (self->kind == ALI_STYLE_RGB)
    return TRUE;
  if (!makers[self->kind](self, request, rows, error))
    return FALSE;
  if (null != NULL || (!request->is_complete && ali_statistics_has_null (self->expression, rows, 0, rows->size)))
    list_null (self, null);
  return TRUE;
}

static gboolean
hides_any (const AliStyle *self)
{
  for (guint i = 0; i < self->legend->len; i++)
    if (ali_legend_entry (self->legend, i)->is_hidden)
      return TRUE;
  return FALSE;
}

AliStyle *
ali_style_new (const AliStyleRequest *request, const AliTable *table, const AliBitset *rows, GError **error)
{
  g_autoptr (AliStyle) self = g_atomic_rc_box_new0 (AliStyle);
  AliStyleRequest bare = *request;
  gboolean is_ordered = request->kind != ALI_STYLE_CATEGORIES && request->kind != ALI_STYLE_RULES;

  bare.entries = NULL;
  bare.is_complete = FALSE;
  self->request = ali_style_request_copy (&bare);
  self->request.entries = self->legend = ali_legend_new ();
  self->kind = request->kind;
  self->palette = request->palette != NULL ? request->palette : ali_palette_get_default (is_ordered);
  self->colors = g_array_new (FALSE, FALSE, sizeof (AliColor));
  self->limits = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (self->kind == ALI_STYLE_SINGLE)
    {
      add_entry (self, (AliLegendEntry){ _ ("All features"), request->color }, NULL);
      return g_steal_pointer (&self);
    }
  if (self->kind == ALI_STYLE_RULES ? !make_rules (self, request, table, error)
                                    : !follow_expression (self, request, table, rows, error))
    return NULL;
  if (hides_any (self))
    {
      self->unhidden = ali_bitset_new (rows->size);
      ali_style_match_unhidden (self, 0, rows->size, self->unhidden);
    }
  return self->kind == ALI_STYLE_RGB || ali_expression_check_overflow (self->expression, error)
             ? g_steal_pointer (&self)
             : NULL;
}

AliStyle *
ali_style_ref (AliStyle *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_style (gpointer data)
{
  AliStyle *self = data;

  ali_style_request_clear (&self->request);
  g_clear_pointer (&self->expression, ali_expression_free);
  g_clear_pointer (&self->codes, g_hash_table_unref);
  g_clear_pointer (&self->unhidden, ali_bitset_free);
  g_array_unref (self->colors);
  g_array_unref (self->limits);
  g_free (self->categories);
}

void
ali_style_unref (AliStyle *self)
{
  g_atomic_rc_box_release_full (self, clear_style);
}

gboolean
ali_style_learn (AliStyle *self, const AliBitset *rows, guint32 first, guint32 end)
{
  guint n_entries = self->legend->len;
  g_autoptr (GArray) values =
      self->codes != NULL && !self->lists_others
          ? ali_statistics_distinct (self->expression, rows, first, end, ALI_STYLE_MAX_CATEGORIES)
          : NULL;

  if (values != NULL)
    add_new_categories (self, values);
  if (self->request.expression != NULL && self->expression != NULL && self->kind != ALI_STYLE_RGB &&
      !self->lists_null && ali_statistics_has_null (self->expression, rows, first, end))
    list_null (self, NULL);
  if (self->unhidden != NULL)
    {
      ali_bitset_grow (self->unhidden, rows->size);
      ali_style_match_unhidden (self, first, end, self->unhidden);
    }
  return self->legend->len != n_entries;
}

static float
place_category (const AliStyle *self, AliValue value)
{
  gpointer code;

  if (g_hash_table_lookup_extended (self->codes, &value, NULL, &code))
    return (float) GPOINTER_TO_UINT (code);
  return self->lists_others ? (float) (self->colors->len - 1) : ALI_STYLE_NO_VALUE;
}

static guint
find_class (const AliStyle *self, guint64 key)
{
  guint low = 0, high = self->limits->len;

  while (low < high)
    if (key < g_array_index (self->limits, guint64, (low + high) / 2))
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

float
ali_style_place_value (const AliStyle *self, AliValue value)
{
  double span = self->greatest / 2 - self->least / 2, share;

  if (value.type == ALI_VALUE_NULL)
    return ALI_STYLE_NO_VALUE;
  if (self->kind == ALI_STYLE_CATEGORIES)
    return place_category (self, value);
  if (self->kind == ALI_STYLE_CLASSES)
    return (float) find_class (self, ali_statistics_key (value));
  if (self->kind != ALI_STYLE_RAMP)
    return (float) ali_value_to_real (value);
  share = span > 0 ? (ali_value_to_real (value) / 2 - self->least / 2) / span : 0;
  return (float) CLAMP (share, 0, 1);
}

AliColor
ali_style_get_color (const AliStyle *self, float place)
{
  if (place < 0)
    return self->lists_null ? ali_legend_entry (self->legend, self->legend->len - 1)->color : ALI_COLOR_NO_VALUE;
  if (self->kind == ALI_STYLE_RGB)
    return (AliColor) place;
  if (self->kind == ALI_STYLE_RAMP)
    return ali_colors_sample ((const AliColor *) self->colors->data, self->colors->len, fmin (place, 1));
  return g_array_index (self->colors, AliColor, MIN ((guint) place, self->colors->len - 1));
}

gboolean
ali_style_shares_places (const AliStyle *a, const AliStyle *b)
{
  return ali_style_shares_mirror (a, b) && a->least == b->least && a->greatest == b->greatest &&
         a->limits->len == b->limits->len &&
         (a->limits->len == 0 || memcmp (a->limits->data, b->limits->data, sizeof (guint64) * a->limits->len) == 0);
}
