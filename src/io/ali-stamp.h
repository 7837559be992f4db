/* Tells whether a dataset has changed. Any thread. */

#pragma once

#include <glib.h>

/* Changes whenever the dataset at @path does. Free with g_free(). */
char *ali_stamp_dataset (const char *path);

/* The same for a database, but a transaction that is rolled back leaves it as it was. NULL for any other file, and for
 * one with a write-ahead log, which does not count its commits. Free with g_free(). */
char *ali_read_revision (const char *path);

/* Whether both exist, and lead to the same file. Either may be NULL. */
gboolean ali_is_same_file (const char *a, const char *b);
