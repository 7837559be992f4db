#pragma once

#include "map/ali-feature-layer.h"
#include "map/ali-source.h"

#define ALI_TYPE_VECTOR_LAYER (ali_vector_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliVectorLayer, ali_vector_layer, ALI, VECTOR_LAYER, AliFeatureLayer)

/* Takes over @fields, a table without rows. Any thread. */
AliLayer *ali_vector_layer_new (const AliLayerInfo *info, AliVectorSource *source, AliTable *fields);

const AliGeometryStore *ali_vector_layer_get_store (AliVectorLayer *self);

/* Fails, and says why, unless the layer may change now. */
gboolean ali_vector_layer_check_editable (AliVectorLayer *self, GError **error);

/* Only commands call these three. Each exchanges the layer's data for the caller's, so a second call undoes the first.
 * @rows are ascending, and there is at least one. */
void ali_vector_layer_swap_geometries (AliVectorLayer *self, const guint32 *rows, GBytes **geometries, guint32 n_rows);
void ali_vector_layer_swap_cells (AliVectorLayer *self, AliColumn *column, const guint32 *rows, AliColumn *values,
                                  guint32 n_rows);
void ali_vector_layer_toggle_column (AliVectorLayer *self, AliColumn *column);

/* FALSE for any other kind of layer. */
gboolean ali_layer_has_unsaved_edits (AliLayer *layer);

/* Fails if the layer's format cannot be saved in place. */
gboolean ali_vector_layer_check_writable (AliVectorLayer *self, GError **error);

/* Whether the layer cannot be saved in place, but has been exported as it is now. */
gboolean ali_vector_layer_is_kept_by_export (AliVectorLayer *self);

/* Whether no field may have this name, because the file uses it. */
gboolean ali_vector_layer_reserves_name (AliVectorLayer *self, const char *name);

/* Writes the edits to the source. If that fails they stay unsaved. */
void ali_vector_layer_save_async (AliVectorLayer *self, GAsyncReadyCallback callback, gpointer user_data);

typedef gboolean (*AliExportFunc) (const AliVectorContent *content, const char *path, GError **error);

/* Has @func write the layer, edits included, to another file. */
void ali_vector_layer_export_async (AliVectorLayer *self, AliExportFunc func, const char *path,
                                    GAsyncReadyCallback callback, gpointer user_data);

/* Finishes either. */
gboolean ali_vector_layer_write_finish (AliVectorLayer *self, GAsyncResult *result, GError **error);
