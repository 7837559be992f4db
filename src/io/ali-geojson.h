/* Features as GeoJSON, with every bit of each number, which GDAL's writer does not keep. Any thread. */

#pragma once

#include "geo/ali-shape.h"
#include "table/ali-table.h"

#define ALI_GEOJSON_OPENING "{\"type\": \"FeatureCollection\", \"features\": ["

/* Appends the object, or null. Arcs become short segments, and M is left out. */
void ali_geojson_add_geometry (GString *json, const char *key, AliWkb wkb);

/* Appends the whole feature, with an id unless @id is NULL. */
void ali_geojson_add_feature (GString *json, AliValue id, const AliTable *table, guint32 row, AliWkb wkb);

/* Appends a member of "properties". Where @may_nest, text that spells an object or an array becomes that. */
void ali_geojson_add_value (GString *json, const char *key, AliValue value, gboolean may_nest);
