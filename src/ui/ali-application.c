#include "config.h"

#include "ui/ali-application.h"

#include <glib/gi18n.h>

#include "data/ali-resources.h"
#include "render/ali-headless.h"
#include "ui/ali-window.h"

static gboolean
start_toolkit (void)
{
  /* Without a GPU, GTK's own GL renderer is several times slower than Cairo. */
  if (g_getenv ("GSK_RENDERER") == NULL && ali_headless_is_software ())
    g_setenv ("GSK_RENDERER", "cairo", FALSE);
  gtk_disable_setlocale ();
  if (gtk_init_check ())
    {
      gtk_window_set_default_icon_name ("alidade");
      return TRUE;
    }
  g_printerr ("alidade: %s\n", _ ("There is no display for the window. “alidade run” works without one."));
  return FALSE;
}

static GtkApplication *
application_new (GApplicationFlags flags)
{
  g_set_prgname ("alidade");
  g_set_application_name ("Alidade");
  g_resources_register (ali_resources_get_resource ());
  return g_object_new (ADW_TYPE_APPLICATION, "application-id", ALI_APP_ID, "flags", flags, "resource-base-path",
                       "/alidade", NULL);
}

static AliWindow *
present_window (GtkApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (application);

  if (window == NULL)
    window = GTK_WINDOW (ali_window_new (application, FALSE));
  gtk_window_present (window);
  return ALI_WINDOW (window);
}

static void
open_files (GtkApplication *application, GFile **files, int n_files)
{
  g_autoptr (GListStore) list = g_list_store_new (G_TYPE_FILE);

  g_list_store_splice (list, 0, 0, (gpointer *) files, n_files);
  ali_window_open (present_window (application), G_LIST_MODEL (list));
}

static int
handle_options (GApplication *application, GVariantDict *options)
{
  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("Alidade %s\n", ALI_VERSION);
      return EXIT_SUCCESS;
    }
  return start_toolkit () ? -1 : EXIT_FAILURE;
}

int
ali_application_main (int argc, char **argv)
{
  g_autoptr (GApplication) application = G_APPLICATION (application_new (G_APPLICATION_HANDLES_OPEN));

  g_application_add_main_option (application, "version", 0, 0, G_OPTION_ARG_NONE, _ ("Show the version"), NULL);
  g_application_set_option_context_parameter_string (application, _ ("[FILE…]"));
  g_application_set_option_context_summary (
      application, _ ("Opens vector layers, rasters and point clouds for viewing and editing."));
  g_application_set_option_context_description (
      application,
      _ ("“alidade run --help” tells how to run scripts, and “alidade render --help” how to make pictures."));
  g_object_connect (application, "signal::handle-local-options", handle_options, NULL, "signal::activate",
                    present_window, NULL, "signal::open", open_files, NULL, NULL);
  return g_application_run (application, argc, argv);
}

gboolean
ali_application_host (AliDriverFunc driver, gpointer data)
{
  g_autoptr (GtkApplication) application = application_new (G_APPLICATION_NON_UNIQUE);
  g_autoptr (GCancellable) closed = g_cancellable_new ();
  g_autoptr (AliWindow) window = NULL;
  gboolean succeeded;

  if (!start_toolkit () || !g_application_register (G_APPLICATION (application), NULL, NULL))
    return FALSE;
  window = g_object_ref (ali_window_new (application, TRUE));
  g_signal_connect_object (application, "window-removed", G_CALLBACK (g_cancellable_cancel), closed, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (window));
  succeeded = driver (ali_window_get_editor (window), ali_window_get_canvas (window), ali_window_get_toolbox (window),
                      closed, data);
  if (!g_cancellable_is_cancelled (closed))
    gtk_window_destroy (GTK_WINDOW (window));
  return succeeded;
}
