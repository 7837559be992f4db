#include "table/ali-vocabulary.h"

#include <string.h>

#include "table/ali-function.h"
#include "table/ali-lexer.h"
#include "table/ali-operator.h"
#include "table/ali-statistics.h"

constexpr int MAX_CORRECTED_BYTES = 64;
constexpr int MAX_SAMPLED_ROWS = 100000; /* values are looked for at each keystroke */

static const char *const keywords[] = { "AND",     "OR",   "NOT",  "IN",   "IS",   "NULL", "LIKE", "ILIKE",
                                        "BETWEEN", "CASE", "WHEN", "THEN", "ELSE", "END",  "true", "false" };

const char *
ali_property_get_name (AliProperty property)
{
  static const char *const names[] = { "$area", "$length", "$perimeter", "$x", "$y", "$id" };

  return names[property];
}

static void
clear_completion (gpointer data)
{
  g_free (((AliCompletion *) data)->text);
  g_free (((AliCompletion *) data)->detail);
}

static GArray *
list_new (void)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (AliCompletion));

  g_array_set_clear_func (list, clear_completion);
  return list;
}

/* Takes over @text. */
static void
add (GArray *list, char *text, const char *detail)
{
  g_array_append_vals (list, &(AliCompletion){ text, g_strdup (detail) }, 1);
}

static void
add_fields (GArray *list, const AliTable *table)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    add (list, ali_expression_quote_field (ali_table_field (table, i)->name),
         ali_field_type_get_name (ali_table_field (table, i)->type));
  for (AliProperty property = 0; table->source.owner != NULL && property < ALI_N_PROPERTIES; property++)
    add (list, g_strdup (ali_property_get_name (property)),
         ali_field_type_get_name (property == ALI_PROPERTY_ID ? ALI_FIELD_INTEGER : ALI_FIELD_REAL));
}

static void
add_functions (GArray *list)
{
  const AliFunction *function;

  for (AliOperator i = ALI_OPERATOR_ABS; i <= ALI_OPERATOR_LN; i++)
    if (ali_function_find (ali_operator_get_spelling (i), 0) == NULL)
      add (list, g_strconcat (ali_operator_get_spelling (i), "(", NULL), "number");
  for (guint i = 0; (function = ali_function_nth (i)) != NULL; i++)
    if (function->parameters != NULL)
      add (list, g_strconcat (function->name, "(", NULL), function->parameters);
}

/* Without quotes, bracket or case. */
static char *
get_bare (const char *text)
{
  return g_strstrip (g_strdelimit (g_utf8_casefold (text, -1), "\"(", ' '));
}

