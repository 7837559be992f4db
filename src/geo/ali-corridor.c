#include "geo/ali-corridor.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-ground.h"

/* A grid that is truer than this is taken at its word, as surveyors do. */
constexpr double TOLERATED_DISTORTION = 0.01;

/* Lengths are measured in a plane whose origin is the line's start. */
static AliPoint
flatten (const AliCorridor *self, AliPoint place)
{
  return (AliPoint){ (place.x - self->line[0].x) * self->stretch.x, (place.y - self->line[0].y) * self->stretch.y };
}

static AliPoint
restore (const AliCorridor *self, AliPoint flat)
{
  return (AliPoint){ self->line[0].x + flat.x / self->stretch.x, self->line[0].y + flat.y / self->stretch.y };
}

double
ali_corridor_get_unit (const AliCorridor *self)
{
  return self->crs == NULL || ali_crs_is_geographic (self->crs) ? 1 : ali_crs_metres_per_unit (self->crs, 0);
}

static double
measure_stretch (const AliCorridor *self, AliPoint way)
{
  double step = ali_crs_is_geographic (self->crs) ? 1e-4 : 10, stretch;
  g_autoptr (AliOutline) outline = ali_outline_new ();

  ali_outline_add_path (outline, ALI_PATH_LINE,
                        (AliPoint[]){ self->line[0], ali_point_plus (self->line[0], ali_point_times (way, step)) }, 2);
  stretch = ali_measure_on_ground (self->crs, outline).length / step / ali_corridor_get_unit (self);
  return isnormal (stretch) && fabs (stretch - 1) > TOLERATED_DISTORTION ? stretch : 1;
}

static void
clear_corridor (gpointer data)
{
  AliCorridor *self = data;

  g_clear_pointer (&self->crs, ali_crs_unref);
  g_free (self->line);
}

AliCorridor *
ali_corridor_new (AliCrs *crs, const AliPoint *line, guint n_vertices, double width, GError **error)
{
  g_autoptr (AliCorridor) self = g_atomic_rc_box_new0 (AliCorridor);

  *self = (AliCorridor){ crs != NULL ? ali_crs_ref (crs) : NULL, g_new0 (AliPoint, n_vertices + 1), .width = width };
  for (guint i = 0; i < n_vertices; i++)
    if (i == 0 || !ali_point_equal (line[i], line[i - 1]))
      self->line[self->n_vertices++] = line[i];
  self->stretch = (AliPoint){ measure_stretch (self, (AliPoint){ 1, 0 }), measure_stretch (self, (AliPoint){ 0, 1 }) };
  for (guint i = 1; i < self->n_vertices; i++)
    self->length += ali_point_distance (flatten (self, self->line[i - 1]), flatten (self, self->line[i]));
  if (!isnormal (self->length))
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("A profile needs a line between two different places."));
  if (!isnormal (width) || width < 0)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The width of a profile has to be more than 0."));
  return g_steal_pointer (&self);
}

