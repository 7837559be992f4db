#include "ui/ali-swatches.h"

#include <glib/gi18n.h>

#include "map/ali-symbolizer.h"
#include "render/ali-swatch.h"
#include "ui/ali-widget.h"

constexpr int SWATCH_SIZE = 16;
constexpr int PALETTE_WIDTH = 56;
constexpr int N_BLOCKS = 7;
constexpr int MAX_STRIPES = 4;

/* Stripes of colour, from left to right, in a rounded box or in the shape of a layer's symbol. */
typedef struct
{
  guint n_colors;
  AliColor colors[PALETTE_WIDTH];
  AliFeatureLayer *layer; /* or NULL; it outlives the swatch */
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

/* Mixed for a table without geometry. */
static AliFamily
get_family (AliVectorLayer *layer)
{
  AliWkbTraits traits = ali_geometry_store_get_traits (ali_vector_layer_get_store (layer));

  if (ali_vector_layer_get_family (layer) != ALI_FAMILY_MIXED)
    return ali_vector_layer_get_family (layer);
  return traits & ALI_WKB_AREAS    ? ALI_FAMILY_AREAS
         : traits & ALI_WKB_LINES  ? ALI_FAMILY_LINES
         : traits & ALI_WKB_POINTS ? ALI_FAMILY_POINTS
                                   : ALI_FAMILY_MIXED;
}

static void
draw_shape (cairo_t *cr, AliFeatureLayer *layer, AliColor color, int width, int height)
{
  AliVectorLayer *vectors = ALI_IS_VECTOR_LAYER (layer) ? ALI_VECTOR_LAYER (layer) : NULL;
  AliBox box = { 0.5, 0.5, width - 0.5, height - 0.5 };

  if (vectors != NULL && get_family (vectors) != ALI_FAMILY_MIXED)
    {
      ali_swatch_draw (cr, ali_vector_layer_get_symbol (vectors), get_family (vectors), color, width, height);
      return;
    }
  add_rounded_box (cr, layer != NULL ? ali_box_around (ali_box_center (box), 5) : box, layer != NULL ? 5 : 3);
  ali_cairo_set_color (cr, color, 1);
  cairo_fill_preserve (cr);
  cairo_set_line_width (cr, 1);
  ali_cairo_set_color (cr, 0, 0.2);
  cairo_stroke (cr);
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Swatch *swatch = data;

  for (guint i = 0; i < swatch->n_colors; i++)
    {
      double left = round ((double) width * i / swatch->n_colors);

      cairo_save (cr);
      cairo_rectangle (cr, left, 0, round (width * (i + 1.0) / swatch->n_colors) - left, height);
      cairo_clip (cr);
      draw_shape (cr, swatch->layer, swatch->colors[i], width, height);
      cairo_restore (cr);
    }
}

static GtkWidget *
swatch_new (const Swatch *swatch, int width)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", SWATCH_SIZE, "valign",
                    GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  g_object_set_data_full (G_OBJECT (area), "swatch", g_memdup2 (swatch, sizeof *swatch), g_free);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_swatch, g_object_get_data (G_OBJECT (area), "swatch"),
                                  NULL);
  return area;
}

GtkWidget *
ali_layer_emblem_new (AliLayer *layer)
{
  const GArray *colors;
  Swatch swatch;

  if (!ALI_IS_VECTOR_LAYER (layer))
    return gtk_image_new_from_icon_name (ALI_IS_FEATURE_LAYER (layer) ? "ali-cloud-symbolic" : "ali-raster-symbolic");
  colors = ali_feature_layer_get_style (ALI_FEATURE_LAYER (layer))->colors;
  swatch = (Swatch){ MIN (colors->len, MAX_STRIPES), .layer = ALI_FEATURE_LAYER (layer) };
  if (get_family (ALI_VECTOR_LAYER (layer)) == ALI_FAMILY_MIXED)
    return gtk_image_new_from_icon_name ("view-list-symbolic");
  for (guint i = 0; i < swatch.n_colors; i++)
    swatch.colors[i] = g_array_index (colors, AliColor, i * colors->len / swatch.n_colors);
  return swatch_new (&swatch, SWATCH_SIZE);
}

GtkWidget *
ali_layer_swatch_new (AliFeatureLayer *layer)
{
  return swatch_new (&(Swatch){ 1, .layer = layer }, SWATCH_SIZE);
}

GtkWidget *
ali_palette_swatch_new (const AliPalette *palette)
{
  Swatch swatch = { palette->kind == ALI_PALETTE_QUALITATIVE ? N_BLOCKS : PALETTE_WIDTH };

  for (guint i = 0; i < swatch.n_colors; i++)
    swatch.colors[i] = ali_palette_pick (palette, i, swatch.n_colors, FALSE);
  return swatch_new (&swatch, PALETTE_WIDTH);
}

GtkWidget *
ali_ramp_swatch_new (const AliStyle *style)
{
  Swatch swatch = { PALETTE_WIDTH };

  for (guint i = 0; i < PALETTE_WIDTH; i++)
    swatch.colors[i] = ali_style_get_color (style, (float) i / (PALETTE_WIDTH - 1));
  return swatch_new (&swatch, PALETTE_WIDTH);
}

void
ali_swatch_set_color (GtkWidget *swatch, AliColor color)
{
  ((Swatch *) g_object_get_data (G_OBJECT (swatch), "swatch"))->colors[0] = color;
  gtk_widget_queue_draw (swatch);
}

GtkWidget *
ali_swatch_new (AliColor color)
{
  return swatch_new (&(Swatch){ 1, { color } }, SWATCH_SIZE);
}

static void
show_palette (GtkSignalListItemFactory *factory, GtkListItem *item, gpointer with_title)
{
  const AliPalette *palette = ali_palette_find (gtk_string_object_get_string (gtk_list_item_get_item (item)), NULL);
  GtkWidget *box = gtk_list_item_get_child (item);

  /* A click binds its row again, and must not lose the widget that it is on. */
  if (box != NULL && g_object_get_data (G_OBJECT (box), "palette") == palette)
    return;
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  g_object_set_data (G_OBJECT (box), "palette", (gpointer) palette);

  gtk_box_append (GTK_BOX (box), ali_palette_swatch_new (palette));
  if (with_title != NULL)
    gtk_box_append (GTK_BOX (box), gtk_label_new (_ (palette->title)));
  gtk_list_item_set_child (item, box);
}

void
ali_combo_row_list_palettes (AdwComboRow *row)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autoptr (GtkListItemFactory) closed = gtk_signal_list_item_factory_new (),
                                 open = gtk_signal_list_item_factory_new ();

  for (guint i = 0; ali_palette_nth (i) != NULL; i++)
    gtk_string_list_append (names, ali_palette_nth (i)->name);
  g_signal_connect (closed, "bind", G_CALLBACK (show_palette), NULL);
  g_signal_connect (open, "bind", G_CALLBACK (show_palette), row);
  g_object_set (row, "factory", closed, "list-factory", open, "model", names, NULL);
}
