#include "ui/ali-scale-bar.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "ui/ali-widget.h"

constexpr int WHITE = 0xffffff;

static void
draw_scale_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer map)
{
  double metres_per_pixel = ali_map_get_metres_per_pixel (map) * gtk_widget_get_scale_factor (GTK_WIDGET (area));
  double metres = ali_number_round_down (metres_per_pixel * (width - 7)), bottom = height - 3.5;
  double length = round (metres / metres_per_pixel);
  AliColor ink = ali_is_dark () ? WHITE : 0x2e3436, paper = ali_is_dark () ? 0 : WHITE;
  g_autoptr (PangoLayout) layout = NULL;
  g_autofree char *text = NULL, *remark = NULL;
  int text_width;

  if (!(metres_per_pixel > 0))
    return;
  text = metres >= 1000 ? g_strdup_printf (_ ("%g km"), metres / 1000)
         : metres >= 1  ? g_strdup_printf (_ ("%g m"), metres)
                        : g_strdup_printf (_ ("%g mm"), metres * 1000);
  /* In perspective it holds for one distance only. */
  remark = ali_camera_is_tilted (ali_map_get_camera (map)) ? g_strdup_printf (_ ("%s at centre"), text) : NULL;
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), remark != NULL ? remark : text);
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
