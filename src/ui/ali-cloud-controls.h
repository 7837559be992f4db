/* The part of the style editor that only a cloud has: presets, the size of points and their lighting. */

#pragma once

#include <adwaita.h>

#include "map/ali-cloud-layer.h"

#define ALI_TYPE_CLOUD_CONTROLS (ali_cloud_controls_get_type ())
G_DECLARE_FINAL_TYPE (AliCloudControls, ali_cloud_controls, ALI, CLOUD_CONTROLS, AdwBin)

/* NULL hides them. */
void ali_cloud_controls_set_layer (AliCloudControls *self, AliCloudLayer *layer);
