#include "render/ali-target.h"

AliRect
ali_target_locate (const AliTarget *self, AliRect rect)
{
  int cell = MAX (self->cell, 1);

  if (ali_rect_is_empty (rect))
    return (AliRect){ 0 };
  rect = ali_rect_move (rect, -self->rect.x0, -self->rect.y0);
  return (AliRect){ rect.x0 / cell, rect.y0 / cell, (rect.x1 + cell - 1) / cell, (rect.y1 + cell - 1) / cell };
}

static void
provide (AliTarget *self, AliRect rect, int cell, gboolean has_depth)
{
  AliRect old = ali_target_locate (self, self->rect);
  int width = (rect.x1 - rect.x0 + cell - 1) / cell, height = (rect.y1 - rect.y0 + cell - 1) / cell;

  self->rect = rect;
  self->cell = cell;
  if (old.x1 == width && old.y1 == height && has_depth == (self->depth != 0))
    return;
  ali_gl_make_texture (&self->textures[ALI_TARGET_PICTURE], GL_RGBA8, width, height);
  ali_gl_make_texture (&self->textures[ALI_TARGET_IDENTITIES], GL_RG32UI, width, height);
  ali_gl_attach (&self->framebuffer, self->textures, G_N_ELEMENTS (self->textures));
  glDeleteTextures (1, &self->depth);
  self->depth = 0;
  if (has_depth)
    ali_gl_make_texture (&self->depth, GL_DEPTH_COMPONENT32F, width, height);
  glFramebufferTexture2D (GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, self->depth, 0);
}

void
ali_target_move (AliTarget *self, AliRect rect, gboolean has_depth)
{
  provide (self, rect, MAX (self->cell, 1), has_depth);
}

gboolean
ali_target_set_cell (AliTarget *self, int cell)
{
  gboolean changes = cell != self->cell;

  provide (self, self->rect, cell, self->depth != 0);
  return changes;
}

void
ali_target_release (AliTarget *self)
{
  glDeleteFramebuffers (1, &self->framebuffer);
  glDeleteTextures (G_N_ELEMENTS (self->textures), self->textures);
  glDeleteTextures (1, &self->depth);
}

void
ali_target_clear (AliTarget *self, AliRect rect)
{
  glBindFramebuffer (GL_FRAMEBUFFER, self->framebuffer);
  ali_gl_clear_ids (ALI_TARGET_IDENTITIES, ali_target_locate (self, rect));
  glEnable (GL_SCISSOR_TEST);
  glClearBufferfv (GL_COLOR, ALI_TARGET_PICTURE, (GLfloat[4]){ 0 });
  if (self->depth != 0)
    glClearBufferfv (GL_DEPTH, 0, (GLfloat[1]){ 0 });
  glDisable (GL_SCISSOR_TEST);
}

/* The picture has no background yet. So what it has is multiplied first, and then what it lacks is filled in. */
static void
multiply (const AliGl *gl, AliRect rect)
{
  glEnable (GL_BLEND);
  glBlendFuncSeparate (GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  ali_gl_draw (gl, rect, FALSE);
  glEnable (GL_BLEND);
  glBlendFunc (GL_ONE_MINUS_DST_ALPHA, GL_ONE);
  ali_gl_draw (gl, rect, FALSE);
  glDisable (GL_BLEND);
}

void
ali_target_draw (const AliPass *pass, const AliGl *gl, AliRect rect)
{
  glBindFramebuffer (GL_FRAMEBUFFER, pass->target->framebuffer);
  glUniform1ui (ali_gl_uniform (gl, "layer"), pass->layer);
  glUniform1f (ali_gl_uniform (gl, "opacity"), (float) pass->opacity);
  if (pass->target->depth != 0)
    glEnable (GL_DEPTH_TEST);
  glDepthFunc (GL_GEQUAL);
  if (pass->multiplies && !pass->clears)
    multiply (gl, ali_target_locate (pass->target, rect));
  else
    ali_gl_draw (gl, ali_target_locate (pass->target, rect), !pass->clears);
  glDisable (GL_DEPTH_TEST);
}

/* Four channels are what OpenGL ES promises to read. */
static void
read_pixels (AliTarget *self, guint attachment, AliRect rect, GLenum format, GLenum type, gpointer pixels)
{
  rect = ali_target_locate (self, rect);
  glBindFramebuffer (GL_FRAMEBUFFER, self->framebuffer);
  glReadBuffer (GL_COLOR_ATTACHMENT0 + attachment);
  glReadPixels (rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0, format, type, pixels);
}

void
ali_target_read_identities (AliTarget *self, AliRect rect, AliIdentity *identities)
{
  read_pixels (self, ALI_TARGET_IDENTITIES, rect, GL_RGBA_INTEGER, GL_UNSIGNED_INT, identities);
}

/* From the last pixel to the first, so that none is overwritten before it is read. */
static void
enlarge (guint32 *pixels, int width, int height, int cell)
{
  int n_columns = (width + cell - 1) / cell;

  for (gssize y = height - 1; y >= 0; y--)
    for (int x = width - 1; x >= 0; x--)
      pixels[y * width + x] = pixels[y / cell * n_columns + x / cell];
}

guint8 *
ali_target_read_picture (AliTarget *self)
{
  int width = self->rect.x1 - self->rect.x0, height = self->rect.y1 - self->rect.y0;
  gsize size = (gsize) width * height * 4;
  guint8 *pixels = g_malloc0 (size);

  read_pixels (self, ALI_TARGET_PICTURE, self->rect, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  if (self->cell > 1)
    enlarge ((guint32 *) pixels, width, height, self->cell);
  for (gsize i = 0; i < size; i++)
    pixels[i] = MIN (pixels[i] + 255 - pixels[i | 3], 255);
  return pixels;
}
