#include "render/ali-brush.h"

#include "render/ali-paint.h"

/* As in shaders/symbols.glsl. */
constexpr guint FIRST_UNIT = 8;
constexpr guint KIND_BITS = 2;
constexpr guint MAX_COVERAGE_BITS = 8;

constexpr double MOST_GROWTH = 4.0;

/* The plain shaders give a whole marker to one invocation, which past this scale factor would take too long. */
constexpr double LARGEST_PLAIN_SCALE = 4.0;

/* In the pixels of symbols. */
constexpr double PLAIN_MARGIN = 6.0;
constexpr double SELECTION_MARGIN = 8.0;
constexpr double THIN_OUTLINE = 1.5;

constexpr guint32 FEW_POLYGONS = 2000;

gboolean
ali_sizing_is_plain (const AliSizing *sizing)
{
  return sizing->is_initial && sizing->scale <= LARGEST_PLAIN_SCALE;
}

double
ali_sizing_get_growth (const AliSizing *sizing, const AliCamera *camera)
{
  return ali_camera_is_tilted (camera) && sizing->symbol->units != ALI_UNITS_PIXELS ? MOST_GROWTH : 1;
}

double
ali_sizing_get_margin (const AliSizing *sizing, const AliCamera *camera)
{
  if (ali_sizing_is_plain (sizing))
    return PLAIN_MARGIN * sizing->scale;
  return (sizing->reach + SELECTION_MARGIN * fmax (sizing->scale, 1)) * ali_sizing_get_growth (sizing, camera);
}

double
ali_sizing_get_lift (const AliSizing *sizing, const AliCamera *camera)
{
  return ali_camera_is_tilted (camera) && (sizing->family == ALI_FAMILY_AREAS || sizing->family == ALI_FAMILY_MIXED)
             ? sizing->gauges[ALI_AMOUNT_HEIGHT].greatest
             : 0;
}

/* Even a few polygons crowd towards the horizon. */
gboolean
ali_brush_fades_outlines (const AliBrush *self)
{
  return self->sizing.symbol->fill == ALI_FILL_SOLID &&
         (self->n_rows > FEW_POLYGONS || ali_camera_is_tilted (&self->camera));
}

static void
upload_rows (const AliGauge *gauge, guint32 first, guint32 end)
{
  for (end = MIN (end, gauge->n_values); first < end;)
    {
      guint32 column = first % ALI_PAINT_WIDTH, count = MIN (end - first, ALI_PAINT_WIDTH - column);

      glTexSubImage2D (GL_TEXTURE_2D, 0, (int) column, (int) (first / ALI_PAINT_WIDTH), (int) count, 1, GL_RED,
                       GL_FLOAT, gauge->values + first);
      first += count;
    }
}

static void
follow_gauge (AliBrush *self, AliAmountKind amount, AliChange change)
{
  const AliGauge *gauge = &self->sizing.gauges[amount];
  int height = (int) ((gauge->n_values + ALI_PAINT_WIDTH - 1) / ALI_PAINT_WIDTH);

  if (self->textures[amount] == 0 || self->serials[amount] != gauge->serial || self->heights[amount] != height)
    {
      ali_gl_make_texture (&self->textures[amount], GL_R32F, height > 0 ? ALI_PAINT_WIDTH : 1, height);
      self->serials[amount] = gauge->serial;
      self->heights[amount] = height;
      upload_rows (height > 0 ? gauge : &(AliGauge){ (float[]){ ALI_AMOUNT_NO_VALUE }, 1 }, 0, G_MAXUINT32);
    }
  else if (change.what & (ALI_CHANGED_CELLS | ALI_CHANGED_GEOMETRY))
    {
      glBindTexture (GL_TEXTURE_2D, self->textures[amount]);
      upload_rows (gauge, change.first_row, change.end_row);
    }
}

void
ali_brush_follow (AliBrush *self, AliVectorLayer *layer, const AliCamera *camera, AliChange change)
{
  self->sizing = ali_vector_layer_get_sizing (layer, camera);
  self->camera = *camera;
  self->n_rows = ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (layer));
  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    follow_gauge (self, i, change);
}

void
ali_brush_release (AliBrush *self)
{
  glDeleteTextures (ALI_N_AMOUNTS, self->textures);
}

static void
bind_gauges (const AliBrush *self, const AliGl *gl)
{
  float scalings[ALI_N_AMOUNTS][4], readings[ALI_N_AMOUNTS][2];

  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    {
      const AliGauge *gauge = &self->sizing.gauges[i];

      ali_gl_bind_texture (FIRST_UNIT + i, self->textures[i]);
      memcpy (scalings[i], (float[]){ gauge->factor, gauge->offset, gauge->least, gauge->greatest },
              sizeof scalings[i]);
      memcpy (readings[i], (float[]){ gauge->fallback, (float) gauge->is_area }, sizeof readings[i]);
    }
  glActiveTexture (GL_TEXTURE0);
  glUniform4fv (ali_gl_uniform (gl, "scalings"), ALI_N_AMOUNTS, &scalings[0][0]);
  glUniform2fv (ali_gl_uniform (gl, "readings"), ALI_N_AMOUNTS, &readings[0][0]);
}

