#pragma once

#include <geodesic.h>
#include <proj.h>

#include "geo/ali-transform.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ, proj_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ_CONTEXT, proj_context_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ_OBJ_LIST, proj_list_destroy)

/* A PROJ context, and all that was made in it, serves one thread at a time. Ours share one, which keeps PROJ's
 * database open and its caches warm: hold the locker while using it. */
GMutexLocker *ali_proj_lock (void);
PJ_CONTEXT *ali_proj_context (void);

/* A context of the caller's own, for work that would keep others from the shared one. Like that, it stays offline. */
PJ_CONTEXT *ali_proj_context_new (void);

/* As ali_crs_new() reads it, or NULL. */
PJ *ali_proj_read_crs (PJ_CONTEXT *context, const char *definition);

/* PROJ has no name for a system from a PROJ string, so that is called by such a string. */
char *ali_proj_dup_name (PJ_CONTEXT *context, const PJ *crs);

/* Strips a vertical system or a datum shift from around the horizontal one. */
PJ *ali_proj_get_horizontal (PJ_CONTEXT *context, const PJ *crs);

/* The longitude and latitude that @self is based on, with any datum shift that it brings along. May be NULL. */
AliCrs *ali_crs_new_globe (const AliCrs *self);

/* A transform that keeps no reference to its systems, so that one of them can own it. It only converts points. */
AliTransform *ali_transform_new_bare (const AliCrs *source, const AliCrs *target);

/* How a system lies on its ellipsoid. */
typedef struct
{
  struct geod_geodesic ellipsoid;
  AliTransform *projection; /* from longitude and latitude; NULL if the system is those */
  double degrees_per_unit;  /* of longitude and latitude */
  double prime_meridian;    /* in degrees east of Greenwich */
} AliEarth;

/* NULL for a system that has no ellipsoid. It takes the lock itself. */
const AliEarth *ali_crs_get_earth (const AliCrs *self);
