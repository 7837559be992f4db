#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

/* Asks which coordinate system the active layer's numbers are in, and assigns it. */
void ali_ask_to_assign_crs (GtkWindow *parent, AliMap *map, GError **error);
