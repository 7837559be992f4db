#include "table/ali-operator.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdckdint.h>
#include <string.h>

#include "base/ali-error.h"

typedef enum
{
  LOGIC,
  COMPARISON,
  ARITHMETIC
} Family;

/* The outcomes that make a comparison true. */
typedef enum
{
  BELOW = 1 << 0,
  SAME = 1 << 1,
  ABOVE = 1 << 2
} Outcomes;

typedef enum
{
  FITS,
  UNDEFINED,
  OVERFLOWS
} Fate;

typedef struct
{
  const char *spelling;
  Family family;
  Outcomes outcomes;
  double (*on_reals) (double a, double b);
  Fate (*on_integers) (gint64 a, gint64 b, gint64 *result); /* NULL if the result is always real */
} Definition;

static double
add_reals (double a, double b)
{
  return a + b;
}
static double
subtract_reals (double a, double b)
{
  return a - b;
}
static double
multiply_reals (double a, double b)
{
  return a * b;
}
static double
divide_reals (double a, double b)
{
  return a / b;
}
static double
negate_real (double a, double b)
{
  return -a;
}
static double
abs_real (double a, double b)
{
  return fabs (a);
}
static double
round_real (double a, double b)
{
  return round (a);
}
static double
floor_real (double a, double b)
{
  return floor (a);
}
static double
ceil_real (double a, double b)
{
  return ceil (a);
}
static double
sqrt_real (double a, double b)
{
  return sqrt (a);
}
static double
ln_real (double a, double b)
{
  return log (a);
}

static Fate
add_integers (gint64 a, gint64 b, gint64 *result)
{
  return ckd_add (result, a, b) ? OVERFLOWS : FITS;
}
static Fate
subtract_integers (gint64 a, gint64 b, gint64 *result)
{
  return ckd_sub (result, a, b) ? OVERFLOWS : FITS;
}
static Fate
multiply_integers (gint64 a, gint64 b, gint64 *result)
{
  return ckd_mul (result, a, b) ? OVERFLOWS : FITS;
}
static Fate
negate_integer (gint64 a, gint64 b, gint64 *result)
{
  return subtract_integers (0, a, result);
}
static Fate
abs_integer (gint64 a, gint64 b, gint64 *result)
{
  return multiply_integers (a, a < 0 ? -1 : 1, result);
}
static Fate
keep_integer (gint64 a, gint64 b, gint64 *result)
{
  return add_integers (a, 0, result);
}

static Fate
remainder_integers (gint64 a, gint64 b, gint64 *result)
{
  *result = b == 0 || b == -1 ? 0 : a % b;
  return b == 0 ? UNDEFINED : FITS;
}

static const Definition definitions[] = {
  [ALI_OPERATOR_OR] = { "OR", LOGIC, 0, NULL, NULL },
  [ALI_OPERATOR_AND] = { "AND", LOGIC, 0, NULL, NULL },
  [ALI_OPERATOR_NOT] = { "NOT", LOGIC, 0, NULL, NULL },
  [ALI_OPERATOR_EQUAL] = { "=", COMPARISON, SAME, NULL, NULL },
  [ALI_OPERATOR_UNEQUAL] = { "<>", COMPARISON, BELOW | ABOVE, NULL, NULL },
  [ALI_OPERATOR_LESS] = { "<", COMPARISON, BELOW, NULL, NULL },
  [ALI_OPERATOR_LESS_OR_EQUAL] = { "<=", COMPARISON, BELOW | SAME, NULL, NULL },
  [ALI_OPERATOR_GREATER] = { ">", COMPARISON, ABOVE, NULL, NULL },
  [ALI_OPERATOR_GREATER_OR_EQUAL] = { ">=", COMPARISON, ABOVE | SAME, NULL, NULL },
  [ALI_OPERATOR_IS] = { "IS", COMPARISON, SAME, NULL, NULL },
  [ALI_OPERATOR_IS_NOT] = { "IS NOT", COMPARISON, BELOW | ABOVE, NULL, NULL },
  [ALI_OPERATOR_ADD] = { "+", ARITHMETIC, 0, add_reals, add_integers },
  [ALI_OPERATOR_SUBTRACT] = { "-", ARITHMETIC, 0, subtract_reals, subtract_integers },
  [ALI_OPERATOR_MULTIPLY] = { "*", ARITHMETIC, 0, multiply_reals, multiply_integers },
  [ALI_OPERATOR_DIVIDE] = { "/", ARITHMETIC, 0, divide_reals, NULL },
  [ALI_OPERATOR_REMAINDER] = { "%", ARITHMETIC, 0, fmod, remainder_integers },
  [ALI_OPERATOR_POWER] = { "^", ARITHMETIC, 0, pow, NULL },
  [ALI_OPERATOR_NEGATE] = { "-", ARITHMETIC, 0, negate_real, negate_integer },
  [ALI_OPERATOR_ABS] = { "abs", ARITHMETIC, 0, abs_real, abs_integer },
  [ALI_OPERATOR_ROUND] = { "round", ARITHMETIC, 0, round_real, keep_integer },
  [ALI_OPERATOR_FLOOR] = { "floor", ARITHMETIC, 0, floor_real, keep_integer },
  [ALI_OPERATOR_CEIL] = { "ceil", ARITHMETIC, 0, ceil_real, keep_integer },
  [ALI_OPERATOR_SQRT] = { "sqrt", ARITHMETIC, 0, sqrt_real, NULL },
  [ALI_OPERATOR_LN] = { "ln", ARITHMETIC, 0, ln_real, NULL },
};

