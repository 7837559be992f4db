/* Holds the current tool, and sorts the pointer's events into its clicks and drags. Emits "changed" when the tool, its
 * hint or its sketch may have. Main thread only. */

#pragma once

#include "app/ali-tool.h"

#define ALI_TYPE_TOOLBOX (ali_toolbox_get_type ())
G_DECLARE_FINAL_TYPE (AliToolbox, ali_toolbox, ALI, TOOLBOX, GObject)

/* @canvas has to outlive the toolbox. */
AliToolbox *ali_toolbox_new (AliEditor *editor, AliCanvas *canvas);

/* Valid until the tool changes. */
AliTool *ali_toolbox_get_tool (AliToolbox *self);
gboolean ali_toolbox_set_tool (AliToolbox *self, const char *name, GError **error);
const char *ali_toolbox_get_hint (AliToolbox *self);

/* Where the pointer was last. Not finite until it has been over the map. */
AliPoint ali_toolbox_get_pixel (AliToolbox *self);

/* Of the primary button. @n_presses is 2 in a double click. */
void ali_toolbox_press (AliToolbox *self, const AliPointer *pointer, int n_presses);
gboolean ali_toolbox_move (AliToolbox *self, const AliPointer *pointer, GError **error);
gboolean ali_toolbox_release (AliToolbox *self, const AliPointer *pointer, GError **error);

/* Enter, with nothing to finish, clicks the middle of the map. Delete, with nothing in hand, deletes the selection. */
gboolean ali_toolbox_press_key (AliToolbox *self, AliKey key, GError **error);
gboolean ali_toolbox_click_middle (AliToolbox *self, AliModifiers modifiers, GError **error);

/* What the user is typing in place of pointing. It shows at once, and takes effect at ALI_KEY_FINISH or a click. */
void ali_toolbox_type (AliToolbox *self, const char *text);

/* Whether digits are to be typed, and not to choose a tool. */
gboolean ali_toolbox_wants_digits (AliToolbox *self);

/* Sets the ordinates of the vertex tool's chosen vertices. */
gboolean ali_toolbox_set_ordinates (AliToolbox *self, AliCoord values, GError **error);

/* Whether a drag or an edit is under way. */
gboolean ali_toolbox_is_busy (AliToolbox *self);

/* Lets go of what is in hand, without editing. The second also gives up a sketch. */
void ali_toolbox_let_go (AliToolbox *self);
void ali_toolbox_cancel (AliToolbox *self);

/* Shows @outline, which is in the map's CRS, and a mark at @fault, until the next call or edit. Takes over @outline,
 * which may be NULL. */
void ali_toolbox_exhibit (AliToolbox *self, AliOutline *outline, AliPoint fault);

/* Valid until the next call. */
const AliSketch *ali_toolbox_sketch (AliToolbox *self);
