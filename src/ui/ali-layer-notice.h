/* Part of a layer's row, which shows once another program has changed the layer's file. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_LAYER_NOTICE (ali_layer_notice_get_type ())
G_DECLARE_FINAL_TYPE (AliLayerNotice, ali_layer_notice, ALI, LAYER_NOTICE, AdwBin)

/* Both have to outlive it. */
void ali_layer_notice_bind (AliLayerNotice *self, AliMap *map, AliLayer *layer);
