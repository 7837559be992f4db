#include "map/ali-cache.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>

#include "base/ali-error.h"

constexpr guint64 MOST_IN_MEMORY = 32 << 20;
constexpr guint64 DEFAULT_LIMIT_MB = 16 << 10;
constexpr int READ_FLAGS = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

/* By then the system has written most of a file of its own accord. */
constexpr guint WRITE_BACK_SECONDS = 40;

typedef struct
{
  char *path;
  guint64 size;
  gint64 used;
} Entry;

static char *
get_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "alidade", "clouds", NULL);
}

/* A power cut can leave holes in a file that has not reached the disk yet. So until it has, its name holds only for
 * this run of the system. */
static char *
get_path (const char *key, gboolean is_durable)
{
  g_autofree char *folder = get_folder (), *boot = NULL, *text = NULL, *name = NULL;

  if (!is_durable && !g_file_get_contents ("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
    boot = g_uuid_string_random ();
  text = g_strconcat (key, boot, NULL);
  name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  return g_build_filename (folder, name, NULL);
}

static gboolean
give_name (int fd, const char *path)
{
  g_autofree char *own = g_strdup_printf ("/proc/self/fd/%d", fd);

  return linkat (AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static void
make_durable (GTask *task, gpointer object, gpointer key, GCancellable *cancellable)
{
  g_autofree char *passing = get_path (key, FALSE), *lasting = get_path (key, TRUE);
  int fd = open (passing, READ_FLAGS);

  if (fd >= 0 && fdatasync (fd) == 0 && give_name (fd, lasting))
    g_unlink (passing);
  if (fd >= 0)
    close (fd);
  g_task_return_boolean (task, TRUE);
}

static gboolean
start_making_durable (gpointer key)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, NULL, NULL);

  g_task_set_task_data (task, g_strdup (key), g_free);
  g_task_run_in_thread (task, make_durable);
  return G_SOURCE_REMOVE;
}

static void
make_durable_later (const char *key)
{
  g_timeout_add_seconds_full (G_PRIORITY_LOW, WRITE_BACK_SECONDS, start_making_durable, g_strdup (key), g_free);
}

static guint64
get_limit (void)
{
  const char *given = g_getenv ("ALIDADE_CACHE_MB");
  guint64 megabytes;

  if (given == NULL || !g_ascii_string_to_unsigned (given, 10, 0, G_MAXUINT32, &megabytes, NULL))
    megabytes = DEFAULT_LIMIT_MB;
  return megabytes << 20;
}

static guint64
measure_room (const char *folder)
{
  struct statvfs status;

  return statvfs (folder, &status) == 0 ? (guint64) status.f_bavail * status.f_frsize : 0;
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;

  return (a->used < b->used) - (a->used > b->used);
}

/* Keeps the most recently used files, as far as they fit into @limit and into half of the room that they could have. */
static void
trim (const char *folder, guint64 limit, guint64 needed)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  guint64 room = measure_room (folder), kept = needed;
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
        continue;
      g_array_append_vals (entries,
                           &(Entry){ g_steal_pointer (&path), status.st_size,
                                     status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 },
                           1);
      room += status.st_size;
    }
  g_array_sort (entries, compare_entries);
  for (guint i = 0; i < entries->len; i++)
    {
      g_autofree char *path = g_array_index (entries, Entry, i).path;

      kept += g_array_index (entries, Entry, i).size;
      if (kept > MIN (limit, room / 2))
        g_unlink (path);
    }
}

int
ali_cache_open (const char *key)
{
  g_autofree char *passing = get_path (key, FALSE), *lasting = get_path (key, TRUE);
  int fd = open (passing, READ_FLAGS);

  if (fd >= 0)
    make_durable_later (key);
  else
    fd = open (lasting, READ_FLAGS);
  if (fd >= 0)
    futimens (fd, NULL);
  return fd;
}

static int
create_in (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "alidade-XXXXXX", NULL);
  int fd = open (folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);

  if (fd >= 0)
    return fd;
  /* Not every file system has nameless files. */
  fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (fd >= 0)
    g_unlink (path);
  return fd;
}

int
ali_cache_create (guint64 size, GError **error)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *shown = NULL;
  int fd = size <= MOST_IN_MEMORY ? memfd_create ("alidade", MFD_CLOEXEC) : -1;

  if (fd < 0 && g_mkdir_with_parents (folder, 0700) == 0)
    {
      if (measure_room (folder) / 2 < size)
        trim (folder, get_limit (), size);
      fd = measure_room (folder) > size ? create_in (folder) : -1;
    }
  if (fd < 0 && measure_room (g_get_tmp_dir ()) > size)
    fd = create_in (g_get_tmp_dir ());
  if (fd >= 0)
    return fd;
  shown = g_format_size (size);
  g_set_error (error, ALI_ERROR, ALI_ERROR_UNWRITABLE, _ ("Reading it takes %s of free space in %s."), shown, folder);
  return -1;
}

void
ali_cache_keep (int fd, const char *key)
{
  g_autofree char *folder = get_folder (), *passing = get_path (key, FALSE), *lasting = get_path (key, TRUE);
  struct stat status, there;

  if (fstat (fd, &status) != 0 || stat (folder, &there) != 0 || status.st_dev != there.st_dev ||
      (guint64) status.st_size > get_limit ())
    return;
  g_unlink (passing);
  g_unlink (lasting);
  trim (folder, get_limit (), status.st_size);
  if (give_name (fd, passing))
    make_durable_later (key);
}
