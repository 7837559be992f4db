/* The data that comes with the program. It opens from a copy in the user's data folder, which keeps what is saved. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"

/* @name is "town" or "world". Failures are reported on @window. */
void ali_sample_open (const char *name, AliEditor *editor, GtkWindow *window);
