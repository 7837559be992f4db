/* The heading of a group in the layer list. While it has the focus, the keys for a layer act on the group. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

#define ALI_TYPE_GROUP_ROW (ali_group_row_get_type ())
G_DECLARE_FINAL_TYPE (AliGroupRow, ali_group_row, ALI, GROUP_ROW, GtkListBoxRow)

GtkWidget *ali_group_row_new (AliMap *map, AliGroup *group);
