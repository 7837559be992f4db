/* Turns the text of an expression into steps. IN, BETWEEN and CASE become simpler ones. */

#include "table/ali-step.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/ali-error.h"
#include "table/ali-lexer.h"
#include "table/ali-vocabulary.h"

constexpr int MAX_NESTING = 200;
constexpr int MAX_STEPS = 10000;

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
  const char *text;
  const AliTable *table;
  GPtrArray *steps;
  AliLexer lexer;
  guint nesting, n_steps; /* those in aggregates too */
  AliTextRange blamed;    /* if the next thing fails */
  GError **error;
} Parser;

typedef struct
{
  const char *spelling;
  Level level;
  AliOperator operation;
  const char *function;                              /* in place of the operator */
  AliStep *(*parse) (Parser *parser, AliStep *left); /* in place of both */
} Infix;

static AliStep *parse_level (Parser *parser, Level level);
static AliStep *parse_in (Parser *parser, AliStep *left);
static AliStep *parse_between (Parser *parser, AliStep *left);
static AliStep *parse_negated (Parser *parser, AliStep *left);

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
  { "LIKE", LEVEL_COMPARISON, .function = "text LIKE" },
  { "ILIKE", LEVEL_COMPARISON, .function = "text ILIKE" },
  { "~", LEVEL_COMPARISON, .function = "regexp ~" },
  { "IN", LEVEL_COMPARISON, .parse = parse_in },
  { "BETWEEN", LEVEL_COMPARISON, .parse = parse_between },
  { "NOT", LEVEL_COMPARISON, .parse = parse_negated },
  { "||", LEVEL_SUM, .function = "text ||" },
  { "+", LEVEL_SUM, ALI_OPERATOR_ADD },
  { "-", LEVEL_SUM, ALI_OPERATOR_SUBTRACT },
  { "*", LEVEL_PRODUCT, ALI_OPERATOR_MULTIPLY },
  { "/", LEVEL_PRODUCT, ALI_OPERATOR_DIVIDE },
  { "%", LEVEL_PRODUCT, ALI_OPERATOR_REMAINDER },
  { "^", LEVEL_POWER, ALI_OPERATOR_POWER },
};

static AliTextRange
blame_token (Parser *parser)
{
  return parser->blamed = (AliTextRange){ parser->lexer.start - parser->text, parser->lexer.rest - parser->text };
}

static gboolean
advance (Parser *parser)
{
  gboolean advanced = ali_lexer_advance (&parser->lexer, parser->error);

  blame_token (parser);
  return advanced;
}

/* @wanted may be NULL. */
static AliStep *
fail_at_token (Parser *parser, const char *wanted)
{
  g_autofree char *fault = parser->lexer.kind == ALI_TOKEN_END
                               ? g_strdup (_ ("The expression ends too early."))
                               : g_strdup_printf (_ ("“%s” is not expected here."), parser->lexer.token->str);

  blame_token (parser);
  if (wanted == NULL)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, "%s", fault);
  return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("%s Is “%s” missing?"), fault, wanted);
}

static gboolean
expect (Parser *parser, const char *spelling)
{
  return ali_lexer_is (&parser->lexer, spelling) ? advance (parser) : fail_at_token (parser, spelling) != NULL;
}

/* Takes over @step. */
static AliStep *
add_step (Parser *parser, AliStep *step)
{
  g_ptr_array_add (parser->steps, step);
  if (++parser->n_steps > MAX_STEPS)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("The expression has more than %d parts."), MAX_STEPS);
  return step;
}

/* A function of constants is worked out once. */
static void
fold (AliStep *step)
{
  g_autoptr (GPtrArray) alone = g_ptr_array_new ();

  for (guint i = 0; i < step->operands->len; i++)
    if (ali_step_operand (step, i)->kind != ALI_STEP_CONSTANT)
      return;
  g_ptr_array_add (alone, step);
  ali_steps_run (alone, NULL, 0, 1);
  ali_step_fill (step, ali_batch_get (&step->result, 0));
  step->kind = ALI_STEP_CONSTANT;
}

static AliStep *
add_call (Parser *parser, const char *name, AliStep *const *arguments, guint n_arguments)
{
  AliStep *step = add_step (parser, ali_step_new (ALI_STEP_FUNCTION, ALI_FIELD_TEXT));

  for (guint i = 0; step != NULL && i < n_arguments; i++)
    g_ptr_array_add (step->operands, arguments[i]);
  if (step == NULL)
    return NULL;
  step->function = ali_function_find (name, n_arguments);
  if (!ali_function_check (step, parser->error))
    return NULL;
  if (step->function->aggregate == NULL)
    fold (step);
  return step;
}

