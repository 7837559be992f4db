/* What the pointer and the keys do in the grid. */

#include "ui/ali-grid-private.h"

#include <glib/gi18n.h>

#include "ui/ali-widget.h"

constexpr int CLICK_JITTER = 4;
constexpr int RESIZE_STEP = 16;

/* In the list of the selected rows, selecting one would take all the others away. */
static void
go_to (AliGrid *self, AliGridPlace cursor, AliGridPlace anchor, GdkModifierType modifiers)
{
  ali_grid_set_cursor (self, cursor, anchor);
  if (!(modifiers & GDK_CONTROL_MASK) && self->mode != ALI_ROWS_SELECTED)
    ali_grid_select (self, ALI_SELECT_REPLACE);
}

void
ali_grid_step (AliGrid *self, gint64 rows, int columns, GdkModifierType modifiers)
{
  AliGridPlace place = { CLAMP (self->cursor.position + rows, 0, G_MAXINT),
                         CLAMP ((gint64) self->cursor.column + columns, 0, G_MAXINT) };

  /* Looking along a row leaves the selection alone. */
  go_to (self, place, modifiers & GDK_SHIFT_MASK ? self->anchor : place, rows == 0 ? GDK_CONTROL_MASK : modifiers);
  ali_grid_reveal (self, self->cursor);
}

static gboolean
move_by_key (AliGrid *self, guint key, GdkModifierType modifiers)
{
  gint64 page = MAX (gtk_widget_get_height (GTK_WIDGET (self)) / self->row_height - 2, 1);
  gint64 far = modifiers & GDK_CONTROL_MASK ? G_MAXINT : 0;
  const struct
  {
    guint key, keypad_key;
    gint64 rows;
    int columns;
  } moves[] = {
    { GDK_KEY_Up, GDK_KEY_KP_Up, -1, 0 },
    { GDK_KEY_Down, GDK_KEY_KP_Down, 1, 0 },
    { GDK_KEY_Left, GDK_KEY_KP_Left, 0, -1 },
    { GDK_KEY_Right, GDK_KEY_KP_Right, 0, 1 },
    { GDK_KEY_Page_Up, GDK_KEY_KP_Page_Up, -page, 0 },
    { GDK_KEY_Page_Down, GDK_KEY_KP_Page_Down, page, 0 },
    { GDK_KEY_Home, GDK_KEY_KP_Home, -far, far ? 0 : -G_MAXINT },
    { GDK_KEY_End, GDK_KEY_KP_End, far, far ? 0 : G_MAXINT },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    if (key == moves[i].key || key == moves[i].keypad_key)
      {
        ali_grid_step (self, moves[i].rows, moves[i].columns,
                       ABS (moves[i].rows) == G_MAXINT ? modifiers & ~GDK_CONTROL_MASK : modifiers);
        return TRUE;
      }
  return FALSE;
}

/* Other keys are the bindings of the grid's actions, or the window's. */
static gboolean
on_key (AliGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  gunichar character = gdk_keyval_to_unicode (key);
  char typed[8] = { 0 };

  if (self->list == NULL)
    return FALSE;
  if (modifiers & GDK_ALT_MASK)
    {
      if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || self->columns->len == 0)
        return FALSE;
      ali_grid_resize_column (self, self->cursor.column,
                              ali_grid_column (self, self->cursor.column)->width +
                                  (key == GDK_KEY_Left ? -RESIZE_STEP : RESIZE_STEP));
      return TRUE;
    }
  if (move_by_key (self, key, modifiers))
    return TRUE;
  if (modifiers & (GDK_CONTROL_MASK | GDK_SUPER_MASK) || !g_unichar_isgraph (character))
    return FALSE;
  g_unichar_to_utf8 (character, typed);
  ali_grid_edit (self, typed);
  return TRUE;
}

