/* A feature layer and its file: whether it may change, and how it is written. Main thread only. */

#pragma once

#include "map/ali-feature-layer.h"

gboolean ali_feature_layer_get_locked (AliFeatureLayer *self);
void ali_feature_layer_set_locked (AliFeatureLayer *self, gboolean locked);

/* Whether tools snap to it, and trace along it. */
gboolean ali_feature_layer_get_snaps (AliFeatureLayer *self);
void ali_feature_layer_set_snaps (AliFeatureLayer *self, gboolean snaps);

/* Fails, and says why, unless the layer is loaded, and neither being saved nor busy with a job. The second also fails
 * if it is locked. */
gboolean ali_feature_layer_check_idle (AliFeatureLayer *self, GError **error);
gboolean ali_feature_layer_check_editable (AliFeatureLayer *self, GError **error);

/* FALSE for a raster, or NULL. */
gboolean ali_layer_has_unsaved_edits (AliLayer *layer);

/* The rows that are added, deleted or changed, and which of these has happened to one of them. */
AliBitset *ali_feature_layer_list_unsaved (AliFeatureLayer *self);
AliRowChange ali_feature_layer_get_change (AliFeatureLayer *self, guint32 row);

/* What the layer is called in its file. */
const char *ali_feature_layer_get_stored_name (AliFeatureLayer *self);

/* That of its file as the layer knows it, or NULL. Any thread may set it before the layer joins a map. */
const char *ali_feature_layer_get_stamp (AliFeatureLayer *self);
void ali_feature_layer_set_stamp (AliFeatureLayer *self, const char *stamp);

/* Fails if the layer's format cannot be saved in place. */
gboolean ali_feature_layer_check_writable (AliFeatureLayer *self, GError **error);

/* Says that all of the layer, as it is now, has been exported. */
void ali_feature_layer_note_export (AliFeatureLayer *self);

/* Whether that was said since the last edit, of a layer that cannot be saved in place. */
gboolean ali_feature_layer_is_kept_by_export (AliFeatureLayer *self);

/* Writes the edits to the source. If that fails they stay unsaved. */
void ali_feature_layer_save_async (AliFeatureLayer *self, GAsyncReadyCallback callback, gpointer user_data);

/* One way of writing a layer, which holds still meanwhile. */
typedef struct
{
  gboolean (*write) (AliFeatureLayer *self, gpointer data, AliProgress *progress, GError **error); /* on a worker */

  /* Both are optional. The first is called whether or not the writing has succeeded. */
  void (*settle) (AliFeatureLayer *self, gpointer data, gboolean has_succeeded);
  GDestroyNotify free_data;
} AliWriteStage;

/* Takes over @data. */
void ali_feature_layer_write_async (AliFeatureLayer *self, const char *path, const AliWriteStage *stage, gpointer data,
                                    GAsyncReadyCallback callback, gpointer user_data);

/* Finishes either. */
gboolean ali_feature_layer_write_finish (AliFeatureLayer *self, GAsyncResult *result, GError **error);

/* NULL unless it is being written. */
const char *ali_feature_layer_get_written_path (AliFeatureLayer *self);

/* Stops that, or a job. It then fails and changes nothing, unless it is all but done. */
void ali_feature_layer_cancel_work (AliFeatureLayer *self);
