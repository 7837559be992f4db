#pragma once

#include <adwaita.h>

#include "app/ali-exporter.h"

/* The request has no path yet. */
typedef void (*AliExportChosenFunc) (GtkWindow *parent, AliFeatureLayer *layer, const AliFormat *format,
                                     const AliExportRequest *request);

/* Asks for the format, the features and the CRS, and says meanwhile what would be lost. Calls @func unless the user
 * cancels. */
void ali_ask_how_to_export (GtkWindow *parent, AliFeatureLayer *layer, AliExportChosenFunc func);
