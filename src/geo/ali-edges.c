#include "geo/ali-edges.h"

static AliPoint
get_middle (const AliShape *path, guint index)
{
  return ali_box_center (
      ali_box_from_corners (ali_coord_nth (path->coords, index)->at, ali_coord_nth (path->coords, index + 1)->at));
}

AliCoordSet *
ali_edges_new (const AliShape *shape)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (shape);
  GArray *middles = ali_coords_new ();

  for (guint i = 0; i < paths->len; i++)
    for (guint j = 0; j + 1 < ali_shape_nth (paths, i)->coords->len; j++)
      g_array_append_vals (middles, (AliCoord[]){ ali_coord_flat (get_middle (ali_shape_nth (paths, i), j)) }, 1);
  return ali_coord_set_new (middles);
}

gboolean
ali_edges_have (const AliCoordSet *edges, const AliShape *path, guint index)
{
  return ali_coord_set_find (edges, get_middle (path, index)) != NULL;
}

double
ali_edges_measure_shared (const AliCoordSet *edges, const AliShape *shape)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (shape);
  double length = 0;

  for (guint i = 0; i < paths->len; i++)
    {
      const AliShape *path = ali_shape_nth (paths, i);

      for (guint j = 0; j + 1 < path->coords->len; j++)
        if (ali_edges_have (edges, path, j))
          length += ali_point_distance (ali_coord_nth (path->coords, j)->at, ali_coord_nth (path->coords, j + 1)->at);
    }
  return length;
}
