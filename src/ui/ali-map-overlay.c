#include "ui/ali-map-overlay.h"

#include <glib/gi18n.h>

#include "ui/ali-widget.h"

#define HANDLE_RADIUS 3.5
#define GRIP_RADIUS 5.5
#define PIN_RADIUS 7.0
#define SNAP_RADIUS 9.0

enum
{
  WHITE = 0xffffff,
  SNAP_COLOR = 0xe0218a,
  PIN_COLOR = 0xffc70d
};

static void
stroke_with_halo (cairo_t *cr, AliColor color, AliColor halo, double width)
{
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_width (cr, width + 2);
  ali_cairo_set_color (cr, halo, 0.8);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, width);
  ali_cairo_set_color (cr, color, 1);
  cairo_stroke (cr);
}

static void
add_circle (cairo_t *cr, AliPoint center, double radius)
{
  cairo_new_sub_path (cr);
  cairo_arc (cr, center.x, center.y, radius, 0, 2 * G_PI);
}

static void
draw_handle (cairo_t *cr, AliPoint center, double radius, AliColor fill, AliColor rim, double scale)
{
  add_circle (cr, center, radius * scale);
  ali_cairo_set_color (cr, fill, 1);
  cairo_fill_preserve (cr);
  cairo_set_line_width (cr, 1.5 * scale);
  ali_cairo_set_color (cr, rim, 1);
  cairo_stroke (cr);
}

static void
draw_preview (cairo_t *cr, const AliSketch *sketch, double scale)
{
  for (guint i = 0; i < sketch->preview->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (sketch->preview, i);
      const AliPoint *points = ali_outline_point (sketch->preview, path->first);

      cairo_new_sub_path (cr);
      for (guint j = 0; j < path->count && path->kind != ALI_PATH_POINT; j++)
        cairo_line_to (cr, points[j].x, points[j].y);
      if (path->kind == ALI_PATH_POINT)
        add_circle (cr, points[0], HANDLE_RADIUS * scale);
    }
  if (!ali_box_is_empty (sketch->box))
    {
      cairo_rectangle (cr, sketch->box.x0, sketch->box.y0, sketch->box.x1 - sketch->box.x0,
                       sketch->box.y1 - sketch->box.y0);
      ali_cairo_set_color (cr, ali_accent_color (), 0.15);
      cairo_fill_preserve (cr);
    }
  stroke_with_halo (cr, ali_accent_color (), WHITE, 1.5 * scale);
}

static void
draw_sketch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer toolbox)
{
  const AliSketch *sketch = ali_toolbox_sketch (toolbox);
  double scale = gtk_widget_get_scale_factor (GTK_WIDGET (area)), reach = SNAP_RADIUS * scale;

  cairo_scale (cr, 1 / scale, 1 / scale);
  draw_preview (cr, sketch, scale);
  for (guint i = 0; i < sketch->handles[ALI_HANDLE_VERTEX]->len; i++)
    draw_handle (cr, g_array_index (sketch->handles[ALI_HANDLE_VERTEX], AliPoint, i), HANDLE_RADIUS, WHITE,
                 ali_accent_color (), scale);
  if (ali_point_is_finite (sketch->pin))
    {
      add_circle (cr, sketch->pin, PIN_RADIUS * scale);
      stroke_with_halo (cr, PIN_COLOR, 0, 2.5 * scale);
    }
  if (!ali_point_is_finite (sketch->grip))
    return;
  draw_handle (cr, sketch->grip, GRIP_RADIUS, ali_accent_color (), WHITE, scale);
  if (sketch->snap == ALI_SNAP_VERTEX)
    cairo_rectangle (cr, sketch->grip.x - reach, sketch->grip.y - reach, 2 * reach, 2 * reach);
  else if (sketch->snap == ALI_SNAP_SEGMENT)
    add_circle (cr, sketch->grip, reach);
  stroke_with_halo (cr, SNAP_COLOR, WHITE, 1.5 * scale);
}

/* Most moves of the pointer sketch nothing, and then the toolkit need not compose the map again. */
static void
update_sketch (GtkWidget *area)
{
  const AliSketch *sketch = ali_toolbox_sketch (g_object_get_data (G_OBJECT (area), "ali-toolbox"));

  gtk_widget_set_visible (area, sketch->preview->paths->len > 0 || sketch->handles[ALI_HANDLE_VERTEX]->len > 0 ||
                                    !ali_box_is_empty (sketch->box) || ali_point_is_finite (sketch->grip) ||
                                    ali_point_is_finite (sketch->pin));
  gtk_widget_queue_draw (area);
}

void
ali_sketch_attach (GtkDrawingArea *area, AliMap *map, AliToolbox *toolbox)
{
  g_object_set_data (G_OBJECT (area), "ali-toolbox", toolbox);
  gtk_drawing_area_set_draw_func (area, draw_sketch, g_object_ref (toolbox), g_object_unref);
  ali_widget_set_update (area, update_sketch);
  ali_widget_follow (area, toolbox, "changed");
  ali_widget_follow (area, map, "view-changed");
}

/* The largest of 1, 2 or 5 times a power of ten that is at most @limit. */
static double
round_down (double limit)
{
  double power = pow (10, floor (log10 (limit)));

  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

static void
draw_scale_bar (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer map)
{
  double metres_per_pixel = ali_map_get_metres_per_pixel (map) * gtk_widget_get_scale_factor (GTK_WIDGET (area));
  double metres = round_down (metres_per_pixel * (width - 7)), bottom = height - 3.5;
  double length = round (metres / metres_per_pixel);
  AliColor ink = ali_is_dark () ? WHITE : 0x2e3436, paper = ali_is_dark () ? 0 : WHITE;
  g_autoptr (PangoLayout) layout = NULL;
  g_autofree char *text = NULL;

  if (!(metres_per_pixel > 0))
    return;
  text = metres >= 1000 ? g_strdup_printf (_ ("%g km"), metres / 1000)
         : metres >= 1  ? g_strdup_printf (_ ("%g m"), metres)
                        : g_strdup_printf (_ ("%g mm"), metres * 1000);
  layout = gtk_widget_create_pango_layout (GTK_WIDGET (area), text);
  cairo_rectangle (cr, 0, 0, length + 7, height);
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
  ali_widget_follow (area, map, "view-changed");
  ali_widget_follow (area, adw_style_manager_get_default (), "notify::dark");
}
