#include "app/ali-toolbox.h"

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "base/ali-error.h"
#include "map/ali-cloud-layer.h"

static const AliToolClass *const tools[] = { &ali_select_tool,    &ali_vertex_tool, &ali_move_tool,
                                             &ali_rotate_tool,    &ali_scale_tool,  &ali_draw_tool,
                                             &ali_rectangle_tool, &ali_circle_tool, &ali_split_tool,
                                             &ali_reshape_tool,   &ali_hole_tool,   &ali_part_tool,
                                             &ali_measure_tool,   &ali_lasso_tool,  &ali_profile_tool };

typedef enum
{
  BUTTON_UP,
  BUTTON_DOWN, /* and so far a click */
  BUTTON_DRAGGING,
  BUTTON_PANNING,
} ButtonState;

struct _AliToolbox
{
  GObject parent_instance;

  AliTool *tool;
  ButtonState button;
  AliPointer start;
  int n_presses;
  AliPoint clicked; /* on the map, if a click was the last thing done */
  AliXyz held;      /* by a pan of a tilted view */
  gboolean is_tilted;
  AliSketch sketch;
  const AliCrs *crs; /* the map's, only to be compared */
  AliOutline *exhibit;
  AliPoint exhibited_fault;
};

G_DEFINE_FINAL_TYPE (AliToolbox, ali_toolbox, G_TYPE_OBJECT)

static guint changed_signal;

static void
forget (AliTool *tool)
{
  tool->holding = FALSE;
  if (tool->klass->forget != NULL)
    tool->klass->forget (tool);
}

static void
cancel (AliTool *tool)
{
  tool->holding = tool->sketching = FALSE;
  g_clear_pointer (&tool->typed, g_free);
  if (tool->klass->cancel != NULL)
    tool->klass->cancel (tool);
}

static void
ali_toolbox_finalize (GObject *object)
{
  AliToolbox *self = ALI_TOOLBOX (object);

  cancel (self->tool);
  forget (self->tool);
  g_object_unref (self->tool->editor);
  g_free (self->tool);
  ali_outline_free (self->sketch.preview);
  ali_outline_free (self->sketch.result);
  ali_outline_free (self->sketch.corridor);
  g_string_free (self->sketch.label, TRUE);
  for (guint i = 0; i < ALI_N_HANDLE_KINDS; i++)
    g_array_unref (self->sketch.handles[i]);
  g_clear_pointer (&self->exhibit, ali_outline_free);
  G_OBJECT_CLASS (ali_toolbox_parent_class)->finalize (object);
}

