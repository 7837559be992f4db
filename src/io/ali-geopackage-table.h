#pragma once

#include "io/ali-gdal.h"
#include "map/ali-source.h"

/* Reads the attributes of the rows in @store straight from SQLite, which takes half the time that GDAL's features do.
 * Gives up, and returns NULL, at anything out of the ordinary: what that means is for GDAL to say. On a worker. */
AliTable *ali_geopackage_read_table (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store,
                                     AliProgress *progress);
