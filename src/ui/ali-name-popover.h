/* Asks for the new name of what its parent shows. */

#pragma once

#include <gtk/gtk.h>

#define ALI_TYPE_NAME_POPOVER (ali_name_popover_get_type ())
G_DECLARE_FINAL_TYPE (AliNamePopover, ali_name_popover, ALI, NAME_POPOVER, GtkPopover)

typedef gboolean (*AliRenameFunc) (gpointer subject, const char *name, GError **error);

/* @subject has to outlive the popover. */
void ali_name_popover_ask (AliNamePopover *self, const char *name, AliRenameFunc rename, gpointer subject);
