/* Groups a layer's rows into chunks of neighbours. Chunks are the unit of culling, of upload and of search. */

#pragma once

#include "geo/ali-geometry-store.h"

typedef struct
{
  AliBox box;
  guint32 first, count; /* positions in the index, not rows */
  guint32 revision;     /* goes up whenever one of its geometries changes */
} AliChunk;

typedef struct
{
  AliChunk *chunks;
  guint32 n_chunks;
  guint32 *rows;     /* by position */
  gboolean has_gaps; /* some rows in chunks may have lost their geometry */
  GArray *homes;     /* by row, for a store: the number of its chunk plus one, or 0 */
} AliIndex;

/* Orders the rows along a Hilbert curve. A row joins a chunk when it first has a geometry. Any thread. */
AliIndex *ali_index_new (const AliGeometryStore *store);

void ali_index_free (AliIndex *self);

AliBox ali_index_get_extent (const AliIndex *self);

/* Follows a change of geometry in @rows, which may be new to the store. Chunks keep their numbers. */
void ali_index_update (AliIndex *self, const AliGeometryStore *store, const guint32 *rows, guint32 n_rows);

static inline guint32
ali_index_row (const AliIndex *self, const AliChunk *chunk, guint32 member)
{
  return self->rows[chunk->first + member];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliIndex, ali_index_free)
