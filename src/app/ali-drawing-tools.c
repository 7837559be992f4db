/* The tools that take a point, a line or a ring, vertex by vertex, and differ in what they do with it. */

#include <glib/gi18n.h>

#include "app/ali-pen.h"
#include "base/ali-error.h"
#include "edit/ali-cut-edits.h"
#include "edit/ali-draw-edits.h"
#include "edit/ali-feature-edits.h"
#include "geo/ali-figure.h"
#include "geo/ali-overlay.h"

typedef enum
{
  FIGURE_FREE,
  FIGURE_RECTANGLE,
  FIGURE_CIRCLE,
} Figure;

typedef gboolean (*UseFunc) (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error);

typedef struct
{
  Figure figure;
  AliFamily family; /* mixed for that of the layer */
  UseFunc use;      /* NULL only measures */
  const char *first_hint;

  /* Optional: what a click does in place of starting a sketch. Returns FALSE if it does nothing there. */
  gboolean (*use_click) (AliTool *tool, AliEdit *edit, AliPoint place);

  /* Optional: says why nothing that is drawn could be used, or returns NULL. */
  const char *(*find_obstacle) (AliVectorLayer *layer);
} Purpose;

typedef struct
{
  AliTool tool;
  AliPen pen;
} DrawingTool;

static const Purpose *
get_purpose (const AliTool *tool)
{
  return tool->klass->draws;
}

static AliPen *
get_pen (AliTool *tool)
{
  return &((DrawingTool *) tool)->pen;
}

static AliFamily
get_family (const AliTool *tool)
{
  const Purpose *purpose = get_purpose (tool);
  AliFamily family = purpose->family != ALI_FAMILY_MIXED ? purpose->family : ali_tool_get_family (tool);

  return purpose->figure != FIGURE_FREE && family == ALI_FAMILY_POINTS ? ALI_FAMILY_AREAS : family;
}

static gboolean
traces (const AliTool *tool)
{
  return get_purpose (tool)->figure == FIGURE_FREE;
}

/* Whether what is drawn may lengthen a line, and not be a feature of its own. */
static gboolean
continues (const AliTool *tool)
{
  return tool->klass == &ali_draw_tool && get_family (tool) == ALI_FAMILY_LINES &&
         ali_tool_get_option (tool, ALI_OPTION_CONTINUE_LINES);
}

/* The vertices of the figure that @given define. Those that are among the given ones keep what they snapped to. */
static GArray *
complete_figure (const AliTool *tool, GArray *given)
{
  Figure figure = get_purpose (tool)->figure;
  g_autoptr (GArray) corners = NULL;
  GArray *vertices;

  if (figure == FIGURE_FREE || given->len < 2 || (figure == FIGURE_RECTANGLE && given->len < 3 && !tool->holding))
    return g_array_ref (given);
  if (figure == FIGURE_CIRCLE)
    corners = ali_figure_circle (ali_map_get_crs (tool->map), ali_snap_nth (given, 0)->position,
                                 ali_snap_nth (given, 1)->position);
  else if (given->len == 2)
    corners = ali_figure_box (ali_snap_nth (given, 0)->position, ali_snap_nth (given, 1)->position);
  else
    corners = ali_figure_rectangle (ali_map_get_crs (tool->map), ali_snap_nth (given, 0)->position,
                                    ali_snap_nth (given, 1)->position, ali_snap_nth (given, 2)->position);
  vertices = g_array_new (FALSE, FALSE, sizeof (AliSnap));
  for (guint i = 0; i <= corners->len; i++)
    {
      AliSnap vertex = { .position = g_array_index (corners, AliPoint, i % corners->len) };

      for (guint j = 0; j < given->len; j++)
        if (ali_point_distance (ali_snap_nth (given, j)->position, vertex.position) <=
            ali_rounding_reach (ali_box_around (vertex.position, 0)))
          vertex = *ali_snap_nth (given, j);
      g_array_append_val (vertices, vertex);
    }
  return vertices;
}