static void
ali_toolbox_class_init (AliToolboxClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_toolbox_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_TOOLBOX, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_toolbox_init (AliToolbox *self)
{
  self->sketch =
      (AliSketch){ ali_outline_new (), ali_outline_new (), ali_outline_new (), .label = g_string_new (NULL) };
  for (guint i = 0; i < ALI_N_HANDLE_KINDS; i++)
    self->sketch.handles[i] = g_array_new (FALSE, FALSE, sizeof (AliPoint));
  self->exhibited_fault = self->clicked = ALI_NOWHERE;
}

static AliTool *
tool_new (const AliToolClass *klass, const AliTool *like)
{
  AliTool *tool = g_malloc0 (klass->size);

  *tool = *like;
  tool->klass = klass;
  return tool;
}

static void
announce (AliToolbox *self)
{
  g_signal_emit (self, changed_signal, 0);
}

/* What the tool holds may be gone, after an undo in the middle of a drag for one. A sketch stays. */
static void
follow_map (AliToolbox *self)
{
  forget (self->tool);
  announce (self);
}

static void
on_layer_changed (AliToolbox *self, AliLayer *layer, const AliChange *change)
{
  if (change->what & (ALI_CHANGED_GEOMETRY | ALI_CHANGED_PROJECTION))
    ali_toolbox_exhibit (self, NULL, ALI_NOWHERE);
  if (change->what & (ALI_CHANGED_GEOMETRY | ALI_CHANGED_SELECTION | ALI_CHANGED_PROJECTION | ALI_CHANGED_APPEARANCE |
                      ALI_CHANGED_FILTER))
    follow_map (self);
}

/* A sketch is meant for the layer that it was begun in. A layer that takes any geometry most likely wants more of what
 * it has. */
static void
on_active_changed (AliToolbox *self)
{
  AliVectorLayer *layer = ali_tool_get_layer (self->tool);

  if (self->tool->sketching && !self->is_tilted && self->tool->klass != &ali_measure_tool &&
      self->tool->klass != &ali_profile_tool)
    cancel (self->tool);
  if (layer != NULL && ali_vector_layer_get_shape_type (layer)->kind == ALI_SHAPE_ANY &&
      ali_vector_layer_get_family (layer) != ALI_FAMILY_MIXED)
    g_object_set (ali_editor_get_options (self->tool->editor), ali_option_get_name (ALI_OPTION_DIMENSION),
                  ali_vector_layer_get_family (layer), NULL);
  follow_map (self);
}

static void
take_tool (AliToolbox *self, const AliToolClass *klass)
{
  g_autofree AliTool *former = self->tool;

  cancel (former);
  forget (former);
  self->tool = tool_new (klass == &ali_measure_tool && self->is_tilted ? &ali_ruler_tool : klass, former);
  self->button = BUTTON_UP;
  on_active_changed (self);
}

/* A sketch is in the map's coordinates, and what a tool holds makes sense in one kind of view only. */
static void
on_view_changed (AliToolbox *self)
{
  const AliToolClass *klass = self->tool->klass == &ali_ruler_tool ? &ali_measure_tool : self->tool->klass;
  AliCrs *crs = ali_map_get_crs (self->tool->map);

  if (crs != self->crs)
    cancel (self->tool);
  self->crs = crs;
  if (self->is_tilted == ali_tool_is_tilted (self->tool))
    return;
  self->is_tilted = !self->is_tilted;
  take_tool (self, !self->is_tilted || klass->works_tilted || klass == &ali_measure_tool ? klass : &ali_select_tool);
}

AliToolbox *
ali_toolbox_new (AliEditor *editor, AliCanvas *canvas)
{
  AliToolbox *self = g_object_new (ALI_TYPE_TOOLBOX, NULL);
  AliMap *map = ali_editor_get_map (editor);

  self->tool = tool_new (
      tools[0],
      &(AliTool){ .editor = g_object_ref (editor), .map = map, .canvas = canvas, .pointer.pixel = ALI_NOWHERE });
  self->crs = ali_map_get_crs (map);
  self->is_tilted = ali_tool_is_tilted (self->tool);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (on_active_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (follow_map), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_options (editor), "notify", G_CALLBACK (announce), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_profile (editor), "changed", G_CALLBACK (announce), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_selector (editor), "changed", G_CALLBACK (follow_map), self,
                           G_CONNECT_SWAPPED);
  return self;
}

AliTool *
ali_toolbox_get_tool (AliToolbox *self)
{
  return self->tool;
}

gboolean
ali_toolbox_set_tool (AliToolbox *self, const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (!g_str_equal (tools[i]->name, name))
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", tools[i]->name);
    else
      {
        if (!tools[i]->works_tilted && tools[i] != &ali_measure_tool)
          ali_map_flatten (self->tool->map);
        take_tool (self, tools[i]);
        return TRUE;
      }
  return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no tool called “%s”. Use one of these: %s"), name,
                   names->str);
}

const char *
ali_toolbox_get_hint (AliToolbox *self)
{
  return self->tool->klass->get_hint (self->tool);
}

AliPoint
ali_toolbox_get_pixel (AliToolbox *self)
{
  return self->tool->pointer.pixel;
}

void
ali_toolbox_press (AliToolbox *self, const AliPointer *pointer, int n_presses)
{
  self->button = pointer->modifiers & ALI_MODIFIER_SPACE ? BUTTON_PANNING : BUTTON_DOWN;
  self->start = self->tool->pointer = *pointer;
  if (self->is_tilted)
    self->held = ali_pick_pivot (self->tool->map, self->tool->canvas, pointer->pixel);
  /* GTK misses a double click that comes soon after a click elsewhere. */
  self->n_presses = self->tool->sketching && ali_tool_is_still_at (self->tool, self->clicked) ? 2 : n_presses;
}

/* A hand that digitises fast is still moving as it clicks. */
static gboolean
has_left_start (const AliToolbox *self)
{
  return ali_point_distance (self->tool->pointer.pixel, self->start.pixel) >
         ali_tool_scale_length (self->tool, self->tool->klass->draws != NULL ? 3 * ALI_JITTER : ALI_JITTER);
}

