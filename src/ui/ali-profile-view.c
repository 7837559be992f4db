#include "ui/ali-profile-view.h"

#include "app/ali-tool.h"
#include "ui/ali-profile-plot.h"
#include "ui/ali-widget.h"

constexpr double CLICK_REACH = 8;
constexpr double ZOOM_STEP = 1.3;
constexpr double FIT_MARGIN = 0.06;
constexpr double LEAST_SCALE = 1e-5;
constexpr double GREATEST_SCALE = 1e5; /* units in a pixel */

struct _AliProfileView
{
  GtkWidget parent_instance;

  AliProfile *profile;
  AliPoint center, scale; /* the units in a pixel */
  gboolean is_fitted, stretches;
  guint line; /* the profile's count of them, when it was last fitted */
  GdkTexture *picture;

  AliPoint pointer;
  AliProfileDrag plain_drag, drag;
  AliSelectMode mode;
  GArray *path; /* AliPoint in the widget: of the drag under way, once it is no click */
};

G_DEFINE_FINAL_TYPE (AliProfileView, ali_profile_view, GTK_TYPE_WIDGET)

static AliPlot
get_plot (AliProfileView *self)
{
  AliBox frame = ali_plot_find_frame (GTK_WIDGET (self));
  AliPoint half = { (frame.x1 - frame.x0) / 2 * self->scale.x, (frame.y1 - frame.y0) / 2 * self->scale.y };

  return (AliPlot){ GTK_WIDGET (self), frame,
                    ali_box_from_corners (ali_point_minus (self->center, half), ali_point_plus (self->center, half)) };
}

static AliAffine
get_unplot (AliProfileView *self)
{
  AliPlot plot = get_plot (self);
  AliAffine affine = ali_plot_get_affine (&plot);

  return ali_affine_invert (&affine);
}

static void
repaint (AliProfileView *self)
{
  g_clear_object (&self->picture);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
fit (AliProfileView *self)
{
  const AliCorridor *corridor = ali_profile_get_corridor (self->profile);
  const AliSection *section = ali_profile_get_section (self->profile);
  AliBox frame = ali_plot_find_frame (GTK_WIDGET (self)), all;
  double aspect;

  if (corridor == NULL || section == NULL)
    return;
  aspect = ali_corridor_get_unit (corridor) / section->height_unit;
  all = !ali_box_is_empty (section->extent) ? section->extent : (AliBox){ 0, self->center.y, 0, self->center.y };
  self->center = (AliPoint){ corridor->length / 2, (all.y0 + all.y1) / 2 };
  self->scale = (AliPoint){ (1 + FIT_MARGIN / 2) * corridor->length / (frame.x1 - frame.x0),
                            (1 + 2 * FIT_MARGIN) * (all.y1 - all.y0) / (frame.y1 - frame.y0) };
  self->scale.x = CLAMP (self->stretches ? self->scale.x : MAX (self->scale.x, self->scale.y / aspect), LEAST_SCALE,
                         GREATEST_SCALE);
  if (!self->stretches || self->scale.y < LEAST_SCALE)
    self->scale.y = self->scale.x * aspect;
}

/* An old section stays in view until the new one is there. */
static void
update (GtkWidget *widget)
{
  AliProfileView *self = ALI_PROFILE_VIEW (widget);

  if (!ali_profile_is_busy (self->profile) && self->line != ali_profile_count_lines (self->profile))
    {
      self->line = ali_profile_count_lines (self->profile);
      self->is_fitted = TRUE;
    }
  if (self->is_fitted && !ali_profile_is_busy (self->profile))
    fit (self);
  ali_profile_look_at (self->profile, self->is_fitted ? ALI_BOX_EVERYWHERE : get_plot (self).window);
  repaint (self);
}

static void
pan (AliProfileView *self, AliPoint pixels)
{
  self->center = ali_point_plus (self->center, (AliPoint){ -pixels.x * self->scale.x, pixels.y * self->scale.y });
  self->is_fitted = FALSE;
  ali_widget_queue_update (self);
}

static void
zoom (AliProfileView *self, AliPoint pixel, AliPoint factor)
{
  AliPoint scale = { self->scale.x / factor.x, self->scale.y / factor.y },
           offset = ali_point_minus (pixel, ali_box_center (ali_plot_find_frame (GTK_WIDGET (self))));

  if (MIN (scale.x, scale.y) < LEAST_SCALE / 10 || MAX (scale.x, scale.y) > GREATEST_SCALE * 10)
    return;
  pan (self, ali_point_times (offset, -1));
  self->scale = scale;
  pan (self, offset);
}

/* In the widget. */
static AliOutline *
outline_drag (AliProfileView *self)
{
  g_autoptr (GArray) ring = g_array_copy (self->path);
  AliPoint first = g_array_index (ring, AliPoint, 0), last = g_array_index (ring, AliPoint, ring->len - 1);
  AliOutline *outline = ali_outline_new ();

  g_array_append_val (ring, first);
  if (self->drag == ALI_PROFILE_BOX)
    ali_outline_set_box (outline, ali_box_from_corners (first, last));
  else
    ali_outline_add_path (outline, ALI_PATH_SHELL, (const AliPoint *) ring->data, ring->len);
  return outline;
}

static void
append_drag (AliProfileView *self, GtkSnapshot *snapshot, const graphene_rect_t *frame)
{
  g_autoptr (AliOutline) outline = outline_drag (self);
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, frame);

  for (guint i = 0; i < outline->points->len; i++)
    cairo_line_to (cr, ali_outline_point (outline, i)->x, ali_outline_point (outline, i)->y);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  ali_cairo_set_color (cr, ali_accent_color (), 0.15);
  cairo_fill_preserve (cr);
  ali_cairo_set_color (cr, ali_accent_color (), 1);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
ali_profile_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AliProfileView *self = ALI_PROFILE_VIEW (widget);
  const AliCorridor *corridor = ali_profile_get_corridor (self->profile);
  const AliSection *section = ali_profile_get_section (self->profile);
  AliPlot plot = get_plot (self);
  graphene_rect_t frame = ali_box_to_rect (plot.frame);

  if (corridor == NULL || section == NULL)
    return;
  if (self->picture == NULL)
    self->picture = ali_plot_paint (&plot, section);
  ali_plot_append_axes (&plot, snapshot, ali_crs_get_length_unit (corridor->crs),
                        corridor->crs != NULL ? ali_name_unit (section->height_unit) : NULL);
  gtk_snapshot_append_texture (snapshot, self->picture, &frame);
  if (self->path->len > 0 && self->drag != ALI_PROFILE_PAN)
    append_drag (self, snapshot, &frame);
}

