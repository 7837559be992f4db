#include "render/ali-floor.h"

/* As in shaders/common.glsl. */
constexpr guint NODES_UNIT = 6;
constexpr guint NEARNESS_UNIT = 7;

/* What lies on the ground covers the points that are no higher above it than these together: metres, a share of the
 * terrain's spacing, and pixels. The terrain follows the lowest points, and misses what is finer than its grid. */
constexpr double COVERED_METRES = 0.5;
constexpr double COVERED_SHARE = 0.2;
constexpr double COVERED_PIXELS = 1.5;

static void
draw_relief (AliFloor *self, AliGl *gl, int stride)
{
  int n_cells = (ALI_TERRAIN_SIDE - 2) / stride + 1;
  const AliCamera *camera = &self->camera;
  AliAffine to_map = ali_affine_invert (&self->terrain->to_grid);
  AliPoint middle = ali_affine_apply (&self->terrain->to_grid, camera->center);
  AliXyz origin = { round (CLAMP (middle.x, 0, ALI_TERRAIN_SIDE)), round (CLAMP (middle.y, 0, ALI_TERRAIN_SIDE)),
                    ali_floor_get_datum (self) };
  AliProjection projection = ali_camera_get_projection_from (camera, &to_map, 1, origin);
  float matrix[16];

  ali_projection_to_floats (&projection, matrix);
  ali_gl_use (gl, ALI_PROGRAM_RELIEF);
  ali_gl_bind_texture (NODES_UNIT, self->nodes);
  glUniformMatrix4fv (ali_gl_uniform (gl, "projection"), 1, GL_FALSE, matrix);
  glUniform3f (ali_gl_uniform (gl, "origin"), (float) origin.x, (float) origin.y, (float) origin.z);
  glUniform2f (ali_gl_uniform (gl, "size"), (float) camera->width, (float) camera->height);
  glUniform1i (ali_gl_uniform (gl, "stride"), stride);
  glUniform1i (ali_gl_uniform (gl, "n_cells"), n_cells);
  glViewport (0, 0, camera->width, camera->height);
  glEnable (GL_DEPTH_TEST);
  glDepthFunc (GL_GEQUAL);
  glBindVertexArray (gl->vertex_array);
  glDrawArrays (GL_TRIANGLES, 0, 6 * n_cells * n_cells);
  glDisable (GL_DEPTH_TEST);
}

void
ali_floor_update (AliFloor *self, AliGl *gl, AliTerrain *terrain, const AliCamera *camera, gboolean is_coarse)
{
  gboolean is_new = terrain != self->terrain;

  if (!is_new && ali_camera_equal (camera, &self->camera))
    return;
  if (is_new)
    {
      g_clear_pointer (&self->terrain, ali_terrain_unref);
      self->terrain = ali_terrain_ref (terrain);
      ali_gl_make_texture (&self->nodes, GL_R32F, ALI_TERRAIN_SIDE, ALI_TERRAIN_SIDE);
      glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, ALI_TERRAIN_SIDE, ALI_TERRAIN_SIDE, GL_RED, GL_FLOAT, terrain->nodes);
    }
  if (is_new || camera->width != self->camera.width || camera->height != self->camera.height)
    ali_gl_make_texture (&self->nearness, GL_DEPTH_COMPONENT32F, terrain->has_relief ? camera->width : 1,
                         terrain->has_relief ? camera->height : 1);
  self->camera = *camera;
  ali_gl_attach (&self->framebuffer, NULL, 0);
  glFramebufferTexture2D (GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, self->nearness, 0);
  glClearBufferfv (GL_DEPTH, 0, (GLfloat[1]){ 0 });
  if (terrain->has_relief)
    draw_relief (self, gl, is_coarse ? 2 : 1);
}

void
ali_floor_release (AliFloor *self)
{
  g_clear_pointer (&self->terrain, ali_terrain_unref);
  glDeleteTextures (1, &self->nodes);
  glDeleteTextures (1, &self->nearness);
  glDeleteFramebuffers (1, &self->framebuffer);
}

void
ali_floor_bind (const AliFloor *self, const AliGl *gl)
{
  const AliTerrain *terrain = self->terrain;
  AliCamera camera = self->camera;
  double pixel_metres = camera.pixel_size / camera.units_per_metre;
  AliXyz eye, rays[3];
  float matrix[9];

  /* Around a target at 0, and in its pixels, so that floats are enough. */
  camera.center = (AliPoint){ 0, 0 };
  camera.elevation = 0;
  camera.pixel_size = camera.units_per_metre = 1;
  eye = ali_camera_unproject (&camera, (AliPoint){ 0, 0 }, 0);
  for (guint i = 0; i < 3; i++)
    rays[i] = ali_camera_unproject (&camera, (AliPoint){ i == 0, i == 1 }, 1);
  for (gsize i = 0; i < 3; i++)
    {
      AliXyz from = i < 2 ? rays[2] : eye;

      matrix[3 * i] = (float) (rays[i].x - from.x);
      matrix[3 * i + 1] = (float) (rays[i].y - from.y);
      matrix[3 * i + 2] = (float) (rays[i].z - from.z);
    }
  ali_gl_bind_texture (NODES_UNIT, self->nodes);
  ali_gl_bind_texture (NEARNESS_UNIT, self->nearness);
  glUniformMatrix3fv (ali_gl_uniform (gl, "rays"), 1, GL_FALSE, matrix);
  glUniform3f (ali_gl_uniform (gl, "eye"), (float) eye.x, (float) eye.y,
               (float) (eye.z + (self->camera.elevation - terrain->level) / pixel_metres));
  glUniform1f (ali_gl_uniform (gl, "covered"),
               (float) (COVERED_PIXELS +
                        (terrain->has_relief ? COVERED_METRES + COVERED_SHARE * terrain->spacing : 0) / pixel_metres));
  glUniform1i (ali_gl_uniform (gl, "has_relief"), terrain->has_relief);
  glUniform1f (ali_gl_uniform (gl, "level"), (float) terrain->level);
  glUniform1f (ali_gl_uniform (gl, "datum"), ali_floor_get_datum (self));
}

void
ali_floor_draw (const AliFloor *self, const AliPass *pass, const AliGl *gl, AliRect rect)
{
  ali_floor_bind (self, gl);
  glUniform2i (ali_gl_uniform (gl, "target_corner"), pass->target->rect.x0, pass->target->rect.y0);
  glDepthMask (GL_FALSE);
  ali_target_draw (pass, gl, rect);
  glDepthMask (GL_TRUE);
}
