#include "ui/ali-field-row.h"

#include <glib/gi18n.h>

#include "app/ali-cells.h"
#include "app/ali-point-editor.h"
#include "map/ali-point-class.h"
#include "table/ali-statistics.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

/* A longer value gets a line of its own. */
constexpr int CHARS_BESIDE_NAME = 14;

constexpr int MAX_OFFERED_VALUES = 100;

struct _AliFieldRow
{
  GtkListBoxRow parent_instance;

  AliEditor *editor; /* NULL, like the next two, for a value that is in no table */
  AliFeatureLayer *layer;
  AliColumn *column;
  guint32 row;
  GArray *rows;            /* in place of that, where it stands for several features that can be edited */
  const AliBitset *points; /* or for several points */
  gboolean is_many;        /* then these are its values */
  AliTotals totals;
  gboolean has_totals;
  gboolean typed, choosing;

  GtkLabel *name;
  GtkEntry *entry;
  GtkPopover *popover;
  GtkWidget *offers, *line, *figures;
};

G_DEFINE_FINAL_TYPE (AliFieldRow, ali_field_row, GTK_TYPE_LIST_BOX_ROW)

static gboolean
varies (AliFieldRow *self)
{
  return self->is_many && (!self->has_totals || !ali_totals_is_uniform (&self->totals));
}

/* NULL too where the features differ. */
static AliValue
get_value (AliFieldRow *self)
{
  if (!self->is_many)
    return ali_column_get (self->column, self->row);
  return varies (self) ? ALI_NULL : self->totals.first;
}

static const char *
get_placeholder (AliFieldRow *self, AliValue value)
{
  if (value.type != ALI_VALUE_NULL)
    return "";
  if (varies (self))
    return self->has_totals ? _ ("Various") : "…";
  return self->column != NULL && ali_column_get_field (self->column)->required ? _ ("Required") : "NULL";
}

static gboolean
holds_classes (AliFieldRow *self)
{
  return self->column != NULL && ali_column_get_field (self->column)->holds_classes;
}

static char *
describe (AliFieldRow *self, AliValue value)
{
  if (value.type == ALI_VALUE_INTEGER && holds_classes (self))
    return ali_point_class_describe (value.as.integer);
  return value.type != ALI_VALUE_NULL ? ali_value_to_string (value) : g_strdup ("");
}

/* The values that a cloud has would take too long to find. */
static gboolean
has_offers (AliFieldRow *self)
{
  return gtk_editable_get_editable (GTK_EDITABLE (self->entry)) &&
         (ALI_IS_VECTOR_LAYER (self->layer) || holds_classes (self));
}

static void
show_value (AliFieldRow *self, AliValue value, gboolean editable)
{
  g_autofree char *text = describe (self, value);
  gboolean is_long = g_utf8_strlen (text, -1) > CHARS_BESIDE_NAME || holds_classes (self);

  if (g_utf8_strlen (text, -1) > ALI_LONGEST_EDITABLE_CHARS)
    {
      *g_utf8_offset_to_pointer (text, ALI_LONGEST_EDITABLE_CHARS) = '\0';
      editable = FALSE;
    }
  if (!g_str_equal (text, gtk_editable_get_text (GTK_EDITABLE (self->entry))))
    gtk_editable_set_text (GTK_EDITABLE (self->entry), text);
  g_object_set (self->entry, "editable", editable, "placeholder-text", get_placeholder (self, value), NULL);
  g_object_set (self->entry, "secondary-icon-name", has_offers (self) ? "pan-down-symbolic" : NULL,
                "secondary-icon-tooltip-text",
                !has_offers (self)     ? NULL
                : holds_classes (self) ? _ ("Choose a Class (Alt+Down)")
                                       : _ ("Existing Values (Alt+Down)"),
                NULL);
  g_object_set (self->line, "orientation", is_long ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->entry), is_long && editable ? text : NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "field.clear",
                                 editable && (value.type != ALI_VALUE_NULL || varies (self)));
  gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
  self->typed = FALSE;
}

void
ali_field_row_refresh (AliFieldRow *self)
{
  if (self->column != NULL && !self->typed)
    show_value (self, get_value (self), !ali_column_get_field (self->column)->read_only);
}

void
ali_field_row_show_feature (AliFieldRow *self, guint32 row)
{
  self->row = row;
  self->is_many = self->typed = FALSE;
  g_clear_pointer (&self->rows, g_array_unref);
  gtk_widget_set_visible (self->figures, FALSE);
  ali_field_row_refresh (self);
}

static void
append_figure (GString *text, const char *name, AliValue value, const char *separator)
{
  g_autofree char *figure = ali_format_figure (value);

  g_string_append_printf (text, "%s\u00a0%s%s", name, figure, separator);
}

