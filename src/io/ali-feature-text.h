/* Features as the text that other programs put on the clipboard. Any thread. */

#pragma once

#include "map/ali-features.h"

/* A line of WKT for each geometry, in the features' own CRS. Free with g_free(). */
char *ali_features_to_wkt (const AliFeatures *features);

/* A feature collection in longitude and latitude. It has no arcs and no M: @loss tells the user so, or is NULL if
 * there were none. Free with g_free(). */
char *ali_features_to_geojson (AliFeatures *features, const char **loss, GError **error);

/* Reads GeoJSON, or WKT: one geometry, or one to a line. WKT has no CRS unless it begins like "SRID=4326;". */
AliFeatures *ali_features_from_text (const char *text, GError **error);
