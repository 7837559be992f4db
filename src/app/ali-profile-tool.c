/* Draws the line of a profile, and drags the sides of its corridor. */

#include <glib/gi18n.h>

#include "app/ali-pen.h"

typedef struct
{
  AliTool tool;
  AliPen pen;
  gboolean is_widening; /* while it holds something */
} ProfileTool;

static AliProfile *
get_profile (const AliTool *tool)
{
  return ali_editor_get_profile (tool->editor);
}

static AliPen *
get_pen (AliTool *tool)
{
  return &((ProfileTool *) tool)->pen;
}

static const char *
get_hint (AliTool *tool)
{
  if (tool->holding)
    return _ ("Release to finish, or press Escape to cancel");
  if (tool->sketching)
    return _ (
        "Click or type the next vertex; Enter, a right click or a double click finishes, and Backspace steps back");
  return ali_profile_get_corridor (get_profile (tool)) != NULL
             ? _ ("Drag a handle to change the width; Page Up and Page Down step sideways")
             : _ ("Drag the line of a profile, or click along it");
}

static void
cancel (AliTool *tool)
{
  ali_pen_clear (get_pen (tool));
}

static void
forget (AliTool *tool)
{
  ali_pen_forget (get_pen (tool), tool->map);
}

static GArray *
list_places (const GArray *vertices)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (AliPoint));

  for (guint i = 0; vertices != NULL && i < vertices->len; i++)
    g_array_append_val (places, ali_snap_nth (vertices, i)->position);
  return places;
}

static gboolean
finish (AliTool *tool, GError **error)
{
  g_autoptr (GArray) line = list_places (get_pen (tool)->vertices);

  if (!ali_profile_set_line (get_profile (tool), (const AliPoint *) line->data, line->len, NAN, error))
    return FALSE;
  tool->sketching = FALSE;
  cancel (tool);
  return TRUE;
}

static gboolean
add_vertex (AliTool *tool, AliPoint pixel, GError **error)
{
  AliSnap target;

  if (!ali_pen_aim (get_pen (tool), tool, pixel, &target, error))
    return FALSE;
  ali_pen_add (get_pen (tool), tool, &target, FALSE);
  tool->sketching = ali_pen_count (get_pen (tool)) > 0;
  return TRUE;
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  return add_vertex (tool, pointer->pixel, error);
}

static gboolean
enter (AliTool *tool, GError **error)
{
  return add_vertex (tool, tool->pointer.pixel, error);
}

static gboolean
press_key (AliTool *tool, AliKey key, GError **error)
{
  if (key == ALI_KEY_FINISH)
    return finish (tool, error);
  if (key == ALI_KEY_BACK || key == ALI_KEY_DELETE)
    ali_pen_back (get_pen (tool));
  tool->sketching = ali_pen_count (get_pen (tool)) > 0;
  return TRUE;
}

/* The pixel of the handle on one side, which is 1 or -1. */
static AliPoint
find_handle (const AliTool *tool, const AliCorridor *corridor, int side)
{
  return ali_tool_to_pixel (
      tool, ali_corridor_get_place (corridor, (AliStation){ corridor->length / 2, side * corridor->width / 2 }));
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  const AliCorridor *corridor = ali_profile_get_corridor (get_profile (tool));
  ProfileTool *self = (ProfileTool *) tool;

  if (tool->sketching)
    return TRUE;
  self->is_widening = corridor != NULL && fmin (ali_point_distance (start->pixel, find_handle (tool, corridor, 1)),
                                                ali_point_distance (start->pixel, find_handle (tool, corridor, -1))) <=
                                              ali_tool_scale_length (tool, 3 * ALI_JITTER);
  tool->holding = self->is_widening || add_vertex (tool, start->pixel, error);
  return tool->holding;
}

/* To two digits. */
static double
round_width (double width)
{
  double step = fmax (pow (10, floor (log10 (width)) - 1), ALI_PROFILE_WIDTH_STEP);

  return fmax (round (width / step), 1) * step;
}

