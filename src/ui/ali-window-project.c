/* Opening, saving and closing the project, and its layers that are missing or duplicated. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "app/ali-duplicator.h"
#include "app/ali-reloader.h"
#include "app/ali-restorer.h"
#include "app/ali-saver.h"
#include "base/ali-error.h"
#include "map/ali-look.h"
#include "map/ali-stand-in.h"
#include "ui/ali-base-map-dialog.h"
#include "ui/ali-portal.h"
#include "ui/ali-welcome.h"
#include "ui/ali-widget.h"

static AliProject *
get_project (AliWindow *self)
{
  return ali_editor_get_project (self->editor);
}

/* What a script has arranged can be arranged again. */
gboolean
ali_window_has_unsaved_project (AliWindow *self)
{
  return (!self->scripted || ali_project_get_path (get_project (self)) != NULL) &&
         ali_project_has_changed (get_project (self));
}

static void
on_opened (GObject *project, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GListModel) others = g_object_steal_data (G_OBJECT (self), "ali-other-files");
  g_autoptr (GError) error = NULL;

  if (ali_project_finish (result, &error) && ali_project_get_path (ALI_PROJECT (project)) != NULL)
    ali_welcome_remember (ali_project_get_path (ALI_PROJECT (project)));
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;
  if (error != NULL)
    ali_ask (GTK_WINDOW (self), _ ("Could Not Open the Project"), error->message,
             (AliAnswer[]){ { "cancel", _ ("_Close") }, { NULL } });
  else if (others != NULL)
    ali_window_open (self, others);
}

void
ali_window_depart (AliWindow *self)
{
  g_autoptr (GError) error = NULL;

  if (self->departure == ALI_DEPART_WINDOW)
    {
      ali_keeper_discard (ali_editor_get_keeper (self->editor));
      gtk_window_destroy (GTK_WINDOW (self));
    }
  else if (self->departure == ALI_DEPART_PROJECT)
    {
      ali_project_close (get_project (self), TRUE, &error);
      ali_widget_report (self, error);
    }
  else
    ali_project_open_async (get_project (self), g_object_get_data (G_OBJECT (self), "ali-next-project"), TRUE,
                            on_opened, g_object_ref (self));
}

void
ali_window_open_project (AliWindow *self, const char *path, GListModel *others)
{
  g_object_set_data_full (G_OBJECT (self), "ali-next-project", g_strdup (path), g_free);
  g_object_set_data_full (G_OBJECT (self), "ali-other-files", others != NULL ? g_object_ref (others) : NULL,
                          others != NULL ? g_object_unref : NULL);
  ali_window_ask_to_depart (self, ALI_DEPART_FOR_PROJECT);
}

static void
close_project (AliWindow *self, GError **error)
{
  ali_window_ask_to_depart (self, ALI_DEPART_PROJECT);
}

static void
on_edits_answered (GtkWidget *window, const char *answer)
{
  if (g_str_equal (answer, "save"))
    gtk_widget_activate_action (window, "file.save", NULL);
}

/* Returns whether there are any. */
static gboolean
ask_about_edits (AliWindow *self)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Not Now") },
                                { "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autoptr (GPtrArray) layers = ali_list_layers_at_risk (self->map);
  g_autoptr (GString) body =
      g_string_new (_ ("The project is saved, but these layers keep their edits in their own files:\n"));

  for (guint i = 0; i < layers->len; i++)
    g_string_append_printf (body, "\n%s", ali_layer_get_name (g_ptr_array_index (layers, i)));
  if (layers->len > 0)
    g_signal_connect_object (ali_ask (GTK_WINDOW (self), _ ("Save the Edits Too?"), body->str, answers), "response",
                             G_CALLBACK (on_edits_answered), self, G_CONNECT_SWAPPED);
  return layers->len > 0;
}

typedef struct
{
  AliWindow *window;
  char *path;
} Saving;

static void write_project (AliWindow *self, const char *path, gboolean replaces);
static void ask_for_file (AliWindow *self);

static void
on_failure_answered (AliWindow *self, const char *answer, GObject *dialog)
{
  if (g_str_equal (answer, "replace"))
    write_project (self, g_object_get_data (dialog, "path"), TRUE);
  else if (g_str_equal (answer, "save-as"))
    ask_for_file (self);
}

static void
offer_way_out (AliWindow *self, const char *path, const GError *error)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "save-as", _ ("Save _As…"), ADW_RESPONSE_SUGGESTED },
                                { g_error_matches (error, ALI_ERROR, ALI_ERROR_EXISTS) ? "replace" : NULL,
                                  _ ("_Replace"), ADW_RESPONSE_DESTRUCTIVE },
                                { NULL } };
  GObject *dialog = ali_ask (GTK_WINDOW (self), _ ("Could Not Save"), error->message, answers);

  g_object_set_data_full (dialog, "path", g_strdup (path), g_free);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_failure_answered), self, G_CONNECT_SWAPPED);
}

