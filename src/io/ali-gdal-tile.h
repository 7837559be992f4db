/* Reads a tile from a dataset that GDAL has open. Hold a trap, and keep other threads off the dataset. */

#pragma once

#include "io/ali-gdal.h"
#include "map/ali-raster-source.h"

/* The band that says how opaque the dataset's cells are, or NULL if only nodata does. */
GDALRasterBandH ali_gdal_find_alpha (GDALDatasetH dataset);

/* The value that stands for no data, as it is read. NAN if there is none. */
double ali_gdal_get_nodata (GDALRasterBandH band);

gboolean ali_gdal_read_tile (GDALDatasetH dataset, const AliGrid *grid, const AliTileRequest *request,
                             GCancellable *cancellable);
