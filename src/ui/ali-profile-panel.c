#include "ui/ali-profile-panel.h"

#include <glib/gi18n.h>

#include "ui/ali-profile-view.h"
#include "ui/ali-widget.h"

struct _AliProfilePanel
{
  AdwBin parent_instance;

  AliProfile *profile;
  gboolean is_showing_width;

  AliProfileView *view;
  GtkToggleButton *box, *lasso, *stretch;
  GtkSpinButton *width;
  GtkLabel *unit, *count, *note;
  GtkSpinner *spinner;
};

G_DEFINE_FINAL_TYPE (AliProfilePanel, ali_profile_panel, ADW_TYPE_BIN)

static void
show_width (AliProfilePanel *self, const AliCorridor *corridor)
{
  self->is_showing_width = TRUE;
  gtk_spin_button_set_increments (self->width, pow (10, floor (log10 (corridor->width * 0.9))), corridor->width);
  if (gtk_spin_button_get_value (self->width) != corridor->width)
    gtk_spin_button_set_value (self->width, corridor->width);
  self->is_showing_width = FALSE;
  g_object_set (self->unit, "label", ali_crs_get_length_unit (corridor->crs), NULL);
}

/* The first time. After that, it is the user's. */
static void
make_room (AliProfilePanel *self)
{
  GtkWidget *pane = gtk_widget_get_parent (GTK_WIDGET (self));
  gboolean is_placed;

  g_object_get (pane, "position-set", &is_placed, NULL);
  if (!is_placed)
    gtk_paned_set_position (GTK_PANED (pane), gtk_widget_get_height (pane) * 3 / 5);
}

static void
update (GtkWidget *widget)
{
  AliProfilePanel *self = ALI_PROFILE_PANEL (widget);
  const AliCorridor *corridor = ali_profile_get_corridor (self->profile);
  const AliSection *section = ali_profile_get_section (self->profile);
  guint32 n_points = section != NULL ? MIN (section->n_points, G_MAXUINT32) : 0;
  g_autofree char *number = ali_format_count (n_points);
  g_autofree char *count = g_strdup_printf (ngettext ("%s point", "%s points", n_points), number);

  if (corridor != NULL && !gtk_widget_get_visible (widget))
    make_room (self);
  gtk_widget_set_visible (widget, corridor != NULL);
  gtk_spinner_set_spinning (self->spinner, ali_profile_is_busy (self->profile));
  if (corridor == NULL)
    return;
  show_width (self, corridor);
  gtk_label_set_text (self->count, section != NULL && section->traces->len > 0 ? count : "");
  gtk_label_set_text (self->note, section == NULL || !ali_box_is_empty (section->extent) ? ""
                                  : section->traces->len + section->lines->len > 0
                                      ? _ ("No points lie in the corridor")
                                      : _ ("Show a point cloud or an elevation raster to see its profile"));
}

static void
on_width_changed (AliProfilePanel *self)
{
  if (!self->is_showing_width && self->profile != NULL)
    ali_profile_set_width (self->profile, gtk_spin_button_get_value (self->width), NULL);
}

static void
on_drag_chosen (AliProfilePanel *self)
{
  ali_profile_view_set_drag (self->view, gtk_toggle_button_get_active (self->box)     ? ALI_PROFILE_BOX
                                         : gtk_toggle_button_get_active (self->lasso) ? ALI_PROFILE_LASSO
                                                                                      : ALI_PROFILE_PAN);
}

static void
on_stretch_toggled (AliProfilePanel *self)
{
  ali_profile_view_set_stretches (self->view, gtk_toggle_button_get_active (self->stretch));
}

static void
on_fit_clicked (AliProfilePanel *self)
{
  ali_profile_view_fit (self->view);
}

static void
on_close_clicked (AliProfilePanel *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
  ali_profile_close (self->profile);
}

void
ali_profile_panel_bind (AliProfilePanel *self, AliEditor *editor)
{
  self->profile = g_object_ref (ali_editor_get_profile (editor));
  ali_profile_view_bind (self->view, editor);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self->profile, "changed");
}

static void
ali_profile_panel_finalize (GObject *object)
{
  g_clear_object (&ALI_PROFILE_PANEL (object)->profile);
  G_OBJECT_CLASS (ali_profile_panel_parent_class)->finalize (object);
}

static void
ali_profile_panel_class_init (AliProfilePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_profile_panel_finalize;
  g_type_ensure (ALI_TYPE_PROFILE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/profile-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, view);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, box);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, lasso);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, stretch);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, width);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, unit);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, count);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, note);
  gtk_widget_class_bind_template_child (widget_class, AliProfilePanel, spinner);
  gtk_widget_class_bind_template_callback (widget_class, on_width_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_drag_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_stretch_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_fit_clicked);
  gtk_widget_class_bind_template_callback (widget_class, on_close_clicked);
}

static void
ali_profile_panel_init (AliProfilePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
