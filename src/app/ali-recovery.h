/* Brings back the edits that a crash left in a journal. The journal is deleted only once they are in another.
 * Main thread only. */

#pragma once

#include "app/ali-editor.h"

/* The newest journal that was left for @layer or, if that is NULL, for a scratch layer. NULL if there is none. */
AliJournal *ali_find_lost_edits (AliLayer *layer);

/* Whether the layer's source is as it was when the journal was written. */
gboolean ali_can_reapply (AliFeatureLayer *layer, const AliJournal *journal);

/* Takes over @journal, and sets @n_steps to the number that it had. */
gboolean ali_reapply (AliEditor *editor, AliFeatureLayer *layer, AliJournal *journal, guint *n_steps, GError **error);

/* Puts the features that were added or changed into a scratch layer. Takes over @journal. Finish with
 * ali_add_layer_finish(). */
void ali_recover_as_layer_async (AliEditor *editor, AliJournal *journal, GAsyncReadyCallback callback,
                                 gpointer user_data);