static AliShape *
make_shape (const AliTool *tool, const GArray *vertices, AliVectorLayer *layer)
{
  g_autoptr (GArray) coords = ali_coords_new ();

  ali_snaps_in_layer ((const AliSnap *) vertices->data, vertices->len, ALI_LAYER (layer), coords);
  return ali_shape_new_simple (ALI_SHAPE_POINT + get_family (tool), (const AliCoord *) coords->data, coords->len);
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

static void
end_sketch (AliTool *tool)
{
  tool->sketching = FALSE;
  if (get_purpose (tool)->use != NULL)
    cancel (tool);
}

/* A sketch that is refused stays, so that it can be put right. */
static gboolean
finish (AliTool *tool, GError **error)
{
  g_autoptr (GArray) vertices = complete_figure (tool, get_pen (tool)->vertices);
  g_autoptr (AliEdit) edit = NULL;
  g_autoptr (AliShape) shape = NULL;

  if (get_purpose (tool)->figure != FIGURE_FREE && vertices->len < 3)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Click the next point, or type a length"));
  if (get_purpose (tool)->use != NULL)
    {
      edit = ali_editor_begin (tool->editor, error);
      shape = edit != NULL ? make_shape (tool, vertices, edit->layer) : NULL;
      if (shape == NULL || !get_purpose (tool)->use (tool, edit, shape, error))
        return FALSE;
    }
  end_sketch (tool);
  return edit == NULL || ali_editor_commit (tool->editor, edit, error);
}

static gboolean
is_complete (AliTool *tool)
{
  const GArray *vertices = get_pen (tool)->vertices;

  if (get_purpose (tool)->figure != FIGURE_FREE)
    return vertices->len == (get_purpose (tool)->figure == FIGURE_CIRCLE ? 2 : 3);
  return get_family (tool) == ALI_FAMILY_POINTS ||
         (vertices->len > 3 &&
          ali_point_equal (ali_snap_nth (vertices, 0)->position, ali_snap_nth (vertices, vertices->len - 1)->position));
}

static const char *
find_obstacle (const AliTool *tool)
{
  AliVectorLayer *layer = ali_tool_get_layer (tool);

  return layer != NULL && get_purpose (tool)->find_obstacle != NULL ? get_purpose (tool)->find_obstacle (layer) : NULL;
}

static gboolean
add_vertex (AliTool *tool, AliPoint pixel, GError **error)
{
  AliPen *pen = get_pen (tool);
  AliSnap target;

  if ((get_purpose (tool)->use != NULL && ali_editor_get_editable (tool->editor, error) == NULL) ||
      !ali_pen_aim (pen, tool, pixel, &target, error))
    return FALSE;
  if (find_obstacle (tool) != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, "%s", find_obstacle (tool));
  if (!tool->sketching)
    ali_pen_clear (pen);
  ali_pen_add (pen, tool, &target, traces (tool));
  tool->sketching = ali_pen_count (pen) > 0;
  if (!is_complete (tool) || finish (tool, error))
    return TRUE;
  ali_pen_back (pen);
  tool->sketching = ali_pen_count (pen) > 0;
  return FALSE;
}

/* The edit that a click would make in place of starting a sketch, or NULL. */
static AliEdit *
try_click (AliTool *tool, AliPoint pixel)
{
  g_autoptr (AliEdit) edit = !tool->sketching && tool->typed == NULL && get_purpose (tool)->use_click != NULL
                                 ? ali_editor_begin (tool->editor, NULL)
                                 : NULL;

  if (edit == NULL ||
      !get_purpose (tool)->use_click (
          tool, edit,
          ali_transform_inverse (ali_layer_get_transform (ALI_LAYER (edit->layer)), ali_tool_to_map (tool, pixel))))
    return NULL;
  return g_steal_pointer (&edit);
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  g_autoptr (AliEdit) edit = try_click (tool, pointer->pixel);

  return edit != NULL ? ali_editor_commit (tool->editor, edit, error) : add_vertex (tool, pointer->pixel, error);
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

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  if (tool->sketching)
    return TRUE;
  tool->holding = add_vertex (tool, start->pixel, error);
  return tool->holding;
}

static gboolean
drop (AliTool *tool, GError **error)
{
  AliSnap target;
  gboolean done = ali_pen_aim (get_pen (tool), tool, tool->pointer.pixel, &target, error);

  ali_pen_add (get_pen (tool), tool, &target, FALSE);
  done = done && (ali_pen_count (get_pen (tool)) < 2 || finish (tool, error));
  end_sketch (tool);
  return done;
}

static AliOutline *
outline_new (const GArray *vertices, AliPathKind kind)
{
  g_autofree AliPoint *points = g_new0 (AliPoint, vertices->len + 1);
  AliOutline *outline = ali_outline_new ();

  for (guint i = 0; i < vertices->len; i++)
    points[i] = ali_snap_nth (vertices, i)->position;
  ali_outline_add_path (outline, kind, points, vertices->len);
  return outline;
}

static void
label_measure (const AliTool *tool, const GArray *vertices, AliSketch *sketch)
{
  g_autoptr (AliOutline) ring = outline_new (vertices, ALI_PATH_SHELL);
  g_autofree AliXyz *places = g_new (AliXyz, vertices->len);

  for (guint i = 0; i < vertices->len; i++)
    {
      const AliSnap *vertex = ali_snap_nth (vertices, i);

      places[i] = ali_xyz_new (
          vertex->position, vertex->layer != NULL ? vertex->stored.z * ali_layer_get_height_unit (vertex->layer) : NAN);
    }
  ali_tool_label_measure (tool, places, vertices->len, sketch);
  if (!tool->sketching)
    sketch->labelled = ali_tool_to_pixel (tool, ali_snap_nth (vertices, vertices->len - 1)->position);
  if (vertices->len < 3)
    return;
  ali_map_project_outline (tool->map, ring);
  ali_outline_append (sketch->result, ring);
}

static void
preview_use (AliTool *tool, const GArray *vertices, AliSketch *sketch)
{
  g_autoptr (AliEdit) edit = vertices->len > get_family (tool) ? ali_editor_begin (tool->editor, NULL) : NULL;
  g_autoptr (AliShape) shape = edit != NULL ? make_shape (tool, vertices, edit->layer) : NULL;
  g_autoptr (GBytes) wkb = shape != NULL ? ali_shape_encode (shape) : NULL;
  AliPoint place;
  g_autofree char *fault = wkb != NULL ? ali_find_fault (ali_wkb_from_bytes (wkb), &place) : NULL;
  /* A plain new feature is its own preview, and its neighbours would only gain vertices. */
  gboolean is_plain = get_purpose (tool)->family == ALI_FAMILY_MIXED && !continues (tool) &&
                      !(get_family (tool) == ALI_FAMILY_AREAS && ali_tool_get_option (tool, ALI_OPTION_FIT));

  if (fault != NULL)
    {
      sketch->fault =
          ali_tool_to_pixel (tool, ali_transform_forward (ali_layer_get_transform (ALI_LAYER (edit->layer)), place));
      g_string_append_printf (sketch->label, "\n%s", fault);
    }
  else if (shape != NULL && !is_plain && ali_tool_can_preview (tool, ali_shape_get_box (shape)))
    {
      g_ptr_array_set_size (edit->followers, 0);
      if (!get_purpose (tool)->use (tool, edit, shape, NULL))
        return;
      ali_tool_preview (tool, edit, TRUE, sketch);
      if (continues (tool))
        g_string_append_printf (sketch->label, "\n%s", edit->label);
    }
}

static void
sketch_vertices (AliTool *tool, const AliSnap *target, AliSketch *sketch)
{
  AliPen *pen = get_pen (tool);
  AliAffine to_pixels = ali_camera_get_affine (ali_map_get_camera (tool->map));
  g_autoptr (GArray) given = ali_pen_list (pen, tool, tool->sketching ? target : NULL, traces (tool)),
                     vertices = complete_figure (tool, given);
  g_autoptr (AliOutline) outline =
      outline_new (vertices, get_family (tool) == ALI_FAMILY_AREAS ? ALI_PATH_SHELL : ALI_PATH_LINE);

  ali_outline_apply (outline, &to_pixels);
  ali_outline_append (sketch->preview, outline);
  for (guint i = 0; i < pen->marks->len; i++)
    {
      guint end = i + 1 < pen->marks->len ? g_array_index (pen->marks, guint, i + 1) : ali_pen_count (pen);

      g_array_append_vals (sketch->handles[ALI_HANDLE_VERTEX],
                           (AliPoint[]){ ali_tool_to_pixel (tool, ali_snap_nth (pen->vertices, end - 1)->position) },
                           1);
    }
  if (get_purpose (tool)->use == NULL)
    label_measure (tool, vertices, sketch);
  else
    {
      ali_tool_label_step (tool, sketch, ali_snap_nth (pen->vertices, ali_pen_count (pen) - 1)->position,
                           target->position);
      preview_use (tool, vertices, sketch);
    }
}

static void
sketch_all (AliTool *tool, AliSketch *sketch)
{
  g_autoptr (AliEdit) instead = NULL;
  AliSnap target;

  ali_pen_aim (get_pen (tool), tool, tool->pointer.pixel, &target, NULL);
  sketch->grip = ali_tool_to_pixel (tool, target.position);
  sketch->snap = target.kind;
  if (ali_pen_count (get_pen (tool)) > 0)
    sketch_vertices (tool, &target, sketch);
  else if (ali_tool_get_layer (tool) != NULL &&
           ali_tool_can_preview (tool,
                                 ali_box_around (ali_snap_in_layer (&target, ali_map_get_active (tool->map)).at, 0)))
    instead = try_click (tool, tool->pointer.pixel);
  if (instead != NULL)
    {
      ali_tool_preview (tool, instead, TRUE, sketch);
      g_string_assign (sketch->label, instead->label);
    }
}

static const char *
get_hint (AliTool *tool)
{
  const Purpose *purpose = get_purpose (tool);

  if (purpose->use != NULL && ali_tool_get_layer (tool) == NULL)
    return _ ("Choose a vector layer in the list, or make a new one with Ctrl+N");
  if (find_obstacle (tool) != NULL)
    return find_obstacle (tool);
  if (!tool->sketching)
    return continues (tool) ? _ ("Click the end of a line to continue it, or elsewhere to start a new one")
                            : _ (purpose->first_hint);
  if (get_pen (tool)->trace_error != NULL)
    return get_pen (tool)->trace_error->message;
  if (purpose->figure != FIGURE_FREE)
    return tool->holding ? _ ("Release to finish, or press Escape to cancel")
                         : _ ("Click the next point, or type a length");
  return _ ("Click or type the next vertex; Enter, a right click or a double click finishes, and Backspace steps back");
}

static gboolean
use_for_feature (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error)
{
  if (continues (tool))
    {
      /* The line that was drawn last is still selected, which must not keep another from being continued. */
      edit->ignores_selection = TRUE;
      if (ali_edit_continue (edit, shape, NULL))
        return TRUE;
    }
  if (!ali_editor_draw (tool->editor, edit, shape, error))
    return FALSE;
  /* A pointer never gives a Z or M, and to hear so after every feature would only be in the way. */
  g_clear_pointer (&edit->remark, g_free);
  return TRUE;
}

static gboolean
use_to_split (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error)
{
  return ali_edit_split (edit, shape, error);
}

static gboolean
use_to_reshape (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error)
{
  return ali_edit_reshape (edit, shape, error);
}

static gboolean
use_for_hole (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error)
{
  return ali_edit_cut_hole (edit, shape, error);
}

static gboolean
fill_hole (AliTool *tool, AliEdit *edit, AliPoint place)
{
  return ali_edit_fill_hole (edit, place, NULL);
}

static gboolean
use_for_part (AliTool *tool, AliEdit *edit, const AliShape *shape, GError **error)
{
  return ali_edit_add_part (edit, shape, error);
}

static gboolean
delete_part (AliTool *tool, AliEdit *edit, AliPoint place)
{
  return tool->pointer.modifiers & ALI_MODIFIER_CONTROL && ali_edit_delete_part (edit, place, NULL);
}

#define DRAWING_TOOL(name, grab_func, ...)                                                                             \
  { name,                                                                                                              \
    "crosshair",                                                                                                       \
    ALI_TYPES_PLACE,                                                                                                   \
    sizeof (DrawingTool),                                                                                              \
    &(const Purpose){ __VA_ARGS__ },                                                                                   \
    get_hint,                                                                                                          \
    click,                                                                                                             \
    sketch_all,                                                                                                        \
    grab_func,                                                                                                         \
    drop,                                                                                                              \
    enter,                                                                                                             \
    press_key,                                                                                                         \
    forget,                                                                                                            \
    cancel }

const AliToolClass ali_draw_tool = DRAWING_TOOL ("draw", NULL, FIGURE_FREE, ALI_FAMILY_MIXED, use_for_feature,
                                                 N_ ("Click to start a new feature, or type # and its coordinates"));
const AliToolClass ali_rectangle_tool =
    DRAWING_TOOL ("rectangle", grab, FIGURE_RECTANGLE, ALI_FAMILY_MIXED, use_for_feature,
                  N_ ("Drag an upright rectangle, or click both ends of one side and then the depth"));
const AliToolClass ali_circle_tool =
    DRAWING_TOOL ("circle", grab, FIGURE_CIRCLE, ALI_FAMILY_MIXED, use_for_feature,
                  N_ ("Click the centre and then the rim, or drag from one to the other"));
const AliToolClass ali_split_tool = DRAWING_TOOL ("split", NULL, FIGURE_FREE, ALI_FAMILY_LINES, use_to_split,
                                                  N_ ("Draw a line across what is to be split; a selection limits it"));
const AliToolClass ali_reshape_tool = DRAWING_TOOL ("reshape", NULL, FIGURE_FREE, ALI_FAMILY_LINES, use_to_reshape,
                                                    N_ ("Draw the new course, from the old outline back to it"));
const AliToolClass ali_hole_tool =
    DRAWING_TOOL ("hole", NULL, FIGURE_FREE, ALI_FAMILY_AREAS, use_for_hole,
                  N_ ("Draw a hole in a polygon, or click a hole to fill it"), fill_hole);
const AliToolClass ali_part_tool =
    DRAWING_TOOL ("part", NULL, FIGURE_FREE, ALI_FAMILY_MIXED, use_for_part,
                  N_ ("Draw another part of the selected feature, or Ctrl-click one to delete it"), delete_part,
                  ali_find_obstacle_to_parts);
const AliToolClass ali_measure_tool =
    DRAWING_TOOL ("measure", NULL, FIGURE_FREE, ALI_FAMILY_LINES, NULL, N_ ("Click along what is to be measured"));
