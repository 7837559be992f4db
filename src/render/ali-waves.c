#include "render/ali-waves.h"

/* As in shaders/symbols.glsl. */
constexpr guint BINDING = 6;
constexpr GLsizeiptr MASK_BYTES = 1024 * 1024 / 8;

/* The waves so far have this many times the features of those before. */
constexpr double GROWTH = 3.5;
constexpr guint MAX_WAVES = 7;

/* In symbols that lie over each other. */
constexpr double FIRST_WAVE_DEPTH = 2.5;
constexpr double CLAIMING_DEPTH = 200.0;

/* Fewer features than this are drawn before waves could pay. */
constexpr double LEAST_CROWD = 2000;

/* How many symbols lie over each other where the typical one is. */
static double
estimate_depth (const GArray *meshes, AliRect tile, double reach, double most_density)
{
  double side = 2 * reach + 1, n_features = 0, sum = 0, density;

  for (guint i = 0; i < meshes->len; i++)
    {
      const AliPlacedMesh *placed = &g_array_index (meshes, AliPlacedMesh, i);
      AliBox box = ali_box_grow (placed->pixels, side / 2);
      double count = placed->mesh->n_specks + placed->mesh->n_points;

      if (!ali_box_intersects (box, ali_rect_to_box (tile)))
        continue;
      n_features += count;
      sum += count * count / ((box.x1 - box.x0) * (box.y1 - box.y0));
    }
  if (n_features < LEAST_CROWD)
    return 0;
  /* The first misses that large symbols reach over other meshes, and the second that features cluster. */
  density = fmax (sum / n_features, n_features / ((tile.x1 - tile.x0 + side) * (tile.y1 - tile.y0 + side)));
  return side * side * fmin (density, most_density);
}

void
ali_waves_plan (AliWaves *self, const AliBrush *brush, const GArray *meshes, AliRect tile, double most_density)
{
  const AliSizing *sizing = &brush->sizing;
  /* Hollow markers overflow the stacks, and then even those beneath an outline count towards the colour. */
  gboolean applies = !ali_sizing_is_plain (sizing) && !ali_camera_is_tilted (&brush->camera) &&
                     (sizing->family == ALI_FAMILY_LINES ||
                      (sizing->family == ALI_FAMILY_POINTS && sizing->symbol->fill != ALI_FILL_NONE));
  double depth = applies ? estimate_depth (meshes, tile, sizing->reach, most_density) : 0;
  g_autofree guint8 *zeros = NULL;

  *self = (AliWaves){ self->settled, brush->n_rows, .n_left = 1, .end_id = G_MAXUINT32 };
  if (ali_sizing_is_plain (sizing))
    return;
  while (self->n_left < MAX_WAVES && depth > FIRST_WAVE_DEPTH * pow (GROWTH, self->n_left - 1))
    self->n_left++;
  self->are_several = self->n_left > 1;
  self->settle = self->are_several && ali_sizing_is_opaque (sizing);
  self->need_claims = !self->settle || depth > CLAIMING_DEPTH;

  zeros = g_malloc0 (2 * MASK_BYTES);
  if (self->settled == 0)
    glGenBuffers (1, &self->settled);
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, BINDING, self->settled);
  glBufferData (GL_SHADER_STORAGE_BUFFER, 2 * MASK_BYTES, zeros, GL_DYNAMIC_COPY);
}

void
ali_waves_release (AliWaves *self)
{
  glDeleteBuffers (1, &self->settled);
}

gboolean
ali_waves_advance (AliWaves *self)
{
  gboolean is_first = self->first_id == 0;

  if (self->n_left == 0)
    return FALSE;
  self->n_left--;
  self->end_id = is_first ? G_MAXUINT32 : self->first_id;
  self->first_id = 1 + (guint32) (self->n_rows * (1 - pow (GROWTH, -(double) self->n_left)));
  if (self->settle && !is_first)
    {
      glBindBuffer (GL_COPY_READ_BUFFER, self->settled);
      glCopyBufferSubData (GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER, MASK_BYTES, 0, MASK_BYTES);
    }
  return TRUE;
}

void
ali_waves_bind (const AliWaves *self, const AliGl *gl)
{
  glUniform2ui (ali_gl_uniform (gl, "wave"), self->first_id, self->end_id);
  glUniform1i (ali_gl_uniform (gl, "settles"), self->settle);
}
