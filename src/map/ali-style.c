#include "map/ali-style.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "map/ali-point-class.h"
#include "table/ali-statistics.h"

constexpr int DEFAULT_N_CLASSES = 5;
constexpr int RAMP_LEGEND_STEPS = 4;
constexpr int KEY_CHANNEL_BITS = 22;

static void
clear_entry (gpointer entry)
{
  g_free (((AliLegendEntry *) entry)->label);
}

/* Takes @label. The entry for NULL stays last. */
static void
add_entry (AliStyle *self, char *label, AliColor color)
{
  g_array_insert_vals (self->legend, self->legend->len - self->lists_null, &(AliLegendEntry){ label, color }, 1);
}

static void
add_color (AliStyle *self, char *label, AliColor color)
{
  g_array_append_val (self->colors, color);
  add_entry (self, label, color);
}

static void
list_null (AliStyle *self)
{
  add_entry (self, g_strdup (_ ("No value")), ALI_COLOR_NO_VALUE);
  self->lists_null = TRUE;
}

gboolean
ali_style_lists_point_classes (const AliStyle *self)
{
  const AliColumn *column = self->kind == ALI_STYLE_CATEGORIES ? ali_expression_get_column (self->expression) : NULL;

  return column != NULL && ali_column_get_field (column)->holds_classes &&
         ali_column_get_value_type (column) == ALI_VALUE_INTEGER;
}

static void
add_category (AliStyle *self, AliValue value)
{
  guint code = self->colors->len;

  self->categories[code] = ali_expression_keep (self->expression, value);
  g_hash_table_insert (self->codes, &self->categories[code], GUINT_TO_POINTER (code));
  if (ali_style_lists_point_classes (self))
    add_color (self, ali_point_class_describe (value.as.integer), ali_point_class_get_color (value.as.integer));
  else
    add_color (self, ali_value_to_string (value), ali_color_for_category (code));
}

/* A float holds 24 bits, so a 64-bit key goes into three. Compared in order, they compare as the value does. */
static void
mirror_key (AliValue value, float channels[3])
{
  guint64 key = ali_statistics_key (value);

  for (guint i = 0; i < 3; i++)
    channels[i] = (float) (guint32) (key >> (2 - i) * KEY_CHANNEL_BITS & ((1 << KEY_CHANNEL_BITS) - 1));
}

/* Adds the least value of the expression's type that is not below @limit. */
static void
add_break (AliStyle *self, AliValue limit)
{
  double real = ali_value_to_real (limit);
  float channels[3] = { 1 << KEY_CHANNEL_BITS, 0, 0 }; /* above every key */

  if (ali_expression_get_value_type (self->expression) == ALI_VALUE_REAL)
    {
      gboolean rounded_down = limit.type != ALI_VALUE_REAL && ali_compare_integer_to_real (limit.as.integer, real) > 0;

      mirror_key (ALI_REAL (rounded_down ? nextafter (real, INFINITY) : real), channels);
    }
  else if (limit.type != ALI_VALUE_REAL)
    mirror_key (limit, channels);
  else if (real < 0x1p63)
    mirror_key (ALI_INTEGER ((gint64) fmax (ceil (real), -0x1p63)), channels);
  g_array_append_vals (self->breaks, channels, 1);
}

/* Six significant digits, unless that would make @value read the same as a number @gap away. */
static char *
format_limit (AliValue value, double gap)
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
  from = index > 0 ? format_limit (limits[index - 1], gap) : NULL;
  to = index < breaks->len ? format_limit (limits[index], gap) : NULL;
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
  g_autoptr (GArray) quantiles = NULL;
  const GArray *breaks = request->breaks;

  if (n_classes > ALI_STYLE_MAX_CLASSES)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d classes."), ALI_STYLE_MAX_CLASSES);
  if (request->colors != NULL && request->colors->len != n_classes)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("%u classes need as many colours, not %u."), n_classes,
                     request->colors->len);
  if (breaks == NULL)
    breaks = quantiles = ali_statistics_quantiles (self->expression, rows, n_classes);

  for (guint i = 0; i < breaks->len; i++)
    {
      if (i > 0 && !ascends (g_array_index (breaks, AliValue, i - 1), g_array_index (breaks, AliValue, i)))
        return ali_fail (error, ALI_ERROR_INVALID, _ ("Each break has to be above the one before it."));
      add_break (self, g_array_index (breaks, AliValue, i));
    }
  for (guint i = 0; i <= breaks->len; i++)
    add_color (self, label_class (breaks, i),
               request->colors != NULL
                   ? g_array_index (request->colors, AliColor, i)
                   : ali_palette_sample (self->palette, breaks->len > 0 ? (double) i / breaks->len : 0.5));
  return TRUE;
}

