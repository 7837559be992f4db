#include "table/ali-expression.h"

#include "table/ali-lexer.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/ali-error.h"
#include "base/ali-parallel.h"
#include "table/ali-step.h"

constexpr int ROWS_IN_A_SHARE =
    128 * ALI_BATCH_SIZE; /* whole words of a bit set, so that threads write none in common */

struct _AliExpression
{
  char *text;
  GPtrArray *steps;
  AliRowSource source;
  GStringChunk *kept;
  gboolean overflowed;
};

static GPtrArray *
parse (const char *text, const AliTable *table, gboolean is_condition, AliTextRange *place, GError **error)
{
  g_autoptr (GPtrArray) steps = ali_steps_parse (text, table, place, error);

  if (steps == NULL || !is_condition || ali_steps_last (steps)->result.type == ALI_VALUE_BOOLEAN)
    return g_steal_pointer (&steps);
  *place = (AliTextRange){ 0, strlen (text) };
  return ali_fail_null (error, ALI_ERROR_INVALID,
                        _ ("“%s” is not a condition. Compare it with something, as in height > 10."), text);
}

gboolean
ali_expression_check (const char *text, const AliTable *table, gboolean is_condition, AliTextRange *place,
                      GError **error)
{
  g_autoptr (GPtrArray) steps = parse (text, table, is_condition, place, error);

  return steps != NULL;
}

static AliExpression *
expression_new (const char *text, const AliTable *table, gboolean is_condition, GError **error)
{
  AliTextRange place;
  GPtrArray *steps = parse (text, table, is_condition, &place, error);
  AliExpression *self;

  if (steps == NULL)
    {
      if (place.start > 0)
        g_prefix_error (error, _ ("At character %ld: "), g_utf8_pointer_to_offset (text, text + place.start) + 1);
      return NULL;
    }
  self = g_new (AliExpression, 1);
  *self = (AliExpression){ g_strdup (text), steps, table->source, g_string_chunk_new (256) };
  ali_expression_refresh (self);
  return self;
}

AliExpression *
ali_expression_new (const char *text, const AliTable *table, GError **error)
{
  return expression_new (text, table, FALSE, error);
}

AliExpression *
ali_expression_new_condition (const char *text, const AliTable *table, GError **error)
{
  return expression_new (text, table, TRUE, error);
}

void
ali_expression_free (AliExpression *self)
{
  g_free (self->text);
  g_ptr_array_unref (self->steps);
  g_string_chunk_free (self->kept);
  g_free (self);
}

const char *
ali_expression_get_text (const AliExpression *self)
{
  return self->text;
}

AliValueType
ali_expression_get_value_type (const AliExpression *self)
{
  return ali_steps_last (self->steps)->result.type;
}

AliFieldType
ali_expression_get_field_type (const AliExpression *self)
{
  static const AliFieldType types[] = { ALI_FIELD_TEXT, ALI_FIELD_BOOLEAN, ALI_FIELD_INTEGER, ALI_FIELD_REAL,
                                        ALI_FIELD_TEXT };
  const AliStep *last = ali_steps_last (self->steps);

  return ali_step_is_moment (last) ? last->form : types[last->result.type];
}

static gboolean
reads_geometry (const GPtrArray *steps)
{
  for (guint i = 0; steps != NULL && i < steps->len; i++)
    {
      const AliStep *step = g_ptr_array_index (steps, i);

      if ((step->kind == ALI_STEP_PROPERTY && step->property != ALI_PROPERTY_ID) || reads_geometry (step->aggregated))
        return TRUE;
    }
  return FALSE;
}

gboolean
ali_expression_reads_geometry (const AliExpression *self)
{
  return reads_geometry (self->steps);
}

gboolean
ali_expression_refresh (AliExpression *self)
{
  return ali_steps_aggregate (self->steps, &self->source, &self->overflowed);
}

static gboolean
read_the_same (const GPtrArray *first, const GPtrArray *second)
{
  gboolean same = first->len == second->len;

  for (guint i = 0; same && i < first->len; i++)
    {
      const AliStep *a = g_ptr_array_index (first, i), *b = g_ptr_array_index (second, i);

      same = a->kind == b->kind && a->column == b->column &&
             (a->aggregated == NULL || read_the_same (a->aggregated, b->aggregated));
    }
  return same;
}

