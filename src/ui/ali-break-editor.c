#include "ui/ali-break-editor.h"

#include <glib/gi18n.h>

#include "map/ali-restyle.h"
#include "map/ali-style-edits.h"
#include "table/ali-spread.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

/* In pixels. Under the bars lies a band of the colours, with the handles on it, and under that the axis's figures. */
constexpr int MARGIN = 7;
constexpr int BAND_HEIGHT = 10;
constexpr int AXIS_HEIGHT = 20;
constexpr double HANDLE_RADIUS = 6;
constexpr double KEY_STEP = 3;

struct _AliBreakEditor
{
  AdwBin parent_instance;

  AliFeatureLayer *layer;
  AliStyle *surveyed; /* whose values the spread is of, or NULL if they have changed */
  AliSpread spread;
  guint chosen;
  double grip; /* from the pointer to the handle that it drags */
  char *shown; /* what the entry was last given */

  GtkWidget *plot, *add, *remove, *fit;
  GtkLabel *title;
  GtkEditable *value;
};

G_DEFINE_FINAL_TYPE (AliBreakEditor, ali_break_editor, ADW_TYPE_BIN)

/* NULL unless it has classes or a ramp. */
static AliStyle *
get_style (AliBreakEditor *self)
{
  AliStyle *style = self->layer != NULL ? ali_feature_layer_get_style (self->layer) : NULL;

  return style != NULL && (style->kind == ALI_STYLE_CLASSES || style->kind == ALI_STYLE_RAMP) ? style : NULL;
}

static guint
count_stops (AliBreakEditor *self)
{
  return get_style (self) != NULL && self->surveyed != NULL ? ali_style_count_stops (get_style (self)) : 0;
}

static double
get_stop (AliBreakEditor *self, guint stop)
{
  return ali_value_to_real (ali_style_get_stop (get_style (self), stop));
}

static double
get_length (AliBreakEditor *self)
{
  return MAX (gtk_widget_get_width (self->plot) - 2 * MARGIN, 1);
}

static double
get_x (AliBreakEditor *self, guint stop)
{
  return MARGIN + ali_spread_get_place (&self->spread, get_stop (self, stop)) * get_length (self);
}

static AliValue
get_value_at (AliBreakEditor *self, double x)
{
  return ali_spread_get_value (&self->spread, CLAMP ((x - MARGIN) / get_length (self), 0, 1), 0.75 / get_length (self));
}

static void
survey (AliBreakEditor *self, AliStyle *style)
{
  guint n_stops = ali_style_count_stops (style);

  if (self->surveyed != NULL && ali_expression_equal (self->surveyed->expression, style->expression))
    return;
  self->spread = ali_spread_survey (style->expression, ali_feature_layer_get_present (self->layer),
                                    n_stops > 0 ? get_stop (self, 0) : INFINITY,
                                    n_stops > 0 ? get_stop (self, n_stops - 1) : -INFINITY);
  g_clear_pointer (&self->surveyed, ali_style_unref);
  self->surveyed = ali_style_ref (style);
}

static void
update (GtkWidget *widget)
{
  AliBreakEditor *self = ALI_BREAK_EDITOR (widget);
  AliStyle *style = get_style (self);
  g_autofree char *title = NULL, *text = NULL;
  gboolean is_ramp;

  if (style == NULL || !gtk_widget_get_mapped (widget) || !ali_layer_check_loaded (ALI_LAYER (self->layer), NULL))
    return;
  survey (self, style);
  is_ramp = style->kind == ALI_STYLE_RAMP;
  self->chosen = MIN (self->chosen, MAX (count_stops (self), 1) - 1);
  title = is_ramp ? g_strdup (self->chosen == 0 ? _ ("From") : _ ("Up to"))
                  : g_strdup_printf (_ ("Break %u"), self->chosen + 1);
  text = count_stops (self) > 0 ? ali_value_to_string (ali_style_get_stop (style, self->chosen)) : g_strdup ("");
  gtk_label_set_text (self->title, title);
  if (g_strcmp0 (text, self->shown) != 0)
    gtk_editable_set_text (self->value, text);
  g_free (self->shown);
  self->shown = g_steal_pointer (&text);
  gtk_widget_set_sensitive (GTK_WIDGET (self->value), count_stops (self) > 0);
  gtk_widget_action_set_enabled (widget, "break.remove", !is_ramp && count_stops (self) > 0);
  gtk_widget_action_set_enabled (widget, "break.add", !is_ramp);
  gtk_widget_set_visible (self->add, !is_ramp);
  gtk_widget_set_visible (self->remove, !is_ramp);
  gtk_widget_set_visible (self->fit, is_ramp);
  gtk_widget_queue_draw (self->plot);
}

