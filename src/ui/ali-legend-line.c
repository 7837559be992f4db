#include "ui/ali-legend-line.h"

#include <glib/gi18n.h>

#include "app/ali-finder.h"
#include "map/ali-style-edits.h"
#include "ui/ali-color-picker.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

constexpr int MAX_LABEL_CHARS = 200;

struct _AliLegendLine
{
  GtkBox parent_instance;

  AliMap *map;
  AliFeatureLayer *layer;
  guint entry;
  gboolean busy; /* while it is being filled */

  GtkCheckButton *shown;
  GtkWidget *well, *select;
  GtkWidget *menu, *changer; /* popovers, made when they are needed */
  GtkLabel *label, *count;
  GMenuModel *entry_menu;
};

G_DEFINE_FINAL_TYPE (AliLegendLine, ali_legend_line, GTK_TYPE_BOX)

/* NULL if the legend has shrunk since it was shown. */
static const AliLegendEntry *
get_entry (AliLegendLine *self)
{
  const GArray *legend = ali_feature_layer_get_style (self->layer)->legend;

  return self->entry < legend->len ? ali_legend_entry (legend, self->entry) : NULL;
}

void
ali_legend_line_show (AliLegendLine *self, guint index, const guint32 *counts)
{
  g_autofree char *count = counts != NULL ? ali_format_count (counts[index]) : NULL, *label = NULL, *tip = NULL;
  gboolean is_shown = ali_style_shows_entry (self->layer, index);

  self->entry = index;
  label =
      g_utf8_substring (get_entry (self)->label, 0, MIN (g_utf8_strlen (get_entry (self)->label, -1), MAX_LABEL_CHARS));
  tip = g_strdup_printf (_ ("Select “%s”"), label);
  self->busy = TRUE;
  gtk_check_button_set_active (self->shown, is_shown);
  self->busy = FALSE;
  ali_swatch_set_color (gtk_button_get_child (GTK_BUTTON (self->well)), get_entry (self)->color);
  gtk_label_set_text (self->label, label);
  /* A cloud's class is hidden by the filter, which leaves none of it to count. */
  gtk_label_set_text (self->count, count != NULL && (is_shown || counts[index] > 0) ? count : "");
  if (g_strcmp0 (tip, gtk_widget_get_tooltip_text (self->select)) != 0)
    gtk_widget_set_tooltip_text (self->select, tip);
  gtk_widget_set_opacity (self->select, is_shown ? 1 : 0.55);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->shown), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static void
on_toggled (AliLegendLine *self)
{
  g_autoptr (GError) error = NULL;

  if (self->busy || get_entry (self) == NULL ||
      ali_style_edit_shown (self->layer, self->entry, gtk_check_button_get_active (self->shown), &error))
    return;
  ali_widget_report (self, error);
  ali_legend_line_show (self, self->entry, NULL);
}

static void
act (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliLegendLine *self = ALI_LEGEND_LINE (widget);
  g_autoptr (GError) error = NULL;

  if (get_entry (self) == NULL)
    return;
  if (g_str_equal (action, "entry.show-all"))
    ali_style_edit_show_all (self->layer, &error);
  else if (g_str_equal (action, "entry.show-only"))
    ali_style_edit_show_only (self->layer, self->entry, &error);
  else
    {
      ali_map_set_active (self->map, ALI_LAYER (self->layer));
      ali_select_entry (self->layer, self->entry,
                        g_str_equal (action, "entry.add") ? ALI_SELECT_ADD : ALI_SELECT_REPLACE, &error);
    }
  ali_widget_report (self, error);
}

static void
on_clicked (AliLegendLine *self)
{
  GdkDevice *keyboard = gdk_seat_get_keyboard (gdk_display_get_default_seat (gtk_widget_get_display (self->select)));
  gboolean adds = keyboard != NULL && gdk_device_get_modifier_state (keyboard) & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);

  act (GTK_WIDGET (self), adds ? "entry.add" : "entry.select", NULL);
}

