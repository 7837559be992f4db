/* Keeps one layer on the GPU, and draws it. */

#pragma once

#include "map/ali-map.h"
#include "render/ali-frame.h"
#include "render/ali-rasterizer.h"

/* What the painters of one renderer share. */
typedef struct
{
  AliMap *map;
  AliGl *gl;
  AliArena *arena;
  AliRasterizer *rasterizer;

  /* What to draw with, in place of the map's own. While the view or a symbol changes it may have fewer pixels. */
  AliCamera camera;
  gboolean is_moving;  /* a finer picture follows, so painters should be quick */
  double coarseness;   /* how many times as large its pixels are */
  double symbol_scale; /* the camera's pixels to one pixel of a symbol */
  AliFloor *floor;
  gsize *room_for_ids; /* in bytes */
} AliStudio;

/* For a painter to call before it draws. NULL in a flat view. */
static inline const AliFloor *
ali_studio_lay_floor (const AliStudio *self)
{
  if (!ali_camera_is_tilted (&self->camera))
    return NULL;
  ali_floor_update (self->floor, self->gl, ali_map_get_terrain (self->map), &self->camera, self->coarseness > 1);
  return self->floor;
}

typedef struct _AliPainter AliPainter;

struct _AliPainter
{
  const AliStudio *studio;
  AliLayer *layer;
  guint32 number;    /* what it writes to the ID framebuffer */
  AliChange pending; /* what has changed since the last prepare() */

  /* Takes in @pending, and gets ready to draw @region of the map's view, as far as it can by @deadline. */
  AliFrameState (*prepare) (AliPainter *self, AliRect region, gint64 deadline);
  void (*draw) (AliPainter *self, const AliPass *pass, AliRect region);
  void (*clear) (AliPainter *self);

  /* May be NULL. Whether @pending has a new look for which every feature has to be drawn again. */
  gboolean (*is_restyled) (const AliPainter *self);
};

/* Each copies @head, and fills in its functions. */
AliPainter *ali_cloud_painter_new (const AliPainter *head);
AliPainter *ali_feature_painter_new (const AliPainter *head);
AliPainter *ali_raster_painter_new (const AliPainter *head);
