#include "ui/ali-raster-legend.h"

#include <glib/gi18n.h>

#include "map/ali-raster-layer.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

constexpr guint MAX_LINES = 12;

struct _AliRasterLegend
{
  AdwBin parent_instance;

  AliRasterLayer *layer;
  AliColoring *shown;

  GtkLabel *heading, *least, *greatest, *rest;
  GtkWidget *ramp, *lines;
  AdwBin *gradient;
};

G_DEFINE_FINAL_TYPE (AliRasterLegend, ali_raster_legend, ADW_TYPE_BIN)

static void
show_ramp (AliRasterLegend *self)
{
  const GArray *legend = self->shown->legend;
  const AliLegendEntry *first = ali_legend_entry (legend, 0), *last = ali_legend_entry (legend, legend->len - 1);

  adw_bin_set_child (self->gradient,
                     self->shown->style != NULL
                         ? ali_ramp_swatch_new (self->shown->style)
                         : ali_palette_swatch_new (&(AliPalette){ .n_stops = 2, { first->color, last->color } }));
  gtk_label_set_text (self->least, first->label);
  gtk_label_set_text (self->greatest, last->label);
}

static void
show_lines (AliRasterLegend *self, guint n_lines)
{
  guint n_left = n_lines - MIN (n_lines, MAX_LINES);
  g_autofree char *rest = g_strdup_printf (ngettext ("and %u more", "and %u more", n_left), n_left);

  ali_widget_empty (self->lines);
  for (guint i = 0; i < n_lines - n_left; i++)
    {
      const AliLegendEntry *entry = ali_legend_entry (self->shown->legend, i);
      GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

      gtk_box_append (GTK_BOX (line), ali_swatch_new (entry->color));
      gtk_box_append (GTK_BOX (line),
                      g_object_new (GTK_TYPE_LABEL, "label", entry->label, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
      gtk_box_append (GTK_BOX (self->lines), line);
    }
  gtk_label_set_text (self->rest, rest);
  gtk_widget_set_visible (GTK_WIDGET (self->rest), n_left > 0);
}

static void
update (GtkWidget *widget)
{
  AliRasterLegend *self = ALI_RASTER_LEGEND (widget);
  const AliRasterStyle *style = ali_raster_layer_get_style (self->layer);
  AliColoring *coloring = ali_raster_layer_get_coloring (self->layer);
  gboolean is_ramp = style->kind == ALI_RASTER_GREY || style->kind == ALI_RASTER_RAMP;

  gtk_widget_set_visible (widget,
                          ali_raster_layer_has_legend (self->layer) && ali_layer_get_visible (ALI_LAYER (self->layer)));
  if (coloring == NULL || coloring == self->shown || !gtk_widget_get_visible (widget))
    return;
  g_clear_pointer (&self->shown, ali_coloring_unref);
  self->shown = ali_coloring_ref (coloring);
  gtk_label_set_text (self->heading, style->value);
  gtk_widget_set_visible (GTK_WIDGET (self->heading),
                          ali_raster_style_has_value (style) && (coloring->recipe.expression != NULL ||
                                                                 ali_raster_layer_get_grid (self->layer)->n_bands > 1));
  gtk_widget_set_visible (self->ramp, is_ramp);
  if (is_ramp)
    show_ramp (self);
  show_lines (self, is_ramp ? 0 : coloring->legend->len);
}

void
ali_raster_legend_bind (AliRasterLegend *self, AliLayer *layer)
{
  if (!ALI_IS_RASTER_LAYER (layer))
    return;
  self->layer = g_object_ref (ALI_RASTER_LAYER (layer));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, layer, "changed");
}

static void
ali_raster_legend_finalize (GObject *object)
{
  g_clear_object (&ALI_RASTER_LEGEND (object)->layer);
  g_clear_pointer (&ALI_RASTER_LEGEND (object)->shown, ali_coloring_unref);
  G_OBJECT_CLASS (ali_raster_legend_parent_class)->finalize (object);
}

static void
ali_raster_legend_class_init (AliRasterLegendClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_raster_legend_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/raster-legend.ui");
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, heading);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, least);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, greatest);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, rest);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, ramp);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, lines);
  gtk_widget_class_bind_template_child (widget_class, AliRasterLegend, gradient);
}

static void
ali_raster_legend_init (AliRasterLegend *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
