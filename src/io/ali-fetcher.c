#include "io/ali-fetcher.h"

#include <cpl_http.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-error.h"
#include "config.h"

constexpr gint64 FRESH_SECONDS = (gint64) 7 * 24 * 3600;
constexpr gint64 CACHE_SIZE = 500 << 20;

/* For which a server is left alone once it has not answered, or has turned us away. */
constexpr gint64 PAUSE = 15 * G_TIME_SPAN_SECOND;

struct _AliFetcher
{
  GAsyncQueue *idle; /* the names of GDAL's sessions, each of which keeps a connection open */

  GMutex lock; /* for the rest */
  gint64 paused_until;
  char *cause;
};

static void
close_session (gpointer name)
{
  g_autofree char *option = g_strconcat ("CLOSE_PERSISTENT=", name, NULL);

  CPLHTTPDestroyResult (CPLHTTPFetch ("", (char *[]){ option, NULL }));
  g_free (name);
}

AliFetcher *
ali_fetcher_new (void)
{
  AliFetcher *self = g_new0 (AliFetcher, 1);

  self->idle = g_async_queue_new_full (close_session);
  g_mutex_init (&self->lock);
  for (guint i = 0; i < ALI_FETCHER_CONNECTIONS; i++)
    g_async_queue_push (self->idle, g_uuid_string_random ());
  return self;
}

void
ali_fetcher_free (AliFetcher *self)
{
  g_async_queue_unref (self->idle);
  g_mutex_clear (&self->lock);
  g_free (self->cause);
  g_free (self);
}

static gboolean
check_unpaused (AliFetcher *self, GError **error)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_get_monotonic_time () >= self->paused_until || ali_fail (error, ALI_ERROR_UNREADABLE, "%s", self->cause);
}

static void
pause_for (AliFetcher *self, const char *cause)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (self->cause);
  self->cause = g_strdup (cause);
  self->paused_until = g_get_monotonic_time () + PAUSE;
}

static int CPL_STDCALL
go_on_unless_cancelled (double share, const char *message, void *cancellable)
{
  return !g_cancellable_is_cancelled (cancellable);
}

static GBytes *
download (AliFetcher *self, const char *address, GCancellable *cancellable, GError **error)
{
  static const char agent[] = "USERAGENT=Alidade/" ALI_VERSION " (" ALI_APP_ID "; desktop GIS)";
  char *session = g_async_queue_pop (self->idle);
  g_autofree char *persistent = g_strconcat ("PERSISTENT=", session, NULL), *cause = NULL;
  const char *options[] = { persistent, agent, "CONNECTTIMEOUT=10", "TIMEOUT=30", "MAX_FILE_SIZE=16777216", NULL };
  CPLHTTPResult *result = CPLHTTPFetchEx (address, (char **) options, go_on_unless_cancelled, cancellable, NULL, NULL);
  GBytes *content = NULL;

  g_async_queue_push (self->idle, session);
  if (result != NULL && result->nStatus == 0 && result->pszErrBuf == NULL)
    content = g_bytes_new (result->pabyData, result->nDataLen);
  else
    {
      cause = g_utf8_make_valid (
          result != NULL && result->pszErrBuf != NULL ? result->pszErrBuf : _ ("GDAL gave no reason."), -1);
      g_set_error_literal (error, ALI_ERROR, ALI_ERROR_UNREADABLE, cause);
      if (result == NULL || result->nStatus != 0 || g_regex_match_simple ("\\b(401|403|429|503)$", cause, 0, 0))
        pause_for (self, cause);
    }
  CPLHTTPDestroyResult (result);
  return content;
}

static char *
find_in_cache (const char *name)
{
  return g_build_filename (g_get_user_cache_dir (), "alidade", "tiles", name, NULL);
}

static gboolean
take_cached (const char *path, AliFetchFunc accept, gconstpointer data)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) content = g_file_load_bytes (file, NULL, NULL, NULL);

  return content != NULL && accept (content, data, NULL);
}

gboolean
ali_fetcher_get (AliFetcher *self, const char *address, AliFetchFunc accept, gconstpointer data,
                 GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, address, -1);
  g_autofree char *path = find_in_cache (name), *folder = find_in_cache (NULL);
  g_autoptr (GBytes) content = NULL;
  g_autoptr (GError) failure = NULL;
  GStatBuf status;

  if (g_stat (path, &status) == 0 && g_get_real_time () / G_USEC_PER_SEC - status.st_mtime < FRESH_SECONDS &&
      take_cached (path, accept, data))
    return TRUE;
  content = check_unpaused (self, &failure) ? download (self, address, cancellable, &failure) : NULL;
  if (content != NULL && accept (content, data, &failure))
    {
      /* A cache that cannot be written only costs time. */
      g_mkdir_with_parents (folder, 0700);
      g_file_set_contents_full (path, g_bytes_get_data (content, NULL), (gssize) g_bytes_get_size (content),
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
      return TRUE;
    }
  if (take_cached (path, accept, data))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

typedef struct
{
  gint64 time, size;
  const char *path;
} Cached;

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Cached *) a)->time, second = ((const Cached *) b)->time;

  return (first < second) - (first > second);
}

void
ali_fetcher_trim_cache (void)
{
  g_autofree char *folder = find_in_cache (NULL);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) files = g_array_new (FALSE, FALSE, sizeof (Cached));
  g_autoptr (GStringChunk) paths = g_string_chunk_new (4096);
  gint64 total = 0;

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = find_in_cache (name);
      GStatBuf status;

      if (g_lstat (path, &status) == 0)
        g_array_append_vals (files, &(Cached){ status.st_mtime, status.st_size, g_string_chunk_insert (paths, path) },
                             1);
    }
  g_array_sort (files, compare_newest_first);
  for (guint i = 0; i < files->len; i++)
    {
      total += g_array_index (files, Cached, i).size;
      if (total > CACHE_SIZE)
        g_unlink (g_array_index (files, Cached, i).path);
    }
}