gboolean
ali_toolbox_move (AliToolbox *self, const AliPointer *pointer, GError **error)
{
  AliTool *tool = self->tool;
  AliPoint before = tool->pointer.pixel;
  gboolean grabbed = TRUE;

  tool->pointer = *pointer;
  if (self->button == BUTTON_DOWN && has_left_start (self))
    {
      grabbed = tool->holding || tool->klass->grab == NULL || tool->klass->grab (tool, &self->start, error);
      self->button = tool->holding ? BUTTON_DRAGGING : BUTTON_PANNING;
      before = self->start.pixel;
    }
  if (tool->klass->follow != NULL && !(self->is_tilted && self->button == BUTTON_PANNING))
    tool->klass->follow (tool);
  if (self->button == BUTTON_PANNING)
    ali_map_drag (tool->map, self->held, ali_point_minus (pointer->pixel, before));
  announce (self);
  return grabbed;
}

/* What was typed has been used, if @done. */
static gboolean
settle (AliToolbox *self, gboolean done)
{
  if (done)
    g_clear_pointer (&self->tool->typed, g_free);
  announce (self);
  return done;
}

static gboolean
drop (AliTool *tool, GError **error)
{
  gboolean done = tool->klass->drop (tool, error);

  tool->holding = FALSE;
  return done;
}

static gboolean
finish_gesture (AliToolbox *self, ButtonState button, GError **error)
{
  AliTool *tool = self->tool;
  AliVectorLayer *active = ali_tool_get_layer (tool);
  gboolean is_repeat = button == BUTTON_DOWN && self->n_presses > 1;

  /* The second half of a double click on a handle would otherwise nudge the vertex. */
  if (tool->holding && is_repeat)
    tool->holding = FALSE;
  else if (tool->holding && (button == BUTTON_DOWN || button == BUTTON_DRAGGING))
    return settle (self, drop (tool, error));
  else if (is_repeat && tool->klass->draws)
    return !tool->sketching || tool->klass->key (tool, ALI_KEY_FINISH, error);
  else if (is_repeat && self->start.modifiers == 0 && !self->is_tilted && tool->klass == &ali_select_tool &&
           active != NULL && ali_feature_layer_get_selection (ALI_FEATURE_LAYER (active))->count > 0)
    return ali_toolbox_set_tool (self, ali_vertex_tool.name, error);
  else if (button == BUTTON_DOWN)
    return settle (self, tool->klass->click (tool, &self->start, error));
  return TRUE;
}

gboolean
ali_toolbox_release (AliToolbox *self, const AliPointer *pointer, GError **error)
{
  gboolean done = ali_toolbox_move (self, pointer, error);
  ButtonState button = self->button;

  self->button = BUTTON_UP;
  done = done && finish_gesture (self, button, error);
  self->clicked = done && button == BUTTON_DOWN ? ali_tool_to_map (self->tool, self->start.pixel) : ALI_NOWHERE;
  announce (self);
  return done;
}

gboolean
ali_toolbox_click_middle (AliToolbox *self, AliModifiers modifiers, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (self->tool->map);
  AliPointer middle = { { camera->width / 2.0, camera->height / 2.0 }, modifiers };

  ali_toolbox_press (self, &middle, 1);
  return ali_toolbox_release (self, &middle, error);
}

gboolean
ali_toolbox_press_key (AliToolbox *self, AliKey key, GError **error)
{
  AliTool *tool = self->tool;

  self->clicked = ALI_NOWHERE;
  if (key == ALI_KEY_FINISH && tool->typed != NULL)
    return settle (self, tool->klass->enter (tool, error));
  if (key == ALI_KEY_FINISH && !tool->sketching && self->button == BUTTON_UP && tool->holding)
    return settle (self, drop (tool, error));
  /* In the other tools, one Enter too many would make an edit. */
  if (key == ALI_KEY_FINISH && !tool->sketching)
    return self->button != BUTTON_UP || tool->klass != &ali_select_tool || ali_toolbox_click_middle (self, 0, error);
  if ((key == ALI_KEY_NEXT || key == ALI_KEY_PREVIOUS) && tool->klass != &ali_vertex_tool &&
      ali_profile_check (ali_editor_get_profile (tool->editor), NULL))
    return ali_profile_step (ali_editor_get_profile (tool->editor), key == ALI_KEY_NEXT ? -1 : 1, error);
  if (tool->klass->key != NULL && (tool->sketching || tool->klass->draws == NULL))
    return settle (self, tool->klass->key (tool, key, error));
  return key != ALI_KEY_DELETE || tool->holding || ali_editor_delete_selection (tool->editor, error);
}

