/* Gives expressions a layer's rows, ids and geometry values. */

#pragma once

#include "map/ali-feature-layer.h"

/* It holds no reference to @layer. */
AliRowSource ali_properties_get_source (AliFeatureLayer *layer);