static void
show_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliLegendLine *self = ALI_LEGEND_LINE (widget);

  if (self->menu == NULL)
    {
      self->menu = gtk_popover_menu_new_from_model (self->entry_menu);
      gtk_widget_set_parent (self->menu, widget);
    }
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static void
on_secondary_click (AliLegendLine *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (GTK_WIDGET (self), NULL, NULL);
}

static void
on_color_picked (AliLegendLine *self, AliColor color)
{
  g_autoptr (GError) error = NULL;

  if (get_entry (self) != NULL && !ali_style_edit_color (self->layer, self->entry, color, &error))
    ali_widget_report (self, error);
}

static void
on_label_typed (AliLegendLine *self, GtkEditable *label)
{
  g_autoptr (GError) error = NULL;

  if (get_entry (self) != NULL &&
      !ali_style_edit_label (self->layer, self->entry, gtk_editable_get_text (label), &error))
    ali_widget_report (self, error);
}

static void
change (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliLegendLine *self = ALI_LEGEND_LINE (widget);
  g_autoptr (GtkBuilder) builder = NULL;
  GObject *label, *picker;

  if (get_entry (self) == NULL)
    return;
  builder = gtk_builder_new_from_resource ("/alidade/ui/entry-popover.ui");
  label = gtk_builder_get_object (builder, "label");
  picker = gtk_builder_get_object (builder, "picker");
  g_clear_pointer (&self->changer, gtk_widget_unparent);
  self->changer = GTK_WIDGET (gtk_builder_get_object (builder, "popover"));
  gtk_editable_set_text (GTK_EDITABLE (label), get_entry (self)->label);
  ali_color_picker_set_color (ALI_COLOR_PICKER (picker), get_entry (self)->color);
  g_signal_connect_swapped (label, "changed", G_CALLBACK (on_label_typed), self);
  g_signal_connect_swapped (label, "activate", G_CALLBACK (gtk_popover_popdown), self->changer);
  g_signal_connect_swapped (picker, "picked", G_CALLBACK (on_color_picked), self);
  gtk_widget_set_parent (self->changer, widget);
  gtk_popover_popup (GTK_POPOVER (self->changer));
}

static void
ali_legend_line_dispose (GObject *object)
{
  g_clear_pointer (&ALI_LEGEND_LINE (object)->menu, gtk_widget_unparent);
  g_clear_pointer (&ALI_LEGEND_LINE (object)->changer, gtk_widget_unparent);
  G_OBJECT_CLASS (ali_legend_line_parent_class)->dispose (object);
}

static void
ali_legend_line_class_init (AliLegendLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_legend_line_dispose;
  g_type_ensure (ALI_TYPE_COLOR_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/legend-line.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, shown);
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, well);
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, select);
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, label);
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, count);
  gtk_widget_class_bind_template_child (widget_class, AliLegendLine, entry_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
  gtk_widget_class_install_action (widget_class, "entry.select", NULL, act);
  gtk_widget_class_install_action (widget_class, "entry.add", NULL, act);
  gtk_widget_class_install_action (widget_class, "entry.show-only", NULL, act);
  gtk_widget_class_install_action (widget_class, "entry.show-all", NULL, act);
  gtk_widget_class_install_action (widget_class, "entry.change", NULL, change);
  gtk_widget_class_install_action (widget_class, "entry.menu", NULL, show_menu);
  /* After selecting, that key is meant for the features. The row around would remove the layer. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "edit.delete", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "entry.menu", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, "entry.menu", NULL);
}

static void
ali_legend_line_init (AliLegendLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ali_legend_line_new (AliMap *map, AliFeatureLayer *layer)
{
  AliLegendLine *self = g_object_new (ALI_TYPE_LEGEND_LINE, NULL);

  self->map = map;
  self->layer = layer;
  gtk_button_set_child (GTK_BUTTON (self->well), ali_layer_swatch_new (layer));
  return GTK_WIDGET (self);
}
