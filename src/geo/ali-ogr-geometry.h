/* Between our geometries and GDAL's. Only geo/ and io/ can include this. */

#pragma once

#include <ogr_api.h>

#include "geo/ali-wkb.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (OGRGeometryH, OGR_G_DestroyGeometry, NULL)

/* Returns NULL for no geometry or a malformed one. */
static inline OGRGeometryH
ali_ogr_geometry_new (AliWkb wkb)
{
  OGRGeometryH geometry = NULL;

  if (wkb.size > 0)
    OGR_G_CreateFromWkbEx (wkb.data, NULL, &geometry, wkb.size);
  return geometry;
}

/* The bytes are empty if @geometry is NULL. */
static inline GBytes *
ali_ogr_geometry_to_bytes (OGRGeometryH geometry)
{
  gsize size = geometry != NULL ? OGR_G_WkbSizeEx (geometry) : 0;
  guint8 *data = g_malloc (size);

  if (geometry != NULL)
    OGR_G_ExportToIsoWkb (geometry, wkbNDR, data);
  return g_bytes_new_take (data, size);
}
