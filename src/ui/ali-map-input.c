#include "ui/ali-map-input.h"

#include "ui/ali-grid.h"
#include "ui/ali-widget.h"

constexpr double ZOOM_PER_NOTCH = 1.5;
constexpr double TOUCHPAD_PIXELS_PER_NOTCH = 40.0;
constexpr double SHARE_PANNED_BY_A_KEY = 0.125;

typedef struct
{
  AliMapView *view;
  AliEditor *editor;
  AliMap *map;
  AliToolbox *toolbox;
  AliPrompt *prompt;
  GtkPopover *menu;
  AliPoint pixel;  /* where the pointer is */
  AliPoint anchor; /* where the middle button, or a pinch, was last */
  double pinch_scale;
  gboolean space_down, panning;
} Input;

static AliPoint
to_pixel (const Input *input, double x, double y)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (input->view));

  return (AliPoint){ x * scale, y * scale };
}

static AliPointer
describe_pointer (const Input *input, gpointer controller)
{
  GdkModifierType state = gtk_event_controller_get_current_event_state (controller);

  return (AliPointer){ input->pixel, (state & GDK_SHIFT_MASK ? ALI_MODIFIER_SHIFT : 0) |
                                         (state & GDK_CONTROL_MASK ? ALI_MODIFIER_CONTROL : 0) |
                                         (state & GDK_ALT_MASK ? ALI_MODIFIER_ALT : 0) |
                                         (input->space_down ? ALI_MODIFIER_SPACE : 0) };
}

static AliPointer
locate (Input *input, gpointer controller, double x, double y)
{
  input->pixel = to_pixel (input, x, y);
  return describe_pointer (input, controller);
}

static void
on_motion (gpointer controller, double x, double y, Input *input)
{
  AliPointer pointer = locate (input, controller, x, y);
  g_autoptr (GError) error = NULL;

  ali_toolbox_move (input->toolbox, &pointer, &error);
  ali_widget_report (input->view, error);
  ali_map_view_hover (input->view, ali_toolbox_is_busy (input->toolbox) || input->panning ||
                                           ali_toolbox_get_tool (input->toolbox)->klass->draws != NULL
                                       ? NULL
                                       : &pointer.pixel);
}

/* Space and the arrows are for the map that the pointer is over, not for the last button that was clicked. The
 * table has its own use for them. */
static void
on_enter (gpointer controller, double x, double y, Input *input)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (GTK_WIDGET (input->view)));

  if (!ali_widget_is_typing (input->view) && (focus == NULL || gtk_widget_get_ancestor (focus, ALI_TYPE_GRID) == NULL))
    gtk_widget_grab_focus (GTK_WIDGET (input->view));
  on_motion (controller, x, y, input);
}

static void
on_leave (Input *input)
{
  ali_map_view_hover (input->view, NULL);
}

static void
on_pressed (GtkGestureClick *click, int n_presses, double x, double y, Input *input)
{
  AliPointer pointer = locate (input, click, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (input->view));
  ali_toolbox_press (input->toolbox, &pointer, n_presses);
}

/* A finger sends no motion but this. */
static void
on_dragged (GtkGestureDrag *drag, double right, double down, Input *input)
{
  double x, y;

  if (gtk_gesture_drag_get_start_point (drag, &x, &y))
    on_motion (drag, x + right, y + down, input);
}

static void
on_released (GtkGestureDrag *drag, double right, double down, Input *input)
{
  g_autoptr (GError) error = NULL;
  AliPointer pointer = describe_pointer (input, drag);

  ali_toolbox_release (input->toolbox, &pointer, &error);
  ali_widget_report (input->view, error);
}

/* After a layout, GTK makes up a motion from the pointer's present state. That can overtake a release that is still in
 * the queue, and cancels the gesture although the user has simply let go. */
static void
on_cancelled (GtkEventController *drag, GdkEventSequence *sequence, Input *input)
{
  GdkEvent *event = gtk_event_controller_get_current_event (drag);

  if (event == NULL || gdk_event_get_event_type (event) != GDK_MOTION_NOTIFY)
    ali_toolbox_let_go (input->toolbox);
}

static void
on_pan_begun (Input *input)
{
  input->anchor = (AliPoint){ 0, 0 };
  input->panning = TRUE;
}

static void
on_pan_ended (Input *input)
{
  input->panning = FALSE;
}

