/* Edits one cell in place: yes or no by switching it over, a date with a calendar at hand, and the rest by typing. */

#include "ui/ali-grid-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

#define DATE_LENGTH strlen ("2024-12-31")

static gboolean
set_cell (AliGrid *self, AliColumn *column, guint32 row, AliValue value)
{
  g_autoptr (GError) error = NULL;

  self->is_acting = TRUE;
  ali_editor_set_cell (self->editor, self->layer, column, row, value, &error);
  self->is_acting = FALSE;
  ali_widget_report (self, error);
  return error == NULL;
}

/* A popover that closes leaves the window without a focus for a moment. */
static gboolean
holds_focus (AliGrid *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  return root != NULL && (focus == NULL || gtk_widget_is_ancestor (focus, GTK_WIDGET (self)));
}

void
ali_grid_close_entry (AliGrid *self)
{
  if (self->edited_column == NULL)
    return;
  g_clear_pointer (&self->edited_column, ali_column_unref);
  gtk_popover_popdown (GTK_POPOVER (self->popover));
  if (holds_focus (self))
    gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_set_visible (self->entry, FALSE);
}

gboolean
ali_grid_commit (AliGrid *self)
{
  AliColumn *column = self->edited_column;
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry)));

  if (column != NULL && self->has_typed &&
      ali_map_find_position (ali_editor_get_map (self->editor), ALI_LAYER (self->layer), NULL) &&
      !set_cell (self, column, self->edited_row,
                 ali_cells_read_typed (ali_column_get_field (column), text, ali_column_get (column, self->edited_row))))
    {
      gtk_widget_add_css_class (self->entry, "error");
      return FALSE;
    }
  ali_grid_close_entry (self);
  return TRUE;
}

static gboolean
check_editable (AliGrid *self, const AliField *field, AliValue value, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);

  if (!ali_feature_layer_check_editable (self->layer, error))
    return FALSE;
  if (value.type == ALI_VALUE_TEXT && g_utf8_strlen (value.as.text, -1) > ALI_LONGEST_EDITABLE_CHARS)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("This value is too long to edit here. Paste another over it."));
  /* The field has its own words for why not. */
  return !field->read_only || ali_field_accept (field, &value, texts, error);
}

static void
prepare_entry (AliGrid *self, const AliField *field)
{
  static const char *const examples[ALI_FIELD_BINARY + 1] = { [ALI_FIELD_DATE] = "2024-12-31",
                                                              [ALI_FIELD_DATETIME] = "2024-12-31T23:59:00",
                                                              [ALI_FIELD_TIME] = "23:59:00" };
  gboolean has_day = field->type == ALI_FIELD_DATE || field->type == ALI_FIELD_DATETIME;
  gboolean is_number = field->type == ALI_FIELD_INTEGER || field->type == ALI_FIELD_REAL;

  g_object_set (self->entry, "placeholder-text", examples[field->type] != NULL ? examples[field->type] : "NULL",
                "xalign", is_number ? 1.0 : 0.0, "input-purpose",
                is_number ? GTK_INPUT_PURPOSE_NUMBER : GTK_INPUT_PURPOSE_FREE_FORM, "secondary-icon-name",
                has_day ? "pan-down-symbolic" : NULL, NULL);
  if (has_day)
    gtk_entry_set_icon_tooltip_text (GTK_ENTRY (self->entry), GTK_ENTRY_ICON_SECONDARY, _ ("Calendar (Alt+Down)"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_LABEL, field->name, -1);
}

void
ali_grid_edit (AliGrid *self, const char *typed)
{
  AliColumn *column = ali_grid_get_column (self);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  AliValue value;

  if (!ali_grid_has_cells (self) || self->edited_column != NULL)
    return;
  self->edited_row = ali_row_list_get (self->list, self->cursor.position);
  value = ali_column_get (column, self->edited_row);
  ali_grid_set_cursor (self, self->cursor, self->cursor);
  ali_grid_reveal (self, self->cursor);
  if (!check_editable (self, ali_column_get_field (column), value, &error))
    ali_widget_report (self, error);
  else if (ali_column_get_field (column)->type == ALI_FIELD_BOOLEAN && typed == NULL)
    set_cell (self, column, self->edited_row, ALI_BOOLEAN (value.type == ALI_VALUE_NULL || !value.as.integer));
  else
    {
      text = typed != NULL                  ? g_strdup (typed)
             : value.type != ALI_VALUE_NULL ? ali_value_to_string (value)
                                            : g_strdup ("");
      self->edited_column = ali_column_ref (column);
      prepare_entry (self, ali_column_get_field (column));
      gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
      gtk_widget_remove_css_class (self->entry, "error");
      gtk_widget_set_visible (self->entry, TRUE);
      gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
      gtk_editable_select_region (GTK_EDITABLE (self->entry), typed != NULL ? -1 : 0, -1);
      self->has_typed = typed != NULL;
    }
}

static void
show_calendar (AliGrid *self)
{
  g_autofree char *day = g_strdup_printf ("%.10sT12:00:00Z", gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  g_autoptr (GDateTime) date = g_date_time_new_from_iso8601 (day, NULL);
  GdkRectangle box = ali_grid_locate (self, self->cursor);

  if (gtk_entry_get_icon_name (GTK_ENTRY (self->entry), GTK_ENTRY_ICON_SECONDARY) == NULL)
    return;
  if (date != NULL)
    ali_calendar_set_date (GTK_CALENDAR (self->calendar), date);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->popover), &box);
  gtk_popover_popup (GTK_POPOVER (self->popover));
}

