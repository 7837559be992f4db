#include "ui/ali-vertex-panel.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "ui/ali-widget.h"

constexpr int N_ORDINATES = 4;

struct _AliVertexPanel
{
  AdwBin parent_instance;

  AliToolbox *toolbox;
  double shown[N_ORDINATES]; /* NAN where the vertices differ, and infinite where they have none */
  gboolean is_typed;         /* the entries have something else */

  GtkLabel *title;
  GtkGrid *grid;
};

G_DEFINE_FINAL_TYPE (AliVertexPanel, ali_vertex_panel, ADW_TYPE_BIN)

static GtkEditable *
get_entry (AliVertexPanel *self, int ordinate)
{
  return GTK_EDITABLE (gtk_grid_get_child_at (self->grid, 1, ordinate));
}

static double
get_ordinate (const AliCoord *coord, int ordinate)
{
  return (double[]){ coord->at.x, coord->at.y, coord->z, coord->m }[ordinate];
}

static void
show_values (AliVertexPanel *self)
{
  for (int i = 0; i < N_ORDINATES; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      if (isfinite (self->shown[i]))
        ali_number_append (text, self->shown[i]);
      gtk_editable_set_text (get_entry (self, i), text->str);
    }
  self->is_typed = FALSE;
}

/* Returns whether it has changed. */
static gboolean
follow_ordinate (AliVertexPanel *self, int ordinate, const AliCoordSet *chosen)
{
  double value = chosen != NULL ? get_ordinate (ali_coord_nth (chosen->coords, 0), ordinate) : ALI_UNKNOWN;

  for (guint i = 1; chosen != NULL && i < chosen->coords->len && !isnan (value); i++)
    if (get_ordinate (ali_coord_nth (chosen->coords, i), ordinate) != value)
      value = NAN;
  gtk_widget_set_visible (GTK_WIDGET (get_entry (self, ordinate)), !isinf (value));
  gtk_widget_set_visible (gtk_grid_get_child_at (self->grid, 0, ordinate), !isinf (value));
  if (value == self->shown[ordinate] || (isnan (value) && isnan (self->shown[ordinate])))
    return FALSE;
  self->shown[ordinate] = value;
  return TRUE;
}

static void
update (GtkWidget *widget)
{
  AliVertexPanel *self = ALI_VERTEX_PANEL (widget);
  const AliTool *tool = ali_toolbox_get_tool (self->toolbox);
  const AliCoordSet *chosen = ali_vertex_tool_get_chosen (tool);
  guint count = chosen != NULL ? chosen->coords->len : 0;
  g_autofree char *number = ali_format_count (count),
                  *title = g_strdup_printf (ngettext ("%s vertex chosen", "%s vertices chosen", count), number);
  AliVectorLayer *layer = ali_tool_get_layer (tool);
  gboolean has_changed = FALSE;

  gtk_widget_set_visible (widget, tool->klass == &ali_vertex_tool && layer != NULL &&
                                      ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer))->count > 0);
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (GTK_WIDGET (self->grid), chosen != NULL);
  for (int i = 0; i < N_ORDINATES; i++)
    has_changed |= follow_ordinate (self, i, chosen);
  if (has_changed)
    show_values (self);
}

gboolean
ali_vertex_panel_commit (AliVertexPanel *self)
{
  double values[N_ORDINATES];
  g_autoptr (GError) error = NULL;

  if (!self->is_typed)
    return TRUE;
  for (int i = 0; i < N_ORDINATES; i++)
    {
      g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (get_entry (self, i))));

      values[i] = ALI_UNKNOWN;
      if (text[0] != '\0' && !ali_number_parse (text, &values[i]))
        {
          ali_widget_tell (self, _ ("“%s” is not a number."), text);
          return FALSE;
        }
    }
  self->is_typed =
      !ali_toolbox_set_ordinates (self->toolbox, (AliCoord){ { values[0], values[1] }, values[2], values[3] }, &error);
  ali_widget_report (self, error);
  return !self->is_typed;
}

static void
on_typed (AliVertexPanel *self)
{
  self->is_typed = TRUE;
}

static void
on_entered (AliVertexPanel *self)
{
  if (ali_vertex_panel_commit (self))
    gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
}

/* A number that stays must be one that the vertex has. */
static void
on_focus_left (AliVertexPanel *self)
{
  ali_vertex_panel_commit (self);
  show_values (self);
}

static void
revert (GtkWidget *widget, const char *action, GVariant *parameter)
{
  show_values (ALI_VERTEX_PANEL (widget));
  gtk_widget_activate_action (widget, "view.focus", NULL);
}

/* A click took the vertex in hand, and the next one on the map must not put it there. */
static void
let_go (AliVertexPanel *self)
{
  ali_toolbox_let_go (self->toolbox);
}

static void
step (GtkWidget *widget, const char *action, GVariant *backwards)
{
  ali_toolbox_press_key (ALI_VERTEX_PANEL (widget)->toolbox,
                         g_variant_get_boolean (backwards) ? ALI_KEY_PREVIOUS : ALI_KEY_NEXT, NULL);
}

void
ali_vertex_panel_bind (AliVertexPanel *self, AliToolbox *toolbox)
{
  self->toolbox = toolbox;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, toolbox, "changed");
}

static void
ali_vertex_panel_class_init (AliVertexPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/vertex-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliVertexPanel, title);
  gtk_widget_class_bind_template_child (widget_class, AliVertexPanel, grid);
  gtk_widget_class_bind_template_callback (widget_class, let_go);
  gtk_widget_class_bind_template_callback (widget_class, on_focus_left);
  gtk_widget_class_install_action (widget_class, "vertex.revert", NULL, revert);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "vertex.revert", NULL);
  gtk_widget_class_install_action (widget_class, "vertex.step", "b", step);
}

static void
ali_vertex_panel_init (AliVertexPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int i = 0; i < N_ORDINATES; i++)
    {
      GtkWidget *name = gtk_label_new ((const char *[]){ "X", "Y", "Z", "M" }[i]),
                *entry = g_object_new (GTK_TYPE_ENTRY, "hexpand", TRUE, "placeholder-text", _ ("Various"), NULL);

      self->shown[i] = ALI_UNKNOWN;
      gtk_accessible_update_relation (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_RELATION_LABELLED_BY, name, NULL, -1);
      g_signal_connect_swapped (entry, "activate", G_CALLBACK (on_entered), self);
      g_signal_connect_swapped (entry, "changed", G_CALLBACK (on_typed), self);
      gtk_grid_attach (self->grid, name, 0, i, 1, 1);
      gtk_grid_attach (self->grid, entry, 1, i, 1, 1);
    }
}