void
ali_toolbox_type (AliToolbox *self, const char *text)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  g_free (self->tool->typed);
  self->tool->typed =
      stripped[0] != '\0' && self->tool->klass->typing != ALI_TYPES_NOTHING ? g_steal_pointer (&stripped) : NULL;
  announce (self);
}

gboolean
ali_toolbox_wants_digits (AliToolbox *self)
{
  const AliTool *tool = self->tool;
  AliVectorLayer *layer = ali_tool_get_layer (tool);

  if (tool->klass->typing == ALI_TYPES_DEGREES || tool->klass->typing == ALI_TYPES_FACTOR)
    return layer != NULL && ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer))->count > 0;
  return tool->klass->typing == ALI_TYPES_PLACE && (tool->sketching || tool->holding);
}

gboolean
ali_toolbox_set_ordinates (AliToolbox *self, AliCoord values, GError **error)
{
  return settle (self, ali_vertex_tool_get_chosen (self->tool) == NULL ||
                           ali_vertex_tool_set_chosen (self->tool, values, error));
}

gboolean
ali_toolbox_is_busy (AliToolbox *self)
{
  return self->tool->holding || self->tool->sketching || self->button > BUTTON_DOWN;
}

void
ali_toolbox_let_go (AliToolbox *self)
{
  self->button = BUTTON_UP;
  self->tool->holding = FALSE;
  announce (self);
}

void
ali_toolbox_cancel (AliToolbox *self)
{
  cancel (self->tool);
  ali_toolbox_let_go (self);
}

void
ali_toolbox_exhibit (AliToolbox *self, AliOutline *outline, AliPoint fault)
{
  g_clear_pointer (&self->exhibit, ali_outline_free);
  self->exhibit = outline;
  self->exhibited_fault = fault;
  announce (self);
}

static AliPoint
find_pin (const AliTool *tool)
{
  const AliClick *click = ali_selector_get_click (ali_editor_get_selector (tool->editor));
  const AliHit *hit = click->hits->len > 0 ? &g_array_index (click->hits, AliHit, click->index) : NULL;

  if (hit == NULL || ALI_IS_VECTOR_LAYER (hit->layer) || !ali_layer_get_visible (hit->layer))
    return ALI_NOWHERE;
  if (!ALI_IS_CLOUD_LAYER (hit->layer))
    return ali_tool_to_pixel (tool, click->position);
  return ali_camera_project (ali_map_get_camera (tool->map), ali_hit_get_place (hit));
}

static void
clear_sketch (AliToolbox *self)
{
  AliSketch *sketch = &self->sketch;

  ali_outline_set_shape (sketch->preview, (AliWkb){ 0 });
  ali_outline_set_shape (sketch->result, (AliWkb){ 0 });
  for (guint i = 0; i < ALI_N_HANDLE_KINDS; i++)
    g_array_set_size (sketch->handles[i], 0);
  g_string_truncate (sketch->label, 0);
  sketch->box = ALI_BOX_EMPTY;
  sketch->grip = sketch->labelled = ALI_NOWHERE;
  sketch->snap = ALI_SNAP_NONE;
  sketch->pin = find_pin (self->tool);
  sketch->fault = ali_tool_to_pixel (self->tool, self->exhibited_fault);
}

const AliSketch *
ali_toolbox_sketch (AliToolbox *self)
{
  const AliCamera *camera = ali_map_get_camera (self->tool->map);
  AliBox limit = ali_box_grow ((AliBox){ 0, 0, camera->width, camera->height }, 32);
  AliSketch *sketch = &self->sketch;
  AliPoint *marks[] = { &sketch->pin, &sketch->grip, &sketch->fault };

  clear_sketch (self);
  if (self->exhibit != NULL)
    ali_outline_append (sketch->result, self->exhibit);
  ali_map_project_outline (self->tool->map, sketch->result);
  self->tool->klass->sketch (self->tool, sketch);
  ali_tool_sketch_corridor (self->tool, sketch->corridor);

  /* Toolkits draw with fixed-point or float coordinates, which far places overflow. */
  ali_outline_clip (sketch->preview, limit);
  ali_outline_clip (sketch->result, limit);
  ali_outline_clip (sketch->corridor, limit);
  sketch->box = ali_box_intersection (sketch->box, limit);
  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (!ali_box_contains (limit, ali_box_around (*marks[i], 0)))
      *marks[i] = ALI_NOWHERE;
  if (!ali_point_is_finite (sketch->labelled))
    sketch->labelled = ali_point_is_finite (sketch->grip) ? sketch->grip : self->tool->pointer.pixel;
  return sketch;
}
