#include "ui/ali-scale-bar.h"

#include "map/ali-ruler.h"
#include "ui/ali-widget.h"

constexpr int WHITE = 0xffffff;

static void
draw_scale_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer map)
{
  const AliCamera *camera = ali_map_get_camera (map);
  g_auto (AliRuler) ruler = ali_ruler_measure (map, camera, (width - 7) * camera->scale_factor);
  double length = round (ruler.pixels / camera->scale_factor), bottom = height - 3.5;
  AliColor ink = ali_is_dark () ? WHITE : 0x2e3436, paper = ali_is_dark () ? 0 : WHITE;
  g_autoptr (PangoLayout) layout = NULL;
  int text_width;

  if (ruler.text == NULL)
    return;
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), ruler.text);
  pango_layout_get_pixel_size (layout, &text_width, NULL);
  cairo_rectangle (cr, 0, 0, fmax (length + 7, text_width + 14), height);
  ali_cairo_set_color (cr, paper, 0.75);
  cairo_fill (cr);

  ali_cairo_set_color (cr, ink, 1);
  cairo_set_line_width (cr, 1);
  cairo_move_to (cr, 3.5, bottom - 6);
  cairo_rel_line_to (cr, 0, 6);
  cairo_rel_line_to (cr, length, 0);
  cairo_rel_line_to (cr, 0, -6);
  cairo_stroke (cr);
  cairo_move_to (cr, 8, 2);
  pango_cairo_show_layout (cr, layout);
}

void
ali_scale_bar_attach (GtkDrawingArea *area, AliMap *map)
{
  gtk_drawing_area_set_draw_func (area, draw_scale_bar, g_object_ref (map), g_object_unref);
  ali_widget_set_update (area, gtk_widget_queue_draw);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
  ali_widget_follow (area, adw_style_manager_get_default (), "notify::dark");
}
