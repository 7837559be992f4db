/* The editor's operations on the points of a cloud. Each is one step, and changes nothing if it fails. */

#pragma once

#include "app/ali-editor.h"
#include "map/ali-cloud-layer.h"

/* Sets @column in @rows to @expression or, if that is NULL, to @value. It is a job, which may end after the call. */
gboolean ali_editor_set_points (AliEditor *self, AliCloudLayer *layer, const AliColumn *column, const AliBitset *rows,
                                const char *expression, AliValue value, GError **error);

/* Makes the edits of a journal again. It warns of tiles that have changed since, leaves those alone, and
 * then clears *@is_whole. */
gboolean ali_editor_restore_points (AliEditor *self, AliCloudLayer *layer, const AliJournal *journal, guint *n_steps,
                                    gboolean *is_whole, GError **error);
