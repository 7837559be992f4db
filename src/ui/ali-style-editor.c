#include "ui/ali-style-editor.h"
#include "ui/ali-expression-entry.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-layer.h"
#include "map/ali-restyle.h"
#include "ui/ali-cloud-controls.h"
#include "ui/ali-legend.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

struct _AliStyleEditor
{
  AdwBin parent_instance;

  AliFeatureLayer *layer;
  gboolean busy; /* while controls and style are being made to agree */

  AdwComboRow *kind, *field, *palette; /* the last of the fields stands for an expression */
  AdwActionRow *color_row;
  GtkWidget *color, *expression, *classes_row;
  GtkSpinButton *classes;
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

static void
show_controls (AliStyleEditor *self, const GError *error)
{
  AliStyleKind kind = get_kind (self);
  gboolean by_value = kind != ALI_STYLE_SINGLE && kind != ALI_STYLE_RGB;

  gtk_widget_set_visible (GTK_WIDGET (self->color_row), kind == ALI_STYLE_SINGLE);
  gtk_widget_set_visible (GTK_WIDGET (self->field), by_value);
  gtk_widget_set_visible (self->expression, by_value && uses_expression (self));
  gtk_widget_set_visible (self->classes_row, kind == ALI_STYLE_CLASSES);
  gtk_widget_set_visible (GTK_WIDGET (self->palette), kind == ALI_STYLE_CLASSES || kind == ALI_STYLE_RAMP);
  ali_label_show_error (self->problem, error);
}

static AliColor
get_color (AliStyleEditor *self)
{
  g_autoptr (GdkRGBA) rgba = NULL;

  g_object_get (self->color, "rgba", &rgba, NULL);
  return (AliColor) (lroundf (rgba->red * 255) << 16 | lroundf (rgba->green * 255) << 8 | lroundf (rgba->blue * 255));
}

static void
apply (AliStyleEditor *self)
{
  g_autofree char *expression = NULL;
  g_autoptr (GError) error = NULL;
  AliStyleRequest request;

  if (self->busy || self->layer == NULL)
    return;
  expression = uses_expression (self)
                   ? g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->expression)))
                   : ali_expression_quote_field (
                         ali_table_field (get_table (self), adw_combo_row_get_selected (self->field))->name);
  request = (AliStyleRequest){ get_kind (self), get_color (self), expression,
                               ali_palette_nth (adw_combo_row_get_selected (self->palette)),
                               gtk_spin_button_get_value_as_int (self->classes) };
  if (request.kind == ALI_STYLE_CATEGORIES)
    request.palette = NULL;
  request.skips_extremes = ALI_IS_CLOUD_LAYER (self->layer);
  if (request.kind == ALI_STYLE_RGB)
    ali_cloud_layer_request_own_colors (ALI_CLOUD_LAYER (self->layer), &request);
  self->busy = TRUE;
  if (request.kind == ALI_STYLE_SINGLE || request.expression[0] != '\0')
    ali_request_style (self->layer, &request, &error);
  self->busy = FALSE;
  show_controls (self, error);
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
on_kind_chosen (AliStyleEditor *self)
{
  const AliStyle *style;

  if (self->busy || self->layer == NULL)
    return;
  style = ali_feature_layer_get_style (self->layer);
  self->busy = TRUE;
  if (style->kind == ALI_STYLE_SINGLE || style->kind == ALI_STYLE_RGB ||
      (!uses_expression (self) &&
       rate_field (ali_table_field (get_table (self), adw_combo_row_get_selected (self->field)), get_kind (self)) == 0))
    suggest_field (self);
  self->busy = FALSE;
  apply (self);
}

static void
on_field_chosen (AliStyleEditor *self)
{
  const AliStyle *style;

  if (self->busy || self->layer == NULL || !uses_expression (self))
    {
      apply (self);
      return;
    }
  style = ali_feature_layer_get_style (self->layer);
  gtk_editable_set_text (GTK_EDITABLE (self->expression),
                         style->expression != NULL ? ali_expression_get_text (style->expression) : "");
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
list_fields (AliStyleEditor *self, const char *expression)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  const AliTable *table = get_table (self);
  guint chosen = ali_table_n_columns (table);

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      g_autofree char *quoted = ali_expression_quote_field (ali_table_field (table, i)->name);

      gtk_string_list_append (names, ali_table_field (table, i)->name);
      if (g_str_equal (quoted, expression))
        chosen = i;
    }
  gtk_string_list_append (names, _ ("Expression…"));
  adw_combo_row_set_model (self->field, G_LIST_MODEL (names));
  adw_combo_row_set_selected (self->field, chosen);
  gtk_editable_set_text (GTK_EDITABLE (self->expression), expression);
}

