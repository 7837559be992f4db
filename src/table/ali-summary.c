#include "table/ali-summary.h"

#include <math.h>
#include <stdckdint.h>

#include "base/ali-number.h"
#include "table/ali-expression.h"
#include "table/ali-scan.h"

constexpr int FEWEST_BINS = 20;
constexpr int MOST_NUMBERS_AS_GROUPS = 12;
constexpr int MAX_BARS = 50;
constexpr int MAX_GROUPS = 100000;
constexpr int N_RECENT = 251;

static inline void
add_real (AliTotals *self, double real)
{
  double sum = self->sum + real;

  self->lost += fabs (self->sum) >= fabs (real) ? self->sum - sum + real : real - sum + self->sum;
  self->sum = sum;
  self->minimum.as.real = MIN (self->minimum.as.real, real);
  self->maximum.as.real = MAX (self->maximum.as.real, real);
  self->varies |= real != self->first.as.real;
}

static inline void
add_integer (AliTotals *self, gint64 integer)
{
  gint64 sum;

  if (ckd_add (&sum, self->wrapped, integer))
    self->wraps += integer > 0 ? 1 : -1;
  self->wrapped = sum;
  self->minimum.as.integer = MIN (self->minimum.as.integer, integer);
  self->maximum.as.integer = MAX (self->maximum.as.integer, integer);
  self->varies |= integer != self->first.as.integer;
}

static inline void
add_value (AliTotals *self, AliValue value)
{
  if (value.type == ALI_VALUE_NULL)
    {
      self->n_null++;
      return;
    }
  if (self->count++ == 0)
    {
      self->first = value;
      self->minimum = self->maximum =
          value.type == ALI_VALUE_INTEGER || value.type == ALI_VALUE_REAL ? value : ALI_NULL;
    }
  if (value.type == ALI_VALUE_REAL)
    add_real (self, value.as.real);
  else if (value.type == ALI_VALUE_TEXT)
    self->varies |= value.as.text != self->first.as.text;
  else
    add_integer (self, value.as.integer);
}

AliTotals
ali_totals_compute (const AliColumn *column, const AliBitset *rows)
{
  AliScan scan = { column, rows };
  AliTotals totals = { 0 };

  ALI_SCAN_FOREACH (i, scan)
    add_value (&totals, ali_batch_get (&scan.batch, i));
  return totals;
}

gboolean
ali_totals_is_uniform (const AliTotals *self)
{
  return self->count == 0 || (self->n_null == 0 && !self->varies);
}

AliValue
ali_totals_get_sum (const AliTotals *self)
{
  if (self->minimum.type == ALI_VALUE_INTEGER)
    return self->wraps == 0 ? ALI_INTEGER (self->wrapped)
                            : ALI_REAL ((double) self->wraps * 0x1p64 + (double) self->wrapped);
  if (self->minimum.type == ALI_VALUE_NULL || isnan (self->sum))
    return ALI_NULL;
  return ALI_REAL (isfinite (self->sum) ? self->sum + self->lost : self->sum);
}

AliValue
ali_totals_get_mean (const AliTotals *self)
{
  AliValue sum = ali_totals_get_sum (self);

  return sum.type != ALI_VALUE_NULL ? ALI_REAL (ali_value_to_real (sum) / self->count) : ALI_NULL;
}

/* The number nearest to a round one, so that a condition reads 0.3 and not 0.30000000000000004. */
static double
tidy (double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  return g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number + 0.0), NULL);
}

static void
find_finite_range (const AliSummary *self, const AliBitset *rows, double *least, double *greatest)
{
  AliScan scan = { self->column, rows };

  *least = ali_value_to_real (self->totals.minimum);
  *greatest = ali_value_to_real (self->totals.maximum);
  if (isfinite (*least) && isfinite (*greatest))
    return;
  *least = G_MAXDOUBLE;
  *greatest = -G_MAXDOUBLE;
  ALI_SCAN_FOREACH (i, scan)
    if (scan.batch.present[i] && isfinite (scan.batch.cells[i].real))
      {
        *least = MIN (*least, scan.batch.cells[i].real);
        *greatest = MAX (*greatest, scan.batch.cells[i].real);
      }
}

