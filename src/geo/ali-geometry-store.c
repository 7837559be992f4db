#include "geo/ali-geometry-store.h"

#include "base/ali-sort.h"
#include "geo/ali-geometry.h"

constexpr int BLOCK_ROWS = 4096;
constexpr int LARGE_BYTES = 1 << 20; /* such a geometry is kept apart, so that an edit and the history can share it */

typedef struct
{
  AliBox boxes[BLOCK_ROWS];
  gint64 fids[BLOCK_ROWS];
  gsize ends[BLOCK_ROWS]; /* where each row's bytes stop in @wkb */
  GString *wkb;
  GBytes **replacements; /* NULL until a row of this block is edited or large */
} Block;

struct _AliGeometryStore
{
  GPtrArray *blocks;
  guint32 count;
  AliWkbTraits traits;
  AliHeights heights;
  gint64 greatest_fid;
  gboolean fids_out_of_order;
  guint32 *rows_by_fid; /* made on demand, if they are out of order */
};

static void
clear_block (gpointer data)
{
  Block *block = data;

  for (guint i = 0; block->replacements != NULL && i < BLOCK_ROWS; i++)
    g_bytes_unref (block->replacements[i]);
  g_free (block->replacements);
  g_string_free (block->wkb, TRUE);
}

static void
release_block (gpointer block)
{
  g_atomic_rc_box_release_full (block, clear_block);
}

static Block *
block_of (const AliGeometryStore *self, guint32 row)
{
  return g_ptr_array_index (self->blocks, row / BLOCK_ROWS);
}

AliGeometryStore *
ali_geometry_store_new (void)
{
  AliGeometryStore *self = g_new0 (AliGeometryStore, 1);

  self->blocks = g_ptr_array_new_with_free_func (release_block);
  self->heights = ALI_HEIGHTS_EMPTY;
  return self;
}

void
ali_geometry_store_free (AliGeometryStore *self)
{
  g_ptr_array_unref (self->blocks);
  g_free (self->rows_by_fid);
  g_free (self);
}

AliGeometryStore *
ali_geometry_store_snapshot (const AliGeometryStore *self)
{
  AliGeometryStore *copy = ali_geometry_store_new ();

  for (guint i = 0; i < self->count / BLOCK_ROWS; i++)
    g_ptr_array_add (copy->blocks, g_atomic_rc_box_acquire (g_ptr_array_index (self->blocks, i)));
  copy->count = copy->blocks->len * BLOCK_ROWS;
  copy->traits = self->traits;
  copy->heights = self->heights;
  copy->fids_out_of_order = self->fids_out_of_order;
  return copy;
}

/* GString grows by doubling, which leaves up to half of a block unused. */
static void
trim (GString *bytes)
{
  bytes->allocated_len = bytes->len + 1;
  bytes->str = g_realloc (bytes->str, bytes->allocated_len);
}

/* Takes over @wkb. */
static void
keep_apart (Block *block, guint slot, GBytes *wkb)
{
  if (block->replacements == NULL)
    block->replacements = g_new0 (GBytes *, BLOCK_ROWS);
  g_bytes_unref (block->replacements[slot]);
  block->replacements[slot] = wkb;
}

gboolean
ali_geometry_store_append (AliGeometryStore *self, gint64 fid, AliWkb wkb)
{
  guint slot = self->count % BLOCK_ROWS;
  AliBox box;
  AliWkbTraits traits = ali_geometry_measure (wkb, &box);
  Block *block;

  if (traits & ALI_WKB_MALFORMED)
    return FALSE;
  if (slot == 0)
    {
      block = g_atomic_rc_box_new (Block);
      block->wkb = g_string_sized_new (self->count > 0 ? block_of (self, self->count - 1)->wkb->len : 0);
      block->replacements = NULL;
      g_ptr_array_add (self->blocks, block);
    }
  if (self->count > 0 && fid < ali_geometry_store_get_fid (self, self->count - 1))
    self->fids_out_of_order = TRUE;

  block = block_of (self, self->count);
  if (wkb.size >= LARGE_BYTES)
    keep_apart (block, slot, g_bytes_new (wkb.data, wkb.size));
  else
    g_string_append_len (block->wkb, (const char *) wkb.data, (gssize) wkb.size);
  block->ends[slot] = block->wkb->len;
  block->boxes[slot] = box;
  block->fids[slot] = fid;
  if (slot == BLOCK_ROWS - 1)
    trim (block->wkb);
  self->traits |= traits;
  ali_geometry_add_heights (wkb, &self->heights);
  self->greatest_fid = MAX (self->greatest_fid, fid);
  g_clear_pointer (&self->rows_by_fid, g_free);
  self->count++;
  return TRUE;
}

