/* Gives a vector layer a style of QGIS. The file is read on a worker, and applied once the layer has loaded. Main
 * thread only. */

#pragma once

#include "map/ali-vector-layer.h"

/* Where a dataset may keep the style that its layer opens with. The first that has one counts. */
typedef enum
{
  ALI_STYLE_IN_TABLE = 1 << 0, /* of a GeoPackage */
  ALI_STYLE_BESIDE = 1 << 1,   /* in a file of the same name */
} AliStylePlaces;

/* Takes the table of styles out of the @layers of one file, and says where to look for theirs. Any thread. */
AliStylePlaces ali_find_style_places (GPtrArray *layers);

/* It is no failure if there is none. */
void ali_load_default_style_async (AliVectorLayer *layer, AliStylePlaces places, GAsyncReadyCallback callback,
                                   gpointer user_data);
void ali_load_style_async (AliVectorLayer *layer, const char *path, GAsyncReadyCallback callback, gpointer user_data);

/* For both. What was left out is also a warning of the layer. Returns whether a style was applied. */
gboolean ali_load_style_finish (GAsyncResult *result, GError **error);
