/* Holds the current tool, and sorts the pointer's events into its clicks and drags. Emits "changed" when the tool, its
 * hint or its sketch may have. Main thread only. */

#pragma once

#include "app/ali-tool.h"

#define ALI_TYPE_TOOLBOX (ali_toolbox_get_type ())
G_DECLARE_FINAL_TYPE (AliToolbox, ali_toolbox, ALI, TOOLBOX, GObject)

/* @canvas has to outlive the toolbox. */
AliToolbox *ali_toolbox_new (AliEditor *editor, AliCanvas *canvas);

const char *ali_toolbox_get_tool (AliToolbox *self);
gboolean ali_toolbox_set_tool (AliToolbox *self, const char *name, GError **error);
const char *ali_toolbox_get_hint (AliToolbox *self);

/* Where the pointer was last. Not finite until it has been over the map. */
AliPoint ali_toolbox_get_pixel (AliToolbox *self);

/* Of the primary button. @n_presses is 2 in a double click. */
void ali_toolbox_press (AliToolbox *self, const AliPointer *pointer, int n_presses);
gboolean ali_toolbox_move (AliToolbox *self, const AliPointer *pointer, GError **error);
gboolean ali_toolbox_release (AliToolbox *self, const AliPointer *pointer, GError **error);

/* Whether a drag or an edit is under way. */
gboolean ali_toolbox_is_busy (AliToolbox *self);

/* Lets go without editing. */
void ali_toolbox_cancel (AliToolbox *self);

/* Valid until the next call. */
const AliSketch *ali_toolbox_sketch (AliToolbox *self);