static inline gboolean
is_below (AliValue value, double edge)
{
  double real = ali_value_to_real (value);

  return real < edge ||
         (real == edge && value.type == ALI_VALUE_INTEGER && ali_compare_integer_to_real (value.as.integer, edge) < 0);
}

/* The outer bins also take what lies beyond them, which is the infinities. */
static void
make_histogram (AliSummary *self, const AliBitset *rows)
{
  AliScan scan = { self->column, rows };
  double least, greatest, width, start;
  AliBar *bins;
  guint last;

  find_finite_range (self, rows, &least, &greatest);
  width = MAX (greatest / FEWEST_BINS - least / FEWEST_BINS, MAX (fabs (least), fabs (greatest)) * 1e-13);
  width = ali_number_round_down (MAX (width, self->totals.minimum.type == ALI_VALUE_INTEGER ? 1 : 1e-300));
  start = floor (least / width);
  last = (guint) (floor (greatest / width) - start);
  bins = (AliBar *) g_array_set_size (self->bars, last + 1)->data;
  for (guint i = 0; i <= last; i++)
    bins[i] = (AliBar){ .from = tidy ((start + i) * width), .to = tidy ((start + i + 1) * width) };

  ALI_SCAN_FOREACH (i, scan)
    if (scan.batch.present[i])
      {
        AliValue value = ali_batch_get (&scan.batch, i);
        double place = ali_value_to_real (value) / width - start;
        guint bin = (guint) CLAMP (place, 0, last);

        /* The division may be off by one at an edge, where the count has to agree with the condition. */
        bin -= bin > 0 && is_below (value, bins[bin].from);
        bin += bin < last && !is_below (value, bins[bin].to);
        bins[bin].n_rows++;
      }
  self->is_histogram = TRUE;
}

typedef struct
{
  gint64 key; /* first, for the table that finds it */
  AliBar bar;
} Group;

/* Equal texts of a column have one address. */
static inline gint64
get_key (AliValue value)
{
  if (value.type == ALI_VALUE_TEXT)
    return (gint64) GPOINTER_TO_SIZE (value.as.text);
  return value.type == ALI_VALUE_REAL && value.as.real == 0 ? 0 : value.as.integer;
}

/* GLib's own hash of 64 bits drops the upper half, where round reals differ. */
static guint
hash_key (gconstpointer key)
{
  return (guint) (*(const guint64 *) key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 32);
}

static Group *
find_group (GHashTable *known, GPtrArray *groups, AliValue value, guint limit)
{
  gint64 key = get_key (value);
  Group *group = g_hash_table_lookup (known, &key);

  if (group != NULL || groups->len == limit)
    return group;
  group = g_memdup2 (&(Group){ key, { value } }, sizeof (Group));
  g_ptr_array_add (groups, group);
  g_hash_table_add (known, group);
  return group;
}

static int
compare_bars (gconstpointer first, gconstpointer second, gpointer summary)
{
  double a = ali_summary_measure (summary, first), b = ali_summary_measure (summary, second);

  return (a < b) - (a > b);
}

