#pragma once

#include "map/ali-layer.h"
#include "map/ali-source.h"

#define ALI_TYPE_RASTER_LAYER (ali_raster_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliRasterLayer, ali_raster_layer, ALI, RASTER_LAYER, AliLayer)

/* Any thread. */
AliLayer *ali_raster_layer_new (const AliLayerInfo *info, AliRasterSource *source);

/* Returns whether the image is the one for this view. If not, it starts reading that, and announces it when done. */
gboolean ali_raster_layer_request_view (AliRasterLayer *self, AliCrs *map_crs, const AliCamera *camera);

/* The image that was read last, or NULL. */
const AliImage *ali_raster_layer_get_image (AliRasterLayer *self);

const AliStretch *ali_raster_layer_get_stretch (AliRasterLayer *self);

/* The AliValue of each band at a place in the map's CRS, or NULL where there is no data. */
GArray *ali_raster_layer_read_cell (AliRasterLayer *self, AliPoint position);
