/* One open document, and what can be done to it. The window and scripts both come through here, so a command and
 * its click do the same thing. Emits "feature-drawn" when a new feature is ready for its attributes,
 * "features-deleted" with their number, and "layer-removed" with a layer that could be put back and its position. Main
 * thread only. */

#pragma once

#include "app/ali-keeper.h"
#include "app/ali-navigator.h"
#include "app/ali-opener.h"
#include "app/ali-options.h"
#include "app/ali-profile.h"
#include "app/ali-project.h"
#include "app/ali-selector.h"
#include "edit/ali-edit.h"
#include "edit/ali-history.h"
#include "edit/ali-snap.h"
#include "edit/ali-table-command.h"

#define ALI_TYPE_EDITOR (ali_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliEditor, ali_editor, ALI, EDITOR, GObject)

AliEditor *ali_editor_new (void);

/* The editor keeps owning its parts. */
AliMap *ali_editor_get_map (AliEditor *self);
AliHistory *ali_editor_get_history (AliEditor *self);
AliKeeper *ali_editor_get_keeper (AliEditor *self);
AliNavigator *ali_editor_get_navigator (AliEditor *self);
AliOpener *ali_editor_get_opener (AliEditor *self);
AliOptions *ali_editor_get_options (AliEditor *self);
AliProfile *ali_editor_get_profile (AliEditor *self);
AliProject *ali_editor_get_project (AliEditor *self);
AliSelector *ali_editor_get_selector (AliEditor *self);

/* The active layer, if it is a vector layer or a cloud that may change now. */
AliFeatureLayer *ali_editor_get_changeable (AliEditor *self, GError **error);

/* The active layer, if it is a vector layer that may change now. */
AliVectorLayer *ali_editor_get_editable (AliEditor *self, GError **error);

/* Takes over @command and carries it out. Returns FALSE for NULL, one that could not be made. */
gboolean ali_editor_apply (AliEditor *self, AliCommand *command);

/* Where a vertex put at @pixel would go, by the options. @dragged may be NULL. */
AliSnap ali_editor_snap (AliEditor *self, AliPoint pixel, const AliCoordSet *dragged);

/* An edit of the active layer, with the followers that the options ask for. */
AliEdit *ali_editor_begin (AliEditor *self, GError **error);

/* Adds a feature to @edit, by the options. */
gboolean ali_editor_draw (AliEditor *self, AliEdit *edit, const AliShape *shape, GError **error);

/* Carries @edit out as one step, and selects what it adds. If it would lose something, this fails with
 * ALI_ERROR_LOSSY, and until anything else is done ali_editor_confirm() can still carry it out. */
gboolean ali_editor_commit (AliEditor *self, AliEdit *edit, GError **error);
gboolean ali_editor_confirm (AliEditor *self, GError **error);

/* Sets ALI_ERROR_LOSSY, with a message that names what would be lost, and returns FALSE. */
gboolean ali_fail_for_losses (AliExtras lost, GError **error);

/* These edit the active layer, each as one step. On failure nothing has changed. In a cloud, the first is a job. */
gboolean ali_editor_calculate (AliEditor *self, const AliCalculation *calculation, GError **error);
gboolean ali_editor_delete_selection (AliEditor *self, GError **error);
gboolean ali_editor_revert (AliEditor *self, guint32 row, GError **error);
gboolean ali_editor_add_field (AliEditor *self, const char *name, AliFieldType type, GError **error);

/* The same for any layer. It does nothing if the cell has that value already. */
gboolean ali_editor_set_cell (AliEditor *self, AliFeatureLayer *layer, AliColumn *column, guint32 row, AliValue value,
                              GError **error);

/* Refuses a layer with unsaved edits, unless @discard. */
gboolean ali_editor_remove_layer (AliEditor *self, AliLayer *layer, gboolean discard, GError **error);

/* Fits the selection of the active layer into the view. */
gboolean ali_editor_show_selection (AliEditor *self, GError **error);
gboolean ali_editor_show_layer (AliEditor *self, AliLayer *layer, GError **error);

/* Activates @layer, selects those of @rows that it shows, and brings @box of it into view with its surroundings. */
void ali_editor_go_to (AliEditor *self, AliFeatureLayer *layer, const guint32 *rows, guint n_rows, AliBox box);
