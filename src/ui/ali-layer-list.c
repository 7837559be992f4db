#include "ui/ali-layer-list.h"

#include "ui/ali-layer-row.h"
#include "ui/ali-widget.h"

static AliMap *
get_map (gpointer list)
{
  return g_object_get_data (list, "ali-map");
}

static GtkListBoxRow *
find_active_row (GtkListBox *list)
{
  guint position;

  if (ali_map_get_active (get_map (list)) == NULL ||
      !ali_map_find_position (get_map (list), ali_map_get_active (get_map (list)), &position))
    return NULL;
  return gtk_list_box_get_row_at_index (list, (int) position);
}

static void
select_active_row (GtkWidget *list)
{
  gtk_list_box_select_row (GTK_LIST_BOX (list), find_active_row (GTK_LIST_BOX (list)));
}

static void
on_row_selected (GtkListBox *list, AliLayerRow *row)
{
  if (row != NULL && ali_map_find_position (get_map (list), ali_layer_row_get_layer (row), NULL))
    ali_map_set_active (get_map (list), ali_layer_row_get_layer (row));
}

static GtkWidget *
create_row (gpointer layer, gpointer map)
{
  return ali_layer_row_new (map, layer);
}

void
ali_layer_list_attach (GtkListBox *list, AliMap *map)
{
  g_object_set_data (G_OBJECT (list), "ali-map", map);
  gtk_list_box_bind_model (list, ali_map_get_layers (map), create_row, map, NULL);
  g_signal_connect (list, "row-selected", G_CALLBACK (on_row_selected), NULL);
  ali_widget_set_update (list, select_active_row);
  ali_widget_follow (list, map, "active-changed");
  ali_widget_follow (list, ali_map_get_layers (map), "items-changed");
}

void
ali_layer_list_rename_active (GtkListBox *list)
{
  GtkListBoxRow *row = find_active_row (list);

  if (row != NULL)
    ali_layer_row_rename (ALI_LAYER_ROW (row));
}
