#include "config.h"

#include "ui/ali-toolkit.h"

#if GTK_CHECK_VERSION(4, 10, 0)

static void
pass_on_files (GObject *dialog, GListModel *files, AliFilesFunc func)
{
  if (files != NULL)
    func (g_object_get_data (dialog, "parent"), files);
}

static void
on_files_chosen (GObject *dialog, GAsyncResult *result, gpointer func)
{
  g_autoptr (GListModel) files = gtk_file_dialog_open_multiple_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  pass_on_files (dialog, files, func);
}

static void
pass_on_file (GObject *dialog, GFile *file, AliFilesFunc func)
{
  g_autoptr (GListStore) files = file != NULL ? g_list_store_new (G_TYPE_FILE) : NULL;

  if (file != NULL)
    g_list_store_append (files, file);
  pass_on_files (dialog, G_LIST_MODEL (files), func);
}

static void
on_file_named (GObject *dialog, GAsyncResult *result, gpointer func)
{
  g_autoptr (GFile) file = gtk_file_dialog_save_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  pass_on_file (dialog, file, func);
}

static void
on_folder_chosen (GObject *dialog, GAsyncResult *result, gpointer func)
{
  g_autoptr (GFile) folder = gtk_file_dialog_select_folder_finish (GTK_FILE_DIALOG (dialog), result, NULL);

  pass_on_file (dialog, folder, func);
}

void
ali_choose_files (GtkWindow *parent, AliChoice choice, const char *title, const char *new_name, AliFilesFunc func)
{
  g_autoptr (GtkFileDialog) dialog =
      g_object_new (GTK_TYPE_FILE_DIALOG, "title", title, "initial-name", new_name, NULL);

  g_object_set_data_full (G_OBJECT (dialog), "parent", g_object_ref (parent), g_object_unref);
  if (choice == ALI_CHOOSE_NEW_FILE)
    gtk_file_dialog_save (dialog, parent, NULL, on_file_named, func);
  else if (choice == ALI_CHOOSE_FOLDER)
    gtk_file_dialog_select_folder (dialog, parent, NULL, on_folder_chosen, func);
  else
    gtk_file_dialog_open_multiple (dialog, parent, NULL, on_files_chosen, func);
}

#else

static void
on_chooser_response (GtkNativeDialog *chooser, int response, AliFilesFunc func)
{
  g_autoptr (GListModel) files =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser)) : NULL;

  if (files != NULL)
    func (gtk_native_dialog_get_transient_for (chooser), files);
  g_object_unref (chooser);
}

void
ali_choose_files (GtkWindow *parent, AliChoice choice, const char *title, const char *new_name, AliFilesFunc func)
{
  static const GtkFileChooserAction actions[] = { [ALI_CHOOSE_FILES] = GTK_FILE_CHOOSER_ACTION_OPEN,
                                                  [ALI_CHOOSE_FOLDER] = GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                                  [ALI_CHOOSE_NEW_FILE] = GTK_FILE_CHOOSER_ACTION_SAVE };
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, parent, actions[choice], NULL, NULL);

  if (choice == ALI_CHOOSE_NEW_FILE)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), new_name);
  else
    gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), choice == ALI_CHOOSE_FILES);
  g_signal_connect (chooser, "response", G_CALLBACK (on_chooser_response), func);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

#endif

#if ADW_CHECK_VERSION(1, 5, 0)
#define QUESTION_TYPE ADW_TYPE_ALERT_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_DIALOG
#define add_response adw_alert_dialog_add_response
#define set_response_enabled adw_alert_dialog_set_response_enabled
#define set_response_appearance adw_alert_dialog_set_response_appearance

static GObject *
present (gpointer dialog, GtkWindow *parent)
{
  adw_dialog_present (dialog, GTK_WIDGET (parent));
  return dialog;
}
#else
#define QUESTION_TYPE ADW_TYPE_MESSAGE_DIALOG
#define ABOUT_TYPE ADW_TYPE_ABOUT_WINDOW
#define add_response adw_message_dialog_add_response
#define set_response_enabled adw_message_dialog_set_response_enabled
#define set_response_appearance adw_message_dialog_set_response_appearance

static GObject *
present (gpointer dialog, GtkWindow *parent)
{
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_present (dialog);
  return dialog;
}
#endif

GObject *
ali_ask (GtkWindow *parent, const char *heading, const char *body, const AliAnswer *answers)
{
  gpointer dialog = g_object_new (QUESTION_TYPE, "heading", heading, "body", body, "close-response", answers->id,
                                  "default-response", answers->id, NULL);

  for (; answers->id != NULL; answers++)
    {
      add_response (dialog, answers->id, answers->label);
      set_response_appearance (dialog, answers->id, answers->appearance);
      if (answers->appearance == ADW_RESPONSE_SUGGESTED)
        g_object_set (dialog, "default-response", answers->id, NULL);
    }
  return present (dialog, parent);
}

void
ali_question_enable (GObject *dialog, const char *answer, gboolean enabled)
{
  set_response_enabled ((gpointer) dialog, answer, enabled);
}

void
ali_show_about (GtkWindow *parent, const char *comments)
{
  present (g_object_new (ABOUT_TYPE, "application-name", "Alidade", "application-icon", "alidade", "version",
                         ALI_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments", comments, NULL),
           parent);
}

GdkRGBA
ali_widget_get_color (GtkWidget *widget)
{
  GdkRGBA color;

#if GTK_CHECK_VERSION(4, 10, 0)
  gtk_widget_get_color (widget, &color);
#else
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
#endif
  return color;
}

void
ali_calendar_set_date (GtkCalendar *calendar, GDateTime *date)
{
#if GTK_CHECK_VERSION(4, 20, 0)
  gtk_calendar_set_date (calendar, date);
#else
  gtk_calendar_select_day (calendar, date);
#endif
}
