/* Reads what the GPU needs of some leaves of a cloud. Any thread, while the main one leaves the layer alone. */

#pragma once

#include "map/ali-cloud-layer.h"
#include "render/ali-cloud-pool.h"

/* What the value of a point is. */
typedef enum
{
  ALI_CLOUD_VALUES_NONE, /* the style has one colour, or goes by height */
  ALI_CLOUD_VALUES_COLORS,
  ALI_CLOUD_VALUES_STYLED, /* worked out from the records, which is slower */
} AliCloudValues;

typedef struct
{
  guint32 leaf;
  guint32 wanted;
  gboolean is_projected; /* its offsets are to be in the map's CRS */
  AliXyz origin;

  /* The result: of the points that pass the filter, a few selected ones, and then the first in the leaf's order. */
  guint32 count, n_ahead;
  guint32 n_scanned; /* how far into the leaf that goes */
  AliCloudTexel *texels;
  float *values;
} AliCloudLoad;

/* The leaves are of one segment. Returns the memory that their results lie in. Free with g_free(). */
gpointer ali_cloud_load (AliCloudLayer *layer, AliCloudValues kind, AliCloudLoad *loads, guint n_loads);
