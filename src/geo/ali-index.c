#include "geo/ali-index.h"

#include "base/ali-bitset.h"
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

/* Leaves in @rows those that have geometry, in order along the curve, and returns their number. */
static guint32
order_rows (const AliGeometryStore *store, guint32 *rows, guint32 n_rows)
{
  const CurveTable *table = curve_table ();
  g_autofree guint64 *keys = g_new (guint64, n_rows);
  AliBox extent = ALI_BOX_EMPTY;
  guint32 n_placed = 0;
  double cells_per_unit;

  for (guint32 i = 0; i < n_rows; i++)
    extent = ali_box_union (extent, ali_geometry_store_get_box (store, rows[i]));
  cells_per_unit = ((1 << CURVE_BITS) - 1) / ali_box_size (extent);
  if (!isnormal (cells_per_unit))
    extent.x0 = extent.y0 = cells_per_unit = 0;

  for (guint32 i = 0; i < n_rows; i++)
    {
      AliBox box = ali_geometry_store_get_box (store, rows[i]);
      AliPoint center = ali_box_center (box);

      if (ali_box_is_empty (box))
        continue;
      keys[n_placed] = curve_position (table, (guint) ((center.x - extent.x0) * cells_per_unit),
                                       (guint) ((center.y - extent.y0) * cells_per_unit));
      rows[n_placed++] = rows[i];
    }
  ali_sort_keys (keys, rows, n_placed);
  return n_placed;
}

typedef struct
{
  AliIndex *index;
  const AliGeometryStore *store;
} Measuring;

static void
measure_chunk (guint number, gpointer data)
{
  const Measuring *job = data;
  AliChunk *chunk = &job->index->chunks[number];
  AliBox box = ALI_BOX_EMPTY;

  for (guint32 i = 0; i < chunk->count; i++)
    box = ali_box_union (box, ali_geometry_store_get_box (job->store, ali_index_row (job->index, chunk, i)));
  chunk->box = box;
}

static AliIndex *
index_new (GArray *chunks, guint32 *rows, const AliGeometryStore *store)
{
  AliIndex *self = g_new0 (AliIndex, 1);

  self->n_chunks = chunks->len;
  self->chunks = g_array_steal (chunks, NULL);
  self->rows = rows;
  ali_parallel_for (self->n_chunks, measure_chunk, &(Measuring){ self, store });
  return self;
}

static guint
count_kilobytes (const AliGeometryStore *store, guint32 row)
{
  gsize size = ali_geometry_store_get (store, row).size;

  return MIN (size, CHUNK_BYTES) / 1024;
}

AliIndex *
ali_index_new (const AliGeometryStore *store)
{
  guint32 n_rows = ali_geometry_store_get_count (store), n_placed;
  guint32 *rows = g_new0 (guint32, n_rows + 1);
  GArray *homes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), n_rows);
  g_autofree guint16 *kilobytes = g_new0 (guint16, n_rows + 1);
  g_autoptr (GArray) chunks = g_array_new (FALSE, FALSE, sizeof (AliChunk));
  AliIndex *self;

  /* A pass in file order, because looking sizes up in curve order would miss the cache on every row. */
  for (guint32 row = 0; row < n_rows; row++)
    {
      rows[row] = row;
      kilobytes[row] = count_kilobytes (store, row);
    }
  n_placed = order_rows (store, rows, n_rows);
  for (guint32 position = 0; position < n_placed;)
    {
      AliChunk chunk = { .first = position };

      for (guint total = 0; position < n_placed && chunk.count < CHUNK_ROWS && total < CHUNK_BYTES / 1024;
           chunk.count++)
        {
          g_array_index (homes, guint32, rows[position]) = chunks->len + 1;
          total += kilobytes[rows[position++]];
        }
      g_array_append_val (chunks, chunk);
    }
  self = index_new (chunks, rows, store);
  self->homes = homes;
  return self;
}

void
ali_index_free (AliIndex *self)
{
  g_free (self->chunks);
  g_free (self->rows);
  g_clear_pointer (&self->homes, g_array_unref);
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

/* Adds @rows to the last chunk while that has room, and then to new ones. */
static void
place_rows (AliIndex *self, const AliGeometryStore *store, const guint32 *rows, guint32 n_rows)
{
  AliChunk *last = self->n_chunks > 0 ? &self->chunks[self->n_chunks - 1] : NULL;
  guint32 position = last != NULL ? last->first + last->count : 0;
  guint kilobytes = 0;

  for (guint32 i = 0; last != NULL && i < last->count; i++)
    kilobytes += count_kilobytes (store, ali_index_row (self, last, i));
  self->rows = g_renew (guint32, self->rows, position + n_rows + 1);
  for (guint32 i = 0; i < n_rows; i++, position++)
    {
      if (last == NULL || last->count == CHUNK_ROWS || kilobytes >= CHUNK_BYTES / 1024)
        {
          self->chunks = g_renew (AliChunk, self->chunks, ++self->n_chunks);
          last = &self->chunks[self->n_chunks - 1];
          *last = (AliChunk){ .first = position };
          kilobytes = 0;
        }
      last->count++;
      kilobytes += count_kilobytes (store, rows[i]);
      self->rows[position] = rows[i];
      g_array_index (self->homes, guint32, rows[i]) = self->n_chunks;
    }
}

void
ali_index_update (AliIndex *self, const AliGeometryStore *store, const guint32 *rows, guint32 n_rows)
{
  g_autofree guint32 *homeless = g_new (guint32, n_rows);
  g_autoptr (AliBitset) touched = NULL;
  guint32 n_homeless = 0;

  g_array_set_size (self->homes, ali_geometry_store_get_count (store));
  for (guint32 i = 0; i < n_rows; i++)
    if (g_array_index (self->homes, guint32, rows[i]) == 0)
      homeless[n_homeless++] = rows[i];
  if (n_homeless > 0)
    place_rows (self, store, homeless, order_rows (store, homeless, n_homeless));

  touched = ali_bitset_new (self->n_chunks);
  for (guint32 i = 0; i < n_rows; i++)
    if (g_array_index (self->homes, guint32, rows[i]) > 0)
      {
        ali_bitset_put (touched, g_array_index (self->homes, guint32, rows[i]) - 1, TRUE);
        self->has_gaps |= ali_box_is_empty (ali_geometry_store_get_box (store, rows[i]));
      }
  ALI_BITSET_FOREACH (number, touched)
    {
      measure_chunk (number, &(Measuring){ self, store });
      self->chunks[number].revision++;
    }
}
