/* Finds functions and checks their arguments, and has those for numbers, choices and conversions. */

#include "table/ali-step.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "base/ali-error.h"

int
ali_step_compare (const AliStep *step, AliValue a, AliValue b)
{
  gint64 first, second;

  if (a.type == ALI_VALUE_TEXT)
    return ali_step_is_moment (step) && ali_moment_parse (a.as.text, &first) && ali_moment_parse (b.as.text, &second)
               ? (first > second) - (first < second)
               : strcmp (a.as.text, b.as.text);
  if (a.type == ALI_VALUE_REAL)
    return b.type == ALI_VALUE_REAL ? (a.as.real > b.as.real) - (a.as.real < b.as.real)
                                    : -ali_compare_integer_to_real (b.as.integer, a.as.real);
  return b.type == ALI_VALUE_REAL ? ali_compare_integer_to_real (a.as.integer, b.as.real)
                                  : (a.as.integer > b.as.integer) - (a.as.integer < b.as.integer);
}

static AliValue
choose (AliStep *step, const AliValue *arguments)
{
  return arguments[arguments[0].type != ALI_VALUE_NULL && arguments[0].as.integer != 0 ? 1 : 2];
}

static AliValue
coalesce (AliStep *step, const AliValue *arguments)
{
  for (guint i = 0; i < step->operands->len; i++)
    if (arguments[i].type != ALI_VALUE_NULL)
      return arguments[i];
  return ALI_NULL;
}

static AliValue
null_if (AliStep *step, const AliValue *arguments)
{
  return arguments[1].type != ALI_VALUE_NULL && ali_step_compare (step, arguments[0], arguments[1]) == 0 ? ALI_NULL
                                                                                                         : arguments[0];
}

static AliValue
find_extreme (const AliStep *step, const AliValue *arguments, int sign)
{
  AliValue best = ALI_NULL;

  for (guint i = 0; i < step->operands->len; i++)
    if (arguments[i].type != ALI_VALUE_NULL &&
        (best.type == ALI_VALUE_NULL || ali_step_compare (step, arguments[i], best) * sign > 0))
      best = arguments[i];
  return best;
}

static AliValue
least (AliStep *step, const AliValue *arguments)
{
  return find_extreme (step, arguments, -1);
}

static AliValue
greatest (AliStep *step, const AliValue *arguments)
{
  return find_extreme (step, arguments, 1);
}

static AliValue
clamp (AliStep *step, const AliValue *arguments)
{
  return arguments[ali_step_compare (step, arguments[1], arguments[0]) < 0   ? 0
                   : ali_step_compare (step, arguments[1], arguments[2]) > 0 ? 2
                                                                             : 1];
}

static AliValue
round_to (AliStep *step, const AliValue *arguments)
{
  gint64 places = CLAMP (arguments[1].as.integer, -300, 300);
  double real = ali_value_to_real (arguments[0]), scale = pow (10, fabs ((double) places));

  if (places < 0)
    return ALI_REAL (round (real / scale) * scale);
  return ALI_REAL (fabs (real * scale) < 0x1p52 ? round (real * scale) / scale : real);
}

static AliValue
logarithm (AliStep *step, const AliValue *arguments)
{
  double base = ali_value_to_real (arguments[0]);

  return base > 0 ? ALI_REAL (log2 (ali_value_to_real (arguments[1])) / log2 (base)) : ALI_NULL;
}

static AliValue
angle (AliStep *step, const AliValue *arguments)
{
  return ALI_REAL (atan2 (ali_value_to_real (arguments[0]), ali_value_to_real (arguments[1])));
}

static AliValue
pi (AliStep *step, const AliValue *arguments)
{
  return ALI_REAL (G_PI);
}

static double
to_radians (double degrees)
{
  return degrees / 180 * G_PI;
}

static double
to_degrees (double radians)
{
  return radians / G_PI * 180;
}

static AliValue
to_number (AliStep *step, const AliValue *arguments)
{
  AliValue value = arguments[0];
  g_autofree char *text = value.type == ALI_VALUE_TEXT ? g_strstrip (g_strdup (value.as.text)) : NULL;

  return text == NULL || ali_value_parse_number (text, &value) ? value : ALI_NULL;
}

static AliValue
to_integer (AliStep *step, const AliValue *arguments)
{
  AliValue value = to_number (step, arguments);

  if (value.type != ALI_VALUE_REAL)
    return value;
  return fabs (value.as.real) < 0x1p63 ? ALI_INTEGER (llround (value.as.real)) : ALI_NULL;
}

