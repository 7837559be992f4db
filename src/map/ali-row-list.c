#include "map/ali-row-list.h"

#include "base/ali-sort.h"
#include "map/ali-query.h"
#include "map/ali-vector-layer.h"
#include "table/ali-scan.h"
#include "table/ali-search.h"
#include "table/ali-statistics.h"

constexpr int HEAD_ROWS = 512; /* sorted at once */
constexpr int MAX_CANDIDATES = 8 * HEAD_ROWS;
constexpr int N_LOSERS = 262139;

struct _AliRowList
{
  AliBitset *rows;
  AliColumn *sort;
  gboolean descending;
  guint32 *sorted, n_sorted;
  guint32 last_position, last_row; /* without a sort, the next row is found from the last one */
};

static AliBitset *
find_rows (AliFeatureLayer *layer, const AliRowQuery *query)
{
  const AliBitset *present = ali_feature_layer_get_present (layer);
  AliBitset *rows;

  switch (query->mode)
    {
    case ALI_ROWS_SHOWN:
      return ali_query_all (layer);
    case ALI_ROWS_SELECTED:
      return ali_bitset_copy (ali_feature_layer_get_selection (layer));
    case ALI_ROWS_VISIBLE:
      return ali_query_intersecting (layer, query->view);
    case ALI_ROWS_EDITED:
      rows = ali_feature_layer_list_unsaved (layer);
      ali_bitset_intersect (rows, present);
      return rows;
    default:
      return ali_bitset_copy (present);
    }
}

static void
reverse (guint32 *rows, guint32 n_rows)
{
  for (guint32 i = 0; i < n_rows / 2; i++)
    {
      guint32 row = rows[i];

      rows[i] = rows[n_rows - 1 - i];
      rows[n_rows - 1 - i] = row;
    }
}

/* Reversing before as well as after keeps ties in order. */
static void
sort_rows (const AliRowList *self, guint32 *rows, guint32 n_rows)
{
  if (self->descending)
    reverse (rows, n_rows);
  ali_statistics_sort_rows (self->sort, rows, n_rows);
  if (self->descending)
    reverse (rows, n_rows);
}

static inline gboolean
is_less (AliValue a, AliValue b)
{
  if (a.type == ALI_VALUE_NULL || b.type == ALI_VALUE_NULL)
    return b.type != ALI_VALUE_NULL;
  if (a.type == ALI_VALUE_TEXT)
    return g_utf8_collate (a.as.text, b.as.text) < 0;
  return a.type == ALI_VALUE_REAL ? a.as.real < b.as.real : a.as.integer < b.as.integer;
}

/* One pass keeps the rows that beat the last of the best so far. That bar only rises, so a text that has lost, known
 * by its address, need not be collated again. */
static void
sort_head (AliRowList *self)
{
  AliScan scan = { self->sort, self->rows };
  g_autofree const char **losers = g_new0 (const char *, N_LOSERS);
  guint32 *candidates = g_new (guint32, MAX_CANDIDATES), n = 0;
  gboolean has_bar = FALSE, descending = self->descending;
  AliValue bar = ALI_NULL;

  ALI_SCAN_FOREACH (i, scan)
    {
      AliValue value = ali_batch_get (&scan.batch, i);
      const char **loser = value.type == ALI_VALUE_TEXT ? &losers[GPOINTER_TO_SIZE (value.as.text) % N_LOSERS] : NULL;

      if (loser != NULL && *loser == value.as.text)
        continue;
      if (!has_bar || (descending ? is_less (bar, value) : is_less (value, bar)))
        candidates[n++] = scan.first + i;
      else if (loser != NULL)
        *loser = value.as.text;
      if (n == MAX_CANDIDATES)
        {
          sort_rows (self, candidates, n);
          n = HEAD_ROWS;
          bar = ali_column_get (self->sort, candidates[n - 1]);
          has_bar = TRUE;
        }
    }
  sort_rows (self, candidates, n);
  self->sorted = candidates;
  self->n_sorted = has_bar ? HEAD_ROWS : n;
}

