/* Finds rows by place or by value. Covered features count, since these use the index and exact geometry. */

#pragma once

#include "geo/ali-ground.h"
#include "map/ali-feature-layer.h"
#include "map/ali-map.h"

/* The active layer, if it has rows to find. */
AliFeatureLayer *ali_query_active (AliMap *map, GError **error);

/* Fails if it is empty. */
const AliBitset *ali_query_selection (AliFeatureLayer *layer, GError **error);

/* The selection or, if that is empty, all that passes the filter. */
const AliBitset *ali_query_selected_or_shown (AliFeatureLayer *layer);

/* The rows, hidden ones too, whose boxes meet @area in the layer's CRS. An array of guint32, in ascending order. */
GArray *ali_query_boxes (AliFeatureLayer *layer, AliBox area);

/* These give only rows that pass the filter. */
AliBitset *ali_query_all (AliFeatureLayer *layer);
AliBitset *ali_query_where (AliFeatureLayer *layer, const char *condition, GError **error);

/* What intersects @box, which is in the map's CRS. */
AliBitset *ali_query_intersecting (AliFeatureLayer *layer, AliBox box);

/* The length and area of @rows together, on the ellipsoid. */
AliMeasure ali_query_measure (AliFeatureLayer *layer, const AliBitset *rows);

/* In metres, and of many rows only roughly. Empty if they lie on the ground. */
AliHeights ali_query_heights (AliFeatureLayer *layer, const AliBitset *rows);
