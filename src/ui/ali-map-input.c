#include "ui/ali-map-input.h"

#include "app/ali-pick.h"
#include "ui/ali-grid.h"
#include "ui/ali-widget.h"

constexpr double ZOOM_PER_NOTCH = 1.5;
constexpr double TOUCHPAD_PIXELS_PER_NOTCH = 40.0;
constexpr double SHARE_PANNED_BY_A_KEY = 0.125;
constexpr double DEGREES_PER_PIXEL = 0.3;
constexpr double PIXELS_ORBITED_BY_A_KEY = 25.0;

/* Scrolling has no end that every device tells, so a pause this long begins another gesture. */
constexpr gint64 SCROLL_PAUSE_US = 400000;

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

  /* In a tilted view. */
  AliXyz pivot; /* what the gesture has hold of */
  gboolean orbiting;
  double twist;
  gint64 scrolled_at;
  AliPoint scrolled_pixel;
} Input;

static AliPoint
to_pixel (const Input *input, double x, double y)
{
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (input->view));

  return (AliPoint){ x * scale, y * scale };
}

static gboolean
is_tilted (const Input *input)
{
  return ali_camera_is_tilted (ali_map_get_camera (input->map));
}

static void
take_hold (Input *input, AliPoint pixel)
{
  if (is_tilted (input))
    input->pivot = ali_pick_pivot (input->map, ALI_CANVAS (input->view), pixel);
}

void
ali_map_orbit_by_hand (AliMap *map, AliXyz pivot, AliPoint way)
{
  ali_map_orbit (map, pivot, -way.y * DEGREES_PER_PIXEL, way.x * DEGREES_PER_PIXEL);
}

void
ali_map_zoom_by_hand (AliMap *map, AliCanvas *canvas, AliPoint pixel, double factor)
{
  if (ali_camera_is_tilted (ali_map_get_camera (map)))
    ali_map_approach (map, ali_pick_pivot (map, canvas, pixel), factor);
  else
    ali_map_zoom (map, pixel, factor);
}

static void
zoom (Input *input, AliPoint pixel, double factor)
{
  if (is_tilted (input))
    ali_map_approach (input->map, input->pivot, factor);
  else
    ali_map_zoom (input->map, pixel, factor);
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

  if (input->orbiting || (input->panning && is_tilted (input)))
    return;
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
pan_to (Input *input, double x, double y)
{
  ali_map_drag (input->map, input->pivot, ali_point_minus (to_pixel (input, x, y), input->anchor));
  input->anchor = to_pixel (input, x, y);
}

static void
on_steering_begun (Input *input, double x, double y)
{
  input->anchor = (AliPoint){ 0, 0 };
  input->orbiting = FALSE;
  take_hold (input, to_pixel (input, x, y));
}

/* The middle button pans. In a tilted view the right one orbits, as does the middle one with Shift or Ctrl. */
static void
on_steered (Input *input, double right, double down, GtkGestureSingle *drag)
{
  gboolean is_middle = gtk_gesture_single_get_button (drag) == GDK_BUTTON_MIDDLE;
  AliPoint way = { right, down };

  if (is_middle && !input->orbiting)
    input->panning |= !is_tilted (input) || describe_pointer (input, drag).modifiers == 0;
  if (input->panning && is_middle)
    pan_to (input, right, down);
  else if (is_tilted (input) && (input->orbiting || hypot (right, down) > ALI_JITTER))
    {
      input->orbiting = TRUE;
      ali_map_orbit_by_hand (input->map, input->pivot, ali_point_minus (way, input->anchor));
      input->anchor = way;
    }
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
    {
      input->anchor = to_pixel (input, x, y);
      take_hold (input, input->anchor);
    }
  pan_to (input, x, y);
  zoom (input, input->anchor, scale / input->pinch_scale);
  input->pinch_scale = scale;
}

static void
on_twist_begun (Input *input)
{
  input->twist = 0;
}

/* The pinch, which the same fingers make, has taken hold. */
static void
on_twisted (Input *input, double angle, double twist)
{
  if (is_tilted (input) && ali_point_is_finite (input->anchor))
    ali_map_orbit (input->map, input->pivot, 0, remainder (input->twist - twist, 2 * G_PI) * 180 / G_PI);
  input->twist = twist;
}

static gboolean
on_scroll (GtkEventControllerScroll *scroll, double right, double down, Input *input)
{
  AliModifiers modifiers = describe_pointer (input, scroll).modifiers;
  gint64 now = g_get_monotonic_time ();

  if (now - input->scrolled_at > SCROLL_PAUSE_US || !ali_point_equal (input->pixel, input->scrolled_pixel))
    take_hold (input, input->pixel);
  input->scrolled_at = now;
  input->scrolled_pixel = input->pixel;
  if (gtk_event_controller_scroll_get_unit (scroll) == GDK_SCROLL_UNIT_WHEEL)
    zoom (input, input->pixel, pow (ZOOM_PER_NOTCH, -down));
  else if (modifiers & ALI_MODIFIER_CONTROL)
    zoom (input, input->pixel, pow (ZOOM_PER_NOTCH, -down / TOUCHPAD_PIXELS_PER_NOTCH));
  else if (modifiers & ALI_MODIFIER_SHIFT && is_tilted (input))
    ali_map_orbit_by_hand (input->map, input->pivot, (AliPoint){ -right, -down });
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
on_secondary_click (Input *input, double x, double y)
{
  AliTool *tool = ali_toolbox_get_tool (input->toolbox);
  AliLayer *layer = ali_map_get_active (input->map);
  g_autoptr (GError) error = NULL;

  gtk_widget_grab_focus (GTK_WIDGET (input->view));
  if (tool->sketching && !tool->holding)
    ali_toolbox_press_key (input->toolbox, ALI_KEY_FINISH, &error);
  else if (ali_toolbox_is_busy (input->toolbox))
    ali_toolbox_cancel (input->toolbox);
  else if ((ALI_IS_FEATURE_LAYER (layer) && ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer))->count > 0) ||
           ali_tool_select (tool, &(AliPointer){ to_pixel (input, x, y) }, &error))
    pop_up_menu (input, x, y);
  ali_widget_report (input->view, error);
}

