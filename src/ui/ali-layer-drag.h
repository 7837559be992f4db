/* Dragging in the layer list. A line shows where a layer or a group would land. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

void ali_layer_drag_attach (GtkListBox *list, AliMap *map);
void ali_layer_drag_add_row (GtkWidget *row);
