/* Functions of all the rows of a layer. Each goes through the values that are not NULL, since a cloud has too many to
 * keep. */

#include "table/ali-step.h"

#include <math.h>
#include <stdckdint.h>

#include "base/ali-sort.h"

/* The median sorts at most so many. It narrows larger sets down by the leading digits of their keys first. */
constexpr guint32 MOST_SORTED = 1 << 22;
constexpr guint DIGIT_BITS = 16;

struct _AliValues
{
  AliStep *step;
  const AliRowSource *source;
  const AliBitset *rows;
  const AliBatch *batch;
  guint32 row;
  gboolean overflowed;
};

/* After the last it returns FALSE, and starts over. Made text lasts only until the next call. */
static inline gboolean
next (AliValues *self, AliValue *value)
{
  while (self->row < self->rows->size)
    {
      guint slot = self->row % ALI_BATCH_SIZE;

      if (slot == 0)
        self->overflowed |= !ali_steps_run (self->step->aggregated, self->source, self->row,
                                            MIN (self->rows->size - self->row, ALI_BATCH_SIZE));
      *value = ali_batch_get (self->batch, slot);
      if (ali_bitset_has (self->rows, self->row++) && value->type != ALI_VALUE_NULL)
        return TRUE;
    }
  self->row = 0;
  return FALSE;
}

static AliValue
count (AliStep *step, AliValues *values)
{
  gint64 n = 0;

  for (AliValue value; next (values, &value);)
    n++;
  return ALI_INTEGER (n);
}

static AliValue
count_distinct (AliStep *step, AliValues *values)
{
  g_autoptr (GHashTable) seen = ali_value_map_new ();
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);

  for (AliValue value; next (values, &value);)
    if (!g_hash_table_contains (seen, &value))
      {
        if (value.type == ALI_VALUE_TEXT)
          value.as.text = g_string_chunk_insert (texts, value.as.text);
        g_ptr_array_add (found, g_memdup2 (&value, sizeof value));
        g_hash_table_add (seen, found->pdata[found->len - 1]);
      }
  return ALI_INTEGER (found->len);
}

static long double
add_up (AliValues *values, guint32 *n)
{
  long double total = 0;

  *n = 0;
  for (AliValue value; next (values, &value); ++*n)
    total += ali_value_to_real (value);
  return total;
}

static AliValue
sum (AliStep *step, AliValues *values)
{
  gboolean overflows = FALSE;
  gint64 total = 0;

  if (step->result.type == ALI_VALUE_REAL)
    return ALI_REAL ((double) add_up (values, &(guint32){ 0 }));
  for (AliValue value; next (values, &value);)
    overflows |= ckd_add (&total, total, value.as.integer);
  values->overflowed |= overflows;
  return overflows ? ALI_NULL : ALI_INTEGER (total);
}

static AliValue
mean (AliStep *step, AliValues *values)
{
  guint32 n;
  long double total = add_up (values, &n);

  return ALI_REAL ((double) (total / n));
}

static AliValue
deviation (AliStep *step, AliValues *values)
{
  double middle = mean (step, values).as.real, squares = 0;
  guint32 n = 0;

  for (AliValue value; next (values, &value); n++)
    squares += pow (ali_value_to_real (value) - middle, 2);
  return n > 1 ? ALI_REAL (sqrt (squares / (n - 1))) : ALI_NULL;
}

/* The keys from @low to @high, among which is the lower of the middle ones. */
typedef struct
{
  guint64 low, high;
  guint32 count, n_below;
} Bracket;

static guint64
get_key (AliValue value)
{
  return ali_sort_key_from_real (ali_value_to_real (value));
}

static void
narrow (Bracket *bracket, AliValues *values, guint shift)
{
  g_autofree guint32 *counts = g_new0 (guint32, 1 << DIGIT_BITS);
  guint32 n = 0;
  guint64 digit = 0;

  for (AliValue value; next (values, &value); n++)
    if (get_key (value) >= bracket->low && get_key (value) <= bracket->high)
      counts[(get_key (value) - bracket->low) >> shift]++;
  while (digit + 1 < 1 << DIGIT_BITS && bracket->n_below + counts[digit] < (n + 1) / 2)
    bracket->n_below += counts[digit++];
  bracket->low += digit << shift;
  bracket->high = bracket->low + ((1ULL << shift) - 1);
  bracket->count = counts[digit];
}

static AliValue
median (AliStep *step, AliValues *values)
{
  Bracket bracket = { 0, G_MAXUINT64, values->rows->count };
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 next_above = G_MAXUINT64;
  guint32 n = 0, n_within = 0;
  double sum = 0;

  for (guint shift = 64; shift > 0 && bracket.count > MOST_SORTED; shift -= DIGIT_BITS)
    narrow (&bracket, values, shift - DIGIT_BITS);
  for (AliValue value; next (values, &value); n++)
    if (get_key (value) > bracket.high)
      next_above = MIN (next_above, get_key (value));
    else if (get_key (value) >= bracket.low && n_within++ < MOST_SORTED) /* any more than that are all the same */
      g_array_append_vals (keys, &(guint64){ get_key (value) }, 1);
  if (n_within == 0)
    return ALI_NULL;
  ali_sort_keys ((guint64 *) keys->data, NULL, keys->len);
  for (guint32 twice = n - 1; twice <= n; twice++)
    {
      guint32 place = twice / 2 - bracket.n_below;

      sum += ali_sort_key_to_real (place < n_within ? g_array_index (keys, guint64, MIN (place, keys->len - 1))
                                                    : next_above) /
             2;
    }
  return ALI_REAL (sum);
}

static AliValue
find_extreme (AliStep *step, AliValues *values, int sign)
{
  g_autoptr (GString) text = g_string_new (NULL);
  AliValue best = ALI_NULL;

  for (AliValue value; next (values, &value);)
    if (best.type == ALI_VALUE_NULL || ali_step_compare (step, value, best) * sign > 0)
      best = value.type == ALI_VALUE_TEXT ? ALI_TEXT (g_string_assign (text, value.as.text)->str) : value;
  return best.type == ALI_VALUE_TEXT ? ALI_TEXT (g_string_chunk_insert_const (step->texts, best.as.text)) : best;
}

static AliValue
minimum (AliStep *step, AliValues *values)
{
  return find_extreme (step, values, -1);
}

static AliValue
maximum (AliStep *step, AliValues *values)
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

static gboolean
refresh (AliStep *step, const AliRowSource *source, gboolean *overflowed)
{
  AliValues values = { step, source, source->get_rows (source->owner), &ali_step_operand (step, 0)->result };
  AliValue value = step->function->aggregate (step, &values);

  *overflowed |= values.overflowed;
  if (value.type == ALI_VALUE_REAL && isnan (value.as.real))
    value = ALI_NULL;
  if (ali_value_equal (value, ali_batch_get (&step->result, 0)))
    return FALSE;
  ali_step_fill (step, value);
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