const AliFunction ali_basic_functions[] = {
  { "if", "condition, then, else", "CVV", 'v', choose },
  { "coalesce", "value, …", "V*", 'v', coalesce },
  { "nullif", "value, unwanted", "vV", 'v', null_if },
  { "min", "value, value, …", "VV*", 'v', least },
  { "max", "value, value, …", "VV*", 'v', greatest },
  { "clamp", "least, value, greatest", "vvv", 'v', clamp },
  { "round", "number, places", "ni", 'r', round_to },
  { "log", "base, number", "nn", 'r', logarithm },
  { "log10", "number", "n", 'r', NULL, log10 },
  { "exp", "number", "n", 'r', NULL, exp },
  { "sin", "radians", "n", 'r', NULL, sin },
  { "cos", "radians", "n", 'r', NULL, cos },
  { "tan", "radians", "n", 'r', NULL, tan },
  { "asin", "number", "n", 'r', NULL, asin },
  { "acos", "number", "n", 'r', NULL, acos },
  { "atan", "number", "n", 'r', NULL, atan },
  { "atan2", "dy, dx", "nn", 'r', angle },
  { "radians", "degrees", "n", 'r', NULL, to_radians },
  { "degrees", "radians", "n", 'r', NULL, to_degrees },
  { "pi", "", "", 'r', pi },
  { "to_int", "value", "a", 'i', to_integer },
  { "to_real", "value", "a", 'r', to_number },
  { "to_string", "value", "t", 't', coalesce },
  { NULL },
};

const AliFunction *
ali_function_nth (guint index)
{
  static const AliFunction *const groups[] = { ali_basic_functions, ali_text_functions, ali_date_functions,
                                               ali_aggregate_functions };

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const AliFunction *function = groups[i]; function->name != NULL; function++)
      if (index-- == 0)
        return function;
  return NULL;
}

static gboolean
takes_so_many (const AliFunction *self, guint n)
{
  return n >= strcspn (self->takes, "|*") &&
         (strchr (self->takes, '*') != NULL || n <= strlen (self->takes) - (strchr (self->takes, '|') != NULL));
}

const AliFunction *
ali_function_find (const char *name, guint n_arguments)
{
  const AliFunction *found = NULL, *function;

  for (guint i = 0; (function = ali_function_nth (i)) != NULL; i++)
    if (g_ascii_strcasecmp (function->name, name) == 0 && (found == NULL || takes_so_many (function, n_arguments)))
      found = function;
  return found;
}

char
ali_function_get_parameter (const AliFunction *self, guint index)
{
  const char *letter = self->takes;

  for (; index > 0 && letter[1] != '*'; index--)
    letter += letter[1] == '|' ? 2 : 1;
  return *letter;
}

/* Widens the type of @step, so that it can hold the values of @operand too. */
static gboolean
admit (AliStep *step, const AliStep *operand)
{
  AliValueType own = step->result.type, other = operand->result.type;

  if (own == ALI_VALUE_NULL || operand->form == ALI_FIELD_DATETIME)
    step->form = operand->form;
  step->result.type = MAX (own, other);
  return own == ALI_VALUE_NULL || (own == ALI_VALUE_TEXT) == (other == ALI_VALUE_TEXT);
}

static gboolean
check_operand (AliStep *step, guint index, GError **error)
{
  const AliStep *operand = ali_step_operand (step, index);
  char letter = g_ascii_tolower (ali_function_get_parameter (step->function, index));
  const char *name = step->function->name;
  AliValueType type = operand->result.type;

  if (type == ALI_VALUE_NULL)
    return TRUE;
  if (letter == 'n' && type == ALI_VALUE_TEXT)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” needs numbers, not text."), name);
  if (letter == 'i' && type > ALI_VALUE_INTEGER)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Argument %u of “%s” has to be a whole number. Try to_int()."),
                     index + 1, name);
  if (letter == 'c' && type != ALI_VALUE_BOOLEAN)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A choice needs a condition, such as height > 10."));
  if ((letter == 'v' || letter == 'n') && !admit (step, operand))
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("These values mix text with numbers. Convert some with to_string() or to_real()."));
  return TRUE;
}

gboolean
ali_function_check (AliStep *step, GError **error)
{
  static const AliFieldType forms[] = { ['i'] = ALI_FIELD_INTEGER, ['r'] = ALI_FIELD_REAL, ['t'] = ALI_FIELD_TEXT,
                                        ['c'] = ALI_FIELD_BOOLEAN, ['d'] = ALI_FIELD_DATE, ['m'] = ALI_FIELD_DATETIME };
  const AliFunction *function = step->function;
  const AliStep *pattern;

  if (!takes_so_many (function, step->operands->len))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("That is the wrong number of arguments. Write %s(%s)."),
                     function->name, function->parameters);
  step->result.type = ALI_VALUE_NULL;
  for (guint i = 0; i < step->operands->len; i++)
    if (!check_operand (step, i, error))
      return FALSE;
  if (function->gives != 'v')
    {
      step->form = forms[(guchar) function->gives];
      step->result.type = ali_field_type_get_value_type (step->form);
    }
  pattern = g_str_has_prefix (function->name, "regexp") ? ali_step_operand (step, 1) : NULL;
  return pattern == NULL || pattern->kind != ALI_STEP_CONSTANT || pattern->result.type != ALI_VALUE_TEXT ||
         !pattern->result.present[0] || ali_step_compile (step, pattern->result.cells[0].text, error) != NULL;
}
