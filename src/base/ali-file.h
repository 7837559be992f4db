/* Reading and writing at a place in a file. Unlike a mapping, this survives a file that is cut short, and keeps none of
 * it in the program's memory. Any number of threads may share a descriptor. */

#pragma once

#include <glib.h>
#include <stdint.h>

/* Both fail unless all @size bytes went through. A read that meets the end of the file leaves errno 0. */
gboolean ali_file_read_at (int fd, guint64 at, gpointer bytes, gsize size);
gboolean ali_file_write_at (int fd, guint64 at, gconstpointer bytes, gsize size);

/* A text that changes whenever the content of the open file does. Free with g_free(). */
char *ali_file_identify (int fd);

/* Files are little-endian, as we are, but align nothing. */
#define ALI_READ(type, bytes) (*(type *) memcpy (&(type) { 0 }, bytes, sizeof (type)))
