#include "config.h"

#include "ui/ali-widget.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "base/ali-paths.h"

constexpr int TOAST_WIDTH_CHARS = 70;
constexpr int SECONDS_FOR_A_BUTTON = 6;
constexpr int BYTES_READ_IN_A_SECOND = 15;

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

typedef struct
{
  AdwToast *toast; /* NULL once it is dismissed */
  GString *text;
  gint64 shown_at;
  guint timeout;
} News;

static void
free_news (gpointer data)
{
  News *news = data;

  g_clear_handle_id (&news->timeout, g_source_remove);
  g_clear_weak_pointer (&news->toast);
  g_string_free (news->text, TRUE);
  g_free (news);
}

static void
on_dismissed (GObject *overlay)
{
  News *news = g_object_get_data (overlay, "ali-news");

  g_clear_weak_pointer (&news->toast);
  g_clear_handle_id (&news->timeout, g_source_remove);
}

static void
on_read (gpointer data)
{
  News *news = data;

  news->timeout = 0;
  if (news->toast != NULL && adw_toast_get_button_label (news->toast) != NULL &&
      adw_toast_get_button_label (news->toast)[0] != '\0' &&
      g_get_monotonic_time () - news->shown_at < SECONDS_FOR_A_BUTTON * G_TIME_SPAN_SECOND)
    news->timeout = g_timeout_add_once (1000, on_read, news);
  else if (news->toast != NULL)
    adw_toast_dismiss (news->toast);
}

/* A toast's own title is markup, and is cut off after one line. */
static void
add_toast (AdwToastOverlay *overlay, News *news)
{
  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "timeout", 0, NULL);

  adw_toast_set_custom_title (toast, g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                                   "max-width-chars", TOAST_WIDTH_CHARS, "lines", 6, "ellipsize",
                                                   PANGO_ELLIPSIZE_END, "margin-top", 6, "margin-bottom", 6, NULL));
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (on_dismissed), overlay, G_CONNECT_SWAPPED);
  g_set_weak_pointer (&news->toast, toast);
  adw_toast_overlay_add_toast (overlay, toast);
}

/* The toast that shows is used again: libadwaita 1.2 crashes if one goes while the last is still fading. */
static AdwToast *
show_news (AdwToastOverlay *overlay, const char *text)
{
  News *news = g_object_get_data (G_OBJECT (overlay), "ali-news");

  if (news == NULL)
    {
      news = g_memdup2 (&(News){ .text = g_string_new (NULL) }, sizeof (News));
      g_object_set_data_full (G_OBJECT (overlay), "ali-news", news, free_news);
    }
  if (news->toast == NULL || g_get_monotonic_time () - news->shown_at > G_TIME_SPAN_SECOND)
    g_string_assign (news->text, text);
  else if (strstr (news->text->str, text) == NULL)
    g_string_append_printf (news->text, "\n%s", text);
  if (news->toast == NULL)
    add_toast (overlay, news);
  gtk_label_set_text (GTK_LABEL (adw_toast_get_custom_title (news->toast)), news->text->str);
  adw_toast_set_button_label (news->toast, NULL);
  news->shown_at = g_get_monotonic_time ();
  g_clear_handle_id (&news->timeout, g_source_remove);
  news->timeout = g_timeout_add_once (1000 * (2 + MIN (news->text->len / BYTES_READ_IN_A_SECOND, 30)), on_read, news);
  return news->toast;
}

AdwToast *
ali_widget_tell (gpointer widget, const char *format, ...)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *text = NULL;
  va_list arguments;

  /* A worker may report to a window that has closed. */
  if (ADW_IS_APPLICATION_WINDOW (widget) && gtk_window_get_application (widget) != NULL)
    overlay = adw_application_window_get_content (widget);
  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return overlay != NULL ? show_news (ADW_TOAST_OVERLAY (overlay), text) : NULL;
}

gboolean
ali_widget_is_typing (gpointer widget)
{
  return GTK_IS_EDITABLE (gtk_root_get_focus (gtk_widget_get_root (widget)));
}

