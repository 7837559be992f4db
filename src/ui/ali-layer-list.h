#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

/* Makes @list show the map's groups and layers, with the active one selected. The map has to outlive it. */
void ali_layer_list_attach (GtkListBox *list, AliMap *map);

/* Brings the row of @item, a layer or a group, into the open, and activates one of its actions. */
void ali_layer_list_activate (GtkListBox *list, gpointer item, const char *action);

/* The layer or group that a row shows. */
gpointer ali_layer_list_get_item (GtkListBoxRow *row);
