/* The grid's actions, with their keys and menus. */

#include "ui/ali-grid-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-query.h"
#include "ui/ali-widget.h"

#define SHIFT_CONTROL (GDK_SHIFT_MASK | GDK_CONTROL_MASK)

static AliCells
get_range (AliGrid *self)
{
  AliGridPlace first = ali_grid_get_first (self), last = ali_grid_get_last (self);

  return ali_grid_get_cells (self, first, last.position - first.position + 1, last.column - first.column + 1);
}

static gboolean
copy_cells (AliGrid *self, const AliCells *cells, gboolean with_names, GError **error)
{
  g_autofree char *text = ali_cells_to_text (cells, with_names, error);
  guint count = cells->rows->len * cells->columns->len;
  g_autofree char *number = ali_format_count (count);

  if (text == NULL)
    return FALSE;
  /* One value is often bound for an entry, where the end of a line would show. */
  if (count == 1 && !with_names && text[1] != '\0')
    text[strlen (text) - 1] = '\0';
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  if (count > 1)
    ali_widget_tell (self, ngettext ("%s cell copied", "%s cells copied", count), number);
  return TRUE;
}

static void
copy (AliGrid *self, GError **error)
{
  g_auto (AliCells) cells = get_range (self);

  copy_cells (self, &cells, FALSE, error);
}

static void
copy_selected_rows (AliGrid *self, GError **error)
{
  const AliBitset *selection = ali_query_selection (self->layer, error);
  g_auto (AliCells) cells = ali_grid_get_cells (self, (AliGridPlace){ 0 }, 0, G_MAXUINT);

  for (guint32 i = 0; selection != NULL && i < ali_grid_count_rows (self) && cells.rows->len < selection->count; i++)
    {
      guint32 row = ali_row_list_get (self->list, i);

      if (ali_bitset_has (selection, row))
        g_array_append_val (cells.rows, row);
    }
  if (selection != NULL)
    copy_cells (self, &cells, TRUE, error);
}

static void
clear (AliGrid *self, GError **error)
{
  g_auto (AliCells) cells = get_range (self);

  self->is_acting = TRUE;
  ali_cells_fill (&cells, self->editor, ALI_NULL, error);
  self->is_acting = FALSE;
}

static void
cut (AliGrid *self, GError **error)
{
  copy (self, error);
  if (*error == NULL)
    clear (self, error);
}

static void
paste_text (AliGrid *self, const char *text, GError **error)
{
  AliGridPlace first = ali_grid_get_first (self);
  g_auto (AliCells) cells = { 0 };
  guint32 n_rows;
  guint n_columns;
  gboolean is_single;

  ali_cells_measure_text (text, &n_rows, &n_columns);
  is_single = n_rows == 1 && n_columns == 1;
  cells = is_single ? get_range (self) : ali_grid_get_cells (self, first, n_rows, n_columns);
  self->is_acting = TRUE;
  if (ali_cells_paste (&cells, self->editor, text, error) && !is_single)
    ali_grid_set_cursor (self, first, (AliGridPlace){ first.position + n_rows - 1, first.column + n_columns - 1 });
  self->is_acting = FALSE;
}

static void
on_text_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliGrid) self = data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
  g_autoptr (GError) error = NULL;

  if (ali_grid_has_cells (self))
    paste_text (self, text != NULL ? text : "", &error);
  ali_widget_report (self, error);
}

static void
paste (AliGrid *self, GError **error)
{
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (self)), NULL, on_text_pasted,
                                 g_object_ref (self));
}

static void
edit (AliGrid *self, GError **error)
{
  ali_grid_edit (self, NULL);
}

static void
select_all (AliGrid *self, GError **error)
{
  ali_grid_set_cursor (self, (AliGridPlace){ 0 }, (AliGridPlace){ G_MAXUINT32, G_MAXUINT });
  ali_grid_select (self, ALI_SELECT_REPLACE);
}

static void
select_rows (AliGrid *self, GError **error)
{
  ali_grid_select (self, ALI_SELECT_REPLACE);
}

static void
toggle_rows (AliGrid *self, GError **error)
{
  ali_grid_select (self, ALI_SELECT_TOGGLE);
}

static void
zoom (AliGrid *self, GError **error)
{
  g_auto (AliCells) cells = get_range (self);
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; i < cells.rows->len; i++)
    box = ali_box_union (box, ali_feature_layer_get_box (self->layer, ali_row_nth (cells.rows, i)));
  if (ali_box_is_empty (box) || !ali_map_show (ali_editor_get_map (self->editor), ALI_LAYER (self->layer),
                                               ali_box_grow (box, ali_box_size (box) / 4)))
    g_set_error_literal (error, ALI_ERROR, ALI_ERROR_REFUSED, _ ("This row has no place on the map."));
}

static void
show_cell_menu (AliGrid *self, GError **error)
{
  GdkRectangle box;

  ali_grid_reveal (self, self->cursor);
  box = ali_grid_locate (self, self->cursor);
  ali_grid_show_menu (self, FALSE, &box);
}

static void
show_column_menu (AliGrid *self, GError **error)
{
  GdkRectangle box;

  ali_grid_reveal (self, (AliGridPlace){ G_MAXUINT32, self->cursor.column });
  box = ali_grid_locate (self, self->cursor);
  box.y = 0;
  ali_grid_show_menu (self, TRUE, &box);
}

