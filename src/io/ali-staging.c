#include "io/ali-staging.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>

#include "base/ali-error.h"
#include "base/ali-paths.h"

#define MARK "whole"

/* What the names in the folder begin with, before an ending: of a new file, and of a note that an old one is to go. */
#define FRESH "new"
#define STALE "stale"

constexpr int MAX_OPEN_FOLDERS = 8;
constexpr int PROBE_BYTES = 1 << 16;

struct _AliStaging
{
  char *home;   /* the dataset's folder */
  char *stem;   /* of its files */
  char *ending; /* of the main one */
  char *folder; /* where they are staged */
  int lock;
  gboolean has_swapped; /* any file */
};

gboolean
ali_flush_path (const char *path, GError **error)
{
  int descriptor = g_open (path, O_RDONLY | O_CLOEXEC, 0);
  gboolean flushed = (descriptor >= 0 && g_fsync (descriptor) == 0) || ali_fail_to_write (error);

  if (descriptor >= 0)
    g_close (descriptor, NULL);
  return flushed;
}

static AliStaging *
locate (const char *path)
{
  char *real = realpath (path, NULL);
  g_autofree char *name = g_path_get_basename (real != NULL ? real : path);
  const char *ending = strrchr (name, '.') != NULL ? strrchr (name, '.') : name + strlen (name);
  AliStaging self = { g_path_get_dirname (real != NULL ? real : path), g_strndup (name, ending - name),
                      g_strdup (ending), NULL, -1 };

  free (real);
  /* GDAL would take a folder with that ending in its name for the workbook's own archive. */
  self.folder =
      g_strdup_printf ("%s/.%s.alidade-save", self.home, ali_path_has_ending (name, ".xlsx") ? self.stem : name);
  return g_memdup2 (&self, sizeof self);
}

/* A link in its place could lead anywhere. */
static gboolean
take_lock (AliStaging *self)
{
  self->lock = g_open (self->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC, 0);
  if (self->lock >= 0 && flock (self->lock, LOCK_EX | LOCK_NB) != 0)
    {
      g_close (self->lock, NULL);
      self->lock = -1;
    }
  return self->lock >= 0;
}

char *
ali_staging_get_spare_path (const AliStaging *self, const char *name)
{
  return g_build_filename (self->folder, name, NULL);
}

char *
ali_staging_get_new_path (const AliStaging *self, const char *ending)
{
  return g_strconcat (self->folder, "/" FRESH, ending != NULL ? ending : self->ending, NULL);
}

char *
ali_staging_get_old_path (const AliStaging *self, const char *ending)
{
  return g_strconcat (self->home, "/", self->stem, ending != NULL ? ending : self->ending, NULL);
}

static gboolean
is_marked (const AliStaging *self)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  return g_file_test (mark, G_FILE_TEST_EXISTS);
}

typedef gboolean (*MemberFunc) (AliStaging *self, const char *staged, const char *old, GError **error);

static gboolean
for_each_member (AliStaging *self, const char *prefix, MemberFunc func, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (self->folder, 0, error);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      const char *ending = g_str_has_prefix (name, prefix) ? name + strlen (prefix) : NULL;
      g_autofree char *staged = ali_staging_get_spare_path (self, name), *old = ali_staging_get_old_path (self, ending);

      if (ending != NULL && (*ending == '.' || *ending == '\0') && !func (self, staged, old, error))
        return FALSE;
    }
  return listing != NULL;
}

static int
flush_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return !ali_flush_path (path, NULL);
}

static gboolean
prepare_member (AliStaging *self, const char *fresh, const char *old, GError **error)
{
  g_autoptr (GFile) from = g_file_new_for_path (old), to = g_file_new_for_path (fresh);

  /* The owner and the extended attributes go along as far as this user may, and the time is that of the save. */
  g_file_copy_attributes (from, to, G_FILE_COPY_ALL_METADATA, NULL, NULL);
  return ((g_access (old, W_OK) == 0 || errno == ENOENT) && g_utime (fresh, NULL) == 0 &&
          nftw (fresh, flush_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0) ||
         ali_fail_to_write (error);
}

static gboolean
swap_member (AliStaging *self, const char *fresh, const char *old, GError **error)
{
  if (g_rename (fresh, old) != 0)
    return ali_fail_to_write (error);
  self->has_swapped = TRUE;
  return TRUE;
}

static gboolean
remove_member (AliStaging *self, const char *note, const char *old, GError **error)
{
  return g_unlink (old) == 0 || errno == ENOENT || ali_fail_to_write (error);
}

/* The mark stays if the swap may not be on the disk yet. Doing it again then does no harm. */
static gboolean
swap (AliStaging *self, GError **error)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  if (!for_each_member (self, FRESH, swap_member, error) || !for_each_member (self, STALE, remove_member, error))
    return FALSE;
  if (ali_flush_path (self->home, NULL))
    g_unlink (mark);
  return TRUE;
}

