#include "io/ali-journal-points.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "io/ali-cloud-save.h"
#include "io/ali-journal-private.h"

/* For each block: the position in the file of its first point, a bit for each that is deleted, and for each changed
 * field its name, a bit for each point that has a new value, and those values. */
#define BLOCKS "a(uaya(sayay))"

/* A larger step takes several records. */
constexpr guint RECORD_BLOCKS = 64;

static GVariant *
bytes_new (const guint8 *bytes, gsize size)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

/* Leaves out the zeros at its end. */
static GVariant *
bitmap_new (const guint8 *bits)
{
  gsize size = ALI_CLOUD_BLOCK_ROWS / 8;

  while (size > 0 && bits[size - 1] == 0)
    size--;
  return bytes_new (bits, size);
}

/* A point that a save has left out has no bit, so the others' are by their positions in the file. */
static void
mark (const AliCloudUnsaved *unsaved, AliCloudBlock block, guint32 row, guint8 *bits)
{
  guint32 slot = ali_cloud_unsaved_count_before (unsaved, row) - ali_cloud_unsaved_count_before (unsaved, block.first);

  bits[slot / 8] |= 1 << slot % 8;
}

static GVariant *
describe_cells (const AliCloudUnsaved *unsaved, AliCloudBlock block, guint column, const GArray *cells, GError **error)
{
  const AliCloudField *field = ali_cloud_get_field (unsaved->cloud, block.file, column);
  g_autofree guint8 *values = g_malloc_n (cells->len + 1, sizeof (guint64)), *records = NULL;
  guint8 bits[ALI_CLOUD_BLOCK_ROWS / 8] = { 0 };

  for (gsize i = 0; i < cells->len; i++)
    {
      AliCloudCell cell = g_array_index (cells, AliCloudCell, i);

      if (!cell.has_bits && records == NULL)
        {
          records = g_malloc_n (block.count, block.file->record_size);
          if (!ali_cloud_read_records (unsaved->cloud, block.first, block.count, records, error))
            return NULL;
        }
      if (!cell.has_bits)
        cell.bits =
            ali_cloud_field_get_bits (field, records + (gsize) (cell.row - block.first) * block.file->record_size);
      mark (unsaved, block, cell.row, bits);
      memcpy (values + i * field->size, &cell.bits, sizeof cell.bits);
    }
  return g_variant_new ("(s@ay@ay)", field->name, bitmap_new (bits),
                        bytes_new (values, (gsize) cells->len * field->size));
}

static gboolean
add_block (const AliCloudUnsaved *unsaved, AliCloudBlock block, GVariantBuilder *blocks, GError **error)
{
  g_auto (GVariantBuilder) fields = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(sayay)"));
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (AliCloudCell));
  const AliBitset toggled = { block.first + block.count, unsaved->toggled->count, unsaved->toggled->words };
  guint8 deleted[ALI_CLOUD_BLOCK_ROWS / 8] = { 0 };

  for (guint column = 0; column < ali_cloud_count_columns (unsaved->cloud); column++)
    {
      GVariant *described;

      ali_cloud_unsaved_compare (unsaved, block, column, cells);
      described = cells->len > 0 ? describe_cells (unsaved, block, column, cells, error) : NULL;
      if (described != NULL)
        g_variant_builder_add_value (&fields, described);
      else if (cells->len > 0)
        return FALSE;
    }
  for (guint32 row = block.first; (row = ali_bitset_next (&toggled, row)) < toggled.size; row++)
    if (!ali_bitset_has (unsaved->gone, row))
      mark (unsaved, block, row, deleted);
  g_variant_builder_add (blocks, "(u@aya(sayay))",
                         ali_cloud_unsaved_count_before (unsaved, block.first) -
                             ali_cloud_unsaved_count_before (unsaved, block.file->first_row),
                         bitmap_new (deleted), &fields);
  return TRUE;
}

/* Free with g_free(). */
static char *
resolve (const char *path)
{
  char *real = realpath (path, NULL), *resolved = g_strdup (real != NULL ? real : path);

  free (real);
  return resolved;
}

static gboolean
has_stored_rows (const AliCloudUnsaved *unsaved, AliCloudBlock block)
{
  return ali_cloud_unsaved_count_before (unsaved, block.first + block.count) >
         ali_cloud_unsaved_count_before (unsaved, block.first);
}

