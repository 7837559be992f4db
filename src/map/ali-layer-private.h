/* For the subclasses of AliLayer. */

#pragma once

#include "map/ali-layer.h"

/* Any thread. */
gpointer ali_layer_new (GType type, const AliLayerInfo *info);

/* Shows a worker's progress as the layer's, until the second call frees it and passes on its warnings. */
AliProgress *ali_layer_begin_work (AliLayer *self, GCancellable *cancellable);
void ali_layer_end_work (AliLayer *self, AliProgress *progress, gboolean has_succeeded);

void ali_layer_run_stage (AliLayer *self, const AliLoadStage *stage, GAsyncReadyCallback callback, gpointer user_data);
GCancellable *ali_layer_get_cancellable (AliLayer *self);
void ali_layer_set_state (AliLayer *self, AliLayerState state);
void ali_layer_set_path (AliLayer *self, const char *path);
void ali_layer_set_extent (AliLayer *self, AliBox extent);

void ali_layer_announce (AliLayer *self, AliChange change);

/* Announces a change to every row and place. */
void ali_layer_announce_all (AliLayer *self, AliChanged what);
