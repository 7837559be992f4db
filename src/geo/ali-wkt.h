#pragma once

#include "geo/ali-wkb.h"

/* Well-known text that keeps every bit of each double, which GDAL's does not. @wkb must not be malformed.
 * Returns NULL for no geometry. Free with g_free(). Any thread. */
char *ali_wkt_from_wkb (AliWkb wkb);
