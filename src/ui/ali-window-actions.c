#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "map/ali-query.h"
#include "ui/ali-assign-dialog.h"
#include "ui/ali-calculator.h"
#include "ui/ali-location-dialog.h"
#include "ui/ali-map-input.h"
#include "ui/ali-new-layer.h"
#include "ui/ali-print-dialog.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

#define SHIFT_CONTROL (GDK_SHIFT_MASK | GDK_CONTROL_MASK)

/* A step in a layer that the user is not looking at must not go unnoticed. */
static void
mention (AliWindow *self, const char *verb, const AliCommand *step)
{
  if (ALI_LAYER (step->layer) != ali_map_get_active (self->map))
    ali_widget_tell (self, _ ("%s in “%s”: %s"), verb, ali_layer_get_name (ALI_LAYER (step->layer)), step->label);
}

static void
undo (AliWindow *self, GError **error)
{
  AliHistory *history = ali_editor_get_history (self->editor);

  if (ali_toolbox_get_tool (self->toolbox)->sketching)
    ali_toolbox_press_key (self->toolbox, ALI_KEY_BACK, error);
  else if (ali_history_undo (history, error))
    mention (self, _ ("Undone"), ali_history_peek_redo (history));
}

static void
redo (AliWindow *self, GError **error)
{
  AliHistory *history = ali_editor_get_history (self->editor);

  if (ali_history_redo (history, error))
    mention (self, _ ("Redone"), ali_history_peek_undo (history));
}

static void
select_all (AliWindow *self, GError **error)
{
  /* An entry with no text to select lets Ctrl+A through. */
  AliFeatureLayer *layer = ali_widget_is_typing (self) ? NULL : ali_query_active (self->map, error);

  if (layer != NULL)
    ali_feature_layer_set_selection (layer, ali_query_all (layer));
}

static void
select_none (AliWindow *self, GError **error)
{
  ali_selector_clear (ali_editor_get_selector (self->editor));
}

static void
invert_selection (AliWindow *self, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (self->map, error);

  if (layer != NULL)
    ali_select_rows (layer, ali_query_all (layer), ALI_SELECT_TOGGLE);
}

static void
select_by_expression (AliWindow *self, GError **error)
{
  if (ali_query_active (self->map, error) == NULL)
    return;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->table_toggle), TRUE);
  ali_table_pane_begin_query (self->table);
}

static void
select_by_location (AliWindow *self, GError **error)
{
  ali_ask_for_location (GTK_WINDOW (self), self->map, error);
}

static void
calculate (AliWindow *self, GError **error)
{
  if (ali_window_commit_typing (self))
    ali_show_calculator (GTK_WINDOW (self), self->editor, NULL, error);
}

static void
zoom (AliWindow *self, double factor)
{
  const AliCamera *camera = ali_map_get_camera (self->map);

  ali_map_zoom_by_hand (self->map, ALI_CANVAS (self->view), (AliPoint){ camera->width / 2.0, camera->height / 2.0 },
                        factor);
}

static void
zoom_in (AliWindow *self, GError **error)
{
  zoom (self, 2);
}

static void
zoom_out (AliWindow *self, GError **error)
{
  zoom (self, 0.5);
}

static void
show_selection (AliWindow *self, GError **error)
{
  ali_editor_show_selection (self->editor, error);
}

static void
show_layer (AliWindow *self, GError **error)
{
  AliLayer *layer = ali_map_need_active (self->map, error);

  if (layer != NULL)
    ali_editor_show_layer (self->editor, layer, error);
}

static void
switch_view (AliWindow *self, GError **error)
{
  if (ali_map_get_active (self->map) != NULL)
    ali_view_switch_toggle (self->view_switch, error);
}

static void
face_north (AliWindow *self, GError **error)
{
  ali_view_switch_face_north (self->view_switch);
}

static void
focus_map (AliWindow *self, GError **error)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
show_about (AliWindow *self, GError **error)
{
  ali_show_about (
      GTK_WINDOW (self),
      _ ("A fast editor for vector layers, rasters and point clouds.\n\n"
         "The sample countries are from Natural Earth, in the public domain. The sample town is synthetic."));
}

