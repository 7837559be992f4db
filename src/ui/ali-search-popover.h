/* One entry that finds commands, and all that app/ali-seeker.h does. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"

#define ALI_TYPE_SEARCH_POPOVER (ali_search_popover_get_type ())
G_DECLARE_FINAL_TYPE (AliSearchPopover, ali_search_popover, ALI, SEARCH_POPOVER, GtkPopover)

/* Call once. The editor has to outlive the popover. */
void ali_search_popover_bind (AliSearchPopover *self, AliEditor *editor);

/* Makes commands of a menu's items, or of the buttons in @box by their tooltips. */
void ali_search_popover_add_menu (AliSearchPopover *self, GMenuModel *menu);
void ali_search_popover_add_buttons (AliSearchPopover *self, GtkWidget *box);
