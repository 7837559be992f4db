/* What GEOS works out for shapes. Each result is a collection of single members, and may be empty. Arcs come out as
 * short segments. Unless a function says that its result is flat, that has the Z and M of the first argument.
 * Any thread. */

#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-shape.h"

/* Says why the geometry is not valid by the OGC's rules, and where, or returns NULL if it is. Free with g_free(). */
char *ali_find_fault (AliWkb wkb, AliPoint *place);

/* Fails unless @self is made of valid polygons. */
gboolean ali_shape_check_area (const AliShape *self, GError **error);

AliShape *ali_shape_repair (const AliShape *self, GError **error);
AliShape *ali_shape_subtract (const AliShape *self, const AliShape *other, GError **error);

/* Unites the members. The second also makes one of lines that meet end to end, and leaves those that cross whole. */
AliShape *ali_shape_unite (const AliShape *self, GError **error);
AliShape *ali_shape_dissolve (const AliShape *self, GError **error);

/* @distance is a length of the AliPlane of @crs, which may be NULL. */
AliShape *ali_shape_buffer (const AliShape *self, const AliCrs *crs, double distance, GError **error);

/* The flat lines between the places where the given ones meet or fork, with vertices left out where that strays by at
 * most @tolerance and makes no lines cross. */
AliShape *ali_shape_simplify_network (const AliShape *self, double tolerance, GError **error);

/* The flat polygons into which all the lines and rings of @self cut the plane. */
AliShape *ali_shape_find_cells (const AliShape *self, GError **error);

/* Where the lines and rings of both meet. Of a stretch that they share, its vertices. */
AliCoordSet *ali_shape_find_crossings (const AliShape *self, const AliShape *other, GError **error);

/* A point well inside a polygon, or on a line. */
AliPoint ali_shape_find_inner_point (const AliShape *self);

/* Whether one of its polygons, which have to be straight, holds @point. */
gboolean ali_shape_contains (const AliShape *self, AliPoint point);

/* In the plane: the area of a shape that has any, or else its length. */
double ali_shape_get_size (const AliShape *self);

/* The position of the first with the greatest size. */
guint ali_shapes_find_largest (const GPtrArray *shapes);
