#include "render/ali-painter.h"

#include <float.h>

#include "map/ali-raster-layer.h"

typedef struct
{
  AliPainter head;
  GLuint texture;
  GBytes *uploaded;
} RasterPainter;

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  RasterPainter *self = (RasterPainter *) painter;
  AliRasterLayer *layer = ALI_RASTER_LAYER (painter->layer);
  AliMap *map = painter->studio->map;
  gboolean is_current = ali_raster_layer_request_view (layer, ali_map_get_crs (map), &painter->studio->camera);
  const AliImage *image = ali_raster_layer_get_image (layer);

  if (image != NULL && image->pixels != self->uploaded)
    {
      g_bytes_unref (self->uploaded);
      self->uploaded = g_bytes_ref (image->pixels);
      ali_gl_make_texture (&self->texture, image->is_float ? GL_RGBA32F : GL_RGBA8, image->width, image->height);
      glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA,
                       image->is_float ? GL_FLOAT : GL_UNSIGNED_BYTE, g_bytes_get_data (image->pixels, NULL));
    }
  return is_current || ali_layer_get_state (painter->layer) == ALI_LAYER_FAILED ? ALI_FRAME_COMPLETE
                                                                                : ALI_FRAME_WAITING;
}

/* A shader reads bytes as shares of 255. */
static void
set_limits (GLint uniform, const double limits[3], gboolean is_float)
{
  float values[3];

  for (guint i = 0; i < 3; i++)
    values[i] = (float) CLAMP (limits[i] / (is_float ? 1 : 255), -FLT_MAX / 2, FLT_MAX / 2);
  glUniform3fv (uniform, 1, values);
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  RasterPainter *self = (RasterPainter *) painter;
  const AliImage *image = ali_raster_layer_get_image (ALI_RASTER_LAYER (painter->layer));
  const AliStretch *stretch = ali_raster_layer_get_stretch (ALI_RASTER_LAYER (painter->layer));
  AliGl *gl = painter->studio->gl;
  AliBox box;

  if (image == NULL)
    return;
  box = ali_camera_box_to_pixels (&painter->studio->camera, image->box);
  ali_gl_use (gl, ALI_PROGRAM_IMAGE);
  ali_gl_bind_texture (0, self->texture);
  glUniform4f (ali_gl_uniform (gl, "placement"), (float) (box.x0 - pass->target->rect.x0),
               (float) (box.y0 - pass->target->rect.y0), (float) (box.x1 - box.x0), (float) (box.y1 - box.y0));
  set_limits (ali_gl_uniform (gl, "low"), stretch->low, image->is_float);
  set_limits (ali_gl_uniform (gl, "high"), stretch->high, image->is_float);
  glUniform1f (ali_gl_uniform (gl, "opaque"), image->is_float ? 255 : 1);
  glUniform1i (ali_gl_uniform (gl, "is_grey"), stretch->is_grey);
  ali_target_draw (pass, gl, ali_rect_touched (region, box));
}

static void
clear (AliPainter *painter)
{
  RasterPainter *self = (RasterPainter *) painter;

  glDeleteTextures (1, &self->texture);
  g_bytes_unref (self->uploaded);
}

AliPainter *
ali_raster_painter_new (const AliPainter *head)
{
  RasterPainter *self = g_new (RasterPainter, 1);

  *self = (RasterPainter){ *head };
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  return &self->head;
}
