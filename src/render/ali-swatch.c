#include "render/ali-swatch.h"

#include "render/ali-symbols.h"

typedef struct
{
  cairo_t *cr;
  const AliSymbol *symbol;
  AliColor color;
  double width, height;
} Swatch;

static void
set_color (cairo_t *cr, AliColor color, double shade)
{
  cairo_set_source_rgb (cr, shade * ali_color_channel (color, 0), shade * ali_color_channel (color, 1),
                        shade * ali_color_channel (color, 2));
}

static void
set_outline_color (const Swatch *self, gboolean is_alone)
{
  if (self->symbol->has_outline_color)
    set_color (self->cr, self->symbol->outline_color, 1);
  else
    set_color (self->cr, self->color, is_alone ? 1 : ALI_OUTLINE_SHADE);
}

/* A length on the map has no size here, so @typical stands for it. */
static double
get_length (const Swatch *self, AliAmountKind amount, double typical, double most)
{
  double value = self->symbol->amounts[amount].value;

  return fmin (self->symbol->units == ALI_UNITS_PIXELS || value == 0 ? value : typical, most);
}

static void
set_pen (const Swatch *self, double width, gboolean is_dashed)
{
  static const cairo_line_cap_t caps[] = { [ALI_CAP_ROUND] = CAIRO_LINE_CAP_ROUND,
                                           [ALI_CAP_FLAT] = CAIRO_LINE_CAP_BUTT,
                                           [ALI_CAP_SQUARE] = CAIRO_LINE_CAP_SQUARE };
  const AliSymbol *symbol = self->symbol;
  double dot = fmax (width, 1), dash = fmax (fmin (4 * dot, self->width / 3), dot), gap = fmax (dash / 2, 2);
  /* Cairo leaves out some of the dashes that have no length. */
  double caps_length = symbol->cap == ALI_CAP_FLAT ? 0 : 0.999 * width;
  double first = symbol->dash == ALI_DASH_DOTS ? dot : dash, second = symbol->dash == ALI_DASH_DASHES ? dash : dot;
  double pattern[] = { first - caps_length, gap + caps_length, second - caps_length, gap + caps_length };

  cairo_set_line_width (self->cr, width);
  cairo_set_line_cap (self->cr, caps[symbol->cap]);
  cairo_set_dash (self->cr, pattern, is_dashed && symbol->dash != ALI_DASH_SOLID ? G_N_ELEMENTS (pattern) : 0, 0);
}

static void
draw_marker (const Swatch *self)
{
  const AliSymbol *symbol = self->symbol;
  double size = get_length (self, ALI_AMOUNT_SIZE, 9, fmin (self->width, self->height));
  double outline =
      fmin (symbol->amounts[ALI_AMOUNT_OUTLINE].value, size * ali_marker_get_widest_outline (symbol->marker));
  AliPoint center = { self->width / 2, self->height / 2 };
  g_autoptr (AliOutline) ring = ali_outline_new ();
  cairo_t *cr = self->cr;

  if (symbol->marker == ALI_MARKER_CIRCLE)
    cairo_arc (cr, center.x, center.y, size / 2, 0, 2 * G_PI);
  ali_marker_trace (symbol->marker, center, size, symbol->amounts[ALI_AMOUNT_ROTATION].value, ring);
  for (guint i = 0; i < ring->points->len; i++)
    cairo_line_to (cr, ali_outline_point (ring, i)->x, ali_outline_point (ring, i)->y);
  cairo_close_path (cr);
  cairo_clip_preserve (cr);
  set_color (cr, self->color, 1);
  if (symbol->fill != ALI_FILL_NONE)
    cairo_paint (cr);
  set_outline_color (self, symbol->fill == ALI_FILL_NONE);
  cairo_set_line_width (cr, 2 * outline);
  cairo_stroke (cr);
}

static void
draw_line (const Swatch *self)
{
  double casing = fmin (self->symbol->casing, self->height / 6);
  double width = get_length (self, ALI_AMOUNT_WIDTH, 3, 0.7 * self->height - 2 * casing);
  double inset = self->symbol->cap == ALI_CAP_FLAT ? 0 : width / 2 + casing;
  cairo_t *cr = self->cr;

  cairo_move_to (cr, inset, self->height / 2);
  cairo_line_to (cr, self->width - inset, self->height / 2);
  set_outline_color (self, FALSE);
  set_pen (self, casing > 0 ? width + 2 * casing : 0, FALSE);
  cairo_stroke_preserve (cr);
  set_color (cr, self->color, 1);
  set_pen (self, width, TRUE);
  cairo_stroke (cr);
}

static void
draw_hatch (const Swatch *self, double angle)
{
  double spacing = fmin (self->symbol->hatch_spacing, self->height / 2), reach = self->width + self->height;
  int n_lines = (int) (reach / spacing);
  cairo_t *cr = self->cr;

  cairo_save (cr);
  cairo_translate (cr, self->width / 2, self->height / 2);
  cairo_rotate (cr, angle * G_PI / 180);
  for (int i = -n_lines; i <= n_lines; i++)
    {
      cairo_move_to (cr, i * spacing, -reach);
      cairo_line_to (cr, i * spacing, reach);
    }
  cairo_set_line_width (cr, self->symbol->hatch_width * spacing / self->symbol->hatch_spacing);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
draw_area (const Swatch *self)
{
  const AliSymbol *symbol = self->symbol;
  double outline = get_length (self, ALI_AMOUNT_OUTLINE, 1, self->height / 4);
  cairo_t *cr = self->cr;

  set_color (cr, self->color, 1);
  if (symbol->fill == ALI_FILL_SOLID)
    cairo_paint (cr);
  if (symbol->fill >= ALI_FILL_HATCH)
    draw_hatch (self, symbol->hatch_angle);
  if (symbol->fill == ALI_FILL_CROSSHATCH)
    draw_hatch (self, symbol->hatch_angle + 90);
  cairo_rectangle (cr, outline / 2, outline / 2, self->width - outline, self->height - outline);
  set_outline_color (self, symbol->fill != ALI_FILL_SOLID);
  set_pen (self, outline, TRUE);
  cairo_stroke (cr);
}

void
ali_swatch_draw (cairo_t *cr, const AliSymbol *symbol, AliFamily family, AliColor color, double width, double height)
{
  Swatch self = { cr, symbol, color, width, height };
  double opacity = symbol->amounts[ALI_AMOUNT_OPACITY].value;

  if (!(width > 0 && height > 0))
    return;
  cairo_save (cr);
  cairo_new_path (cr);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_clip (cr);
  cairo_push_group (cr);
  (family == ALI_FAMILY_POINTS ? draw_marker : family == ALI_FAMILY_LINES ? draw_line : draw_area) (&self);
  cairo_pop_group_to_source (cr);
  cairo_paint_with_alpha (cr, opacity);
  cairo_restore (cr);
}
