#pragma once

#include "map/ali-feature-layer.h"
#include "map/ali-source.h"

#define ALI_TYPE_CLOUD_LAYER (ali_cloud_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliCloudLayer, ali_cloud_layer, ALI, CLOUD_LAYER, AliFeatureLayer)

/* Any thread. */
AliLayer *ali_cloud_layer_new (const AliLayerInfo *info, AliCloudSource *source);

/* In the layer's CRS. Any thread. */
AliPoint ali_cloud_layer_get_position (AliCloudLayer *self, guint32 row);
double ali_cloud_layer_get_height (AliCloudLayer *self, guint32 row);

/* The usual distance between neighbouring points, in the layer's units. */
double ali_cloud_layer_get_spacing (AliCloudLayer *self);

/* The style that shows the points' own colours. Returns FALSE if they have none. */
gboolean ali_cloud_layer_request_own_colors (AliCloudLayer *self, AliStyleRequest *request);
