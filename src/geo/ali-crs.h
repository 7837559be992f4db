#pragma once

#include <glib.h>

/* A coordinate reference system. Immutable, reference counted, and usable from any thread. Its coordinates always
 * come east or longitude first. */
typedef struct _AliCrs AliCrs;

/* Reads a code such as EPSG:25832, WKT or a PROJ string. */
AliCrs *ali_crs_new (const char *definition, GError **error);
AliCrs *ali_crs_ref (AliCrs *self);
void ali_crs_unref (AliCrs *self);

const char *ali_crs_get_name (const AliCrs *self);
const char *ali_crs_get_wkt (const AliCrs *self);

/* Such as "EPSG:4326", or NULL if no authority knows this system. */
const char *ali_crs_get_code (const AliCrs *self);

/* The length of one step along X. For degrees that depends on @y, the latitude. */
double ali_crs_metres_per_unit (const AliCrs *self, double y);

/* Either may be NULL. */
gboolean ali_crs_equal (const AliCrs *a, const AliCrs *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCrs, ali_crs_unref)
