#include "ui/ali-style-editor.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-layer.h"
#include "map/ali-restyle.h"
#include "map/ali-style-edits.h"
#include "ui/ali-break-editor.h"
#include "ui/ali-cloud-controls.h"
#include "ui/ali-color-picker.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-rule-row.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

struct _AliStyleEditor
{
  AdwBin parent_instance;

  AliFeatureLayer *layer;
  gboolean busy;          /* while the controls are being made to agree with the style */
  gboolean is_ahead;      /* they ask for a style that the layer does not have */
  gboolean has_new_lists; /* of kinds and fields */
  char *shown;            /* the expression that they were last given */

  AdwComboRow *kind, *field, *palette, *method; /* the last of the fields stands for an expression */
  GtkWidget *color_row, *color, *expression_row, *expression, *classes_row, *breaks_row;
  GtkToggleButton *reversed;
  GtkSpinButton *classes;
  AliBreakEditor *breaks;
  GtkListBox *rules;
  GtkLabel *problem;
  AliCloudControls *cloud_controls;
};

G_DEFINE_FINAL_TYPE (AliStyleEditor, ali_style_editor, ADW_TYPE_BIN)

static const AliTable *
get_table (AliStyleEditor *self)
{
  return ali_feature_layer_get_table (self->layer);
}

static AliStyleKind
get_kind (AliStyleEditor *self)
{
  return adw_combo_row_get_selected (self->kind);
}

static gboolean
uses_expression (AliStyleEditor *self)
{
  return adw_combo_row_get_selected (self->field) >= ali_table_n_columns (get_table (self));
}

static gboolean
is_ordered (AliStyleKind kind)
{
  return kind == ALI_STYLE_CLASSES || kind == ALI_STYLE_RAMP;
}

static gboolean
is_users_choice (AliStyleEditor *self)
{
  return !self->busy && self->layer != NULL;
}

static void
show_controls (AliStyleEditor *self, const GError *error)
{
  AliStyleKind kind = get_kind (self);
  gboolean by_value = kind == ALI_STYLE_CATEGORIES || is_ordered (kind);
  const AliStyle *style = ali_feature_layer_get_style (self->layer);
  gboolean has_standard_colors = ali_style_lists_point_classes (style) && style->request.palette == NULL;

  gtk_widget_set_visible (self->color_row, kind == ALI_STYLE_SINGLE);
  gtk_widget_set_visible (GTK_WIDGET (self->field), by_value);
  gtk_widget_set_visible (self->expression_row, by_value && uses_expression (self));
  gtk_widget_set_visible (GTK_WIDGET (self->palette), (by_value || kind == ALI_STYLE_RULES) && !has_standard_colors);
  gtk_widget_set_visible (GTK_WIDGET (self->method), kind == ALI_STYLE_CLASSES);
  gtk_widget_set_visible (self->classes_row, kind == ALI_STYLE_CLASSES);
  gtk_widget_set_visible (self->breaks_row, is_ordered (kind) && !self->is_ahead);
  ali_rule_list_show (self->rules, kind == ALI_STYLE_RULES ? self->layer : NULL, self->problem);
  ali_label_show_error (self->problem, error);
}

static AliColor
get_color (AliStyleEditor *self)
{
  g_autoptr (GdkRGBA) rgba = NULL;

  g_object_get (self->color, "rgba", &rgba, NULL);
  return ali_color_from_rgba (rgba);
}

static const AliPalette *
get_palette (AliStyleEditor *self)
{
  return ali_palette_nth (adw_combo_row_get_selected (self->palette));
}

static AliBreakMethod
get_method (AliStyleEditor *self)
{
  AliBreakMethod method = adw_combo_row_get_selected (self->method);

  return method == ALI_BREAKS_MANUAL ? ALI_BREAKS_QUANTILES : method;
}

static void
apply (AliStyleEditor *self, const AliStyleRequest *request)
{
  g_autoptr (GError) error = NULL;

  ali_request_style (self->layer, request, &error);
  self->is_ahead = error != NULL;
  show_controls (self, error);
}

/* Makes a new style from the controls alone. */
static void
restyle (AliStyleEditor *self)
{
  g_autofree char *expression = NULL;
  AliStyleRequest request;

  if (!is_users_choice (self))
    return;
  expression = uses_expression (self)
                   ? g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->expression)))
                   : ali_expression_quote_field (
                         ali_table_field (get_table (self), adw_combo_row_get_selected (self->field))->name);
  request = (AliStyleRequest){ get_kind (self),
                               get_color (self),
                               expression,
                               get_palette (self) != ali_palette_get_default (FALSE) || is_ordered (get_kind (self))
                                   ? get_palette (self)
                                   : NULL,
                               gtk_spin_button_get_value_as_int (self->classes),
                               .skips_extremes = ALI_IS_CLOUD_LAYER (self->layer),
                               .is_reversed = gtk_toggle_button_get_active (self->reversed),
                               .method = get_method (self) };
  if (request.kind == ALI_STYLE_RGB)
    ali_cloud_layer_request_own_colors (ALI_CLOUD_LAYER (self->layer), &request);
  if (request.kind == ALI_STYLE_SINGLE || request.kind == ALI_STYLE_RULES)
    request.expression = NULL;
  self->is_ahead = TRUE;
  if (request.expression == NULL || request.expression[0] != '\0')
    apply (self, &request);
  else
    show_controls (self, NULL);
}