gboolean
ali_journal_append_points (AliJournal *self, AliCloudLayer *layer, const AliBitset *blocks, GError **error)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (layer);

  for (guint32 next = ali_bitset_next (blocks, 0); next < blocks->size;)
    {
      const AliCloudFile *file = ali_cloud_unsaved_block (unsaved, next).file;
      g_auto (GVariantBuilder) described = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE (BLOCKS));
      g_auto (GVariantDict) record = G_VARIANT_DICT_INIT (NULL);
      g_autofree char *path = resolve (file->path);

      for (guint n = 0;
           n < RECORD_BLOCKS && next < blocks->size && ali_cloud_unsaved_block (unsaved, next).file == file;
           n++, next = ali_bitset_next (blocks, next + 1))
        if (has_stored_rows (unsaved, ali_cloud_unsaved_block (unsaved, next)) &&
            !add_block (unsaved, ali_cloud_unsaved_block (unsaved, next), &described, error))
          return FALSE;
      g_variant_dict_insert (&record, "file", "(^ays)", path, ali_cloud_get_stamp (layer, file));
      g_variant_dict_insert (&record, "rows", BLOCKS, &described);
      if (next < blocks->size)
        g_variant_dict_insert (&record, "unfinished", "b", TRUE);
      if (!ali_journal_write (self, g_variant_dict_end (&record), error))
        return FALSE;
    }
  return TRUE;
}

static GHashTable *
list_files (AliCloudLayer *layer)
{
  const AliCloud *cloud = ali_cloud_layer_get_cloud (layer);
  GHashTable *files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < ali_cloud_count_files (cloud); i++)
    g_hash_table_insert (files, resolve (ali_cloud_get_file (cloud, i)->path),
                         (gpointer) ali_cloud_get_file (cloud, i));
  return files;
}

/* The file that a record is for, if that is as it was. *@path is NULL if it is for none. */
static const AliCloudFile *
find_file (AliCloudLayer *layer, GHashTable *files, GVariant *record, const char **path)
{
  const AliCloudFile *file;
  const char *stamp;

  *path = NULL;
  file = g_variant_lookup (record, "file", "(^&ay&s)", path, &stamp) ? g_hash_table_lookup (files, *path) : NULL;
  return file != NULL && g_str_equal (stamp, ali_cloud_get_stamp (layer, file)) ? file : NULL;
}

gboolean
ali_journal_fits_points (const AliJournal *self, AliCloudLayer *layer)
{
  g_autoptr (GHashTable) files = list_files (layer);
  const char *path;

  for (guint i = 0; i < self->records->len; i++)
    if (find_file (layer, files, self->records->pdata[i], &path) != NULL)
      return TRUE;
  return FALSE;
}

void
ali_point_replay_free (AliPointReplay *self)
{
  for (guint i = 0; i < self->patches->len; i++)
    g_clear_pointer ((AliCloudPatch **) &self->patches->pdata[i], ali_cloud_patch_free);
  g_ptr_array_unref (self->patches);
  ali_bitset_free (self->deleted);
  g_ptr_array_unref (self->skipped);
  g_free (self);
}

typedef struct
{
  AliCloud *cloud;
  AliPointReplay *replay;
  guint32 end;      /* after the last row that has been named */
  guint32 first;    /* of the block in hand */
  guint32 last_end; /* what @end was before that */
  gboolean is_whole;
} Reading;

/* The rows that @bitmap names. */
static GArray *
read_bitmap (Reading *reading, GVariant *bitmap)
{
  const AliCloudFile *file = ali_cloud_find_file (reading->cloud, reading->first);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize size;
  const guint8 *bits = g_variant_get_fixed_array (bitmap, &size, 1);

  reading->is_whole &= size <= ALI_CLOUD_BLOCK_ROWS / 8;
  for (guint32 slot = 0; reading->is_whole && slot < 8 * size; slot++)
    if (bits[slot / 8] >> slot % 8 & 1)
      {
        guint32 row = reading->first + slot;

        reading->is_whole = row >= reading->last_end && row < file->first_row + file->n_rows;
        reading->end = MAX (reading->end, row + 1);
        g_array_append_val (rows, row);
      }
  return reading->is_whole ? rows : g_array_set_size (rows, 0);
}