static gboolean
make_categories (AliStyle *self, const AliBitset *rows, GError **error)
{
  g_autoptr (GArray) values = ali_statistics_distinct (self->expression, rows, 0, rows->size, ALI_STYLE_MAX_CATEGORIES);

  if (values == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has more than %d different values, too many for categories."),
                     ali_expression_get_text (self->expression), ALI_STYLE_MAX_CATEGORIES);
  self->codes = ali_value_map_new ();
  self->categories = g_new (AliValue, ALI_STYLE_MAX_CATEGORIES);
  for (guint i = 0; i < values->len; i++)
    add_category (self, g_array_index (values, AliValue, i));
  return TRUE;
}

static void
make_ramp (AliStyle *self, const AliBitset *rows)
{
  guint n_steps;
  double step;

  if (!(self->request.skips_extremes ? ali_statistics_usual_range
                                     : ali_statistics_range) (self->expression, rows, &self->least, &self->greatest))
    self->least = self->greatest = 0;
  g_array_append_vals (self->colors, self->palette->stops, self->palette->n_stops);

  n_steps = self->least < self->greatest ? RAMP_LEGEND_STEPS : 0;
  step = self->greatest / RAMP_LEGEND_STEPS - self->least / RAMP_LEGEND_STEPS;
  for (guint i = 0; i <= n_steps; i++)
    add_entry (self, format_limit (ALI_REAL (i < n_steps ? self->least + i * step : self->greatest), step),
               ali_palette_sample (self->palette, (double) i / RAMP_LEGEND_STEPS));
}

