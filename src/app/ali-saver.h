/* Saves layers to their files. Main thread only. */

#pragma once

#include "map/ali-map.h"
#include "map/ali-vector-writing.h"

constexpr int ALI_BUSY_RETRY_MS = 20;

/* Whether writing to @path has to wait: reading one layer of a file locks the others, and saves go one by one. */
gboolean ali_is_file_busy (AliMap *map, const char *path);

/* The layers with unsaved edits, from the top. */
GPtrArray *ali_list_unsaved_layers (AliMap *map);

/* The same, without those that an export keeps. */
GPtrArray *ali_list_layers_at_risk (AliMap *map);

/* Saves each of @layers in turn, after any other save. One that fails does not keep the others from saving. */
void ali_save_layers_async (AliMap *map, GPtrArray *layers, GAsyncReadyCallback callback, gpointer user_data);

/* Finishes that, or an export. The error names the first layer that failed. */
gboolean ali_save_finish (GAsyncResult *result, GError **error);
