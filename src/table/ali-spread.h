/* How the values of an expression are spread, as a histogram of a sample. Where most of them crowd at the low end, the
 * axis is logarithmic, so that they can be told apart. */

#pragma once

#include "table/ali-expression.h"

constexpr int ALI_SPREAD_BARS = 48;

typedef struct
{
  double least, greatest; /* the second is greater */
  double bend;            /* 0 for an even axis */
  gboolean is_whole;      /* the values are integers */
  guint32 bars[ALI_SPREAD_BARS], tallest;
} AliSpread;

/* The axis also covers from @least to @greatest, unless that is the wrong way round. */
AliSpread ali_spread_survey (AliExpression *numbers, const AliBitset *rows, double least, double greatest);

/* From 0 to 1 along the axis. */
double ali_spread_get_place (const AliSpread *self, double value);

/* The roundest number that lies within about @tolerance of @place. */
AliValue ali_spread_get_value (const AliSpread *self, double place, double tolerance);
