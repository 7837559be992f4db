/* For the files that make up the vector layer. */

#pragma once

#include "map/ali-feature-layer-private.h"
#include "map/ali-labeling.h"

struct _AliVectorLayer
{
  AliFeatureLayer parent_instance;

  AliVectorSource *source;
  gboolean (*check_value) (AliVectorSource *, const AliField *, AliValue, GError **); /* its own, looked up once */
  AliGeometryStore *store;
  AliUnsaved *unsaved; /* NULL until the layer has loaded */
  AliTouched *touched;
  struct _AliSymbolizer *symbolizer;
  AliShapeType type;
  gint64 last_fid;
  guint32 n_loaded;
  AliLabeling labeling;
};

void ali_vector_layer_set_source (AliVectorLayer *self, AliVectorSource *source);
void ali_vector_layer_save_async (AliFeatureLayer *layer, GAsyncReadyCallback callback, gpointer user_data);

/* For when the columns of @table are about to get @names. */
void ali_vector_layer_follow_label_names (AliVectorLayer *self, const AliTable *table, const GPtrArray *names);
void ali_vector_layer_announce_labels (AliVectorLayer *self);