static void
sort_ascending (AliGrid *self, GError **error)
{
  ali_grid_sort (self, ali_grid_get_column (self), FALSE);
}

static void
sort_descending (AliGrid *self, GError **error)
{
  ali_grid_sort (self, ali_grid_get_column (self), TRUE);
}

static void
unsort (AliGrid *self, GError **error)
{
  ali_grid_sort (self, NULL, FALSE);
}

static void
hide_column (AliGrid *self, GError **error)
{
  ali_grid_hide_column (self, self->cursor.column);
}

static const struct
{
  const char *name;
  void (*run) (AliGrid *self, GError **error);
  guint key;
  GdkModifierType modifiers;
} actions[] = {
  { "cells.edit", edit, GDK_KEY_Return },
  { "cells.cut", cut, GDK_KEY_x, GDK_CONTROL_MASK },
  { "cells.copy", copy, GDK_KEY_c, GDK_CONTROL_MASK },
  { "cells.copy-rows", copy_selected_rows, GDK_KEY_c, SHIFT_CONTROL },
  { "cells.paste", paste, GDK_KEY_v, GDK_CONTROL_MASK },
  { "cells.clear", clear, GDK_KEY_Delete },
  { "cells.select-all", select_all, GDK_KEY_a, GDK_CONTROL_MASK },
  { "cells.select", select_rows, GDK_KEY_space },
  { "cells.toggle", toggle_rows, GDK_KEY_space, GDK_CONTROL_MASK },
  { "cells.zoom", zoom, GDK_KEY_Return, GDK_CONTROL_MASK },
  { "cells.menu", show_cell_menu, GDK_KEY_Menu },
  { "column.menu", show_column_menu, GDK_KEY_Down, GDK_ALT_MASK },
  { "column.sort-ascending", sort_ascending },
  { "column.sort-descending", sort_descending },
  { "column.unsort", unsort },
  { "column.hide", hide_column },
};

/* Keys that the entry has no use for come here too, and must not act on the cells beneath it. */
static void
activate (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AliGrid *self = ALI_GRID (widget);
  g_autoptr (GError) error = NULL;

  if (self->edited_column != NULL ||
      (g_str_has_prefix (name, "column.") ? self->columns->len : ali_grid_count_rows (self)) == 0)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, name))
      actions[i].run (self, &error);
  ali_widget_report (self, error);
}

void
ali_grid_install_actions (GtkWidgetClass *klass)
{
  /* A menu shows the key that was bound last. */
  gtk_widget_class_add_binding_action (klass, GDK_KEY_F2, 0, "cells.edit", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_KP_Enter, 0, "cells.edit", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_F10, GDK_SHIFT_MASK, "cells.menu", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (klass, actions[i].name, NULL, activate);
      if (actions[i].key != 0)
        gtk_widget_class_add_binding_action (klass, actions[i].key, actions[i].modifiers, actions[i].name, NULL);
    }
}

typedef struct
{
  const char *label, *action; /* without a label, it begins a section */
} Item;

static const Item cell_items[] = {
  { NULL },
  { N_ ("_Zoom to Row"), "cells.zoom" },
  { N_ ("_Edit Cell"), "cells.edit" },
  { N_ ("Set to _NULL"), "cells.clear" },
  { NULL },
  { N_ ("Cu_t"), "cells.cut" },
  { N_ ("_Copy"), "cells.copy" },
  { N_ ("Copy Selected _Rows"), "cells.copy-rows" },
  { N_ ("_Paste"), "cells.paste" },
};

static const Item column_items[] = {
  { NULL },
  { N_ ("Sort _Ascending"), "column.sort-ascending" },
  { N_ ("Sort D_escending"), "column.sort-descending" },
  { N_ ("_File Order"), "column.unsort" },
  { NULL },
  { N_ ("_Summary"), "field.summarize" },
  { N_ ("_Hide Column"), "column.hide" },
  { NULL },
  { N_ ("_Calculate Field…"), "field.calculate" },
  { N_ ("_Rename Field…"), "field.rename" },
  { N_ ("_Delete Field"), "field.delete" },
};

void
ali_grid_show_menu (AliGrid *self, gboolean is_for_column, const GdkRectangle *at)
{
  const Item *items = is_for_column ? column_items : cell_items;
  g_autoptr (GMenu) menu = g_menu_new (), section = NULL;

  for (gsize i = 0; i < (is_for_column ? G_N_ELEMENTS (column_items) : G_N_ELEMENTS (cell_items)); i++)
    if (items[i].label == NULL)
      {
        g_clear_object (&section);
        section = g_menu_new ();
        g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
      }
    else
      {
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (items[i].label), items[i].action);

        if (g_str_has_prefix (items[i].action, "field."))
          g_menu_item_set_attribute (item, G_MENU_ATTRIBUTE_TARGET, "s",
                                     ali_column_get_field (ali_grid_get_column (self))->name);
        g_menu_append_item (section, item);
      }
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "column.unsort", self->layout->sort != NULL);
  gtk_popover_menu_set_menu_model (GTK_POPOVER_MENU (self->menu), G_MENU_MODEL (menu));
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), at);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}
