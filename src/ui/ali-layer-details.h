/* Tells where a layer comes from, and its coordinate system and extent, in text that can be copied. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-layer.h"

#define ALI_TYPE_LAYER_DETAILS (ali_layer_details_get_type ())
G_DECLARE_FINAL_TYPE (AliLayerDetails, ali_layer_details, ALI, LAYER_DETAILS, GtkPopover)

void ali_layer_details_show (AliLayerDetails *self, AliLayer *layer);
