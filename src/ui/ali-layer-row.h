/* One layer in the list: its switch, name, state and legend. Drag it onto another to reorder. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

#define ALI_TYPE_LAYER_ROW (ali_layer_row_get_type ())
G_DECLARE_FINAL_TYPE (AliLayerRow, ali_layer_row, ALI, LAYER_ROW, GtkListBoxRow)

GtkWidget *ali_layer_row_new (AliMap *map, AliLayer *layer);
AliLayer *ali_layer_row_get_layer (AliLayerRow *self);

/* Asks for a new name. */
void ali_layer_row_rename (AliLayerRow *self);