void
ali_geometry_store_replace (AliGeometryStore *self, guint32 row, GBytes *wkb)
{
  Block *block = block_of (self, row);
  guint slot = row % BLOCK_ROWS;

  keep_apart (block, slot, g_bytes_ref (wkb));
  self->traits |= ali_geometry_measure (ali_wkb_from_bytes (wkb), &block->boxes[slot]);
  ali_geometry_add_heights (ali_wkb_from_bytes (wkb), &self->heights);
}

GBytes *
ali_geometry_store_dup (const AliGeometryStore *self, guint32 row)
{
  GBytes *const *replacements = block_of (self, row)->replacements;
  AliWkb wkb = ali_geometry_store_get (self, row);

  return replacements != NULL && replacements[row % BLOCK_ROWS] != NULL ? g_bytes_ref (replacements[row % BLOCK_ROWS])
                                                                        : g_bytes_new (wkb.data, wkb.size);
}

void
ali_geometry_store_set_fid (AliGeometryStore *self, guint32 row, gint64 fid)
{
  block_of (self, row)->fids[row % BLOCK_ROWS] = fid;
  self->greatest_fid = MAX (self->greatest_fid, fid);
  self->fids_out_of_order = TRUE;
  g_clear_pointer (&self->rows_by_fid, g_free);
}

gint64
ali_geometry_store_get_greatest_fid (const AliGeometryStore *self)
{
  return self->greatest_fid;
}

guint32
ali_geometry_store_get_count (const AliGeometryStore *self)
{
  return self->count;
}

AliWkbTraits
ali_geometry_store_get_traits (const AliGeometryStore *self)
{
  return self->traits;
}

AliHeights
ali_geometry_store_get_heights (const AliGeometryStore *self)
{
  return self->heights;
}

gint64
ali_geometry_store_get_fid (const AliGeometryStore *self, guint32 row)
{
  return block_of (self, row)->fids[row % BLOCK_ROWS];
}

AliBox
ali_geometry_store_get_box (const AliGeometryStore *self, guint32 row)
{
  return block_of (self, row)->boxes[row % BLOCK_ROWS];
}

AliWkb
ali_geometry_store_get (const AliGeometryStore *self, guint32 row)
{
  const Block *block = block_of (self, row);
  guint slot = row % BLOCK_ROWS;
  gsize start = slot > 0 ? block->ends[slot - 1] : 0;

  if (block->replacements != NULL && block->replacements[slot] != NULL)
    return ali_wkb_from_bytes (block->replacements[slot]);
  return (AliWkb){ (const guint8 *) block->wkb->str + start, block->ends[slot] - start };
}

static void
sort_rows_by_fid (AliGeometryStore *self)
{
  g_autofree guint64 *keys = g_new (guint64, self->count);

  self->rows_by_fid = g_new (guint32, self->count);
  for (guint32 row = 0; row < self->count; row++)
    {
      keys[row] = ali_sort_key_from_integer (ali_geometry_store_get_fid (self, row));
      self->rows_by_fid[row] = row;
    }
  ali_sort_keys (keys, self->rows_by_fid, self->count);
}

gboolean
ali_geometry_store_find_fid (AliGeometryStore *self, gint64 fid, guint32 *row)
{
  guint32 low = 0, high = self->count;

  if (self->fids_out_of_order && self->rows_by_fid == NULL)
    sort_rows_by_fid (self);
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      gint64 found;

      *row = self->rows_by_fid != NULL ? self->rows_by_fid[middle] : middle;
      found = ali_geometry_store_get_fid (self, *row);
      if (found == fid)
        return TRUE;
      if (found < fid)
        low = middle + 1;
      else
        high = middle;
    }
  return FALSE;
}
