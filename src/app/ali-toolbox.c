#include "app/ali-toolbox.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-cloud-layer.h"

static const AliToolClass *const tools[] = { &ali_select_tool, &ali_vertex_tool, &ali_move_tool };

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
  AliSketch sketch;
};

G_DEFINE_FINAL_TYPE (AliToolbox, ali_toolbox, G_TYPE_OBJECT)

static guint changed_signal;

static void
reset_tool (AliTool *tool)
{
  tool->holding = FALSE;
  if (tool->klass->forget != NULL)
    tool->klass->forget (tool);
}

static void
ali_toolbox_finalize (GObject *object)
{
  AliToolbox *self = ALI_TOOLBOX (object);

  reset_tool (self->tool);
  g_object_unref (self->tool->editor);
  g_free (self->tool);
  ali_outline_free (self->sketch.preview);
  g_array_unref (self->sketch.handles);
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
  self->sketch = (AliSketch){ .preview = ali_outline_new (), .handles = g_array_new (FALSE, FALSE, sizeof (AliPoint)) };
}

static AliTool *
tool_new (const AliToolClass *klass, const AliTool *like)
{
  AliTool *tool = g_malloc0 (klass->size);

  *tool = *like;
  tool->klass = klass;
  return tool;
}

/* What the tool holds may be gone, after an undo in the middle of a drag for one. */
static void
let_go (AliToolbox *self)
{
  reset_tool (self->tool);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_layer_changed (AliToolbox *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ali_map_get_active (self->tool->map) &&
      change->what & (ALI_CHANGED_GEOMETRY | ALI_CHANGED_SELECTION | ALI_CHANGED_PROJECTION | ALI_CHANGED_APPEARANCE))
    let_go (self);
}

AliToolbox *
ali_toolbox_new (AliEditor *editor, AliCanvas *canvas)
{
  AliToolbox *self = g_object_new (ALI_TYPE_TOOLBOX, NULL);
  AliMap *map = ali_editor_get_map (editor);

  self->tool = tool_new (tools[0], &(AliTool){ .editor = g_object_ref (editor),
                                               .map = map,
                                               .canvas = canvas,
                                               .pointer.pixel = { INFINITY, INFINITY } });
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (let_go), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_selector (editor), "changed", G_CALLBACK (let_go), self, G_CONNECT_SWAPPED);
  return self;
}

const char *
ali_toolbox_get_tool (AliToolbox *self)
{
  return self->tool->klass->name;
}

gboolean
ali_toolbox_set_tool (AliToolbox *self, const char *name, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (g_str_equal (tools[i]->name, name))
      {
        g_autofree AliTool *former = self->tool;

        reset_tool (former);
        self->tool = tool_new (tools[i], former);
        ali_toolbox_cancel (self);
        return TRUE;
      }
  return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no tool called “%s”. Use select, vertex or move."), name);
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
  self->n_presses = n_presses;
}

gboolean
ali_toolbox_move (AliToolbox *self, const AliPointer *pointer, GError **error)
{
  AliTool *tool = self->tool;
  AliPoint before = tool->pointer.pixel;
  gboolean grabbed = TRUE;

  tool->pointer = *pointer;
  if (self->button == BUTTON_DOWN && !ali_tool_is_still_at (tool, ali_tool_to_map (tool, self->start.pixel)))
    {
      grabbed = tool->holding || tool->klass->grab (tool, &self->start, error);
      self->button = tool->holding ? BUTTON_DRAGGING : BUTTON_PANNING;
      before = self->start.pixel;
    }
  if (self->button == BUTTON_PANNING)
    ali_map_pan (tool->map, ali_point_minus (pointer->pixel, before));
  g_signal_emit (self, changed_signal, 0);
  return grabbed;
}

static gboolean
finish_gesture (AliToolbox *self, ButtonState button, GError **error)
{
  AliTool *tool = self->tool;
  AliLayer *active = ali_map_get_active (tool->map);

  if (tool->holding && (button == BUTTON_DOWN || button == BUTTON_DRAGGING))
    {
      tool->holding = FALSE;
      /* The second half of a double click on a handle would otherwise nudge the vertex. */
      return (button == BUTTON_DOWN && self->n_presses > 1) || tool->klass->drop (tool, error);
    }
  if (button != BUTTON_DOWN)
    return TRUE;
  if (self->n_presses == 2 && self->start.modifiers == 0 && tool->klass == &ali_select_tool &&
      ALI_IS_VECTOR_LAYER (active) && ali_feature_layer_get_selection (ALI_FEATURE_LAYER (active))->count > 0)
    return ali_toolbox_set_tool (self, ali_vertex_tool.name, error);
  return tool->klass->click (tool, &self->start, error);
}

gboolean
ali_toolbox_release (AliToolbox *self, const AliPointer *pointer, GError **error)
{
  gboolean done = ali_toolbox_move (self, pointer, error);
  ButtonState button = self->button;

  self->button = BUTTON_UP;
  done = done && finish_gesture (self, button, error);
  g_signal_emit (self, changed_signal, 0);
  return done;
}

gboolean
ali_toolbox_is_busy (AliToolbox *self)
{
  return self->tool->holding || self->button > BUTTON_DOWN;
}

void
ali_toolbox_cancel (AliToolbox *self)
{
  self->button = BUTTON_UP;
  let_go (self);
}

static AliPoint
find_pin (const AliTool *tool)
{
  const AliClick *click = ali_selector_get_click (ali_editor_get_selector (tool->editor));
  const AliHit *hit = click->hits->len > 0 ? &g_array_index (click->hits, AliHit, click->index) : NULL;

  if (hit == NULL || ALI_IS_VECTOR_LAYER (hit->layer) || !ali_layer_get_visible (hit->layer))
    return (AliPoint){ INFINITY, INFINITY };
  if (!ALI_IS_CLOUD_LAYER (hit->layer))
    return ali_tool_to_pixel (tool, click->position);
  return ali_tool_to_pixel (
      tool, ali_transform_forward (ali_layer_get_transform (hit->layer),
                                   ali_cloud_layer_get_position (ALI_CLOUD_LAYER (hit->layer), hit->row)));
}

const AliSketch *
ali_toolbox_sketch (AliToolbox *self)
{
  const AliCamera *camera = ali_map_get_camera (self->tool->map);
  AliBox limit = ali_box_grow ((AliBox){ 0, 0, camera->width, camera->height }, 32);
  AliSketch *sketch = &self->sketch;

  ali_outline_set_shape (sketch->preview, (AliWkb){ 0 });
  *sketch = (AliSketch){ sketch->preview,        ALI_BOX_EMPTY, g_array_set_size (sketch->handles, 0),
                         { INFINITY, INFINITY }, ALI_SNAP_NONE, find_pin (self->tool) };
  self->tool->klass->sketch (self->tool, sketch);

  /* Toolkits draw with fixed-point or float coordinates, which far places overflow. */
  ali_outline_clip (sketch->preview, limit);
  sketch->box = ali_box_intersection (sketch->box, limit);
  if (!ali_box_contains (limit, ali_box_around (sketch->pin, 0)))
    sketch->pin.x = INFINITY;
  return sketch;
}
