#pragma once

#include "geo/ali-shape.h"

/* Well-known text that keeps every bit of each double, which GDAL's does not. @wkb must not be malformed.
 * Returns NULL for no geometry. Free with g_free(). Any thread. */
char *ali_wkt_from_wkb (AliWkb wkb);

/* The bytes are empty unless all of @text is one geometry. Any thread. */
GBytes *ali_wkt_to_wkb (const char *text);

/* Reads all of @text as one geometry that passes ali_shape_check(). Any thread. */
AliShape *ali_wkt_parse (const char *text, GError **error);
