#pragma once

#include "io/ali-gdal.h"
#include "map/ali-layer.h"

/* Takes over @dataset, which has bands, and which GDAL opens again by @address. Adds any warnings to the array. */
AliLayer *ali_gdal_raster_layer_new (GDALDatasetH dataset, const char *name, const char *path, const char *address,
                                     GPtrArray *warnings, GError **error);
