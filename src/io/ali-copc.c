#include "io/ali-copc.h"

#include "base/ali-file.h"

enum
{
  INFO_RECORD = 1,
  INFO_SIZE = 160,
  AT_ROOT_OFFSET = 40,
  AT_ROOT_SIZE = 48,
  IS_A_PAGE = -1, /* as an entry's count */
  MAX_ENTRIES = 1 << 22,
};

typedef struct
{
  gint32 level, x, y, z;
  guint64 offset;
  gint32 size, count;
} Entry;

static_assert (sizeof (Entry) == 32);

gboolean
ali_copc_is_claimed (const AliLasHeader *header)
{
  return header->compressed && ali_las_header_find_record (header, "copc", INFO_RECORD) != NULL;
}

/* Pages that point at each other end here, since together they outgrow the file. */
static gboolean
append_page (GArray *entries, const AliLasHeader *header, int fd, guint64 offset, guint64 size)
{
  guint had = entries->len;

  if (size % sizeof (Entry) != 0 || size / sizeof (Entry) + had > MIN (header->file_size / sizeof (Entry), MAX_ENTRIES))
    return FALSE;
  g_array_set_size (entries, had + size / sizeof (Entry));
  return size == 0 || ali_file_read_at (fd, offset, &g_array_index (entries, Entry, had), size);
}

static int
compare_offsets (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;

  return (a->offset > b->offset) - (a->offset < b->offset);
}

static int
compare_levels (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;

  return (a->level > b->level) - (a->level < b->level);
}

static GArray *
read_entries (const AliLasHeader *header, int fd)
{
  g_autoptr (GBytes) body = ali_las_header_read_record (header, fd, "copc", INFO_RECORD, INFO_SIZE);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  const guint8 *info = body != NULL && g_bytes_get_size (body) == INFO_SIZE ? g_bytes_get_data (body, NULL) : NULL;

  if (info == NULL || !append_page (entries, header, fd, ALI_READ (guint64, info + AT_ROOT_OFFSET),
                                    ALI_READ (guint64, info + AT_ROOT_SIZE)))
    return NULL;
  for (guint i = 0; i < entries->len; i++)
    {
      Entry entry = g_array_index (entries, Entry, i);

      if (entry.count < IS_A_PAGE || entry.size < 0 ||
          (entry.count == IS_A_PAGE && !append_page (entries, header, fd, entry.offset, entry.size)))
        return NULL;
    }
  return g_steal_pointer (&entries);
}

GArray *
ali_copc_list_nodes (const AliLasHeader *header, int fd)
{
  g_autoptr (GArray) entries = read_entries (header, fd);
  guint64 row = 0, end = header->points_at;
  GArray *runs;

  if (entries == NULL)
    return NULL;
  /* A node's points come after those of all the nodes that lie before it in the file. */
  g_array_sort (entries, compare_offsets);
  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->count <= 0)
        continue;
      if (entry->offset < end || entry->offset > header->file_size ||
          (guint64) entry->size > header->file_size - entry->offset)
        return NULL;
      end = entry->offset + entry->size;
      entry->offset = row;
      row += entry->count;
    }
  if (row != header->n_points || row > G_MAXUINT32)
    return NULL;
  g_array_sort (entries, compare_levels);
  runs = g_array_new (FALSE, FALSE, sizeof (AliCloudRun));
  for (guint i = 0; i < entries->len; i++)
    if (g_array_index (entries, Entry, i).count > 0)
      g_array_append_vals (
          runs, &(AliCloudRun){ g_array_index (entries, Entry, i).offset, g_array_index (entries, Entry, i).count }, 1);
  return runs;
}
