/* The tools that move, turn and resize the selection. */

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "app/ali-tool.h"
#include "base/ali-error.h"
#include "base/ali-number.h"
#include "edit/ali-feature-edits.h"

constexpr int MAX_PREVIEW_VERTICES = 20000; /* a selection with more is previewed as its box */
constexpr int STEP_DEGREES = 15;

typedef struct
{
  AliTool tool;
  AliPoint start;     /* in the map's CRS, like the pivot and the shapes */
  AliSnap anchor;     /* the selection's vertex that was taken, if one was near */
  gboolean has_pivot; /* other than the middle of the selection */
  AliPoint pivot;
  AliOutline *shapes;    /* NULL until they are needed */
  AliCoordSet *vertices; /* theirs, in the layer's CRS */
} MotionTool;

static gboolean
has_selection (const AliTool *tool)
{
  return ali_tool_get_layer (tool) != NULL &&
         ali_feature_layer_get_selection (ALI_FEATURE_LAYER (ali_tool_get_layer (tool)))->count > 0;
}

static void
forget (AliTool *tool)
{
  MotionTool *self = (MotionTool *) tool;

  g_clear_pointer (&self->shapes, ali_outline_free);
  g_clear_pointer (&self->vertices, ali_coord_set_free);
}

static void
cancel (AliTool *tool)
{
  ((MotionTool *) tool)->has_pivot = FALSE;
}

static void
trace_selection (MotionTool *self)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (ali_tool_get_layer (&self->tool));
  const AliBitset *rows = ali_feature_layer_get_selection (layer);
  g_autoptr (AliOutline) shape = ali_outline_new ();
  GArray *coords;

  if (self->shapes != NULL)
    return;
  self->shapes = ali_outline_new ();
  for (guint32 row = 0;
       self->shapes->points->len <= MAX_PREVIEW_VERTICES && (row = ali_bitset_next (rows, row)) < rows->size; row++)
    {
      ali_feature_layer_get_outline (layer, row, shape);
      ali_outline_append (self->shapes, shape);
    }
  if (self->shapes->points->len > MAX_PREVIEW_VERTICES)
    ali_outline_set_box (self->shapes, ali_feature_layer_measure (layer, rows));
  coords = ali_coords_new ();
  for (guint i = 0; i < self->shapes->points->len; i++)
    g_array_append_vals (coords, (AliCoord[]){ ali_coord_flat (*ali_outline_point (self->shapes, i)) }, 1);
  self->vertices = ali_coord_set_new (coords);
  ali_transform_outline (ali_layer_get_transform (ALI_LAYER (layer)), self->shapes);
  if (!self->has_pivot)
    self->pivot = ali_find_selection_center (ALI_VECTOR_LAYER (layer));
}

/* The vertex that was taken snaps. Without one, the step is the pointer's. */
static gboolean
find_step (const MotionTool *self, AliMotion *motion, AliSnapKind *snapped, GError **error)
{
  const AliTool *tool = &self->tool;
  AliPoint from = !tool->holding ? self->pivot : self->anchor.layer != NULL ? self->anchor.position : self->start;
  AliPoint step =
      tool->holding ? ali_point_minus (ali_tool_to_map (tool, tool->pointer.pixel), self->start) : (AliPoint){ 0, 0 };
  AliSnap target;

  if (!ali_tool_aim (tool, ali_tool_to_pixel (tool, ali_point_plus (from, step)), from, self->vertices, &target, error))
    return FALSE;
  motion->step = tool->typed != NULL ? ali_point_minus (target.position, from) : step;
  if (tool->holding && self->anchor.layer != NULL && target.layer != NULL)
    {
      motion->step = ali_point_minus (target.position, from);
      motion->has_anchor = TRUE;
      motion->anchor[0] = self->anchor.stored.at;
      motion->anchor[1] = ali_snap_in_layer (&target, self->anchor.layer).at;
      *snapped = target.kind;
    }
  return TRUE;
}

static gboolean
find_motion (MotionTool *self, AliMotion *motion, AliSnapKind *snapped, GError **error)
{
  const AliTool *tool = &self->tool;
  double *amount = tool->klass->typing == ALI_TYPES_DEGREES ? &motion->degrees : &motion->factor;
  AliPoint center, from, to;

  trace_selection (self);
  *motion = (AliMotion){ ali_tool_get_plane (tool, self->pivot), .factor = 1 };
  if (tool->klass->typing == ALI_TYPES_PLACE)
    return find_step (self, motion, snapped, error);
  if (tool->typed != NULL)
    return ali_number_parse (tool->typed, amount) ||
           ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number."), tool->typed);
  center = ali_plane_flatten (&motion->plane, self->pivot);
  from = ali_point_minus (ali_plane_flatten (&motion->plane, self->start), center);
  to = ali_point_minus (ali_plane_flatten (&motion->plane, ali_tool_to_map (tool, tool->pointer.pixel)), center);
  if (tool->klass->typing == ALI_TYPES_FACTOR)
    motion->factor = hypot (from.x, from.y) > 0 ? hypot (to.x, to.y) / hypot (from.x, from.y) : 1;
  else
    motion->degrees = remainder (ali_step_get_bearing (to) - ali_step_get_bearing (from), 360);
  if (tool->pointer.modifiers & ALI_MODIFIER_SHIFT)
    motion->degrees = round (motion->degrees / STEP_DEGREES) * STEP_DEGREES;
  return TRUE;
}

