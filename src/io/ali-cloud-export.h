/* Writes a cloud, or some of its points, to one LAS or LAZ file. */

#pragma once

#include "io/ali-format.h"
#include "map/ali-cloud-layer.h"

/* Fails if some of the points can no longer be read. */
gboolean ali_cloud_export_check (const AliCloudContent *content, GError **error);

/* Adds sentences on what an export of the content's rows would drop, and on what would only take another form. */
void ali_cloud_export_foresee (const AliCloudContent *content, GPtrArray *losses, GPtrArray *changes);

/* The file appears only once it is whole. @crs may be NULL. On a worker. */
gboolean ali_cloud_export (const AliCloudContent *content, const AliCrs *crs, const AliFormat *format, const char *path,
                           gboolean replaces, GError **error);
