#include "ui/ali-tool-bar.h"

#include <glib/gi18n.h>

#include "ui/ali-widget.h"

struct _AliToolBar
{
  AdwBin parent_instance;

  AliToolbox *toolbox;
  GtkWidget *topology, *tracing, *squaring, *fit, *continuing, *last_values, *dimension;
  GtkEditable *entry;
  GtkAdjustment *tolerance;
  GtkWidget *layers;
};

G_DEFINE_FINAL_TYPE (AliToolBar, ali_tool_bar, ADW_TYPE_BIN)

static void
update (GtkWidget *widget)
{
  const char *const prompts[] = { "", _ ("length<bearing"), _ ("Degrees"), _ ("Factor") };
  AliToolBar *self = ALI_TOOL_BAR (widget);
  const AliTool *tool = ali_toolbox_get_tool (self->toolbox);
  AliVectorLayer *layer = ali_tool_get_layer (tool);
  AliFamily family = ali_tool_get_family (tool);
  gboolean is_figure = tool->klass == &ali_rectangle_tool || tool->klass == &ali_circle_tool,
           adds = is_figure || tool->klass == &ali_draw_tool;
  gboolean is_free = tool->klass->draws != NULL && !is_figure && !(adds && family == ALI_FAMILY_POINTS);

  gtk_widget_set_visible (widget, tool->klass->typing != ALI_TYPES_NOTHING);
  gtk_widget_set_visible (self->topology, tool->klass == &ali_vertex_tool ||
                                              (tool->klass->draws != NULL && tool->klass != &ali_measure_tool &&
                                               tool->klass != &ali_profile_tool));
  gtk_widget_set_visible (self->tracing, is_free && tool->klass != &ali_profile_tool);
  gtk_widget_set_visible (self->squaring, is_free);
  gtk_widget_set_visible (self->fit, adds && family == ALI_FAMILY_AREAS);
  gtk_widget_set_visible (self->continuing, tool->klass == &ali_draw_tool && family == ALI_FAMILY_LINES);
  gtk_widget_set_visible (self->last_values, adds);
  gtk_widget_set_visible (self->dimension, adds && layer != NULL &&
                                               ali_shape_kind_get_family (
                                                   ali_vector_layer_get_shape_type (layer)->kind) == ALI_FAMILY_MIXED);
  if (g_strcmp0 (gtk_entry_get_placeholder_text (GTK_ENTRY (self->entry)), prompts[tool->klass->typing]) != 0)
    gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), prompts[tool->klass->typing]);
}

/* At once, since the next key may come before the next update. */
static void
on_toolbox_changed (AliToolBar *self)
{
  const char *text = gtk_editable_get_text (self->entry);

  if (ali_toolbox_get_tool (self->toolbox)->typed == NULL && text[strspn (text, " ")] != '\0')
    gtk_editable_set_text (self->entry, "");
  ali_widget_queue_update (self);
}

static void
on_typed (AliToolBar *self)
{
  ali_toolbox_type (self->toolbox, gtk_editable_get_text (self->entry));
}

static void
on_entered (AliToolBar *self)
{
  g_autoptr (GError) error = NULL;

  if (ali_toolbox_get_tool (self->toolbox)->typed == NULL ||
      ali_toolbox_press_key (self->toolbox, ALI_KEY_FINISH, &error))
    gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
  ali_widget_report (self, error);
}

static void
stop_typing (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_editable_set_text (ALI_TOOL_BAR (widget)->entry, "");
  gtk_widget_activate_action (widget, "view.focus", NULL);
}

void
ali_tool_bar_type (AliToolBar *self, const char *text)
{
  int position = -1;

  update (GTK_WIDGET (self));
  gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry));
  gtk_editable_insert_text (self->entry, text, -1, &position);
  gtk_editable_set_position (self->entry, -1);
}

static void
on_layer_toggled (GtkCheckButton *button, AliFeatureLayer *layer)
{
  ali_feature_layer_set_snaps (layer, gtk_check_button_get_active (button));
}

static void
list_layers (AliToolBar *self)
{
  AliMap *map = ali_toolbox_get_tool (self->toolbox)->map;

  ali_widget_empty (self->layers);
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);
      GtkWidget *button;

      if (!ALI_IS_FEATURE_LAYER (layer))
        continue;
      button = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", ali_layer_get_name (layer), "active",
                             ali_feature_layer_get_snaps (ALI_FEATURE_LAYER (layer)), "sensitive",
                             ali_layer_get_visible (layer), NULL);
      g_signal_connect_object (button, "toggled", G_CALLBACK (on_layer_toggled), layer, 0);
      gtk_box_append (GTK_BOX (self->layers), button);
    }
}

void
ali_tool_bar_bind (AliToolBar *self, AliEditor *editor, AliToolbox *toolbox)
{
  self->toolbox = toolbox;
  g_object_bind_property (ali_editor_get_options (editor), ali_option_get_name (ALI_OPTION_SNAP_TOLERANCE),
                          self->tolerance, "value", G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  ali_widget_set_update (self, update);
  g_signal_connect_object (toolbox, "changed", G_CALLBACK (on_toolbox_changed), self, G_CONNECT_SWAPPED);
}

static void
ali_tool_bar_class_init (AliToolBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/tool-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, topology);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, tracing);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, squaring);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, fit);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, continuing);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, last_values);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, dimension);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, entry);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, tolerance);
  gtk_widget_class_bind_template_child (widget_class, AliToolBar, layers);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
  gtk_widget_class_bind_template_callback (widget_class, list_layers);
  gtk_widget_class_install_action (widget_class, "typing.stop", NULL, stop_typing);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "typing.stop", NULL);
}

static void
ali_tool_bar_init (AliToolBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