static void
on_saved (GObject *project, GAsyncResult *result, gpointer data)
{
  g_autofree Saving *saving = data;
  g_autoptr (AliWindow) self = saving->window;
  g_autofree char *path = saving->path;
  g_autoptr (GError) error = NULL;

  if (self->closing)
    self->aim = ALI_SAVE_ALL_AND_CLOSE;
  self->closing = FALSE;
  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;
  if (!ali_project_finish (result, &error))
    {
      offer_way_out (self, path, error);
      return;
    }
  ali_welcome_remember (path);
  if (self->aim == ALI_SAVE_ALL_AND_CLOSE)
    ali_window_ask_to_depart (self, self->departure);
  else if (!ask_about_edits (self))
    ali_widget_tell (self, _ ("Saved"));
}

static void
write_project (AliWindow *self, const char *path, gboolean replaces)
{
  ali_project_save_async (get_project (self), path, replaces, on_saved,
                          g_memdup2 (&(Saving){ g_object_ref (self), g_strdup (path) }, sizeof (Saving)));
}

static void
save_to (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  const char *chosen = g_file_peek_path (file);
  g_autofree char *path =
      chosen != NULL ? g_strconcat (chosen, ali_is_project (chosen) ? NULL : ALI_PROJECT_ENDING, NULL) : NULL;

  /* The chooser has asked only about the very file that was named. */
  if (path != NULL)
    write_project (ALI_WINDOW (window), path, ali_is_project (chosen) && g_file_query_exists (file, NULL));
  else
    ali_widget_tell (window, _ ("Choose a folder on this computer."));
}

static void
on_file_named (GtkWindow *window, GListModel *files)
{
  ali_reach_through_folder (window, files, save_to);
}

static void
ask_for_file (AliWindow *self)
{
  g_autofree char *stem = ali_project_dup_name (get_project (self));
  g_autofree char *name = g_strconcat (stem != NULL ? stem : _ ("Map"), ALI_PROJECT_ENDING, NULL);

  ali_choose_files (GTK_WINDOW (self), ALI_CHOOSE_NEW_FILE, _ ("Save Project"), name, on_file_named);
}

void
ali_window_save_project (AliWindow *self, AliSaveAim aim)
{
  self->aim = aim;
  if (ali_project_get_path (get_project (self)) != NULL)
    write_project (self, ali_project_get_path (get_project (self)), FALSE);
  else
    ask_for_file (self);
}

static void
save_project_as (AliWindow *self, GError **error)
{
  self->aim = ALI_SAVE_ONE;
  if (ali_window_commit_typing (self))
    ask_for_file (self);
}

static void
on_located (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;
  guint count = ali_locate_finish (result, &error);

  if (count > 0)
    ali_widget_tell (self, ngettext ("%u layer found", "%u layers found", count), count);
  ali_widget_report (self, error);
}

/* The chooser is modal, so the missing layer is still the active one. */
static void
locate_at (GtkWindow *window, GListModel *files)
{
  AliWindow *self = ALI_WINDOW (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (g_file_peek_path (file) == NULL)
    ali_widget_tell (self, _ ("Choose a folder on this computer."));
  else if (ali_map_get_active (self->map) != NULL)
    ali_locate_async (self->editor, ali_map_get_active (self->map), g_file_peek_path (file), on_located,
                      g_object_ref (self));
}

static void
on_source_chosen (GtkWindow *window, GListModel *files)
{
  ali_reach_through_folder (window, files, locate_at);
}

static void
add_base_map (AliWindow *self, GError **error)
{
  ali_ask_for_base_map (GTK_WINDOW (self), self->editor);
}

static void
on_connected (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;

  ali_reload_finish (result, &error);
  ali_widget_report (self, error);
}

static void
connect_layer (AliWindow *self, GError **error)
{
  if (ali_layer_awaits_consent (ali_map_get_active (self->map)))
    ali_connect_async (self->editor, ali_map_get_active (self->map), on_connected, g_object_ref (self));
}

static void
locate (AliWindow *self, GError **error)
{
  AliLayer *layer = ali_map_get_active (self->map);
  g_autofree char *name = NULL, *title = NULL;

  if (ali_layer_get_absence (layer) == NULL)
    return;
  name = g_filename_display_basename (ali_layer_get_path (layer));
  title = g_strdup_printf (_ ("Where Is “%s”?"), name);
  ali_choose_files (GTK_WINDOW (self), ALI_CHOOSE_FILES, title, NULL, on_source_chosen);
}

static void
forget_unused (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL)
    ali_layer_forget_misfits (ali_map_get_active (self->map));
}

static void
on_duplicated (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;

  ali_duplicate_layer_finish (result, &error);
  ali_widget_report (self, error);
}

static void
duplicate_layer (AliWindow *self, GError **error)
{
  if (ali_map_need_active (self->map, error) != NULL && ali_window_commit_typing (self))
    ali_duplicate_layer_async (self->editor, ali_map_get_active (self->map), on_duplicated, g_object_ref (self));
}

const AliWindowAction ali_project_actions[] = {
  { "project.save-as", save_project_as, GDK_KEY_s, GDK_CONTROL_MASK | GDK_ALT_MASK },
  { "project.close", close_project, GDK_KEY_w, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { "layer.add-base-map", add_base_map },
  { "layer.connect", connect_layer },
  { "layer.locate", locate },
  { "layer.forget-unused", forget_unused },
  { "layer.duplicate", duplicate_layer, GDK_KEY_n, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { NULL },
};
