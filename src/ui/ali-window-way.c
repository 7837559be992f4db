/* Finding the way: the order and groups of the layers, former views, bookmarks, the scale and the search. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "map/ali-stacking.h"
#include "ui/ali-layer-list.h"

constexpr guint BUTTON_BACK = 8;
constexpr guint BUTTON_FORWARD = 9;

static void
activate_in_list (AliWindow *self, gpointer item, const char *action)
{
  if (item == NULL)
    return;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->layers_toggle), TRUE);
  ali_layer_list_activate (self->layer_list, item, action);
}

static void
rename_layer (AliWindow *self, GError **error)
{
  activate_in_list (self, ali_map_get_active (self->map), "item.rename");
}

static void
show_details (AliWindow *self, GError **error)
{
  activate_in_list (self, ali_map_get_active (self->map), "item.details");
}

static void
raise_layer (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL)
    ali_map_shift_layer (self->map, ali_map_get_active (self->map), TRUE);
}

static void
lower_layer (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL)
    ali_map_shift_layer (self->map, ali_map_get_active (self->map), FALSE);
}

static void
group_layer (AliWindow *self, GError **error)
{
  g_autoptr (GString) name = g_string_new (NULL);
  g_autoptr (AliGroup) group = NULL;

  if (ali_map_need_active (self->map, error) == NULL)
    return;
  for (guint number = 1; number == 1 || ali_map_find_group (self->map, name->str, NULL) != NULL; number++)
    g_string_printf (name, _ ("Group %u"), number);
  group = ali_group_new (name->str, NULL);
  ali_map_group_layer (self->map, ali_map_get_active (self->map), group);
  activate_in_list (self, group, "group.rename");
}

static void
leave_group (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL)
    ali_map_group_layer (self->map, ali_map_get_active (self->map), NULL);
}

static void
go_back (AliWindow *self, GError **error)
{
  ali_navigator_go (ali_editor_get_navigator (self->editor), TRUE, error);
}

static void
go_forward (AliWindow *self, GError **error)
{
  ali_navigator_go (ali_editor_get_navigator (self->editor), FALSE, error);
}

static void
show_bookmarks (AliWindow *self, GError **error)
{
  ali_status_bar_show_bookmarks (self->status_bar);
}

static void
ask_for_scale (AliWindow *self, GError **error)
{
  ali_status_bar_ask_for_scale (self->status_bar);
}

static void
search (AliWindow *self, GError **error)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self->search_button)) && ali_window_commit_typing (self))
    gtk_menu_button_popup (self->search_button);
}

const AliWindowAction ali_way_actions[] = {
  { "layer.rename", rename_layer, GDK_KEY_F2 },
  { "layer.details", show_details, GDK_KEY_Return, GDK_ALT_MASK },
  { "layer.raise", raise_layer, GDK_KEY_bracketright, GDK_CONTROL_MASK },
  { "layer.lower", lower_layer, GDK_KEY_bracketleft, GDK_CONTROL_MASK },
  { "layer.group", group_layer, GDK_KEY_g, GDK_CONTROL_MASK },
  { "layer.leave-group", leave_group, GDK_KEY_g, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { "view.previous", go_back, GDK_KEY_Left, GDK_ALT_MASK },
  { "view.next", go_forward, GDK_KEY_Right, GDK_ALT_MASK },
  { "view.bookmarks", show_bookmarks, GDK_KEY_b, GDK_CONTROL_MASK },
  { "view.scale", ask_for_scale, GDK_KEY_l, GDK_CONTROL_MASK },
  { "view.search", search, GDK_KEY_k, GDK_CONTROL_MASK },
  { NULL },
};

static void
enable_steps (GtkWidget *window, AliNavigator *navigator)
{
  gtk_widget_action_set_enabled (window, "view.previous", ali_navigator_can_go (navigator, TRUE));
  gtk_widget_action_set_enabled (window, "view.next", ali_navigator_can_go (navigator, FALSE));
}

static void
on_side_button (GtkGestureSingle *click, int n_presses, double x, double y, GtkWidget *window)
{
  gtk_widget_activate_action (
      window, gtk_gesture_single_get_button (click) == BUTTON_BACK ? "view.previous" : "view.next", NULL);
}

void
ali_window_add_ways (AliWindow *self)
{
  AliNavigator *navigator = ali_editor_get_navigator (self->editor);

  ali_search_popover_bind (self->search, self->editor);
  ali_search_popover_add_menu (self->search, self->main_menu);
  ali_search_popover_add_menu (self->search, self->edit_menu);
  ali_search_popover_add_buttons (self->search, GTK_WIDGET (self->palette));
  for (guint button = BUTTON_BACK; button <= BUTTON_FORWARD; button++)
    {
      GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "button", button, NULL);

      g_signal_connect (click, "pressed", G_CALLBACK (on_side_button), self);
      gtk_widget_add_controller (GTK_WIDGET (self->view), click);
    }
  g_signal_connect_object (navigator, "changed", G_CALLBACK (enable_steps), self, G_CONNECT_SWAPPED);
  enable_steps (GTK_WIDGET (self), navigator);
}
