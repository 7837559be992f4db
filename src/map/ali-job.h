/* Work on a layer that is mostly quick, but may take long. It runs on a worker, and the main thread waits for a moment:
 * if that is not enough, the layer shows progress, can be told to stop, and refuses edits until the job is done. Main
 * thread only. */

#pragma once

#include "map/ali-feature-layer.h"

typedef struct
{
  /* On a worker. The layer's cells and present rows hold still, but its filter, selection and transform do not. */
  gboolean (*work) (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error);

  /* Only after success. */
  void (*finish) (AliFeatureLayer *layer, gpointer data);
  GDestroyNotify free_data;
  gboolean gives_way; /* it is stopped when another of its kind begins */
  gboolean edits;
} AliJobClass;

/* Takes over @data. A failure that comes after this has returned is a warning of the layer. */
gboolean ali_job_run (AliFeatureLayer *layer, const AliJobClass *klass, gpointer data, GError **error);

/* Whether a job is under way. */
gboolean ali_layer_is_working (AliLayer *layer);

/* Whether that will end in an edit, which saving and closing must not pass over. */
gboolean ali_layer_awaits_edit (AliLayer *layer);

/* While this is on, every job is waited for, as a script needs. */
void ali_jobs_set_patient (gboolean is_patient);

/* For a job's worker: as ali_expression_match_all(), but it can be stopped. */
AliBitset *ali_match_with_progress (AliExpression *condition, guint32 n_rows, AliProgress *progress, GError **error);
