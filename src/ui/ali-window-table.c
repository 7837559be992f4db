/* Shows and hides the attribute table and a column's summary. */

#include "ui/ali-window-private.h"

static void
toggle_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);
  GtkToggleButton *toggle = GTK_TOGGLE_BUTTON (self->table_toggle);
  AliGrid *grid = ali_table_pane_get_grid (self->table);

  if (!gtk_widget_get_visible (self->table_toggle) || !ali_grid_commit (grid))
    return;
  gtk_toggle_button_set_active (toggle, !gtk_toggle_button_get_active (toggle));
  gtk_widget_grab_focus (gtk_toggle_button_get_active (toggle) ? GTK_WIDGET (grid) : GTK_WIDGET (self->view));
}

static void
search_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);

  if (!gtk_widget_get_visible (self->table_toggle))
    return;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->table_toggle), TRUE);
  ali_table_pane_begin_search (self->table);
}

static void
summarize (GtkWidget *widget, const char *action, GVariant *field)
{
  AliWindow *self = ALI_WINDOW (widget);

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->details_toggle), TRUE);
  gtk_stack_set_visible_child_name (self->detail_pages, "summary");
  ali_summary_panel_show (self->summary_panel, g_variant_get_string (field, NULL));
}

static void
close_summary (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);

  gtk_stack_set_visible_child_name (self->detail_pages, "feature");
  gtk_widget_grab_focus (gtk_widget_get_visible (GTK_WIDGET (self->table))
                             ? GTK_WIDGET (ali_table_pane_get_grid (self->table))
                             : GTK_WIDGET (self->view));
}

void
ali_window_install_table_actions (GtkWidgetClass *klass)
{
  g_type_ensure (ALI_TYPE_TABLE_PANE);
  g_type_ensure (ALI_TYPE_SUMMARY_PANEL);
  gtk_widget_class_install_action (klass, "view.table", NULL, toggle_table);
  gtk_widget_class_install_action (klass, "view.search-table", NULL, search_table);
  gtk_widget_class_install_action (klass, "field.summarize", "s", summarize);
  gtk_widget_class_install_action (klass, "view.close-summary", NULL, close_summary);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_f, GDK_CONTROL_MASK, "view.search-table", NULL);
}