/* The entry and the menus are children, whose events pass through here too. */
static gboolean
is_own_event (AliGrid *self, gpointer controller, double x, double y)
{
  GdkEvent *event = gtk_event_controller_get_current_event (controller);

  return self->list != NULL &&
         (event == NULL ||
          gdk_event_get_surface (event) == gtk_native_get_surface (gtk_widget_get_native (GTK_WIDGET (self)))) &&
         gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT) == GTK_WIDGET (self);
}

static void
go_to_pointer (AliGrid *self, AliGridPlace place, gboolean extends, GdkModifierType modifiers)
{
  AliGridPlace anchor = extends ? self->anchor : place;

  if (self->pressed.part == ALI_GRID_ID)
    {
      place.column = 0;
      anchor.column = G_MAXUINT;
    }
  go_to (self, place, anchor, modifiers);
}

static void
on_drag_begun (AliGrid *self, double x, double y, GtkEventController *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (gesture);

  self->pressed = (AliGridHit){ ALI_GRID_NOTHING };
  if (!is_own_event (self, gesture, x, y) || !ali_grid_commit (self))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->pressed = ali_grid_hit (self, x, y);
  if (self->pressed.part == ALI_GRID_EDGE)
    self->pressed_width = ali_grid_column (self, self->pressed.place.column)->width;
  else if (self->pressed.part == ALI_GRID_CORNER)
    gtk_widget_activate_action (GTK_WIDGET (self), "cells.select-all", NULL);
  else if (self->pressed.part == ALI_GRID_CELL || self->pressed.part == ALI_GRID_ID)
    {
      go_to_pointer (self, self->pressed.place, (modifiers & GDK_SHIFT_MASK) != 0, modifiers);
      if (modifiers & GDK_CONTROL_MASK)
        ali_grid_select (self, ALI_SELECT_TOGGLE);
    }
}

static void
on_dragged (AliGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  AliGridPlace place;
  double x, y;

  if (self->pressed.part == ALI_GRID_EDGE && self->pressed.place.column < self->columns->len)
    ali_grid_resize_column (self, self->pressed.place.column, self->pressed_width + (int) dx);
  if ((self->pressed.part != ALI_GRID_CELL && self->pressed.part != ALI_GRID_ID) || hypot (dx, dy) <= CLICK_JITTER ||
      self->edited_column != NULL)
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, &y);
  place = ali_grid_hit (self, x + dx, y + dy).place;
  if (place.position == self->cursor.position && place.column == self->cursor.column)
    return;
  go_to_pointer (self, place, TRUE, gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)));
  ali_grid_reveal (self, place);
}

static void
show_column_menu (AliGrid *self, guint index)
{
  AliGridPlace place = { self->cursor.position, index };

  ali_grid_set_cursor (self, place, place);
  gtk_widget_activate_action (GTK_WIDGET (self), "column.menu", NULL);
}

/* A click on a heading sorts up, then down, then not at all. */
static void
on_drag_ended (AliGrid *self, double dx, double dy)
{
  AliColumn *column;
  gboolean is_sorted;

  if (hypot (dx, dy) > CLICK_JITTER || self->pressed.place.column >= self->columns->len)
    return;
  column = ali_grid_column (self, self->pressed.place.column)->column;
  is_sorted = column == self->layout->sort;
  if (self->pressed.part == ALI_GRID_HEADING_MENU)
    show_column_menu (self, self->pressed.place.column);
  else if (self->pressed.part == ALI_GRID_HEADING)
    {
      self->cursor.column = self->pressed.place.column;
      ali_grid_sort (self, is_sorted && self->layout->descending ? NULL : column, is_sorted);
    }
}

static gboolean
is_in_range (AliGrid *self, AliGridPlace place)
{
  AliGridPlace first = ali_grid_get_first (self), last = ali_grid_get_last (self);

  return place.position >= first.position && place.position <= last.position && place.column >= first.column &&
         place.column <= last.column;
}

