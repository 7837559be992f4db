#include "ui/ali-view-switch.h"

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "base/ali-error.h"
#include "ui/ali-map-input.h"
#include "ui/ali-widget.h"

constexpr guint ANIMATION_MS = 450;
constexpr double FIRST_TILT = 55.0;

/* With less, the eye is so far away that floats no longer tell depths apart. */
constexpr double LEAST_PERSPECTIVE = 0.05;

constexpr AliColor NORTH_COLOR = 0xe01b24;

typedef struct
{
  double perspective, tilt, heading;
} Pose;

struct _AliViewSwitch
{
  GtkBox parent_instance;

  AliMap *map;
  AliToolbox *toolbox;
  GtkToggleButton *flat, *tilted;
  GtkWidget *compass_frame;
  GtkDrawingArea *needle;

  AdwAnimation *animation;
  Pose from, to;
  Pose left; /* what the last 3D view had, and the next will */
  gboolean is_moving_view;

  AliXyz pivot; /* while the compass is dragged */
  AliPoint dragged;
};

G_DEFINE_FINAL_TYPE (AliViewSwitch, ali_view_switch, GTK_TYPE_BOX)

static Pose
get_pose (AliViewSwitch *self)
{
  const AliCamera *camera = ali_map_get_camera (self->map);

  return (Pose){ camera->perspective, camera->tilt, remainder (camera->heading, 360) };
}

static gboolean
is_animating (AliViewSwitch *self)
{
  return adw_animation_get_state (self->animation) == ADW_ANIMATION_PLAYING;
}

static gboolean
aims_at_3d (AliViewSwitch *self)
{
  return (is_animating (self) ? self->to : get_pose (self)).perspective > 0;
}

static void
take_step (double share, gpointer data)
{
  AliViewSwitch *self = data;
  AliCamera camera = *ali_map_get_camera (self->map);

  camera.perspective = share < 1
                           ? fmax (adw_lerp (self->from.perspective, self->to.perspective, share), LEAST_PERSPECTIVE)
                           : self->to.perspective;
  camera.tilt = adw_lerp (self->from.tilt, self->to.tilt, share);
  camera.heading = fmod (adw_lerp (self->from.heading, self->to.heading, share) + 360, 360);
  self->is_moving_view = TRUE;
  ali_map_set_camera (self->map, &camera);
  self->is_moving_view = FALSE;
}

/* The view turns about what is seen in its middle, and a flat one then has that in its middle too. */
static AliXyz
focus_on_middle (AliViewSwitch *self)
{
  AliCamera camera = *ali_map_get_camera (self->map);
  AliXyz middle = ali_pick_pivot (self->map, ali_toolbox_get_tool (self->toolbox)->canvas,
                                  (AliPoint){ camera.width / 2.0, camera.height / 2.0 });

  ali_camera_focus (&camera, middle.z);
  ali_map_set_camera (self->map, &camera);
  return middle;
}

static void
move_to (AliViewSwitch *self, Pose pose)
{
  Pose now = get_pose (self);

  if (now.perspective == 0)
    ali_map_set_angles (self->map, 0, 0);
  else if (!is_animating (self))
    focus_on_middle (self);
  self->from = now;
  self->to = pose;
  take_step (0, self);
  if (now.perspective == 0)
    ali_map_view_warm_up (ALI_MAP_VIEW (ali_toolbox_get_tool (self->toolbox)->canvas));
  adw_animation_play (self->animation);
}

gboolean
ali_view_switch_toggle (AliViewSwitch *self, GError **error)
{
  const AliTool *tool = ali_toolbox_get_tool (self->toolbox);

  ali_widget_queue_update (self);
  if (tool->holding || (tool->sketching && !g_str_equal (tool->klass->name, ali_measure_tool.name)))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Finish what you have begun, or press Escape, to change the view."));
  if (aims_at_3d (self) && !is_animating (self))
    self->left = get_pose (self);
  move_to (self, aims_at_3d (self) ? (Pose){ 0 } : self->left);
  return TRUE;
}

void
ali_view_switch_face_north (AliViewSwitch *self)
{
  if (aims_at_3d (self))
    move_to (self, (Pose){ 1, (is_animating (self) ? self->to : get_pose (self)).tilt, 0 });
}

static void
on_button_clicked (AliViewSwitch *self, GtkToggleButton *button)
{
  g_autoptr (GError) error = NULL;

  if ((button == self->tilted) != aims_at_3d (self))
    ali_view_switch_toggle (self, &error);
  ali_widget_report (self, error);
  ali_widget_queue_update (self);
}

static void
on_drag_begun (AliViewSwitch *self)
{
  self->dragged = ALI_NOWHERE;
}

