#pragma once

#include <gio/gio.h>

/* How a worker thread that reads or writes a layer reports to it. */
typedef struct
{
  GCancellable *cancellable;
  gint permille;       /* atomic; negative while the total is unknown */
  GPtrArray *warnings; /* the worker's own, until it is done */
  GHookFunc on_update; /* optional, and called on the worker */
  gpointer on_update_data;
  double start, share; /* of the part in hand, if the work has parts */
} AliProgress;

constexpr int ALI_PROGRESS_STEP = 4096;

/* The updates after this count from @start to @end of the whole. */
static inline void
ali_progress_set_part (AliProgress *self, double start, double end)
{
  self->start = start;
  self->share = end - start;
}

/* Says that @done of @total units are done, where a @total of 0 is unknown. Fails once the work is cancelled. */
static inline gboolean
ali_progress_update (AliProgress *self, guint64 done, guint64 total, GError **error)
{
  double share = total > 0 ? (self->share > 0 ? self->share : 1) * (double) MIN (done, total) / (double) total : 0;

  g_atomic_int_set (&self->permille, total > 0 ? (gint) (1000 * (self->start + share)) : -1);
  if (self->on_update != NULL)
    self->on_update (self->on_update_data);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

/* The same, cheap enough for every row. */
static inline gboolean
ali_progress_step (AliProgress *self, guint64 done, guint64 total, GError **error)
{
  return done % ALI_PROGRESS_STEP != 0 || ali_progress_update (self, done, total, error);
}

#define ali_progress_warn(self, ...) g_ptr_array_add ((self)->warnings, g_strdup_printf (__VA_ARGS__))
