#include "ui/ali-amount-row.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-form.h"

/* The slider has about this many steps. */
constexpr double N_STEPS = 100;

/* Heights of up to this many times the slider's are taken for metres. */
constexpr double TALLEST_EXACT = 50;

struct _AliAmountRow
{
  AdwPreferencesRow parent_instance;

  AliVectorLayer *layer;
  gboolean busy;       /* while the controls are being set */
  gboolean is_writing; /* an expression that the symbol does not have yet */
  double most;
  double slid; /* the number that the slider asked for last */
  char *shown_by;

  GtkAdjustment *adjustment;
  GtkEditable *number, *expression;
  GtkWidget *slider, *source, *details;
  GtkCheckButton *fit;
};

G_DEFINE_FINAL_TYPE (AliAmountRow, ali_amount_row, ADW_TYPE_PREFERENCES_ROW)

static guint changed_signal;

/* The row's own setting for "", or one that goes with it. NULL if there is none. */
static const AliSetting *
find_setting (AliAmountRow *self, const char *ending)
{
  g_autofree char *name = g_strconcat (gtk_buildable_get_buildable_id (GTK_BUILDABLE (self)), ending, NULL);

  return ali_settings_find (ali_symbol_settings, name);
}

static gconstpointer
get_member (AliAmountRow *self, const char *ending)
{
  const AliSetting *setting = find_setting (self, ending);

  return setting != NULL ? (const char *) ali_vector_layer_get_symbol (self->layer) + setting->offset : NULL;
}

static void
ask_for (AliAmountRow *self, const char *ending, const char *text)
{
  if (!self->busy && self->layer != NULL && find_setting (self, ending) != NULL)
    g_signal_emit (self, changed_signal, 0, find_setting (self, ending)->name, text);
}

/* Whether the values of an expression count as they are, though they could be fitted. */
static gboolean
is_exact (AliAmountRow *self)
{
  const gboolean *fits = get_member (self, "-fit");

  return fits != NULL && !*fits && *(char *const *) get_member (self, "-by") != NULL;
}

/* With an expression, it is always what the greatest value comes to. */
static double
get_number (AliAmountRow *self)
{
  if (!is_exact (self))
    return *(const double *) get_member (self, "");
  return fmin (ali_vector_layer_get_greatest (self->layer, (const AliAmount *) get_member (self, "") -
                                                               ali_vector_layer_get_symbol (self->layer)->amounts),
               find_setting (self, "")->greatest);
}

static const char *
spell (double number, char text[static G_ASCII_DTOSTR_BUF_SIZE])
{
  return g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, "%.6g", number);
}

/* To change the number of exact values is to have them fitted. */
static void
ask_for_text (AliAmountRow *self, const char *text)
{
  if (self->layer != NULL && is_exact (self))
    ask_for (self, "-fit", "on");
  ask_for (self, "", text);
}

static void
ask_for_number (AliAmountRow *self, double number)
{
  ask_for_text (self, spell (number, (char[G_ASCII_DTOSTR_BUF_SIZE]){ 0 }));
}

static void
on_slid (AliAmountRow *self)
{
  double step = gtk_adjustment_get_step_increment (self->adjustment);

  if (self->busy)
    return;
  self->slid = round (gtk_adjustment_get_value (self->adjustment) / step) * step;
  ask_for_number (self, self->slid);
}

static void
apply_number (AliAmountRow *self)
{
  g_autofree char *text = g_strdelimit (g_strstrip (g_strdup (gtk_editable_get_text (self->number))), ",", '.');

  if (self->layer != NULL && !g_str_equal (text, spell (get_number (self), (char[G_ASCII_DTOSTR_BUF_SIZE]){ 0 })))
    ask_for_text (self, text);
}

/* Values that are nothing like what the slider offers, such as populations for sizes, are fitted to it. */
static void
apply_source (AliAmountRow *self, const char *text)
{
  const AliSetting *setting = find_setting (self, "");
  gboolean is_share = setting->greatest == 1, is_height = g_str_equal (setting->name, "height");

  ask_for (self, "-by", text);
  if (is_exact (self) && get_number (self) >= self->most * (is_height ? TALLEST_EXACT : 1))
    ask_for_number (self, is_share ? 1 : self->most / 2);
}

static void
apply_expression (AliAmountRow *self)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->expression)));

  if (self->layer != NULL && !g_str_equal (text, self->shown_by != NULL ? self->shown_by : ""))
    apply_source (self, text);
}

static void
on_fit_toggled (AliAmountRow *self)
{
  if (self->busy || self->layer == NULL)
    return;
  if (gtk_check_button_get_active (self->fit) && is_exact (self))
    ask_for_number (self, fmin (get_number (self), self->most));
  ask_for (self, "-fit", gtk_check_button_get_active (self->fit) ? "on" : "off");
}

static void
use_fixed (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliAmountRow *self = ALI_AMOUNT_ROW (widget);

  self->is_writing = FALSE;
  gtk_editable_set_text (self->expression, "");
  gtk_widget_set_visible (self->details, FALSE);
  ask_for (self, "-by", "");
  ask_for (self, "-fit", "off");
}

