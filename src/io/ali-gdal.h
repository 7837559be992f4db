/* How io/ uses GDAL: set up for local files only, with its errors turned into ours. Any thread. */

#pragma once

#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "base/ali-error.h"
#include "geo/ali-crs.h"
#include "geo/ali-ogr-geometry.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (GDALDatasetH, GDALClose, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (OGRFeatureH, OGR_F_Destroy, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (OGRFieldDefnH, OGR_Fld_Destroy, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (OGRSpatialReferenceH, OSRRelease, NULL)

/* Hold one around every use of GDAL. It keeps this thread's first failure, since many calls report theirs in no
 * other way, and refuses this thread's web requests. */
typedef struct
{
  char *failure;
} AliGdalTrap;

AliGdalTrap *ali_gdal_trap_new (void);
void ali_gdal_trap_free (AliGdalTrap *self);

/* Fails if @succeeded is FALSE or GDAL has reported a failure. */
gboolean ali_gdal_trap_check (AliGdalTrap *self, gboolean succeeded, AliError code, GError **error);

/* @flags are GDAL_OF_*. @encoding, which may be NULL, is that of a Shapefile's text. */
GDALDatasetH ali_gdal_open (const char *path, guint flags, const char *encoding, GError **error);

gboolean ali_gdal_is_geopackage (GDALDatasetH dataset);

/* Each returns NULL for NULL. The first also does for a system that places nothing on the Earth. */
AliCrs *ali_gdal_read_crs (OGRSpatialReferenceH reference);
OGRSpatialReferenceH ali_gdal_reference_new (const AliCrs *crs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliGdalTrap, ali_gdal_trap_free)
