/* Which edges two shapes have in common, once both have a vertex wherever they meet. An edge is known by its middle,
 * which is the same from either end. Any thread. */

#pragma once

#include "geo/ali-shape.h"

AliCoordSet *ali_edges_new (const AliShape *shape);

/* Whether @edges has the one that begins at vertex @index of @path. */
gboolean ali_edges_have (const AliCoordSet *edges, const AliShape *path, guint index);

/* The length of those edges of @shape that are in @edges. */
double ali_edges_measure_shared (const AliCoordSet *edges, const AliShape *shape);
