#include "ui/ali-table-pane.h"

#include <glib/gi18n.h>

#include "map/ali-query.h"
#include "ui/ali-query-bar.h"
#include "ui/ali-widget.h"

struct _AliTablePane
{
  AdwBin parent_instance;

  AliMap *map;

  AliGrid *grid;
  AliQueryBar *query_bar;
  GtkDropDown *mode;
  GtkWidget *search, *hidden;
  GtkLabel *count, *note;
};

G_DEFINE_FINAL_TYPE (AliTablePane, ali_table_pane, ADW_TYPE_BIN)

static char *
describe_count (AliFeatureLayer *layer, guint32 n_listed)
{
  guint32 n_all = ali_feature_layer_get_present (layer)->count,
          n_selected = ali_feature_layer_get_selection (layer)->count;
  g_autofree char *listed = ali_format_count (n_listed), *all = ali_format_count (n_all),
                  *selected = ali_format_count (n_selected);
  GString *text = g_string_new (NULL);

  if (n_listed == n_all)
    g_string_printf (text, ngettext ("%s row", "%s rows", n_all), all);
  else
    g_string_printf (text, ngettext ("%s of %s row", "%s of %s rows", n_all), listed, all);
  if (n_selected > 0)
    g_string_append_printf (g_string_append (text, " · "), ngettext ("%s selected", "%s selected", n_selected),
                            selected);
  return g_string_free (text, FALSE);
}

static const char *
explain_no_rows (AliTablePane *self, AliFeatureLayer *layer)
{
  const char *const by_mode[] = { [ALI_ROWS_SHOWN] = _ ("The layer’s filter hides every row."),
                                  [ALI_ROWS_SELECTED] = _ ("Nothing is selected."),
                                  [ALI_ROWS_VISIBLE] = _ ("None of the layer’s features are in view."),
                                  [ALI_ROWS_EDITED] = _ ("No row has unsaved edits."),
                                  [ALI_ROWS_ALL] = "" };

  if (ali_feature_layer_get_present (layer)->count == 0)
    return _ ("The layer has no features yet.");
  if (gtk_editable_get_text (GTK_EDITABLE (self->search))[0] != '\0')
    return _ ("No row matches the search.");
  return by_mode[gtk_drop_down_get_selected (self->mode)];
}

static void
update (GtkWidget *widget)
{
  AliTablePane *self = ALI_TABLE_PANE (widget);
  AliFeatureLayer *layer = ali_grid_get_layer (self->grid);
  guint32 n_listed = layer != NULL ? ali_row_list_count (ali_grid_get_list (self->grid)) : 0;
  g_autoptr (GPtrArray) hidden_names = ali_grid_list_hidden_columns (self->grid);
  guint n_hidden = hidden_names->len;
  g_autofree char *count = layer != NULL ? describe_count (layer, n_listed) : g_strdup ("");
  g_autofree char *hidden = g_strdup_printf (ngettext ("%u Hidden", "%u Hidden", n_hidden), n_hidden);
  g_autoptr (GError) error = NULL;

  if (ali_query_active (self->map, &error) != NULL)
    ali_layer_check_loaded (ali_map_get_active (self->map), &error);
  g_object_set (self->note, "visible", n_listed == 0, "label",
                error != NULL   ? error->message
                : layer != NULL ? explain_no_rows (self, layer)
                                : "",
                NULL);
  g_object_set (self->count, "label", count, "tooltip-text", count, NULL);
  g_object_set (self->hidden, "visible", n_hidden > 0, "label", hidden, NULL);
  gtk_widget_action_set_enabled (widget, "table.show-columns", n_hidden > 0);
  gtk_widget_action_set_enabled (widget, "table.summarize", ali_grid_get_column (self->grid) != NULL);
}

static void
on_query_changed (AliTablePane *self)
{
  ali_grid_set_query (self->grid, gtk_drop_down_get_selected (self->mode),
                      gtk_editable_get_text (GTK_EDITABLE (self->search)));
}

static void
on_search_activated (AliTablePane *self)
{
  on_query_changed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->grid));
}

static void
on_search_stopped (AliTablePane *self)
{
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  on_search_activated (self);
}

static void
show_columns (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_grid_show_columns (ALI_TABLE_PANE (widget)->grid,
                         parameter != NULL ? g_variant_get_string (parameter, NULL) : NULL);
  gtk_widget_grab_focus (GTK_WIDGET (ALI_TABLE_PANE (widget)->grid));
}

static void
list_hidden_columns (GtkMenuButton *button, gpointer grid)
{
  g_autoptr (GPtrArray) names = ali_grid_list_hidden_columns (grid);
  g_autoptr (GMenu) menu = g_menu_new (), columns = g_menu_new ();

  for (guint i = 0; i < names->len; i++)
    {
      g_autoptr (GString) label = g_string_new (g_ptr_array_index (names, i));
      g_autoptr (GMenuItem) item = g_menu_item_new (NULL, NULL);

      g_string_replace (label, "_", "__", 0);
      g_menu_item_set_label (item, label->str);
      g_menu_item_set_action_and_target (item, "table.show-column", "s", g_ptr_array_index (names, i));
      g_menu_append_item (columns, item);
    }
  g_menu_append (menu, _ ("_Show All Columns"), "table.show-columns");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (columns));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
summarize (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const AliColumn *column = ali_grid_get_column (ALI_TABLE_PANE (widget)->grid);

  if (column != NULL)
    gtk_widget_activate_action (widget, "field.summarize", "s", ali_column_get_field (column)->name);
}

void
ali_table_pane_bind (AliTablePane *self, AliEditor *editor)
{
  self->map = ali_editor_get_map (editor);
  ali_grid_bind (self->grid, editor);
  ali_query_bar_bind (self->query_bar, editor);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self->grid, "changed");
}

AliGrid *
ali_table_pane_get_grid (AliTablePane *self)
{
  return self->grid;
}

void
ali_table_pane_begin_query (AliTablePane *self)
{
  ali_query_bar_focus (self->query_bar);
}

void
ali_table_pane_begin_search (AliTablePane *self)
{
  gtk_widget_grab_focus (self->search);
}

static void
ali_table_pane_class_init (AliTablePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (ALI_TYPE_GRID);
  g_type_ensure (ALI_TYPE_QUERY_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/table-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, grid);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, query_bar);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, mode);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, search);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, hidden);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, count);
  gtk_widget_class_bind_template_child (widget_class, AliTablePane, note);
  gtk_widget_class_bind_template_callback (widget_class, on_query_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_install_action (widget_class, "table.show-columns", NULL, show_columns);
  gtk_widget_class_install_action (widget_class, "table.show-column", "s", show_columns);
  gtk_widget_class_install_action (widget_class, "table.summarize", NULL, summarize);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "view.focus", NULL);
}

static void
ali_table_pane_init (AliTablePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->hidden), list_hidden_columns, self->grid, NULL);
}