/* Whether a control that the user has touched can leave the rest of the style as it is. If not, this restyles. */
static gboolean
can_edit (AliStyleEditor *self)
{
  if (is_users_choice (self) && !self->is_ahead && get_kind (self) == ali_feature_layer_get_style (self->layer)->kind)
    return TRUE;
  restyle (self);
  return FALSE;
}

static void
on_palette_chosen (AliStyleEditor *self)
{
  g_auto (AliStyleRequest) request = { 0 };

  if (!can_edit (self))
    return;
  request = ali_style_edit_begin (self->layer);
  ali_style_request_set_palette (&request, get_palette (self), gtk_toggle_button_get_active (self->reversed));
  apply (self, &request);
}

static void
find_breaks (AliStyleEditor *self)
{
  g_auto (AliStyleRequest) request = { 0 };

  if (!can_edit (self))
    return;
  request = ali_style_edit_begin (self->layer);
  g_array_remove_range (request.entries, 0, ali_legend_count (request.entries, ALI_ENTRY_ORDINARY));
  g_clear_pointer ((GArray **) &request.breaks, g_array_unref);
  request.n_classes = gtk_spin_button_get_value_as_int (self->classes);
  request.method = get_method (self);
  apply (self, &request);
}

static void
on_method_chosen (AliStyleEditor *self)
{
  g_auto (AliStyleRequest) request = { 0 };

  if (adw_combo_row_get_selected (self->method) != ALI_BREAKS_MANUAL)
    find_breaks (self);
  else if (can_edit (self))
    {
      request = ali_style_edit_begin (self->layer);
      request.method = ALI_BREAKS_MANUAL;
      apply (self, &request);
    }
}

/* How well a field suits a kind of style, where 0 is not at all. */
static int
rate_field (const AliField *field, AliStyleKind kind)
{
  if (kind == ALI_STYLE_CATEGORIES)
    return field->type == ALI_FIELD_TEXT || g_str_equal (field->name, "classification") ? 2
                                                                                        : field->type != ALI_FIELD_REAL;
  return g_str_equal (field->name, "z") ? 3 : field->type == ALI_FIELD_REAL ? 2 : field->type == ALI_FIELD_INTEGER;
}

static void
suggest_field (AliStyleEditor *self)
{
  const AliTable *table = get_table (self);
  guint best = 0;

  for (guint i = 1; i < ali_table_n_columns (table); i++)
    if (rate_field (ali_table_field (table, i), get_kind (self)) >
        rate_field (ali_table_field (table, best), get_kind (self)))
      best = i;
  adw_combo_row_set_selected (self->field, best);
}

static void
show_palette_choice (AliStyleEditor *self, const AliPalette *palette, gboolean is_reversed)
{
  for (guint i = 0; ali_palette_nth (i) != NULL; i++)
    if (ali_palette_nth (i) == palette)
      adw_combo_row_set_selected (self->palette, i);
  gtk_toggle_button_set_active (self->reversed, is_reversed);
}

static void
on_kind_chosen (AliStyleEditor *self)
{
  const AliStyle *style;

  if (!is_users_choice (self))
    return;
  style = ali_feature_layer_get_style (self->layer);
  self->busy = TRUE;
  if (style->request.expression == NULL || style->kind == ALI_STYLE_RGB ||
      (!uses_expression (self) &&
       rate_field (ali_table_field (get_table (self), adw_combo_row_get_selected (self->field)), get_kind (self)) == 0))
    suggest_field (self);
  if (is_ordered (get_kind (self)) == (get_palette (self)->kind == ALI_PALETTE_QUALITATIVE))
    show_palette_choice (self, ali_palette_get_default (is_ordered (get_kind (self))), FALSE);
  self->busy = FALSE;
  restyle (self);
}

static void
on_field_chosen (AliStyleEditor *self)
{
  if (!is_users_choice (self) || !uses_expression (self))
    restyle (self);
  else
    show_controls (self, NULL);
}

static void
list_kinds (AliStyleEditor *self)
{
  gboolean has_colors = ALI_IS_CLOUD_LAYER (self->layer) &&
                        ali_cloud_layer_request_own_colors (ALI_CLOUD_LAYER (self->layer), &(AliStyleRequest){ 0 });
  g_autoptr (GtkStringList) kinds =
      gtk_string_list_new ((const char *[]){ [ALI_STYLE_SINGLE] = _ ("Single"),
                                             [ALI_STYLE_CATEGORIES] = _ ("Categories"),
                                             [ALI_STYLE_CLASSES] = _ ("Classes"),
                                             [ALI_STYLE_RAMP] = _ ("Ramp"),
                                             [ALI_STYLE_RULES] = _ ("Rules"),
                                             [ALI_STYLE_RGB] = has_colors ? _ ("Own Colours") : NULL,
                                             NULL });

  adw_combo_row_set_model (self->kind, G_LIST_MODEL (kinds));
}

