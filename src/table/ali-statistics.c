#include "table/ali-statistics.h"

#include <math.h>

#include "base/ali-sort.h"

/* A field with more different values is no list to choose from. */
constexpr int MAX_TALLIES = 20000;

guint64
ali_statistics_key (AliValue value)
{
  return value.type == ALI_VALUE_REAL ? ali_sort_key_from_real (value.as.real)
                                      : ali_sort_key_from_integer (value.as.integer);
}

static AliValue
value_of_key (AliValueType type, guint64 key)
{
  return type == ALI_VALUE_REAL ? ALI_REAL (ali_sort_key_to_real (key)) : ALI_INTEGER (ali_sort_key_to_integer (key));
}

/* Yields an expression's values, one at a time, without the NULLs. */
typedef struct
{
  AliExpression *expression;
  const AliBitset *rows;
  guint32 row;
  const AliBatch *batch;
} Scan;

static inline gboolean
scan_next (Scan *scan, AliValue *value)
{
  while (scan->row < scan->rows->size)
    {
      guint slot = scan->row % ALI_BATCH_SIZE;

      if (slot == 0)
        scan->batch =
            ali_expression_evaluate (scan->expression, scan->row, MIN (scan->rows->size - scan->row, ALI_BATCH_SIZE));
      *value = ali_batch_get (scan->batch, slot);
      if (ali_bitset_has (scan->rows, scan->row++) && value->type != ALI_VALUE_NULL)
        return TRUE;
    }
  return FALSE;
}

gboolean
ali_statistics_has_null (AliExpression *expression, const AliBitset *rows)
{
  for (guint32 first = 0; first < rows->size; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (rows->size - first, ALI_BATCH_SIZE);
      const guint8 *present = ali_expression_evaluate (expression, first, count)->present;

      for (const guint8 *at = present; (at = memchr (at, 0, present + count - at)) != NULL; at++)
        if (ali_bitset_has (rows, first + (at - present)))
          return TRUE;
    }
  return FALSE;
}

gboolean
ali_statistics_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest)
{
  Scan scan = { .expression = numbers, .rows = rows };
  double low = INFINITY, high = -INFINITY;
  AliValue value;

  while (scan_next (&scan, &value))
    {
      double real = ali_value_to_real (value);

      if (isfinite (real))
        {
          low = MIN (low, real);
          high = MAX (high, real);
        }
    }
  *least = low;
  *greatest = high;
  return low <= high;
}

GArray *
ali_statistics_quantiles (AliExpression *numbers, const AliBitset *rows, guint n_classes)
{
  GArray *breaks = g_array_new (FALSE, FALSE, sizeof (AliValue));
  g_autofree guint64 *keys = g_new (guint64, rows->count + 1);
  Scan scan = { .expression = numbers, .rows = rows };
  gsize n_keys = 0, previous = 0;
  AliValue value;

  while (scan_next (&scan, &value))
    keys[n_keys++] = ali_statistics_key (value);
  ali_sort_keys (keys, NULL, n_keys);

  for (guint i = 1; i < n_classes; i++)
    {
      gsize place = MAX (n_keys * i / n_classes, previous);

      /* A break has to lie above the one before it, or its class would be empty. */
      while (place < n_keys && keys[place] == keys[previous])
        place++;
      if (place == n_keys)
        break;
      value = value_of_key (ali_expression_get_value_type (numbers), keys[place]);
      g_array_append_val (breaks, value);
      previous = place;
    }
  return breaks;
}

static int
compare_values (gconstpointer first, gconstpointer second)
{
  const AliValue *a = first, *b = second;

  if (a->type == ALI_VALUE_TEXT)
    return g_utf8_collate (a->as.text, b->as.text);
  return (ali_statistics_key (*a) > ali_statistics_key (*b)) - (ali_statistics_key (*a) < ali_statistics_key (*b));
}

GArray *
ali_statistics_distinct (AliExpression *expression, const AliBitset *rows, guint limit)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (AliValue));
  g_autoptr (GHashTable) seen = ali_value_map_new ();
  g_autofree AliValue *found = g_new (AliValue, limit);
  Scan scan = { .expression = expression, .rows = rows };
  guint n_found = 0;
  AliValue value;

  while (scan_next (&scan, &value))
    if (!g_hash_table_contains (seen, &value))
      {
        if (n_found == limit)
          return NULL;
        found[n_found] = ali_expression_keep (expression, value);
        g_hash_table_add (seen, &found[n_found++]);
      }
  g_array_append_vals (values, found, n_found);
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

  ALI_BITSET_FOREACH (row, rows)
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
