/* Writing GeoPackages. Any thread. */

#pragma once

#include "map/ali-source.h"

/* Writes the unsaved edits to the layer called @name, in one transaction, and nothing else. Fails, having changed
 * nothing, if another program has changed one of the same features. */
gboolean ali_geopackage_save (const AliVectorContent *content, const char *path, const char *name, GArray *amendments,
                              GError **error);

/* The source of the layer in a file that ali_geopackage_export() has written. It can only be saved to. */
AliVectorSource *ali_open_exported (const char *path, GError **error);

/* Writes a new file, which appears only once it is whole. Never replaces one. */
gboolean ali_geopackage_export (const AliVectorContent *content, const char *path, GError **error);
