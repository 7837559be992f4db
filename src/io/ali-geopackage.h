/* Saving GeoPackages. Any thread. */

#pragma once

#include "map/ali-source.h"

/* Writes the unsaved edits to the layer called @name, in one transaction, and nothing else. Fails, having changed
 * nothing, if another program has changed one of the same features. */
gboolean ali_geopackage_save (const AliVectorContent *content, const char *path, const char *name, GArray *amendments,
                              GError **error);