static gboolean
names_moments (const AliStep *step)
{
  AliValue first = ali_batch_get (&step->result, 0);
  gint64 milliseconds;

  return ali_step_is_moment (step) || (step->kind == ALI_STEP_CONSTANT && first.type == ALI_VALUE_TEXT &&
                                       ali_moment_parse (first.as.text, &milliseconds));
}

static AliStep *
add_operation (Parser *parser, AliOperator operation, AliStep *left, AliStep *right)
{
  AliValueType type;
  AliStep *step;

  if (left == NULL || right == NULL ||
      !ali_operator_check (operation, left->result.type, right->result.type, &type, parser->error))
    return NULL;
  /* Only a comparison takes text. One moment has a spelling for each zone. */
  if ((left->form == ALI_FIELD_DATETIME || right->form == ALI_FIELD_DATETIME) && names_moments (left) &&
      names_moments (right))
    {
      left = add_call (parser, "epoch", &left, 1);
      right = left != NULL ? add_call (parser, "epoch", &right, 1) : NULL;
    }
  step = right != NULL ? add_step (parser, ali_step_new (ALI_STEP_OPERATOR, ALI_FIELD_TEXT)) : NULL;
  if (step != NULL)
    {
      step->result.type = type;
      step->operation = operation;
      g_ptr_array_add (step->operands, left);
      g_ptr_array_add (step->operands, right);
    }
  return step;
}

static AliStep *
fail_for_name (Parser *parser, const char *name, gboolean is_function)
{
  g_autofree char *nearest = ali_vocabulary_find_nearest (parser->table, name, is_function),
                  *fault = g_strdup_printf (is_function ? _ ("There is no function called “%s”.")
                                                        : _ ("There is no field called “%s”."),
                                            name);

  if (nearest != NULL)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("%s Did you mean %s?"), fault, nearest);
  if (is_function)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, "%s", fault);
  return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("%s Text goes in single quotes."), fault);
}

static AliStep *
add_field (Parser *parser, const char *name)
{
  AliColumn *column = ali_table_find (parser->table, name, NULL);
  AliStep *step;

  if (column != NULL)
    {
      step = ali_step_new (ALI_STEP_FIELD, ali_column_get_field (column)->type);
      step->column = ali_column_ref (column);
      return add_step (parser, step);
    }
  for (AliProperty property = 0; parser->table->source.owner != NULL && property < ALI_N_PROPERTIES; property++)
    if (g_ascii_strcasecmp (name, ali_property_get_name (property)) == 0)
      {
        step = ali_step_new (ALI_STEP_PROPERTY, property == ALI_PROPERTY_ID ? ALI_FIELD_INTEGER : ALI_FIELD_REAL);
        step->property = property;
        return add_step (parser, step);
      }
  return fail_for_name (parser, name, FALSE);
}

static AliStep *
take_literal (Parser *parser, AliValue value)
{
  AliStep *step = add_step (parser, ali_step_new_constant (value));

  return step != NULL && advance (parser) ? step : NULL;
}

static gboolean
parse_into (Parser *parser, GPtrArray *list)
{
  g_ptr_array_add (list, parse_level (parser, LEVEL_OR));
  return ali_steps_last (list) != NULL;
}

static GPtrArray *
parse_list (Parser *parser)
{
  g_autoptr (GPtrArray) list = g_ptr_array_new ();
  gboolean is_fine = expect (parser, "(") && (ali_lexer_is (&parser->lexer, ")") || parse_into (parser, list));

  while (is_fine && ali_lexer_is (&parser->lexer, ","))
    is_fine = advance (parser) && parse_into (parser, list);
  return is_fine && expect (parser, ")") ? g_steal_pointer (&list) : NULL;
}

/* Moves the steps of its argument, which begin at @first, into the aggregate. */
static AliStep *
make_aggregate (Parser *parser, AliStep *step, guint first)
{
  if (parser->table->source.owner == NULL)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("“%s” needs the rows of a layer."),
                          step->function->name);
  step->kind = ALI_STEP_AGGREGATE;
  step->aggregated = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_step_free);
  while (parser->steps->len > first + 1)
    g_ptr_array_add (step->aggregated, g_ptr_array_steal_index (parser->steps, first));
  return step;
}

