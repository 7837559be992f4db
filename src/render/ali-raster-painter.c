#include "render/ali-painter.h"

#include <float.h>

#include "map/ali-raster-layer.h"

typedef struct
{
  AliPainter head;
  GLuint textures[ALI_RASTER_MAX_IMAGES];
  GBytes *uploaded[ALI_RASTER_MAX_IMAGES];
} RasterPainter;

static void
upload (RasterPainter *self, guint number, const AliImage *image)
{
  if ((image != NULL ? image->pixels : NULL) == self->uploaded[number])
    return;
  g_clear_pointer (&self->uploaded[number], g_bytes_unref);
  if (image == NULL)
    {
      ali_gl_make_texture (&self->textures[number], GL_RGBA8, 1, 1);
      return;
    }
  self->uploaded[number] = g_bytes_ref (image->pixels);
  ali_gl_make_texture (&self->textures[number], image->is_float ? GL_RGBA32F : GL_RGBA8, image->width, image->height);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, image->width, image->height, GL_RGBA,
                   image->is_float ? GL_FLOAT : GL_UNSIGNED_BYTE, g_bytes_get_data (image->pixels, NULL));
}

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  AliRasterLayer *layer = ALI_RASTER_LAYER (painter->layer);
  const AliStudio *studio = painter->studio;
  /* Reading would take the processor from a moving view, which can do with the images that there are. */
  gboolean is_current = (studio->is_moving && ali_raster_layer_get_image (layer, 0) != NULL) ||
                        ali_raster_layer_request_view (layer, studio->map, &studio->camera);

  for (guint i = 0; i < ALI_RASTER_MAX_IMAGES; i++)
    upload ((RasterPainter *) painter, i, ali_raster_layer_get_image (layer, i));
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
use_image (RasterPainter *self, guint number, AliProgram program, AliPoint corner, AliPoint size)
{
  AliRasterLayer *layer = ALI_RASTER_LAYER (self->head.layer);
  gboolean is_float = ali_raster_layer_get_image (layer, number)->is_float;
  const AliStretch *stretch = ali_raster_layer_get_stretch (layer);
  AliGl *gl = self->head.studio->gl;

  ali_gl_use (gl, program);
  ali_gl_bind_texture (0, self->textures[number]);
  glUniform4f (ali_gl_uniform (gl, "placement"), (float) corner.x, (float) corner.y, (float) size.x, (float) size.y);
  set_limits (ali_gl_uniform (gl, "low"), stretch->low, is_float);
  set_limits (ali_gl_uniform (gl, "high"), stretch->high, is_float);
  glUniform1f (ali_gl_uniform (gl, "opaque"), is_float ? 255 : 1);
  glUniform1i (ali_gl_uniform (gl, "is_grey"), stretch->is_grey);
}

/* Leaves out @hole, which is in the map's CRS like @box. */
static void
drape_image (RasterPainter *self, guint number, AliBox box, AliBox hole, const AliPass *pass, AliRect region)
{
  const AliStudio *studio = self->head.studio;
  const AliFloor *floor = ali_studio_lay_floor (studio);
  AliPoint corner = { box.x0, box.y1 }, size = { box.x1 - box.x0, box.y0 - box.y1 };
  double factor = 1 / studio->camera.pixel_size;
  AliSight sight;

  if (!ali_camera_sees_box (&studio->camera, box, ali_terrain_get_heights (floor->terrain, box),
                            ali_rect_to_box (region), &sight))
    return;
  use_image (self, number, ALI_PROGRAM_DRAPED_IMAGE,
             ali_point_times (ali_point_minus (corner, studio->camera.center), factor), ali_point_times (size, factor));
  if (ali_box_is_empty (hole))
    glUniform4f (ali_gl_uniform (studio->gl, "hole"), -1, -1, -1, -1);
  else
    glUniform4f (ali_gl_uniform (studio->gl, "hole"), (float) ((hole.x0 - corner.x) / size.x),
                 (float) ((hole.y1 - corner.y) / size.y), (float) ((hole.x1 - corner.x) / size.x),
                 (float) ((hole.y0 - corner.y) / size.y));
  ali_floor_draw (floor, pass, studio->gl, ali_rect_touched (region, sight.pixels));
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  RasterPainter *self = (RasterPainter *) painter;
  const AliCamera *camera = &painter->studio->camera;
  AliBox drawn = ALI_BOX_EMPTY;

  for (guint i = 0; i < ALI_RASTER_MAX_IMAGES && self->uploaded[i] != NULL; i++)
    {
      AliBox box = ali_raster_layer_get_image (ALI_RASTER_LAYER (painter->layer), i)->box;
      AliBox pixels = ali_camera_box_to_pixels (camera, box);

      if (ali_camera_is_tilted (camera))
        drape_image (self, i, box, drawn, pass, region);
      else if (i + 1 == ALI_RASTER_MAX_IMAGES || self->uploaded[i + 1] == NULL)
        {
          use_image (self, i, ALI_PROGRAM_IMAGE,
                     (AliPoint){ pixels.x0 - pass->target->rect.x0, pixels.y0 - pass->target->rect.y0 },
                     (AliPoint){ pixels.x1 - pixels.x0, pixels.y1 - pixels.y0 });
          ali_target_draw (pass, painter->studio->gl, ali_rect_touched (region, pixels));
        }
      drawn = box;
    }
}

static void
clear (AliPainter *painter)
{
  RasterPainter *self = (RasterPainter *) painter;

  glDeleteTextures (ALI_RASTER_MAX_IMAGES, self->textures);
  for (guint i = 0; i < ALI_RASTER_MAX_IMAGES; i++)
    g_bytes_unref (self->uploaded[i]);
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
