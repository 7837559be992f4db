#include "ui/ali-profile-plot.h"

#include "base/ali-number.h"
#include "map/ali-feature-layer.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

constexpr int GAP = 5; /* between the frame and a number */
constexpr double DISTANCE_PITCH = 190;
constexpr double HEIGHT_PITCH = 64; /* the most between two numbers */
constexpr AliColor SELECTED_COLOR = 0xffc70d;
constexpr guint32 OPAQUE = 0xff000000;
constexpr guint32 HALO = 0x80383838; /* premultiplied */

AliBox
ali_plot_find_frame (GtkWidget *widget)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0 000.00 m");
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  return (AliBox){ width + GAP, 0, MAX (gtk_widget_get_width (widget), width + GAP + 1),
                   MAX (gtk_widget_get_height (widget) - height - GAP, 1) };
}

AliAffine
ali_plot_get_affine (const AliPlot *self)
{
  return (AliAffine){ { self->window.x0, self->window.y0 },
                      { self->frame.x0, self->frame.y1 },
                      { (self->frame.x1 - self->frame.x0) / (self->window.x1 - self->window.x0), 0 },
                      { 0, (self->frame.y0 - self->frame.y1) / (self->window.y1 - self->window.y0) } };
}

typedef struct
{
  guint32 *pixels;
  int width, height;
  AliAffine to_pixels;
  int size; /* of a dot */
} Picture;

static void
paint_dot (const Picture *picture, AliPoint place, AliColor color)
{
  AliPoint pixel = ali_affine_apply (&picture->to_pixels, place);
  double left = floor (pixel.x - picture->size / 2.0 + 0.5), top = floor (pixel.y - picture->size / 2.0 + 0.5);
  int size = picture->size;

  if (!(left > -size && left < picture->width && top > -size && top < picture->height))
    return;
  for (int j = MAX (0, -(int) top); j < MIN (size, picture->height - (int) top); j++)
    for (int i = MAX (0, -(int) left); i < MIN (size, picture->width - (int) left); i++)
      if (size < 4 || (i > 0 && i < size - 1) || (j > 0 && j < size - 1))
        picture->pixels[(gsize) ((int) top + j) * picture->width + (int) left + i] = OPAQUE | color;
}

/* The fewer are in view, the larger they are. */
static int
choose_dot_size (const AliPlot *self, const AliSection *section)
{
  double count = 0, room = (self->frame.x1 - self->frame.x0) * (self->frame.y1 - self->frame.y0);

  for (guint i = 0; i < section->traces->len; i++)
    for (guint j = 0; j < ali_section_trace (section, i)->samples->len; j++)
      count += ali_box_contains (
          self->window,
          ali_box_around (g_array_index (ali_section_trace (section, i)->samples, AliSample, j).place, 0));
  return count < room / 400 ? 5 : count < room / 120 ? 4 : count < room / 25 ? 3 : 2;
}

static void
paint_trace (const Picture *picture, const AliTrace *trace, gboolean selected)
{
  const AliBitset *selection = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (trace->layer));

  for (guint i = 0; i < trace->samples->len && (!selected || selection->count > 0); i++)
    {
      const AliSample *sample = &g_array_index (trace->samples, AliSample, i);

      if (!selected || ali_bitset_has (selection, sample->row))
        paint_dot (picture, sample->place, selected ? SELECTED_COLOR : sample->color);
    }
}

/* Joins neighbouring steps, so that a cliff has no gap. */
static void
paint_line (Picture picture, const AliTrace *trace, int width)
{
  picture.size = width;
  for (guint i = 0; i < trace->samples->len; i++)
    {
      const AliSample *to = &g_array_index (trace->samples, AliSample, i);
      const AliSample *from = i > 0 && to[-1].row + 1 == to->row ? to - 1 : to;
      AliPoint start = ali_affine_apply (&picture.to_pixels, from->place),
               end = ali_affine_apply (&picture.to_pixels, to->place);
      int n_dots = (int) fmin (ali_point_distance (start, end), 4.0 * picture.width) + 1;

      if (!ali_box_intersects (ali_box_from_corners (start, end), (AliBox){ 0, 0, picture.width, picture.height }))
        continue;
      for (int dot = 1; dot <= n_dots; dot++)
        paint_dot (&picture, ali_point_between (from->place, to->place, (double) dot / n_dots), to->color);
    }
}

