#pragma once

#include <gio/gio.h>

/* How a worker thread that reads a layer reports to it. */
typedef struct
{
  GCancellable *cancellable;
  gint permille;       /* atomic; negative while the total is unknown */
  GPtrArray *warnings; /* the worker's own, until it is done */
  GHookFunc on_update; /* optional, and called on the worker */
  gpointer on_update_data;
} AliProgress;

/* Says that @done of @total units are read, where a @total of 0 is unknown. Fails once the work is cancelled. */
static inline gboolean
ali_progress_update (AliProgress *self, guint64 done, guint64 total, GError **error)
{
  g_atomic_int_set (&self->permille, total > 0 ? (gint) (MIN (done, total) * 1000 / total) : -1);
  if (self->on_update != NULL)
    self->on_update (self->on_update_data);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

#define ali_progress_warn(self, ...) g_ptr_array_add ((self)->warnings, g_strdup_printf (__VA_ARGS__))
