/* All that differs between the versions of GTK and libadwaita that Alidade builds with. */

#pragma once

#include <adwaita.h>

typedef void (*AliFilesFunc) (GtkWindow *parent, GListModel *files);

typedef enum
{
  ALI_CHOOSE_FILES,
  ALI_CHOOSE_FOLDER,
  ALI_CHOOSE_NEW_FILE
} AliChoice;

/* Calls @func unless the user cancels. @new_name is suggested for a new file. */
void ali_choose_files (GtkWindow *parent, AliChoice choice, const char *title, const char *new_name, AliFilesFunc func);

typedef struct
{
  const char *id, *label;
  AdwResponseAppearance appearance;
} AliAnswer;

/* Shows plain text. @answers end in one without an id, and the first is also that of Escape. Returns the dialog,
 * which emits "response" with the id. */
GObject *ali_ask (GtkWindow *parent, const char *heading, const char *body, const AliAnswer *answers);

void ali_question_enable (GObject *dialog, const char *answer, gboolean enabled);

void ali_show_about (GtkWindow *parent, const char *comments);

/* Of its text. */
GdkRGBA ali_widget_get_color (GtkWidget *widget);

void ali_calendar_set_date (GtkCalendar *calendar, GDateTime *date);
