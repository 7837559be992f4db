/* Points, boxes and affine maps in doubles. Graphene's floats cannot hold a map coordinate. */

#pragma once

#include <glib.h>
#include <math.h>

typedef struct
{
  double x, y;
} AliPoint;

/* Includes its edges. */
typedef struct
{
  double x0, y0, x1, y1;
} AliBox;

/* Takes @from to @to, and a step of one along each axis to @x_axis and @y_axis. */
typedef struct
{
  AliPoint from, to, x_axis, y_axis;
} AliAffine;

#define ALI_BOX_EMPTY ((AliBox) { INFINITY, INFINITY, -INFINITY, -INFINITY })
#define ALI_BOX_EVERYWHERE ((AliBox) { -INFINITY, -INFINITY, INFINITY, INFINITY })
#define ALI_AFFINE_IDENTITY ((AliAffine) { .x_axis = { 1, 0 }, .y_axis = { 0, 1 } })

static inline gboolean
ali_point_is_finite (AliPoint p)
{
  return isfinite (p.x) && isfinite (p.y);
}

/* As longitude and latitude. Some count the first from 0 to 360. */
static inline gboolean
ali_point_is_on_globe (AliPoint p)
{
  return fabs (p.x) <= 360 && fabs (p.y) <= 90;
}

static inline gboolean
ali_point_equal (AliPoint a, AliPoint b)
{
  return a.x == b.x && a.y == b.y;
}

static inline AliPoint
ali_point_minus (AliPoint a, AliPoint b)
{
  return (AliPoint) { a.x - b.x, a.y - b.y };
}

static inline AliPoint
ali_point_plus (AliPoint a, AliPoint b)
{
  return (AliPoint) { a.x + b.x, a.y + b.y };
}

static inline AliPoint
ali_point_times (AliPoint a, double factor)
{
  return (AliPoint) { a.x * factor, a.y * factor };
}

static inline double
ali_point_dot (AliPoint a, AliPoint b)
{
  return a.x * b.x + a.y * b.y;
}

/* Positive if @b points to the left of @a. */
static inline double
ali_point_cross (AliPoint a, AliPoint b)
{
  return a.x * b.y - a.y * b.x;
}

static inline double
ali_point_distance (AliPoint a, AliPoint b)
{
  return sqrt ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline AliPoint
ali_point_between (AliPoint a, AliPoint b, double share)
{
  return (AliPoint) { a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share };
}

/* How far along the segment its nearest point to @p is, from 0 to 1. */
static inline double
ali_segment_nearest_share (AliPoint start, AliPoint end, AliPoint p)
{
  AliPoint along = ali_point_minus (end, start), offset = ali_point_minus (p, start);
  double length_squared = along.x * along.x + along.y * along.y;
  double share = length_squared > 0 ? (offset.x * along.x + offset.y * along.y) / length_squared : 0;

  return CLAMP (share, 0, 1);
}

static inline double
ali_segment_distance (AliPoint start, AliPoint end, AliPoint p)
{
  return ali_point_distance (ali_point_between (start, end, ali_segment_nearest_share (start, end, p)), p);
}

/* Whether the segment crosses the ray that goes from @p along X. A ring does so an odd number of times if it holds @p.
 */
static inline gboolean
ali_segment_passes_right_of (AliPoint a, AliPoint b, AliPoint p)
{
  return (a.y > p.y) != (b.y > p.y) && a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) > p.x;
}

static inline gboolean
ali_box_is_empty (AliBox box)
{
  return !(box.x0 <= box.x1 && box.y0 <= box.y1);
}

static inline AliBox
ali_box_around (AliPoint p, double radius)
{
  return (AliBox) { p.x - radius, p.y - radius, p.x + radius, p.y + radius };
}

static inline AliBox
ali_box_from_corners (AliPoint a, AliPoint b)
{
  return (AliBox) { MIN (a.x, b.x), MIN (a.y, b.y), MAX (a.x, b.x), MAX (a.y, b.y) };
}