gboolean
ali_operator_find_function (const char *name, AliOperator *function)
{
  for (*function = ALI_OPERATOR_ABS; *function < G_N_ELEMENTS (definitions); (*function)++)
    if (g_ascii_strcasecmp (name, definitions[*function].spelling) == 0)
      return TRUE;
  return FALSE;
}

const char *
ali_operator_get_spelling (AliOperator self)
{
  return definitions[self].spelling;
}

gboolean
ali_operator_check (AliOperator self, AliValueType left, AliValueType right, AliValueType *result, GError **error)
{
  const Definition *definition = &definitions[self];
  gboolean has_text = left == ALI_VALUE_TEXT || right == ALI_VALUE_TEXT;
  gboolean has_real = left == ALI_VALUE_REAL || right == ALI_VALUE_REAL;

  *result = ALI_VALUE_BOOLEAN;
  if (definition->family == LOGIC && (has_text || has_real || left == ALI_VALUE_INTEGER || right == ALI_VALUE_INTEGER))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("%s needs conditions, such as height > 10."), definition->spelling);
  if (definition->family == COMPARISON && has_text &&
      (ali_value_type_is_numeric (left) || ali_value_type_is_numeric (right)))
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("“%s” cannot compare text with a number. Text and dates go in single quotes, numbers in none."),
                     definition->spelling);
  if (definition->family == ARITHMETIC)
    {
      if (has_text)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” needs numbers, not text."), definition->spelling);
      *result = has_real || definition->on_integers == NULL ? ALI_VALUE_REAL : ALI_VALUE_INTEGER;
    }
  return TRUE;
}

/* Three-valued logic: one operand may decide the result although the other is NULL. */
static void
apply_logic (AliOperator self, const AliBatch *left, const AliBatch *right, guint count, AliBatch *result)
{
  gint64 deciding = self == ALI_OPERATOR_OR;

  for (guint i = 0; i < count; i++)
    {
      guint8 decided = (left->present[i] & (left->cells[i].integer == deciding)) |
                       (right->present[i] & (right->cells[i].integer == deciding));

      result->present[i] = decided | (left->present[i] & right->present[i]);
      result->cells[i].integer = self == ALI_OPERATOR_NOT ? decided : decided == deciding;
    }
}

#define SIGN(a, b) (((a) > (b)) - ((a) < (b)))

/* Leaves -1, 0 or 1 in each cell that is present. */
static void
find_order (const AliBatch *left, const AliBatch *right, guint count, AliBatch *result)
{
  const AliCell *a = left->cells, *b = right->cells;
  gboolean left_real = left->type == ALI_VALUE_REAL, right_real = right->type == ALI_VALUE_REAL;

  for (guint i = 0; i < count; i++)
    {
      int order;

      result->present[i] = left->present[i] & right->present[i];
      if (!result->present[i])
        order = 0;
      else if (left->type == ALI_VALUE_TEXT)
        order = strcmp (a[i].text, b[i].text);
      else if (left_real == right_real)
        order = left_real ? SIGN (a[i].real, b[i].real) : SIGN (a[i].integer, b[i].integer);
      else
        order = left_real ? -ali_compare_integer_to_real (b[i].integer, a[i].real)
                          : ali_compare_integer_to_real (a[i].integer, b[i].real);
      result->cells[i].integer = SIGN (order, 0);
    }
}

static void
apply_comparison (AliOperator self, const AliBatch *left, const AliBatch *right, guint count, AliBatch *result)
{
  Outcomes outcomes = definitions[self].outcomes;

  find_order (left, right, count, result);
  if (self == ALI_OPERATOR_IS || self == ALI_OPERATOR_IS_NOT)
    for (guint i = 0; i < count; i++)
      {
        result->cells[i].integer |= left->present[i] != right->present[i];
        result->present[i] = 1;
      }
  for (guint i = 0; i < count; i++)
    result->cells[i].integer = outcomes >> (result->cells[i].integer + 1) & 1;
}

static gboolean
apply_arithmetic (const Definition *definition, const AliBatch *left, const AliBatch *right, guint count,
                  AliBatch *result)
{
  gboolean fits = TRUE;

  for (guint i = 0; i < count; i++)
    {
      AliCell *cell = &result->cells[i];

      if (!(left->present[i] & right->present[i]))
        result->present[i] = 0;
      else if (result->type == ALI_VALUE_REAL)
        {
          cell->real = definition->on_reals (ali_value_to_real (ali_batch_get (left, i)),
                                             ali_value_to_real (ali_batch_get (right, i)));
          result->present[i] = isfinite (cell->real) != 0;
        }
      else
        {
          Fate fate = definition->on_integers (left->cells[i].integer, right->cells[i].integer, &cell->integer);

          result->present[i] = fate == FITS;
          fits &= fate != OVERFLOWS;
        }
    }
  return fits;
}

gboolean
ali_operator_apply (AliOperator self, const AliBatch *left, const AliBatch *right, guint count, AliBatch *result)
{
  if (definitions[self].family == ARITHMETIC)
    return apply_arithmetic (&definitions[self], left, right, count, result);
  if (definitions[self].family == LOGIC)
    apply_logic (self, left, right, count, result);
  else
    apply_comparison (self, left, right, count, result);
  return TRUE;
}
