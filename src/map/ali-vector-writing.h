/* Writes a vector layer. Main thread only. */

#pragma once

#include "map/ali-vector-layer.h"

/* It has no progress, and borrows from a layer that has loaded. */
AliVectorContent ali_vector_layer_get_content (AliVectorLayer *self);

/* The file that a layer has moved to. */
typedef struct
{
  AliVectorSource *source;
  char *name, *stamp;
} AliNewHome;

/* Runs on a worker. If it fills in @home, the layer is that of the new file from then on. */
typedef gboolean (*AliWriteFunc) (const AliVectorContent *content, gpointer data, GArray *amendments, AliNewHome *home,
                                  GError **error);

/* Has @func write the layer, edits included, to @path. @data has to last until the callback. Finish with
 * ali_feature_layer_write_finish(). */
void ali_vector_layer_write_async (AliVectorLayer *self, const char *path, AliWriteFunc func, gpointer data,
                                   GAsyncReadyCallback callback, gpointer user_data);