static inline AliBox
ali_box_grow (AliBox box, double margin)
{
  return (AliBox) { box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin };
}

static inline AliBox
ali_box_union (AliBox a, AliBox b)
{
  return (AliBox) { MIN (a.x0, b.x0), MIN (a.y0, b.y0), MAX (a.x1, b.x1), MAX (a.y1, b.y1) };
}

static inline AliBox
ali_box_intersection (AliBox a, AliBox b)
{
  return (AliBox) { MAX (a.x0, b.x0), MAX (a.y0, b.y0), MIN (a.x1, b.x1), MIN (a.y1, b.y1) };
}

/* Passes over points that are not finite. */
static inline void
ali_box_add (AliBox *box, AliPoint p)
{
  if (ali_point_is_finite (p))
    *box = ali_box_union (*box, (AliBox) { p.x, p.y, p.x, p.y });
}

static inline gboolean
ali_box_intersects (AliBox a, AliBox b)
{
  return a.x0 <= b.x1 && b.x0 <= a.x1 && a.y0 <= b.y1 && b.y0 <= a.y1;
}

static inline gboolean
ali_box_contains (AliBox outer, AliBox inner)
{
  return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && inner.x1 <= outer.x1 && inner.y1 <= outer.y1;
}

/* 0 for a point inside. */
static inline double
ali_box_distance (AliBox box, AliPoint p)
{
  return ali_point_distance ((AliPoint) { CLAMP (p.x, box.x0, box.x1), CLAMP (p.y, box.y0, box.y1) }, p);
}

static inline AliPoint
ali_box_center (AliBox box)
{
  return (AliPoint) { box.x0 / 2 + box.x1 / 2, box.y0 / 2 + box.y1 / 2 };
}

/* The length of the longer side. */
static inline double
ali_box_size (AliBox box)
{
  return MAX (box.x1 - box.x0, box.y1 - box.y0);
}

/* The point at the given shares of the width and height. */
static inline AliPoint
ali_box_at (AliBox box, double across, double up)
{
  return (AliPoint) { box.x0 + (box.x1 - box.x0) * across, box.y0 + (box.y1 - box.y0) * up };
}

static inline AliPoint
ali_affine_apply (const AliAffine *affine, AliPoint p)
{
  AliPoint step = ali_point_minus (p, affine->from);

  return (AliPoint) { affine->to.x + (step.x * affine->x_axis.x + step.y * affine->y_axis.x),
                      affine->to.y + (step.x * affine->x_axis.y + step.y * affine->y_axis.y) };
}

static inline AliBox
ali_affine_apply_box (const AliAffine *affine, AliBox box)
{
  AliPoint a = ali_affine_apply (affine, (AliPoint) { box.x0, box.y0 });
  AliPoint b = ali_affine_apply (affine, (AliPoint) { box.x1, box.y1 });
  AliPoint c = ali_affine_apply (affine, (AliPoint) { box.x0, box.y1 });
  AliPoint d = ali_affine_apply (affine, (AliPoint) { box.x1, box.y0 });

  return ali_box_union (ali_box_from_corners (a, b), ali_box_from_corners (c, d));
}

/* The result is not finite if @affine flattens the plane. */
static inline AliAffine
ali_affine_invert (const AliAffine *affine)
{
  double area = affine->x_axis.x * affine->y_axis.y - affine->x_axis.y * affine->y_axis.x;

  return (AliAffine) { affine->to,
                       affine->from,
                       { affine->y_axis.y / area, -affine->x_axis.y / area },
                       { -affine->y_axis.x / area, affine->x_axis.x / area } };
}

/* How long a step of one becomes, along the axis where that is longer. */
static inline double
ali_affine_get_stretch (const AliAffine *affine)
{
  return MAX (ali_point_distance (affine->x_axis, (AliPoint) { 0, 0 }),
              ali_point_distance (affine->y_axis, (AliPoint) { 0, 0 }));
}
