#include "ui/ali-display-editor.h"

#include "map/ali-display.h"
#include "ui/ali-form.h"
#include "ui/ali-widget.h"

struct _AliDisplayEditor
{
  AdwBin parent_instance;

  AliMap *map;
  AliLayer *layer; /* that is shown, which the active one may be ahead of */
  AliDisplay shown;

  GtkAdjustment *opacity;
  GtkSwitch *multiply;
  GtkEditable *nearest, *farthest;
  GtkLabel *problem;
  GtkWidget *slider, *notice;
};

G_DEFINE_FINAL_TYPE (AliDisplayEditor, ali_display_editor, ADW_TYPE_BIN)

static void
show_limit (GtkEditable *entry, double limit)
{
  g_autofree char *text = limit > 0 ? g_strdup_printf ("1:%.10g", limit) : g_strdup ("");

  gtk_editable_set_text (entry, text);
}

static void
update (GtkWidget *widget)
{
  AliDisplayEditor *self = ALI_DISPLAY_EDITOR (widget);
  gboolean is_new = g_set_weak_pointer (&self->layer, ali_map_get_active (self->map));
  AliDisplay display;

  if (self->layer == NULL)
    return;
  display = ali_layer_get_display (self->layer);
  if (is_new)
    ali_label_show_error (self->problem, NULL);
  if (is_new || display.nearest != self->shown.nearest)
    show_limit (self->nearest, display.nearest);
  if (is_new || display.farthest != self->shown.farthest)
    show_limit (self->farthest, display.farthest);
  self->shown = display;
  gtk_adjustment_set_value (self->opacity, ali_layer_get_opacity (self->layer));
  gtk_switch_set_active (self->multiply, display.blend == ALI_BLEND_MULTIPLY);
  gtk_widget_set_visible (self->notice,
                          ali_layer_get_visible (self->layer) && !ali_map_shows_layer (self->map, self->layer));
}

static void
apply (AliDisplayEditor *self, const char *name, const char *text)
{
  g_autoptr (GError) error = NULL;
  AliDisplay display;

  if (self->layer == NULL)
    return;
  display = ali_layer_get_display (self->layer);
  if (ali_setting_parse (ali_settings_find (ali_display_settings, name), &display, text, &error))
    ali_layer_set_display (self->layer, display, &error);
  ali_label_show_error (self->problem, error);
}

static void
on_opacity_changed (AliDisplayEditor *self)
{
  if (self->layer != NULL)
    ali_layer_set_opacity (self->layer, gtk_adjustment_get_value (self->opacity));
}

static void
on_multiply_switched (AliDisplayEditor *self)
{
  apply (self, "blend", gtk_switch_get_active (self->multiply) ? "multiply" : "normal");
}

/* Takes "1:25 000" as well as "25000". */
static void
apply_limit (AliDisplayEditor *self, GtkEditable *entry)
{
  const char *typed = gtk_editable_get_text (entry);
  g_autoptr (GString) text = g_string_new (g_str_has_prefix (typed, "1:") ? typed + 2 : typed);

  g_string_replace (text, " ", "", 0);
  apply (self, gtk_buildable_get_buildable_id (GTK_BUILDABLE (entry)), text->len > 0 ? text->str : "0");
}

static void
on_limit_left (AliDisplayEditor *self, GtkEventController *focus)
{
  apply_limit (self, GTK_EDITABLE (gtk_event_controller_get_widget (focus)));
}

/* Rounds outwards, so that the layer goes on showing. */
static void
use_present_scale (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliDisplayEditor *self = ALI_DISPLAY_EDITOR (widget);
  gboolean is_nearest = g_str_has_suffix (action, "nearest");
  GtkEditable *entry = is_nearest ? self->nearest : self->farthest;

  show_limit (entry, (is_nearest ? floor : ceil) (ali_map_get_scale (self->map)));
  apply_limit (self, entry);
}

void
ali_display_editor_bind (AliDisplayEditor *self, AliMap *map)
{
  self->map = map;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "active-changed");
  ali_widget_follow (self, map, "layer-changed");
  ali_widget_follow (self, map, "view-changed");
}

static void
ali_display_editor_dispose (GObject *object)
{
  g_clear_weak_pointer (&ALI_DISPLAY_EDITOR (object)->layer);
  G_OBJECT_CLASS (ali_display_editor_parent_class)->dispose (object);
}

static void
ali_display_editor_class_init (AliDisplayEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_display_editor_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/display-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, opacity);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, slider);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, multiply);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, nearest);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, farthest);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, problem);
  gtk_widget_class_bind_template_child (widget_class, AliDisplayEditor, notice);
  gtk_widget_class_bind_template_callback (widget_class, on_opacity_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_multiply_switched);
  gtk_widget_class_bind_template_callback (widget_class, apply_limit);
  gtk_widget_class_bind_template_callback (widget_class, on_limit_left);
  gtk_widget_class_install_action (widget_class, "display.nearest", NULL, use_present_scale);
  gtk_widget_class_install_action (widget_class, "display.farthest", NULL, use_present_scale);
}

static void
ali_display_editor_init (AliDisplayEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_slider_ignore_wheel (self->slider);
}