static gboolean
follow_expression (AliStyle *self, const AliStyleRequest *request, const AliBitset *rows, GError **error)
{
  if (self->kind != ALI_STYLE_CATEGORIES &&
      !ali_value_type_is_numeric (ali_expression_get_value_type (self->expression)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number. Use categories for text."),
                     request->expression);
  if (self->kind == ALI_STYLE_RGB)
    return TRUE;

  if (self->kind == ALI_STYLE_RAMP)
    make_ramp (self, rows);
  else if (self->kind == ALI_STYLE_CLASSES ? !make_classes (self, request, rows, error)
                                           : !make_categories (self, rows, error))
    return FALSE;
  if (ali_statistics_has_null (self->expression, rows, 0, rows->size))
    list_null (self);
  return ali_expression_check_overflow (self->expression, error);
}

AliStyleRequest
ali_style_request_copy (const AliStyleRequest *self)
{
  AliStyleRequest copy = *self;

  copy.expression = g_strdup (self->expression);
  copy.breaks = self->breaks != NULL ? g_array_copy ((GArray *) self->breaks) : NULL;
  copy.colors = self->colors != NULL ? g_array_copy ((GArray *) self->colors) : NULL;
  return copy;
}

void
ali_style_request_clear (AliStyleRequest *self)
{
  g_free ((char *) self->expression);
  g_clear_pointer ((GArray **) &self->breaks, g_array_unref);
  g_clear_pointer ((GArray **) &self->colors, g_array_unref);
}

AliStyle *
ali_style_new (const AliStyleRequest *request, const AliTable *table, const AliBitset *rows, GError **error)
{
  g_autoptr (AliStyle) self = g_atomic_rc_box_new0 (AliStyle);

  self->request = ali_style_request_copy (request);
  self->kind = request->kind;
  self->palette = request->palette != NULL ? request->palette : ali_palette_nth (0);
  self->colors = g_array_new (FALSE, FALSE, sizeof (AliColor));
  self->breaks = g_array_new (FALSE, FALSE, 3 * sizeof (float));
  self->legend = g_array_new (FALSE, FALSE, sizeof (AliLegendEntry));
  g_array_set_clear_func (self->legend, clear_entry);

  if (self->kind == ALI_STYLE_SINGLE)
    add_color (self, g_strdup (_ ("All features")), request->color);
  else
    {
      self->expression = ali_expression_new (request->expression, table, error);
      if (self->expression == NULL || !follow_expression (self, request, rows, error))
        return NULL;
    }
  return g_steal_pointer (&self);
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
  g_array_unref (self->colors);
  g_array_unref (self->breaks);
  g_array_unref (self->legend);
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
      self->codes != NULL ? ali_statistics_distinct (self->expression, rows, first, end, ALI_STYLE_MAX_CATEGORIES)
                          : NULL;

  for (guint i = 0; values != NULL && i < values->len && self->colors->len < ALI_STYLE_MAX_CATEGORIES; i++)
    if (!g_hash_table_contains (self->codes, &g_array_index (values, AliValue, i)))
      add_category (self, g_array_index (values, AliValue, i));
  if (self->expression != NULL && self->kind != ALI_STYLE_RGB && !self->lists_null &&
      ali_statistics_has_null (self->expression, rows, first, end))
    list_null (self);
  return self->legend->len != n_entries;
}

guint
ali_style_get_n_channels (const AliStyle *self)
{
  return self->kind == ALI_STYLE_SINGLE ? 0 : self->kind == ALI_STYLE_CLASSES ? 3 : 1;
}

static float
mirror_value (const AliStyle *self, AliValue value)
{
  double span = self->greatest / 2 - self->least / 2, share;
  gpointer code;

  if (self->kind == ALI_STYLE_CATEGORIES)
    return g_hash_table_lookup_extended (self->codes, &value, NULL, &code) ? (float) GPOINTER_TO_UINT (code)
                                                                           : ALI_STYLE_NO_VALUE;
  if (self->kind == ALI_STYLE_RGB)
    return (float) ali_value_to_real (value);
  /* Relative to the range, so that a float tells close values apart however large they are. */
  share = span > 0 ? (ali_value_to_real (value) / 2 - self->least / 2) / span : 0;
  return (float) CLAMP (share, 0, 1);
}

void
ali_style_mirror (const AliStyle *self, guint32 first, guint32 count, float *floats)
{
  guint n_channels = ali_style_get_n_channels (self);

  for (guint32 done = 0; done < count; done += ALI_BATCH_SIZE)
    {
      guint n = MIN (count - done, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (self->expression, first + done, n);

      for (guint i = 0; i < n; i++, floats += n_channels)
        if (!batch->present[i])
          for (guint channel = 0; channel < n_channels; channel++)
            floats[channel] = ALI_STYLE_NO_VALUE;
        else if (self->kind == ALI_STYLE_CLASSES)
          mirror_key (ali_batch_get (batch, i), floats);
        else
          floats[0] = mirror_value (self, ali_batch_get (batch, i));
    }
}

gboolean
ali_style_shares_mirror (const AliStyle *a, const AliStyle *b)
{
  if (a == b)
    return TRUE;
  return a->kind == b->kind && (a->kind == ALI_STYLE_CLASSES || a->kind == ALI_STYLE_RAMP) && a->least == b->least &&
         a->greatest == b->greatest && ali_expression_equal (a->expression, b->expression);
}

static gboolean
is_below (const float a[3], const float b[3])
{
  return a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
}

float
ali_style_place_value (const AliStyle *self, AliValue value)
{
  guint low = 0, high = self->breaks->len;
  float key[3];

  if (value.type == ALI_VALUE_NULL)
    return ALI_STYLE_NO_VALUE;
  if (self->kind != ALI_STYLE_CLASSES)
    return mirror_value (self, value);
  mirror_key (value, key);
  while (low < high)
    if (is_below (key, &g_array_index (self->breaks, float, (gsize) (low + high) / 2 * 3)))
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return (float) low;
}

gboolean
ali_style_shares_places (const AliStyle *a, const AliStyle *b)
{
  return ali_style_shares_mirror (a, b) && a->breaks->len == b->breaks->len &&
         (a->breaks->len == 0 || memcmp (a->breaks->data, b->breaks->data, sizeof (float[3]) * a->breaks->len) == 0);
}