/* A time and its zone stay as they are. */
static void
on_day_chosen (AliGrid *self)
{
  g_autoptr (GDateTime) date = gtk_calendar_get_date (GTK_CALENDAR (self->calendar));
  const char *old = gtk_editable_get_text (GTK_EDITABLE (self->entry)), *time = "";
  g_autofree char *text = NULL;

  if (self->edited_column == NULL || !gtk_widget_get_visible (self->popover))
    return;
  if (ali_column_get_field (self->edited_column)->type == ALI_FIELD_DATETIME)
    time = strlen (old) > DATE_LENGTH && g_str_is_ascii (old) ? old + DATE_LENGTH : "T00:00:00";
  text = g_strdup_printf ("%04d-%02d-%02d%s", g_date_time_get_year (date), g_date_time_get_month (date),
                          g_date_time_get_day_of_month (date), time);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
}

static void
commit_and_step (AliGrid *self, int rows, int columns)
{
  if (ali_grid_commit (self))
    ali_grid_step (self, rows, columns, 0);
}

static void
on_activated (AliGrid *self)
{
  commit_and_step (self, 1, 0);
}

static gboolean
on_key (AliGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  if (key == GDK_KEY_Escape)
    ali_grid_close_entry (self);
  else if (key == GDK_KEY_Down && modifiers & GDK_ALT_MASK)
    show_calendar (self);
  else if (key == GDK_KEY_Down || key == GDK_KEY_Up)
    commit_and_step (self, key == GDK_KEY_Down ? 1 : -1, 0);
  else if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    commit_and_step (self, 0, modifiers & GDK_SHIFT_MASK ? -1 : 1);
  else
    return FALSE;
  return TRUE;
}

static void
on_changed (AliGrid *self)
{
  self->has_typed = TRUE;
  gtk_widget_remove_css_class (self->entry, "error");
}

/* Hiding the entry while GTK moves the focus would confuse it. Going to another window is no end to the typing. */
static gboolean
commit_if_left (gpointer data)
{
  AliGrid *self = data;

  if (self->edited_column != NULL && !holds_focus (self) && !gtk_widget_has_css_class (self->entry, "error"))
    ali_grid_commit (self);
  return G_SOURCE_REMOVE;
}

static void
on_focus_left (AliGrid *self)
{
  g_idle_add_full (G_PRIORITY_HIGH, commit_if_left, g_object_ref (self), g_object_unref);
}

void
ali_grid_create_entry (AliGrid *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->entry = g_object_connect (g_object_new (GTK_TYPE_ENTRY, "visible", FALSE, "width-chars", 1, NULL),
                                  "swapped-signal::activate", on_activated, self, "swapped-signal::changed", on_changed,
                                  self, "swapped-signal::icon-release", show_calendar, self, NULL);
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (self->entry, keys);
  gtk_widget_add_controller (self->entry, g_object_connect (gtk_event_controller_focus_new (), "swapped-signal::leave",
                                                            on_focus_left, self, NULL));
  gtk_widget_set_parent (self->entry, GTK_WIDGET (self));

  self->calendar = g_object_connect (gtk_calendar_new (), "swapped-signal::day-selected", on_day_chosen, self,
                                     "swapped-signal::notify::month", on_day_chosen, self,
                                     "swapped-signal::notify::year", on_day_chosen, self, NULL);
  self->popover = g_object_new (GTK_TYPE_POPOVER, "child", self->calendar, "position", GTK_POS_TOP, NULL);
  g_signal_connect_object (self->popover, "closed", G_CALLBACK (gtk_widget_grab_focus), self, G_CONNECT_SWAPPED);
  gtk_widget_set_parent (self->popover, GTK_WIDGET (self));
}
