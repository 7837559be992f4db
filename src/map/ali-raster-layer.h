#pragma once

#include "map/ali-map.h"
#include "map/ali-raster-style.h"
#include "map/ali-tile-store.h"
#include "map/ali-warp.h"

#define ALI_TYPE_RASTER_LAYER (ali_raster_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliRasterLayer, ali_raster_layer, ALI, RASTER_LAYER, AliLayer)

/* These three serve any thread. */
AliLayer *ali_raster_layer_new (const AliLayerInfo *info, AliRasterSource *source, const AliGrid *grid);
AliRasterSource *ali_raster_layer_get_source (AliRasterLayer *self);
const AliGrid *ali_raster_layer_get_grid (AliRasterLayer *self);

/* Valid until the layer's transform changes. */
AliLocator ali_raster_layer_get_locator (AliRasterLayer *self);

const AliRasterStyle *ali_raster_layer_get_style (AliRasterLayer *self);

/* Fills in a zeroed @style, to be changed and set. */
void ali_raster_layer_copy_style (AliRasterLayer *self, AliRasterStyle *style);

/* A failure changes nothing. The layer has to be loaded. */
gboolean ali_raster_layer_set_style (AliRasterLayer *self, const AliRasterStyle *style, GError **error);

/* Both are NULL until it is, and valid until its style changes. It announces the tiles that arrive. */
AliColoring *ali_raster_layer_get_coloring (AliRasterLayer *self);
AliTileStore *ali_raster_layer_get_tiles (AliRasterLayer *self);

/* Whether its colours need one. A photograph explains itself. */
gboolean ali_raster_layer_has_legend (AliRasterLayer *self);

/* Whether its value looks like a height, or has been declared the ground. */
gboolean ali_raster_layer_has_heights (AliRasterLayer *self);

/* The AliValue of each band at a place in the map's CRS, or NULL where there is no data. */
GArray *ali_raster_layer_read_cell (AliRasterLayer *self, AliPoint position);
