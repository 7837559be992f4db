/* Which cell of a raster each pixel of a picture shows. It goes from the pixel back to the raster, so that the edges of
 * a projection need no special care. Any thread. */

#pragma once

#include "geo/ali-transform.h"
#include "map/ali-raster-source.h"

/* Leads from the map's CRS to a raster's cells. It borrows what it points to. */
typedef struct
{
  AliRasterSource *source;
  const AliGrid *grid;
  AliTransform *transform; /* from the raster's CRS to the map's */
  AliAffine to_cells;
  double west; /* where a raster in degrees begins its turn around the globe, and otherwise NAN */
} AliLocator;

AliLocator ali_locator_make (AliRasterSource *source, const AliGrid *grid, const AliCrs *crs, AliTransform *transform);

/* In stored cells, perhaps outside the raster. Infinite where the map has no place: there the way back misses @position
 * by more than @tolerance, which may be infinite to spare that check. */
AliPoint ali_locator_find (const AliLocator *self, AliPoint position, double tolerance);

/* Pixels that may show some of one tile. */
typedef struct
{
  AliTileKey key;
  AliBox pixels;         /* whole ones; empty if the tile is needed only for the border of its neighbour */
  AliAffine to_cells;    /* from pixels to the cells of the tile's level, to within a third of a pixel */
  gboolean is_magnified; /* a pixel is no larger than a stored cell */
} AliPiece;

/* The AliPiece for a picture of @box, in the order of their keys. @metre is one in the map's units. */
GArray *ali_warp_plan (const AliLocator *locator, AliBox box, int width, int height, double metre);
