#pragma once

#include "geo/ali-crs.h"
#include "io/ali-las-header.h"

typedef struct
{
  AliCrs *crs;         /* the caller's to free, or NULL */
  double metres_per_z; /* 0 if the file does not say */
} AliLasCrs;

/* From WKT or GeoTIFF keys. Returns FALSE if the file describes a CRS that cannot be used. */
gboolean ali_las_read_crs (const AliLasHeader *header, int fd, AliLasCrs *result);