/* How many bytes have to be added, dropped, changed or swapped. */
static guint
count_slips (const char *a, const char *b)
{
  gsize n = MIN (strlen (a), MAX_CORRECTED_BYTES), m = MIN (strlen (b), MAX_CORRECTED_BYTES);
  guint slips[MAX_CORRECTED_BYTES + 1][MAX_CORRECTED_BYTES + 1] = { 0 };

  for (gsize i = 0; i <= n; i++)
    for (gsize j = 0; j <= m; j++)
      {
        slips[i][j] = i == 0 || j == 0 ? i + j
                                       : MIN (MIN (slips[i - 1][j], slips[i][j - 1]) + 1,
                                              slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
          slips[i][j] = MIN (slips[i][j], slips[i - 2][j - 2] + 1);
      }
  return slips[n][m];
}

char *
ali_vocabulary_find_nearest (const AliTable *table, const char *name, gboolean is_function)
{
  g_autoptr (GArray) list = list_new ();
  g_autofree char *typed = get_bare (name);
  guint fewest = strlen (typed) / 3 + 1;
  const char *nearest = NULL;

  if (is_function)
    add_functions (list);
  else
    add_fields (list, table);
  for (guint i = 0; i < list->len; i++)
    {
      const char *text = g_array_index (list, AliCompletion, i).text;
      g_autofree char *bare = get_bare (text);
      guint slips = count_slips (typed, bare);

      if (slips < fewest)
        {
          fewest = slips;
          nearest = text;
        }
    }
  return nearest != NULL ? g_strconcat (nearest, is_function ? ")" : "", NULL) : NULL;
}

static void
add_values (GArray *list, const AliTable *table, const AliColumn *column, const char *part, guint limit)
{
  const AliBitset *rows = table->source.get_rows (table->source.owner);
  g_autoptr (AliBitset) sample = ali_bitset_new (rows->size);
  g_autoptr (GArray) values = NULL;

  for (guint32 row = 0; row < rows->size; row += rows->size / MAX_SAMPLED_ROWS + 1)
    ali_bitset_put (sample, row, ali_bitset_has (rows, row));
  values = ali_statistics_commonest (column, sample, part, limit);
  for (guint i = 0; i < values->len; i++)
    {
      GString *text = g_string_new (g_array_index (values, AliValue, i).as.text);

      g_string_replace (text, "'", "''", 0);
      add (list, g_string_free (g_string_append_c (g_string_prepend_c (text, '\''), '\''), FALSE), "");
    }
}

/* Keeps those that contain @typed, and first those that begin with it. */
static void
add_words (GArray *list, const AliTable *table, const char *typed, gboolean only_fields, guint limit)
{
  g_autoptr (GArray) all = list_new ();
  g_autofree char *wanted = get_bare (typed);

  add_fields (all, table);
  for (gsize i = 0; !only_fields && i < G_N_ELEMENTS (keywords); i++)
    add (all, g_strdup (keywords[i]), "");
  if (!only_fields)
    add_functions (all);
  for (int pass = 0; pass < (strlen (wanted) > 2 ? 2 : 1); pass++)
    for (guint i = 0; i < all->len && list->len < limit; i++)
      {
        const AliCompletion *word = &g_array_index (all, AliCompletion, i);
        g_autofree char *bare = get_bare (word->text);
        const char *found = strstr (bare, wanted);

        if (found != NULL && (found == bare) == (pass == 0))
          add (list, g_strdup (word->text), word->detail);
      }
}

static gboolean
leads_to_value (const AliLexer *lexer)
{
  static const char *const leads[] = { "=", "<>", "!=", "<", "<=", ">", ">=", "(", ",", "IN", "NOT", "LIKE", "ILIKE" };

  for (gsize i = 0; i < G_N_ELEMENTS (leads); i++)
    if (ali_lexer_is (lexer, leads[i]))
      return TRUE;
  return FALSE;
}

GArray *
ali_vocabulary_complete (const AliTable *table, const char *text, gsize cursor, guint limit, AliTextRange *replaced)
{
  g_autofree char *before = g_strndup (text, cursor);
  g_autoptr (GString) token = g_string_new (NULL);
  AliLexer lexer = { .rest = before, .token = token };
  GArray *list = list_new ();
  const AliColumn *subject = NULL;
  gboolean wants_value = FALSE, is_closed;

  while ((is_closed = ali_lexer_advance (&lexer, NULL)) && lexer.kind != ALI_TOKEN_END &&
         (*lexer.rest != '\0' || lexer.kind == ALI_TOKEN_SYMBOL))
    {
      wants_value = leads_to_value (&lexer);
      if (!wants_value && lexer.kind != ALI_TOKEN_TEXT)
        subject = ali_table_find (table, token->str, NULL);
    }
  *replaced = (AliTextRange){ lexer.start - before, cursor + (!is_closed && text[cursor] == *lexer.start) };
  wants_value &=
      subject != NULL && table->source.owner != NULL && ali_column_get_value_type (subject) == ALI_VALUE_TEXT;
  if (wants_value && (lexer.kind == ALI_TOKEN_END || (lexer.kind == ALI_TOKEN_TEXT && !is_closed)))
    add_values (list, table, subject, token->str, limit);
  else if (lexer.kind == ALI_TOKEN_WORD || (lexer.kind == ALI_TOKEN_QUOTED_FIELD && !is_closed) ||
           (cursor == 0 && text[0] == '\0'))
    add_words (list, table, token->str, lexer.kind != ALI_TOKEN_WORD, limit);
  return list;
}
