#include "table/ali-search.h"

#include "base/ali-parallel.h"

enum
{
  BLOCK_ROWS = 128 * ALI_BATCH_SIZE, /* whole words of a bit set, so that no two threads share one */
  N_VERDICTS = 1021
};

typedef struct
{
  const AliTable *table;
  const char *folded;
  AliValue number; /* NULL unless the text reads as one */
  AliBitset *found;
} Search;

/* Equal texts of a column have one address, so most need no second look. */
typedef struct
{
  const char *text;
  gboolean matches;
} Verdict;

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
text_matches (const Search *search, const char *text, Verdict *verdicts)
{
  Verdict *verdict = &verdicts[GPOINTER_TO_SIZE (text) % N_VERDICTS];

  if (verdict->text != text)
    {
      g_autofree char *folded = fold (text);

      *verdict = (Verdict){ text, folded != NULL && strstr (folded, search->folded) != NULL };
    }
  return verdict->matches;
}

/* A cloud's scaled coordinates differ from what is written in their last bit. */
static gboolean
number_matches (AliValue wanted, AliValue value)
{
  if (wanted.type == ALI_VALUE_INTEGER && value.type == ALI_VALUE_INTEGER)
    return wanted.as.integer == value.as.integer;
  return ABS (ali_value_to_real (value) - ali_value_to_real (wanted)) <= ABS (ali_value_to_real (wanted)) * 1e-15;
}

static void
search_block (guint block, gpointer data)
{
  const Search *search = data;
  guint32 end = MIN ((block + 1) * BLOCK_ROWS, search->found->size);
  Verdict verdicts[N_VERDICTS] = { 0 };
  AliBatch batch;

  for (guint i = 0; i < ali_table_n_columns (search->table); i++)
    {
      const AliColumn *column = ali_table_column (search->table, i);
      AliValueType type = ali_column_get_value_type (column);

      if (type == ALI_VALUE_BOOLEAN || (type != ALI_VALUE_TEXT && search->number.type == ALI_VALUE_NULL))
        continue;
      for (guint32 first = block * BLOCK_ROWS; first < end; first += ALI_BATCH_SIZE)
        {
          guint count = MIN (end - first, ALI_BATCH_SIZE);

          ali_column_read (column, first, count, &batch);
          for (guint j = 0; j < count; j++)
            if (batch.present[j] &&
                (type == ALI_VALUE_TEXT ? text_matches (search, batch.cells[j].text, verdicts)
                                        : number_matches (search->number, ali_batch_get (&batch, j))))
              search->found->words[(first + j) / 32] |= 1U << j % 32;
        }
    }
}

void
ali_search_narrow (const AliTable *table, const char *text, AliBitset *rows)
{
  g_autofree char *folded = fold (text);
  g_autoptr (AliBitset) found = ali_bitset_new (rows->size);
  Search search = { table, folded, .found = found };

  if (!ali_value_parse_number (text, &search.number))
    search.number = ALI_NULL;
  ali_parallel_for ((rows->size + BLOCK_ROWS - 1) / BLOCK_ROWS, search_block, &search);
  ali_bitset_intersect (rows, found);
}
