/* Summaries of an expression over some rows. They pass over NULL. */

#pragma once

#include "base/ali-sort.h"
#include "table/ali-expression.h"

/* A key that orders like @value, a number, among the others of its type. */
static inline guint64
ali_statistics_key (AliValue value)
{
  return value.type == ALI_VALUE_REAL ? ali_sort_key_from_real (value.as.real)
                                      : ali_sort_key_from_integer (value.as.integer);
}

static inline AliValue
ali_statistics_value (AliValueType type, guint64 key)
{
  return type == ALI_VALUE_REAL ? ALI_REAL (ali_sort_key_to_real (key)) : ALI_INTEGER (ali_sort_key_to_integer (key));
}

/* Among those of @rows from @first to before @end. */
gboolean ali_statistics_has_null (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end);

/* The least and greatest finite value. Returns FALSE if there is none. */
gboolean ali_statistics_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest);

/* The same without the lowest and the highest hundredth of a sample. */
gboolean ali_statistics_usual_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest);

/* The keys of all the values or, if there are many more than @most, of about so many from all over. Free with g_free().
 */
guint64 *ali_statistics_sample (AliExpression *numbers, const AliBitset *rows, guint32 most, gsize *n_keys);

/* The different AliValues of those of @rows from @first to before @end, in ascending order, or NULL if there are more
 * than @limit. */
GArray *ali_statistics_distinct (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end,
                                 guint limit);

/* At most @limit AliValues that contain @part, whatever its case, the commonest first. Of an external
 * column it reads only a sample. */
GArray *ali_statistics_commonest (const AliColumn *column, const AliBitset *rows, const char *part, guint limit);

/* Sorts @rows by their values, NULL first and text in the user's alphabetical order. Ties keep their order. */
void ali_statistics_sort_rows (const AliColumn *column, guint32 *rows, guint32 n_rows);
