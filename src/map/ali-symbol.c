#include "map/ali-symbol.h"

#define AT(member) offsetof (AliSymbol, member)
#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })

/* Map units may be millimetres of a plan or metres of a continent. */
constexpr double LONGEST = 1e7;

const AliSetting ali_symbol_settings[] = {
  { "units", ALI_SETTING_CHOICE, AT (units), CHOICES ("pixels", "map", "metres") },
  { "marker", ALI_SETTING_CHOICE, AT (marker),
    CHOICES ("circle", "square", "diamond", "triangle", "pentagon", "hexagon", "star", "cross", "arrow") },
  { "size", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_SIZE].value), "7", 0, LONGEST },
  { "size-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_SIZE].by) },
  { "size-fit", ALI_SETTING_SWITCH, AT (amounts[ALI_AMOUNT_SIZE].fits) },
  { "rotation", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_ROTATION].value), NULL, -360, 360 },
  { "rotation-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_ROTATION].by) },
  { "width", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_WIDTH].value), "1.5", 0, LONGEST },
  { "width-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_WIDTH].by) },
  { "width-fit", ALI_SETTING_SWITCH, AT (amounts[ALI_AMOUNT_WIDTH].fits) },
  { "casing", ALI_SETTING_NUMBER, AT (casing), NULL, 0, 50 },
  { "join", ALI_SETTING_CHOICE, AT (join), CHOICES ("round", "mitre", "bevel") },
  { "cap", ALI_SETTING_CHOICE, AT (cap), CHOICES ("round", "flat", "square") },
  { "dash", ALI_SETTING_CHOICE, AT (dash), CHOICES ("solid", "dashes", "dots", "dash-dot") },
  { "dash-length", ALI_SETTING_NUMBER, AT (dash_length), NULL, 0, LONGEST },
  { "fill", ALI_SETTING_CHOICE, AT (fill), CHOICES ("solid", "none", "hatch", "crosshatch") },
  { "hatch-angle", ALI_SETTING_NUMBER, AT (hatch_angle), "45", -360, 360 },
  { "hatch-spacing", ALI_SETTING_NUMBER, AT (hatch_spacing), "6", 2, 200 },
  { "hatch-width", ALI_SETTING_NUMBER, AT (hatch_width), "1", 0.1, 100 },
  { "outline", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_OUTLINE].value), "1", 0, LONGEST },
  { "outline-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_OUTLINE].by) },
  { "outline-fit", ALI_SETTING_SWITCH, AT (amounts[ALI_AMOUNT_OUTLINE].fits) },
  { "own-outline-color", ALI_SETTING_SWITCH, AT (has_outline_color) },
  { "outline-color", ALI_SETTING_COLOR, AT (outline_color), "#333333" },
  { "opacity", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_OPACITY].value), "1", 0, 1 },
  { "opacity-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_OPACITY].by) },
  { "opacity-fit", ALI_SETTING_SWITCH, AT (amounts[ALI_AMOUNT_OPACITY].fits) },
  { "height", ALI_SETTING_NUMBER, AT (amounts[ALI_AMOUNT_HEIGHT].value), NULL, 0, LONGEST },
  { "height-by", ALI_SETTING_TEXT, AT (amounts[ALI_AMOUNT_HEIGHT].by) },
  { "height-fit", ALI_SETTING_SWITCH, AT (amounts[ALI_AMOUNT_HEIGHT].fits) },
  { NULL },
};

gboolean
ali_symbol_is_plain (const AliSymbol *self)
{
  g_auto (AliSymbol) initial;
  AliSymbol seen = *self;

  ali_symbol_init (&initial);
  seen.amounts[ALI_AMOUNT_HEIGHT] = initial.amounts[ALI_AMOUNT_HEIGHT];
  seen.outline_color = initial.outline_color;
  return ali_settings_equal (ali_symbol_settings, &seen, &initial);
}

