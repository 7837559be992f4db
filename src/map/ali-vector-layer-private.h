/* For the files that make up the vector layer. */

#pragma once

#include "map/ali-feature-layer-private.h"
#include "map/ali-vector-layer.h"

struct _AliVectorLayer
{
  AliFeatureLayer parent_instance;

  AliVectorSource *source;
  gboolean (*check_value) (AliVectorSource *, const AliField *, AliValue, GError **); /* its own, looked up once */
  char *stored_name, *stamp;
  AliGeometryStore *store;
  AliUnsaved *unsaved; /* NULL until the layer has loaded */
  gboolean exported;   /* and not edited since */
  char *written_path;  /* during a save or an export */
  GCancellable *writing;
  AliTouched *touched;
  AliShapeType type;
  gint64 last_fid;
  guint32 n_loaded;
  gboolean locked, snaps;
};

void ali_vector_layer_set_source (AliVectorLayer *self, AliVectorSource *source);
