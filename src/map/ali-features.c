#include "map/ali-features.h"

AliFeatures *
ali_features_new (AliCrs *crs, const AliShapeType *type, AliTable *table)
{
  AliFeatures *self = g_atomic_rc_box_new (AliFeatures);

  *self = (AliFeatures){ crs != NULL ? ali_crs_ref (crs) : NULL, *type, ali_geometry_store_new (), table };
  return self;
}

AliFeatures *
ali_features_new_from_layer (AliVectorLayer *layer, const AliBitset *rows)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer));
  AliFeatures *self = ali_features_new (ali_layer_get_crs (ALI_LAYER (layer)), ali_vector_layer_get_shape_type (layer),
                                        ali_table_new_like (table));

  ALI_BITSET_FOREACH (row, rows)
    {
      ali_geometry_store_append (self->store, ali_geometry_store_get_fid (store, row),
                                 ali_geometry_store_get (store, row));
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        ali_column_append (ali_table_column (self->table, i), ali_column_get (ali_table_column (table, i), row));
    }
  return self;
}

AliFeatures *
ali_features_reproject (AliFeatures *self, AliCrs *crs, GError **error)
{
  g_autoptr (AliTransform) transform = NULL;
  AliFeatures *result;

  if (!ali_transform_find (self->crs, crs, &transform, error))
    return NULL;
  if (transform == NULL)
    return ali_features_ref (self);
  result = ali_features_new (crs, &self->type, ali_table_copy (self->table));
  for (guint32 row = 0; row < ali_features_count (self); row++)
    {
      g_autoptr (GBytes) wkb = ali_transform_geometry (transform, ali_geometry_store_get (self->store, row));

      ali_geometry_store_append (result->store, ali_geometry_store_get_fid (self->store, row),
                                 ali_wkb_from_bytes (wkb));
    }
  return result;
}

AliFeatures *
ali_features_ref (AliFeatures *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_features (gpointer data)
{
  AliFeatures *self = data;

  g_clear_pointer (&self->crs, ali_crs_unref);
  ali_geometry_store_free (self->store);
  ali_table_free (self->table);
}

void
ali_features_unref (AliFeatures *self)
{
  g_atomic_rc_box_release_full (self, clear_features);
}