static void
follow (AliTool *tool)
{
  const AliCorridor *corridor = ali_profile_get_corridor (get_profile (tool));
  AliStation station;

  if (!tool->holding || !((ProfileTool *) tool)->is_widening || corridor == NULL)
    return;
  ali_corridor_locate (corridor, ali_tool_to_map (tool, tool->pointer.pixel), &station);
  ali_profile_set_width (get_profile (tool), round_width (2 * fabs (station.across)), NULL);
}

static gboolean
drop (AliTool *tool, GError **error)
{
  gboolean done =
      ((ProfileTool *) tool)->is_widening || (add_vertex (tool, tool->pointer.pixel, error) && finish (tool, error));

  tool->sketching = FALSE;
  cancel (tool);
  return done;
}

void
ali_tool_sketch_corridor (const AliTool *self, AliOutline *outline)
{
  const AliCorridor *corridor = ali_profile_get_corridor (get_profile (self));
  AliPoint tip, way, side;

  ali_outline_set_shape (outline, (AliWkb){ 0 });
  if (corridor == NULL)
    return;
  ali_corridor_outline (corridor, outline);
  ali_map_project_outline (self->map, outline);
  tip = find_handle (self, corridor, 1);
  way = ali_point_minus (tip, find_handle (self, corridor, -1));
  way = ali_point_times (way, ali_tool_scale_length (self, 7) / hypot (way.x, way.y));
  tip = ali_point_plus (tip, ali_point_times (way, 1.2));
  side = (AliPoint){ way.y, -way.x };
  if (ali_point_is_finite (tip))
    ali_outline_add_path (
        outline, ALI_PATH_LINE,
        (AliPoint[]){ ali_point_plus (tip, side), ali_point_plus (tip, way), ali_point_minus (tip, side) }, 3);
}

static void
sketch_handles (const AliTool *tool, const AliCorridor *corridor, AliSketch *sketch)
{
  g_autofree char *width = ali_format_length (corridor->width, ali_crs_get_length_unit (corridor->crs));

  g_array_append_vals (sketch->handles[ALI_HANDLE_VERTEX],
                       (AliPoint[]){ find_handle (tool, corridor, 1), find_handle (tool, corridor, -1) }, 2);
  if (tool->holding)
    g_string_printf (sketch->label, _ ("Width %s"), width);
}

static void
sketch_line (AliTool *tool, AliSketch *sketch)
{
  const AliCorridor *corridor = ali_profile_get_corridor (get_profile (tool));
  AliPen *pen = get_pen (tool);
  g_autoptr (GArray) vertices = NULL, pixels = NULL;
  AliSnap target;

  if (!tool->sketching && corridor != NULL)
    sketch_handles (tool, corridor, sketch);
  if (!tool->sketching)
    return;
  ali_pen_aim (pen, tool, tool->pointer.pixel, &target, NULL);
  vertices = ali_pen_list (pen, tool, &target, FALSE);
  pixels = list_places (vertices);
  for (guint i = 0; i < pixels->len; i++)
    g_array_index (pixels, AliPoint, i) = ali_tool_to_pixel (tool, g_array_index (pixels, AliPoint, i));
  ali_outline_add_path (sketch->preview, ALI_PATH_LINE, (const AliPoint *) pixels->data, pixels->len);
  sketch->grip = ali_tool_to_pixel (tool, target.position);
  sketch->snap = target.kind;
  ali_tool_label_step (tool, sketch, ali_snap_nth (pen->vertices, ali_pen_count (pen) - 1)->position, target.position);
}

const AliToolClass ali_profile_tool = { "profile", "crosshair", ALI_TYPES_PLACE, sizeof (ProfileTool),
                                        "line",    get_hint,    click,           sketch_line,
                                        grab,      drop,        enter,           press_key,
                                        forget,    cancel,      follow };
