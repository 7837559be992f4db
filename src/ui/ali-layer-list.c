#include "ui/ali-layer-list.h"

#include "ui/ali-group-row.h"
#include "ui/ali-layer-drag.h"
#include "ui/ali-layer-row.h"
#include "ui/ali-widget.h"

static AliMap *
get_map (gpointer list)
{
  return g_object_get_data (list, "ali-map");
}

gpointer
ali_layer_list_get_item (GtkListBoxRow *row)
{
  return row != NULL ? g_object_get_data (G_OBJECT (row), "ali-item") : NULL;
}

static GtkListBoxRow *
find_row (GtkListBox *list, gconstpointer item)
{
  GtkListBoxRow *row = NULL;

  for (int i = 0; item != NULL && (row = gtk_list_box_get_row_at_index (list, i)) != NULL; i++)
    if (ali_layer_list_get_item (row) == item)
      break;
  return row;
}

/* Each group comes before its layers. */
static GPtrArray *
list_items (AliMap *map)
{
  GPtrArray *items = g_ptr_array_new ();
  const AliGroup *above = NULL;

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliGroup *group = ali_layer_get_group (ali_map_get_layer (map, i));

      if (group != NULL && group != above)
        g_ptr_array_add (items, group);
      g_ptr_array_add (items, ali_map_get_layer (map, i));
      above = group;
    }
  return items;
}

static int
get_rank (gpointer row)
{
  return GPOINTER_TO_INT (g_object_get_data (row, "ali-rank"));
}

static int
compare_ranks (GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return get_rank (a) - get_rank (b);
}

static GtkListBoxRow *
add_row (GtkListBox *list, gpointer item)
{
  GtkWidget *row =
      ALI_IS_GROUP (item) ? ali_group_row_new (get_map (list), item) : ali_layer_row_new (get_map (list), item);

  g_object_set_data (G_OBJECT (row), "ali-item", item);
  ali_layer_drag_add_row (row);
  gtk_list_box_append (list, row);
  return GTK_LIST_BOX_ROW (row);
}

/* Returns whether one of them had the focus. */
static gboolean
remove_rows_without_item (GtkListBox *list, GPtrArray *items)
{
  gboolean had_focus = FALSE;
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (list, i)) != NULL;)
    if (g_ptr_array_find (items, ali_layer_list_get_item (row), NULL))
      i++;
    else
      {
        had_focus |= (gtk_widget_get_state_flags (GTK_WIDGET (row)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
        gtk_list_box_remove (list, GTK_WIDGET (row));
      }
  return had_focus;
}

/* Rows are sorted and not made anew, so that one keeps the focus as it moves. */
static void
update (GtkWidget *widget)
{
  GtkListBox *list = GTK_LIST_BOX (widget);
  g_autoptr (GPtrArray) items = list_items (get_map (list));
  gboolean has_lost_focus = remove_rows_without_item (list, items), is_sorted = TRUE;
  GtkListBoxRow *active;

  for (guint i = 0; i < items->len; i++)
    {
      GtkListBoxRow *row = find_row (list, items->pdata[i]);
      AliGroup *group = ALI_IS_LAYER (items->pdata[i]) ? ali_layer_get_group (items->pdata[i]) : NULL;

      if (row == NULL)
        row = add_row (list, items->pdata[i]);
      is_sorted &= get_rank (row) == (int) i + 1;
      g_object_set_data (G_OBJECT (row), "ali-rank", GINT_TO_POINTER (i + 1));
      gtk_widget_set_visible (GTK_WIDGET (row), group == NULL || !ali_group_get_collapsed (group));
      ali_widget_set_class (row, "member", group != NULL);
      ali_widget_set_class (row, "veiled", group != NULL && !ali_group_get_visible (group));
    }
  if (!is_sorted)
    gtk_list_box_invalidate_sort (list);
  active = find_row (list, ali_map_get_active (get_map (list)));
  gtk_list_box_select_row (list, active);
  if (has_lost_focus && active != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (active));
}

static void
on_row_selected (GtkListBox *list, GtkListBoxRow *row)
{
  gpointer item = ali_layer_list_get_item (row);

  if (ALI_IS_LAYER (item) && ali_map_find_position (get_map (list), item, NULL))
    ali_map_set_active (get_map (list), item);
  /* The arrow keys leave nothing selected when they reach a group. */
  else if (row == NULL)
    ali_widget_queue_update (list);
}

static void
on_row_activated (GtkListBox *list, GtkListBoxRow *row)
{
  gpointer item = ali_layer_list_get_item (row);

  if (ALI_IS_GROUP (item))
    ali_group_set_collapsed (item, !ali_group_get_collapsed (item));
}

static void
on_layer_changed (GtkListBox *list, AliLayer *layer, const AliChange *change)
{
  if (change->what & (ALI_CHANGED_STATUS | ALI_CHANGED_APPEARANCE))
    ali_widget_queue_update (list);
}

void
ali_layer_list_attach (GtkListBox *list, AliMap *map)
{
  g_object_set_data (G_OBJECT (list), "ali-map", map);
  gtk_list_box_set_sort_func (list, compare_ranks, NULL, NULL);
  g_signal_connect (list, "row-selected", G_CALLBACK (on_row_selected), NULL);
  g_signal_connect (list, "row-activated", G_CALLBACK (on_row_activated), NULL);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), list, G_CONNECT_SWAPPED);
  ali_layer_drag_attach (list, map);
  ali_widget_set_update (list, update);
  ali_widget_follow (list, map, "active-changed");
  ali_widget_follow (list, ali_map_get_layers (map), "items-changed");
}

/* A popover needs a row that has been given its place. */
static gboolean
activate_when_placed (GtkWidget *row, GdkFrameClock *clock, gpointer action)
{
  if (gtk_widget_get_width (row) == 0)
    return G_SOURCE_CONTINUE;
  gtk_widget_grab_focus (row);
  gtk_widget_activate_action (row, action, NULL);
  return G_SOURCE_REMOVE;
}

void
ali_layer_list_activate (GtkListBox *list, gpointer item, const char *action)
{
  GtkWidget *row;

  if (ALI_IS_LAYER (item) && ali_layer_get_group (item) != NULL)
    ali_group_set_collapsed (ali_layer_get_group (item), FALSE);
  update (GTK_WIDGET (list));
  row = GTK_WIDGET (find_row (list, item));
  if (row != NULL && activate_when_placed (row, NULL, (gpointer) action) == G_SOURCE_CONTINUE)
    gtk_widget_add_tick_callback (row, activate_when_placed, g_strdup (action), g_free);
}