double
ali_symbol_units_to_pixels (AliSymbolUnits units, const AliCamera *camera)
{
  if (units == ALI_UNITS_PIXELS)
    return camera->scale_factor;
  return (units == ALI_UNITS_METRES ? camera->units_per_metre : 1) / camera->pixel_size;
}

void
ali_symbol_keep_sizes (AliSymbol *self, AliSymbolUnits former, AliFamily family, const AliCamera *camera)
{
  double factor = ali_symbol_units_to_pixels (former, camera) / ali_symbol_units_to_pixels (self->units, camera);
  double *lengths[] = { &self->amounts[ALI_AMOUNT_SIZE].value, &self->amounts[ALI_AMOUNT_WIDTH].value,
                        &self->dash_length, &self->amounts[ALI_AMOUNT_OUTLINE].value };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (lengths) - (family != ALI_FAMILY_AREAS) && former != self->units; i++)
    *lengths[i] =
        g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.2g", fmin (*lengths[i] * factor, LONGEST)), NULL);
}

static const AliMarkerWedge wedges[] = {
  [ALI_MARKER_CIRCLE] = { 0 },
  [ALI_MARKER_SQUARE] = { 4, { { 0, -1 }, { 0.5, -1 }, { 1, -1 } } },
  [ALI_MARKER_DIAMOND] = { 4, { { 0, -1 }, { 0.25, -0.75 }, { 0.5, -0.5 } } },
  [ALI_MARKER_TRIANGLE] = { 3, { { 0, -1 }, { 0.216506, -0.625 }, { 0.433013, -0.25 } } },
  [ALI_MARKER_PENTAGON] = { 5, { { 0, -1 }, { 0.237764, -0.827254 }, { 0.475528, -0.654508 } } },
  [ALI_MARKER_HEXAGON] = { 6, { { 0, -1 }, { 0.216506, -0.875 }, { 0.433013, -0.75 } } },
  [ALI_MARKER_STAR] = { 5, { { 0, -1 }, { 0.132252, -0.682029 }, { 0.264503, -0.364058 } } },
  [ALI_MARKER_CROSS] = { 4, { { 0, -1 }, { 0.34, -1 }, { 0.34, -0.34 } } },
  [ALI_MARKER_ARROW] = { 1, { { 0, -1 }, { 0.64, 0.76 }, { 0, 0.36 } } },
};

const AliMarkerWedge *
ali_marker_get_wedge (AliMarker marker)
{
  return &wedges[marker];
}

double
ali_marker_get_area (AliMarker marker)
{
  const AliPoint *corners = wedges[marker].corners;

  if (marker == ALI_MARKER_CIRCLE)
    return G_PI;
  return wedges[marker].n_turns * (ali_point_cross (corners[0], corners[1]) + ali_point_cross (corners[1], corners[2]));
}

double
ali_marker_get_widest_outline (AliMarker marker)
{
  return fmin (ali_marker_get_area (marker) / G_PI, 1) / 4;
}

void
ali_marker_trace (AliMarker marker, AliPoint center, double size, double rotation, AliOutline *outline)
{
  const AliMarkerWedge *wedge = &wedges[marker];
  g_autoptr (GArray) ring = g_array_new (FALSE, FALSE, sizeof (AliPoint));

  for (int turn = 0; turn < wedge->n_turns; turn++)
    {
      double angle = (rotation / 180 + 2.0 * turn / wedge->n_turns) * G_PI;

      for (int i = -2; i < 2; i++)
        {
          AliPoint at = ali_point_times (wedge->corners[ABS (i)], size / 2);

          at.x *= i < 0 ? -1 : 1;
          at = (AliPoint){ center.x + at.x * cos (angle) - at.y * sin (angle),
                           center.y + at.x * sin (angle) + at.y * cos (angle) };
          g_array_append_val (ring, at);
        }
    }
  ali_outline_add_path (outline, ALI_PATH_SHELL, (const AliPoint *) ring->data, ring->len);
}