/* With @gives_up, it makes no bars and returns FALSE as soon as there are more than @limit. */
static gboolean
make_groups (AliSummary *self, const AliBitset *rows, guint limit, gboolean gives_up)
{
  g_autoptr (GHashTable) known = g_hash_table_new (hash_key, g_int64_equal);
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (g_free);
  AliScan scan = { self->by != NULL ? self->by : self->column, rows };
  Group nulls = { 0 }, *recent[N_RECENT] = { 0 };

  ALI_SCAN_FOREACH (i, scan)
    {
      AliValue value = ali_batch_get (&scan.batch, i);
      Group *group = &nulls;

      if (value.type != ALI_VALUE_NULL)
        {
          Group **slot = &recent[(guint64) get_key (value) % N_RECENT];

          if (*slot == NULL || (*slot)->key != get_key (value))
            *slot = find_group (known, groups, value, limit);
          group = *slot;
        }
      if (group == NULL && gives_up)
        return FALSE;
      self->is_partial |= group == NULL;
      if (group != NULL)
        group->bar.n_rows++;
      if (group != NULL && self->by != NULL)
        add_value (&group->bar.totals, ali_column_get (self->column, scan.first + i));
    }
  for (guint i = 0; i < groups->len; i++)
    g_array_append_val (self->bars, ((Group *) groups->pdata[i])->bar);
  if (nulls.bar.n_rows > 0)
    g_array_append_val (self->bars, nulls.bar);
  self->n_groups = self->bars->len;
  g_array_sort_with_data (self->bars, compare_bars, self);
  g_array_set_size (self->bars, MIN (self->bars->len, MAX_BARS));
  return TRUE;
}

AliSummary *
ali_summary_new (AliColumn *column, AliColumn *by, const AliBitset *rows)
{
  AliSummary *self = g_new0 (AliSummary, 1);

  self->column = ali_column_ref (column);
  self->by = by != NULL ? ali_column_ref (by) : NULL;
  self->totals = ali_totals_compute (column, rows);
  self->bars = g_array_new (FALSE, FALSE, sizeof (AliBar));
  if (by != NULL || self->totals.minimum.type == ALI_VALUE_NULL)
    make_groups (self, rows, MAX_GROUPS, FALSE);
  else if (!make_groups (self, rows, MOST_NUMBERS_AS_GROUPS, TRUE))
    make_histogram (self, rows);
  return self;
}

void
ali_summary_free (AliSummary *self)
{
  ali_column_unref (self->column);
  g_clear_pointer (&self->by, ali_column_unref);
  g_array_unref (self->bars);
  g_free (self);
}

gboolean
ali_summary_has_sums (const AliSummary *self)
{
  return self->by != NULL && self->totals.minimum.type != ALI_VALUE_NULL;
}

double
ali_summary_measure (const AliSummary *self, const AliBar *bar)
{
  return ali_summary_has_sums (self) ? ali_value_to_real (ali_totals_get_sum (&bar->totals)) : bar->n_rows;
}

static void
append_equality (GString *condition, const char *field, AliValue value)
{
  g_autofree char *text = ali_value_to_string (value);
  g_autoptr (GString) literal = g_string_new (text);

  if (value.type == ALI_VALUE_REAL && isinf (value.as.real))
    g_string_append_printf (condition, "%s %s1.7976931348623157e308", field, value.as.real > 0 ? "> " : "< -");
  else if (value.type != ALI_VALUE_TEXT)
    g_string_append_printf (condition, "%s %s %s", field, value.type == ALI_VALUE_NULL ? "IS" : "=", text);
  else
    {
      g_string_replace (literal, "'", "''", 0);
      g_string_append_printf (condition, "%s = '%s'", field, literal->str);
    }
}

static void
append_bound (GString *condition, const char *field, const char *comparison, double edge)
{
  g_string_append_printf (condition, "%s%s %s ", condition->len > 0 ? " AND " : "", field, comparison);
  ali_number_append (condition, edge);
}

char *
ali_summary_get_condition (const AliSummary *self, guint first, guint last)
{
  g_autofree char *field =
      ali_expression_quote_field (ali_column_get_field (self->by != NULL ? self->by : self->column)->name);
  GString *condition = g_string_new (NULL);

  for (guint i = first; !self->is_histogram && i <= last; i++)
    append_equality (g_string_append (condition, i > first ? " OR " : ""), field, ali_summary_bar (self, i)->value);
  if (self->is_histogram && first > 0)
    append_bound (condition, field, ">=", ali_summary_bar (self, first)->from);
  if (self->is_histogram && last + 1 < self->bars->len)
    append_bound (condition, field, "<", ali_summary_bar (self, last)->to);
  if (condition->len == 0)
    g_string_printf (condition, "%s IS NOT NULL", field);
  return g_string_free (condition, FALSE);
}
