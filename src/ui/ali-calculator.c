#include "ui/ali-calculator.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-layer.h"
#include "map/ali-job.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-widget.h"

constexpr int N_PREVIEWED = 6;
constexpr int CHARS_IN_A_VALUE = 18;

G_DECLARE_FINAL_TYPE (AliCalculator, ali_calculator, ALI, CALCULATOR, AdwWindow)

struct _AliCalculator
{
  AdwWindow parent_instance;

  AliEditor *editor;
  AliFeatureLayer *layer;
  gboolean is_guessing, is_type_chosen; /* a new field's type follows the expression until the user picks one */

  AdwWindowTitle *heading;
  GtkDropDown *field, *type; /* the first of a vector layer's fields is a new one */
  GtkStringList *fields;
  GtkEditable *name;
  GtkBox *new_field;
  GtkCheckButton *selected;
  AliExpressionEntry *entry;
  GtkLabel *problem;
  GtkGrid *preview;
  GtkWidget *apply_button;
};

G_DEFINE_FINAL_TYPE (AliCalculator, ali_calculator, ADW_TYPE_WINDOW)

static AliCalculation
read_calculation (AliCalculator *self)
{
  guint position = gtk_drop_down_get_selected (self->field);
  gboolean is_new = position == 0 && ALI_IS_VECTOR_LAYER (self->layer);

  return (AliCalculation){ is_new ? gtk_editable_get_text (self->name)
                                  : gtk_string_list_get_string (self->fields, position),
                           gtk_editable_get_text (GTK_EDITABLE (self->entry)),
                           !gtk_check_button_get_active (self->selected), is_new,
                           gtk_drop_down_get_selected (self->type) };
}

static void
show_cell (AliCalculator *self, int column, int line, const AliValue *value)
{
  g_autofree char *text = value != NULL ? ali_value_to_string (*value) : g_strdup ("");
  GtkWidget *label = gtk_grid_get_child_at (self->preview, column, line + 1);

  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_css_classes (
      label,
      (const char *[]){ "numeric", column < 2 || (value != NULL && value->type == ALI_VALUE_NULL) ? "dim-label" : NULL,
                        NULL });
}

/* @formula may be NULL. Gives the first refusal among the rows that it shows. */
static void
show_preview (AliCalculator *self, const AliCalculation *calculation, AliExpression *formula, GError **error)
{
  AliFeatureLayer *layer = self->layer;
  const AliBitset *rows = ali_calculation_get_rows (calculation, self->layer);
  const AliColumn *column =
      calculation->adds_field ? NULL : ali_table_find (ali_feature_layer_get_table (layer), calculation->field, NULL);
  AliField field =
      column != NULL ? *ali_column_get_field (column) : (AliField){ calculation->field, calculation->type };
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);

  for (int line = 0; line < N_PREVIEWED; line++)
    {
      guint32 row = ali_bitset_nth (rows, line);
      gboolean is_row = row < rows->size;
      AliValue values[3] = { 0 }, accepted;

      if (is_row)
        {
          values[0] = ALI_INTEGER (ali_feature_layer_get_fid (layer, row));
          values[1] = column != NULL ? ali_column_get (column, row) : ALI_NULL;
        }
      if (is_row && formula != NULL)
        {
          accepted = values[2] = ali_batch_get (ali_expression_evaluate (formula, row, 1), 0);
          if (*error == NULL && ali_expression_check_overflow (formula, error) &&
              ali_feature_layer_accept (self->layer, &field, &accepted, texts, error))
            values[2] = accepted;
        }
      for (int i = 0; i < 3; i++)
        show_cell (self, i, line, is_row && (i < 2 || formula != NULL) ? &values[i] : NULL);
    }
}

static void
update (GtkWidget *widget)
{
  AliCalculator *self = ALI_CALCULATOR (widget);
  AliCalculation calculation = read_calculation (self);
  g_autoptr (AliExpression) formula = NULL;
  g_autoptr (GError) error = NULL;

  if (ali_expression_entry_check (self->entry, &error))
    formula = ali_expression_new (calculation.expression, ali_feature_layer_get_table (self->layer), NULL);
  if (formula != NULL && !self->is_type_chosen)
    {
      calculation.type = ali_expression_get_field_type (formula);
      self->is_guessing = TRUE;
      gtk_drop_down_set_selected (self->type, calculation.type);
      self->is_guessing = FALSE;
    }
  show_preview (self, &calculation, formula, &error);
  ali_label_show_error (self->problem, error);
  gtk_widget_set_visible (GTK_WIDGET (self->new_field), calculation.adds_field);
  gtk_widget_set_sensitive (self->apply_button, formula != NULL && error == NULL && calculation.field[0] != '\0');
}

