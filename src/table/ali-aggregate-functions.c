/* Functions of all the rows of a layer. Each is given the values that are not NULL, as AliCells. */

#include "table/ali-step.h"

#include <math.h>
#include <stdckdint.h>

#include "base/ali-sort.h"

static AliValue
nth (const AliStep *step, const GArray *values, guint index)
{
  return index < values->len
             ? (AliValue){ ali_step_operand (step, 0)->result.type, g_array_index (values, AliCell, index) }
             : ALI_NULL;
}

static AliValue
count (AliStep *step, GArray *values)
{
  return ALI_INTEGER (values->len);
}

static AliValue
count_distinct (AliStep *step, GArray *values)
{
  g_autoptr (GHashTable) seen = ali_value_map_new ();
  g_autofree AliValue *found = g_new (AliValue, values->len + 1);
  guint n_found = 0;

  for (guint i = 0; i < values->len; i++)
    {
      found[n_found] = nth (step, values, i);
      if (!g_hash_table_contains (seen, &found[n_found]))
        g_hash_table_add (seen, &found[n_found++]);
    }
  return ALI_INTEGER (n_found);
}

static long double
add_up (const AliStep *step, const GArray *values)
{
  long double total = 0;

  for (guint i = 0; i < values->len; i++)
    total += ali_value_to_real (nth (step, values, i));
  return total;
}

static AliValue
sum (AliStep *step, GArray *values)
{
  gint64 total = 0;

  if (step->result.type == ALI_VALUE_REAL)
    return ALI_REAL ((double) add_up (step, values));
  for (guint i = 0; i < values->len; i++)
    step->overflowed[0] |= ckd_add (&total, total, nth (step, values, i).as.integer);
  return step->overflowed[0] ? ALI_NULL : ALI_INTEGER (total);
}

static AliValue
mean (AliStep *step, GArray *values)
{
  return ALI_REAL ((double) (add_up (step, values) / values->len));
}

static AliValue
deviation (AliStep *step, GArray *values)
{
  double middle = mean (step, values).as.real, squares = 0;

  for (guint i = 0; i < values->len; i++)
    squares += pow (ali_value_to_real (nth (step, values, i)) - middle, 2);
  return values->len > 1 ? ALI_REAL (sqrt (squares / (values->len - 1))) : ALI_NULL;
}

static AliValue
median (AliStep *step, GArray *values)
{
  g_autofree guint64 *keys = g_new0 (guint64, values->len + 1);

  if (values->len == 0)
    return ALI_NULL;
  for (guint i = 0; i < values->len; i++)
    keys[i] = ali_sort_key_from_real (ali_value_to_real (nth (step, values, i)));
  ali_sort_keys (keys, NULL, values->len);
  return ALI_REAL (ali_sort_key_to_real (keys[(values->len - 1) / 2]) / 2 +
                   ali_sort_key_to_real (keys[values->len / 2]) / 2);
}

static AliValue
find_extreme (const AliStep *step, const GArray *values, int sign)
{
  AliValue best = nth (step, values, 0);

  for (guint i = 1; i < values->len; i++)
    if (ali_step_compare (step, nth (step, values, i), best) * sign > 0)
      best = nth (step, values, i);
  return best;
}

static AliValue
minimum (AliStep *step, GArray *values)
{
  return find_extreme (step, values, -1);
}

static AliValue
maximum (AliStep *step, GArray *values)
{
  return find_extreme (step, values, 1);
}

const AliFunction ali_aggregate_functions[] = {
  { "count", "value", "a", 'i', .aggregate = count },
  { "count_distinct", "value", "a", 'i', .aggregate = count_distinct },
  { "sum", "number", "n", 'v', .aggregate = sum },
  { "mean", "number", "n", 'r', .aggregate = mean },
  { "median", "number", "n", 'r', .aggregate = median },
  { "stdev", "number", "n", 'r', .aggregate = deviation },
  { "minimum", "value", "v", 'v', .aggregate = minimum },
  { "maximum", "value", "v", 'v', .aggregate = maximum },
  { NULL },
};

static GArray *
gather (const AliStep *step, const AliRowSource *source, GStringChunk *texts, gboolean *overflowed)
{
  const AliBitset *rows = source->get_rows (source->owner);
  const AliStep *operand = ali_step_operand (step, 0);
  GArray *values = g_array_sized_new (FALSE, FALSE, sizeof (AliCell), rows->count + 1);
  gboolean is_fleeting = operand->result.type == ALI_VALUE_TEXT && operand->kind != ALI_STEP_FIELD;
  guint n_values = 0;

  for (guint32 first = 0; first < rows->size; first += ALI_BATCH_SIZE)
    {
      guint n = MIN (rows->size - first, ALI_BATCH_SIZE);

      *overflowed |= !ali_steps_run (step->aggregated, source, first, n);
      for (guint i = 0; i < n; i++)
        if (operand->result.present[i] && ali_bitset_has (rows, first + i))
          g_array_index (values, AliCell, n_values++) =
              is_fleeting ? (AliCell){ .text = g_string_chunk_insert_const (texts, operand->result.cells[i].text) }
                          : operand->result.cells[i];
    }
  return g_array_set_size (values, n_values);
}

static gboolean
refresh (AliStep *step, const AliRowSource *source, gboolean *overflowed)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GArray) values = gather (step, source, texts, overflowed);
  AliValue value = step->function->aggregate (step, values);

  *overflowed |= step->overflowed[0];
  step->overflowed[0] = FALSE;
  if (value.type == ALI_VALUE_REAL && isnan (value.as.real))
    value = ALI_NULL;
  if (ali_value_equal (value, ali_batch_get (&step->result, 0)))
    return FALSE;
  ali_step_fill (step, value.type == ALI_VALUE_TEXT ? ali_step_keep (step, value.as.text, -1) : value);
  return TRUE;
}

gboolean
ali_steps_aggregate (GPtrArray *steps, const AliRowSource *source, gboolean *overflowed)
{
  gboolean changed = FALSE;

  for (guint i = 0; i < steps->len; i++)
    {
      AliStep *step = g_ptr_array_index (steps, i);

      if (step->kind == ALI_STEP_AGGREGATE)
        {
          ali_steps_aggregate (step->aggregated, source, overflowed);
          changed |= refresh (step, source, overflowed);
        }
    }
  return changed;
}
