/* Puts new layers on the map, each as a step that can be undone. Main thread only. */

#pragma once

#include "app/ali-editor.h"
#include "edit/ali-analysis.h"

/* Adds a field to a table for ali_empty_layer_new(). @initial, which may be NULL, is a new feature's value as typed. */
gboolean ali_define_field (AliTable *fields, const char *name, AliFieldType type, const char *initial, GError **error);

/* A scratch layer without features, which has yet to be loaded. @crs may be NULL. */
AliLayer *ali_empty_layer_new (const char *name, const AliShapeType *type, AliCrs *crs, const AliTable *fields,
                               GError **error);

/* Loads a scratch layer and, if there is a @path, saves it there. If either fails, it leaves the map again. */
void ali_add_layer_async (AliEditor *editor, AliLayer *layer, const char *path, GAsyncReadyCallback callback,
                          gpointer user_data);
gboolean ali_add_layer_finish (GAsyncResult *result, GError **error);