static void
on_secondary_pressed (AliGrid *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  AliGridHit hit = ali_grid_hit (self, x, y);

  if (!is_own_event (self, gesture, x, y) || !ali_grid_commit (self))
    return;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (hit.part >= ALI_GRID_HEADING)
    show_column_menu (self, hit.place.column);
  else if (hit.part == ALI_GRID_CELL || hit.part == ALI_GRID_ID)
    {
      self->pressed = hit;
      if (!is_in_range (self, hit.place))
        go_to_pointer (self, hit.place, FALSE, 0);
      ali_grid_show_menu (self, FALSE, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
    }
}

static void
on_released (AliGrid *self, int n_presses)
{
  if (n_presses == 2 && self->pressed.part == ALI_GRID_CELL)
    ali_grid_edit (self, NULL);
  else if (n_presses == 2 && self->pressed.part == ALI_GRID_ID)
    gtk_widget_activate_action (GTK_WIDGET (self), "cells.zoom", NULL);
}

static void
set_hovered (AliGrid *self, AliGridHit hit)
{
  if (hit.part < ALI_GRID_HEADING)
    hit = (AliGridHit){ ALI_GRID_NOTHING };
  if (hit.part == self->hovered.part && hit.place.column == self->hovered.place.column)
    return;
  self->hovered = hit;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), hit.part == ALI_GRID_EDGE ? "col-resize" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_motion (AliGrid *self, double x, double y, GtkEventController *controller)
{
  set_hovered (self, is_own_event (self, controller, x, y) ? ali_grid_hit (self, x, y) : (AliGridHit){ 0 });
}

static void
on_left (AliGrid *self)
{
  set_hovered (self, (AliGridHit){ ALI_GRID_NOTHING });
}

static gboolean
on_tooltip (AliGrid *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  AliGridHit hit = ali_grid_hit (self, x, y);
  const AliGridColumn *column;
  const AliField *field;
  g_autofree char *text = NULL;
  GdkRectangle box = ali_grid_locate (self, hit.place);

  if (by_keyboard || self->edited_column != NULL || (hit.part != ALI_GRID_CELL && hit.part < ALI_GRID_HEADING))
    return FALSE;
  column = ali_grid_column (self, hit.place.column);
  field = ali_column_get_field (column->column);
  if (hit.part == ALI_GRID_CELL)
    text = ali_grid_format (column, ali_row_list_get (self->list, hit.place.position));
  else if (hit.part == ALI_GRID_HEADING_MENU)
    text = g_strdup (_ ("Column Menu (Alt+Down)"));
  else
    text = g_strdup_printf ("%s (%s)", field->name, ali_field_type_get_label (field->type));
  box.y = hit.part == ALI_GRID_CELL ? box.y : 0;
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip, &box);
  return hit.part != ALI_GRID_CELL || g_utf8_strlen (text, -1) * self->digit_width > box.width - 2 * ALI_GRID_PADDING;
}

void
ali_grid_attach_input (AliGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  for (gsize i = 0; i < G_N_ELEMENTS (self->cells); i++)
    gtk_widget_add_controller (self->cells[i], g_object_connect (gtk_event_controller_key_new (),
                                                                 "swapped-signal::key-pressed", on_key, self, NULL));
  gtk_widget_add_controller (widget, g_object_connect (gtk_gesture_drag_new (), "swapped-signal::drag-begin",
                                                       on_drag_begun, self, "swapped-signal::drag-update", on_dragged,
                                                       self, "swapped-signal::drag-end", on_drag_ended, self, NULL));
  gtk_widget_add_controller (
      widget, g_object_connect (gtk_gesture_click_new (), "swapped-signal::released", on_released, self, NULL));
  gtk_widget_add_controller (
      widget, g_object_connect (g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                                "swapped-signal::pressed", on_secondary_pressed, self, NULL));
  gtk_widget_add_controller (widget, g_object_connect (gtk_event_controller_motion_new (), "swapped-signal::motion",
                                                       on_motion, self, "swapped-signal::leave", on_left, self, NULL));
  gtk_widget_set_has_tooltip (widget, TRUE);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_tooltip), NULL);
}
