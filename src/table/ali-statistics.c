#include "table/ali-statistics.h"

#include <math.h>

/* A field with more different values is no list to choose from. */
constexpr int MAX_TALLIES = 20000;

constexpr guint32 MOST_FOR_A_USUAL_RANGE = 100000;

/* What the threads that go through the rows have found so far. */
typedef struct
{
  AliExpression *expression;
  const AliBitset *rows;
  gint is_over; /* atomic */

  double least, greatest;
  GHashTable *seen;
  AliValue *found;
  guint n_found, limit;
} Survey;

G_LOCK_DEFINE_STATIC (surveys);

static void
find_null (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  Survey *survey = data;

  for (; first < end && !g_atomic_int_get (&survey->is_over); first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const guint8 *present = ali_expression_evaluate (own, first, count)->present;

      for (const guint8 *at = present; (at = memchr (at, 0, present + count - at)) != NULL; at++)
        if (ali_bitset_has (survey->rows, first + (at - present)))
          g_atomic_int_set (&survey->is_over, TRUE);
    }
}

gboolean
ali_statistics_has_null (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end)
{
  const AliColumn *column = ali_expression_get_column (expression);
  Survey survey = { expression, rows };

  if (column == NULL || !ali_column_is_external (column) || !ali_column_get_field (column)->required)
    ali_expression_share_out (expression, first, end, find_null, &survey);
  return survey.is_over;
}

static void
find_range (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  Survey *survey = data;
  double low = INFINITY, high = -INFINITY;

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (own, first, count);

      for (guint i = 0; i < count; i++)
        {
          double real = ali_value_to_real ((AliValue){ batch->type, batch->cells[i] });

          if ((real < low || real > high) && batch->present[i] && isfinite (real) &&
              ali_bitset_has (survey->rows, first + i))
            {
              low = MIN (low, real);
              high = MAX (high, real);
            }
        }
    }
  G_LOCK (surveys);
  survey->least = MIN (survey->least, low);
  survey->greatest = MAX (survey->greatest, high);
  G_UNLOCK (surveys);
}

gboolean
ali_statistics_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest)
{
  const AliColumn *column = ali_expression_get_column (numbers);
  Survey survey = { numbers, rows, .least = INFINITY, .greatest = -INFINITY };

  if (column != NULL && rows->count == rows->size && ali_column_get_range (column, least, greatest))
    return TRUE;
  ali_expression_share_out (numbers, 0, rows->size, find_range, &survey);
  *least = survey.least;
  *greatest = survey.greatest;
  return *least <= *greatest;
}

guint64 *
ali_statistics_sample (AliExpression *numbers, const AliBitset *rows, guint32 most, gsize *n_keys)
{
  guint32 stride = (rows->count / most + 1) * ALI_BATCH_SIZE;
  guint64 *keys = g_new (guint64, MIN (rows->count, (gsize) (rows->size / stride + 1) * ALI_BATCH_SIZE) + 1);

  *n_keys = 0;
  for (guint32 first = 0; first < rows->size; first += stride)
    {
      guint count = MIN (rows->size - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (numbers, first, count);

      for (guint i = 0; i < count; i++)
        if (batch->present[i] && ali_bitset_has (rows, first + i))
          keys[(*n_keys)++] = ali_statistics_key (ali_batch_get (batch, i));
    }
  return keys;
}

gboolean
ali_statistics_usual_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest)
{
  AliValueType type = ali_expression_get_value_type (numbers);
  gsize n_keys;
  g_autofree guint64 *keys = ali_statistics_sample (numbers, rows, MOST_FOR_A_USUAL_RANGE, &n_keys);

  ali_sort_keys (keys, NULL, n_keys);
  *least = n_keys > 0 ? ali_value_to_real (ali_statistics_value (type, keys[n_keys / 100])) : 0;
  *greatest = n_keys > 0 ? ali_value_to_real (ali_statistics_value (type, keys[n_keys - 1 - n_keys / 100])) : 0;
  return (*least < *greatest && isfinite (*greatest - *least)) || ali_statistics_range (numbers, rows, least, greatest);
}

static int
compare_values (gconstpointer first, gconstpointer second)
{
  const AliValue *a = first, *b = second;

  if (a->type == ALI_VALUE_TEXT)
    return g_utf8_collate (a->as.text, b->as.text);
  return (ali_statistics_key (*a) > ali_statistics_key (*b)) - (ali_statistics_key (*a) < ali_statistics_key (*b));
}

static void
note_value (Survey *survey, AliValue value)
{
  G_LOCK (surveys);
  if (survey->n_found < survey->limit && !g_hash_table_contains (survey->seen, &value))
    {
      survey->found[survey->n_found] = ali_expression_keep (survey->expression, value);
      g_hash_table_add (survey->seen, &survey->found[survey->n_found++]);
    }
  else if (!g_hash_table_contains (survey->seen, &value))
    g_atomic_int_set (&survey->is_over, TRUE);
  G_UNLOCK (surveys);
}

