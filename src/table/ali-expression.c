#include "table/ali-expression.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/ali-error.h"
#include "table/ali-lexer.h"
#include "table/ali-operator.h"

enum
{
  MAX_NESTING = 200,
  MAX_STEPS = 10000
};

/* A field, a literal, or an operator on earlier steps. */
typedef struct _Step Step;
struct _Step
{
  AliColumn *column;
  AliOperator operation;
  const Step *left, *right;
  AliBatch result;
};

struct _AliExpression
{
  char *text;
  GPtrArray *steps; /* in the order of evaluation, so the last one has the result */
  GStringChunk *literals;
  gboolean overflowed;
};

typedef enum
{
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_POWER,
  LEVEL_SIGN
} Level;

typedef struct
{
  const char *spelling;
  Level level;
  AliOperator operation;
} Infix;

static const Infix infixes[] = {
  { "OR", LEVEL_OR, ALI_OPERATOR_OR },
  { "AND", LEVEL_AND, ALI_OPERATOR_AND },
  { "=", LEVEL_COMPARISON, ALI_OPERATOR_EQUAL },
  { "<>", LEVEL_COMPARISON, ALI_OPERATOR_UNEQUAL },
  { "!=", LEVEL_COMPARISON, ALI_OPERATOR_UNEQUAL },
  { "<", LEVEL_COMPARISON, ALI_OPERATOR_LESS },
  { "<=", LEVEL_COMPARISON, ALI_OPERATOR_LESS_OR_EQUAL },
  { ">", LEVEL_COMPARISON, ALI_OPERATOR_GREATER },
  { ">=", LEVEL_COMPARISON, ALI_OPERATOR_GREATER_OR_EQUAL },
  { "IS", LEVEL_COMPARISON, ALI_OPERATOR_IS },
  { "+", LEVEL_SUM, ALI_OPERATOR_ADD },
  { "-", LEVEL_SUM, ALI_OPERATOR_SUBTRACT },
  { "*", LEVEL_PRODUCT, ALI_OPERATOR_MULTIPLY },
  { "/", LEVEL_PRODUCT, ALI_OPERATOR_DIVIDE },
  { "%", LEVEL_PRODUCT, ALI_OPERATOR_REMAINDER },
  { "^", LEVEL_POWER, ALI_OPERATOR_POWER },
};

typedef struct
{
  AliExpression *expression;
  const AliTable *table;
  AliLexer lexer;
  guint nesting;
  GError **error;
} Parser;

static const Step *parse_level (Parser *parser, Level level);

static void
free_step (gpointer data)
{
  Step *step = data;

  g_clear_pointer (&step->column, ali_column_unref);
  g_free (step);
}

static gboolean
advance (Parser *parser)
{
  return ali_lexer_advance (&parser->lexer, parser->error);
}

static const Step *
fail_at_token (Parser *parser)
{
  if (parser->lexer.kind == ALI_TOKEN_END)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("The expression ends too early."));
  return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("“%s” is not expected here."), parser->lexer.token->str);
}

static Step *
add_step (Parser *parser, AliValueType type)
{
  Step *step;

  if (parser->expression->steps->len == MAX_STEPS)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("The expression has more than %d parts."), MAX_STEPS);
  step = g_new0 (Step, 1);
  step->result.type = type;
  g_ptr_array_add (parser->expression->steps, step);
  return step;
}

static const Step *
add_operation (Parser *parser, AliOperator operation, const Step *left, const Step *right)
{
  AliValueType type;
  Step *step;

  if (left == NULL || right == NULL ||
      !ali_operator_check (operation, left->result.type, right->result.type, &type, parser->error))
    return NULL;
  step = add_step (parser, type);
  if (step != NULL)
    {
      step->operation = operation;
      step->left = left;
      step->right = right;
    }
  return step;
}

static const Step *
add_field (Parser *parser, const char *name)
{
  AliColumn *column = ali_table_find (parser->table, name, parser->error);
  Step *step = column != NULL ? add_step (parser, ali_column_get_value_type (column)) : NULL;

  if (step != NULL)
    step->column = ali_column_ref (column);
  return step;
}

static const Step *
take_literal (Parser *parser, AliValue value)
{
  Step *step = add_step (parser, value.type);

  for (guint i = 0; step != NULL && i < ALI_BATCH_SIZE; i++)
    {
      step->result.present[i] = value.type != ALI_VALUE_NULL;
      step->result.cells[i] = value.as;
    }
  return step != NULL && advance (parser) ? step : NULL;
}

static const Step *
parse_brackets (Parser *parser)
{
  const Step *inner = advance (parser) ? parse_level (parser, LEVEL_OR) : NULL;

  if (inner != NULL && !ali_lexer_is (&parser->lexer, ")"))
    return fail_at_token (parser);
  return inner != NULL && advance (parser) ? inner : NULL;
}

static const Step *
parse_name (Parser *parser)
{
  g_autofree char *name = g_strdup (parser->lexer.token->str);
  gboolean quoted = parser->lexer.kind == ALI_TOKEN_QUOTED_FIELD;
  const Step *argument;
  AliOperator function;

  if (!advance (parser))
    return NULL;
  if (quoted || !ali_lexer_is (&parser->lexer, "("))
    return add_field (parser, name);
  if (!ali_operator_find_function (name, &function))
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("There is no function called “%s”."), name);
  argument = parse_brackets (parser);
  return add_operation (parser, function, argument, argument);
}

static const Step *
parse_prefixed (Parser *parser, AliOperator operation, Level level)
{
  const Step *operand = advance (parser) ? parse_level (parser, level) : NULL;

  return add_operation (parser, operation, operand, operand);
}

