#pragma once

#include "app/ali-canvas.h"

constexpr int ALI_PICK_MAX_HITS = 50;

/* The AliHit of all that a click on @pixel finds. The top layer comes first; within a layer, what is drawn at that
 * pixel, then nearer before farther and upper before lower. */
GArray *ali_pick (AliMap *map, AliCanvas *canvas, AliPoint pixel, GError **error);

static inline AliPoint
ali_pixel_center (AliPoint pixel)
{
  return (AliPoint) { floor (pixel.x) + 0.5, floor (pixel.y) + 0.5 };
}