static void
show_style (GtkWidget *widget)
{
  AliStyleEditor *self = ALI_STYLE_EDITOR (widget);
  const AliStyle *style;

  if (self->layer == NULL)
    return;
  ali_expression_entry_set_layer (ALI_EXPRESSION_ENTRY (self->expression), self->layer, FALSE);
  style = ali_feature_layer_get_style (self->layer);
  self->busy = TRUE;
  list_kinds (self);
  adw_combo_row_set_selected (self->kind, style->kind);
  list_fields (self, style->expression != NULL && style->kind != ALI_STYLE_RGB
                         ? ali_expression_get_text (style->expression)
                         : "");
  for (guint i = 0; ali_palette_nth (i) != NULL; i++)
    if (ali_palette_nth (i) == style->palette)
      adw_combo_row_set_selected (self->palette, i);
  if (style->kind == ALI_STYLE_CLASSES)
    gtk_spin_button_set_value (self->classes, style->request.n_classes);
  if (style->colors->len > 0)
    {
      GdkRGBA rgba = ali_color_to_rgba (g_array_index (style->colors, AliColor, 0), 1);

      g_object_set (self->color, "rgba", &rgba, NULL);
    }
  self->busy = FALSE;
  show_controls (self, NULL);
}

static void
on_layer_changed (AliStyleEditor *self, const AliChange *change)
{
  if (!self->busy && change->what & (ALI_CHANGED_STYLE | ALI_CHANGED_FIELDS))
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
  ali_cloud_controls_set_layer (self->cloud_controls, ALI_IS_CLOUD_LAYER (layer) ? ALI_CLOUD_LAYER (layer) : NULL);
  if (layer != NULL)
    g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  show_style (GTK_WIDGET (self));
}

static void
show_palette (GtkSignalListItemFactory *factory, GtkListItem *item, gpointer with_title)
{
  const AliPalette *palette = ali_palette_find (gtk_string_object_get_string (gtk_list_item_get_item (item)), NULL);
  GtkWidget *box = gtk_list_item_get_child (item);

  /* A click binds its row again, and must not lose the widget that it is on. */
  if (box != NULL && g_object_get_data (G_OBJECT (box), "palette") == palette)
    return;
  box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  g_object_set_data (G_OBJECT (box), "palette", (gpointer) palette);

  gtk_box_append (GTK_BOX (box), ali_palette_swatch_new (palette));
  if (with_title != NULL)
    gtk_box_append (GTK_BOX (box), gtk_label_new (_ (palette->title)));
  gtk_list_item_set_child (item, box);
}

static void
list_palettes (AliStyleEditor *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autoptr (GtkListItemFactory) closed = gtk_signal_list_item_factory_new (),
                                 open = gtk_signal_list_item_factory_new ();

  for (guint i = 0; ali_palette_nth (i) != NULL; i++)
    gtk_string_list_append (names, ali_palette_nth (i)->name);
  g_signal_connect (closed, "bind", G_CALLBACK (show_palette), NULL);
  g_signal_connect (open, "bind", G_CALLBACK (show_palette), self);
  g_object_set (self->palette, "factory", closed, "list-factory", open, "model", names, NULL);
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
  g_type_ensure (ALI_TYPE_CLOUD_CONTROLS);
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/style-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, field);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, palette);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, color_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, expression);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, classes_row);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, classes);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, problem);
  gtk_widget_class_bind_template_child (widget_class, AliStyleEditor, cloud_controls);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_field_chosen);
  gtk_widget_class_bind_template_callback (widget_class, apply);
}

static void
ali_style_editor_init (AliStyleEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->color = ali_color_button_new ();
  gtk_widget_set_valign (self->color, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (self->color_row, self->color);
  adw_action_row_set_activatable_widget (self->color_row, self->color);
  g_signal_connect_swapped (self->color, "notify::rgba", G_CALLBACK (apply), self);
  list_palettes (self);
  ali_widget_set_update (self, show_style);
}
