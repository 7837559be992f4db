/* Shows a layer a second time, with a look of its own. The duplicate of a layer from a file reads that file, takes no
 * edits, and is read again whenever the original has been saved. So a file has one set of edits and one journal. Once
 * there is no original, the duplicate becomes one. A scratch layer is simply copied. Main thread only. */

#pragma once

#include "app/ali-editor.h"

/* Puts it above @layer, and activates it. */
void ali_duplicate_layer_async (AliEditor *editor, AliLayer *layer, GAsyncReadyCallback callback, gpointer user_data);
gboolean ali_duplicate_layer_finish (GAsyncResult *result, GError **error);

/* For the editor, which calls it once. */
void ali_watch_duplicates (AliEditor *editor);
