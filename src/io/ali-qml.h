/* The styles of QGIS, as far as docs/qgis-styles.md says. A style is only data: nothing that it names is opened or run.
 */

#pragma once

#include "io/ali-xml.h"
#include "map/ali-vector-layer.h"

/* The table in which QGIS keeps the styles of a GeoPackage. */
#define ALI_QML_TABLE "layer_styles"

/* These three work on any thread, and give the root of a style. */
AliXml *ali_qml_parse (const char *text, gsize length, GError **error);
AliXml *ali_qml_read (const char *path, GError **error);

/* Gives NULL without an error if @table has no default style. */
AliXml *ali_qml_read_from_geopackage (const char *path, const char *table, GError **error);

/* The file that would hold the style of the dataset at @path. Free with g_free(). */
char *ali_qml_get_path_beside (const char *path);

/* Styles a loaded layer, and adds to @left_out a phrase for each kind of thing that it could not take over. On failure
 * nothing has changed. */
gboolean ali_qml_apply (const AliXml *style, AliVectorLayer *layer, GPtrArray *left_out, GError **error);
