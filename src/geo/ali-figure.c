#include "geo/ali-figure.h"

constexpr int CIRCLE_CORNERS = 72;

static GArray *
points_new (const AliPoint *points, guint count)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (AliPoint)), points, count);
}

GArray *
ali_figure_rectangle (const AliCrs *crs, AliPoint a, AliPoint b, AliPoint c)
{
  AliPlane plane = { crs, a };
  AliPoint first = ali_plane_flatten (&plane, a), second = ali_plane_flatten (&plane, b),
           along = ali_point_minus (second, first);
  AliPoint side = ali_point_times ((AliPoint){ -along.y, along.x },
                                   ali_point_cross (along, ali_point_minus (ali_plane_flatten (&plane, c), second)) /
                                       fmax (ali_point_dot (along, along), G_MINDOUBLE));

  return points_new ((AliPoint[]){ a, b, ali_plane_restore (&plane, ali_point_plus (second, side)),
                                   ali_plane_restore (&plane, ali_point_plus (first, side)) },
                     4);
}

GArray *
ali_figure_box (AliPoint a, AliPoint b)
{
  return points_new ((AliPoint[]){ a, { b.x, a.y }, b, { a.x, b.y } }, 4);
}

GArray *
ali_figure_circle (const AliCrs *crs, AliPoint center, AliPoint rim)
{
  AliPlane plane = { crs, center };
  AliPoint origin = ali_plane_flatten (&plane, center),
           radius = ali_point_minus (ali_plane_flatten (&plane, rim), origin);
  GArray *points = points_new (&rim, 1);

  for (int i = 1; i < CIRCLE_CORNERS; i++)
    {
      AliPoint corner = ali_plane_restore (
          &plane,
          ali_point_plus (origin, ali_step_from_bearing (ali_step_get_bearing (radius) - 360.0 * i / CIRCLE_CORNERS,
                                                         hypot (radius.x, radius.y))));

      g_array_append_val (points, corner);
    }
  return points;
}