static AliStep *
parse_call (Parser *parser, const char *name, AliTextRange place)
{
  guint first = parser->steps->len;
  g_autoptr (GPtrArray) arguments = NULL;
  AliOperator operation;
  gboolean is_operator = ali_operator_find_function (name, &operation);
  AliStep *step;

  parser->blamed = place;
  if (!is_operator && ali_function_find (name, 0) == NULL)
    return fail_for_name (parser, name, TRUE);
  arguments = parse_list (parser);
  if (arguments == NULL)
    return NULL;
  parser->blamed = place;
  if (is_operator && arguments->len == 1)
    return add_operation (parser, operation, ali_steps_last (arguments), ali_steps_last (arguments));
  if (ali_function_find (name, 0) == NULL)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("That is the wrong number of arguments. Write %s(%s)."),
                          name, "number");
  step = add_call (parser, name, (AliStep **) arguments->pdata, arguments->len);
  return step != NULL && step->function->aggregate != NULL ? make_aggregate (parser, step, first) : step;
}

static AliStep *
parse_case (Parser *parser, AliTextRange place)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  gboolean has_subject = !ali_lexer_is (&parser->lexer, "WHEN");
  AliStep *subject = has_subject ? parse_level (parser, LEVEL_OR) : NULL, *result;

  if (has_subject && subject == NULL)
    return NULL;
  do
    if (!expect (parser, "WHEN") || !parse_into (parser, parts) || !expect (parser, "THEN") ||
        !parse_into (parser, parts))
      return NULL;
  while (ali_lexer_is (&parser->lexer, "WHEN"));
  if (ali_lexer_is (&parser->lexer, "ELSE"))
    result = advance (parser) ? parse_level (parser, LEVEL_OR) : NULL;
  else
    result = add_step (parser, ali_step_new_constant (ALI_NULL));
  if (result == NULL || !expect (parser, "END"))
    return NULL;
  parser->blamed = place;
  for (guint i = parts->len; result != NULL && i > 0; i -= 2)
    {
      AliStep *when = g_ptr_array_index (parts, i - 2);

      if (has_subject)
        when = add_operation (parser, ALI_OPERATOR_EQUAL, subject, when);
      result = when != NULL ? add_call (parser, "if", (AliStep *[]){ when, parts->pdata[i - 1], result }, 3) : NULL;
    }
  return result;
}

static AliStep *
parse_name (Parser *parser)
{
  g_autofree char *name = g_strdup (parser->lexer.token->str);
  gboolean quoted = parser->lexer.kind == ALI_TOKEN_QUOTED_FIELD;
  /* A field may be called "case" too. */
  gboolean is_case =
      ali_lexer_is (&parser->lexer, "CASE") &&
      (ali_table_find (parser->table, name, NULL) == NULL ||
       g_regex_match_simple ("\\bwhen\\b.*\\bthen\\b", parser->lexer.rest, G_REGEX_CASELESS | G_REGEX_DOTALL, 0));
  AliTextRange place = blame_token (parser);

  if (!advance (parser))
    return NULL;
  if (is_case)
    return parse_case (parser, place);
  if (!quoted && ali_lexer_is (&parser->lexer, "("))
    return parse_call (parser, name, place);
  parser->blamed = place;
  return add_field (parser, name);
}

static AliStep *
parse_prefixed (Parser *parser, AliOperator operation, Level level)
{
  AliTextRange place = blame_token (parser);
  AliStep *operand = advance (parser) ? parse_level (parser, level) : NULL;

  if (operand != NULL)
    parser->blamed = place;
  return add_operation (parser, operation, operand, operand);
}

static AliStep *
parse_operand (Parser *parser)
{
  const AliLexer *lexer = &parser->lexer;
  AliValue number;

  if (ali_lexer_is (lexer, "("))
    {
      AliStep *inner = advance (parser) ? parse_level (parser, LEVEL_OR) : NULL;

      return inner != NULL && expect (parser, ")") ? inner : NULL;
    }
  if (ali_lexer_is (lexer, "NOT"))
    return parse_prefixed (parser, ALI_OPERATOR_NOT, LEVEL_NOT);
  if (ali_lexer_is (lexer, "-"))
    return parse_prefixed (parser, ALI_OPERATOR_NEGATE, LEVEL_SIGN);
  if (ali_lexer_is (lexer, "NULL"))
    return take_literal (parser, ALI_NULL);
  if (ali_lexer_is (lexer, "TRUE") || ali_lexer_is (lexer, "FALSE"))
    return take_literal (parser, ALI_BOOLEAN (ali_lexer_is (lexer, "TRUE")));
  if (lexer->kind == ALI_TOKEN_TEXT)
    return take_literal (parser, ALI_TEXT (lexer->token->str));
  if (lexer->kind == ALI_TOKEN_NUMBER && ali_value_parse_number (lexer->token->str, &number))
    return take_literal (parser, number);
  if (lexer->kind == ALI_TOKEN_WORD || lexer->kind == ALI_TOKEN_QUOTED_FIELD)
    return parse_name (parser);
  return fail_at_token (parser, NULL);
}