/* So that points of the background's own colour still show. */
static void
add_halo (const Picture *picture)
{
  for (int y = 0; y < picture->height; y++)
    for (int x = 0; x < picture->width; x++)
      {
        guint32 *pixel = &picture->pixels[(gsize) y * picture->width + x];

        if (*pixel == 0 && ((x > 0 && pixel[-1] >= OPAQUE) || (x + 1 < picture->width && pixel[1] >= OPAQUE) ||
                            (y > 0 && pixel[-picture->width] >= OPAQUE) ||
                            (y + 1 < picture->height && pixel[picture->width] >= OPAQUE)))
          *pixel = HALO;
      }
}

GdkTexture *
ali_plot_paint (const AliPlot *self, const AliSection *section)
{
  int scale = gtk_widget_get_scale_factor (self->widget);
  Picture picture = { NULL, scale * (int) (self->frame.x1 - self->frame.x0),
                      scale * (int) (self->frame.y1 - self->frame.y0),
                      .size = scale * choose_dot_size (self, section) };
  gsize stride = picture.width * sizeof *picture.pixels;
  g_autoptr (GBytes) bytes = NULL;

  picture.pixels = g_malloc0_n (picture.height, stride);
  picture.to_pixels = ali_plot_get_affine (&(AliPlot){ NULL, { 0, 0, picture.width, picture.height }, self->window });
  for (guint i = 0; i < section->lines->len; i++)
    paint_line (picture, &g_array_index (section->lines, AliTrace, i), 2 * scale);
  for (guint i = 0; i < 2 * section->traces->len; i++)
    paint_trace (&picture, ali_section_trace (section, i % section->traces->len), i >= section->traces->len);
  add_halo (&picture);
  bytes = g_bytes_new_take (picture.pixels, picture.height * stride);
  return gdk_memory_texture_new (picture.width, picture.height, GDK_MEMORY_B8G8R8A8_PREMULTIPLIED, bytes, stride);
}

static void
append_number (const AliPlot *self, GtkSnapshot *snapshot, const char *text, double at, gboolean is_height)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (self->widget, text);
  GdkRGBA color = ali_widget_get_color (self->widget);
  int width, height;
  AliPoint corner;

  pango_layout_get_pixel_size (layout, &width, &height);
  corner = is_height ? (AliPoint){ self->frame.x0 - GAP - width, at - height / 2.0 }
                     : (AliPoint){ at - width / 2.0, self->frame.y1 + GAP / 2.0 };
  if (corner.y < 0 || corner.x + width > self->frame.x1)
    return;
  color.alpha *= 0.7F;
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT (round (corner.x), round (corner.y)));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

static void
append_line (const AliPlot *self, GtkSnapshot *snapshot, double at, gboolean is_level, float alpha)
{
  GdkRGBA color = ali_widget_get_color (self->widget);
  graphene_rect_t line = ali_box_to_rect (is_level ? (AliBox){ self->frame.x0, at, self->frame.x1, at + 1 }
                                                   : (AliBox){ at, self->frame.y0, at + 1, self->frame.y1 });

  color.alpha *= alpha;
  gtk_snapshot_append_color (snapshot, &color, &line);
}

static void
append_axis (const AliPlot *self, GtkSnapshot *snapshot, gboolean is_height, const char *unit)
{
  AliAffine affine = ali_plot_get_affine (self);
  double from = is_height ? self->window.y0 : self->window.x0, to = is_height ? self->window.y1 : self->window.x1;
  double step = ali_number_round_down (is_height ? HEIGHT_PITCH / -affine.y_axis.y : DISTANCE_PITCH / affine.x_axis.x);

  for (int i = 0; i <= (to - from) / step && (ceil (from / step) + i) * step <= to; i++)
    {
      double value = (ceil (from / step) + i) * step + 0.0;
      AliPoint pixel = ali_affine_apply (&affine, (AliPoint){ value, value });
      g_autofree char *number = ali_number_format (value, (int) fmax (0, ceil (-log10 (step) - 1e-9)));
      g_autofree char *text = g_strjoin (" ", number, unit, NULL);

      append_line (self, snapshot, floor (is_height ? pixel.y : pixel.x), is_height, 0.09F);
      append_number (self, snapshot, text, is_height ? pixel.y : pixel.x, is_height);
    }
  append_line (self, snapshot, is_height ? self->frame.x0 - 1 : self->frame.y1, !is_height, 0.3F);
}

void
ali_plot_append_axes (const AliPlot *self, GtkSnapshot *snapshot, const char *length_unit, const char *height_unit)
{
  append_axis (self, snapshot, FALSE, length_unit);
  append_axis (self, snapshot, TRUE, height_unit);
}
