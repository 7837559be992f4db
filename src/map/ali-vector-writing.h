/* A vector layer and its file. Main thread only. */

#pragma once

#include "map/ali-vector-layer.h"

/* What the layer is called in its file. */
const char *ali_vector_layer_get_stored_name (AliVectorLayer *self);

/* That of its file as the layer knows it, or NULL. Any thread may set it before the layer joins a map. */
const char *ali_vector_layer_get_stamp (AliVectorLayer *self);
void ali_vector_layer_set_stamp (AliVectorLayer *self, const char *stamp);

/* Fails if the layer's format cannot be saved in place. */
gboolean ali_vector_layer_check_writable (AliVectorLayer *self, GError **error);

/* Says that all of the layer, as it is now, has been exported. */
void ali_vector_layer_note_export (AliVectorLayer *self);

/* Whether that was said since the last edit, of a layer that cannot be saved in place. */
gboolean ali_vector_layer_is_kept_by_export (AliVectorLayer *self);

/* It has no progress, and borrows from a layer that has loaded. */
AliVectorContent ali_vector_layer_get_content (AliVectorLayer *self);

/* Writes the edits to the source. If that fails they stay unsaved. */
void ali_vector_layer_save_async (AliVectorLayer *self, GAsyncReadyCallback callback, gpointer user_data);

/* The file that a layer has moved to. */
typedef struct
{
  AliVectorSource *source;
  char *name, *stamp;
} AliNewHome;

/* Runs on a worker. If it fills in @home, the layer is that of the new file from then on. */
typedef gboolean (*AliWriteFunc) (const AliVectorContent *content, gpointer data, GArray *amendments, AliNewHome *home,
                                  GError **error);

/* Has @func write the layer, edits included, to @path. @data has to last until the callback. */
void ali_vector_layer_write_async (AliVectorLayer *self, const char *path, AliWriteFunc func, gpointer data,
                                   GAsyncReadyCallback callback, gpointer user_data);

/* Finishes either. */
gboolean ali_vector_layer_write_finish (AliVectorLayer *self, GAsyncResult *result, GError **error);

/* NULL unless it is being written. */
const char *ali_vector_layer_get_written_path (AliVectorLayer *self);

/* It then fails and changes nothing, unless it is all but done. */
void ali_vector_layer_cancel_writing (AliVectorLayer *self);
