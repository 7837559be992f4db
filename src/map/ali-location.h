/* Finds rows by where they lie towards other geometries. */

#pragma once

#include "map/ali-cloud-index.h"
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

/* What to find, in the CRS of the layer that is searched. Any thread may use it. */
typedef struct _AliReach AliReach;

AliReach *ali_reach_new (AliFeatureLayer *layer, const AliLocation *location, GError **error);

/* What intersects @area, which is in @crs and may cross itself. */
AliReach *ali_reach_new_area (AliFeatureLayer *layer, const AliShape *area, const AliCrs *crs, GError **error);
void ali_reach_free (AliReach *self);

/* On a worker. The first looks among @rows, and the second gives deleted and hidden points too. */
AliBitset *ali_reach_find_features (const AliReach *self, AliVectorLayer *layer, const AliBitset *rows,
                                    AliProgress *progress, GError **error);
AliBitset *ali_reach_find_points (const AliReach *self, const AliCloudIndex *index, AliProgress *progress,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliReach, ali_reach_free)
