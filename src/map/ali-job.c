#include "map/ali-job.h"

#include "map/ali-feature-layer-private.h"
#include "map/ali-writing.h"

constexpr gint64 PATIENCE = 100 * G_TIME_SPAN_MILLISECOND;

struct _AliJob
{
  AliFeatureLayer *layer;
  const AliJobClass *klass;
  gpointer data;
  AliProgress *progress;
  GError *error;

  GThread *thread;
  GAsyncQueue *done; /* gets one item */
  GSource *wakeup;
};

static gboolean waits;

void
ali_jobs_set_patient (gboolean is_patient)
{
  waits = is_patient;
}

gboolean
ali_layer_is_working (AliLayer *layer)
{
  return ALI_IS_FEATURE_LAYER (layer) && ali_feature_layer_get_filing (ALI_FEATURE_LAYER (layer))->job != NULL;
}

gboolean
ali_layer_awaits_edit (AliLayer *layer)
{
  return ali_layer_is_working (layer) && ali_feature_layer_get_filing (ALI_FEATURE_LAYER (layer))->job->klass->edits;
}

static gpointer
work (gpointer data)
{
  AliJob *self = data;

  self->klass->work (self->layer, self->data, self->progress, &self->error);
  g_async_queue_push (self->done, self);
  g_source_attach (self->wakeup, NULL);
  return NULL;
}

/* Waits for the worker, and frees the job. */
static gboolean
conclude (AliJob *self, GError **error)
{
  g_autoptr (AliFeatureLayer) layer = self->layer;
  AliFiling *filing = ali_feature_layer_get_filing (layer);
  gboolean has_succeeded;

  g_thread_join (self->thread);
  has_succeeded = self->error == NULL && !g_cancellable_set_error_if_cancelled (filing->work, &self->error);
  g_source_destroy (self->wakeup);
  g_source_unref (self->wakeup);
  g_async_queue_unref (self->done);
  filing->job = NULL;
  g_clear_object (&filing->work);
  ali_layer_end_work (ALI_LAYER (layer), self->progress, has_succeeded);
  if (has_succeeded)
    self->klass->finish (layer, self->data);
  else
    g_propagate_error (error, self->error);
  self->klass->free_data (self->data);
  g_free (self);
  return has_succeeded;
}

static gboolean
on_done (gpointer data)
{
  g_autoptr (AliLayer) layer = g_object_ref (ALI_LAYER (((AliJob *) data)->layer));
  g_autoptr (GError) error = NULL;

  if (!conclude (data, &error) && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ali_layer_warn (layer, "%s", error->message);
  ali_layer_announce_all (layer, ALI_CHANGED_STATUS);
  return G_SOURCE_REMOVE;
}

gboolean
ali_job_run (AliFeatureLayer *layer, const AliJobClass *klass, gpointer data, GError **error)
{
  AliFiling *filing = ali_feature_layer_get_filing (layer);
  AliJob *self;

  if (filing->job != NULL && filing->job->klass == klass && klass->gives_way)
    {
      g_cancellable_cancel (filing->work);
      on_done (filing->job);
    }
  if (!ali_feature_layer_check_idle (layer, error))
    {
      klass->free_data (data);
      return FALSE;
    }
  filing->work = g_cancellable_new ();
  filing->job = self = g_new (AliJob, 1);
  *self = (AliJob){ g_object_ref (layer),
                    klass,
                    data,
                    ali_layer_begin_work (ALI_LAYER (layer), filing->work),
                    .done = g_async_queue_new (),
                    .wakeup = g_idle_source_new () };
  g_source_set_priority (self->wakeup, G_PRIORITY_DEFAULT);
  g_source_set_callback (self->wakeup, on_done, self, NULL);
  self->thread = g_thread_new ("job", work, self);
  return (!waits && g_async_queue_timeout_pop (self->done, PATIENCE) == NULL) || conclude (self, error);
}

AliBitset *
ali_match_with_progress (AliExpression *condition, guint32 n_rows, AliProgress *progress, GError **error)
{
  enum
  {
    STEP = 4096 * ALI_BATCH_SIZE
  };
  g_autoptr (AliBitset) rows = ali_bitset_new (n_rows);

  for (guint32 first = 0; first < n_rows; first += STEP)
    {
      if (!ali_progress_update (progress, first, n_rows, error))
        return NULL;
      ali_expression_match (condition, first, MIN (first + STEP, n_rows), rows);
    }
  return ali_expression_check_overflow (condition, error) ? g_steal_pointer (&rows) : NULL;
}