static void
bind_marker_measures (const AliSymbol *symbol, const AliGl *gl)
{
  const AliAmount *rotation = &symbol->amounts[ALI_AMOUNT_ROTATION];
  g_autoptr (AliOutline) ring = ali_outline_new ();
  AliPoint extent = { 1, 1 };

  ali_marker_trace (symbol->marker, (AliPoint){ 0 }, 2, rotation->value, ring);
  for (guint i = 1; i < ring->points->len; i++)
    {
      AliPoint corner = *ali_outline_point (ring, i);
      double radius = rotation->by != NULL ? hypot (corner.x, corner.y) : 0;

      extent = (AliPoint){ fmax (extent.x, fmax (fabs (corner.x), radius)),
                           fmax (extent.y, fmax (fabs (corner.y), radius)) };
    }
  glUniform2f (ali_gl_uniform (gl, "extent"), (float) extent.x, (float) extent.y);
  glUniform1f (ali_gl_uniform (gl, "area"), (float) ali_marker_get_area (symbol->marker));
  glUniform1f (ali_gl_uniform (gl, "widest_outline"), (float) ali_marker_get_widest_outline (symbol->marker));
}

static void
bind_marker (AliMarker marker, const AliGl *gl)
{
  const AliMarkerWedge *wedge = ali_marker_get_wedge (marker);
  double angle = G_PI / MAX (wedge->n_turns, 1);
  float corners[G_N_ELEMENTS (wedge->corners)][2];

  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
    {
      corners[i][0] = (float) wedge->corners[i].x;
      corners[i][1] = (float) wedge->corners[i].y;
    }
  glUniform1i (ali_gl_uniform (gl, "is_round"), wedge->n_turns == 0);
  glUniform2fv (ali_gl_uniform (gl, "corners"), G_N_ELEMENTS (corners), &corners[0][0]);
  glUniform2f (ali_gl_uniform (gl, "fold"), (float) cos (angle), (float) sin (angle));
}

/* The lines hold on to the map's origin, so they move with the map and meet across tiles. That is moved to the centre
 * of a pixel, which keeps level lines sharp. The odd share keeps round numbers away from where rounding flips. */
static void
bind_hatch (const AliBrush *self, const AliGl *gl, AliRect tile)
{
  const AliSymbol *symbol = self->sizing.symbol;
  double angle = symbol->hatch_angle * G_PI / 180, step = fmax (fabs (cos (angle)), fabs (sin (angle)));
  /* Whole pixels apart along a row or a column, all the lines look alike. */
  double spacing = fmax (round (symbol->hatch_spacing * self->sizing.scale / step), 1) * step;
  AliPoint origin =
      ali_camera_is_tilted (&self->camera) ? (AliPoint){ 0 } : ali_camera_to_pixel (&self->camera, (AliPoint){ 0 });
  AliPoint corner = { tile.x0 - floor (origin.x + 0.2713) - 0.5, tile.y0 - floor (origin.y + 0.2713) - 0.5 };
  AliPoint normal = { cos (angle), sin (angle) };

  glUniform4f (ali_gl_uniform (gl, "hatch"), (float) normal.x, (float) normal.y, (float) spacing,
               (float) (symbol->hatch_width * self->sizing.scale));
  glUniform2f (ali_gl_uniform (gl, "hatch_phases"), (float) fmod (ali_point_dot (corner, normal), spacing),
               (float) fmod (ali_point_cross (normal, corner), spacing));
}

void
ali_brush_bind (const AliBrush *self, const AliGl *gl, AliRect tile)
{
  const AliSizing *sizing = &self->sizing;
  const AliSymbol *symbol = sizing->symbol;
  double growth = ali_sizing_get_growth (sizing, &self->camera);
  guint coverage_bits = MIN ((32 - KIND_BITS - g_bit_storage (self->n_rows)) / 2, MAX_COVERAGE_BITS);

  bind_gauges (self, gl);
  bind_marker (symbol->marker, gl);
  bind_marker_measures (symbol, gl);
  bind_hatch (self, gl, tile);
  glUniform1ui (ali_gl_uniform (gl, "coverage_bits"), coverage_bits);
  glUniform1i (ali_gl_uniform (gl, "has_lines"), sizing->family == ALI_FAMILY_LINES);
  glUniform1i (ali_gl_uniform (gl, "filling"), (GLint) symbol->fill);
  glUniform1i (ali_gl_uniform (gl, "join"), (GLint) symbol->join);
  glUniform1i (ali_gl_uniform (gl, "cap"), (GLint) symbol->cap);
  glUniform1i (ali_gl_uniform (gl, "dash"), (GLint) symbol->dash);
  glUniform1f (ali_gl_uniform (gl, "dash_length"), (float) fmin (symbol->dash_length * sizing->unit, 1e6));
  glUniform1f (ali_gl_uniform (gl, "pixels_per_unit"), (float) (1 / self->camera.pixel_size));
  glUniform1f (ali_gl_uniform (gl, "casing"),
               sizing->family != ALI_FAMILY_AREAS ? (float) (symbol->casing * sizing->scale) : 0);
  glUniform1f (ali_gl_uniform (gl, "most_growth"), growth > 1 ? (float) growth : 0);
  glUniform1f (ali_gl_uniform (gl, "thin_outline"),
               ali_brush_fades_outlines (self) ? (float) (THIN_OUTLINE * sizing->scale) : 0);
  glUniform4f (ali_gl_uniform (gl, "outline_color"), (float) ali_color_channel (symbol->outline_color, 0),
               (float) ali_color_channel (symbol->outline_color, 1),
               (float) ali_color_channel (symbol->outline_color, 2), (float) symbol->has_outline_color);
}
