#include "app/ali-pen.h"

static void
drop_tracer (AliPen *self)
{
  g_clear_pointer (&self->tracer, ali_tracer_free);
  g_clear_error (&self->trace_error);
}

void
ali_pen_clear (AliPen *self)
{
  drop_tracer (self);
  g_clear_pointer (&self->vertices, g_array_unref);
  g_clear_pointer (&self->marks, g_array_unref);
}

guint
ali_pen_count (const AliPen *self)
{
  return self->vertices != NULL ? self->vertices->len : 0;
}

void
ali_pen_forget (AliPen *self, AliMap *map)
{
  drop_tracer (self);
  for (guint i = 0; i < ali_pen_count (self); i++)
    {
      AliSnap *vertex = &g_array_index (self->vertices, AliSnap, i);

      if (vertex->layer != NULL && !ali_map_find_position (map, vertex->layer, NULL))
        *vertex = (AliSnap){ .position = vertex->position };
    }
}

/* The nearest place that is straight on or at a right angle from the last edge. Where it comes level with the first
 * vertex it stops there, which makes the closing corners square too. */
static AliPoint
square_off (const AliPen *self, const AliTool *tool, AliPoint pointed)
{
  guint count = ali_pen_count (self);
  AliPlane plane = ali_tool_get_plane (tool, ali_snap_nth (self->vertices, count - 1)->position);
  AliPoint last = ali_plane_flatten (&plane, plane.origin),
           step = ali_point_minus (ali_plane_flatten (&plane, pointed), last);
  AliPoint edge =
      count > 1 ? ali_point_minus (last, ali_plane_flatten (&plane, ali_snap_nth (self->vertices, count - 2)->position))
                : (AliPoint){ 0, 1 };
  AliPoint way =
      fabs (ali_point_dot (edge, step)) > fabs (ali_point_cross (edge, step)) ? edge : (AliPoint){ -edge.y, edge.x };
  AliPoint to_first = ali_point_minus (ali_plane_flatten (&plane, ali_snap_nth (self->vertices, 0)->position), last);
  AliPoint free = ali_plane_restore (
      &plane, ali_point_plus (last, ali_point_times (way, ali_point_dot (step, way) / ali_point_dot (way, way))));
  AliPoint level = ali_plane_restore (
      &plane, ali_point_plus (last, ali_point_times (way, ali_point_dot (to_first, way) / ali_point_dot (way, way))));

  return count > 2 && ali_point_distance (ali_tool_to_pixel (tool, free), ali_tool_to_pixel (tool, level)) <=
                          ali_tool_scale_length (tool, ali_tool_get_option (tool, ALI_OPTION_SNAP_TOLERANCE))
             ? level
             : free;
}

gboolean
ali_pen_aim (const AliPen *self, const AliTool *tool, AliPoint pixel, AliSnap *target, GError **error)
{
  guint count = ali_pen_count (self);
  gboolean squares = count > 0 && (tool->pointer.modifiers & ALI_MODIFIER_SHIFT ||
                                   (count > 1 && ali_tool_get_option (tool, ALI_OPTION_SQUARE_CORNERS)));
  AliPoint squared =
      squares && ali_point_is_finite (pixel) ? square_off (self, tool, ali_tool_to_map (tool, pixel)) : ALI_NOWHERE;
  AliPoint last = count > 0 ? ali_snap_nth (self->vertices, count - 1)->position : ALI_NOWHERE;

  if (squares && tool->typed != NULL)
    return ali_tool_aim_along (tool, squared, last, target, error);
  if (!ali_tool_aim (tool, pixel, last, NULL, target, error))
    return FALSE;
  if (tool->typed != NULL)
    return TRUE;
  if (count > 2 && ali_point_distance (pixel, ali_tool_to_pixel (tool, ali_snap_nth (self->vertices, 0)->position)) <=
                       ali_tool_scale_length (tool, 2 * ALI_JITTER))
    *target = *ali_snap_nth (self->vertices, 0);
  else if (squares && (target->kind < ALI_SNAP_INTERSECTION || !ALI_IS_VECTOR_LAYER (target->layer)))
    *target = (AliSnap){ .position = squared };
  return TRUE;
}

static GArray *
find_route (AliPen *self, const AliTool *tool, const AliSnap *target)
{
  const AliCamera *camera = ali_map_get_camera (tool->map);
  const AliSnap *last = ali_pen_count (self) > 0 ? ali_snap_nth (self->vertices, self->vertices->len - 1) : NULL;

  if (last == NULL || !ALI_IS_VECTOR_LAYER (last->layer) || !ALI_IS_VECTOR_LAYER (target->layer) ||
      !ali_tool_get_option (tool, ALI_OPTION_TRACING))
    return NULL;
  if (!ali_camera_equal (camera, &self->traced_view))
    drop_tracer (self);
  self->traced_view = *camera;
  if (self->tracer == NULL && self->trace_error == NULL)
    self->tracer =
        ali_tracer_new (tool->map, ali_snap_nth (self->vertices, 0), self->vertices->len, &self->trace_error);
  return self->tracer != NULL ? ali_tracer_route (self->tracer, target) : NULL;
}

GArray *
ali_pen_list (AliPen *self, const AliTool *tool, const AliSnap *target, gboolean traces)
{
  GArray *list = self->vertices != NULL ? g_array_copy (self->vertices) : g_array_new (FALSE, FALSE, sizeof (AliSnap));
  g_autoptr (GArray) route = NULL;

  if (target == NULL || !ali_point_is_finite (target->position) ||
      (list->len > 0 && ali_point_equal (ali_snap_nth (list, list->len - 1)->position, target->position)))
    return list;
  route = traces ? find_route (self, tool, target) : NULL;
  if (route != NULL)
    g_array_append_vals (list, route->data, route->len);
  return g_array_append_vals (list, target, 1);
}

void
ali_pen_add (AliPen *self, const AliTool *tool, const AliSnap *target, gboolean traces)
{
  guint before = ali_pen_count (self);
  GArray *list = ali_pen_list (self, tool, target, traces);

  g_clear_pointer (&self->vertices, g_array_unref);
  self->vertices = list;
  if (self->marks == NULL)
    self->marks = g_array_new (FALSE, FALSE, sizeof (guint));
  if (list->len > before)
    g_array_append_val (self->marks, before);
  drop_tracer (self);
}

void
ali_pen_back (AliPen *self)
{
  if (ali_pen_count (self) == 0)
    return;
  g_array_set_size (self->vertices, g_array_index (self->marks, guint, self->marks->len - 1));
  g_array_set_size (self->marks, self->marks->len - 1);
  drop_tracer (self);
}
