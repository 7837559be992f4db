#pragma once

#include <cairo.h>

#include "map/ali-color.h"

static inline void
ali_cairo_set_ink (cairo_t *cr, AliColor color)
{
  cairo_set_source_rgb (cr, ali_color_channel (color, 0), ali_color_channel (color, 1), ali_color_channel (color, 2));
}
