/* Changes a layer's selection by place or by value, among all the rows that pass its filter. For a cloud, and by
 * location, that is a job, which may end after the call. Main thread only. */

#pragma once

#include "app/ali-selector.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-cloud-scan.h"
#include "map/ali-location.h"

gboolean ali_select_where (AliFeatureLayer *layer, const char *condition, AliSelectMode mode, GError **error);

/* @box is in the CRS of @map. */
gboolean ali_select_in_box (AliMap *map, AliFeatureLayer *layer, AliBox box, AliSelectMode mode, GError **error);

/* Takes over @reach. Returns FALSE if that is NULL. */
gboolean ali_select_in_reach (AliFeatureLayer *layer, AliReach *reach, AliSelectMode mode, GError **error);

/* @region is in the CRS of @map, and is asked on a worker. Takes over its data. */
gboolean ali_select_in_region (AliMap *map, AliCloudLayer *layer, const AliRegion *region, GDestroyNotify free_data,
                               AliSelectMode mode, GError **error);

/* What @entry of the layer's legend stands for. */
gboolean ali_select_entry (AliFeatureLayer *layer, guint entry, AliSelectMode mode, GError **error);
