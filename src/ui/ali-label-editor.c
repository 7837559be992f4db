#include "ui/ali-label-editor.h"

#include <glib/gi18n.h>

#include "map/ali-labeling.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-form.h"
#include "ui/ali-widget.h"

struct _AliLabelEditor
{
  AdwBin parent_instance;

  AliVectorLayer *layer;
  gboolean busy;             /* while the controls are being set */
  gboolean wants_expression; /* although the text is only a field so far */

  AdwComboRow *field;
  AliExpressionEntry *text, *priority;
  GtkDropDown *family;
  GtkToggleButton *bold, *italic;
  GtkWidget *areas, *lines;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (AliLabelEditor, ali_label_editor, ADW_TYPE_BIN)

static const AliTable *
get_table (AliLabelEditor *self)
{
  return ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));
}

static void
change (GtkWidget *form, const AliSetting *setting, const char *text)
{
  AliLabelEditor *self = ALI_LABEL_EDITOR (form);
  g_auto (AliLabeling) labeling = { 0 };
  g_autoptr (GError) error = NULL;

  if (self->layer == NULL)
    return;
  ali_settings_copy (ali_labeling_schema, &labeling, ali_vector_layer_get_labeling (self->layer));
  if (ali_setting_parse (setting, &labeling, text, &error))
    {
      if (labeling.shown && labeling.text == NULL)
        labeling.text = ali_vector_layer_suggest_label (self->layer);
      ali_vector_layer_set_labeling (self->layer, &labeling, &error);
    }
  ali_label_show_error (self->problem, error);
}

static void
on_field_chosen (AliLabelEditor *self)
{
  guint position = adw_combo_row_get_selected (self->field);
  g_autofree char *quoted = NULL;

  if (self->busy || self->layer == NULL)
    return;
  self->wants_expression = position >= ali_table_n_columns (get_table (self));
  gtk_widget_set_visible (GTK_WIDGET (self->text), self->wants_expression);
  if (self->wants_expression)
    return;
  quoted = ali_expression_quote_field (ali_table_field (get_table (self), position)->name);
  change (GTK_WIDGET (self), ali_settings_find (ali_labeling_schema, "text"), quoted);
}

static PangoFontDescription *
describe_font (AliLabelEditor *self)
{
  const char *font = ali_vector_layer_get_labeling (self->layer)->font;

  return pango_font_description_from_string (font != NULL ? font : "Sans");
}

