#include "ui/ali-chart.h"

#include <glib/gi18n.h>

#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

constexpr int HISTOGRAM_HEIGHT = 120;
constexpr int PADDING = 6;
constexpr int MAX_LABEL_CHARS = 100;
constexpr int NONE = -1;

struct _AliChart
{
  GtkWidget parent_instance;

  const AliSummary *summary;
  int anchor, cursor; /* the ends of the mark, or NONE */
  int hovered;
  gboolean unmarks; /* the press was on the only marked bar, and has not left it */
  int line_height;
};

G_DEFINE_FINAL_TYPE (AliChart, ali_chart, GTK_TYPE_WIDGET)

static guint marked_signal;

static int
count_bars (AliChart *self)
{
  return self->summary != NULL ? (int) self->summary->bars->len : 0;
}

static gboolean
is_marked (AliChart *self, int index)
{
  return index >= MIN (self->anchor, self->cursor) && index <= MAX (self->anchor, self->cursor);
}

/* The nearest. */
static int
find_bar (AliChart *self, double x, double y)
{
  double place = self->summary->is_histogram ? x * count_bars (self) / gtk_widget_get_width (GTK_WIDGET (self))
                                             : y / self->line_height;

  return (int) CLAMP (place, 0, count_bars (self) - 1);
}

static char *
name_bars (AliChart *self, int first, int last)
{
  const AliBar *bar = ali_summary_bar (self->summary, first);
  g_autofree char *from = ali_format_figure (self->summary->is_histogram ? ALI_REAL (bar->from) : bar->value);
  g_autofree char *to = ali_format_figure (ALI_REAL (ali_summary_bar (self->summary, last)->to));

  if (self->summary->is_histogram)
    return g_strdup_printf ("%s – %s", from, to);
  return g_utf8_strlen (from, -1) > MAX_LABEL_CHARS ? g_utf8_substring (from, 0, MAX_LABEL_CHARS) : g_strdup (from);
}

static char *
describe_bars (AliChart *self, int first, int last)
{
  g_autofree char *name = name_bars (self, first, last), *end = name_bars (self, last, last), *count = NULL;
  GString *text = g_string_new (name);
  guint32 n_rows = 0;

  for (int i = first; i <= last; i++)
    n_rows += ali_summary_bar (self->summary, i)->n_rows;
  count = ali_format_count (n_rows);
  if (!self->summary->is_histogram && first != last)
    g_string_append_printf (text, " … %s", end);
  g_string_append_printf (g_string_append (text, " · "), ngettext ("%s row", "%s rows", n_rows), count);
  return g_string_free (text, FALSE);
}

static void
mark (AliChart *self, int anchor, int cursor)
{
  g_autofree char *label = NULL;

  if (anchor == self->anchor && cursor == self->cursor)
    return;
  self->anchor = anchor;
  self->cursor = cursor;
  label = anchor != NONE ? describe_bars (self, MIN (anchor, cursor), MAX (anchor, cursor)) : g_strdup (_ ("Chart"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, marked_signal, 0);
}

/* Returns the width of the text. */
static int
draw_text (AliChart *self, GtkSnapshot *snapshot, const char *text, GdkRectangle box, PangoAlignment alignment,
           float alpha)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  GdkRGBA color = ali_widget_get_color (GTK_WIDGET (self));
  int width, height;

  color.alpha *= alpha;
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, MAX (box.width, 1) * PANGO_SCALE);
  pango_layout_set_alignment (layout, alignment);
  pango_layout_get_pixel_size (layout, &width, &height);
  box.y += (box.height - height) / 2;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (box.x, box.y));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
  return width;
}

static void
draw_bar (AliChart *self, GtkSnapshot *snapshot, int index, GdkRectangle box, float alpha)
{
  gboolean is_left_out = self->anchor != NONE && !is_marked (self, index);
  GdkRGBA color = is_left_out ? ali_widget_get_color (GTK_WIDGET (self)) : ali_color_to_rgba (ali_accent_color (), 1);
  GskRoundedRect outline;

  color.alpha = alpha * (is_left_out ? 0.25F : 0.85F) + (index == self->hovered ? 0.15F : 0);
  gsk_rounded_rect_init_from_rect (&outline, &GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height),
                                   MIN (MIN (box.width, box.height) / 4.0F, 4));
  gtk_snapshot_push_rounded_clip (snapshot, &outline);
  gtk_snapshot_append_color (snapshot, &color, &outline.bounds);
  gtk_snapshot_pop (snapshot);
}

