#include <ctype.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "app/ali-offscreen-canvas.h"
#include "base/ali-paths.h"
#include "script/ali-render-main.h"
#include "script/ali-script.h"
#include "ui/ali-application.h"

constexpr int EXIT_USAGE = 2;

typedef struct
{
  gboolean window, keep_going;
  GInputStream *input;
} Run;

static gboolean
run_script (AliEditor *editor, AliCanvas *canvas, AliToolbox *toolbox, GCancellable *closed, gpointer data)
{
  g_autoptr (AliScript) script = ali_script_new (editor, canvas, toolbox);
  const Run *run = data;

  return ali_script_run (script, run->input, run->keep_going, closed);
}

static gboolean
run_without_window (Run *run)
{
  g_autoptr (AliEditor) editor = ali_editor_new ();
  g_autoptr (AliCanvas) canvas = ali_offscreen_canvas_new (ali_editor_get_map (editor));

  return run_script (editor, canvas, NULL, NULL, run);
}

static GInputStream *
open_script (const char *path, GError **error)
{
  g_autoptr (GFile) file = path != NULL && !g_str_equal (path, "-") ? g_file_new_for_path (path) : NULL;

  return file != NULL ? G_INPUT_STREAM (g_file_read (file, NULL, error))
                      : g_unix_input_stream_new (STDIN_FILENO, FALSE);
}

static int
run_main (int argc, char **argv)
{
  Run run = { 0 };
  const GOptionEntry entries[] = {
    { "window", 0, 0, G_OPTION_ARG_NONE, &run.window, N_ ("Act on a window, which stays live between commands") },
    { "keep-going", 0, 0, G_OPTION_ARG_NONE, &run.keep_going, N_ ("Go on after a command fails") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) options = g_option_context_new (_ ("[SCRIPT]"));
  g_autofree char *commands = ali_script_list_commands ();
  g_autofree char *description = g_strdup_printf (_ ("Commands:\n  %s\n"), commands);
  g_autoptr (GInputStream) input = NULL;
  g_autoptr (GError) error = NULL;

  g_set_prgname ("alidade run");
  g_option_context_set_summary (options,
                                _ ("Runs commands from SCRIPT or standard input, and prints a line of JSON for each."));
  g_option_context_set_description (options, description);
  g_option_context_add_main_entries (options, entries, GETTEXT_PACKAGE);
  if (g_option_context_parse (options, &argc, &argv, &error) && argc <= 2)
    input = open_script (argc > 1 ? argv[1] : NULL, &error);
  if (input == NULL)
    {
      g_printerr ("alidade: %s\n", error != NULL ? error->message : _ ("Give at most one script."));
      return EXIT_USAGE;
    }
  run.input = input;
  return (run.window ? ali_application_host (run_script, &run) : run_without_window (&run)) ? EXIT_SUCCESS
                                                                                            : EXIT_FAILURE;
}

static void
set_up_locale (void)
{
  g_autofree char *translations = ali_find_data ("share/locale", "po");

  setlocale (LC_ALL, "");
  /* Numbers in files, replies and legends never depend on the language. */
  setlocale (LC_NUMERIC, "C");
  /* The C locale would lose the quotation marks of messages. In a Turkish one, "fid" would not be "FID" to GDAL. */
  if (MB_CUR_MAX == 1 || toupper ('i') != 'I')
    setlocale (LC_CTYPE, "C.UTF-8");
  bindtextdomain (GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

int
main (int argc, char **argv)
{
  set_up_locale ();
  /* A limit on file sizes is to fail the save, and not to end the program. */
  (void) signal (SIGXFSZ, SIG_IGN);
  if (argc > 1 && g_str_equal (argv[1], "render"))
    return ali_render_main (argc - 1, argv + 1);
  return argc > 1 && g_str_equal (argv[1], "run") ? run_main (argc - 1, argv + 1) : ali_application_main (argc, argv);
}
