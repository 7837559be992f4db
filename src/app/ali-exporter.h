/* Writes a vector layer or a cloud, edits included, to another file. Main thread only. */

#pragma once

#include "app/ali-saver.h"
#include "io/ali-export-plan.h"

typedef struct
{
  const char *path; /* may be relative */
  AliCrs *crs;      /* NULL for the layer's */
  gboolean is_selection;
  gboolean replaces;       /* or else that fails with ALI_ERROR_EXISTS */
  gboolean accepts_losses; /* or else those fail with ALI_ERROR_LOSSY */
  gboolean is_announced;   /* the user has seen the plan, and needs no warnings */
  gboolean settles;        /* the layer goes on in the new file, which has to be a GeoPackage */
} AliExportRequest;

/* The copy owns what it points to. */
AliExportRequest *ali_export_request_copy (const AliExportRequest *self);
void ali_export_request_free (AliExportRequest *self);

/* What an export would do. */
typedef struct
{
  AliCrs *crs;        /* may be NULL */
  GPtrArray *losses;  /* sentences on the data that is dropped or cut */
  GPtrArray *changes; /* and on what only takes another form */
} AliForecast;

/* It does not look at the request's path. */
AliForecast *ali_forecast_export (AliFeatureLayer *layer, const AliFormat *format, const AliExportRequest *request,
                                  GError **error);
void ali_forecast_free (AliForecast *self);

/* Finish with ali_save_finish(). */
void ali_export_layer_async (AliMap *map, AliFeatureLayer *layer, const AliExportRequest *request,
                             GAsyncReadyCallback callback, gpointer user_data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliExportRequest, ali_export_request_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliForecast, ali_forecast_free)
