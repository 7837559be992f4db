#include "map/ali-cloud-unsaved.h"

constexpr guint32 GROUP_WORDS = 16;
constexpr guint32 GROUP_ROWS = 32 * GROUP_WORDS;

AliCloudUnsaved *
ali_cloud_unsaved_new (AliCloud *cloud)
{
  AliCloudUnsaved self = { ali_cloud_ref (cloud), g_array_new (FALSE, FALSE, sizeof (AliCloudBlock)),
                           .toggled = ali_bitset_new (ali_cloud_get_n_rows (cloud)),
                           .gone = ali_bitset_new (ali_cloud_get_n_rows (cloud)),
                           .saved = g_new0 (AliCloudPatch *, ali_cloud_count_columns (cloud)) };

  for (guint i = 0; i < ali_cloud_count_files (cloud); i++)
    {
      const AliCloudFile *file = ali_cloud_get_file (cloud, i);

      for (guint32 done = 0; done < file->n_rows; done += ALI_CLOUD_BLOCK_ROWS)
        g_array_append_vals (
            self.blocks,
            &(AliCloudBlock){ file, file->first_row + done, MIN (file->n_rows - done, ALI_CLOUD_BLOCK_ROWS) }, 1);
    }
  for (guint i = ALI_CLOUD_N_AXES; i < ali_cloud_count_columns (cloud); i++)
    self.saved[i] = ali_cloud_new_patch (cloud, i, NULL);
  self.changed = ali_bitset_new (self.blocks->len);
  self.touched = ali_bitset_new (self.blocks->len);
  return g_memdup2 (&self, sizeof self);
}

void
ali_cloud_unsaved_free (AliCloudUnsaved *self)
{
  for (guint i = ALI_CLOUD_N_AXES; i < ali_cloud_count_columns (self->cloud); i++)
    ali_cloud_patch_free (self->saved[i]);
  g_free (self->saved);
  g_free (self->n_gone);
  ali_bitset_free (self->gone);
  ali_bitset_free (self->toggled);
  ali_bitset_free (self->touched);
  ali_bitset_free (self->changed);
  g_array_unref (self->blocks);
  ali_cloud_unref (self->cloud);
  g_free (self);
}

/* Walks the cells that the files have along with those of the overlay. */
typedef struct
{
  const AliCloudUnsaved *unsaved;
  AliCloudCell saved[ALI_CLOUD_BLOCK_ROWS];
  guint n_saved, next;
  GArray *differences;
} Comparison;

static void
list_saved (guint32 row, const guint64 *bits, gpointer data)
{
  Comparison *comparison = data;

  comparison->saved[comparison->n_saved++] = (AliCloudCell){ row, TRUE, *bits };
}

static void
add_difference (const Comparison *comparison, AliCloudCell cell)
{
  GArray *cells = comparison->differences;

  if (!ali_bitset_has (comparison->unsaved->toggled, cell.row) && !ali_bitset_has (comparison->unsaved->gone, cell.row))
    g_array_index (cells, AliCloudCell, cells->len++) = cell;
}

static void
pass_saved (Comparison *comparison, guint32 end)
{
  while (comparison->next < comparison->n_saved && comparison->saved[comparison->next].row < end)
    add_difference (comparison, (AliCloudCell){ comparison->saved[comparison->next++].row });
}

static void
compare_cell (guint32 row, const guint64 *bits, gpointer data)
{
  Comparison *comparison = data;
  gboolean was_edited;

  pass_saved (comparison, row);
  was_edited = comparison->next < comparison->n_saved && comparison->saved[comparison->next].row == row;
  if (!was_edited || comparison->saved[comparison->next].bits != *bits)
    add_difference (comparison, (AliCloudCell){ row, TRUE, *bits });
  comparison->next += was_edited;
}

void
ali_cloud_unsaved_compare (const AliCloudUnsaved *self, AliCloudBlock block, guint column, GArray *cells)
{
  const AliCloudPatch *overlay = ali_cloud_get_overlay (self->cloud, column);
  g_autofree Comparison *comparison = NULL;

  g_array_set_size (cells, 0);
  if (column < ALI_CLOUD_N_AXES ||
      (ali_cloud_patch_get_count (overlay) == 0 && ali_cloud_patch_get_count (self->saved[column]) == 0))
    return;
  comparison = g_new (Comparison, 1);
  comparison->unsaved = self;
  comparison->n_saved = comparison->next = 0;
  /* That leaves room for all, since appending them one by one would cost more than the rest. */
  comparison->differences = g_array_set_size (g_array_set_size (cells, block.count), 0);
  ali_cloud_patch_foreach (self->saved[column], block.first, block.first + block.count, list_saved, comparison);
  ali_cloud_patch_foreach (overlay, block.first, block.first + block.count, compare_cell, comparison);
  pass_saved (comparison, G_MAXUINT32);
}

static gboolean
has_any (const AliBitset *rows, AliCloudBlock block)
{
  return rows->count > 0 && ali_bitset_next (&(AliBitset){ block.first + block.count, 1, rows->words }, block.first) <
                                block.first + block.count;
}

static void
touch (AliCloudUnsaved *self, guint index, GArray *cells)
{
  AliCloudBlock block = ali_cloud_unsaved_block (self, index);
  gboolean differs = has_any (self->toggled, block);

  for (guint i = 0; !differs && i < ali_cloud_count_columns (self->cloud); i++)
    {
      ali_cloud_unsaved_compare (self, block, i, cells);
      differs = cells->len > 0;
    }
  ali_bitset_put (self->changed, index, differs);
  ali_bitset_put (self->touched, index, TRUE);
}