static void
show_totals (AliFieldRow *self, const AliTotals *totals)
{
  g_autoptr (GString) text = g_string_new (NULL);

  gtk_widget_set_visible (self->figures, totals->minimum.type != ALI_VALUE_NULL &&
                                             (self->points == NULL || (varies (self) && !holds_classes (self))));
  if (self->points == NULL)
    {
      append_figure (text, _ ("count"), ALI_INTEGER (totals->count), "\u00a0· ");
      append_figure (text, _ ("sum"), ali_totals_get_sum (totals), varies (self) ? "\n" : "");
    }
  if (varies (self))
    {
      append_figure (text, _ ("min"), totals->minimum, "\u00a0· ");
      append_figure (text, _ ("mean"), ali_totals_get_mean (totals), "\u00a0· ");
      append_figure (text, _ ("max"), totals->maximum, "");
    }
  gtk_label_set_text (GTK_LABEL (self->figures), text->str);
}

void
ali_field_row_show_features (AliFieldRow *self, GArray *rows, const AliBitset *points, const AliTotals *totals)
{
  self->typed &= self->is_many && rows == self->rows && points == self->points;
  self->is_many = TRUE;
  self->points = points;
  self->has_totals = totals != NULL;
  self->totals = totals != NULL ? *totals : (AliTotals){ 0 };
  g_clear_pointer (&self->rows, g_array_unref);
  self->rows = rows != NULL ? g_array_ref (rows) : NULL;
  show_totals (self, &self->totals);
  ali_field_row_refresh (self);
}

static gboolean
write_value (AliFieldRow *self, AliValue value, GError **error)
{
  g_autoptr (GPtrArray) columns = g_ptr_array_new ();

  if (!self->is_many)
    return ali_editor_set_cell (self->editor, self->layer, self->column, self->row, value, error);
  if (self->points != NULL)
    return ali_editor_set_points (self->editor, ALI_CLOUD_LAYER (self->layer), self->column, self->points, NULL, value,
                                  error);
  g_ptr_array_add (columns, self->column);
  return ali_cells_fill (&(AliCells){ self->layer, self->rows, columns }, self->editor, value, error);
}

static gboolean
set_value (AliFieldRow *self, AliValue value)
{
  g_autoptr (GError) error = NULL;

  if (!write_value (self, value, &error))
    {
      gtk_widget_add_css_class (GTK_WIDGET (self->entry), "error");
      ali_widget_report (self, error);
      return FALSE;
    }
  self->typed = FALSE;
  ali_field_row_refresh (self);
  return TRUE;
}

gboolean
ali_field_row_commit (AliFieldRow *self)
{
  g_autofree char *text = g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->entry)));
  AliValue value;
  gint64 number;

  if (!self->typed || !ali_map_find_position (ali_editor_get_map (self->editor), ALI_LAYER (self->layer), NULL))
    return TRUE;
  value = ali_cells_read_typed (ali_column_get_field (self->column), text, get_value (self));
  if (holds_classes (self) && value.type == ALI_VALUE_TEXT && ali_point_class_parse (value.as.text, &number))
    value = ALI_INTEGER (number);

  /* Where the features differ, an empty entry is how it began, and must not wipe them. */
  self->typed = value.type != ALI_VALUE_NULL || !varies (self);
  return !self->typed || set_value (self, value);
}

static void
on_changed (AliFieldRow *self)
{
  self->typed = TRUE;
  gtk_widget_remove_css_class (GTK_WIDGET (self->entry), "error");
}

