/* Runs the commands of docs/scripting.md. Main thread only; it runs the main loop while it waits. */

#pragma once

#include "app/ali-toolbox.h"

typedef struct _AliScript AliScript;

/* @toolbox is NULL without a window. All three have to outlive the script. */
AliScript *ali_script_new (AliEditor *editor, AliCanvas *canvas, AliToolbox *toolbox);
void ali_script_free (AliScript *self);

/* Runs one command, and returns its line of JSON, or NULL for a comment or a blank line. Free with g_free(). */
char *ali_script_run_line (AliScript *self, const char *line, gboolean *ok);

/* Runs each line of @input and prints its reply, until the end, a failure or @cancellable. Returns whether all went
 * well. */
gboolean ali_script_run (AliScript *self, GInputStream *input, gboolean keep_going, GCancellable *cancellable);

/* One line for each command. Free with g_free(). */
char *ali_script_list_commands (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliScript, ali_script_free)