static AliColor
get_color_at (AliBreakEditor *self, double x)
{
  const AliStyle *style = get_style (self);
  guint entry = 0;

  if (style->kind == ALI_STYLE_RAMP)
    return ali_style_get_color (style, ali_style_place_value (style, get_value_at (self, x)));
  while (entry < count_stops (self) && get_x (self, entry) <= x)
    entry++;
  return ali_style_get_color (style, (float) entry);
}

/* A pixel at a time, so that a break cuts a bar in two colours. */
static void
draw_bars (AliBreakEditor *self, cairo_t *cr, const GdkRGBA *ink, double floor_y)
{
  int length = (int) get_length (self);

  for (int i = 0; i < length; i++)
    {
      guint32 count = self->spread.bars[i * ALI_SPREAD_BARS / length];
      double height = count > 0 ? ceil ((floor_y - 3) * count / self->spread.tallest) + 1 : 0;

      ali_cairo_set_color (cr, get_color_at (self, MARGIN + i + 0.5), 1);
      cairo_rectangle (cr, MARGIN + i, floor_y - height, 1, height);
      cairo_rectangle (cr, MARGIN + i, floor_y + 2, 1, BAND_HEIGHT);
      cairo_fill (cr);
      /* The palest and darkest colours would vanish without an edge. */
      cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, 0.3);
      cairo_rectangle (cr, MARGIN + i, floor_y - height, 1, MIN (height, 1));
      cairo_fill (cr);
    }
  cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, 0.2);
  cairo_rectangle (cr, MARGIN + 0.5, floor_y + 2.5, length - 1, BAND_HEIGHT - 1);
  cairo_stroke (cr);
}

static void
draw_handle (AliBreakEditor *self, cairo_t *cr, const GdkRGBA *ink, guint stop, double floor_y)
{
  double x = floor (get_x (self, stop)) + 0.5, y = floor_y + 2 + BAND_HEIGHT / 2.0;
  gboolean is_chosen = stop == self->chosen;

  cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, is_chosen ? 0.8 : 0.35);
  cairo_rectangle (cr, x - 0.5, 0, 1, y);
  cairo_fill (cr);
  if (!is_chosen && count_stops (self) > get_length (self) / HANDLE_RADIUS / 2)
    return;
  cairo_arc (cr, x, y, HANDLE_RADIUS, 0, 2 * G_PI);
  ali_cairo_set_color (cr, is_chosen ? ali_accent_color () : 0xffffff, 1);
  cairo_fill_preserve (cr);
  ali_cairo_set_color (cr, is_chosen ? 0xffffff : 0, is_chosen ? 1 : 0.45);
  cairo_stroke (cr);
}

static void
draw_axis (AliBreakEditor *self, cairo_t *cr, const GdkRGBA *ink, int height)
{
  double length = get_length (self);

  cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, 0.6);
  for (int i = 0; i < 3; i++)
    {
      double place = i / 2.0;
      g_autofree char *text = ali_format_figure (ali_spread_get_value (&self->spread, place, 0.75 / length));
      g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (self->plot, text);
      int text_width, text_height;

      pango_layout_get_pixel_size (layout, &text_width, &text_height);
      if (i == 1 && text_width > length / 3.5)
        continue;
      cairo_move_to (cr, round (MARGIN + place * (length - text_width)), height - text_height);
      pango_cairo_show_layout (cr, layout);
    }
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  AliBreakEditor *self = data;
  GdkRGBA ink = ali_widget_get_color (self->plot);
  double floor_y = height - AXIS_HEIGHT - BAND_HEIGHT;

  if (get_style (self) == NULL || self->surveyed == NULL)
    return;
  cairo_set_line_width (cr, 1);
  draw_bars (self, cr, &ink, floor_y);
  draw_axis (self, cr, &ink, height);
  for (guint stop = 0; stop < count_stops (self); stop++)
    if (stop != self->chosen)
      draw_handle (self, cr, &ink, stop, floor_y);
  if (self->chosen < count_stops (self))
    draw_handle (self, cr, &ink, self->chosen, floor_y);
}

