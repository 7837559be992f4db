/* Gets files from one server, politely: over few connections, under the program's name, and through a cache on disk.
 * This is the only code that uses the network. Workers only. */

#pragma once

#include <gio/gio.h>

constexpr guint ALI_FETCHER_CONNECTIONS = 2;

typedef struct _AliFetcher AliFetcher;

/* Takes in a file. Only one that it accepts is cached. */
typedef gboolean (*AliFetchFunc) (GBytes *content, gconstpointer data, GError **error);

/* These two serve any thread. */
AliFetcher *ali_fetcher_new (void);
void ali_fetcher_free (AliFetcher *self);

/* Makes do with an outdated file if the server fails. The thread must hold no AliGdalTrap. */
gboolean ali_fetcher_get (AliFetcher *self, const char *address, AliFetchFunc accept, gconstpointer data,
                          GCancellable *cancellable, GError **error);

/* Deletes the oldest files, until the cache is within its size. */
void ali_fetcher_trim_cache (void);
