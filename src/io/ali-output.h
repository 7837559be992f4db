/* A new file, written through a buffer. It keeps its first failure for the end, and writes nothing after that. */

#pragma once

#include <gio/gio.h>

#include "base/ali-span.h"

typedef struct _AliOutput AliOutput;

/* If there is an @encoding, what is written has to be whole characters of UTF-8, and is converted. */
AliOutput *ali_output_new (const char *path, const char *encoding);

/* For a file that exists. What is not written over stays. */
AliOutput *ali_output_new_over (const char *path);

void ali_output_write (AliOutput *self, gconstpointer data, gsize size);

/* Goes on from @offset. */
void ali_output_seek (AliOutput *self, gsize offset);

gboolean ali_output_has_failed (const AliOutput *self);

/* Closes the file, and tells whether all was written. */
gboolean ali_output_finish (AliOutput *self, GError **error);
void ali_output_free (AliOutput *self);

static inline void
ali_output_add (AliOutput *self, AliSpan span)
{
  ali_output_write (self, span.data, span.size);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliOutput, ali_output_free)
