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
  const char *folder = getenv ("FAULT_FOLDER");
  char plan[64] = "", reached[PATH_MAX], *kind = plan;
  long step;

  if (folder == NULL || strncmp (path, folder, strlen (folder)) != 0)
    return false;
  step = readlink (getenv ("FAULT_PLAN"), plan, sizeof plan - 1) > 0 ? strtol (plan, &kind, 10) : -1;
  if (atomic_exchange (&last_plan, step) != step)
    n_steps = 0;
  if (step < 0 || n_steps++ < step)
    return false;
  if (snprintf (reached, sizeof reached, "%s.reached", getenv ("FAULT_PLAN")) > 0 && symlink (plan, reached) == 0 &&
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

#define INTERCEPT(type, name, parameters, arguments, fails, failure)                                                   \
  type name parameters { return (fails) ? (failure) : ((__typeof__ (name) *) dlsym (RTLD_NEXT, #name)) arguments; }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERCEPT (ssize_t, write, (int fd, const void *data, size_t n), (fd, data, n), fails_for_descriptor (fd), -1)
INTERCEPT (ssize_t, pwrite64, (int fd, const void *data, size_t n, off64_t at), (fd, data, n, at),
           fails_for_descriptor (fd), -1)
INTERCEPT (size_t, fwrite, (const void *data, size_t size, size_t n, FILE *file), (data, size, n, file),
           fails_for_descriptor (fileno (file)), 0)
INTERCEPT (int, fsync, (int fd), (fd), fails_for_descriptor (fd), -1)
INTERCEPT (int, fdatasync, (int fd), (fd), fails_for_descriptor (fd), -1)
INTERCEPT (int, rename, (const char *from, const char *to), (from, to), fails_for_path (to), -1)
INTERCEPT (int, mkdir, (const char *path, mode_t mode), (path, mode), fails_for_path (path), -1)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