static void
pan_to (Input *input, double x, double y)
{
  ali_map_pan (input->map, ali_point_minus (to_pixel (input, x, y), input->anchor));
  input->anchor = to_pixel (input, x, y);
}

static void
on_pinch_begun (Input *input)
{
  input->pinch_scale = 1;
  input->anchor = (AliPoint){ NAN, NAN };
  ali_toolbox_let_go (input->toolbox);
}

static void
on_pinched (GtkGesture *pinch, double scale, Input *input)
{
  double x, y;

  if (!gtk_gesture_get_bounding_box_center (pinch, &x, &y))
    return;
  if (!ali_point_is_finite (input->anchor))
    input->anchor = to_pixel (input, x, y);
  pan_to (input, x, y);
  ali_map_zoom (input->map, input->anchor, scale / input->pinch_scale);
  input->pinch_scale = scale;
}

static gboolean
on_scroll (GtkEventControllerScroll *scroll, double right, double down, Input *input)
{
  if (gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_WHEEL)
    ali_map_zoom (input->map, input->pixel, pow (ZOOM_PER_NOTCH, -down));
  else if (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (scroll)) & GDK_CONTROL_MASK)
    ali_map_zoom (input->map, input->pixel, pow (ZOOM_PER_NOTCH, -down / TOUCHPAD_PIXELS_PER_NOTCH));
  else
    ali_map_pan (input->map, to_pixel (input, -right, -down));
  return GDK_EVENT_STOP;
}

static void
pop_up_menu (Input *input, double x, double y)
{
  gtk_popover_set_pointing_to (input->menu, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (input->menu);
}

/* The menu is for the selection or, without one, for what is under the pointer. */
static void
on_secondary_click (GtkGestureClick *click, int n_presses, double x, double y, Input *input)
{
  AliTool *tool = ali_toolbox_get_tool (input->toolbox);
  AliVectorLayer *layer = ali_tool_get_layer (tool);
  g_autoptr (GError) error = NULL;

  gtk_widget_grab_focus (GTK_WIDGET (input->view));
  if (tool->sketching && !tool->holding)
    ali_toolbox_press_key (input->toolbox, ALI_KEY_FINISH, &error);
  else if (ali_toolbox_is_busy (input->toolbox))
    ali_toolbox_cancel (input->toolbox);
  else if ((layer != NULL && ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer))->count > 0) ||
           ali_tool_select (tool, &(AliPointer){ to_pixel (input, x, y) }, &error))
    pop_up_menu (input, x, y);
  ali_widget_report (input->view, error);
}

static void
step_back (Input *input)
{
  if (ali_toolbox_is_busy (input->toolbox))
    ali_toolbox_cancel (input->toolbox);
  else if (!g_str_equal (ali_toolbox_get_tool (input->toolbox)->klass->name, ali_select_tool.name))
    ali_toolbox_set_tool (input->toolbox, ali_select_tool.name, NULL);
  else
    ali_selector_clear (ali_editor_get_selector (input->editor));
}

static gboolean
pass_to_tool (Input *input, guint key, GdkModifierType state, GError **error)
{
  static const struct
  {
    guint key;
    AliKey meaning;
  } keys[] = { { GDK_KEY_Return, ALI_KEY_FINISH },  { GDK_KEY_KP_Enter, ALI_KEY_FINISH },
               { GDK_KEY_BackSpace, ALI_KEY_BACK }, { GDK_KEY_Delete, ALI_KEY_DELETE },
               { GDK_KEY_Page_Down, ALI_KEY_NEXT }, { GDK_KEY_Page_Up, ALI_KEY_PREVIOUS } };
  const AliTool *tool = ali_toolbox_get_tool (input->toolbox);
  gunichar character = gdk_keyval_to_unicode (key);
  char text[] = { character < 128 && !(state & (GDK_CONTROL_MASK | GDK_ALT_MASK)) ? (char) character : '\0', '\0' };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (keys[i].key == key)
      {
        ali_toolbox_press_key (input->toolbox, keys[i].meaning, error);
        return TRUE;
      }
  return text[0] != '\0' &&
         ((tool->klass->typing == ALI_TYPES_PLACE && strchr ("#@<", text[0]) != NULL) ||
          (ali_toolbox_wants_digits (input->toolbox) &&
           strchr (tool->klass->typing == ALI_TYPES_DEGREES ? "0123456789.-" : "0123456789.", text[0]) != NULL)) &&
         gtk_widget_activate_action (GTK_WIDGET (input->view), "map.type", "s", text);
}

