/* The tiles of one raster and one recipe, which workers read on demand. All stores share a budget of memory, within
 * which they keep the tiles that were wanted last. Main thread only. */

#pragma once

#include "map/ali-tile.h"

typedef struct _AliTileStore AliTileStore;

typedef struct
{
  AliTileKey key;
  gpointer cells; /* NULL if none has data */
  GError *error;  /* if it could not be read */
} AliTile;

/* Some tiles have arrived. @error is that of one which failed, or NULL. */
typedef void (*AliTilesFunc) (gpointer owner, const GError *error);

AliTileStore *ali_tile_store_new (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe,
                                  GCancellable *cancellable, AliTilesFunc arrived, gpointer owner);

/* Does not wait for the workers. */
void ali_tile_store_free (AliTileStore *self);

/* Reads those of @keys that are missing, in their order, in place of what was wanted before. Returns whether none is.
 * If it @retries, so are those that failed a while ago. */
gboolean ali_tile_store_want (AliTileStore *self, const GArray *keys, gboolean retries);

/* NULL if it is missing. Valid until the main loop runs, or more tiles are wanted. */
const AliTile *ali_tile_store_find (AliTileStore *self, AliTileKey key);
