/* The standard classes of a cloud's points, after the ASPRS LAS 1.4 specification. */

#pragma once

#include "map/ali-color.h"

/* Translated, or NULL for a number that has no standard meaning. */
const char *ali_point_class_get_name (gint64 number);

AliColor ali_point_class_get_color (gint64 number);

/* Such as "2 Ground". Free with g_free(). */
char *ali_point_class_describe (gint64 number);

/* Reads that, or only the name, in any case of letters. */
gboolean ali_point_class_parse (const char *text, gint64 *number);