static void
on_type_changed (AliCalculator *self)
{
  if (self->is_guessing)
    return;
  self->is_type_chosen = TRUE;
  ali_widget_queue_update (self);
}

static void
apply (AliCalculator *self)
{
  AliCalculation calculation;
  g_autoptr (GError) error = NULL;
  g_autofree char *number = NULL;
  guint32 count;

  update (GTK_WIDGET (self));
  calculation = read_calculation (self);
  count = ali_calculation_get_rows (&calculation, self->layer)->count;
  ali_map_set_active (ali_editor_get_map (self->editor), ALI_LAYER (self->layer));
  if (!ali_editor_calculate (self->editor, &calculation, &error))
    {
      ali_label_show_error (self->problem, error);
      return;
    }
  number = ali_format_count (count);
  if (!ali_layer_is_working (ALI_LAYER (self->layer)))
    ali_widget_tell (gtk_window_get_transient_for (GTK_WINDOW (self)),
                     ALI_IS_CLOUD_LAYER (self->layer)
                         ? ngettext ("Calculated “%s” for %s point", "Calculated “%s” for %s points", count)
                         : ngettext ("Calculated “%s” for %s feature", "Calculated “%s” for %s features", count),
                     calculation.field, number);
  gtk_window_close (GTK_WINDOW (self));
}

void
ali_show_calculator (GtkWindow *parent, AliEditor *editor, const AliColumn *column, GError **error)
{
  AliFeatureLayer *layer = ali_editor_get_changeable (editor, error);
  g_autofree char *number = NULL, *label = NULL;
  const AliTable *table;
  AliCalculator *self;
  guint32 count;

  if (layer == NULL)
    return;
  self = g_object_new (ali_calculator_get_type (), "transient-for", parent, NULL);
  self->editor = g_object_ref (editor);
  self->layer = g_object_ref (layer);
  table = ali_feature_layer_get_table (layer);
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    if (!ali_table_field (table, i)->read_only)
      gtk_string_list_append (self->fields, ali_table_field (table, i)->name);
  if (!ALI_IS_VECTOR_LAYER (layer) && g_list_model_get_n_items (G_LIST_MODEL (self->fields)) > 1)
    gtk_string_list_remove (self->fields, 0);
  if (column == NULL && !ALI_IS_VECTOR_LAYER (layer))
    column = ali_table_find_exact (table, "classification");
  count = ali_feature_layer_get_selection (layer)->count;
  number = ali_format_count (count);
  label = g_strdup_printf (ALI_IS_CLOUD_LAYER (layer)
                               ? ngettext ("Only the %s selected point", "Only the %s selected points", count)
                               : ngettext ("Only the %s selected feature", "Only the %s selected features", count),
                           number);
  g_object_set (self->selected, "label", label, "visible", count > 0, "active", count > 0, NULL);
  adw_window_title_set_subtitle (self->heading, ali_layer_get_name (ALI_LAYER (layer)));
  ali_expression_entry_set_layer (self->entry, layer, FALSE);
  ali_widget_set_update (self, update);
  gtk_window_present (GTK_WINDOW (self));
  for (guint i = ALI_IS_VECTOR_LAYER (layer);
       column != NULL && i < g_list_model_get_n_items (G_LIST_MODEL (self->fields)); i++)
    if (g_str_equal (gtk_string_list_get_string (self->fields, i), ali_column_get_field (column)->name))
      gtk_drop_down_set_selected (self->field, i);
  gtk_widget_grab_focus (!read_calculation (self).adds_field ? GTK_WIDGET (self->entry) : GTK_WIDGET (self->name));
}

static void
ali_calculator_finalize (GObject *object)
{
  g_clear_object (&ALI_CALCULATOR (object)->layer);
  g_clear_object (&ALI_CALCULATOR (object)->editor);
  G_OBJECT_CLASS (ali_calculator_parent_class)->finalize (object);
}

static void
ali_calculator_class_init (AliCalculatorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_calculator_finalize;
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/calculator.ui");
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, heading);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, field);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, fields);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, name);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, new_field);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, selected);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, entry);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, problem);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, preview);
  gtk_widget_class_bind_template_child (widget_class, AliCalculator, apply_button);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ali_calculator_init (AliCalculator *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->type = GTK_DROP_DOWN (ali_field_type_chooser_new ());
  gtk_box_append (self->new_field, GTK_WIDGET (self->type));
  g_signal_connect_swapped (self->type, "notify::selected", G_CALLBACK (on_type_changed), self);
  for (int i = 0; i < 3 * N_PREVIEWED; i++)
    gtk_grid_attach (self->preview,
                     g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode",
                                   TRUE, "max-width-chars", CHARS_IN_A_VALUE, NULL),
                     i % 3, i / 3 + 1, 1, 1);
}
