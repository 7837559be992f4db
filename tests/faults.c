/* Preloaded into the program, this makes the disk fail at a chosen step. The link that FAULT_PLAN names, once it
 * exists, leads to the step's number and "full" or "kill". Only what happens below FAULT_FOLDER counts. A full disk
 * stays so until the plan is removed, and a link beside the plan says that the step was reached. */

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long n_steps, last_plan = -1;

static bool
fails_for_path (const char *path)
{
  const char *folder = getenv ("FAULT_FOLDER"), *link = getenv ("FAULT_PLAN");
  char plan[64] = "", reached[PATH_MAX], *kind = plan;
  long step;

  if (folder == NULL || link == NULL || strncmp (path, folder, strlen (folder)) != 0)
    return false;
  step = readlink (link, plan, sizeof plan - 1) > 0 ? strtol (plan, &kind, 10) : -1;
  if (atomic_exchange (&last_plan, step) != step)
    n_steps = 0;
  if (step < 0 || n_steps++ < step)
    return false;
  if (snprintf (reached, sizeof reached, "%s.reached", link) > 0 && symlink (plan, reached) == 0 &&
      strcmp (kind, " kill") == 0)
    kill (getpid (), SIGKILL);
  errno = ENOSPC;
  return true;
}

static bool
fails_for_descriptor (int descriptor)
{
  char link[64], path[PATH_MAX] = "";

  return snprintf (link, sizeof link, "/proc/self/fd/%d", descriptor) > 0 &&
         readlink (link, path, sizeof path - 1) > 0 && fails_for_path (path);
}

#define INTERCEPT(type, name, parameters, fails, failure, ...)                                                         \
  type name parameters { return (fails) ? (failure) : ((typeof (&(name))) dlsym (RTLD_NEXT, #name)) (__VA_ARGS__); }

/* The parameters have the names that the C library gives them. */
INTERCEPT (ssize_t, write, (int fd, const void *buf, size_t n), fails_for_descriptor (fd), -1, fd, buf, n)
INTERCEPT (ssize_t, pwrite64, (int fd, const void *buf, size_t n, off64_t offset), fails_for_descriptor (fd), -1, fd,
           buf, n, offset)
INTERCEPT (size_t, fwrite, (const void *ptr, size_t size, size_t n, FILE *s), fails_for_descriptor (fileno (s)), 0, ptr,
           size, n, s)
INTERCEPT (int, fsync, (int fd), fails_for_descriptor (fd), -1, fd)
INTERCEPT (int, fdatasync, (int fildes), fails_for_descriptor (fildes), -1, fildes)
INTERCEPT (int, rename, (const char *old, const char *new), fails_for_path (new), -1, old, new)
INTERCEPT (int, mkdir, (const char *path, mode_t mode), fails_for_path (path), -1, path, mode)