void
ali_widget_report (gpointer widget, const GError *error)
{
  AdwToast *toast = NULL;

  if (g_error_matches (error, ALI_ERROR, ALI_ERROR_LOSSY))
    gtk_widget_activate_action (widget, "edit.ask-about-loss", "s", error->message);
  else if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    toast = ali_widget_tell (widget, "%s", error->message);
  if (toast != NULL && g_error_matches (error, ALI_ERROR, ALI_ERROR_UNFIT))
    g_object_set (toast, "button-label", _ ("Save As…"), "action-name", "layer.save-as", NULL);
}

void
ali_label_show_error (GtkLabel *label, const GError *error)
{
  g_object_set (label, "visible", error != NULL, "label", error != NULL ? error->message : "", NULL);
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

char *
ali_format_figure (AliValue value)
{
  double size = ali_value_type_is_numeric (value.type) ? fabs (ali_value_to_real (value)) : 0;
  char *text;

  if (value.type == ALI_VALUE_INTEGER && size < 1e15)
    return ali_number_format (ali_value_to_real (value), 0);
  if (value.type != ALI_VALUE_REAL)
    return ali_value_to_string (value);
  if (size < 1e-4 || size >= 1e15)
    return g_ascii_formatd (g_malloc (G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE, size < 1 ? "%.6g" : "%.15g",
                            value.as.real);
  text = ali_number_format (value.as.real, MAX (2, 4 - (int) floor (log10 (size))));
  for (char *last = text + strlen (text) - 1; strchr (text, '.') != NULL && strchr ("0.", *last) != NULL; last--)
    *last = '\0';
  return text;
}

static void
add_figure (GtkWidget *box, const char *name, AliValue value)
{
  g_autofree char *text = ali_format_figure (value);
  GtkWidget *line;

  if (value.type == ALI_VALUE_NULL)
    return;
  line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  gtk_box_append (GTK_BOX (line), g_object_new (GTK_TYPE_LABEL, "label", name, "css-classes",
                                                (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (GTK_BOX (line), g_object_new (GTK_TYPE_LABEL, "label", text, "hexpand", TRUE, "xalign", 1.0,
                                                "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), line);
}

void
ali_box_show_totals (GtkWidget *box, const AliTotals *totals)
{
  ali_widget_empty (box);
  add_figure (box, _ ("Count"), ALI_INTEGER (totals->count));
  add_figure (box, "NULL", ALI_INTEGER (totals->n_null));
  add_figure (box, _ ("Sum"), ali_totals_get_sum (totals));
  add_figure (box, _ ("Minimum"), totals->minimum);
  add_figure (box, _ ("Mean"), ali_totals_get_mean (totals));
  add_figure (box, _ ("Maximum"), totals->maximum);
}

/* GSettings would not look in a prefix of the user's choosing, nor in the build folder. */
GSettings *
ali_open_settings (void)
{
  g_autofree char *folder = ali_find_data ("share/glib-2.0/schemas", "data");
  g_autoptr (GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
  g_autoptr (GSettingsSchema) schema =
      source != NULL ? g_settings_schema_source_lookup (source, ALI_APP_ID, FALSE) : NULL;

  return schema != NULL ? g_settings_new_full (schema, NULL, NULL) : NULL;
}

AliCrs *
ali_crs_new_typed (const char *text, GError **error)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text)),
                  *definition = g_strconcat (g_ascii_isdigit (stripped[0]) ? "EPSG:" : "", stripped, NULL);

  return ali_crs_new (definition, error);
}

const char *
ali_field_type_get_label (AliFieldType type)
{
  const char *const labels[] = { [ALI_FIELD_INTEGER] = _ ("Integer"), [ALI_FIELD_REAL] = _ ("Real"),
                                 [ALI_FIELD_TEXT] = _ ("Text"),       [ALI_FIELD_BOOLEAN] = _ ("Yes or No"),
                                 [ALI_FIELD_DATE] = _ ("Date"),       [ALI_FIELD_DATETIME] = _ ("Date and Time"),
                                 [ALI_FIELD_TIME] = _ ("Time"),       [ALI_FIELD_BINARY] = _ ("Binary") };

  return labels[type];
}

GtkWidget *
ali_field_type_chooser_new (void)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  for (AliFieldType type = 0; type <= ALI_FIELD_DATETIME; type++)
    gtk_string_list_append (labels, ali_field_type_get_label (type));
  return g_object_new (GTK_TYPE_DROP_DOWN, "model", labels, "selected", ALI_FIELD_TEXT, "width-request", 130,
                       "tooltip-text", _ ("Field Type"), NULL);
}
