/* Features apart from any layer: what is copied, or what a worker compares and makes. Reference counted. One thread
 * fills them, and after that any may read them. */

#pragma once

#include "map/ali-vector-layer.h"

typedef struct
{
  AliCrs *crs; /* may be NULL */
  AliShapeType type;
  AliGeometryStore *store;
  AliTable *table;
} AliFeatures;

/* Takes over @table. */
AliFeatures *ali_features_new (AliCrs *crs, const AliShapeType *type, AliTable *table);

/* A copy of @rows, with their ids. Main thread only. */
AliFeatures *ali_features_new_from_layer (AliVectorLayer *layer, const AliBitset *rows);

/* The same features in @crs. If they are in that already, it is another reference to @self. */
AliFeatures *ali_features_reproject (AliFeatures *self, AliCrs *crs, GError **error);

AliFeatures *ali_features_ref (AliFeatures *self);
void ali_features_unref (AliFeatures *self);

static inline guint32
ali_features_count (const AliFeatures *self)
{
  return ali_geometry_store_get_count (self->store);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliFeatures, ali_features_unref)