static gboolean
fits_between_neighbours (AliBreakEditor *self, double value)
{
  return (self->chosen == 0 || value > get_stop (self, self->chosen - 1)) &&
         (self->chosen + 1 == count_stops (self) || value < get_stop (self, self->chosen + 1));
}

/* Goes as far towards @x as the neighbours allow. Returns whether that is a new value. */
static gboolean
move_towards (AliBreakEditor *self, double x)
{
  g_autoptr (GError) error = NULL;
  double from;

  if (self->chosen >= count_stops (self))
    return FALSE;
  from = get_x (self, self->chosen);
  x = CLAMP (x, 0, get_length (self) + 2 * MARGIN);
  while (fabs (x - from) >= 1 && !fits_between_neighbours (self, ali_value_to_real (get_value_at (self, x))))
    x += x < from ? 1 : -1;
  if (!fits_between_neighbours (self, ali_value_to_real (get_value_at (self, x))) ||
      ali_value_to_real (get_value_at (self, x)) == get_stop (self, self->chosen))
    return FALSE;
  ali_style_edit_stop (self->layer, self->chosen, get_value_at (self, x), &error);
  ali_widget_report (self, error);
  return TRUE;
}

static void
on_drag_begun (AliBreakEditor *self, double x)
{
  for (guint stop = 0; stop < count_stops (self); stop++)
    if (self->chosen >= count_stops (self) || fabs (get_x (self, stop) - x) < fabs (get_x (self, self->chosen) - x))
      self->chosen = stop;
  self->grip = count_stops (self) > 0 ? get_x (self, self->chosen) - x : 0;
  self->grip = fabs (self->grip) <= 2 * HANDLE_RADIUS ? self->grip : 0;
  gtk_widget_grab_focus (self->plot);
  ali_widget_queue_update (self);
}

static void
on_dragged (AliBreakEditor *self, double moved_x, double moved_y, GtkGestureDrag *gesture)
{
  double x;

  /* A click only chooses a handle, and must not round its value. */
  if (fabs (moved_x) < 2 && gtk_gesture_get_sequence_state (GTK_GESTURE (gesture), NULL) != GTK_EVENT_SEQUENCE_CLAIMED)
    return;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  move_towards (self, x + moved_x + self->grip);
}

static void
add_break_at (AliBreakEditor *self, double x)
{
  g_autoptr (GError) error = NULL;
  AliValue value = get_value_at (self, x);

  for (self->chosen = 0; self->chosen < count_stops (self) && get_x (self, self->chosen) < x;)
    self->chosen++;
  ali_style_edit_add_break (self->layer, value, &error);
  ali_widget_report (self, error);
}

static gboolean
has_classes (AliBreakEditor *self)
{
  return self->surveyed != NULL && get_style (self) != NULL && get_style (self)->kind == ALI_STYLE_CLASSES;
}

static void
on_pressed (AliBreakEditor *self, int n_presses, double x)
{
  if (n_presses == 2 && has_classes (self))
    add_break_at (self, x);
}

/* In the middle of the class that looks widest. */
static void
add_break (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliBreakEditor *self = ALI_BREAK_EDITOR (widget);
  double from = MARGIN, widest = -1, middle = 0;

  for (guint stop = 0; stop <= count_stops (self); stop++)
    {
      double to = stop < count_stops (self) ? get_x (self, stop) : MARGIN + get_length (self);

      middle = to - from > widest ? (from + to) / 2 : middle;
      widest = MAX (widest, to - from);
      from = to;
    }
  if (has_classes (self))
    add_break_at (self, middle);
}

