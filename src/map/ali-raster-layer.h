#pragma once

#include "map/ali-map.h"
#include "map/ali-source.h"

/* A flat view has one image, and a tilted one up to this many. */
constexpr guint ALI_RASTER_MAX_IMAGES = 5;

#define ALI_TYPE_RASTER_LAYER (ali_raster_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliRasterLayer, ali_raster_layer, ALI, RASTER_LAYER, AliLayer)

/* Any thread. */
AliLayer *ali_raster_layer_new (const AliLayerInfo *info, AliRasterSource *source);

/* Returns whether the images are those of this view. If not, it starts reading them, and announces them when done. */
gboolean ali_raster_layer_request_view (AliRasterLayer *self, AliMap *map, const AliCamera *camera);

/* One of the images that were read last, or NULL. Each is coarser than the one before, and takes that in. */
const AliImage *ali_raster_layer_get_image (AliRasterLayer *self, guint number);

const AliStretch *ali_raster_layer_get_stretch (AliRasterLayer *self);

/* The AliValue of each band at a place in the map's CRS, or NULL where there is no data. */
GArray *ali_raster_layer_read_cell (AliRasterLayer *self, AliPoint position);
