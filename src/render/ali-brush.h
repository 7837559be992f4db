/* A layer's symbol on the GPU: a float texture for each amount that comes from an expression, and uniforms for all
 * the rest. So changing a size or a shape uploads nothing. */

#pragma once

#include "map/ali-symbolizer.h"
#include "render/ali-gl.h"

typedef struct
{
  GLuint textures[ALI_N_AMOUNTS];
  guint64 serials[ALI_N_AMOUNTS]; /* of what those hold */
  int heights[ALI_N_AMOUNTS];

  /* The rest is for the view that is being drawn. */
  AliSizing sizing;
  AliCamera camera;
  guint32 n_rows;
} AliBrush;

/* Gets a brush, which may be zeroed, ready for @camera. Uploads the rows that @change names. */
void ali_brush_follow (AliBrush *self, AliVectorLayer *layer, const AliCamera *camera, AliChange change);
void ali_brush_release (AliBrush *self);

/* Gives the current program what shaders/symbols.glsl and its users ask for, to draw @tile of the view. */
void ali_brush_bind (const AliBrush *self, const AliGl *gl, AliRect tile);

/* Whether the shaders that know only the initial symbol will do. */
gboolean ali_sizing_is_plain (const AliSizing *sizing);

/* How many times as large a symbol may be near the eye as at the target. */
double ali_sizing_get_growth (const AliSizing *sizing, const AliCamera *camera);

/* In pixels: how far from its feature a symbol may paint, also when it is selected. */
double ali_sizing_get_margin (const AliSizing *sizing, const AliCamera *camera);

/* In metres: how far the tallest polygon is raised in @camera's view. */
double ali_sizing_get_lift (const AliSizing *sizing, const AliCamera *camera);

/* Whether thin outlines fade on small polygons, a crowd of which they would blacken. */
gboolean ali_brush_fades_outlines (const AliBrush *self);

static inline gboolean
ali_sizing_is_opaque (const AliSizing *sizing)
{
  return sizing->gauges[ALI_AMOUNT_OPACITY].values == NULL && sizing->gauges[ALI_AMOUNT_OPACITY].fallback == 1;
}
