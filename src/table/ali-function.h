/* The functions of expressions, as tables. Private to the expression engine. */

#pragma once

#include "table/ali-expression.h"

typedef struct _AliStep AliStep;
typedef struct _AliValues AliValues;

typedef struct
{
  const char *name;
  const char *parameters; /* for people; NULL for one that only an operator calls */

  /* A letter for each argument, in capitals if it may be NULL: Number, Integer, Text (to which anything converts),
   * Condition, Any, or Value, of which all have one type. Those after a | are optional, and a * repeats the last. */
  const char *takes;
  char gives; /* integer, real, text, condition, date, moment, or the type of the values */

  /* One of these. */
  AliValue (*call) (AliStep *step, const AliValue *arguments);
  double (*on_real) (double argument);
  AliValue (*aggregate) (AliStep *step, AliValues *values);
} AliFunction;

/* Each ends in an entry without a name. */
extern const AliFunction ali_basic_functions[], ali_text_functions[], ali_date_functions[], ali_aggregate_functions[];

/* Every function in turn, and then NULL. */
const AliFunction *ali_function_nth (guint index);

/* Of several with that name, the one that takes @n_arguments, or else any. */
const AliFunction *ali_function_find (const char *name, guint n_arguments);

/* The letter for an argument. */
char ali_function_get_parameter (const AliFunction *self, guint index);

/* Checks the operands of @step, and sets its type. */
gboolean ali_function_check (AliStep *step, GError **error);

/* Text that lasts as long as the step's result. The second frees @text. */
AliValue ali_step_keep (AliStep *step, const char *text, gssize length);
AliValue ali_step_take (AliStep *step, char *text);

/* Remembers the last one. */
GRegex *ali_step_compile (AliStep *step, const char *pattern, GError **error);

/* Of two values that can be compared, and are not NULL. */
int ali_step_compare (const AliStep *step, AliValue a, AliValue b);

/* Milliseconds since 1970. A date is its midnight, and a time without a zone is in UTC. */
gboolean ali_moment_parse (const char *text, gint64 *milliseconds);