static void
remove_break (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliBreakEditor *self = ALI_BREAK_EDITOR (widget);
  g_autoptr (GError) error = NULL;

  if (has_classes (self) && self->chosen < count_stops (self))
    ali_style_edit_remove_break (self->layer, self->chosen, &error);
  ali_widget_report (self, error);
}

static void
fit_range (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliBreakEditor *self = ALI_BREAK_EDITOR (widget);
  g_auto (AliStyleRequest) request = ali_style_edit_begin (self->layer);
  g_autoptr (GError) error = NULL;

  request.has_range = FALSE;
  ali_request_style (self->layer, &request, &error);
  ali_widget_report (self, error);
}

static gboolean
on_key (AliBreakEditor *self, guint key)
{
  guint n_stops = count_stops (self);

  if (self->chosen >= n_stops)
    return key == GDK_KEY_Delete;
  if (key == GDK_KEY_Delete)
    remove_break (GTK_WIDGET (self), NULL, NULL);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    self->chosen = (self->chosen + (key == GDK_KEY_Down ? 1 : n_stops - 1)) % n_stops;
  else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    {
      /* The next whole number may be far away. */
      for (int i = 1; i * KEY_STEP < get_length (self); i++)
        if (move_towards (self, get_x (self, self->chosen) + (key == GDK_KEY_Left ? -i : i) * KEY_STEP))
          break;
    }
  else
    return FALSE;
  ali_widget_queue_update (self);
  return TRUE;
}

static void
on_value_typed (AliBreakEditor *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->value)));
  g_autoptr (GError) error = NULL;
  AliValue value;

  if (self->chosen >= count_stops (self) || g_strcmp0 (text, self->shown) == 0)
    return;
  if (!ali_value_parse_number (text, &value))
    ali_widget_tell (self, _ ("“%s” is not a number."), text);
  else if (!ali_style_edit_stop (self->layer, self->chosen, value, &error))
    ali_widget_report (self, error);
  /* The axis may have to reach further. */
  g_clear_pointer (&self->surveyed, ali_style_unref);
  g_clear_pointer (&self->shown, g_free);
  ali_widget_queue_update (self);
}

static void
on_layer_changed (AliBreakEditor *self, const AliChange *change)
{
  if (change->what & (ALI_CHANGED_CELLS | ALI_CHANGED_ROWS | ALI_CHANGED_FIELDS))
    g_clear_pointer (&self->surveyed, ali_style_unref);
  ali_widget_queue_update (self);
}

void
ali_break_editor_set_layer (AliBreakEditor *self, AliFeatureLayer *layer)
{
  if (self->layer != NULL)
    g_signal_handlers_disconnect_by_data (self->layer, self);
  g_clear_pointer (&self->surveyed, ali_style_unref);
  g_clear_pointer (&self->shown, g_free);
  g_set_object (&self->layer, layer);
  if (layer != NULL)
    g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  ali_widget_queue_update (self);
}

static void
ali_break_editor_dispose (GObject *object)
{
  ali_break_editor_set_layer (ALI_BREAK_EDITOR (object), NULL);
  G_OBJECT_CLASS (ali_break_editor_parent_class)->dispose (object);
}

static void
ali_break_editor_class_init (AliBreakEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_break_editor_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/break-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, plot);
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, add);
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, remove);
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, fit);
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, title);
  gtk_widget_class_bind_template_child (widget_class, AliBreakEditor, value);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_begun);
  gtk_widget_class_bind_template_callback (widget_class, on_dragged);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, on_value_typed);
  gtk_widget_class_install_action (widget_class, "break.add", NULL, add_break);
  gtk_widget_class_install_action (widget_class, "break.remove", NULL, remove_break);
  gtk_widget_class_install_action (widget_class, "break.fit", NULL, fit_range);
}

static void
ali_break_editor_init (AliBreakEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->plot), draw, self, NULL);
  ali_widget_name_buttons (GTK_WIDGET (self));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self, "map");
}
