#include "base/ali-file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean
ali_file_read_at (int fd, guint64 at, gpointer bytes, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize n;

      errno = 0;
      n = at <= G_MAXINT64 - size ? pread (fd, (guint8 *) bytes + done, size - done, (off_t) (at + done)) : 0;
      if (n <= 0 && errno != EINTR)
        return FALSE;
      done += MAX (n, 0);
    }
  return TRUE;
}

gboolean
ali_file_write_at (int fd, guint64 at, gconstpointer bytes, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize n = pwrite (fd, (const guint8 *) bytes + done, size - done, (off_t) (at + done));

      if (n < 0 && errno != EINTR)
        return FALSE;
      done += MAX (n, 0);
    }
  return TRUE;
}

char *
ali_file_identify (int fd)
{
  struct stat status = { 0 };

  fstat (fd, &status);
  /* The time of the last change of status gives away a writer that has put the other time back. */
  return g_strdup_printf ("%ju %jd %jd.%ld %jd.%ld", (uintmax_t) status.st_ino, (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (intmax_t) status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec);
}