/* Returns the column. */
static guint
read_cells (Reading *reading, GVariant *cells, guint least_column)
{
  g_autoptr (GVariant) bitmap = NULL, array = NULL;
  g_autoptr (GArray) rows = NULL;
  const AliCloudField *field = NULL;
  const guint8 *values;
  const char *name;
  guint column;
  gsize size;

  g_variant_get (cells, "(&s@ay@ay)", &name, &bitmap, &array);
  rows = read_bitmap (reading, bitmap);
  values = g_variant_get_fixed_array (array, &size, 1);
  if (ali_cloud_find_column (reading->cloud, name, &column) && column >= least_column)
    field = ali_cloud_get_field (reading->cloud, ali_cloud_find_file (reading->cloud, reading->first), column);
  reading->is_whole &= field != NULL && size == (gsize) rows->len * field->size;
  for (gsize i = 0; field != NULL && reading->is_whole && i < rows->len; i++)
    {
      guint64 bits = 0;

      memcpy (&bits, values + i * field->size, field->size);
      reading->is_whole = field->n_bits == 0 || bits >> field->n_bits == 0;
      if (reading->replay->patches->pdata[column] == NULL)
        reading->replay->patches->pdata[column] = ali_cloud_new_patch (reading->cloud, column, NULL);
      ali_cloud_patch_append (reading->replay->patches->pdata[column], g_array_index (rows, guint32, i), &bits);
    }
  return column;
}

static gboolean
read_block (gpointer first, gpointer block, gpointer data)
{
  Reading *reading = data;
  g_autoptr (GVariant) bitmap = g_variant_get_child_value (block, 1), fields = g_variant_get_child_value (block, 2);
  g_autoptr (GArray) deleted = NULL;
  guint least_column = ALI_CLOUD_N_AXES;

  reading->first = GPOINTER_TO_UINT (first);
  reading->last_end = reading->end;
  deleted = read_bitmap (reading, bitmap);
  for (guint i = 0; i < deleted->len; i++)
    ali_bitset_put (reading->replay->deleted, g_array_index (deleted, guint32, i), TRUE);
  for (gsize i = 0; reading->is_whole && i < g_variant_n_children (fields); i++)
    {
      g_autoptr (GVariant) cells = g_variant_get_child_value (fields, i);

      least_column = read_cells (reading, cells, least_column) + 1;
    }
  return !reading->is_whole;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer data)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b)) - (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

/* Adds those blocks to @latest, by their first rows, that a later record has not brought. */
static gboolean
collect_blocks (const AliCloudFile *file, GVariant *blocks, GTree *latest)
{
  for (gsize i = 0; i < g_variant_n_children (blocks); i++)
    {
      g_autoptr (GVariant) block = g_variant_get_child_value (blocks, i);
      guint32 first;

      g_variant_get_child (block, 0, "u", &first);
      if (first >= file->n_rows)
        return FALSE;
      if (g_tree_lookup (latest, GUINT_TO_POINTER (file->first_row + first)) == NULL)
        g_tree_insert (latest, GUINT_TO_POINTER (file->first_row + first), g_steal_pointer (&block));
    }
  return TRUE;
}

static void
note_skipped (AliPointReplay *replay, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);

  if (!g_ptr_array_find_with_equal_func (replay->skipped, name, g_str_equal, NULL))
    g_ptr_array_add (replay->skipped, g_steal_pointer (&name));
}

AliPointReplay *
ali_journal_replay_points (const AliJournal *self, AliCloudLayer *layer, GError **error)
{
  AliCloud *cloud = ali_cloud_layer_get_cloud (layer);
  g_autoptr (AliPointReplay) replay =
      g_memdup2 (&(AliPointReplay){ 0, g_ptr_array_new (), ali_bitset_new (ali_cloud_get_n_rows (cloud)),
                                    g_ptr_array_new_with_free_func (g_free) },
                 sizeof (AliPointReplay));
  g_autoptr (GTree) latest = g_tree_new_full (compare_keys, NULL, NULL, (GDestroyNotify) g_variant_unref);
  g_autoptr (GHashTable) files = list_files (layer);
  Reading reading = { cloud, replay, .is_whole = TRUE };

  g_ptr_array_set_size (replay->patches, (int) ali_cloud_count_columns (cloud));
  for (guint i = self->records->len; reading.is_whole && i-- > 0;)
    {
      GVariant *record = self->records->pdata[i];
      g_autoptr (GVariant) blocks = g_variant_lookup_value (record, "rows", G_VARIANT_TYPE (BLOCKS));
      const char *path;
      const AliCloudFile *file = find_file (layer, files, record, &path);

      replay->n_steps += blocks != NULL && !g_variant_lookup (record, "unfinished", "b", NULL);
      if (blocks != NULL && replay->n_steps > 0 && file != NULL)
        reading.is_whole = collect_blocks (file, blocks, latest);
      else if (replay->n_steps > 0 && path != NULL)
        note_skipped (replay, path);
    }
  if (reading.is_whole)
    g_tree_foreach (latest, read_block, &reading);
  return reading.is_whole ? g_steal_pointer (&replay)
                          : ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("The journal of the edits is damaged."));
}