static void
ali_profile_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AliProfileView *self = ALI_PROFILE_VIEW (widget);

  if (self->is_fitted)
    fit (self);
  g_clear_object (&self->picture);
  ali_widget_queue_update (self);
}

static GdkModifierType
get_modifiers (gpointer controller)
{
  return gtk_event_controller_get_current_event_state (controller) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
}

static void
on_drag_begun (AliProfileView *self, double x, double y, GtkGestureSingle *gesture)
{
  GdkModifierType modifiers = get_modifiers (gesture);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  g_array_set_size (self->path, 0);
  self->drag = gtk_gesture_single_get_current_button (gesture) > GDK_BUTTON_PRIMARY ? ALI_PROFILE_PAN
               : self->plain_drag == ALI_PROFILE_PAN && modifiers != 0              ? ALI_PROFILE_BOX
                                                                                    : self->plain_drag;
  self->mode = modifiers & GDK_CONTROL_MASK ? ALI_SELECT_REMOVE : modifiers != 0 ? ALI_SELECT_ADD : ALI_SELECT_REPLACE;
}

static void
on_dragged (AliProfileView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  AliPoint start, now;

  if (!gtk_gesture_drag_get_start_point (gesture, &start.x, &start.y) ||
      (self->path->len == 0 && hypot (dx, dy) <= ALI_JITTER))
    return;
  now = ali_point_plus (start, (AliPoint){ dx, dy });
  if (self->path->len == 0)
    g_array_append_val (self->path, start);
  if (self->drag == ALI_PROFILE_PAN)
    pan (self, ali_point_minus (now, g_array_index (self->path, AliPoint, self->path->len - 1)));
  g_array_append_val (self->path, now);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_ended (AliProfileView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  AliAffine unplot = get_unplot (self);
  g_autoptr (AliOutline) area = NULL;
  g_autoptr (GError) error = NULL;
  AliPoint start;

  on_dragged (self, dx, dy, gesture);
  if (self->path->len == 0 && gtk_gesture_drag_get_start_point (gesture, &start.x, &start.y) &&
      gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) <= GDK_BUTTON_PRIMARY)
    ali_profile_click (self->profile, ali_affine_apply (&unplot, start), ali_point_times (self->scale, CLICK_REACH),
                       self->mode == ALI_SELECT_REMOVE ? ALI_SELECT_TOGGLE : self->mode);
  else if (self->path->len > 0 && self->drag != ALI_PROFILE_PAN)
    {
      area = outline_drag (self);
      ali_outline_apply (area, &unplot);
      ali_profile_select (self->profile, area, self->mode, &error);
    }
  g_array_set_size (self->path, 0);
  ali_widget_report (self, error);
}