static void
on_steering_ended (Input *input, double right, double down, GtkGestureDrag *drag)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (drag));
  gboolean has_orbited = input->orbiting;
  double x, y;

  input->orbiting = input->panning = FALSE;
  if (gtk_gesture_single_get_button (GTK_GESTURE_SINGLE (drag)) == GDK_BUTTON_SECONDARY && !has_orbited &&
      event != NULL && gtk_gesture_drag_get_start_point (drag, &x, &y))
    on_secondary_click (input, x + right, y + down);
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

  /* Those are the window's, for former views and a layer's details. */
  if (state & GDK_ALT_MASK && (right != 0 || key == GDK_KEY_Return))
    return GDK_EVENT_PROPAGATE;
  if (!ali_toolbox_is_busy (input->toolbox) && ali_prompt_take_key (input->prompt, key))
    return GDK_EVENT_STOP;
  if ((right != 0 || down != 0) && state & GDK_CONTROL_MASK && is_tilted (input))
    ali_map_orbit_by_hand (
        input->map,
        ali_pick_pivot (input->map, ALI_CANVAS (input->view), (AliPoint){ camera->width / 2.0, camera->height / 2.0 }),
        ali_point_times ((AliPoint){ right, down }, PIXELS_ORBITED_BY_A_KEY / (state & GDK_SHIFT_MASK ? 7.5 : 1)));
  else if (right != 0 || down != 0)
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
  g_object_connect (add (input, gtk_event_controller_motion_new ()), "signal::enter", on_enter, input, "signal::motion",
                    on_motion, input, "swapped-signal::leave", on_leave, input, NULL);
  g_object_connect (add (input, gtk_gesture_click_new ()), "signal::pressed", on_pressed, input, NULL);
  g_object_connect (add (input, gtk_gesture_drag_new ()), "signal::drag-update", on_dragged, input, "signal::drag-end",
                    on_released, input, "signal::cancel", on_cancelled, input, NULL);
  for (guint button = GDK_BUTTON_MIDDLE; button <= GDK_BUTTON_SECONDARY; button++)
    g_object_connect (add (input, g_object_new (GTK_TYPE_GESTURE_DRAG, "button", button, NULL)),
                      "swapped-signal::drag-begin", on_steering_begun, input, "swapped-signal::drag-update", on_steered,
                      input, "swapped-signal::drag-end", on_steering_ended, input, NULL);
  g_object_connect (add (input, gtk_gesture_rotate_new ()), "swapped-signal::begin", on_twist_begun, input,
                    "swapped-signal::angle-changed", on_twisted, input, NULL);
  g_object_connect (add (input, gtk_gesture_zoom_new ()), "swapped-signal::begin", on_pinch_begun, input,
                    "signal::scale-changed", on_pinched, input, NULL);
  g_object_connect (add (input, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
                    "signal::scroll", on_scroll, input, NULL);
  g_object_connect (add (input, gtk_event_controller_key_new ()), "signal::key-pressed", on_key_pressed, input,
                    "swapped-signal::key-released", on_key_released, input, NULL);
  g_object_connect (add (input, gtk_event_controller_focus_new ()), "swapped-signal::leave", on_focus_left, input,
                    NULL);
}