static void
on_font_chosen (AliLabelEditor *self)
{
  GtkStringObject *family = gtk_drop_down_get_selected_item (self->family);
  g_autoptr (PangoFontDescription) font = NULL;
  g_autofree char *text = NULL;

  if (self->busy || self->layer == NULL || family == NULL)
    return;
  font = describe_font (self);
  pango_font_description_set_family (font, gtk_string_object_get_string (family));
  pango_font_description_set_weight (font, gtk_toggle_button_get_active (self->bold) ? PANGO_WEIGHT_BOLD
                                                                                     : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_style (font, gtk_toggle_button_get_active (self->italic) ? PANGO_STYLE_ITALIC
                                                                                      : PANGO_STYLE_NORMAL);
  text = pango_font_description_to_string (font);
  change (GTK_WIDGET (self), ali_settings_find (ali_labeling_schema, "font"), text);
}

static int
compare_names (const void *a, const void *b)
{
  return g_ascii_strcasecmp (pango_font_family_get_name (*(PangoFontFamily *const *) a),
                             pango_font_family_get_name (*(PangoFontFamily *const *) b));
}

/* This waits for the first labels, since listing fonts takes a moment. */
static void
list_families (AliLabelEditor *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autofree PangoFontFamily **families = NULL;
  int count;

  pango_font_map_list_families (pango_cairo_font_map_get_default (), &families, &count);
  if (count > 0)
    qsort (families, count, sizeof (gpointer), compare_names);
  for (int i = 0; i < count; i++)
    gtk_string_list_append (names, pango_font_family_get_name (families[i]));
  gtk_drop_down_set_model (self->family, G_LIST_MODEL (names));
}

static void
show_font (AliLabelEditor *self)
{
  g_autoptr (PangoFontDescription) font = describe_font (self);
  const char *family =
      pango_font_description_get_family (font) != NULL ? pango_font_description_get_family (font) : "Sans";
  GtkStringList *names;
  guint position = 0;

  if (gtk_drop_down_get_model (self->family) == NULL)
    list_families (self);
  names = GTK_STRING_LIST (gtk_drop_down_get_model (self->family));
  while (gtk_string_list_get_string (names, position) != NULL &&
         g_ascii_strcasecmp (gtk_string_list_get_string (names, position), family) != 0)
    position++;
  /* A project may name a font that this computer lacks. */
  if (gtk_string_list_get_string (names, position) == NULL)
    gtk_string_list_append (names, family);
  gtk_drop_down_set_selected (self->family, position);
  gtk_toggle_button_set_active (self->bold, pango_font_description_get_weight (font) >= PANGO_WEIGHT_SEMIBOLD);
  gtk_toggle_button_set_active (self->italic, pango_font_description_get_style (font) != PANGO_STYLE_NORMAL);
}

static void
list_fields (AliLabelEditor *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (guint i = 0; i < ali_table_n_columns (get_table (self)); i++)
    gtk_string_list_append (names, ali_table_field (get_table (self), i)->name);
  gtk_string_list_append (names, _ ("Expression"));
  self->busy = TRUE;
  adw_combo_row_set_model (self->field, G_LIST_MODEL (names));
  self->busy = FALSE;
}

static void
show_field (AliLabelEditor *self, const char *text)
{
  guint n_fields = ali_table_n_columns (get_table (self)), position = n_fields;

  for (guint i = 0; i < n_fields && !self->wants_expression; i++)
    {
      g_autofree char *quoted = ali_expression_quote_field (ali_table_field (get_table (self), i)->name);

      position = g_strcmp0 (quoted, text) == 0 ? i : position;
    }
  adw_combo_row_set_selected (self->field, position);
  gtk_widget_set_visible (GTK_WIDGET (self->text), position == n_fields);
}

static void
update (GtkWidget *widget)
{
  AliLabelEditor *self = ALI_LABEL_EDITOR (widget);
  const AliLabeling *labeling = self->layer != NULL ? ali_vector_layer_get_labeling (self->layer) : NULL;
  AliFamily family;

  gtk_widget_set_visible (widget, labeling != NULL && !ali_vector_layer_get_shape_type (self->layer)->is_tabular);
  if (labeling == NULL)
    return;
  family = ali_vector_layer_get_family (self->layer);
  gtk_widget_set_visible (self->areas, family == ALI_FAMILY_AREAS || family == ALI_FAMILY_MIXED);
  gtk_widget_set_visible (self->lines, family == ALI_FAMILY_LINES || family == ALI_FAMILY_MIXED);
  self->busy = TRUE;
  ali_form_show (self, labeling);
  show_field (self, labeling->text);
  if (labeling->shown)
    show_font (self);
  self->busy = FALSE;
}

static void
on_layer_changed (AliLabelEditor *self, const AliChange *change)
{
  if (change->what & ALI_CHANGED_FIELDS)
    list_fields (self);
  if (change->what & (ALI_CHANGED_FIELDS | ALI_CHANGED_APPEARANCE | ALI_CHANGED_ROWS))
    ali_widget_queue_update (self);
}

void
ali_label_editor_set_layer (AliLabelEditor *self, AliLayer *layer)
{
  AliVectorLayer *vectors = ALI_IS_VECTOR_LAYER (layer) ? ALI_VECTOR_LAYER (layer) : NULL;

  if (vectors == self->layer)
    return;
  if (self->layer != NULL)
    g_signal_handlers_disconnect_by_data (self->layer, self);
  g_set_object (&self->layer, vectors);
  self->wants_expression = FALSE;
  ali_label_show_error (self->problem, NULL);
  ali_expression_entry_set_layer (self->text, ALI_FEATURE_LAYER (vectors), FALSE);
  ali_expression_entry_set_layer (self->priority, ALI_FEATURE_LAYER (vectors), FALSE);
  if (vectors != NULL)
    {
      g_signal_connect_object (vectors, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
      list_fields (self);
    }
  update (GTK_WIDGET (self));
}

/* The usual item would make the panel as wide as the longest name. */
static void
show_family (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  if (gtk_list_item_get_child (item) == NULL)
    gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                                 "max-width-chars", 24, NULL));
  gtk_label_set_text (GTK_LABEL (gtk_list_item_get_child (item)),
                      gtk_string_object_get_string (gtk_list_item_get_item (item)));
}

static void
ali_label_editor_dispose (GObject *object)
{
  g_clear_object (&ALI_LABEL_EDITOR (object)->layer);
  G_OBJECT_CLASS (ali_label_editor_parent_class)->dispose (object);
}

static void
ali_label_editor_class_init (AliLabelEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_label_editor_dispose;
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/label-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, field);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, text);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, priority);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, family);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, bold);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, italic);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, areas);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, lines);
  gtk_widget_class_bind_template_child (widget_class, AliLabelEditor, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_field_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_font_chosen);
}

static void
ali_label_editor_init (AliLabelEditor *self)
{
  g_autoptr (GtkExpression) name = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (factory, "bind", G_CALLBACK (show_family), NULL);
  gtk_drop_down_set_expression (self->family, name);
  gtk_drop_down_set_factory (self->family, factory);
  g_object_unref (factory);
  ali_form_bind (self, ali_labeling_schema, change);
  ali_widget_set_update (self, update);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