static void
use_field (GtkWidget *widget, const char *action, GVariant *name)
{
  AliAmountRow *self = ALI_AMOUNT_ROW (widget);
  g_autofree char *quoted = ali_expression_quote_field (g_variant_get_string (name, NULL));

  self->is_writing = FALSE;
  ask_for (self, "-fit", "off");
  apply_source (self, quoted);
}

static void
use_expression (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliAmountRow *self = ALI_AMOUNT_ROW (widget);

  self->is_writing = TRUE;
  gtk_widget_set_visible (self->details, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->expression));
}

static void
list_fields (GtkMenuButton *button, gpointer data)
{
  AliAmountRow *self = data;
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));
  g_autoptr (GMenu) menu = g_menu_new (), fields = g_menu_new (), last = g_menu_new ();

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const AliField *field = ali_table_field (table, i);
      g_autoptr (GString) label = g_string_new (field->name);
      g_autoptr (GMenuItem) item = NULL;

      if (field->type != ALI_FIELD_INTEGER && field->type != ALI_FIELD_REAL)
        continue;
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "amount.field", "s", field->name);
      g_menu_append_item (fields, item);
    }
  g_menu_append (menu, _ ("The _Same for All"), "amount.fixed");
  g_menu_append (last, _ ("_Expression…"), "amount.expression");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (fields));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (last));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
show_number (AliAmountRow *self)
{
  const AliSetting *setting = find_setting (self, "");
  double value = get_number (self), step = ali_number_round_down (self->most / N_STEPS);
  const char *text = spell (value, (char[G_ASCII_DTOSTR_BUF_SIZE]){ 0 });
  /* A slider that was stretched for its value must not shrink under the pointer. */
  double upper = fabs (value - self->slid) < step / 2 ? gtk_adjustment_get_upper (self->adjustment) : 0;

  gtk_adjustment_configure (self->adjustment, value, fmin (fmax (setting->least, 0), value),
                            fmax (fmax (upper, self->most), value), step, 10 * step, 0);
  if (!g_str_equal (text, gtk_editable_get_text (self->number)))
    gtk_editable_set_text (self->number, text);
}

static void
show_source (AliAmountRow *self, gboolean is_new_layer)
{
  const char *const *by = get_member (self, "-by");
  const gboolean *fits = get_member (self, "-fit");

  gtk_widget_set_visible (self->source, by != NULL);
  if (by == NULL)
    return;
  if (is_new_layer || g_strcmp0 (*by, self->shown_by) != 0)
    {
      g_free (self->shown_by);
      self->shown_by = g_strdup (*by);
      self->is_writing = FALSE;
      gtk_editable_set_text (self->expression, *by != NULL ? *by : "");
    }
  ali_expression_entry_set_layer (ALI_EXPRESSION_ENTRY (self->expression), ALI_FEATURE_LAYER (self->layer), FALSE);
  gtk_widget_set_visible (self->details, *by != NULL || self->is_writing);
  gtk_widget_set_visible (GTK_WIDGET (self->fit), fits != NULL);
  gtk_check_button_set_active (self->fit, fits != NULL && *fits);
}

void
ali_amount_row_show (AliAmountRow *self, AliVectorLayer *layer, double most)
{
  const char *title = adw_preferences_row_get_title (ADW_PREFERENCES_ROW (self));
  gboolean is_new_layer = g_set_weak_pointer (&self->layer, layer);

  self->slid = is_new_layer || most != self->most ? NAN : self->slid;
  self->most = most;
  self->busy = TRUE;
  show_number (self);
  show_source (self, is_new_layer);
  self->busy = FALSE;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->slider), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->number), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
}

static void
ali_amount_row_dispose (GObject *object)
{
  g_clear_weak_pointer (&ALI_AMOUNT_ROW (object)->layer);
  g_clear_pointer (&ALI_AMOUNT_ROW (object)->shown_by, g_free);
  G_OBJECT_CLASS (ali_amount_row_parent_class)->dispose (object);
}

static void
ali_amount_row_class_init (AliAmountRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_amount_row_dispose;
  changed_signal = g_signal_new ("changed", ALI_TYPE_AMOUNT_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                 G_TYPE_STRING, G_TYPE_STRING);
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/amount-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, adjustment);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, slider);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, number);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, source);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, details);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, expression);
  gtk_widget_class_bind_template_child (widget_class, AliAmountRow, fit);
  gtk_widget_class_bind_template_callback (widget_class, on_slid);
  gtk_widget_class_bind_template_callback (widget_class, apply_number);
  gtk_widget_class_bind_template_callback (widget_class, apply_expression);
  gtk_widget_class_bind_template_callback (widget_class, on_fit_toggled);
  gtk_widget_class_install_action (widget_class, "amount.fixed", NULL, use_fixed);
  gtk_widget_class_install_action (widget_class, "amount.field", "s", use_field);
  gtk_widget_class_install_action (widget_class, "amount.expression", NULL, use_expression);
}

static void
ali_amount_row_init (AliAmountRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_slider_ignore_wheel (self->slider);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (self->source), list_fields, self, NULL);
}
