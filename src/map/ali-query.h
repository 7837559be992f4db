/* Finds rows by place or by value. Covered features count, since these use the index and exact geometry. */

#pragma once

#include "map/ali-feature-layer.h"
#include "map/ali-map.h"

/* The active layer, if it has rows to find. */
AliFeatureLayer *ali_query_active (AliMap *map, GError **error);

/* The rows, hidden ones too, whose boxes meet @area in the layer's CRS. An array of guint32, in ascending order. */
GArray *ali_query_boxes (AliFeatureLayer *layer, AliBox area);

/* These give only rows that pass the filter. */
AliBitset *ali_query_all (AliFeatureLayer *layer);
AliBitset *ali_query_where (AliFeatureLayer *layer, const char *condition, GError **error);

/* What intersects @box, which is in the map's CRS. */
AliBitset *ali_query_intersecting (AliFeatureLayer *layer, AliBox box);

/* A page of the attribute table. */
typedef struct
{
  const AliBitset *rows; /* NULL for all */
  const AliColumn *sort; /* NULL for the order of the file */
  guint32 start, count;
} AliPage;

/* An array of guint32. */
GArray *ali_query_page (AliFeatureLayer *layer, const AliPage *page);
