/* A small sample of a symbol, for legends. This touches no OpenGL. */

#pragma once

#include <cairo.h>

#include "geo/ali-shape.h"
#include "map/ali-symbol.h"

/* Fills the box from (0, 0) to (@width, @height), in the pixels of symbols. What is too large for it is made smaller.
 */
void ali_swatch_draw (cairo_t *cr, const AliSymbol *symbol, AliFamily family, AliColor color, double width,
                      double height);