static gboolean
note_as_stale (const AliStaging *self, const char *ending, GError **error)
{
  g_autofree char *note = g_strconcat (self->folder, "/" STALE, ending, NULL),
                  *fresh = ali_staging_get_new_path (self, ending), *old = ali_staging_get_old_path (self, ending);

  return !g_file_test (old, G_FILE_TEST_EXISTS) || g_file_test (fresh, G_FILE_TEST_EXISTS) ||
         g_file_set_contents (note, "", 0, error);
}

gboolean
ali_staging_commit (AliStaging *self, const char *const *stale, GError **error)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  for (; stale != NULL && *stale != NULL; stale++)
    {
      g_autofree char *upper = g_ascii_strup (*stale, -1);

      if (!note_as_stale (self, *stale, error) || !note_as_stale (self, upper, error))
        return FALSE;
    }
  if (for_each_member (self, FRESH, prepare_member, error) && ali_flush_path (self->folder, error) &&
      g_file_set_contents (mark, "", 0, error) && ali_flush_path (self->folder, error) &&
      ali_flush_path (self->home, error) && swap (self, error))
    return TRUE;
  if (self->has_swapped)
    g_prefix_error (error, _ ("It will be finished when the file is next opened. "));
  else
    g_unlink (mark);
  return FALSE;
}

gboolean
ali_staging_check_room (const AliStaging *self, GError **error)
{
  g_autofree char *path = ali_staging_get_spare_path (self, "probe"), *zeros = g_malloc0 (PROBE_BYTES);

  return g_file_set_contents_full (path, zeros, PROBE_BYTES, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

gboolean
ali_staging_blame_disk (const AliStaging *self, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (error == NULL || self->has_swapped || g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      ali_staging_check_room (self, &failure) || !g_error_matches (failure, G_FILE_ERROR, G_FILE_ERROR_NOSPC))
    return FALSE;
  g_clear_error (error);
  return ali_fail_for_full_disk (error);
}

gboolean
ali_fail_for_full_disk (GError **error)
{
  return ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("The disk is full. Make room, or choose another disk."));
}

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  g_remove (path);
  return 0;
}

void
ali_staging_free (AliStaging *self)
{
  if (self->lock >= 0 && !is_marked (self))
    nftw (self->folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  if (self->lock >= 0)
    g_close (self->lock, NULL);
  g_free (self->home);
  g_free (self->stem);
  g_free (self->ending);
  g_free (self->folder);
  g_free (self);
}

gboolean
ali_staging_recover (const char *path, GError **error)
{
  g_autoptr (AliStaging) self = locate (path);
  gboolean is_ours = take_lock (self);

  if (!is_marked (self) || (is_ours && swap (self, NULL)))
    return TRUE;
  return ali_fail (
      error, ALI_ERROR_UNREADABLE,
      _ ("A save to it is not finished, and cannot be finished from here. Try again, with the right to write in its folder."));
}

AliStaging *
ali_staging_new (const char *path, GError **error)
{
  g_autoptr (AliStaging) self = locate (path);

  if (!ali_staging_recover (path, error))
    return NULL;
  if (g_mkdir (self->folder, 0700) == 0 && take_lock (self))
    return g_steal_pointer (&self);
  if (errno == EEXIST)
    return ali_fail_null (error, ALI_ERROR_UNWRITABLE,
                          _ ("Another program has locked the file. Save again when it is done."));
  return ali_fail_null (error, ALI_ERROR_UNWRITABLE, _ ("%s. Export the layer to keep your edits."),
                        g_strerror (errno));
}
