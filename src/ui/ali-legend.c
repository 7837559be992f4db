#include "ui/ali-legend.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-style.h"
#include "map/ali-vector-layer.h"
#include "ui/ali-widget.h"

constexpr int SWATCH_SIZE = 14;
constexpr int PALETTE_WIDTH = 56;
constexpr int MAX_ENTRIES = 24;
constexpr int MAX_SWITCHES = 257;
constexpr int MAX_STRIPES = 4;

/* Stripes of colour, from left to right, in the shape of an area, a line or a marker. */
typedef struct
{
  AliWkbTraits shape;
  guint n_colors;
  AliColor colors[PALETTE_WIDTH];
} Swatch;

static void
add_rounded_box (cairo_t *cr, AliBox box, double radius)
{
  cairo_new_sub_path (cr);
  cairo_arc (cr, box.x1 - radius, box.y0 + radius, radius, -G_PI_2, 0);
  cairo_arc (cr, box.x1 - radius, box.y1 - radius, radius, 0, G_PI_2);
  cairo_arc (cr, box.x0 + radius, box.y1 - radius, radius, G_PI_2, G_PI);
  cairo_arc (cr, box.x0 + radius, box.y0 + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

static void
add_shape (cairo_t *cr, AliWkbTraits shape, AliBox box)
{
  if (shape & ALI_WKB_AREAS)
    add_rounded_box (cr, box, 3);
  else if (shape & ALI_WKB_LINES)
    add_rounded_box (cr, (AliBox){ box.x0, box.y1 / 2 - 2, box.x1, box.y1 / 2 + 2 }, 2);
  else
    add_rounded_box (cr, ali_box_around (ali_box_center (box), 5), 5);
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Swatch *swatch = data;

  add_shape (cr, swatch->shape, (AliBox){ 0, 0, width, height });
  cairo_clip (cr);
  for (guint i = 0; i < swatch->n_colors; i++)
    {
      ali_cairo_set_color (cr, swatch->colors[i], 1);
      cairo_rectangle (cr, round ((double) width * i / swatch->n_colors), 0, width, height);
      cairo_fill (cr);
    }
  add_shape (cr, swatch->shape, (AliBox){ 0, 0, width, height });
  ali_cairo_set_color (cr, 0, 0.2);
  cairo_stroke (cr);
}

static GtkWidget *
swatch_new (const Swatch *swatch, int width)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", SWATCH_SIZE, "valign",
                    GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_swatch, g_memdup2 (swatch, sizeof *swatch), g_free);
  return area;
}

static AliWkbTraits
get_shape (gpointer layer)
{
  AliVectorLayer *vectors = ALI_IS_VECTOR_LAYER (layer) ? ALI_VECTOR_LAYER (layer) : NULL;

  if (vectors == NULL)
    return ALI_WKB_POINTS;
  if (ali_vector_layer_get_family (vectors) != ALI_FAMILY_MIXED)
    return ALI_WKB_POINTS << ali_vector_layer_get_family (vectors);
  return ali_geometry_store_get_traits (ali_vector_layer_get_store (vectors));
}

GtkWidget *
ali_layer_emblem_new (AliLayer *layer)
{
  const GArray *colors;
  Swatch swatch;

  if (!ALI_IS_VECTOR_LAYER (layer))
    return gtk_image_new_from_icon_name (ALI_IS_FEATURE_LAYER (layer) ? "ali-cloud-symbolic" : "ali-raster-symbolic");
  colors = ali_feature_layer_get_style (ALI_FEATURE_LAYER (layer))->colors;
  swatch = (Swatch){ get_shape (layer), MIN (colors->len, MAX_STRIPES) };
  if (swatch.shape == 0)
    return gtk_image_new_from_icon_name ("view-list-symbolic");
  for (guint i = 0; i < swatch.n_colors; i++)
    swatch.colors[i] = g_array_index (colors, AliColor, i * colors->len / swatch.n_colors);
  return swatch_new (&swatch, SWATCH_SIZE);
}

static GtkWidget *
label_new (const char *text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                       "single-line-mode", TRUE, NULL);
}

