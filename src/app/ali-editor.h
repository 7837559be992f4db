/* One open document, and what can be done to it. The window and scripts both come through here, so a command and
 * its click do the same thing. Main thread only. */

#pragma once

#include "app/ali-opener.h"
#include "app/ali-selector.h"
#include "edit/ali-history.h"
#include "edit/ali-vertex.h"

#define ALI_TYPE_EDITOR (ali_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliEditor, ali_editor, ALI, EDITOR, GObject)

AliEditor *ali_editor_new (void);

/* The editor keeps owning its parts. */
AliMap *ali_editor_get_map (AliEditor *self);
AliHistory *ali_editor_get_history (AliEditor *self);
AliOpener *ali_editor_get_opener (AliEditor *self);
AliSelector *ali_editor_get_selector (AliEditor *self);

/* The active layer, if it is a vector layer that may change now. */
AliVectorLayer *ali_editor_get_editable (AliEditor *self, GError **error);

/* These edit the active layer, each as one step. On failure nothing has changed. */

/* @to is in the layer's CRS. */
gboolean ali_editor_move_vertex (AliEditor *self, const AliVertex *vertex, AliPoint to, gboolean alone, GError **error);

/* @step is in the map's CRS. */
gboolean ali_editor_move_selection (AliEditor *self, AliPoint step, GError **error);

gboolean ali_editor_calculate (AliEditor *self, const char *field, const char *expression, GError **error);
gboolean ali_editor_add_field (AliEditor *self, const char *name, AliFieldType type, GError **error);

/* The same for any layer. It does nothing if the cell has that value already. */
gboolean ali_editor_set_cell (AliEditor *self, AliVectorLayer *layer, AliColumn *column, guint32 row, AliValue value,
                              GError **error);

/* Refuses a layer with unsaved edits, unless @discard. */
gboolean ali_editor_remove_layer (AliEditor *self, AliLayer *layer, gboolean discard, GError **error);

/* Fits the selection of the active layer into the view. */
gboolean ali_editor_show_selection (AliEditor *self, GError **error);
gboolean ali_editor_show_layer (AliEditor *self, AliLayer *layer, GError **error);
