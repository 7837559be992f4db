#include "ui/ali-widget.h"

#include "base/ali-number.h"

enum
{
  TOAST_WIDTH_CHARS = 70,
  CHARS_READ_IN_A_SECOND = 15
};

typedef struct
{
  GtkWidget *widget;
  AliUpdateFunc update;
  guint idle;
} Updater;

static gboolean
run_update (gpointer data)
{
  Updater *updater = data;

  updater->idle = 0;
  updater->update (updater->widget);
  return G_SOURCE_REMOVE;
}

static void
drop_updater (GtkWidget *widget)
{
  g_autofree Updater *updater = g_object_steal_data (G_OBJECT (widget), "ali-updater");

  g_clear_handle_id (&updater->idle, g_source_remove);
}

void
ali_widget_set_update (gpointer widget, AliUpdateFunc update)
{
  g_object_set_data (widget, "ali-updater", g_memdup2 (&(Updater){ widget, update }, sizeof (Updater)));
  g_signal_connect (widget, "destroy", G_CALLBACK (drop_updater), NULL);
  ali_widget_queue_update (widget);
}

void
ali_widget_queue_update (gpointer widget)
{
  Updater *updater = g_object_get_data (widget, "ali-updater");

  if (updater != NULL && updater->idle == 0)
    updater->idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, run_update, updater, NULL);
}

void
ali_widget_follow (gpointer widget, gpointer source, const char *signal)
{
  g_signal_connect_object (source, signal, G_CALLBACK (ali_widget_queue_update), widget, G_CONNECT_SWAPPED);
}

void
ali_widget_tell (gpointer widget, const char *format, ...)
{
  GtkWidget *overlay = ADW_IS_APPLICATION_WINDOW (widget) ? adw_application_window_get_content (widget)
                                                          : gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *text = NULL;
  AdwToast *toast;
  va_list arguments;

  if (overlay == NULL)
    return;
  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  /* A toast's own title is markup, and is cut off after one line. */
  toast = g_object_new (ADW_TYPE_TOAST, "timeout",
                        (guint) (2 + MIN (g_utf8_strlen (text, -1) / CHARS_READ_IN_A_SECOND, 20)), "priority",
                        ADW_TOAST_PRIORITY_HIGH, NULL);
  adw_toast_set_custom_title (toast, g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                                   PANGO_WRAP_WORD_CHAR, "max-width-chars", TOAST_WIDTH_CHARS, "lines",
                                                   6, "ellipsize", PANGO_ELLIPSIZE_END, "xalign", 0.0, "margin-top", 6,
                                                   "margin-bottom", 6, NULL));
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
}

void
ali_widget_report (gpointer widget, const GError *error)
{
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ali_widget_tell (widget, "%s", error->message);
}

void
ali_widget_empty (GtkWidget *container)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (container)) != NULL;)
    if (GTK_IS_BOX (container))
      gtk_box_remove (GTK_BOX (container), child);
    else
      gtk_list_box_remove (GTK_LIST_BOX (container), child);
}

void
ali_widget_name_buttons (GtkWidget *widget)
{
  const char *tooltip = gtk_widget_get_tooltip_text (widget);

  if (tooltip != NULL && (GTK_IS_MENU_BUTTON (widget) ||
                          (GTK_IS_BUTTON (widget) && gtk_button_get_icon_name (GTK_BUTTON (widget)) != NULL)))
    gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    ali_widget_name_buttons (child);
}

char *
ali_format_count (guint32 count)
{
  return ali_number_format (count, 0);
}
