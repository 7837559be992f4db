/* Changes to a shape's vertices, made in place. Any thread. */

#pragma once

#include "geo/ali-shape.h"

void ali_shape_reverse (AliShape *self);

/* Makes a vertex of each of @places that lies on a straight segment. Returns whether there were any. */
gboolean ali_shape_add_nodes (AliShape *self, const AliCoordSet *places);

/* Puts a vertex at @at into each straight segment between @a and @b. It gets the Z and M that the segment has @share of
 * the way from @a. Returns whether there were any. */
gboolean ali_shape_insert_vertex (AliShape *self, AliPoint a, AliPoint b, double share, AliPoint at);

/* Whether that segment belongs to a TRIANGLE, which takes no vertex. */
gboolean ali_shape_has_triangle_side (const AliShape *self, AliPoint a, AliPoint b);

gboolean ali_shape_has_any_vertex (const AliShape *self, const AliCoordSet *places);

/* Makes a closed path begin at its vertex @first. */
void ali_loop_start_at (AliShape *loop, guint first);

/* A ring or line that is left with too few goes as a whole. Returns whether there were any. Arcs stay as they are, and
 * so do the parts of a compound curve that would lose an end. */
gboolean ali_shape_remove_vertices (AliShape *self, const AliCoordSet *places);

/* @self is @before with some vertices moved. Makes one of each two that a straight segment joined and that now meet:
 * the one that stood still, if any. Returns FALSE if that leaves a path too few. */
gboolean ali_shape_fuse_vertices (AliShape *self, AliWkb before);

/* Wherever a line runs through all the vertices of @old, either way, it runs through those of @fresh instead. Both have
 * the same ends. Returns whether any did. */
gboolean ali_shape_replace_stretch (AliShape *self, const GArray *old, const GArray *fresh);

/* Fills in each unknown Z and M of a vertex that lies on @source, which gets a vertex there. */
void ali_shape_take_ordinates (AliShape *self, AliShape *source);

/* Works out each unknown Z and M from the known ones before and after it in its path. */
void ali_shape_interpolate (AliShape *self);

/* The same, and a path that has none at all takes those that are nearest in @source. */
void ali_shape_complete (AliShape *self, const AliShape *source);

/* Gives a flat shape, made by GEOS from @source, the Z and M that @source has at the same places, and makes its rings
 * turn the same way. */
void ali_shape_drape (AliShape *self, const AliShape *source);

/* Twice the area of a closed path, positive if it turns left. */
double ali_ring_get_turn (const AliShape *ring);
