#include "ui/ali-vertex-panel.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "ui/ali-widget.h"

enum
{
  N_ORDINATES = 4
};

struct _AliVertexPanel
{
  AdwBin parent_instance;

  AliToolbox *toolbox;
  double shown[N_ORDINATES]; /* NAN where the vertices differ, and infinite where they have none */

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
show_ordinate (AliVertexPanel *self, int ordinate, const AliCoordSet *chosen)
{
  double value = chosen != NULL ? get_ordinate (ali_coord_nth (chosen->coords, 0), ordinate) : ALI_UNKNOWN;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 1; chosen != NULL && i < chosen->coords->len && !isnan (value); i++)
    if (get_ordinate (ali_coord_nth (chosen->coords, i), ordinate) != value)
      value = NAN;
  gtk_widget_set_visible (GTK_WIDGET (get_entry (self, ordinate)), !isinf (value));
  gtk_widget_set_visible (gtk_grid_get_child_at (self->grid, 0, ordinate), !isinf (value));
  if (value == self->shown[ordinate] || (isnan (value) && isnan (self->shown[ordinate])))
    return;
  self->shown[ordinate] = value;
  if (isfinite (value))
    ali_number_append (text, value);
  gtk_editable_set_text (get_entry (self, ordinate), text->str);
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

  gtk_widget_set_visible (widget, tool->klass == &ali_vertex_tool);
  gtk_label_set_text (self->title, title);
  gtk_widget_set_visible (GTK_WIDGET (self->grid), chosen != NULL);
  for (int i = 0; i < N_ORDINATES; i++)
    show_ordinate (self, i, chosen);
}

static void
apply (AliVertexPanel *self)
{
  double values[N_ORDINATES];
  g_autoptr (GError) error = NULL;

  for (int i = 0; i < N_ORDINATES; i++)
    {
      g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (get_entry (self, i))));

      values[i] = ALI_UNKNOWN;
      if (text[0] != '\0' && !ali_number_parse (text, &values[i]))
        {
          ali_widget_tell (self, _ ("“%s” is not a number."), text);
          return;
        }
    }
  if (ali_toolbox_set_ordinates (self->toolbox, (AliCoord){ { values[0], values[1] }, values[2], values[3] }, &error))
    gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
  ali_widget_report (self, error);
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
      g_signal_connect_swapped (entry, "activate", G_CALLBACK (apply), self);
      gtk_grid_attach (self->grid, name, 0, i, 1, 1);
      gtk_grid_attach (self->grid, entry, 1, i, 1, 1);
    }
}