static void
on_dragged (AliViewSwitch *self, double right, double down, GtkGesture *drag)
{
  AliPoint now = { right, down };

  if (!ali_point_is_finite (self->dragged) && hypot (right, down) > ALI_JITTER && !is_animating (self))
    {
      gtk_gesture_set_state (drag, GTK_EVENT_SEQUENCE_CLAIMED);
      self->pivot = focus_on_middle (self);
      self->dragged = (AliPoint){ 0, 0 };
    }
  if (!ali_point_is_finite (self->dragged))
    return;
  ali_map_orbit_by_hand (self->map, self->pivot, ali_point_minus (now, self->dragged));
  self->dragged = now;
}

static void
draw_half_needle (cairo_t *cr, double length, AliColor color, double alpha)
{
  cairo_move_to (cr, 0, length);
  cairo_line_to (cr, 0.38 * length, 0);
  cairo_line_to (cr, -0.38 * length, 0);
  ali_cairo_set_color (cr, color, alpha);
  cairo_fill (cr);
}

static void
draw_needle (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  Pose pose = get_pose (data);
  AliColor ink = ali_is_dark () ? 0xffffff : 0x2e3436;
  double radius = MIN (width, height) / 2.0 - 1;

  cairo_translate (cr, width / 2.0, height / 2.0);
  cairo_save (cr);
  /* It lies on the map, but never so flat that it cannot be read. */
  cairo_scale (cr, 1, cos (0.65 * pose.tilt * G_PI / 180));
  cairo_rotate (cr, -pose.heading * G_PI / 180);
  draw_half_needle (cr, 2 - radius, NORTH_COLOR, 1);
  draw_half_needle (cr, radius - 2, ink, 0.5);
  cairo_arc (cr, 0, 0, radius, 0, 2 * G_PI);
  cairo_restore (cr);
  cairo_set_line_width (cr, 1);
  ali_cairo_set_color (cr, ink, 0.45);
  cairo_stroke (cr);
}

static void
update (GtkWidget *widget)
{
  AliViewSwitch *self = ALI_VIEW_SWITCH (widget);

  gtk_toggle_button_set_active (aims_at_3d (self) ? self->tilted : self->flat, TRUE);
  gtk_widget_set_visible (self->compass_frame, aims_at_3d (self));
  gtk_widget_queue_draw (GTK_WIDGET (self->needle));
}

/* A tool that flattens the map must not have it tilted again under its hands. */
static void
on_view_changed (AliViewSwitch *self)
{
  if (!self->is_moving_view && is_animating (self) && get_pose (self).perspective == 0)
    adw_animation_pause (self->animation);
  ali_widget_queue_update (self);

  /* An update waits for a pause in the events, which a drag over a slow map does not have. */
  gtk_widget_queue_draw (GTK_WIDGET (self->needle));
}

void
ali_view_switch_bind (AliViewSwitch *self, AliMap *map, AliToolbox *toolbox)
{
  self->map = map;
  self->toolbox = toolbox;
  gtk_drawing_area_set_draw_func (self->needle, draw_needle, self, NULL);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, adw_style_manager_get_default (), "notify::dark");
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
}

static void
ali_view_switch_dispose (GObject *object)
{
  AliViewSwitch *self = ALI_VIEW_SWITCH (object);

  if (self->animation != NULL)
    adw_animation_pause (self->animation);
  G_OBJECT_CLASS (ali_view_switch_parent_class)->dispose (object);
}

static void
ali_view_switch_finalize (GObject *object)
{
  g_object_unref (ALI_VIEW_SWITCH (object)->animation);
  G_OBJECT_CLASS (ali_view_switch_parent_class)->finalize (object);
}

static void
ali_view_switch_class_init (AliViewSwitchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_view_switch_dispose;
  G_OBJECT_CLASS (klass)->finalize = ali_view_switch_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/view-switch.ui");
  gtk_widget_class_bind_template_child (widget_class, AliViewSwitch, flat);
  gtk_widget_class_bind_template_child (widget_class, AliViewSwitch, tilted);
  gtk_widget_class_bind_template_child (widget_class, AliViewSwitch, compass_frame);
  gtk_widget_class_bind_template_child (widget_class, AliViewSwitch, needle);
  gtk_widget_class_bind_template_callback (widget_class, on_button_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begun);
  gtk_widget_class_bind_template_callback (widget_class, on_dragged);
}

static void
ali_view_switch_init (AliViewSwitch *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->left = (Pose){ 1, FIRST_TILT, 0 };
  self->animation = adw_timed_animation_new (GTK_WIDGET (self), 0, 1, ANIMATION_MS,
                                             adw_callback_animation_target_new (take_step, self, NULL));
  adw_timed_animation_set_easing (ADW_TIMED_ANIMATION (self->animation), ADW_EASE_IN_OUT_SINE);
}
