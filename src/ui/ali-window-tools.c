/* The palette of tools, and the actions for their options. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

/* Of the margins of two things on the map. */
constexpr int OVERLAY_OVERLAP = 16;

static const struct
{
  const AliToolClass *tool;
  const char *title;
  guint key;
  gboolean begins_group;
} tools[] = {
  { &ali_select_tool, N_ ("Select"), GDK_KEY_1 },
  { &ali_lasso_tool, N_ ("Select with a Lasso"), GDK_KEY_o },
  { &ali_vertex_tool, N_ ("Edit Vertices"), GDK_KEY_2 },
  { &ali_move_tool, N_ ("Move Features"), GDK_KEY_3 },
  { &ali_rotate_tool, N_ ("Rotate"), GDK_KEY_r },
  { &ali_scale_tool, N_ ("Resize"), GDK_KEY_e },
  { &ali_draw_tool, N_ ("Draw a Feature"), GDK_KEY_4, TRUE },
  { &ali_rectangle_tool, N_ ("Draw a Rectangle"), GDK_KEY_5 },
  { &ali_circle_tool, N_ ("Draw a Circle"), GDK_KEY_6 },
  { &ali_split_tool, N_ ("Split"), GDK_KEY_7, TRUE },
  { &ali_reshape_tool, N_ ("Reshape"), GDK_KEY_8 },
  { &ali_hole_tool, N_ ("Cut or Fill a Hole"), GDK_KEY_9 },
  { &ali_part_tool, N_ ("Add or Delete a Part"), GDK_KEY_p },
  { &ali_measure_tool, N_ ("Measure"), GDK_KEY_0, TRUE },
  { &ali_profile_tool, N_ ("Draw a Profile"), GDK_KEY_x },
};

static void
type_for_tool (GtkWidget *widget, const char *action, GVariant *text)
{
  ali_tool_bar_type (ALI_WINDOW (widget)->tool_bar, g_variant_get_string (text, NULL));
}

static void
step_profile (GtkWidget *widget, const char *action, GVariant *steps)
{
  ali_profile_step (ali_editor_get_profile (ALI_WINDOW (widget)->editor), g_variant_get_int32 (steps), NULL);
}

/* These keys lie beside those for the options, and a slip must not cost a sketch. */
static gboolean
on_tool_key (GtkWidget *widget, GVariant *name, gpointer data)
{
  return ali_toolbox_get_tool (ALI_WINDOW (widget)->toolbox)->sketching ||
         gtk_widget_activate_action_variant (widget, "map.tool", name);
}

void
ali_window_install_tool_actions (GtkWidgetClass *klass)
{
  gtk_widget_class_install_property_action (klass, "map.tool", "tool");
  gtk_widget_class_install_action (klass, "map.type", "s", type_for_tool);
  gtk_widget_class_install_action (klass, "view.step-profile", "i", step_profile);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Page_Up, 0, "view.step-profile", "i", 1);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Page_Down, 0, "view.step-profile", "i", -1);
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    gtk_widget_class_add_binding (klass, tools[i].key, 0, on_tool_key, "s", tools[i].tool->name);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_s, 0, "options.snapping", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_t, 0, "options.tracing", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_q, 0, "options.square-corners", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_f, 0, "options.fit", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_c, 0, "options.continue-lines", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_l, 0, "options.last-values", NULL);
}

/* On a narrow map, the switch moves down out of the way of a tool's options. */
static gboolean
place_view_switch (GtkWidget *overlay, GtkWidget *child, GdkRectangle *place, AliWindow *self)
{
  GtkRequisition own, bar;

  if (child != GTK_WIDGET (self->view_switch) || !gtk_widget_get_visible (GTK_WIDGET (self->tool_bar)))
    return FALSE;
  gtk_widget_get_preferred_size (child, NULL, &own);
  gtk_widget_get_preferred_size (GTK_WIDGET (self->tool_bar), NULL, &bar);
  *place = (GdkRectangle){ 0, bar.height - OVERLAY_OVERLAP, gtk_widget_get_width (overlay), own.height };
  return bar.width + own.width - OVERLAY_OVERLAP > place->width;
}

void
ali_window_add_tools (AliWindow *self)
{
  g_autoptr (GSimpleActionGroup) options = g_simple_action_group_new ();

  for (AliOption option = 0; option < ALI_N_OPTIONS; option++)
    {
      g_autoptr (GPropertyAction) action = g_property_action_new (
          ali_option_get_name (option), ali_editor_get_options (self->editor), ali_option_get_name (option));

      g_action_map_add_action (G_ACTION_MAP (options), G_ACTION (action));
    }
  g_signal_connect_object (gtk_widget_get_parent (GTK_WIDGET (self->view_switch)), "get-child-position",
                           G_CALLBACK (place_view_switch), self, 0);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "options", G_ACTION_GROUP (options));
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *icon = g_strdup_printf ("ali-%s-symbolic", tools[i].tool->name),
                      *key = gtk_accelerator_get_label (tools[i].key, 0);
      g_autofree char *tooltip = g_strdup_printf ("%s (%s)", _ (tools[i].title), key);

      if (tools[i].begins_group)
        gtk_box_append (self->palette, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
      gtk_box_append (self->palette,
                      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", icon, "tooltip-text", tooltip, "action-target",
                                    g_variant_new_string (tools[i].tool->name), "action-name", "map.tool", "has-frame",
                                    FALSE, "focus-on-click", FALSE, NULL));
    }
}
