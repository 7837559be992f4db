#pragma once

#include "map/ali-source.h"
#include "map/ali-touched.h"
#include "map/ali-writing.h"

#define ALI_TYPE_VECTOR_LAYER (ali_vector_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliVectorLayer, ali_vector_layer, ALI, VECTOR_LAYER, AliFeatureLayer)

/* What a source says of a vector layer before it is read. */
typedef struct
{
  AliTable *fields; /* without rows */
  AliShapeType type;
  gint64 last_fid; /* the greatest that the source has ever given out, where it keeps track */
} AliVectorInfo;

/* Takes over the fields. Any thread. */
AliLayer *ali_vector_layer_new (const AliLayerInfo *info, AliVectorSource *source, const AliVectorInfo *vector);

const AliGeometryStore *ali_vector_layer_get_store (AliVectorLayer *self);
const AliShapeType *ali_vector_layer_get_shape_type (AliVectorLayer *self);

/* That of its type or, if that allows any, of what it holds. */
AliFamily ali_vector_layer_get_family (AliVectorLayer *self);

/* NULL until the layer has loaded. */
const AliUnsaved *ali_vector_layer_get_unsaved (AliVectorLayer *self);

/* Fails unless there are rows and ids for @count more features. */
gboolean ali_vector_layer_check_room (AliVectorLayer *self, guint32 count, GError **error);

/* Adds @count rows, with the cells of @values and with @fids or, if that is NULL, new ids, that are not present yet.
 * Only commands call this. */
void ali_vector_layer_append_rows (AliVectorLayer *self, const AliTable *values, const gint64 *fids, guint32 count);

/* The row that was added last and is still present. */
gboolean ali_vector_layer_find_last_added (AliVectorLayer *self, guint32 *row);

/* Only commands call these four. Each exchanges the layer's data for the caller's, so a second call undoes the first.
 * @rows are ascending, and there is at least one. */
void ali_vector_layer_swap_geometries (AliVectorLayer *self, const guint32 *rows, GBytes **geometries, guint32 n_rows);
void ali_vector_layer_swap_cells (AliVectorLayer *self, AliColumn *column, const guint32 *rows, AliColumn *values,
                                  guint32 n_rows);
void ali_vector_layer_toggle_rows (AliVectorLayer *self, const guint32 *rows, guint32 n_rows);
void ali_vector_layer_swap_fields (AliVectorLayer *self, AliTable **table, GPtrArray **names);

/* What commands have changed since the last call, or NULL for nothing. */
AliTouched *ali_vector_layer_take_touched (AliVectorLayer *self);

/* All that differs from the source. */
AliTouched *ali_vector_layer_list_unsaved (AliVectorLayer *self);

/* Fails if the layer's file could not be given this field. */
gboolean ali_vector_layer_check_field (AliVectorLayer *self, const AliField *field, GError **error);

/* Like ali_field_accept(), but also refuses what the layer's file cannot hold. */
gboolean ali_vector_layer_accept (AliVectorLayer *self, const AliField *field, AliValue *value, GStringChunk *texts,
                                  GError **error);

/* A feature in the map's CRS, with a double in @heights for each point: metres, or NaN where it lies on the ground. It
 * is empty if part of it has no place on the map. Any thread, while the main one leaves the layer alone. */
void ali_vector_layer_get_relief (AliVectorLayer *self, guint32 row, AliOutline *outline, GArray *heights);
