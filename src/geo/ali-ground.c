#include "geo/ali-ground.h"

#include "base/ali-number.h"
#include "geo/ali-proj-private.h"

AliPoint
ali_plane_flatten (const AliPlane *self, AliPoint point)
{
  const AliEarth *earth = ali_crs_is_geographic (self->crs) ? ali_crs_get_earth (self->crs) : NULL;
  double length, bearing, degrees;

  if (earth == NULL)
    return point;
  degrees = earth->degrees_per_unit;
  geod_inverse (&earth->ellipsoid, self->origin.y * degrees, self->origin.x * degrees, point.y * degrees,
                point.x * degrees, &length, &bearing, NULL);
  return ali_step_from_bearing (bearing, length);
}

AliPoint
ali_plane_restore (const AliPlane *self, AliPoint flat)
{
  const AliEarth *earth = ali_crs_is_geographic (self->crs) ? ali_crs_get_earth (self->crs) : NULL;
  double degrees;
  AliPoint point;

  if (earth == NULL)
    return flat;
  degrees = earth->degrees_per_unit;
  geod_gendirect (&earth->ellipsoid, self->origin.y * degrees, self->origin.x * degrees, ali_step_get_bearing (flat),
                  GEOD_LONG_UNROLL, hypot (flat.x, flat.y), &point.y, &point.x, NULL, NULL, NULL, NULL, NULL, NULL);
  return (AliPoint){ point.x / degrees, point.y / degrees };
}

static void
convert (AliShape *shape, const AliPlane *plane, AliPoint (*func) (const AliPlane *, AliPoint))
{
  for (guint i = 0; shape->parts != NULL && i < shape->parts->len; i++)
    convert (ali_shape_nth (shape->parts, i), plane, func);
  for (guint i = 0; shape->coords != NULL && i < shape->coords->len; i++)
    ali_coord_nth (shape->coords, i)->at = func (plane, ali_coord_nth (shape->coords, i)->at);
}

void
ali_shape_flatten (AliShape *shape, const AliPlane *plane)
{
  convert (shape, plane, ali_plane_flatten);
}

void
ali_shape_restore (AliShape *shape, const AliPlane *plane)
{
  convert (shape, plane, ali_plane_restore);
}

double
ali_step_get_bearing (AliPoint step)
{
  return fmod (atan2 (step.x, step.y) * 180 / G_PI + 360, 360);
}

AliPoint
ali_step_from_bearing (double bearing, double length)
{
  int quarters;
  double rest = remquo (bearing, 90, &quarters) * G_PI / 180;
  AliPoint step = { length * sin (rest), length * cos (rest) };

  for (int i = 0; i < (quarters & 3); i++)
    step = (AliPoint){ step.y, -step.x };
  return step;
}

static AliMeasure
measure_path (const AliEarth *earth, const AliPoint *points, guint count, gboolean is_ring)
{
  AliMeasure measure = { 0 };
  struct geod_polygon polygon;

  if (earth == NULL)
    {
      for (guint i = 1; i < count; i++)
        {
          measure.length += ali_point_distance (points[i - 1], points[i]);
          measure.area +=
              is_ring *
              ali_point_cross (ali_point_minus (points[i - 1], points[0]), ali_point_minus (points[i], points[0])) / 2;
        }
      return measure;
    }
  geod_polygon_init (&polygon, !is_ring);
  for (guint i = 0; i < count; i++)
    {
      AliPoint place = ali_transform_inverse (earth->projection, points[i]);

      geod_polygon_addpoint (&earth->ellipsoid, &polygon, place.y * earth->degrees_per_unit,
                             place.x * earth->degrees_per_unit);
    }
  geod_polygon_compute (&earth->ellipsoid, &polygon, FALSE, TRUE, &measure.area, &measure.length);
  return measure;
}

AliMeasure
ali_measure_on_ground (const AliCrs *crs, const AliOutline *outline)
{
  const AliEarth *earth = crs != NULL ? ali_crs_get_earth (crs) : NULL;
  AliMeasure total = { 0 };

  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      AliMeasure measure =
          measure_path (earth, ali_outline_point (outline, path->first), path->count, ali_path_is_ring (path));

      total.length += measure.length;
      total.area += path->kind == ALI_PATH_HOLE ? -fabs (measure.area) : fabs (measure.area);
    }
  return total;
}

static char *
format_amount (double amount, const char *prefix, const char *unit, const char *power)
{
  g_autofree char *number = ali_number_format (amount, amount < 10 ? 3 : amount < 1000 ? 2 : amount < 1e5 ? 1 : 0);

  return unit != NULL ? g_strconcat (number, "\u00a0", prefix, unit, power, NULL) : g_steal_pointer (&number);
}

char *
ali_format_length (double length, const char *unit)
{
  gboolean is_long = length >= 1e4 && g_strcmp0 (unit, "m") == 0;

  return format_amount (is_long ? length / 1e3 : length, is_long ? "k" : "", unit, "");
}

char *
ali_format_area (double area, const char *unit)
{
  gboolean is_large = area >= 1e6 && g_strcmp0 (unit, "m") == 0;

  return format_amount (is_large ? area / 1e6 : area, is_large ? "k" : "", unit, "²");
}
