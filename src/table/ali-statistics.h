/* Summaries of an expression over some rows. They pass over NULL. */

#pragma once

#include "table/ali-expression.h"

/* A key that orders like @value, a number, among the others of its type. */
guint64 ali_statistics_key (AliValue value);

/* Among those of @rows from @first to before @end. */
gboolean ali_statistics_has_null (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end);

/* The least and greatest finite value. Returns FALSE if there is none. */
gboolean ali_statistics_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest);

/* The same without the lowest and the highest hundredth of a sample. */
gboolean ali_statistics_usual_range (AliExpression *numbers, const AliBitset *rows, double *least, double *greatest);

/* Ascending AliValues that cut the numbers into @n_classes of equal size, or into fewer where many are the same. Beyond
 * eight million rows, they are those of an even sample. */
GArray *ali_statistics_quantiles (AliExpression *numbers, const AliBitset *rows, guint n_classes);

/* The different AliValues of those of @rows from @first to before @end, in ascending order, or NULL if there are more
 * than @limit. */
GArray *ali_statistics_distinct (AliExpression *expression, const AliBitset *rows, guint32 first, guint32 end,
                                 guint limit);

/* At most @limit AliValues that contain @part, whatever its case, the commonest first. Of an external
 * column it reads only a sample. */
GArray *ali_statistics_commonest (const AliColumn *column, const AliBitset *rows, const char *part, guint limit);

/* Sorts @rows by their values, NULL first and text in the user's alphabetical order. Ties keep their order. */
void ali_statistics_sort_rows (const AliColumn *column, guint32 *rows, guint32 n_rows);