/* Even one row among millions shows. */
static int
scale_bar (AliChart *self, int index, int room)
{
  double size = fabs (ali_summary_measure (self->summary, ali_summary_bar (self->summary, index))), greatest = 0;

  for (int i = 0; i < count_bars (self); i++)
    greatest = MAX (greatest, fabs (ali_summary_measure (self->summary, ali_summary_bar (self->summary, i))));
  return size == 0 ? 0 : isinf (size) ? room : MAX ((int) (size / greatest * room), 2);
}

static void
draw_histogram (AliChart *self, GtkSnapshot *snapshot, int width)
{
  int n_bars = count_bars (self), first = MIN (self->anchor, self->cursor), last = MAX (self->anchor, self->cursor);
  g_autofree char *from = ali_format_figure (ALI_REAL (ali_summary_bar (self->summary, 0)->from));
  g_autofree char *to = ali_format_figure (ALI_REAL (ali_summary_bar (self->summary, n_bars - 1)->to));
  g_autofree char *caption = first != NONE           ? describe_bars (self, first, last)
                             : self->hovered != NONE ? describe_bars (self, self->hovered, self->hovered)
                                                     : g_strdup (_ ("Drag over the bars to mark a range"));
  GdkRectangle line = { 0, HISTOGRAM_HEIGHT, width, self->line_height };
  GdkRGBA faint = ali_widget_get_color (GTK_WIDGET (self)), band = ali_color_to_rgba (ali_accent_color (), 0.12);
  int band_start = first * width / n_bars, band_end = (last + 1) * width / n_bars;

  faint.alpha *= 0.25F;
  if (first != NONE)
    gtk_snapshot_append_color (snapshot, &band,
                               &GRAPHENE_RECT_INIT (band_start, 0, band_end - band_start, HISTOGRAM_HEIGHT));
  for (int i = 0; i < n_bars; i++)
    {
      int x = i * width / n_bars, height = scale_bar (self, i, HISTOGRAM_HEIGHT - PADDING);

      draw_bar (self, snapshot, i,
                (GdkRectangle){ x, HISTOGRAM_HEIGHT - height, (i + 1) * width / n_bars - x - 1, height }, 1);
    }
  gtk_snapshot_append_color (snapshot, &faint, &GRAPHENE_RECT_INIT (0, HISTOGRAM_HEIGHT, width, 1));
  draw_text (self, snapshot, from, line, PANGO_ALIGN_LEFT, 0.65F);
  draw_text (self, snapshot, to, line, PANGO_ALIGN_RIGHT, 0.65F);
  line.y += line.height - PADDING;
  draw_text (self, snapshot, caption, line, PANGO_ALIGN_CENTER, first != NONE || self->hovered != NONE ? 1 : 0.65F);
}

static void
draw_group (AliChart *self, GtkSnapshot *snapshot, int index, int width)
{
  const AliBar *bar = ali_summary_bar (self->summary, index);
  g_autofree char *name = name_bars (self, index, index);
  g_autofree char *figure = ali_format_figure (ali_summary_has_sums (self->summary) ? ali_totals_get_sum (&bar->totals)
                                                                                    : ALI_INTEGER (bar->n_rows));
  GdkRectangle line = { PADDING, index * self->line_height, width - 2 * PADDING, self->line_height };
  float alpha = self->anchor == NONE || is_marked (self, index) ? 1 : 0.65F;

  draw_bar (self, snapshot, index, (GdkRectangle){ 0, line.y + 1, scale_bar (self, index, width), line.height - 2 },
            0.4F);
  line.width -= draw_text (self, snapshot, figure, line, PANGO_ALIGN_RIGHT, alpha) + PADDING;
  draw_text (self, snapshot, name, line, PANGO_ALIGN_LEFT, bar->value.type == ALI_VALUE_NULL ? 0.55F : alpha);
}

static void
ali_chart_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AliChart *self = ALI_CHART (widget);

  if (self->summary != NULL && self->summary->is_histogram)
    draw_histogram (self, snapshot, gtk_widget_get_width (widget));
  else
    for (int i = 0; i < count_bars (self); i++)
      draw_group (self, snapshot, i, gtk_widget_get_width (widget));
}

