/* Cuts numbers into classes. */

#pragma once

#include "table/ali-expression.h"

typedef enum
{
  ALI_BREAKS_QUANTILES, /* the same number of rows in each class */
  ALI_BREAKS_EQUAL,     /* the same width */
  ALI_BREAKS_NATURAL,   /* the least variance within them */
  ALI_BREAKS_MANUAL,    /* begins with quantiles */
} AliBreakMethod;

/* Ascending AliValues that cut the numbers into @n_classes, or into fewer where many are the same. Beyond eight million
 * rows, quantiles and natural breaks are those of an even sample. */
GArray *ali_breaks_find (AliExpression *numbers, const AliBitset *rows, AliBreakMethod method, guint n_classes);