static const Infix *
find_infix (const AliLexer *lexer, Level level)
{
  for (gsize i = 0; i < G_N_ELEMENTS (infixes); i++)
    if (infixes[i].level >= level && ali_lexer_is (lexer, infixes[i].spelling))
      return &infixes[i];
  return NULL;
}

static AliStep *
parse_infix (Parser *parser, AliStep *left, const Infix *infix)
{
  AliOperator operation = infix->operation;
  AliTextRange place = blame_token (parser);
  AliStep *right;

  if (!advance (parser))
    return NULL;
  if (infix->parse != NULL)
    return infix->parse (parser, left);
  if (operation == ALI_OPERATOR_IS && ali_lexer_is (&parser->lexer, "NOT"))
    {
      operation = ALI_OPERATOR_IS_NOT;
      if (!advance (parser))
        return NULL;
    }
  /* Only powers group from the right. */
  right = parse_level (parser, infix->level + (infix->level != LEVEL_POWER));
  if (right == NULL)
    return NULL;
  parser->blamed = place;
  return infix->function != NULL ? add_call (parser, infix->function, (AliStep *[]){ left, right }, 2)
                                 : add_operation (parser, operation, left, right);
}

static AliStep *
parse_in (Parser *parser, AliStep *left)
{
  gsize start = blame_token (parser).start;
  g_autoptr (GPtrArray) list = parse_list (parser);
  AliStep *any;

  if (list == NULL)
    return NULL;
  parser->blamed = (AliTextRange){ start, parser->lexer.start - parser->text };
  any = add_step (parser, ali_step_new_constant (ALI_BOOLEAN (FALSE)));
  for (guint i = 0; any != NULL && i < list->len; i++)
    any =
        add_operation (parser, ALI_OPERATOR_OR, any, add_operation (parser, ALI_OPERATOR_EQUAL, left, list->pdata[i]));
  return any;
}

static AliStep *
parse_limit (Parser *parser, AliStep *left, AliOperator comparison)
{
  AliTextRange place = blame_token (parser);
  AliStep *limit = parse_level (parser, LEVEL_SUM);

  if (limit != NULL)
    parser->blamed = place;
  return add_operation (parser, comparison, left, limit);
}

static AliStep *
parse_between (Parser *parser, AliStep *left)
{
  AliStep *above = parse_limit (parser, left, ALI_OPERATOR_GREATER_OR_EQUAL);

  if (above == NULL || !expect (parser, "AND"))
    return NULL;
  return add_operation (parser, ALI_OPERATOR_AND, above, parse_limit (parser, left, ALI_OPERATOR_LESS_OR_EQUAL));
}

static AliStep *
parse_negated (Parser *parser, AliStep *left)
{
  const Infix *infix = find_infix (&parser->lexer, LEVEL_COMPARISON);
  AliStep *step;

  if (infix == NULL || parser->lexer.kind != ALI_TOKEN_WORD || infix->parse == parse_negated ||
      infix->operation == ALI_OPERATOR_IS)
    return fail_at_token (parser, "IN");
  step = parse_infix (parser, left, infix);
  return add_operation (parser, ALI_OPERATOR_NOT, step, step);
}

/* Reads operands joined by operators that bind at least as tightly as @level. */
static AliStep *
parse_level (Parser *parser, Level level)
{
  const Infix *infix;
  AliStep *step;

  if (++parser->nesting > MAX_NESTING)
    return ali_fail_null (parser->error, ALI_ERROR_INVALID, _ ("The expression is nested more than %d deep."),
                          MAX_NESTING);
  step = parse_operand (parser);
  while (step != NULL && (infix = find_infix (&parser->lexer, level)) != NULL)
    step = parse_infix (parser, step, infix);
  parser->nesting--;
  return step;
}

GPtrArray *
ali_steps_parse (const char *text, const AliTable *table, AliTextRange *place, GError **error)
{
  g_autoptr (GPtrArray) steps = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_step_free);
  g_autoptr (GString) token = g_string_new (NULL);
  Parser parser = { text, table, steps, { .rest = text, .token = token }, .error = error };
  const AliStep *root;

  *place = (AliTextRange){ 0 };
  if (!g_utf8_validate (text, -1, NULL))
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The expression is not UTF-8 text."));
  root = advance (&parser) ? parse_level (&parser, LEVEL_OR) : NULL;
  if (root != NULL && parser.lexer.kind != ALI_TOKEN_END)
    root = fail_at_token (&parser, NULL);
  *place = parser.blamed;
  return root != NULL ? g_steal_pointer (&steps) : NULL;
}