/* The head stays as it has been shown, even if its values have been edited since. */
static void
sort_rest (AliRowList *self)
{
  g_autoptr (AliBitset) rest = ali_bitset_copy (self->rows);
  guint32 n_head = self->n_sorted;

  for (guint32 i = 0; i < n_head; i++)
    ali_bitset_put (rest, self->sorted[i], FALSE);
  self->sorted = g_renew (guint32, self->sorted, self->rows->count);
  ALI_BITSET_FOREACH (row, rest)
    self->sorted[self->n_sorted++] = row;
  sort_rows (self, self->sorted + n_head, rest->count);
}

AliRowList *
ali_row_list_new (AliFeatureLayer *layer, const AliRowQuery *query)
{
  AliRowList *self = g_new0 (AliRowList, 1);

  self->rows = find_rows (layer, query);
  if (query->search != NULL && query->search[0] != '\0')
    ali_search_narrow (ali_feature_layer_get_table (layer), query->search, self->rows);
  self->last_row = ali_bitset_next (self->rows, 0);
  if (query->sort != NULL)
    {
      self->sort = ali_column_ref (query->sort);
      self->descending = query->descending;
      sort_head (self);
    }
  return self;
}

void
ali_row_list_free (AliRowList *self)
{
  ali_bitset_free (self->rows);
  g_clear_pointer (&self->sort, ali_column_unref);
  g_free (self->sorted);
  g_free (self);
}

const AliBitset *
ali_row_list_get_rows (const AliRowList *self)
{
  return self->rows;
}

guint32
ali_row_list_count (const AliRowList *self)
{
  return self->rows->count;
}

guint32
ali_row_list_get (AliRowList *self, guint32 position)
{
  g_return_val_if_fail (position < self->rows->count, 0);

  if (self->sort != NULL)
    {
      if (position >= self->n_sorted)
        sort_rest (self);
      return self->sorted[position];
    }
  if (self->rows->count == self->rows->size)
    return position;
  if (position == self->last_position + 1)
    self->last_row = ali_bitset_next (self->rows, self->last_row + 1);
  else if (position != self->last_position)
    self->last_row = ali_bitset_nth (self->rows, position);
  self->last_position = position;
  return self->last_row;
}

GArray *
ali_row_list_slice (AliRowList *self, guint32 start, guint32 count)
{
  guint32 n_rows = MIN (count, self->rows->count - MIN (start, self->rows->count));
  GArray *rows = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), n_rows);

  for (guint32 i = 0; i < n_rows; i++)
    g_array_index (rows, guint32, i) = ali_row_list_get (self, start + i);
  return rows;
}

static guint32
count_before (const AliBitset *rows, guint32 row)
{
  guint32 count = __builtin_popcount (rows->words[row / 32] & ((1U << row % 32) - 1));

  for (guint32 i = 0; i < row / 32; i++)
    count += __builtin_popcount (rows->words[i]);
  return count;
}

gboolean
ali_row_list_find_any (AliRowList *self, const AliBitset *rows, guint32 *position)
{
  g_autoptr (AliBitset) both = NULL;

  g_return_val_if_fail (rows->size >= self->rows->size, FALSE);

  both = ali_bitset_copy (self->rows);
  ali_bitset_intersect (both, rows);
  if (both->count == 0)
    return FALSE;
  *position = self->sort == NULL ? count_before (self->rows, ali_bitset_next (both, 0)) : 0;
  while (!ali_bitset_has (both, ali_row_list_get (self, *position)))
    ++*position;
  return TRUE;
}

gboolean
ali_row_list_find (AliRowList *self, guint32 row, guint32 *position)
{
  g_autoptr (AliBitset) rows = ali_bitset_new (MAX (self->rows->size, row + 1));

  ali_bitset_put (rows, row, TRUE);
  return ali_row_list_find_any (self, rows, position);
}
