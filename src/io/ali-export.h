/* Writes a layer to a file other than its own. On a worker. */

#pragma once

#include "io/ali-export-plan.h"

/* The file appears only once it is whole. A GeoPackage that exists gains the layer, in one transaction. Unless
 * @replaces, it fails with ALI_ERROR_EXISTS where it would replace a file, or a GeoPackage's layer of the same name. */
gboolean ali_export (const AliExportPlan *plan, const char *path, gboolean replaces, GError **error);

/* What a layer of this name is called in a GeoPackage. Free with g_free(). Any thread. */
char *ali_export_name_table (const char *name);

/* What any export needs: a folder that can be written in, and no file in its way unless it @replaces that. */
gboolean ali_export_check_folder (const char *path, GError **error);
gboolean ali_export_check_absent (const char *path, gboolean replaces, GError **error);

/* For the files that write. @path is a new file, but for the first, which also takes an existing GeoPackage. */
gboolean ali_export_with_gdal (const AliExportPlan *plan, const char *path, gboolean replaces, GError **error);
gboolean ali_export_geojson (const AliExportPlan *plan, const char *path, GError **error);
gboolean ali_export_csv (const AliExportPlan *plan, const char *path, GError **error);
