#pragma once

#include "geo/ali-box.h"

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

/* Its code or, failing that, its WKT. */
const char *ali_crs_get_definition (const AliCrs *self);

/* The length of one step along X. For degrees that depends on @y, the latitude. */
double ali_crs_metres_per_unit (const AliCrs *self, double y);

/* The metres in one step of Z: those of its vertical axis or, without one, of its lengths. 1 for NULL. */
double ali_crs_get_height_unit (const AliCrs *self);

/* The box around the part of the world that it is meant for. */
AliBox ali_crs_get_area_of_use (const AliCrs *self);

/* FALSE for NULL. */
gboolean ali_crs_is_geographic (const AliCrs *self);

/* The symbol for the lengths of its AliPlane, or NULL if there is none. @self may be NULL. */
const char *ali_crs_get_length_unit (const AliCrs *self);

/* The symbol for a unit of so many metres, or NULL. */
const char *ali_name_unit (double metres);

/* Either may be NULL. */
gboolean ali_crs_equal (const AliCrs *a, const AliCrs *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCrs, ali_crs_unref)
