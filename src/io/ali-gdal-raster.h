#pragma once

#include "io/ali-gdal.h"
#include "map/ali-layer.h"

/* Takes over @dataset, which has bands. Adds any warnings to the array. */
AliLayer *ali_gdal_raster_layer_new (GDALDatasetH dataset, const char *name, const char *path, GPtrArray *warnings,
                                     GError **error);
