/* Between our shapes and GEOS's geometries, which are flat and straight. Each thread has a context of its own. */

#pragma once

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "geo/ali-shape.h"

GEOSContextHandle_t ali_geos (void);

/* What GEOS last complained of on this thread. */
const char *ali_geos_get_complaint (void);

/* Returns NULL for what GEOS cannot hold, such as a ring that is not closed. */
GEOSGeometry *ali_geos_from_shape (const AliShape *shape);
GEOSGeometry *ali_geos_from_wkb (AliWkb wkb);

/* Takes over @result, and fails with GEOS's complaint if it is NULL. Gives a collection of its members of @family. */
AliShape *ali_geos_finish (GEOSGeometry *result, AliFamily family, GError **error);

static inline void
ali_geos_free (GEOSGeometry *geometry)
{
  GEOSGeom_destroy_r (ali_geos (), geometry);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GEOSGeometry, ali_geos_free)
