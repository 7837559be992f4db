#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_WINDOW (ali_window_get_type ())
G_DECLARE_FINAL_TYPE (AliWindow, ali_window, ALI, WINDOW, AdwApplicationWindow)

/* A @scripted window shows the map even while that is empty, and leaves the user's settings alone. */
AliWindow *ali_window_new (GtkApplication *application, gboolean scripted);

/* The window keeps owning its parts. */
AliEditor *ali_window_get_editor (AliWindow *self);
AliCanvas *ali_window_get_canvas (AliWindow *self);
AliToolbox *ali_window_get_toolbox (AliWindow *self);

/* Opens a list of GFile, and reports those that fail. */
void ali_window_open (AliWindow *self, GListModel *files);