static const Step *
parse_operand (Parser *parser)
{
  const AliLexer *lexer = &parser->lexer;
  AliValue number;

  if (ali_lexer_is (lexer, "("))
    return parse_brackets (parser);
  if (ali_lexer_is (lexer, "NOT"))
    return parse_prefixed (parser, ALI_OPERATOR_NOT, LEVEL_NOT);
  if (ali_lexer_is (lexer, "-"))
    return parse_prefixed (parser, ALI_OPERATOR_NEGATE, LEVEL_SIGN);
  if (ali_lexer_is (lexer, "NULL"))
    return take_literal (parser, ALI_NULL);
  if (ali_lexer_is (lexer, "TRUE") || ali_lexer_is (lexer, "FALSE"))
    return take_literal (parser, ALI_BOOLEAN (ali_lexer_is (lexer, "TRUE")));
  if (lexer->kind == ALI_TOKEN_TEXT)
    return take_literal (parser, ALI_TEXT (g_string_chunk_insert (parser->expression->literals, lexer->token->str)));
  if (lexer->kind == ALI_TOKEN_NUMBER && ali_value_parse_number (lexer->token->str, &number))
    return take_literal (parser, number);
  if (lexer->kind == ALI_TOKEN_WORD || lexer->kind == ALI_TOKEN_QUOTED_FIELD)
    return parse_name (parser);
  return fail_at_token (parser);
}

static const Infix *
find_infix (const AliLexer *lexer, Level level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (infixes); i++)
    if (infixes[i].level >= level && ali_lexer_is (lexer, infixes[i].spelling))
      return &infixes[i];
  return NULL;
}

static const Step *
parse_infix (Parser *parser, const Step *left, const Infix *infix)
{
  AliOperator operation = infix->operation;

  if (!advance (parser))
    return NULL;
  if (operation == ALI_OPERATOR_IS && ali_lexer_is (&parser->lexer, "NOT"))
    {
      operation = ALI_OPERATOR_IS_NOT;
      if (!advance (parser))
        return NULL;
    }
  /* Only powers group from the right. */
  return add_operation (parser, operation, left, parse_level (parser, infix->level + (infix->level != LEVEL_POWER)));
}

/* Reads operands joined by operators that bind at least as tightly as @level. */
static const Step *
parse_level (Parser *parser, Level level)
{
  const Step *step;
  const Infix *infix;

  if (++parser->nesting > MAX_NESTING)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("The expression is nested more than %d deep."),
                          MAX_NESTING);
  step = parse_operand (parser);
  while (step != NULL && (infix = find_infix (&parser->lexer, level)) != NULL)
    step = parse_infix (parser, step, infix);
  parser->nesting--;
  return step;
}

AliExpression *
ali_expression_new (const char *text, const AliTable *table, GError **error)
{
  g_autoptr (AliExpression) self = g_new0 (AliExpression, 1);
  g_autoptr (GString) token = g_string_new (NULL);
  Parser parser = { self, table, { .rest = text, .token = token }, 0, error };
  const Step *root;

  self->text = g_strdup (text);
  self->steps = g_ptr_array_new_with_free_func (free_step);
  self->literals = g_string_chunk_new (256);

  if (!g_utf8_validate (text, -1, NULL))
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The expression is not UTF-8 text."));
  root = advance (&parser) ? parse_level (&parser, LEVEL_OR) : NULL;
  if (root != NULL && parser.lexer.kind != ALI_TOKEN_END)
    root = fail_at_token (&parser);
  return root != NULL ? g_steal_pointer (&self) : NULL;
}

AliExpression *
ali_expression_new_condition (const char *text, const AliTable *table, GError **error)
{
  g_autoptr (AliExpression) self = ali_expression_new (text, table, error);

  if (self != NULL && ali_expression_get_value_type (self) != ALI_VALUE_BOOLEAN)
    return ali_fail_null (error, ALI_ERROR_INVALID,
                          _ ("“%s” is not a condition. Compare it with something, as in height > 10."), text);
  return g_steal_pointer (&self);
}

void
ali_expression_free (AliExpression *self)
{
  g_free (self->text);
  g_ptr_array_unref (self->steps);
  g_string_chunk_free (self->literals);
  g_free (self);
}

static const AliBatch *
last_result (const AliExpression *self)
{
  return &((const Step *) g_ptr_array_index (self->steps, self->steps->len - 1))->result;
}

const char *
ali_expression_get_text (const AliExpression *self)
{
  return self->text;
}

AliValueType
ali_expression_get_value_type (const AliExpression *self)
{
  return last_result (self)->type;
}

gboolean
ali_expression_equal (const AliExpression *a, const AliExpression *b)
{
  gboolean equal = g_str_equal (a->text, b->text);

  for (guint i = 0; equal && i < a->steps->len; i++)
    equal = ((Step *) g_ptr_array_index (a->steps, i))->column == ((Step *) g_ptr_array_index (b->steps, i))->column;
  return equal;
}

const AliBatch *
ali_expression_evaluate (AliExpression *self, guint32 first, guint count)
{
  for (guint i = 0; i < self->steps->len; i++)
    {
      Step *step = g_ptr_array_index (self->steps, i);

      if (step->column != NULL)
        ali_column_read (step->column, first, count, &step->result);
      else if (step->left != NULL)
        self->overflowed |=
            !ali_operator_apply (step->operation, &step->left->result, &step->right->result, count, &step->result);
    }
  return last_result (self);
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

  if (!g_regex_match_simple ("^(?!(and|or|not|is|null|true|false)\\z)[a-z_][a-z_0-9]*\\z", name, G_REGEX_CASELESS, 0))
    {
      g_string_replace (quoted, "\"", "\"\"", 0);
      g_string_append_c (g_string_prepend_c (quoted, '"'), '"');
    }
  return g_string_free (quoted, FALSE);
}