static void
new_layer (AliWindow *self, GError **error)
{
  ali_ask_for_new_layer (GTK_WINDOW (self), self->editor);
}

static void
assign_crs (AliWindow *self, GError **error)
{
  ali_ask_to_assign_crs (GTK_WINDOW (self), self->map, error);
}

static void
choose_crs (AliWindow *self, GError **error)
{
  ali_status_bar_ask_for_crs (self->status_bar);
}

static void
check_layer (AliWindow *self, GError **error)
{
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->details_toggle), TRUE);
  gtk_stack_set_visible_child_name (self->detail_pages, "check");
  ali_check_panel_run (self->check_panel);
}

static void
export_map (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL)
    ali_ask_how_to_print (GTK_WINDOW (self), self->map, ALI_CANVAS (self->view));
}

static void
copy_map (AliWindow *self, GError **error)
{
  ali_copy_map (GTK_WINDOW (self), self->map, ALI_CANVAS (self->view));
}

static const AliWindowAction map_actions[] = {
  { "edit.undo", undo, GDK_KEY_z, GDK_CONTROL_MASK },
  { "edit.redo", redo, GDK_KEY_z, SHIFT_CONTROL },
  { "edit.select-all", select_all, GDK_KEY_a, GDK_CONTROL_MASK },
  { "edit.select-none", select_none, GDK_KEY_a, SHIFT_CONTROL },
  { "edit.invert-selection", invert_selection, GDK_KEY_r, GDK_CONTROL_MASK },
  { "edit.select-by-expression", select_by_expression, GDK_KEY_F3, GDK_CONTROL_MASK },
  { "edit.select-by-location", select_by_location, GDK_KEY_F3, SHIFT_CONTROL },
  { "edit.calculate", calculate, GDK_KEY_i, GDK_CONTROL_MASK },
  { "view.zoom-in", zoom_in, GDK_KEY_plus },
  { "view.zoom-out", zoom_out, GDK_KEY_minus },
  { "view.selection", show_selection, GDK_KEY_j, GDK_CONTROL_MASK },
  { "view.layer", show_layer, GDK_KEY_0, GDK_CONTROL_MASK },
  { "view.switch", switch_view, GDK_KEY_d },
  { "view.north", face_north, GDK_KEY_n },
  { "view.focus", focus_map },
  { "layer.new", new_layer, GDK_KEY_n, GDK_CONTROL_MASK },
  { "layer.assign-crs", assign_crs },
  { "map.crs", choose_crs },
  { "layer.check", check_layer, GDK_KEY_F7 },
  { "map.export", export_map, GDK_KEY_p, GDK_CONTROL_MASK },
  { "map.copy", copy_map, GDK_KEY_p, SHIFT_CONTROL },
  { "help.about", show_about },
  { NULL },
};

static const AliWindowAction *const groups[] = { map_actions, ali_edit_actions, ali_saving_actions, ali_way_actions,
                                                 ali_project_actions };

static void
activate (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const AliWindowAction *action = groups[i]; action->name != NULL; action++)
      if (g_str_equal (action->name, name))
        action->run (ALI_WINDOW (widget), &error);
  ali_widget_report (widget, error);
}

/* A class's keys come after those of the focus, so an entry keeps its own Ctrl+Z and its digits. */
void
ali_window_install_map_actions (GtkWidgetClass *klass)
{
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const AliWindowAction *action = groups[i]; action->name != NULL; action++)
      {
        gtk_widget_class_install_action (klass, action->name, NULL, activate);
        if (action->key != 0)
          gtk_widget_class_add_binding_action (klass, action->key, action->modifiers, action->name, NULL);
      }
  gtk_widget_class_add_binding_action (klass, GDK_KEY_equal, 0, "view.zoom-in", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_KP_Add, 0, "view.zoom-in", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_KP_Subtract, 0, "view.zoom-out", NULL);
}
