/* A GtkEditable for the definition of a coordinate system, with a button that searches for one. */

#pragma once

#include <gtk/gtk.h>

#define ALI_TYPE_CRS_ENTRY (ali_crs_entry_get_type ())
G_DECLARE_FINAL_TYPE (AliCrsEntry, ali_crs_entry, ALI, CRS_ENTRY, GtkBox)

/* Its suggestions suit the map of @window, an AliWindow. @placeholder may be NULL. */
void ali_crs_entry_bind (AliCrsEntry *self, GtkWindow *window, const char *placeholder);