gboolean
ali_expression_fits (const AliExpression *self, const AliTable *table)
{
  AliTextRange place;
  g_autoptr (GPtrArray) again = ali_steps_parse (self->text, table, &place, NULL);

  return again != NULL && read_the_same (self->steps, again);
}

gboolean
ali_expression_equal (const AliExpression *a, const AliExpression *b)
{
  return g_str_equal (a->text, b->text) && read_the_same (a->steps, b->steps);
}

const AliBatch *
ali_expression_evaluate (AliExpression *self, guint32 first, guint count)
{
  self->overflowed |= !ali_steps_run (self->steps, &self->source, first, count);
  return &ali_steps_last (self->steps)->result;
}

AliValue
ali_expression_keep (AliExpression *self, AliValue value)
{
  return value.type == ALI_VALUE_TEXT ? ALI_TEXT (g_string_chunk_insert_const (self->kept, value.as.text)) : value;
}

gboolean
ali_expression_check_overflow (AliExpression *self, GError **error)
{
  if (!self->overflowed)
    return TRUE;
  self->overflowed = FALSE;
  return ali_fail (error, ALI_ERROR_INVALID,
                   _ ("“%s” gives a whole number that is too large. Multiply by 1.0 first to work with real numbers."),
                   self->text);
}

void
ali_expression_match (AliExpression *self, guint32 first, guint32 end, AliBitset *matches)
{
  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (self, first, count);

      for (guint i = 0; i < count; i++)
        ali_bitset_put (matches, first + i, batch->present[i] & (batch->cells[i].integer != 0));
    }
}

typedef struct
{
  const AliExpression *expression;
  AliBitset *matches;
  gint count, overflowed;
} Matching;

static void
match_share (guint share, gpointer data)
{
  Matching *matching = data;
  g_autoptr (GPtrArray) steps = ali_steps_copy (matching->expression->steps);
  AliExpression own = { .steps = steps, .source = matching->expression->source };
  AliBitset matches = { matching->matches->size, 0, matching->matches->words };

  ali_expression_match (&own, share * ROWS_IN_A_SHARE, MIN ((share + 1) * ROWS_IN_A_SHARE, matches.size), &matches);
  g_atomic_int_add (&matching->count, matches.count);
  g_atomic_int_add (&matching->overflowed, own.overflowed);
}

AliBitset *
ali_expression_match_all (AliExpression *self, guint32 n_rows, GError **error)
{
  g_autoptr (AliBitset) matches = ali_bitset_new (n_rows);
  Matching matching = { self, matches };

  ali_parallel_for ((n_rows + ROWS_IN_A_SHARE - 1) / ROWS_IN_A_SHARE, match_share, &matching);
  matches->count = matching.count;
  self->overflowed |= matching.overflowed > 0;
  return ali_expression_check_overflow (self, error) ? g_steal_pointer (&matches) : NULL;
}

char *
ali_expression_quote_field (const char *name)
{
  GString *quoted = g_string_new (name);

  if (!g_regex_match_simple ("^(?!(and|or|not|is|null|true|false|case)\\z)[a-z_][a-z_0-9]*\\z", name, G_REGEX_CASELESS,
                             0))
    {
      g_string_replace (quoted, "\"", "\"\"", 0);
      g_string_append_c (g_string_prepend_c (quoted, '"'), '"');
    }
  return g_string_free (quoted, FALSE);
}

char *
ali_expression_follow_names (const char *text, const AliTable *table, const GPtrArray *names)
{
  g_autoptr (GString) token = g_string_new (NULL), result = g_string_new (NULL);
  AliLexer lexer = { .rest = text, .token = token };
  const char *copied = text;
  guint position;

  while (text != NULL && ali_lexer_advance (&lexer, NULL) && lexer.kind != ALI_TOKEN_END)
    {
      gboolean is_name = lexer.kind == ALI_TOKEN_QUOTED_FIELD ||
                         (lexer.kind == ALI_TOKEN_WORD && lexer.rest[strspn (lexer.rest, " ")] != '(');
      g_autofree char *quoted = NULL;

      if (!is_name || !g_ptr_array_find (table->columns, ali_table_find (table, token->str, NULL), &position) ||
          g_str_equal (ali_table_field (table, position)->name, names->pdata[position]))
        continue;
      quoted = ali_expression_quote_field (names->pdata[position]);
      g_string_append (g_string_append_len (result, copied, lexer.start - copied), quoted);
      copied = lexer.rest;
    }
  return copied != text ? g_strconcat (result->str, copied, NULL) : NULL;
}
