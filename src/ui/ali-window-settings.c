#include "ui/ali-window-private.h"

#include "ui/ali-widget.h"

static int
measure (GtkPaned *pane, gpointer widget)
{
  return gtk_widget_get_size (widget, gtk_orientable_get_orientation (GTK_ORIENTABLE (pane)));
}

static const char *
get_size_key (GtkPaned *pane)
{
  return gtk_orientable_get_orientation (GTK_ORIENTABLE (pane)) == GTK_ORIENTATION_HORIZONTAL ? "details-width"
                                                                                              : "table-height";
}

/* A pane's position counts from its start, and the panel at its end has to keep its size whatever the window's. */
static void
place_panel (GtkPaned *pane, GParamSpec *spec, GSettings *settings)
{
  if (measure (pane, pane) == 0 || !gtk_widget_get_visible (gtk_paned_get_end_child (pane)))
    return;
  g_signal_handlers_disconnect_by_func (pane, place_panel, settings);
  gtk_paned_set_position (pane, measure (pane, pane) - 1 - g_settings_get_int (settings, get_size_key (pane)));
}

static void
store_panel (GtkPaned *pane, GSettings *settings)
{
  if (measure (pane, gtk_paned_get_end_child (pane)) > 0)
    g_settings_set_int (settings, get_size_key (pane), measure (pane, gtk_paned_get_end_child (pane)));
}

static void
store (AliWindow *self, GSettings *settings)
{
  store_panel (self->details_pane, settings);
  store_panel (self->table_pane, settings);
  g_settings_apply (settings);
}

void
ali_window_bind_settings (AliWindow *self)
{
  GSettings *settings = ali_open_settings ();

  if (settings == NULL)
    return;
  g_object_set_data_full (G_OBJECT (self), "ali-settings", settings, g_object_unref);
  g_settings_delay (settings);
  g_settings_bind (settings, "window-width", self, "default-width", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "window-height", self, "default-height", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "window-maximized", self, "maximized", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "layers-width", self->layers_pane, "position", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "layers-visible", self->layers_toggle, "active", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "details-visible", self->details_toggle, "active", G_SETTINGS_BIND_NO_SENSITIVITY);
  g_settings_bind (settings, "table-visible", self->table_toggle, "active", G_SETTINGS_BIND_NO_SENSITIVITY);
  for (AliOption option = ALI_OPTION_SNAPPING; option <= ALI_OPTION_SNAP_TOLERANCE; option++)
    g_settings_bind (settings, ali_option_get_name (option), ali_editor_get_options (self->editor),
                     ali_option_get_name (option), G_SETTINGS_BIND_NO_SENSITIVITY);
  g_signal_connect (self->details_pane, "notify::max-position", G_CALLBACK (place_panel), settings);
  g_signal_connect (self->table_pane, "notify::max-position", G_CALLBACK (place_panel), settings);
  g_signal_connect (self, "unmap", G_CALLBACK (store), settings);
}
