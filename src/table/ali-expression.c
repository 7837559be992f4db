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

AliExpression *
ali_expression_copy (const AliExpression *self)
{
  return g_memdup2 (
      &(AliExpression){ g_strdup (self->text), ali_steps_copy (self->steps), self->source, g_string_chunk_new (256) },
      sizeof (AliExpression));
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

const AliColumn *
ali_expression_get_column (const AliExpression *self)
{
  return ali_steps_last (self->steps)->kind == ALI_STEP_FIELD ? ali_steps_last (self->steps)->column : NULL;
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
  for (guint i = 0; i < self->steps->len; i++)
    {
      const AliStep *step = g_ptr_array_index (self->steps, i);

      if (step->column != NULL && !ali_column_check_read (step->column, error))
        return FALSE;
    }
  if (!self->overflowed)
    return TRUE;
  self->overflowed = FALSE;
  return ali_fail (error, ALI_ERROR_INVALID,
                   _ ("“%s” gives a whole number that is too large. Multiply by 1.0 first to work with real numbers."),
                   self->text);
}

typedef struct
{
  const AliExpression *expression;
  guint32 first, end;
  AliShareFunc func;
  gpointer data;
  gint overflowed;
} Sharing;

static void
run_share (guint number, gpointer data)
{
  Sharing *sharing = data;
  g_autoptr (AliExpression) own = ali_expression_copy (sharing->expression);
  guint32 start = (sharing->first / ROWS_IN_A_SHARE + number) * ROWS_IN_A_SHARE;

  sharing->func (own, MAX (start, sharing->first), MIN (start + ROWS_IN_A_SHARE, sharing->end), sharing->data);
  g_atomic_int_add (&sharing->overflowed, own->overflowed);
}

void
ali_expression_share_out (AliExpression *self, guint32 first, guint32 end, AliShareFunc func, gpointer data)
{
  Sharing sharing = { self, first, end, func, data };

  if (end <= first + ALI_BATCH_SIZE)
    func (self, first, end, data);
  else
    ali_parallel_for ((end - 1) / ROWS_IN_A_SHARE - first / ROWS_IN_A_SHARE + 1, run_share, &sharing);
  self->overflowed |= sharing.overflowed > 0;
}

/* A word at a time. */
static void
match_share (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  AliBitset *matches = data;
  gint gained = 0;

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (own, first, count);

      for (guint i = 0, n; i < count; i += n)
        {
          guint32 *word = &matches->words[(first + i) / 32], shift = (first + i) % 32, bits = 0, mask;

          n = MIN (count - i, 32 - shift);
          mask = G_MAXUINT32 >> (32 - n) << shift;
          for (guint j = n; j-- > 0;)
            bits = 2 * bits + (batch->present[i + j] & (batch->cells[i + j].integer != 0));
          gained += __builtin_popcount (bits) - __builtin_popcount (*word & mask);
          *word = (*word & ~mask) | bits << shift;
        }
    }
  g_atomic_int_add ((gint *) &matches->count, gained);
}

void
ali_expression_match (AliExpression *self, guint32 first, guint32 end, AliBitset *matches)
{
  ali_expression_share_out (self, first, end, match_share, matches);
}

AliBitset *
ali_expression_match_all (AliExpression *self, guint32 n_rows, GError **error)
{
  g_autoptr (AliBitset) matches = ali_bitset_new (n_rows);

  ali_expression_match (self, 0, n_rows, matches);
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
