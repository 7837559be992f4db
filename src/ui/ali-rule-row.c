#include "ui/ali-rule-row.h"

#include "map/ali-style-edits.h"
#include "ui/ali-color-picker.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-widget.h"

struct _AliRuleRow
{
  GtkListBoxRow parent_instance;

  AliFeatureLayer *layer; /* NULL while the row is being filled or put away */
  GtkLabel *problem;
  char *shown; /* the condition that the entry was last given */

  GtkWidget *color, *menu;
  GtkEditable *condition;
};

G_DEFINE_FINAL_TYPE (AliRuleRow, ali_rule_row, GTK_TYPE_LIST_BOX_ROW)

static guint
count_rules (AliFeatureLayer *layer)
{
  return ali_legend_count (ali_feature_layer_get_style (layer)->legend, ALI_ENTRY_ORDINARY);
}

/* The style may have changed since the list was shown. */
static gboolean
find_rule (AliRuleRow *self, guint *rule)
{
  *rule = gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (self));
  return self->layer != NULL && ali_feature_layer_get_style (self->layer)->kind == ALI_STYLE_RULES &&
         *rule <= count_rules (self->layer);
}

static void
apply (AliRuleRow *self)
{
  g_autofree char *condition = g_strstrip (g_strdup (gtk_editable_get_text (self->condition)));
  g_autoptr (GError) error = NULL;
  guint rule;

  if (!find_rule (self, &rule))
    return;
  if (!g_str_equal (condition, self->shown) && ali_style_edit_rule (self->layer, rule, condition, &error))
    {
      g_free (self->shown);
      self->shown = g_steal_pointer (&condition);
    }
  ali_label_show_error (self->problem, error);
}

static void
on_color_picked (AliRuleRow *self)
{
  g_autoptr (GdkRGBA) rgba = NULL;
  g_autoptr (GError) error = NULL;
  guint rule;

  g_object_get (self->color, "rgba", &rgba, NULL);
  if (find_rule (self, &rule) && !ali_style_edit_color (self->layer, rule, ali_color_from_rgba (rgba), &error))
    ali_label_show_error (self->problem, error);
}

static void
rearrange (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliRuleRow *self = ALI_RULE_ROW (widget);
  g_autoptr (GError) error = NULL;
  guint rule, other;

  if (!find_rule (self, &rule))
    return;
  other = g_str_equal (action, "rule.raise") ? rule - 1 : rule + 1;
  if (g_str_equal (action, "rule.remove"))
    ali_style_edit_rule (self->layer, rule, "", &error);
  else if (MAX (rule, other) < count_rules (self->layer))
    ali_style_edit_swap_rules (self->layer, rule, other, &error);
  ali_label_show_error (self->problem, error);
}

static void
show_rule (AliRuleRow *self, AliFeatureLayer *layer, guint rule)
{
  const AliLegendEntry *entry = ali_legend_entry (ali_feature_layer_get_style (layer)->legend, rule);
  const char *condition = entry->key != NULL ? entry->key : "";

  g_clear_weak_pointer (&self->layer);
  ali_expression_entry_set_layer (ALI_EXPRESSION_ENTRY (self->condition), layer, TRUE);
  if (g_strcmp0 (condition, self->shown) != 0)
    gtk_editable_set_text (self->condition, condition);
  g_free (self->shown);
  self->shown = g_strdup (condition);
  g_object_set (self->color, "rgba", (GdkRGBA[]){ ali_color_to_rgba (entry->color, 1) }, NULL);
  gtk_widget_set_visible (self->color, entry->key != NULL);
  gtk_widget_set_visible (self->menu, entry->key != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "rule.raise", rule > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "rule.lower", rule + 1 < count_rules (layer));
  g_set_weak_pointer (&self->layer, layer);
}

void
ali_rule_list_show (GtkListBox *list, AliFeatureLayer *layer, GtkLabel *problem)
{
  gboolean has_rules = layer != NULL && ali_feature_layer_get_style (layer)->kind == ALI_STYLE_RULES;
  int n_rows = has_rules ? (int) count_rules (layer) + 1 : 0;

  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, n_rows)) != NULL;)
    {
      g_clear_weak_pointer (&ALI_RULE_ROW (row)->layer);
      gtk_list_box_remove (list, GTK_WIDGET (row));
    }
  for (int i = 0; i < n_rows; i++)
    {
      if (gtk_list_box_get_row_at_index (list, i) == NULL)
        gtk_list_box_append (list, g_object_new (ALI_TYPE_RULE_ROW, NULL));
      ALI_RULE_ROW (gtk_list_box_get_row_at_index (list, i))->problem = problem;
      show_rule (ALI_RULE_ROW (gtk_list_box_get_row_at_index (list, i)), layer, i);
    }
  gtk_widget_set_visible (GTK_WIDGET (list), has_rules);
}

static void
ali_rule_row_dispose (GObject *object)
{
  g_clear_weak_pointer (&ALI_RULE_ROW (object)->layer);
  g_clear_pointer (&ALI_RULE_ROW (object)->shown, g_free);
  G_OBJECT_CLASS (ali_rule_row_parent_class)->dispose (object);
}

static void
ali_rule_row_class_init (AliRuleRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_rule_row_dispose;
  g_type_ensure (ALI_TYPE_COLOR_BUTTON);
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/rule-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AliRuleRow, color);
  gtk_widget_class_bind_template_child (widget_class, AliRuleRow, menu);
  gtk_widget_class_bind_template_child (widget_class, AliRuleRow, condition);
  gtk_widget_class_bind_template_callback (widget_class, apply);
  gtk_widget_class_bind_template_callback (widget_class, on_color_picked);
  gtk_widget_class_install_action (widget_class, "rule.raise", NULL, rearrange);
  gtk_widget_class_install_action (widget_class, "rule.lower", NULL, rearrange);
  gtk_widget_class_install_action (widget_class, "rule.remove", NULL, rearrange);
}

static void
ali_rule_row_init (AliRuleRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_widget_name_buttons (GTK_WIDGET (self));
}
