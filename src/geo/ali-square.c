#include "geo/ali-square.h"

#include "geo/ali-ground.h"

constexpr double COSINE_OF_GREATEST_TURN = 0.94; /* 20° */

static AliPoint
get_edge (const AliShape *path, guint index)
{
  return ali_point_minus (ali_coord_nth (path->coords, index + 1)->at, ali_coord_nth (path->coords, index)->at);
}

/* Four times an angle is the same for all four sides of a rectangle, so those can be averaged. */
static AliPoint
find_main_direction (const GPtrArray *paths)
{
  AliPoint sum = { 0, 0 };

  for (guint i = 0; i < paths->len; i++)
    for (guint j = 0; j + 1 < ali_shape_nth (paths, i)->coords->len; j++)
      {
        AliPoint edge = get_edge (ali_shape_nth (paths, i), j);

        sum = ali_point_plus (sum, ali_step_from_bearing (4 * ali_step_get_bearing (edge), hypot (edge.x, edge.y)));
      }
  return ali_step_from_bearing (ali_step_get_bearing (sum) / 4, 1);
}

static gboolean
runs_along (const AliShape *path, guint edge, AliPoint axis)
{
  AliPoint step = get_edge (path, edge);

  return fabs (ali_point_dot (step, axis)) > COSINE_OF_GREATEST_TURN * hypot (step.x, step.y);
}

/* Lines up the ends of @count edges from @first on. In a ring they may go round. */
static void
line_up (const AliShape *path, guint first, guint count, AliPoint across)
{
  guint n_distinct = path->coords->len - ali_shape_is_closed (path), period = MAX (n_distinct, 1);
  AliPoint origin = ali_coord_nth (path->coords, first % period)->at;
  double mean = 0;

  for (guint i = first; i <= first + count; i++)
    mean +=
        ali_point_dot (ali_point_minus (ali_coord_nth (path->coords, i % period)->at, origin), across) / (count + 1);
  for (guint i = first; i <= first + count; i++)
    {
      AliPoint *at = &ali_coord_nth (path->coords, i % period)->at;

      *at =
          ali_point_plus (*at, ali_point_times (across, mean - ali_point_dot (ali_point_minus (*at, origin), across)));
    }
  if (period < path->coords->len)
    ali_coord_nth (path->coords, period)->at = ali_coord_nth (path->coords, 0)->at;
}

static void
square_path (const AliShape *path, AliPoint axis)
{
  guint n_edges = path->coords->len - 1, start = 0, count = 0;

  while (ali_shape_is_closed (path) && start < n_edges && runs_along (path, start, axis))
    start++;
  for (guint i = start; start < n_edges && i <= start + n_edges; i++)
    if (i < start + n_edges && runs_along (path, i % n_edges, axis))
      count++;
    else if (count > 0)
      {
        line_up (path, i - count, count, (AliPoint){ -axis.y, axis.x });
        count = 0;
      }
}

void
ali_shape_square (AliShape *self, const AliCrs *crs)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self);
  g_autoptr (GArray) before = ali_shape_list_coords (self, ali_coords_new ());
  AliPlane plane = { crs, ali_box_center (ali_shape_get_box (self)) };
  double reach = ali_rounding_reach (ali_shape_get_box (self));
  AliPoint axis;

  if (ali_shape_has_arcs (self))
    return;
  ali_shape_flatten (self, &plane);
  axis = find_main_direction (paths);
  for (guint i = 0; i < 2 * paths->len; i++)
    square_path (ali_shape_nth (paths, i / 2), i % 2 == 0 ? axis : (AliPoint){ -axis.y, axis.x });
  ali_shape_restore (self, &plane);

  /* What was square already keeps every bit. */
  for (guint i = 0, n = 0; i < paths->len; i++)
    for (guint j = 0; j < ali_shape_nth (paths, i)->coords->len; j++, n++)
      if (ali_point_distance (ali_coord_nth (ali_shape_nth (paths, i)->coords, j)->at, ali_coord_nth (before, n)->at) <=
          reach)
        *ali_coord_nth (ali_shape_nth (paths, i)->coords, j) = *ali_coord_nth (before, n);
}
