/* Measures in a tilted view, between the places that are seen under the pointer. */

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "app/ali-tool.h"

typedef struct
{
  AliTool tool;
  GArray *places; /* AliXyz; NULL before the first click */
  AliXyz aim;
  AliSnapKind snap;
  gboolean has_aim;
} RulerTool;

static const char *
get_hint (AliTool *tool)
{
  return tool->sketching ? _ ("Click the next point; Enter or a double click finishes, and Backspace steps back")
                         : _ ("Click along what is to be measured");
}

static void
cancel (AliTool *tool)
{
  g_clear_pointer (&((RulerTool *) tool)->places, g_array_unref);
}

static void
aim_at (RulerTool *self, AliPoint pixel)
{
  gboolean is_exact = ali_pick_vertex (self->tool.map, self->tool.canvas, pixel, &self->aim);

  self->snap = is_exact ? ALI_SNAP_VERTEX : ALI_SNAP_NONE;
  self->has_aim = is_exact || ali_pick_place (self->tool.map, self->tool.canvas, pixel, &self->aim);
}

static void
follow (AliTool *tool)
{
  aim_at ((RulerTool *) tool, tool->pointer.pixel);
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  RulerTool *self = (RulerTool *) tool;

  aim_at (self, pointer->pixel);
  if (!self->has_aim)
    return TRUE;
  if (!tool->sketching)
    {
      cancel (tool);
      self->places = g_array_new (FALSE, FALSE, sizeof (AliXyz));
    }
  g_array_append_val (self->places, self->aim);
  tool->sketching = TRUE;
  return TRUE;
}

static gboolean
press_key (AliTool *tool, AliKey key, GError **error)
{
  GArray *places = ((RulerTool *) tool)->places;

  if (key == ALI_KEY_BACK || key == ALI_KEY_DELETE)
    g_array_set_size (places, places->len - 1);
  tool->sketching = key != ALI_KEY_FINISH && places->len > 0;
  return TRUE;
}

static void
sketch_all (AliTool *tool, AliSketch *sketch)
{
  const RulerTool *self = (RulerTool *) tool;
  const AliCamera *camera = ali_map_get_camera (tool->map);
  g_autoptr (GArray) places = NULL, heights = NULL;
  g_autofree AliPoint *points = NULL;

  sketch->grip = self->has_aim ? ali_camera_project (camera, self->aim) : ALI_NOWHERE;
  sketch->snap = self->snap;
  if (self->places == NULL || self->places->len == 0)
    return;
  places = g_array_copy (self->places);
  if (tool->sketching && self->has_aim)
    g_array_append_val (places, self->aim);
  points = g_new (AliPoint, places->len);
  heights = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint i = 0; i < places->len; i++)
    {
      AliXyz place = g_array_index (places, AliXyz, i);
      AliPoint pixel = ali_camera_project (camera, place);

      points[i] = ali_xyz_get_point (place);
      g_array_append_val (heights, place.z);
      if (i < self->places->len &&
          ali_box_contains ((AliBox){ 0, 0, camera->width, camera->height }, ali_box_around (pixel, 0)))
        {
          g_array_append_val (sketch->handles[ALI_HANDLE_VERTEX], pixel);
          sketch->labelled = tool->sketching ? ALI_NOWHERE : pixel;
        }
    }
  ali_outline_add_path (sketch->preview, ALI_PATH_LINE, points, places->len);
  ali_terrain_project (ali_map_get_terrain (tool->map), camera, sketch->preview, heights);
  ali_tool_label_measure (tool, (const AliXyz *) places->data, places->len, sketch);
}

const AliToolClass ali_ruler_tool = {
  "measure", "crosshair", ALI_TYPES_NOTHING, sizeof (RulerTool), "line",           get_hint,
  click,     sketch_all,  .key = press_key,  .cancel = cancel,   .follow = follow, .works_tilted = TRUE
};
