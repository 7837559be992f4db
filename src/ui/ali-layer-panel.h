/* The settings of the active layer: style, opacity and filter, and where it comes from. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_LAYER_PANEL (ali_layer_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliLayerPanel, ali_layer_panel, ALI, LAYER_PANEL, AdwBin)

/* Call once. The map has to outlive the panel. */
void ali_layer_panel_bind (AliLayerPanel *self, AliMap *map);
