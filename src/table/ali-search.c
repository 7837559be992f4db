#include "table/ali-search.h"

#include "base/ali-parallel.h"

constexpr int BLOCK_ROWS = 128 * ALI_BATCH_SIZE; /* whole words of a bit set, so that no two threads share one */
constexpr int N_REMEMBERED = 262139;

typedef struct
{
  const AliTable *table;
  char *folded;
  AliValue number; /* NULL unless the text reads as one */
  AliBitset *found;

  /* Equal texts of a column have one address, so most need no second look. The threads share these. */
  gconstpointer *hits, *misses;
} Search;

static char *
fold (const char *text)
{
  g_autofree char *folded = NULL;

  if (g_str_is_ascii (text))
    return g_ascii_strdown (text, -1);
  folded = g_utf8_casefold (text, -1);
  return g_utf8_normalize (folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

static gboolean
text_matches (const Search *search, const char *text)
{
  gsize slot = GPOINTER_TO_SIZE (text) % N_REMEMBERED;
  g_autofree char *folded = NULL;
  gboolean matches;

  if (g_atomic_pointer_get (&search->misses[slot]) == text)
    return FALSE;
  if (g_atomic_pointer_get (&search->hits[slot]) == text)
    return TRUE;
  folded = fold (text);
  matches = folded != NULL && strstr (folded, search->folded) != NULL;
  g_atomic_pointer_set (matches ? &search->hits[slot] : &search->misses[slot], text);
  return matches;
}

/* A number that has been worked out may differ from what is typed in its last bit. */
static gboolean
number_matches (AliValue wanted, AliValue value)
{
  if (wanted.type == ALI_VALUE_INTEGER && value.type == ALI_VALUE_INTEGER)
    return wanted.as.integer == value.as.integer;
  return ABS (ali_value_to_real (value) - ali_value_to_real (wanted)) <= ABS (ali_value_to_real (wanted)) * 1e-15;
}

static void
search_rows (const Search *search, guint32 start, guint32 end, AliCellFunc func, gpointer data)
{
  AliBatch batch;

  for (guint i = 0; i < ali_table_n_columns (search->table); i++)
    {
      const AliColumn *column = ali_table_column (search->table, i);
      AliValueType type = ali_column_get_value_type (column);

      if (type == ALI_VALUE_BOOLEAN || (type != ALI_VALUE_TEXT && search->number.type == ALI_VALUE_NULL))
        continue;
      for (guint32 first = start; first < end; first += ALI_BATCH_SIZE)
        {
          guint count = MIN (end - first, ALI_BATCH_SIZE);

          ali_column_read (column, first, count, &batch);
          for (guint j = 0; j < count; j++)
            if (batch.present[j] &&
                (type == ALI_VALUE_TEXT ? text_matches (search, batch.cells[j].text)
                                        : number_matches (search->number, ali_batch_get (&batch, j))))
              func (column, first + j, data);
        }
    }
}

static Search
begin_search (const AliTable *table, const char *text)
{
  Search search = { table, fold (text), .hits = g_new0 (gconstpointer, N_REMEMBERED),
                    .misses = g_new0 (gconstpointer, N_REMEMBERED) };

  if (!ali_value_parse_number (text, &search.number))
    search.number = ALI_NULL;
  return search;
}

static void
end_search (Search *search)
{
  g_free (search->folded);
  g_free ((gpointer) search->hits);
  g_free ((gpointer) search->misses);
}

static void
mark_row (const AliColumn *column, guint32 row, gpointer found)
{
  ((AliBitset *) found)->words[row / 32] |= 1U << row % 32;
}

static void
search_block (guint block, gpointer data)
{
  const Search *search = data;

  search_rows (search, block * BLOCK_ROWS, MIN ((block + 1) * BLOCK_ROWS, search->found->size), mark_row,
               search->found);
}

void
ali_search_narrow (const AliTable *table, const char *text, AliBitset *rows)
{
  g_autoptr (AliBitset) found = ali_bitset_new (rows->size);
  Search search = begin_search (table, text);

  search.found = found;
  ali_parallel_for ((rows->size + BLOCK_ROWS - 1) / BLOCK_ROWS, search_block, &search);
  ali_bitset_intersect (rows, found);
  end_search (&search);
}

void
ali_search_cells (const AliTable *table, const char *text, guint32 first, guint32 end, AliCellFunc func, gpointer data)
{
  Search search = begin_search (table, text);

  search_rows (&search, first, end, func, data);
  end_search (&search);
}
