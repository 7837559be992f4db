#include "table/ali-spread.h"

#include <math.h>

#include "base/ali-number.h"
#include "table/ali-statistics.h"

constexpr guint32 SAMPLE_SIZE = 65536;

/* The axis is bent if the median would lie within this share of it. */
constexpr double CROWDED = 0.06;
constexpr double MOST_BEND = 1e9;

/* Differences of what lies within this stay finite. */
constexpr double FARTHEST = 1e300;

static double
get_real (AliValueType type, guint64 key)
{
  return CLAMP (ali_value_to_real (ali_statistics_value (type, key)), -FARTHEST, FARTHEST);
}

static gboolean
is_finite (AliValueType type, guint64 key)
{
  return isfinite (ali_value_to_real (ali_statistics_value (type, key)));
}

/* A whole number fills the bars from itself up to the next, since a break counts it with the class above. */
static void
count_value (AliSpread *self, double value)
{
  int first = MIN ((int) (ali_spread_get_place (self, value) * ALI_SPREAD_BARS), ALI_SPREAD_BARS - 1);
  int end = self->is_whole ? (int) (ali_spread_get_place (self, value + 1) * ALI_SPREAD_BARS) : 0;

  for (int bar = first; bar < MAX (end, first + 1); bar++)
    {
      self->bars[bar]++;
      self->tallest = MAX (self->tallest, self->bars[bar]);
    }
}

AliSpread
ali_spread_survey (AliExpression *numbers, const AliBitset *rows, double least, double greatest)
{
  AliValueType type = ali_expression_get_value_type (numbers);
  gsize first = 0, end;
  g_autofree guint64 *keys = ali_statistics_sample (numbers, rows, SAMPLE_SIZE, &end);
  AliSpread self = { fmax (least, -FARTHEST), fmin (greatest, FARTHEST), .is_whole = type != ALI_VALUE_REAL };
  double median = 0;

  ali_sort_keys (keys, NULL, end);
  while (first < end && !is_finite (type, keys[first]))
    first++;
  while (first < end && !is_finite (type, keys[end - 1]))
    end--;
  if (first < end)
    {
      self.least = fmin (self.least, get_real (type, keys[first]));
      self.greatest = fmax (self.greatest, get_real (type, keys[end - 1]) + self.is_whole);
      median = (get_real (type, keys[(first + end) / 2]) - self.least) / (self.greatest - self.least);
    }
  self.least = isfinite (self.least) ? self.least : 0;
  if (!(self.greatest > self.least))
    self.greatest = self.least + fmax (1, fabs (self.least) / 1024);
  /* This puts the median in the middle. */
  if (median > 0 && median < CROWDED)
    self.bend = fmin ((1 - 2 * median) / (median * median), MOST_BEND);
  for (gsize i = first; i < end; i++)
    count_value (&self, get_real (type, keys[i]));
  return self;
}

double
ali_spread_get_place (const AliSpread *self, double value)
{
  double share = CLAMP ((value - self->least) / (self->greatest - self->least), 0, 1);

  return self->bend > 0 ? log1p (share * self->bend) / log1p (self->bend) : share;
}

static double
get_exact_value (const AliSpread *self, double place)
{
  double share = self->bend > 0 ? expm1 (place * log1p (self->bend)) / self->bend : place;

  return self->least + share * (self->greatest - self->least);
}

AliValue
ali_spread_get_value (const AliSpread *self, double place, double tolerance)
{
  double value = get_exact_value (self, place);
  double reach = fmax (get_exact_value (self, place + 2 * tolerance) - value, self->is_whole ? 1 : 1e-300);
  double step = ali_number_round_down (reach), power = pow (10, ceil (-log10 (step)));

  value = round (value / step) * step;
  if (step < 1)
    return ALI_REAL (round (value * power) / power + 0.0);
  return fabs (value) < 0x1p53 ? ALI_INTEGER ((gint64) value) : ALI_REAL (value);
}
