/* Tells, for millions of points, which come near the geometries of a store. It asks GEOS once for each cell of a grid,
 * and for single points only in the cells that a border crosses. It serves the thread that made it. */

#pragma once

#include "geo/ali-geometry-store.h"

typedef struct _AliSieve AliSieve;

/* The last two are as ali_join_reaches() has them. Borrows @store. */
AliSieve *ali_sieve_new (const AliGeometryStore *store, double distance, gboolean inside);
void ali_sieve_free (AliSieve *self);

/* Whether any point in @box may pass. */
gboolean ali_sieve_meets (AliSieve *self, AliBox box);
gboolean ali_sieve_passes (AliSieve *self, AliPoint point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSieve, ali_sieve_free)
