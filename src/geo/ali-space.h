/* Places and boxes that have a height. */

#pragma once

#include "geo/ali-box.h"

typedef struct
{
  double x, y, z;
} AliXyz;

/* Includes its ends. */
typedef struct
{
  double low, high;
} AliHeights;

#define ALI_HEIGHTS_EMPTY ((AliHeights) { INFINITY, -INFINITY })

static inline AliXyz
ali_xyz_new (AliPoint at, double z)
{
  return (AliXyz) { at.x, at.y, z };
}

static inline AliPoint
ali_xyz_get_point (AliXyz p)
{
  return (AliPoint) { p.x, p.y };
}

static inline gboolean
ali_xyz_is_finite (AliXyz p)
{
  return isfinite (p.x) && isfinite (p.y) && isfinite (p.z);
}

static inline AliXyz
ali_xyz_between (AliXyz a, AliXyz b, double share)
{
  return (AliXyz) { a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share };
}

static inline double
ali_xyz_dot (AliXyz a, AliXyz b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline AliXyz
ali_xyz_cross (AliXyz a, AliXyz b)
{
  return (AliXyz) { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

/* Files mark a missing Z with NaN, or with a number beyond any height on Earth. */
static inline gboolean
ali_is_height (double z)
{
  return fabs (z) < 1e9;
}

static inline gboolean
ali_heights_is_empty (AliHeights heights)
{
  return !(heights.low <= heights.high);
}

static inline AliHeights
ali_heights_union (AliHeights a, AliHeights b)
{
  return (AliHeights) { MIN (a.low, b.low), MAX (a.high, b.high) };
}

/* Passes over heights that are not finite. */
static inline void
ali_heights_add (AliHeights *heights, double z)
{
  if (isfinite (z))
    *heights = ali_heights_union (*heights, (AliHeights) { z, z });
}

/* One of the eight corners of a box with heights. */
static inline AliXyz
ali_box_get_corner (AliBox box, AliHeights heights, guint number)
{
  return (AliXyz) { number & 1 ? box.x1 : box.x0, number & 2 ? box.y1 : box.y0,
                    number & 4 ? heights.high : heights.low };
}
