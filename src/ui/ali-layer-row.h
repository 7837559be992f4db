/* One layer in the list: its switch, name, state and legend. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

#define ALI_TYPE_LAYER_ROW (ali_layer_row_get_type ())
G_DECLARE_FINAL_TYPE (AliLayerRow, ali_layer_row, ALI, LAYER_ROW, GtkListBoxRow)

GtkWidget *ali_layer_row_new (AliMap *map, AliLayer *layer);