/* Most values have been seen just before, so few need the lock. The address of a made text tells nothing. */
static void
find_distinct (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  Survey *survey = data;
  gboolean cells_tell =
      ali_expression_get_value_type (own) != ALI_VALUE_TEXT || ali_expression_get_column (own) != NULL;
  gint64 recent[1024];
  guint8 is_recent[1024] = { 0 };

  for (; first < end && !g_atomic_int_get (&survey->is_over); first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (own, first, count);

      for (guint i = 0; i < count; i++)
        {
          guint slot = (guint64) batch->cells[i].integer * 0x9e3779b97f4a7c15U >> 54;

          if ((is_recent[slot] && recent[slot] == batch->cells[i].integer) || !batch->present[i] ||
              !ali_bitset_has (survey->rows, first + i))
            continue;
          note_value (survey, ali_batch_get (batch, i));
          recent[slot] = batch->cells[i].integer;
          is_recent[slot] = cells_tell;
        }
    }
}

GArray *
ali_statistics_distinct (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end, guint limit)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (AliValue));
  g_autoptr (GHashTable) seen = ali_value_map_new ();
  g_autofree AliValue *found = g_new (AliValue, limit);
  Survey survey = { expression, rows, .seen = seen, .found = found, .limit = limit };

  ali_expression_share_out (expression, first, end, find_distinct, &survey);
  if (survey.is_over)
    return NULL;
  g_array_append_vals (values, found, survey.n_found);
  g_array_sort (values, compare_values);
  return g_steal_pointer (&values);
}

typedef struct
{
  AliValue value; /* first, as the key of the table that counts */
  guint32 count;
} Tally;

static int
compare_tallies (gconstpointer first, gconstpointer second)
{
  const Tally *a = *(Tally *const *) first, *b = *(Tally *const *) second;

  return (a->count < b->count) - (a->count > b->count);
}

GArray *
ali_statistics_commonest (const AliColumn *column, const AliBitset *rows, const char *part, guint limit)
{
  g_autoptr (GHashTable) seen = ali_value_map_new ();
  g_autoptr (GPtrArray) tallies = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *wanted = g_utf8_casefold (part, -1);
  GArray *values = g_array_new (FALSE, FALSE, sizeof (AliValue));
  guint32 stride = ali_column_is_external (column) ? rows->count / MAX_TALLIES + 1 : 1;

  for (guint32 row = ali_bitset_next (rows, 0); row < rows->size; row = ali_bitset_next (rows, row + stride))
    {
      Tally fresh = { ali_column_get (column, row), 1 }, *known = g_hash_table_lookup (seen, &fresh);

      if (known != NULL)
        known->count++;
      else if (fresh.value.type != ALI_VALUE_NULL && tallies->len < MAX_TALLIES)
        {
          g_ptr_array_add (tallies, g_memdup2 (&fresh, sizeof fresh));
          g_hash_table_add (seen, g_ptr_array_index (tallies, tallies->len - 1));
        }
    }
  g_ptr_array_sort (tallies, compare_tallies);
  for (guint i = 0; i < tallies->len && values->len < limit; i++)
    {
      const Tally *tally = g_ptr_array_index (tallies, i);
      g_autofree char *text = ali_value_to_string (tally->value), *folded = g_utf8_casefold (text, -1);

      if (strstr (folded, wanted) != NULL)
        g_array_append_val (values, tally->value);
    }
  return values;
}

typedef struct
{
  const char *text;
  char *collation_key;
} Word;

static int
compare_words (gconstpointer a, gconstpointer b)
{
  return strcmp (((const Word *) a)->collation_key, ((const Word *) b)->collation_key);
}

/* Maps each text, by its address, to its place in alphabetical order. */
static GHashTable *
rank_texts (const AliColumn *column, const guint32 *rows, guint32 n_rows)
{
  GHashTable *ranks = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) words = g_array_new (FALSE, FALSE, sizeof (Word));

  for (guint32 i = 0; i < n_rows; i++)
    {
      AliValue value = ali_column_get (column, rows[i]);

      if (value.type != ALI_VALUE_NULL && g_hash_table_add (ranks, (gpointer) value.as.text))
        g_array_append_vals (words, &(Word){ value.as.text, g_utf8_collate_key (value.as.text, -1) }, 1);
    }
  g_array_sort (words, compare_words);
  for (guint i = 0; i < words->len; i++)
    {
      Word *word = &g_array_index (words, Word, i);

      g_hash_table_insert (ranks, (gpointer) word->text, GUINT_TO_POINTER (i));
      g_free (word->collation_key);
    }
  return ranks;
}

void
ali_statistics_sort_rows (const AliColumn *column, guint32 *rows, guint32 n_rows)
{
  g_autoptr (GHashTable) ranks =
      ali_column_get_value_type (column) == ALI_VALUE_TEXT ? rank_texts (column, rows, n_rows) : NULL;
  g_autofree guint64 *keys = g_new (guint64, n_rows + 1);
  g_autofree guint32 *valued = g_new (guint32, n_rows + 1);
  guint32 n_null = 0, n_valued = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      AliValue value = ali_column_get (column, rows[i]);

      if (value.type == ALI_VALUE_NULL)
        rows[n_null++] = rows[i];
      else
        {
          keys[n_valued] = ranks != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (ranks, value.as.text))
                                         : ali_statistics_key (value);
          valued[n_valued++] = rows[i];
        }
    }
  ali_sort_keys (keys, valued, n_valued);
  memcpy (rows + n_null, valued, n_valued * sizeof *rows);
}
