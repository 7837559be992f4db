/* Searches for a coordinate system, and suggests some until anything is typed.
 *
 * Signals:
 *   "chosen" (const char *definition) closes it, unless a handler calls ali_crs_chooser_refuse(). */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

#define ALI_TYPE_CRS_CHOOSER (ali_crs_chooser_get_type ())
G_DECLARE_FINAL_TYPE (AliCrsChooser, ali_crs_chooser, ALI, CRS_CHOOSER, GtkPopover)

/* It suggests the systems of @map, and those for its view. @note, which may be NULL, says what a choice does. */
void ali_crs_chooser_bind (AliCrsChooser *self, AliMap *map, const char *note);

/* Does nothing if @error is NULL. */
void ali_crs_chooser_refuse (AliCrsChooser *self, const GError *error);