static void
list_fields (AliStyleEditor *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < ali_table_n_columns (get_table (self)); i++)
    gtk_string_list_append (names, ali_table_field (get_table (self), i)->name);
  gtk_string_list_append (names, _ ("Expression…"));
  adw_combo_row_set_model (self->field, G_LIST_MODEL (names));
}

/* What is being typed stays, until the style gets another expression. */
static void
show_expression (AliStyleEditor *self, const char *expression)
{
  const AliTable *table = get_table (self);
  guint chosen = ali_table_n_columns (table);

  if (!self->has_new_lists && !self->is_ahead && g_strcmp0 (expression, self->shown) == 0)
    return;
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      g_autofree char *quoted = ali_expression_quote_field (ali_table_field (table, i)->name);

      chosen = g_str_equal (quoted, expression) ? i : chosen;
    }
  adw_combo_row_set_selected (self->field, chosen);
  if (!g_str_equal (expression, gtk_editable_get_text (GTK_EDITABLE (self->expression))))
    gtk_editable_set_text (GTK_EDITABLE (self->expression), expression);
  g_free (self->shown);
  self->shown = g_strdup (expression);
}

static void
show_style (GtkWidget *widget)
{
  AliStyleEditor *self = ALI_STYLE_EDITOR (widget);
  const AliStyle *style;

  if (self->layer == NULL)
    return;
  style = ali_feature_layer_get_style (self->layer);
  self->busy = TRUE;
  if (self->has_new_lists)
    {
      ali_expression_entry_set_layer (ALI_EXPRESSION_ENTRY (self->expression), self->layer, FALSE);
      list_kinds (self);
      list_fields (self);
    }
  adw_combo_row_set_selected (self->kind, style->kind);
  show_expression (self,
                   style->request.expression != NULL && style->kind != ALI_STYLE_RGB ? style->request.expression : "");
  show_palette_choice (self, style->palette, style->request.is_reversed);
  if (style->kind == ALI_STYLE_CLASSES)
    {
      adw_combo_row_set_selected (self->method, style->request.method);
      gtk_spin_button_set_value (self->classes, style->request.n_classes);
    }
  if (style->colors->len > 0 && (style->kind == ALI_STYLE_SINGLE || self->has_new_lists))
    g_object_set (self->color, "rgba", (GdkRGBA[]){ ali_color_to_rgba (ali_style_get_color (style, 0), 1) }, NULL);
  self->busy = self->is_ahead = self->has_new_lists = FALSE;
  show_controls (self, NULL);
}

static void
on_layer_changed (AliStyleEditor *self, const AliChange *change)
{
  /* A cloud knows whether it has colours only once it is read. */
  self->has_new_lists |= (change->what & (ALI_CHANGED_FIELDS | ALI_CHANGED_ROWS)) != 0 ||
                         (change->what & ALI_CHANGED_STYLE && ali_layer_is_loading (ALI_LAYER (self->layer)));
  if (change->what & (ALI_CHANGED_STYLE | ALI_CHANGED_FIELDS))
    ali_widget_queue_update (self);
}

void
ali_style_editor_set_layer (AliStyleEditor *self, AliFeatureLayer *layer)
{
  if (layer == self->layer)
    return;
  if (self->layer != NULL)
    g_signal_handlers_disconnect_by_data (self->layer, self);
  g_set_object (&self->layer, layer);
  g_clear_pointer (&self->shown, g_free);
  self->has_new_lists = TRUE;
  ali_rule_list_show (self->rules, NULL, NULL);
  ali_break_editor_set_layer (self->breaks, layer);
  ali_cloud_controls_set_layer (self->cloud_controls, ALI_IS_CLOUD_LAYER (layer) ? ALI_CLOUD_LAYER (layer) : NULL);
  if (layer != NULL)
    g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  show_style (GTK_WIDGET (self));
}

static void
ali_style_editor_dispose (GObject *object)
{
  ali_style_editor_set_layer (ALI_STYLE_EDITOR (object), NULL);
  G_OBJECT_CLASS (ali_style_editor_parent_class)->dispose (object);
}

static void
ali_style_editor_class_init (AliStyleEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_style_editor_dispose;
  g_type_ensure (ALI_TYPE_BREAK_EDITOR);
  g_type_ensure (ALI_TYPE_CLOUD_CONTROLS);
  g_type_ensure (ALI_TYPE_COLOR_BUTTON);
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/style-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, field);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, palette);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, method);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, color_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, color);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, expression_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, expression);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, classes_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, breaks_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, reversed);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, classes);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, breaks);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, rules);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, problem);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, cloud_controls);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_field_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_palette_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_method_chosen);
  gtk_widget_class_bind_template_callback (widget_class, find_breaks);
  gtk_widget_class_bind_template_callback (widget_class, restyle);
}

static void
ali_style_editor_init (AliStyleEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_combo_row_list_palettes (self->palette);
  ali_widget_name_buttons (GTK_WIDGET (self));
  ali_widget_set_update (self, show_style);
}
