/* Lists the bookmarks, and adds, renames and removes them. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-navigator.h"

#define ALI_TYPE_BOOKMARKS (ali_bookmarks_get_type ())
G_DECLARE_FINAL_TYPE (AliBookmarks, ali_bookmarks, ALI, BOOKMARKS, GtkPopover)

/* Call once. The navigator has to outlive the popover. */
void ali_bookmarks_bind (AliBookmarks *self, AliNavigator *navigator);
