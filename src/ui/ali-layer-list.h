#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

/* Makes @list show the map's layers, with the active one selected. The map has to outlive it. */
void ali_layer_list_attach (GtkListBox *list, AliMap *map);

void ali_layer_list_rename_active (GtkListBox *list);
