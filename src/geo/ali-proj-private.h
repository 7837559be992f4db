#pragma once

#include <geodesic.h>
#include <proj.h>

#include "geo/ali-transform.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ, proj_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ_OBJ_LIST, proj_list_destroy)

/* A PROJ context, and all that was made in it, serves one thread at a time. Ours share one, which keeps PROJ's
 * database open and its caches warm: hold the locker while using it. */
GMutexLocker *ali_proj_lock (void);
PJ_CONTEXT *ali_proj_context (void);

/* How a system lies on its ellipsoid. */
typedef struct
{
  struct geod_geodesic ellipsoid;
  AliTransform *projection; /* from longitude and latitude; NULL if the system is those */
  double degrees_per_unit;  /* of longitude and latitude */
} AliEarth;

/* NULL for a system that has no ellipsoid. It takes the lock itself. */
const AliEarth *ali_crs_get_earth (const AliCrs *self);
