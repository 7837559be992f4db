/* Lengths, bearings and areas as they are on the Earth. Any thread. */

#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-outline.h"
#include "geo/ali-shape.h"

/* Flat coordinates around one place, in which lengths can be typed and circles are round. In a projected system they
 * are its own. In a geographic one they are metres east and north, true in length and bearing from that place. */
typedef struct
{
  const AliCrs *crs; /* may be NULL */
  AliPoint origin;
} AliPlane;

AliPoint ali_plane_flatten (const AliPlane *self, AliPoint point);
AliPoint ali_plane_restore (const AliPlane *self, AliPoint flat);

/* The same for each vertex. */
void ali_shape_flatten (AliShape *shape, const AliPlane *plane);
void ali_shape_restore (AliShape *shape, const AliPlane *plane);

/* In degrees clockwise from north, from 0 to below 360. */
double ali_step_get_bearing (AliPoint step);

/* Exact at the multiples of a right angle. */
AliPoint ali_step_from_bearing (double bearing, double length);

typedef struct
{
  double length; /* of lines and rings */
  double area;
} AliMeasure;

/* In metres on the system's ellipsoid, along the shortest way between vertices. Without one, in the plane. */
AliMeasure ali_measure_on_ground (const AliCrs *crs, const AliOutline *outline);

/* For people to read, such as "1.25 km" or "612.4 m²". @unit is NULL for none. Free with g_free(). */
char *ali_format_length (double length, const char *unit);
char *ali_format_area (double area, const char *unit);