static gboolean
on_key_pressed (gpointer controller, guint key, guint code, GdkModifierType state, Input *input)
{
  const AliCamera *camera = ali_map_get_camera (input->map);
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left), down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  double share = state & GDK_SHIFT_MASK ? SHARE_PANNED_BY_A_KEY / 16 : SHARE_PANNED_BY_A_KEY;
  g_autoptr (GError) error = NULL;

  if (!ali_toolbox_is_busy (input->toolbox) && ali_prompt_take_key (input->prompt, key))
    return GDK_EVENT_STOP;
  if (right != 0 || down != 0)
    ali_map_pan (input->map, (AliPoint){ -right * share * camera->width, -down * share * camera->height });
  else if (key == GDK_KEY_space)
    input->space_down = TRUE;
  else if (key == GDK_KEY_Escape)
    step_back (input);
  else if (key == GDK_KEY_Insert)
    ali_toolbox_click_middle (input->toolbox, describe_pointer (input, controller).modifiers, &error);
  else if (key == GDK_KEY_Menu)
    pop_up_menu (input, gtk_widget_get_width (GTK_WIDGET (input->view)) / 2.0,
                 gtk_widget_get_height (GTK_WIDGET (input->view)) / 2.0);
  else if (!pass_to_tool (input, key, state, &error))
    return GDK_EVENT_PROPAGATE;
  ali_widget_report (input->view, error);
  return GDK_EVENT_STOP;
}

static void
on_key_released (Input *input, guint key)
{
  input->space_down &= key != GDK_KEY_space;
}

static void
on_focus_left (Input *input)
{
  input->space_down = FALSE;
}

static gpointer
add (Input *input, gpointer controller)
{
  gtk_widget_add_controller (GTK_WIDGET (input->view), controller);
  return controller;
}

static void
free_input (gpointer data)
{
  Input *input = data;

  g_object_unref (input->toolbox);
  g_free (input);
}

void
ali_map_input_attach (AliMapView *view, AliEditor *editor, AliToolbox *toolbox, AliPrompt *prompt, GMenuModel *menu)
{
  Input *input =
      g_memdup2 (&(Input){ view, editor, ali_editor_get_map (editor), g_object_ref (toolbox), prompt }, sizeof (Input));

  input->menu =
      g_object_new (GTK_TYPE_POPOVER_MENU, "menu-model", menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  /* As a child of the view, the menu would pass its keys to the tools. */
  gtk_widget_set_parent (GTK_WIDGET (input->menu), gtk_widget_get_parent (GTK_WIDGET (view)));
  g_signal_connect_object (view, "destroy", G_CALLBACK (gtk_widget_unparent), input->menu, G_CONNECT_SWAPPED);
  g_object_set_data_full (G_OBJECT (view), "ali-input", input, free_input);
  g_object_connect (add (input, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL)),
                    "signal::released", on_secondary_click, input, NULL);
  g_object_connect (add (input, gtk_event_controller_motion_new ()), "signal::enter", on_enter, input, "signal::motion",
                    on_motion, input, "swapped-signal::leave", on_leave, input, NULL);
  g_object_connect (add (input, gtk_gesture_click_new ()), "signal::pressed", on_pressed, input, NULL);
  g_object_connect (add (input, gtk_gesture_drag_new ()), "signal::drag-update", on_dragged, input, "signal::drag-end",
                    on_released, input, "signal::cancel", on_cancelled, input, NULL);
  g_object_connect (add (input, g_object_new (GTK_TYPE_GESTURE_DRAG, "button", GDK_BUTTON_MIDDLE, NULL)),
                    "swapped-signal::drag-begin", on_pan_begun, input, "swapped-signal::drag-update", pan_to, input,
                    "swapped-signal::drag-end", on_pan_ended, input, NULL);
  g_object_connect (add (input, gtk_gesture_zoom_new ()), "swapped-signal::begin", on_pinch_begun, input,
                    "signal::scale-changed", on_pinched, input, NULL);
  g_object_connect (add (input, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
                    "signal::scroll", on_scroll, input, NULL);
  g_object_connect (add (input, gtk_event_controller_key_new ()), "signal::key-pressed", on_key_pressed, input,
                    "swapped-signal::key-released", on_key_released, input, NULL);
  g_object_connect (add (input, gtk_event_controller_focus_new ()), "swapped-signal::leave", on_focus_left, input,
                    NULL);
}
