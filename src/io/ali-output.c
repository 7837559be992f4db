#include "io/ali-output.h"

constexpr int BUFFER_BYTES = 1 << 18;

struct _AliOutput
{
  GOutputStream *stream;
  GIOStream *both_ways; /* that it is a part of, or NULL */
  const char *encoding;
  GString *buffer; /* GIO's own costs a lock for each of the many small writes */
  GError *error;
};

AliOutput *
ali_output_new (const char *path, const char *encoding)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  AliOutput *self = g_new0 (AliOutput, 1);

  self->stream = G_OUTPUT_STREAM (g_file_create (file, G_FILE_CREATE_NONE, NULL, &self->error));
  self->encoding = g_intern_string (encoding);
  self->buffer = g_string_sized_new (BUFFER_BYTES);
  return self;
}

AliOutput *
ali_output_new_over (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  AliOutput *self = g_new0 (AliOutput, 1);

  self->both_ways = G_IO_STREAM (g_file_open_readwrite (file, NULL, &self->error));
  if (self->both_ways != NULL)
    self->stream = g_object_ref (g_io_stream_get_output_stream (self->both_ways));
  self->buffer = g_string_sized_new (BUFFER_BYTES);
  return self;
}

static void
drain (AliOutput *self)
{
  gsize size = self->buffer->len;
  g_autofree char *converted =
      self->encoding != NULL && self->error == NULL
          ? g_convert (self->buffer->str, (gssize) size, self->encoding, "UTF-8", NULL, &size, &self->error)
          : NULL;

  if (self->error == NULL)
    g_output_stream_write_all (self->stream, converted != NULL ? converted : self->buffer->str, size, NULL, NULL,
                               &self->error);
  g_string_truncate (self->buffer, 0);
}

void
ali_output_write (AliOutput *self, gconstpointer data, gsize size)
{
  if (ali_span_append (self->buffer, (AliSpan){ data, size })->len >= BUFFER_BYTES)
    drain (self);
}

void
ali_output_seek (AliOutput *self, gsize offset)
{
  drain (self);
  if (self->error == NULL)
    g_seekable_seek (G_SEEKABLE (self->stream), (goffset) offset, G_SEEK_SET, NULL, &self->error);
}

gboolean
ali_output_has_failed (const AliOutput *self)
{
  return self->error != NULL;
}

gboolean
ali_output_finish (AliOutput *self, GError **error)
{
  drain (self);
  if (self->error == NULL && g_output_stream_close (self->stream, NULL, &self->error))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
ali_output_free (AliOutput *self)
{
  g_clear_object (&self->stream);
  g_clear_object (&self->both_ways);
  g_clear_error (&self->error);
  g_string_free (self->buffer, TRUE);
  g_free (self);
}
