/* The corners of regular figures, in the coordinates of a CRS that may be NULL. Each is an array of AliPoint that does
 * not repeat the first. Any thread. */

#pragma once

#include "geo/ali-ground.h"

/* From @a to @b, and then as far to the side as @c is. */
GArray *ali_figure_rectangle (const AliCrs *crs, AliPoint a, AliPoint b, AliPoint c);

/* With its sides along the axes. */
GArray *ali_figure_box (AliPoint a, AliPoint b);

/* Its first corner is @rim. */
GArray *ali_figure_circle (const AliCrs *crs, AliPoint center, AliPoint rim);
