/* Layers that are in no file until they are saved. */

#pragma once

#include "map/ali-vector-layer.h"

/* Makes a scratch layer's first features, on a worker. Their ids count from 1. */
typedef struct
{
  gboolean (*run) (gpointer data, AliGeometryStore *store, AliTable *table, AliProgress *progress, GError **error);
  gpointer data;
  GDestroyNotify free_data;
} AliFilling;

/* Takes over the fields and the filling, which may be NULL. The layer has yet to be loaded. */
AliLayer *ali_scratch_layer_new (const char *name, AliCrs *crs, const AliVectorInfo *vector, const AliFilling *filling);

/* Adds a field that holds all that @model does, without the rules of its file, under a name that @fields lacks. */
void ali_scratch_copy_field (AliTable *fields, const AliField *model);
