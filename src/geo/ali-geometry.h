/* Operations on whole geometries. Each returns new bytes and leaves its input alone. Any thread. */

#pragma once

#include "geo/ali-space.h"
#include "geo/ali-wkb.h"

/* Finds the box around the shape, arcs included. */
AliWkbTraits ali_geometry_measure (AliWkb wkb, AliBox *box);

/* Widens @heights to each Z of @wkb, which must not be malformed. */
void ali_geometry_add_heights (AliWkb wkb, AliHeights *heights);

/* Whether it has real arcs, and not just a type that could. */
gboolean ali_geometry_has_arcs (AliWkb wkb);

/* Rewrites any WKB that GDAL reads in our dialect. Returns NULL if it is not WKB. */
GBytes *ali_geometry_normalize (AliWkb wkb);

/* Replaces arcs by short straight segments, for display and hit tests. Returns NULL if GDAL cannot. */
GBytes *ali_geometry_straighten (AliWkb wkb);

typedef AliPoint (*AliVertexFunc) (AliPoint vertex, gpointer data);

/* Puts each vertex where @func says, and keeps its Z and M. Returns NULL if none moved. */
GBytes *ali_geometry_move_vertices (AliWkb wkb, AliVertexFunc func, gpointer data);
