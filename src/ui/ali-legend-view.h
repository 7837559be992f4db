/* A layer's legend, with its counts. However many entries there are, only a few have widgets: it scrolls and searches
 * through the rest. It hides itself while the layer is hidden or has a single colour. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_LEGEND_VIEW (ali_legend_view_get_type ())
G_DECLARE_FINAL_TYPE (AliLegendView, ali_legend_view, ALI, LEGEND_VIEW, AdwBin)

/* Call it once. Only a layer with features gets a legend. */
void ali_legend_view_bind (AliLegendView *self, AliMap *map, AliLayer *layer);
