/* Finds rows by where they lie towards other geometries. Only rows that pass the filter count. */

#pragma once

#include "map/ali-vector-layer.h"

typedef enum
{
  ALI_RELATION_INTERSECTS,
  ALI_RELATION_WITHIN, /* one of the others, whose border it may touch */
  ALI_RELATION_NEAR,
} AliRelation;

typedef struct
{
  AliRelation relation;
  AliLayer *other; /* its selection or, without one, all that it shows */
  double distance; /* for ALI_RELATION_NEAR: in the unit of the layer's CRS, or in metres where that is degrees */
} AliLocation;

AliBitset *ali_location_find (AliFeatureLayer *layer, const AliLocation *location, GError **error);

/* What intersects @area, which is in @crs and may cross itself. */
AliBitset *ali_location_find_in_area (AliFeatureLayer *layer, const AliShape *area, const AliCrs *crs, GError **error);
