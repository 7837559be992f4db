/* Looks for what is wrong with a layer's geometries. */

#pragma once

#include "map/ali-vector-layer.h"

typedef enum
{
  ALI_PROBLEM_INVALID,
  ALI_PROBLEM_OVERLAP,
  ALI_PROBLEM_GAP, /* ground that several polygons close in, and none covers */
} AliProblemKind;

/* Places are in the layer's CRS. */
typedef struct
{
  AliProblemKind kind;
  guint n_fids;
  gint64 fids[2];
  char *reason; /* why it is invalid */
  AliPoint place;
  AliBox box;
  GBytes *area; /* the WKB of an overlap or a gap */
} AliProblem;

/* Checks a copy of the features that are shown. @progress has to outlive the work. Main thread only. */
void ali_check_layer_async (AliVectorLayer *layer, AliProgress *progress, GAsyncReadyCallback callback,
                            gpointer user_data);

/* An array of AliProblem, by kind. */
GArray *ali_check_layer_finish (GAsyncResult *result, GError **error);