static GArray *
cells_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (AliCloudCell));
}

void
ali_cloud_unsaved_note_patch (AliCloudUnsaved *self, const AliCloudPatch *patch)
{
  g_autoptr (GArray) cells = cells_new ();

  for (guint i = 0; i < self->blocks->len; i++)
    {
      AliCloudBlock block = ali_cloud_unsaved_block (self, i);

      if (ali_cloud_patch_touches (patch, block.first, block.first + block.count))
        touch (self, i, cells);
    }
}

void
ali_cloud_unsaved_note_rows (AliCloudUnsaved *self, const AliBitset *rows)
{
  g_autoptr (GArray) cells = cells_new ();

  ali_bitset_toggle (self->toggled, rows);
  for (guint i = 0; i < self->blocks->len; i++)
    if (has_any (rows, ali_cloud_unsaved_block (self, i)))
      touch (self, i, cells);
}

static void
append_cell (guint32 row, const guint64 *bits, gpointer patch)
{
  ali_cloud_patch_append (patch, row, bits);
}

static void
count_gone (AliCloudUnsaved *self)
{
  guint32 sum = 0;

  self->n_gone = g_renew (guint32, self->n_gone, ali_bitset_n_words (self->gone) / GROUP_WORDS + 1);
  for (guint32 word = 0; word <= ali_bitset_n_words (self->gone); word++)
    {
      if (word % GROUP_WORDS == 0)
        self->n_gone[word / GROUP_WORDS] = sum;
      if (word < ali_bitset_n_words (self->gone))
        sum += __builtin_popcount (self->gone->words[word]);
    }
}

void
ali_cloud_unsaved_note_save (AliCloudUnsaved *self, guint n_files)
{
  guint32 n_rows = self->gone->size, end = n_files < ali_cloud_count_files (self->cloud)
                                               ? ali_cloud_get_file (self->cloud, n_files)->first_row
                                               : n_rows;

  for (guint i = ALI_CLOUD_N_AXES; i < ali_cloud_count_columns (self->cloud); i++)
    {
      g_autoptr (AliCloudPatch) before = self->saved[i];

      self->saved[i] = ali_cloud_new_patch (self->cloud, i, NULL);
      ali_cloud_patch_foreach (ali_cloud_get_overlay (self->cloud, i), 0, end, append_cell, self->saved[i]);
      ali_cloud_patch_foreach (before, end, n_rows, append_cell, self->saved[i]);
    }
  for (guint32 row = ali_bitset_next (self->toggled, 0); row < end; row = ali_bitset_next (self->toggled, row))
    {
      ali_bitset_put (self->gone, row, !ali_bitset_has (self->gone, row));
      ali_bitset_put (self->toggled, row, FALSE);
    }
  for (guint i = 0; i < self->blocks->len && ali_cloud_unsaved_block (self, i).first < end; i++)
    ali_bitset_put (self->changed, i, FALSE);
  if (self->gone->count > 0)
    count_gone (self);
}

gboolean
ali_cloud_unsaved_has_file (const AliCloudUnsaved *self, const AliCloudFile *file)
{
  ALI_BITSET_FOREACH (index, self->changed)
    if (ali_cloud_unsaved_block (self, index).file == file)
      return TRUE;
  return FALSE;
}

AliBitset *
ali_cloud_unsaved_get_rows (const AliCloudUnsaved *self)
{
  AliBitset *rows = ali_bitset_copy (self->toggled);
  g_autoptr (GArray) cells = cells_new ();

  ALI_BITSET_FOREACH (index, self->changed)
    for (guint column = 0; column < ali_cloud_count_columns (self->cloud); column++)
      {
        ali_cloud_unsaved_compare (self, ali_cloud_unsaved_block (self, index), column, cells);
        for (guint i = 0; i < cells->len; i++)
          ali_bitset_put (rows, g_array_index (cells, AliCloudCell, i).row, TRUE);
      }
  return rows;
}

guint32
ali_cloud_unsaved_count_before (const AliCloudUnsaved *self, guint32 row)
{
  guint32 count;

  if (self->gone->count == 0)
    return row;
  count = row - self->n_gone[row / GROUP_ROWS];
  for (guint32 word = row / GROUP_ROWS * GROUP_WORDS; word < row / 32; word++)
    count -= __builtin_popcount (self->gone->words[word]);
  return row % 32 == 0 ? count : count - __builtin_popcount (self->gone->words[row / 32] << (32 - row % 32));
}

guint32
ali_cloud_unsaved_get_id (const AliCloudUnsaved *self, guint32 row)
{
  guint32 before = ali_cloud_unsaved_count_before (self, row);

  return ali_bitset_has (self->gone, row) ? self->gone->size - self->gone->count + row - before : before;
}

guint32
ali_cloud_unsaved_find_id (const AliCloudUnsaved *self, guint32 id)
{
  guint32 n_stored = self->gone->size - self->gone->count, low = id, high = id + self->gone->count;

  if (id >= n_stored)
    return ali_bitset_nth (self->gone, id - n_stored);
  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;

      if (ali_cloud_unsaved_count_before (self, middle + 1) > id)
        high = middle;
      else
        low = middle + 1;
    }
  return low;
}
