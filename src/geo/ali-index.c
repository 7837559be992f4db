#include "geo/ali-index.h"

#include <stdlib.h>

#include "base/ali-parallel.h"
#include "base/ali-sort.h"

enum
{
  CHUNK_ROWS = 256,
  CHUNK_BYTES = 256 * 1024, /* of geometry, so that an edit beside a long coastline stays cheap */
  CURVE_BITS = 16,          /* on each axis */
  STEP_BITS = 4,            /* of those, how many one table lookup consumes */
};

/* A turn of the Hilbert curve is two bits: whether the axes are swapped, and whether both are mirrored. Each entry
 * holds the position along the curve within a 16 × 16 cell, and above that the turn for the cell inside. */
typedef guint16 CurveTable[4][1 << STEP_BITS][1 << STEP_BITS];

static guint16
trace_cell (guint turn, guint x, guint y)
{
  guint swapped = turn & 1, mirrored = turn >> 1, position = 0;

  for (gint bit = STEP_BITS - 1; bit >= 0; bit--)
    {
      guint right = ((swapped ? y : x) >> bit & 1) ^ mirrored;
      guint upper = ((swapped ? x : y) >> bit & 1) ^ mirrored;

      position = position << 2 | (3 * right ^ upper);
      if (!upper)
        {
          swapped ^= 1;
          mirrored ^= right;
        }
    }
  return (mirrored << 1 | swapped) << 8 | position;
}

static const CurveTable *
curve_table (void)
{
  static CurveTable table;
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      for (guint i = 0; i < sizeof table / sizeof (guint16); i++)
        table[i >> 8][i >> 4 & 15][i & 15] = trace_cell (i >> 8, i >> 4 & 15, i & 15);
      g_once_init_leave (&ready, 1);
    }
  return (const CurveTable *) &table;
}

static guint32
curve_position (const CurveTable *table, guint x, guint y)
{
  guint32 position = 0;
  guint turn = 0;

  for (gint shift = CURVE_BITS - STEP_BITS; shift >= 0; shift -= STEP_BITS)
    {
      guint16 entry = (*table)[turn][x >> shift & 15][y >> shift & 15];

      position = position << 8 | (entry & 255);
      turn = entry >> 8;
    }
  return position;
}

/* Fills @rows with those that have geometry, in order along the curve, and returns their number. */
static guint32
order_rows (const AliGeometryStore *store, guint32 *rows)
{
  const CurveTable *table = curve_table ();
  guint32 n_rows = ali_geometry_store_get_count (store), n_placed = 0;
  g_autofree guint64 *keys = g_new (guint64, n_rows);
  AliBox extent = ALI_BOX_EMPTY;
  double cells_per_unit;

  for (guint32 row = 0; row < n_rows; row++)
    extent = ali_box_union (extent, ali_geometry_store_get_box (store, row));
  cells_per_unit = ((1 << CURVE_BITS) - 1) / ali_box_size (extent);
  if (!isnormal (cells_per_unit))
    extent.x0 = extent.y0 = cells_per_unit = 0;

  for (guint32 row = 0; row < n_rows; row++)
    {
      AliBox box = ali_geometry_store_get_box (store, row);
      AliPoint center = ali_box_center (box);

      if (ali_box_is_empty (box))
        continue;
      keys[n_placed] = curve_position (table, (guint) ((center.x - extent.x0) * cells_per_unit),
                                       (guint) ((center.y - extent.y0) * cells_per_unit));
      rows[n_placed++] = row;
    }
  ali_sort_keys (keys, rows, n_placed);
  return n_placed;
}

typedef struct
{
  AliIndex *index;
  AliRowBoxFunc get_box;
  gconstpointer data;
} Measuring;

static void
measure_chunk (guint number, gpointer data)
{
  const Measuring *job = data;
  AliChunk *chunk = &job->index->chunks[number];
  AliBox box = ALI_BOX_EMPTY;

  for (guint32 i = 0; i < chunk->count; i++)
    box = ali_box_union (box, job->get_box (job->data, ali_index_row (job->index, chunk, i)));
  chunk->box = box;
}

static AliBox
stored_box (gconstpointer store, guint32 row)
{
  return ali_geometry_store_get_box (store, row);
}

static AliIndex *
index_new (GArray *chunks, guint32 *rows, AliRowBoxFunc get_box, gconstpointer data)
{
  AliIndex *self = g_new (AliIndex, 1);

  self->n_chunks = chunks->len;
  self->chunks = g_array_steal (chunks, NULL);
  self->rows = rows;
  ali_parallel_for (self->n_chunks, measure_chunk, &(Measuring){ self, get_box, data });
  return self;
}

AliIndex *
ali_index_new (const AliGeometryStore *store)
{
  guint32 n_rows = ali_geometry_store_get_count (store);
  guint32 *rows = g_new0 (guint32, n_rows + 1);
  guint32 n_placed = order_rows (store, rows);
  g_autofree guint16 *kilobytes = g_new0 (guint16, n_rows + 1);
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (AliChunk));

  /* A pass in file order, because looking sizes up in curve order would miss the cache on every row. */
  for (guint32 row = 0; row < n_rows; row++)
    {
      gsize size = ali_geometry_store_get (store, row).size;

      kilobytes[row] = MIN (size, CHUNK_BYTES) / 1024;
    }
  for (guint32 position = 0; position < n_placed;)
    {
      AliChunk chunk = { .first = position };

      for (guint total = 0; position < n_placed && chunk.count < CHUNK_ROWS && total < CHUNK_BYTES / 1024;
           chunk.count++)
        total += kilobytes[rows[position++]];
      g_array_append_val (chunks, chunk);
    }
  return index_new (chunks, rows, stored_box, store);
}

AliIndex *
ali_index_new_in_order (guint32 n_rows, guint32 rows_per_chunk, AliRowBoxFunc get_box, gconstpointer data)
{
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (AliChunk));

  for (guint32 first = 0; first < n_rows; first += rows_per_chunk)
    {
      AliChunk chunk = { .first = first, .count = MIN (rows_per_chunk, n_rows - first) };

      g_array_append_val (chunks, chunk);
    }
  return index_new (chunks, NULL, get_box, data);
}

void
ali_index_free (AliIndex *self)
{
  g_free (self->chunks);
  g_free (self->rows);
  g_free (self);
}

AliBox
ali_index_get_extent (const AliIndex *self)
{
  AliBox extent = ALI_BOX_EMPTY;

  for (guint32 i = 0; i < self->n_chunks; i++)
    extent = ali_box_union (extent, self->chunks[i].box);
  return extent;
}

void
ali_index_update (AliIndex *self, const AliGeometryStore *store, const guint32 *rows, guint32 n_rows, AliBox old_area)
{
  for (guint32 i = 0; i < self->n_chunks; i++)
    {
      AliChunk *chunk = &self->chunks[i];

      for (guint32 member = 0; member < chunk->count && ali_box_intersects (chunk->box, old_area); member++)
        {
          guint32 row = ali_index_row (self, chunk, member);

          if (bsearch (&row, rows, n_rows, sizeof row, ali_compare_rows) != NULL)
            {
              measure_chunk (i, &(Measuring){ self, stored_box, store });
              chunk->revision++;
              break;
            }
        }
    }
}