/* With the focus back on the map, Ctrl+Z undoes the edit and not the typing. */
static void
on_activated (AliFieldRow *self)
{
  if (ali_field_row_commit (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
}

static void
on_focus_left (AliFieldRow *self)
{
  if (!self->choosing && !gtk_widget_has_css_class (GTK_WIDGET (self->entry), "error"))
    ali_field_row_commit (self);
}

static void
revert (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ALI_FIELD_ROW (widget)->typed = FALSE;
  ali_field_row_refresh (ALI_FIELD_ROW (widget));
  gtk_widget_activate_action (widget, "view.focus", NULL);
}

/* The entry's own history would take back the showing of the value, and so empty the field. */
static void
undo (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliFieldRow *self = ALI_FIELD_ROW (widget);

  if (!self->typed)
    gtk_widget_activate_action (widget, "edit.undo", NULL);
  self->typed = FALSE;
  ali_field_row_refresh (self);
}

static void
clear (GtkWidget *widget, const char *action, GVariant *parameter)
{
  set_value (ALI_FIELD_ROW (widget), ALI_NULL);
}

static void
on_value_chosen (AliFieldRow *self, GtkListBoxRow *row)
{
  GtkWidget *child = gtk_list_box_row_get_child (row);

  gtk_editable_set_text (
      GTK_EDITABLE (self->entry),
      gtk_label_get_text (GTK_LABEL (holds_classes (self) ? gtk_widget_get_last_child (child) : child)));
  gtk_popover_popdown (self->popover);
  if (holds_classes (self))
    on_activated (self);
  else
    {
      ali_field_row_commit (self);
      gtk_entry_grab_focus_without_selecting (self->entry);
    }
}

/* Lists the values that the field has in other features, or those that contain what has been typed. */
static void
list_values (AliFieldRow *self)
{
  g_autoptr (GArray) values = ali_statistics_commonest (
      self->column, ali_feature_layer_get_present (self->layer),
      self->typed ? gtk_editable_get_text (GTK_EDITABLE (self->entry)) : "", MAX_OFFERED_VALUES);

  for (guint i = 0; i < values->len; i++)
    {
      g_autofree char *text = ali_value_to_string (g_array_index (values, AliValue, i));

      if (g_utf8_strlen (text, -1) <= ALI_LONGEST_EDITABLE_CHARS)
        gtk_list_box_append (GTK_LIST_BOX (self->offers),
                             g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                           PANGO_ELLIPSIZE_END, "max-width-chars", 30, "width-chars", 18,
                                           "single-line-mode", TRUE, NULL));
    }
}

static void
list_classes (AliFieldRow *self)
{
  for (gint64 number = 0; ali_point_class_get_name (number) != NULL; number++)
    {
      g_autofree char *text = ali_point_class_describe (number);
      GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);

      gtk_box_append (GTK_BOX (line), ali_swatch_new (ali_point_class_get_color (number)));
      gtk_box_append (GTK_BOX (line), gtk_label_new (text));
      gtk_list_box_append (GTK_LIST_BOX (self->offers), line);
    }
}

static void
offer_values (AliFieldRow *self)
{
  if (!has_offers (self))
    return;
  ali_widget_empty (self->offers);
  (holds_classes (self) ? list_classes : list_values) (self);
  if (gtk_widget_get_first_child (self->offers) == NULL)
    {
      ali_widget_tell (self, _ ("The field has no such values to choose from."));
      return;
    }
  self->choosing = TRUE;
  gtk_popover_popup (self->popover);
  gtk_widget_grab_focus (gtk_widget_get_first_child (self->offers));
}

static void
on_offers_closed (AliFieldRow *self)
{
  self->choosing = FALSE;
}

static void
choose (GtkWidget *widget, const char *action, GVariant *parameter)
{
  offer_values (ALI_FIELD_ROW (widget));
}

static void
ali_field_row_finalize (GObject *object)
{
  AliFieldRow *self = ALI_FIELD_ROW (object);

  g_clear_object (&self->editor);
  g_clear_object (&self->layer);
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->column, ali_column_unref);
  G_OBJECT_CLASS (ali_field_row_parent_class)->finalize (object);
}

static void
ali_field_row_class_init (AliFieldRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_field_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/field-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, name);
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, entry);
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, popover);
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, offers);
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, line);
  gtk_widget_class_bind_template_child (widget_class, AliFieldRow, figures);
  gtk_widget_class_bind_template_callback (widget_class, offer_values);
  gtk_widget_class_bind_template_callback (widget_class, on_value_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_offers_closed);
  gtk_widget_class_install_action (widget_class, "field.choose", NULL, choose);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Down, GDK_ALT_MASK, "field.choose", NULL);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_left);
  gtk_widget_class_install_action (widget_class, "field.revert", NULL, revert);
  gtk_widget_class_install_action (widget_class, "field.clear", NULL, clear);
  gtk_widget_class_install_action (widget_class, "field.undo", NULL, undo);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "field.revert", NULL);
}

static void
ali_field_row_init (AliFieldRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ali_field_row_new_read_only (const char *name, AliValue value)
{
  AliFieldRow *self = g_object_new (ALI_TYPE_FIELD_ROW, NULL);
  g_autoptr (GString) breakable = g_string_new (name);

  /* Pango would sooner wrap inside a word than after an underscore. */
  g_string_replace (breakable, "_", "_\u200b", 0);
  gtk_label_set_text (self->name, breakable->str);
  show_value (self, value, FALSE);
  return GTK_WIDGET (self);
}

GtkWidget *
ali_field_row_new (AliEditor *editor, AliFeatureLayer *layer, AliColumn *column)
{
  const AliField *field = ali_column_get_field (column);
  AliFieldRow *self = ALI_FIELD_ROW (ali_field_row_new_read_only (field->name, ALI_NULL));
  g_autofree char *tooltip = g_strdup_printf ("%s (%s)", field->name, ali_field_type_get_name (field->type));

  self->editor = g_object_ref (editor);
  self->layer = g_object_ref (layer);
  self->column = ali_column_ref (column);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), tooltip);
  if (holds_classes (self))
    gtk_widget_add_css_class (GTK_WIDGET (self->entry), "chooser");
  return GTK_WIDGET (self);
}
