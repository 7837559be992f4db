#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-shape.h"

/* Moves vertices so that the edges that run nearly along or across the shape's main direction do so exactly. A shape
 * with arcs stays as it is. @crs may be NULL. Any thread. */
void ali_shape_square (AliShape *self, const AliCrs *crs);
