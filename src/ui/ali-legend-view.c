#include "ui/ali-legend-view.h"

#include <glib/gi18n.h>

#include "map/ali-style-rows.h"
#include "map/ali-tally.h"
#include "ui/ali-legend-line.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

constexpr guint MAX_LINES = 14;
constexpr double LINES_PER_NOTCH = 2;

struct _AliLegendView
{
  AdwBin parent_instance;

  AliMap *map;
  AliFeatureLayer *layer;
  AliTally *tally;
  GArray *listed; /* the numbers of the entries that the search leaves */
  gboolean has_new_list;
  AliLegendLine *line_widgets[MAX_LINES];

  GtkLabel *heading, *least, *greatest;
  GtkWidget *search, *ramp, *scrollbar;
  AdwBin *gradient;
  GtkBox *lines;
  GtkAdjustment *window;
};

G_DEFINE_FINAL_TYPE (AliLegendView, ali_legend_view, ADW_TYPE_BIN)

static gboolean
contains (const char *text, const char *folded_part)
{
  g_autofree char *folded = folded_part[0] != '\0' ? g_utf8_casefold (text, -1) : NULL;

  return folded == NULL || strstr (folded, folded_part) != NULL;
}

static void
list_entries (AliLegendView *self, const AliStyle *style)
{
  gboolean is_long = style->legend->len > MAX_LINES;
  g_autofree char *wanted = g_utf8_casefold (is_long ? gtk_editable_get_text (GTK_EDITABLE (self->search)) : "", -1);
  g_autofree char *count = ali_format_count (style->legend->len);
  g_autofree char *hint = g_strdup_printf (ngettext ("%s entry", "%s entries", style->legend->len), count);

  g_array_set_size (self->listed, 0);
  for (guint i = 0; i < style->legend->len; i++)
    if (ali_style_check_entry (style, i, NULL) && contains (ali_legend_entry (style->legend, i)->label, wanted))
      g_array_append_val (self->listed, i);
  gtk_adjustment_configure (self->window, gtk_adjustment_get_value (self->window), 0, self->listed->len, 1, MAX_LINES,
                            MIN (self->listed->len, MAX_LINES));
  g_object_set (self->search, "visible", is_long, "placeholder-text", hint, NULL);
  gtk_widget_set_visible (self->scrollbar, self->listed->len > MAX_LINES);
  g_object_set (self->heading, "visible", style->request.expression != NULL, "label", style->request.expression, NULL);
  gtk_widget_set_visible (self->ramp, style->kind == ALI_STYLE_RAMP);
  if (style->kind != ALI_STYLE_RAMP)
    return;
  adw_bin_set_child (self->gradient, ali_ramp_swatch_new (style));
  gtk_label_set_text (self->least, ali_legend_entry (style->legend, 0)->label);
  gtk_label_set_text (self->greatest,
                      ali_legend_entry (style->legend, style->legend->len - style->lists_null - 1)->label);
}

static guint
get_first (AliLegendView *self)
{
  return (guint) lround (gtk_adjustment_get_value (self->window));
}

static void
update (GtkWidget *widget)
{
  AliLegendView *self = ALI_LEGEND_VIEW (widget);
  const AliStyle *style = ali_feature_layer_get_style (self->layer);

  gtk_widget_set_visible (widget, style->expression != NULL && style->legend->len > 0 &&
                                      ali_layer_get_visible (ALI_LAYER (self->layer)));
  if (!gtk_widget_get_visible (widget))
    {
      g_clear_pointer (&self->tally, ali_tally_free);
      return;
    }
  if (self->tally == NULL)
    self->tally = ali_tally_new (self->layer, ali_widget_queue_update, self);
  if (self->has_new_list)
    list_entries (self, style);
  self->has_new_list = FALSE;
  for (guint i = 0, at = get_first (self); i < MAX_LINES; i++, at++)
    {
      if (self->line_widgets[i] == NULL && at < self->listed->len)
        {
          self->line_widgets[i] = ALI_LEGEND_LINE (ali_legend_line_new (self->map, self->layer));
          gtk_box_append (self->lines, GTK_WIDGET (self->line_widgets[i]));
        }
      if (self->line_widgets[i] != NULL)
        gtk_widget_set_visible (GTK_WIDGET (self->line_widgets[i]), at < self->listed->len);
      if (at < self->listed->len)
        ali_legend_line_show (self->line_widgets[i], g_array_index (self->listed, guint, at),
                              ali_tally_get_counts (self->tally));
    }
}

static void
on_layer_changed (AliLegendView *self, const AliChange *change)
{
  self->has_new_list |= (change->what & ALI_CHANGED_STYLE) != 0;
  if (change->what & (ALI_CHANGED_STYLE | ALI_CHANGED_FILTER | ALI_CHANGED_APPEARANCE | ALI_CHANGED_STATUS))
    ali_widget_queue_update (self);
}

static void
on_search_changed (AliLegendView *self)
{
  self->has_new_list = TRUE;
  gtk_adjustment_set_value (self->window, 0);
  ali_widget_queue_update (self);
}

/* At either end, the layer list takes over. */
static gboolean
scroll (AliLegendView *self, double n_lines)
{
  double before = gtk_adjustment_get_value (self->window);

  gtk_adjustment_set_value (self->window, before + n_lines);
  return gtk_adjustment_get_value (self->window) != before;
}

static gboolean
on_scrolled (AliLegendView *self, double x, double y, GtkEventControllerScroll *controller)
{
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  return scroll (self, is_wheel ? y * LINES_PER_NOTCH
                                : y * MAX_LINES / MAX (gtk_widget_get_height (GTK_WIDGET (self->lines)), 1));
}

static gboolean
on_key (AliLegendView *self, guint key)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->lines));

  if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    return scroll (self, key == GDK_KEY_Page_Up ? -(double) MAX_LINES : MAX_LINES);
  return (key == GDK_KEY_Up && focus == GTK_WIDGET (self->line_widgets[0]) && scroll (self, -1)) ||
         (key == GDK_KEY_Down && focus == GTK_WIDGET (self->line_widgets[MAX_LINES - 1]) && scroll (self, 1));
}

void
ali_legend_view_bind (AliLegendView *self, AliMap *map, AliLayer *layer)
{
  if (!ALI_IS_FEATURE_LAYER (layer))
    return;
  self->map = map;
  self->layer = g_object_ref (ALI_FEATURE_LAYER (layer));
  self->has_new_list = TRUE;
  g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
}

static void
ali_legend_view_finalize (GObject *object)
{
  AliLegendView *self = ALI_LEGEND_VIEW (object);

  g_clear_pointer (&self->tally, ali_tally_free);
  g_clear_object (&self->layer);
  g_array_unref (self->listed);
  G_OBJECT_CLASS (ali_legend_view_parent_class)->finalize (object);
}

static void
ali_legend_view_class_init (AliLegendViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_legend_view_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/legend-view.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, heading);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, least);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, greatest);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, search);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, ramp);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, gradient);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, lines);
  gtk_widget_class_bind_template_child (widget_class, AliLegendView, window);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_legend_view_init (AliLegendView *self)
{
  self->listed = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
}
