#pragma once

#include "app/ali-toolbox.h"

/* Opens the window with the files of the command line, and returns the exit status. */
int ali_application_main (int argc, char **argv);

/* Drives a window, and runs the main loop itself. @closed is cancelled if the user closes the window. */
typedef gboolean (*AliDriverFunc) (AliEditor *editor, AliCanvas *canvas, AliToolbox *toolbox, GCancellable *closed,
                                   gpointer data);

/* Shows a window of its own for as long as @driver runs, and returns what that does. */
gboolean ali_application_host (AliDriverFunc driver, gpointer data);
