/* Files that save work and may vanish at any time, in the user's cache folder. Those used longest ago make room for new
 * ones. Any thread. */

#pragma once

#include <glib.h>

/* Opens the file that was kept under @key for reading, or returns -1. */
int ali_cache_open (const char *key);

/* A nameless file to read and write, with room for about @size bytes. A small one is in memory, and a large one in the
 * cache folder or, failing that, the temporary one. Returns -1 on failure. */
int ali_cache_create (guint64 size, GError **error);

/* Keeps such a file under @key, if it is in the cache folder and within the limit. */
void ali_cache_keep (int fd, const char *key);