AliCorridor *
ali_corridor_ref (AliCorridor *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ali_corridor_unref (AliCorridor *self)
{
  g_atomic_rc_box_release_full (self, clear_corridor);
}

/* One straight part of the line, in the plane. */
typedef struct
{
  AliPoint start, way; /* a step of one */
  double length;
} Leg;

static Leg
get_leg (const AliCorridor *self, guint first, guint last)
{
  AliPoint start = flatten (self, self->line[first]), step = ali_point_minus (flatten (self, self->line[last]), start);
  double length = sqrt (ali_point_dot (step, step));

  return (Leg){ start, { step.x / length, step.y / length }, length };
}

static AliPoint
walk (Leg leg, AliStation station)
{
  return (AliPoint){ leg.start.x + leg.way.x * station.along - leg.way.y * station.across,
                     leg.start.y + leg.way.y * station.along + leg.way.x * station.across };
}

AliCorridor *
ali_corridor_new_beside (const AliCorridor *other, double distance, GError **error)
{
  guint last = other->n_vertices - 1;
  Leg chord = get_leg (other, 0, ali_point_equal (other->line[0], other->line[last]) ? 1 : last);
  AliPoint step = walk (chord, (AliStation){ 0, distance });
  g_autofree AliPoint *line = g_new (AliPoint, other->n_vertices);

  for (guint i = 0; i <= last; i++)
    line[i] = restore (other, ali_point_plus (flatten (other, other->line[i]), step));
  return ali_corridor_new (other->crs, line, other->n_vertices, other->width, error);
}

gboolean
ali_corridor_locate (const AliCorridor *self, AliPoint place, AliStation *station)
{
  AliPoint flat = flatten (self, place);
  double passed = 0, least = INFINITY;
  gboolean is_inside = FALSE;

  *station = (AliStation){ 0, INFINITY };
  for (guint i = 1; i < self->n_vertices; i++)
    {
      Leg leg = get_leg (self, i - 1, i);
      AliPoint offset = ali_point_minus (flat, leg.start);
      double along = ali_point_dot (offset, leg.way), across = ali_point_cross (leg.way, offset),
             nearest = CLAMP (along, 0, leg.length),
             distance = along == nearest ? fabs (across) : hypot (along - nearest, across);
      gboolean holds =
          distance <= self->width / 2 && (i > 1 || along >= 0) && (i + 1 < self->n_vertices || along <= leg.length);

      if (holds != is_inside ? holds : distance < least)
        {
          *station = (AliStation){ passed + nearest, copysign (distance, across) };
          least = distance;
          is_inside = holds;
        }
      passed += leg.length;
    }
  return is_inside;
}

AliPoint
ali_corridor_get_place (const AliCorridor *self, AliStation station)
{
  Leg leg = get_leg (self, 0, 1);

  for (guint i = 2; i < self->n_vertices && station.along > leg.length; i++)
    {
      station.along -= leg.length;
      leg = get_leg (self, i - 1, i);
    }
  return restore (self, walk (leg, station));
}

gboolean
ali_corridor_meets (const AliCorridor *self, AliBox box, double from, double to)
{
  AliPoint center = flatten (self, ali_box_center (box)),
           half = { (box.x1 - box.x0) / 2 * self->stretch.x, (box.y1 - box.y0) / 2 * self->stretch.y };
  double passed = 0;

  for (guint i = 1; i < self->n_vertices; i++)
    {
      Leg leg = get_leg (self, i - 1, i);
      AliPoint offset = ali_point_minus (center, leg.start);
      /* The hundredth is for rounding. */
      double margin = 0.51 * self->width, along = ali_point_dot (offset, leg.way),
             long_reach = margin + fabs (half.x * leg.way.x) + fabs (half.y * leg.way.y),
             cross_reach = margin + fabs (half.x * leg.way.y) + fabs (half.y * leg.way.x);

      /* Written so that a box without bounds meets it. */
      if (!(fabs (ali_point_cross (leg.way, offset)) > cross_reach || along + long_reach < MAX (from - passed, 0) ||
            along - long_reach > MIN (to - passed, leg.length)))
        return TRUE;
      passed += leg.length;
    }
  return FALSE;
}

/* Where the borders on one side of two legs meet, unless the bend is so sharp that this is far away. */
static AliPoint
find_corner (const AliCorridor *self, guint vertex, double across)
{
  guint last = self->n_vertices - 1;
  Leg before = get_leg (self, MAX (vertex, 1) - 1, MAX (vertex, 1)),
      after = get_leg (self, MIN (vertex, last - 1), MIN (vertex, last - 1) + 1);
  AliPoint way = ali_point_times (ali_point_plus (before.way, after.way),
                                  1 / MAX (1 + ali_point_dot (before.way, after.way), 0.5));

  return restore (self, walk ((Leg){ flatten (self, self->line[vertex]), way }, (AliStation){ 0, across }));
}

void
ali_corridor_outline (const AliCorridor *self, AliOutline *outline)
{
  guint count = 2 * self->n_vertices;
  g_autofree AliPoint *ring = g_new0 (AliPoint, count + 1);

  for (guint i = 0; i < self->n_vertices; i++)
    {
      ring[i] = find_corner (self, i, -self->width / 2);
      ring[count - 1 - i] = find_corner (self, i, self->width / 2);
    }
  ring[count] = ring[0];
  ali_outline_add_path (outline, ALI_PATH_SHELL, ring, count + 1);
}
