/* The document's one list of edits. It reaches back past saves. Emits "changed". Main thread only. */

#pragma once

#include "edit/ali-command.h"

#define ALI_TYPE_HISTORY (ali_history_get_type ())
G_DECLARE_FINAL_TYPE (AliHistory, ali_history, ALI, HISTORY, GObject)

AliHistory *ali_history_new (void);

/* Takes over @command and carries it out. Its layer has to be editable. */
void ali_history_apply (AliHistory *self, AliCommand *command);

gboolean ali_history_undo (AliHistory *self, GError **error);
gboolean ali_history_redo (AliHistory *self, GError **error);

/* The step that would be undone or redone, or NULL if there is none. */
const AliCommand *ali_history_peek_undo (AliHistory *self);
const AliCommand *ali_history_peek_redo (AliHistory *self);

/* Every AliCommand, the oldest first, until the next change. The first so many are done, and the others undone. */
GPtrArray *ali_history_list (AliHistory *self);
guint ali_history_count_done (AliHistory *self);

/* Undoes or redoes until @n_done steps are done. */
gboolean ali_history_go_to (AliHistory *self, guint n_done, GError **error);

/* Drops the steps of a layer that has left the map. */
void ali_history_forget (AliHistory *self, AliLayer *layer);

/* Drops every step. */
void ali_history_clear (AliHistory *self);