static gint64
get_class (gpointer check)
{
  return *(const gint64 *) g_object_get_data (check, "class");
}

static void
switch_class (AliCloudLayer *layer, GtkCheckButton *check)
{
  gint64 number = get_class (check);
  g_autoptr (GError) error = NULL;

  if (gtk_check_button_get_active (check) != ali_cloud_layer_shows_class (layer, number) &&
      !ali_cloud_layer_show_class (layer, number, gtk_check_button_get_active (check), &error))
    ali_widget_report (check, error);
  gtk_check_button_set_active (check, ali_cloud_layer_shows_class (layer, number));
}

static void
follow_filter (GtkCheckButton *check, const AliChange *change, AliCloudLayer *layer)
{
  if (change->what & (ALI_CHANGED_FILTER | ALI_CHANGED_STATUS))
    gtk_check_button_set_active (check, ali_cloud_layer_shows_class (layer, get_class (check)));
}

/* Takes @line for its label. */
static GtkWidget *
class_switch_new (AliCloudLayer *layer, gint64 number, GtkWidget *line, const char *name)
{
  GtkWidget *check =
      g_object_new (GTK_TYPE_CHECK_BUTTON, "child", line, "active", ali_cloud_layer_shows_class (layer, number), NULL);

  gtk_widget_add_css_class (check, "class-switch");
  gtk_accessible_update_property (GTK_ACCESSIBLE (check), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data_full (G_OBJECT (check), "class", g_memdup2 (&number, sizeof number), g_free);
  g_signal_connect_object (check, "toggled", G_CALLBACK (switch_class), layer, G_CONNECT_SWAPPED);
  g_signal_connect_object (layer, "changed", G_CALLBACK (follow_filter), check, G_CONNECT_SWAPPED);
  return check;
}

void
ali_legend_fill (GtkBox *box, AliFeatureLayer *layer)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);
  const GArray *legend = style->legend;
  gboolean has_switches = ALI_IS_CLOUD_LAYER (layer) && ali_style_lists_point_classes (style);
  guint n_listed = MIN (legend->len, has_switches ? MAX_SWITCHES : MAX_ENTRIES);
  GtkWidget *heading;

  ali_widget_empty (GTK_WIDGET (box));
  gtk_widget_set_visible (GTK_WIDGET (box), style->expression != NULL && legend->len > 0);
  if (style->expression == NULL)
    return;
  heading = label_new (ali_expression_get_text (style->expression));
  gtk_widget_add_css_class (heading, "dim-label");
  gtk_box_append (box, heading);
  for (guint i = 0; i < n_listed; i++)
    {
      const AliLegendEntry *entry = &g_array_index (legend, AliLegendEntry, i);
      GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);

      gtk_box_append (GTK_BOX (line), swatch_new (&(Swatch){ get_shape (layer), 1, { entry->color } }, SWATCH_SIZE));
      gtk_box_append (GTK_BOX (line), label_new (entry->label));
      if (has_switches && i < style->colors->len)
        line = class_switch_new (ALI_CLOUD_LAYER (layer), style->categories[i].as.integer, line, entry->label);
      gtk_box_append (box, line);
    }
  if (legend->len > n_listed)
    {
      g_autofree char *rest =
          g_strdup_printf (ngettext ("and %u more", "and %u more", legend->len - n_listed), legend->len - n_listed);

      gtk_box_append (box, label_new (rest));
    }
}

GtkWidget *
ali_palette_swatch_new (const AliPalette *palette)
{
  Swatch swatch = { ALI_WKB_AREAS, PALETTE_WIDTH };

  for (guint i = 0; i < PALETTE_WIDTH; i++)
    swatch.colors[i] = ali_palette_sample (palette, i / (PALETTE_WIDTH - 1.0));
  return swatch_new (&swatch, PALETTE_WIDTH);
}

GtkWidget *
ali_swatch_new (AliColor color)
{
  return swatch_new (&(Swatch){ ALI_WKB_AREAS, 1, { color } }, SWATCH_SIZE);
}