static void
ali_chart_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                   int *minimum_baseline, int *natural_baseline)
{
  AliChart *self = ALI_CHART (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0");

  pango_layout_get_pixel_size (layout, NULL, &self->line_height);
  self->line_height += PADDING + 2;
  if (orientation == GTK_ORIENTATION_HORIZONTAL || (self->summary != NULL && self->summary->is_histogram))
    *minimum = *natural = HISTOGRAM_HEIGHT + 2 * self->line_height - PADDING;
  else
    *minimum = *natural = count_bars (self) * self->line_height;
}

static void
on_drag_begun (AliChart *self, double x, double y, GtkEventController *gesture)
{
  gboolean extends = gtk_event_controller_get_current_event_state (gesture) & GDK_SHIFT_MASK && self->anchor != NONE;
  int index = count_bars (self) > 0 ? find_bar (self, x, y) : NONE;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->unmarks = index == self->anchor && index == self->cursor;
  mark (self, extends ? self->anchor : index, index);
}

static void
on_dragged (AliChart *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;

  if (self->anchor == NONE || !gtk_gesture_drag_get_start_point (gesture, &x, &y))
    return;
  mark (self, self->anchor, find_bar (self, x + dx, y + dy));
  self->unmarks &= self->anchor == self->cursor;
}

static void
on_drag_ended (AliChart *self)
{
  if (self->unmarks)
    ali_chart_unmark (self);
}

static void
set_hovered (AliChart *self, int index)
{
  if (index != self->hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
  self->hovered = index;
}

static void
on_motion (AliChart *self, double x, double y)
{
  set_hovered (self, count_bars (self) > 0 ? find_bar (self, x, y) : NONE);
}

static void
on_left (AliChart *self)
{
  set_hovered (self, NONE);
}

static void
reveal_group (AliChart *self, int index)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);
  graphene_point_t top;

  if (viewport != NULL && !self->summary->is_histogram &&
      gtk_widget_compute_point (GTK_WIDGET (self), gtk_viewport_get_child (GTK_VIEWPORT (viewport)),
                                &GRAPHENE_POINT_INIT (0, index * self->line_height), &top))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)), top.y,
                               top.y + 2 * self->line_height);
}

static gboolean
on_key (AliChart *self, guint key, guint code, GdkModifierType modifiers)
{
  int step = (key == GDK_KEY_Right || key == GDK_KEY_Down) - (key == GDK_KEY_Left || key == GDK_KEY_Up);
  int index = CLAMP (self->cursor + step, 0, count_bars (self) - 1);

  if (key == GDK_KEY_Escape && self->anchor != NONE)
    ali_chart_unmark (self);
  else if (step != 0 && count_bars (self) > 0)
    {
      mark (self, modifiers & GDK_SHIFT_MASK && self->anchor != NONE ? self->anchor : index, index);
      reveal_group (self, index);
    }
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_tooltip (AliChart *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *rows = NULL;
  int index;

  if (count_bars (self) == 0 || self->summary->is_histogram)
    return FALSE;
  index = find_bar (self, x, y);
  rows = describe_bars (self, index, index);
  gtk_tooltip_set_text (tooltip, rows);
  if (self->summary->by != NULL)
    {
      GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

      ali_box_show_totals (box, &ali_summary_bar (self->summary, index)->totals);
      gtk_tooltip_set_custom (tooltip, box);
    }
  return TRUE;
}

static void
ali_chart_class_init (AliChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->measure = ali_chart_measure;
  widget_class->snapshot = ali_chart_snapshot;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  marked_signal = g_signal_new ("marked", ALI_TYPE_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_chart_init (AliChart *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_tooltip), NULL);
  gtk_widget_add_controller (widget, g_object_connect (gtk_gesture_drag_new (), "swapped-signal::drag-begin",
                                                       on_drag_begun, self, "swapped-signal::drag-update", on_dragged,
                                                       self, "swapped-signal::drag-end", on_drag_ended, self, NULL));
  gtk_widget_add_controller (widget, g_object_connect (gtk_event_controller_motion_new (), "swapped-signal::motion",
                                                       on_motion, self, "swapped-signal::leave", on_left, self, NULL));
  gtk_widget_add_controller (
      widget, g_object_connect (gtk_event_controller_key_new (), "swapped-signal::key-pressed", on_key, self, NULL));
  ali_chart_set_summary (self, NULL);
}

void
ali_chart_set_summary (AliChart *self, const AliSummary *summary)
{
  self->summary = summary;
  self->anchor = self->cursor = self->hovered = NONE;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Chart"),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  _ ("The arrow keys mark a bar, and with Shift several."), -1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

char *
ali_chart_get_condition (AliChart *self)
{
  if (self->anchor == NONE)
    return NULL;
  return ali_summary_get_condition (self->summary, MIN (self->anchor, self->cursor), MAX (self->anchor, self->cursor));
}

void
ali_chart_unmark (AliChart *self)
{
  mark (self, NONE, NONE);
}
