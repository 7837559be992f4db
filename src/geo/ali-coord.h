/* Vertices with their heights and measures, and sets of them. Any thread. */

#pragma once

#include "geo/ali-box.h"

/* A Z or M that has yet to be worked out. NaN is a value, which files use for "no measure". */
#define ALI_UNKNOWN ((double) INFINITY)

typedef struct
{
  AliPoint at;
  double z, m;
} AliCoord;

static inline AliCoord
ali_coord_flat (AliPoint at)
{
  return (AliCoord) { at, ALI_UNKNOWN, ALI_UNKNOWN };
}

/* In Z and M too, where no measure is the same as no measure. */
static inline gboolean
ali_coord_equal (AliCoord a, AliCoord b)
{
  return ali_point_equal (a.at, b.at) && (a.z == b.z || (isnan (a.z) && isnan (b.z))) &&
         (a.m == b.m || (isnan (a.m) && isnan (b.m)));
}

static inline double
ali_ordinate_between (double a, double b, double share)
{
  return isinf (a) || isinf (b) ? ALI_UNKNOWN : a + (b - a) * share;
}

/* @at, with the Z and M that the segment has nearest to it. */
static inline AliCoord
ali_coord_on_segment (AliCoord start, AliCoord end, AliPoint at)
{
  double share = ali_segment_nearest_share (start.at, end.at, at);

  return (AliCoord) { at, ali_ordinate_between (start.z, end.z, share), ali_ordinate_between (start.m, end.m, share) };
}

/* @coord with those ordinates of @values that both have. */
static inline AliCoord
ali_coord_overwrite (AliCoord coord, AliCoord values)
{
  return (
      AliCoord) { { isinf (values.at.x) ? coord.at.x : values.at.x, isinf (values.at.y) ? coord.at.y : values.at.y },
                  isinf (values.z) || isinf (coord.z) ? coord.z : values.z,
                  isinf (values.m) || isinf (coord.m) ? coord.m : values.m };
}

static inline GArray *
ali_coords_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (AliCoord));
}

static inline AliCoord *
ali_coord_nth (const GArray *coords, guint index)
{
  return &g_array_index (coords, AliCoord, index);
}

/* How far from a segment a point may be that was meant to lie on it: a few dozen roundings of its coordinates. */
static inline double
ali_rounding_reach (AliBox box)
{
  return ali_box_is_empty (box)
             ? 0
             : fmax (fmax (fabs (box.x0), fabs (box.x1)), fmax (fabs (box.y0), fabs (box.y1))) * 0x1p-46;
}

/* Places, each once, in an order that makes them quick to find. */
typedef struct
{
  GArray *coords;
  AliBox box;
} AliCoordSet;

/* Takes over @coords. Of several at one place, the first stays. */
AliCoordSet *ali_coord_set_new (GArray *coords);
AliCoordSet *ali_coord_set_new_single (AliPoint place);
void ali_coord_set_free (AliCoordSet *self);

/* The position of the first member that is not left of @point or, straight above it, below. */
guint ali_coord_set_seek (const AliCoordSet *self, AliPoint point);

/* NULL if no member is exactly there. */
static inline const AliCoord *
ali_coord_set_find (const AliCoordSet *self, AliPoint point)
{
  guint index;

  if (!ali_box_contains (self->box, ali_box_around (point, 0)))
    return NULL;
  index = ali_coord_set_seek (self, point);
  return index < self->coords->len && ali_point_equal (ali_coord_nth (self->coords, index)->at, point)
             ? ali_coord_nth (self->coords, index)
             : NULL;
}

gboolean ali_coord_set_has_any_in (const AliCoordSet *self, AliBox box);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCoordSet, ali_coord_set_free)
