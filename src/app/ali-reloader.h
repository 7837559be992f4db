#pragma once

#include "app/ali-editor.h"

/* Reads a vector layer or a cloud from its file again. Once that has succeeded, the new one takes its place, with its
 * name and its look; its steps of the history go. Refuses a layer with unsaved edits, unless @discard. Main thread
 * only. */
void ali_reload_async (AliEditor *editor, AliLayer *layer, gboolean discard, GAsyncReadyCallback callback,
                       gpointer user_data);
gboolean ali_reload_finish (GAsyncResult *result, GError **error);
