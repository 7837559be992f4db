/* What map/ali-writing.h does for a cloud. Main thread only. */

#pragma once

#include "map/ali-cloud-layer.h"

/* With all the present rows, and no progress. It borrows from a layer that has loaded. */
AliCloudContent ali_cloud_layer_get_content (AliCloudLayer *self);

void ali_cloud_layer_class_add_writing (AliFeatureLayerClass *klass);
