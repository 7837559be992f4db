/* Writes vector layers out. Main thread only. */

#pragma once

#include "map/ali-map.h"
#include "map/ali-vector-layer.h"

/* The layers with unsaved edits, from the top. */
GPtrArray *ali_list_unsaved_layers (AliMap *map);

/* Saves each of @layers in turn, after any other save. One that fails does not keep the others from saving. */
void ali_save_layers_async (AliMap *map, GPtrArray *layers, GAsyncReadyCallback callback, gpointer user_data);

/* Writes @layer, edits included, to a new file. The path may be relative. */
void ali_export_layer_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback, gpointer user_data);

/* The same for a scratch layer, which from then on is the layer of that file. */
void ali_save_layer_as_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback,
                              gpointer user_data);

/* Finishes any of them. The error names the first layer that failed. */
gboolean ali_save_finish (GAsyncResult *result, GError **error);
