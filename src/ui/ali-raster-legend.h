/* A raster's legend, for its line in the list. */

#pragma once

#include <adwaita.h>

#include "map/ali-layer.h"

#define ALI_TYPE_RASTER_LEGEND (ali_raster_legend_get_type ())
G_DECLARE_FINAL_TYPE (AliRasterLegend, ali_raster_legend, ALI, RASTER_LEGEND, AdwBin)

/* It stays hidden for another kind of layer. */
void ali_raster_legend_bind (AliRasterLegend *self, AliLayer *layer);
