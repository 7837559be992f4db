/* The attributes of what is selected. It steps through all that lay under a click, or through a larger selection,
 * which it first shows as a whole. */

#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

#define ALI_TYPE_INSPECTOR (ali_inspector_get_type ())
G_DECLARE_FINAL_TYPE (AliInspector, ali_inspector, ALI, INSPECTOR, AdwBin)

/* Call once. The editor has to outlive the inspector. */
void ali_inspector_bind (AliInspector *self, AliEditor *editor);

/* Applies a value that is still being typed. Returns FALSE, having said why, if its field refuses it. */
gboolean ali_inspector_commit (AliInspector *self);

/* Puts the focus into the first field, if the inspector is on show. */
void ali_inspector_begin_typing (AliInspector *self);