static gboolean
holds_selection (const GArray *hits, const AliLayer *active)
{
  for (guint i = 0; i < hits->len; i++)
    if (g_array_index (hits, AliHit, i).layer == active && ali_hit_is_selected (&g_array_index (hits, AliHit, i)))
      return TRUE;
  return FALSE;
}

/* Moving takes what is under the pointer. The others take the selection from anywhere, which gives a longer lever. */
static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  MotionTool *self = (MotionTool *) tool;
  g_autoptr (GArray) hits = ali_pick (tool->map, tool->canvas, start->pixel, error);
  AliVectorLayer *layer;

  if (hits == NULL)
    return FALSE;
  self->start = ali_tool_to_map (tool, start->pixel);
  if (tool->klass->typing == ALI_TYPES_PLACE ? !holds_selection (hits, ali_map_get_active (tool->map))
                                             : !has_selection (tool))
    {
      if (hits->len == 0 || !ALI_IS_VECTOR_LAYER (g_array_index (hits, AliHit, 0).layer))
        return TRUE;
      ali_selector_click (ali_editor_get_selector (tool->editor), hits, self->start, ALI_SELECT_REPLACE, FALSE);
    }
  layer = ali_editor_get_editable (tool->editor, error);
  tool->holding = layer != NULL;
  if (layer != NULL)
    self->anchor = ali_snap_find (
        tool->map, start->pixel,
        &(AliSnapQuery){ ALI_SNAP_VERTEX,
                         ali_tool_scale_length (tool, ali_tool_get_option (tool, ALI_OPTION_SNAP_TOLERANCE)),
                         .selected = layer });
  return layer != NULL;
}

static gboolean
apply (AliTool *tool, GError **error)
{
  g_autoptr (AliEdit) edit = ali_editor_begin (tool->editor, error);
  AliSnapKind snapped;
  AliMotion motion;

  return edit != NULL && find_motion ((MotionTool *) tool, &motion, &snapped, error) &&
         ali_edit_transform (edit, &motion, error) && ali_editor_commit (tool->editor, edit, error);
}

static gboolean
drop (AliTool *tool, GError **error)
{
  return ali_tool_is_still_at (tool, ((MotionTool *) tool)->start) || apply (tool, error);
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  MotionTool *self = (MotionTool *) tool;

  self->has_pivot = tool->klass->typing != ALI_TYPES_PLACE && pointer->modifiers & ALI_MODIFIER_CONTROL;
  self->pivot = ali_editor_snap (tool->editor, pointer->pixel, NULL).position;
  forget (tool);
  return self->has_pivot || ali_tool_select (tool, pointer, error);
}

static void
label_motion (const MotionTool *self, const AliMotion *motion, AliSketch *sketch)
{
  g_autofree char *degrees = ali_number_format (motion->degrees, 1), *factor = ali_number_format (motion->factor, 3);

  if (self->tool.klass->typing == ALI_TYPES_PLACE)
    ali_tool_label_step (&self->tool, sketch, self->pivot, ali_point_plus (self->pivot, motion->step));
  else if (self->tool.klass->typing == ALI_TYPES_DEGREES)
    g_string_printf (sketch->label, "%s°", degrees);
  else
    g_string_printf (sketch->label, "× %s", factor);
}

static void
sketch_shapes (AliTool *tool, AliSketch *sketch)
{
  MotionTool *self = (MotionTool *) tool;
  AliMotion motion;

  if (!has_selection (tool))
    return;
  if (tool->klass->typing != ALI_TYPES_PLACE)
    {
      trace_selection (self);
      sketch->pin = ali_tool_to_pixel (tool, self->pivot);
    }
  if ((!tool->holding && tool->typed == NULL) || !find_motion (self, &motion, &sketch->snap, NULL))
    return;
  ali_outline_append (sketch->preview, self->shapes);
  for (guint i = 0; i < sketch->preview->points->len; i++)
    *ali_outline_point (sketch->preview, i) =
        ali_tool_to_pixel (tool, ali_motion_apply (&motion, *ali_outline_point (sketch->preview, i)));
  ali_outline_drop_lost_points (sketch->preview);
  if (motion.has_anchor)
    sketch->grip = ali_tool_to_pixel (tool, ali_point_plus (self->anchor.position, motion.step));
  label_motion (self, &motion, sketch);
}

static const char *
get_hint (AliTool *tool)
{
  if (tool->holding)
    return _ ("Release to finish, or press Escape to cancel");
  if (tool->klass->typing == ALI_TYPES_PLACE)
    return _ ("Drag a feature, or the selection, to move it; take it by a vertex to snap");
  if (!has_selection (tool))
    return _ ("Click a feature to select it");
  return tool->klass->typing == ALI_TYPES_DEGREES
             ? _ ("Drag or type an angle; Shift turns in steps, and Ctrl-click sets the pivot")
             : _ ("Drag or type a factor; Ctrl-click sets the pivot");
}

#define MOTION_TOOL(name, cursor, typing)                                                                              \
  { name, cursor, typing, sizeof (MotionTool), NULL, get_hint, click, sketch_shapes, grab, drop, apply,                \
    NULL, forget, cancel }

const AliToolClass ali_move_tool = MOTION_TOOL ("move", "move", ALI_TYPES_PLACE);
const AliToolClass ali_rotate_tool = MOTION_TOOL ("rotate", "grab", ALI_TYPES_DEGREES);
const AliToolClass ali_scale_tool = MOTION_TOOL ("scale", "nesw-resize", ALI_TYPES_FACTOR);