static void
on_motion (AliProfileView *self, double x, double y)
{
  self->pointer = (AliPoint){ x, y };
}

static gboolean
on_scroll (AliProfileView *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  double factor = pow (ZOOM_STEP, -dy);

  if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE && get_modifiers (controller) == 0)
    pan (self, (AliPoint){ -dx, -dy });
  else if (gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_SURFACE)
    zoom (self, self->pointer, ali_point_times ((AliPoint){ 1, 1 }, pow (ZOOM_STEP, -dy / 20)));
  else
    zoom (self, self->pointer, (AliPoint){ get_modifiers (controller) & GDK_CONTROL_MASK ? 1 : factor, factor });
  return GDK_EVENT_STOP;
}

static gboolean
on_key (AliProfileView *self, guint key, guint code, GdkModifierType modifiers)
{
  AliBox frame = ali_plot_find_frame (GTK_WIDGET (self));
  int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left), down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  int in = (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add) -
           (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract);

  if (right != 0 || down != 0)
    pan (self, (AliPoint){ -right * (frame.x1 - frame.x0) / 8, -down * (frame.y1 - frame.y0) / 8 });
  else if (in != 0)
    zoom (self, ali_box_center (frame), (AliPoint){ exp2 (in), exp2 (in) });
  else if (key == GDK_KEY_Home)
    ali_profile_view_fit (self);
  else if (key == GDK_KEY_Delete)
    gtk_widget_activate_action (GTK_WIDGET (self), "edit.delete", NULL);
  else if (key == GDK_KEY_Escape)
    gtk_widget_activate_action (GTK_WIDGET (self), "edit.select-none", NULL);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_layer_changed (AliProfileView *self, AliLayer *layer, const AliChange *change)
{
  if (change->what & ALI_CHANGED_SELECTION)
    repaint (self);
}

void
ali_profile_view_bind (AliProfileView *self, AliEditor *editor)
{
  self->profile = g_object_ref (ali_editor_get_profile (editor));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self->profile, "changed");
  g_signal_connect_object (ali_editor_get_map (editor), "layer-changed", G_CALLBACK (on_layer_changed), self,
                           G_CONNECT_SWAPPED);
}

void
ali_profile_view_set_drag (AliProfileView *self, AliProfileDrag drag)
{
  self->plain_drag = drag;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), drag != ALI_PROFILE_PAN ? "crosshair" : NULL);
}

void
ali_profile_view_fit (AliProfileView *self)
{
  self->is_fitted = TRUE;
  ali_widget_queue_update (self);
}

void
ali_profile_view_set_stretches (AliProfileView *self, gboolean stretches)
{
  self->stretches = stretches;
  ali_profile_view_fit (self);
}

static void
ali_profile_view_finalize (GObject *object)
{
  AliProfileView *self = ALI_PROFILE_VIEW (object);

  g_clear_object (&self->profile);
  g_clear_object (&self->picture);
  g_array_unref (self->path);
  G_OBJECT_CLASS (ali_profile_view_parent_class)->finalize (object);
}

static void
ali_profile_view_class_init (AliProfileViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_profile_view_finalize;
  widget_class->snapshot = ali_profile_view_snapshot;
  widget_class->size_allocate = ali_profile_view_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "profile");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ali_profile_view_init (AliProfileView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->scale = (AliPoint){ 1, 1 };
  self->path = g_array_new (FALSE, FALSE, sizeof (AliPoint));
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_widget_add_controller (widget, g_object_connect (g_object_new (GTK_TYPE_GESTURE_DRAG, "button", 0, NULL),
                                                       "swapped-signal::drag-begin", on_drag_begun, self,
                                                       "swapped-signal::drag-update", on_dragged, self,
                                                       "swapped-signal::drag-end", on_drag_ended, self, NULL));
  gtk_widget_add_controller (widget,
                             g_object_connect (gtk_event_controller_motion_new (), "swapped-signal::enter", on_motion,
                                               self, "swapped-signal::motion", on_motion, self, NULL));
  gtk_widget_add_controller (widget,
                             g_object_connect (gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                                               "swapped-signal::scroll", on_scroll, self, NULL));
  gtk_widget_add_controller (
      widget, g_object_connect (gtk_event_controller_key_new (), "swapped-signal::key-pressed", on_key, self, NULL));
}
