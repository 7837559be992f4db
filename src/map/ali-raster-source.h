/* How a raster layer reaches its cells: a tile at a time, from a pyramid of levels. Level 0 has the stored cells, and
 * each further one covers the same area with half as many each way, rounded up, as GDAL's overviews do. */

#pragma once

#include <gio/gio.h>

#include "geo/ali-box.h"

constexpr int ALI_TILE_SIDE = 256;
constexpr gsize ALI_TILE_CELLS = (gsize) ALI_TILE_SIDE * ALI_TILE_SIDE;

typedef struct
{
  int level, x, y;
} AliTileKey;

/* What is known of a raster before any cell is read. What this points to belongs to the source. */
typedef struct
{
  int width, height;
  AliAffine from_cells; /* to the raster's CRS; only roughly, if the source has find_cell() */

  guint n_bands;
  guint color_bands[3];   /* red, green and blue, from 0; all the same if the file has no colours */
  gboolean is_bytes;      /* every band is */
  gboolean is_signed;     /* the first band is, as heights are and pictures are not */
  gboolean has_alpha;     /* or a mask */
  const guint32 *palette; /* 0xAARRGGBB for each value of the first band, or NULL */
  guint n_palette;

  gboolean has_overviews; /* so coarse tiles are cheap */
  guint n_readers;        /* how many threads should read at once */

  const char *server;      /* the host that the tiles come from, or NULL for a file */
  const char *attribution; /* that has to show with it, or NULL */
} AliGrid;

typedef struct
{
  AliTileKey key;
  const guint *bands; /* from 0 */
  guint n_bands;
  gboolean averages; /* or else a coarse cell is one of the finer ones */

  /* For the answer, in rows of ALI_TILE_SIDE. What lies beyond the raster's edge is left alone. */
  double *planes; /* ALI_TILE_CELLS for each band, with NAN for no data */
  guint8 *alpha;  /* as many, if the grid has it */
} AliTileRequest;

#define ALI_TYPE_RASTER_SOURCE (ali_raster_source_get_type ())
G_DECLARE_INTERFACE (AliRasterSource, ali_raster_source, ALI, RASTER_SOURCE, GObject)

/* Any thread, and several at once. */
struct _AliRasterSourceInterface
{
  GTypeInterface parent_iface;

  gboolean (*read_tile) (AliRasterSource *self, const AliTileRequest *request, GCancellable *cancellable,
                         GError **error);

  /* Optional: the stored AliValue of each band, or NULL where there is no data. */
  GArray *(*read_cell) (AliRasterSource *self, int column, int row);

  /* Optional: from the raster's CRS to its cells. Returns FALSE if the grid's affine map is exact. */
  gboolean (*find_cell) (AliRasterSource *self, AliPoint *position);
};

static inline int
ali_level_count_cells (int n_stored, int level)
{
  return ((n_stored - 1) >> level) + 1;
}

/* The first at which one tile holds everything. */
int ali_grid_get_top_level (const AliGrid *self);

/* The cells of @level in one stored cell, along each axis. */
AliPoint ali_grid_get_scale (const AliGrid *self, int level);

/* How many columns and rows of the tile are in the raster. Returns whether there are any. */
gboolean ali_grid_measure_tile (const AliGrid *self, AliTileKey key, int *width, int *height);

guint ali_tile_key_hash (gconstpointer key);
gboolean ali_tile_key_equal (gconstpointer a, gconstpointer b);

/* The coarser first, and then row by row. */
int ali_tile_key_compare (gconstpointer a, gconstpointer b);

/* The tile @steps levels up that holds this one, to within a cell. */
static inline AliTileKey
ali_tile_key_above (AliTileKey key, int steps)
{
  return (AliTileKey) { key.level + steps, key.x >> steps, key.y >> steps };
}
