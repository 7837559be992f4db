#include "io/ali-staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>
#include <utime.h>

#include "base/ali-error.h"

#define MARK "whole"

struct _AliStaging
{
  char *home;   /* the dataset's folder */
  char *stem;   /* of its files */
  char *folder; /* where they are staged, as "new" and their endings */
  int lock;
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
  AliStaging self = {
    g_path_get_dirname (real != NULL ? real : path),
    g_strndup (name, strrchr (name, '.') != NULL ? (gsize) (strrchr (name, '.') - name) : strlen (name)), NULL, -1
  };

  free (real);
  self.folder = g_strdup_printf ("%s/.%s.alidade-save", self.home, name);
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
  return g_strconcat (self->folder, "/new", ending, NULL);
}

char *
ali_staging_get_old_path (const AliStaging *self, const char *ending)
{
  return g_strconcat (self->home, "/", self->stem, ending, NULL);
}

static gboolean
is_marked (const AliStaging *self)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  return g_file_test (mark, G_FILE_TEST_EXISTS);
}

typedef gboolean (*MemberFunc) (const char *fresh, const char *old, GError **error);

static gboolean
for_each_member (const AliStaging *self, MemberFunc func, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (self->folder, 0, error);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      const char *ending = g_str_has_prefix (name, "new.") ? name + strlen ("new") : NULL;
      g_autofree char *fresh = ending != NULL ? ali_staging_get_new_path (self, ending) : NULL,
                      *old = ending != NULL ? ali_staging_get_old_path (self, ending) : NULL;

      if (ending != NULL && !func (fresh, old, error))
        return FALSE;
    }
  return listing != NULL;
}

static gboolean
prepare_member (const char *fresh, const char *old, GError **error)
{
  g_autoptr (GFile) from = g_file_new_for_path (old), to = g_file_new_for_path (fresh);

  /* The owner and the extended attributes go along as far as this user may, and the time is that of the save. */
  g_file_copy_attributes (from, to, G_FILE_COPY_ALL_METADATA, NULL, NULL);
  return (g_access (old, W_OK) == 0 && g_utime (fresh, NULL) == 0 ? TRUE : ali_fail_to_write (error)) &&
         ali_flush_path (fresh, error);
}

static gboolean
swap_member (const char *fresh, const char *old, GError **error)
{
  return g_rename (fresh, old) == 0 || ali_fail_to_write (error);
}

static gboolean
swap (const AliStaging *self, GError **error)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  return for_each_member (self, swap_member, error) && ali_flush_path (self->home, error) &&
         (g_unlink (mark) == 0 || ali_fail_to_write (error));
}

gboolean
ali_staging_commit (AliStaging *self, GError **error)
{
  g_autofree char *mark = ali_staging_get_spare_path (self, MARK);

  if (!for_each_member (self, prepare_member, error) || !ali_flush_path (self->folder, error))
    return FALSE;
  if (g_file_set_contents (mark, "", 0, error) && ali_flush_path (self->folder, error) &&
      ali_flush_path (self->home, error))
    return swap (self, error);
  g_unlink (mark);
  return FALSE;
}

void
ali_staging_free (AliStaging *self)
{
  g_autoptr (GDir) listing = self->lock >= 0 && !is_marked (self) ? g_dir_open (self->folder, 0, NULL) : NULL;

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = ali_staging_get_spare_path (self, name);

      g_unlink (path);
    }
  if (listing != NULL)
    g_rmdir (self->folder);
  if (self->lock >= 0)
    g_close (self->lock, NULL);
  g_free (self->home);
  g_free (self->stem);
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
