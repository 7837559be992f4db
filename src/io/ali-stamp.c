#include "io/ali-stamp.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

#include "base/ali-paths.h"

/* How an SQLite file begins. */
typedef struct
{
  char magic[16];
  guint8 page_size[2], write_version, rest[5];
  guint32 n_commits;
} DatabaseHeader;

static void
stamp_file (GString *stamp, const char *path)
{
  GStatBuf status;

  /* Merely reading a database may make an empty log. */
  if (g_stat (path, &status) == 0 && status.st_size > 0)
    g_string_append_printf (stamp, "%lld %lld.%09ld;", (long long) status.st_size, (long long) status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec);
}

char *
ali_stamp_dataset (const char *path)
{
  static const char *const parts[][2] = { { ".shp", ".dbf" }, { ".shp", ".DBF" }, { ".tab", ".dat" },
                                          { ".tab", ".DAT" }, { ".tab", ".map" }, { ".tab", ".MAP" },
                                          { ".mif", ".mid" }, { ".mif", ".MID" } };
  GString *stamp = g_string_new (NULL);
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  stamp_file (stamp, path);
  stamp_file (stamp, log);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (ali_path_has_ending (path, parts[i][0]))
      {
        g_autofree char *part = g_strdup_printf ("%.*s%s", (int) (strrchr (path, '.') - path), path, parts[i][1]);

        stamp_file (stamp, part);
      }
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *member = g_build_filename (path, name, NULL);

      stamp_file (stamp, member);
    }
  return g_string_free (stamp, FALSE);
}

char *
ali_read_revision (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, NULL);
  DatabaseHeader header = { 0 };
  GStatBuf status;

  if (stream == NULL || g_input_stream_read (G_INPUT_STREAM (stream), &header, sizeof header, NULL, NULL) < 0 ||
      memcmp (header.magic, "SQLite format 3", sizeof header.magic) != 0 || header.write_version != 1 ||
      g_stat (path, &status) != 0)
    return NULL;
  return g_strdup_printf ("%llu %lld %u", (unsigned long long) status.st_ino, (long long) status.st_size,
                          GUINT32_FROM_BE (header.n_commits));
}

gboolean
ali_is_same_file (const char *a, const char *b)
{
  GStatBuf first, second;

  return a != NULL && b != NULL && g_stat (a, &first) == 0 && g_stat (b, &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
