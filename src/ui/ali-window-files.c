#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "app/ali-saver.h"
#include "ui/ali-portal.h"
#include "ui/ali-sample.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-welcome.h"
#include "ui/ali-widget.h"

static void
on_opened (GObject *opener, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) layers = ali_opener_open_finish (ALI_OPENER (opener), result, &error);

  if (layers != NULL)
    ali_welcome_remember (ali_layer_get_path (g_ptr_array_index (layers, 0)));
  ali_widget_report (self, error);
}

static void
open_path (AliWindow *self, const char *path)
{
  /* A second copy would cover the first, and its edits. */
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (g_strcmp0 (ali_layer_get_path (ali_map_get_layer (self->map, i)), path) == 0)
      {
        ali_map_set_active (self->map, ali_map_get_layer (self->map, i));
        ali_widget_tell (self, _ ("“%s” is open already."), ali_layer_get_name (ali_map_get_layer (self->map, i)));
        return;
      }
  ali_opener_open_async (ali_editor_get_opener (self->editor), &(AliOpenRequest){ path }, ALI_STACK_BY_KIND, on_opened,
                         g_object_ref (self));
}

static void
open_reachable (GtkWindow *window, GListModel *files)
{
  AliWindow *self = ALI_WINDOW (window);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_autofree char *name = g_file_get_parse_name (file);

      if (g_file_peek_path (file) != NULL)
        g_ptr_array_add (paths, g_file_get_path (file));
      else
        ali_widget_tell (self, _ ("“%s” could not be opened. It is not on this computer."), name);
    }
  for (guint i = 0; i < paths->len; i++)
    if (!ali_is_sidecar (g_ptr_array_index (paths, i), paths))
      open_path (self, g_ptr_array_index (paths, i));
}

void
ali_window_open (AliWindow *self, GListModel *files)
{
  ali_reach_through_folder (GTK_WINDOW (self), files, open_reachable);
}

static void
choose_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_choose_files (GTK_WINDOW (widget), ALI_CHOOSE_FILES, _ ("Open Layers"), NULL, (AliFilesFunc) ali_window_open);
}

static void
open_named (GtkWidget *widget, const char *action, GVariant *path)
{
  open_path (ALI_WINDOW (widget), g_variant_get_bytestring (path));
}

static void
open_sample (GtkWidget *widget, const char *action, GVariant *name)
{
  ali_sample_open (g_variant_get_string (name, NULL), ALI_WINDOW (widget)->editor, GTK_WINDOW (widget));
}

static gboolean
finish_writing (AliWindow *self, GAsyncResult *result, const char *success)
{
  g_autoptr (GError) error = NULL;
  gboolean closing = self->closing;

  self->closing = FALSE;
  if (!ali_save_finish (result, &error))
    ali_ask (GTK_WINDOW (self), _ ("Could Not Save"), error->message,
             (AliAnswer[]){ { "close", _ ("_Close") }, { NULL } });
  else if (closing)
    gtk_window_close (GTK_WINDOW (self));
  else
    ali_widget_tell (self, "%s", success);
  return error == NULL;
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;

  finish_writing (self, result, _ ("Saved"));
}

static void
on_exported (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;

  finish_writing (self, result, _ ("Exported"));
}

static void
on_scratch_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GPtrArray) unsaved = ali_list_unsaved_layers (self->map);
  gboolean goes_on = self->after_naming != ALI_SAVE_ONE && unsaved->len > 0;

  self->closing |= !goes_on && self->after_naming == ALI_SAVE_ALL_AND_CLOSE;
  if (!finish_writing (self, result, _ ("Saved")) || !goes_on)
    return;
  self->closing = self->after_naming == ALI_SAVE_ALL_AND_CLOSE;
  gtk_widget_activate_action (GTK_WIDGET (self), "file.save", NULL);
}

static void
export_to (GtkWindow *window, GListModel *files)
{
  AliWindow *self = ALI_WINDOW (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *name = g_file_get_basename (file),
                  *path = g_strconcat (g_file_peek_path (file), strchr (name, '.') == NULL ? ".gpkg" : NULL, NULL);
  AliVectorLayer *layer = ali_tool_get_layer (ali_toolbox_get_tool (self->toolbox));

  if (path == NULL)
    ali_widget_tell (self, _ ("Choose a folder on this computer."));
  else if (layer != NULL && ali_layer_get_path (ALI_LAYER (layer)) == NULL)
    ali_save_layer_as_async (layer, path, on_scratch_saved, g_object_ref (self));
  else if (layer != NULL)
    ali_export_layer_async (layer, path, on_exported, g_object_ref (self));
}

static void
on_export_named (GtkWindow *window, GListModel *files)
{
  ali_reach_through_folder (window, files, export_to);
}

static void
export_layer (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);
  g_autofree char *name =
      g_strdelimit (g_strconcat (ali_layer_get_name (ali_map_get_active (self->map)), ".gpkg", NULL), "/", '-');

  self->after_naming = ALI_SAVE_ONE;
  if (ali_inspector_commit (self->inspector))
    ali_choose_files (GTK_WINDOW (self), ALI_CHOOSE_NEW_FILE,
                      ali_layer_get_path (ali_map_get_active (self->map)) == NULL ? _ ("Save in a New GeoPackage")
                                                                                  : _ ("Export to a New GeoPackage"),
                      name, on_export_named);
}

static void
on_export_offered (AliWindow *self, const char *answer)
{
  self->closing = FALSE;
  if (g_str_equal (answer, "export"))
    gtk_widget_activate_action (GTK_WIDGET (self), "layer.export", NULL);
}

/* Leaves in @layers those that can be saved in place, and asks for a file for the first of the others. */
static void
offer_export (AliWindow *self, GPtrArray *layers)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "export", _ ("_Export…"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autoptr (GError) error = NULL;
  g_autofree char *heading = NULL;
  AliSaveAim aim = self->closing ? ALI_SAVE_ALL_AND_CLOSE : ALI_SAVE_ALL;

  for (guint i = layers->len; i-- > 0;)
    {
      AliLayer *layer = g_ptr_array_index (layers, i);

      if (!ali_vector_layer_check_writable (ALI_VECTOR_LAYER (layer), error == NULL ? &error : NULL))
        {
          if (heading == NULL)
            {
              heading = g_strdup_printf (_ ("Export “%s”?"), ali_layer_get_name (layer));
              ali_map_set_active (self->map, layer);
            }
          g_ptr_array_remove_index (layers, i);
        }
    }
  if (error == NULL)
    return;
  self->closing = FALSE;
  if (ali_layer_get_path (ali_map_get_active (self->map)) == NULL)
    export_layer (GTK_WIDGET (self), NULL, NULL);
  else
    g_signal_connect_object (ali_ask (GTK_WINDOW (self), heading, error->message, answers), "response",
                             G_CALLBACK (on_export_offered), self, G_CONNECT_SWAPPED);
  self->after_naming = aim;
}

static void
save (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);
  g_autoptr (GPtrArray) layers = NULL;

  if (!ali_inspector_commit (self->inspector))
    {
      ali_widget_tell (self, _ ("Nothing was saved. Correct the value, or take it back with Escape."));
      return;
    }
  layers = ali_list_unsaved_layers (self->map);
  offer_export (self, layers);
  if (layers->len > 0)
    ali_save_layers_async (self->map, layers, on_saved, g_object_ref (self));
}

static void
on_removal_answered (AliWindow *self, const char *answer, GObject *dialog)
{
  g_autoptr (GError) error = NULL;

  if (g_str_equal (answer, "discard"))
    ali_editor_remove_layer (self->editor, g_object_get_data (dialog, "layer"), TRUE, &error);
  ali_widget_report (self, error);
}

static void
remove_layer (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "discard", _ ("_Discard and Remove"), ADW_RESPONSE_DESTRUCTIVE },
                                { NULL } };
  AliWindow *self = ALI_WINDOW (widget);
  AliLayer *layer = ali_map_get_active (self->map);
  g_autoptr (GError) error = NULL;
  GObject *dialog;

  if (layer == NULL || !ali_inspector_commit (self->inspector) ||
      ali_editor_remove_layer (self->editor, layer, FALSE, &error))
    return;
  if (ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    {
      ali_widget_report (self, error);
      return;
    }
  dialog = ali_ask (GTK_WINDOW (self), _ ("Remove Layer?"), _ ("It has edits that will be lost."), answers);
  g_object_set_data_full (dialog, "layer", g_object_ref (layer), g_object_unref);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_removal_answered), self, G_CONNECT_SWAPPED);
}

/* The question goes with its window, and has to have finished answering by then. */
static void
discard_window (gpointer data)
{
  g_autoptr (GtkWindow) window = data;

  ali_keeper_discard (ali_editor_get_keeper (ALI_WINDOW (window)->editor));
  gtk_window_destroy (window);
}

static void
on_close_answered (AliWindow *self, const char *answer)
{
  self->closing = g_str_equal (answer, "save");
  if (self->closing)
    save (GTK_WIDGET (self), NULL, NULL);
  else if (g_str_equal (answer, "discard"))
    g_idle_add_once (discard_window, g_object_ref (self));
}

gboolean
ali_window_confirm_close (GtkWindow *window)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
                                { "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliWindow *self = ALI_WINDOW (window);
  g_autoptr (GString) body = g_string_new (_ ("These layers have edits that will be lost:\n"));
  g_autoptr (GPtrArray) layers = NULL;

  self->closing = ali_map_has_layer_in (self->map, ALI_LAYER_SAVING);
  if (self->closing)
    ali_widget_tell (self, _ ("The window will close when saving is done."));
  if (self->closing || !ali_inspector_commit (self->inspector))
    return GDK_EVENT_STOP;
  layers = ali_list_unsaved_layers (self->map);
  for (guint i = layers->len; i-- > 0;)
    if (ali_vector_layer_is_kept_by_export (g_ptr_array_index (layers, i)))
      g_ptr_array_remove_index (layers, i);
  if (layers->len == 0)
    {
      ali_keeper_discard (ali_editor_get_keeper (self->editor));
      return GDK_EVENT_PROPAGATE;
    }
  for (guint i = 0; i < layers->len; i++)
    g_string_append_printf (body, "\n%s", ali_layer_get_name (g_ptr_array_index (layers, i)));
  g_signal_connect_object (ali_ask (window, _ ("Save Changes?"), body->str, answers), "response",
                           G_CALLBACK (on_close_answered), self, G_CONNECT_SWAPPED);
  return GDK_EVENT_STOP;
}

void
ali_window_install_file_actions (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "file.open", NULL, choose_files);
  gtk_widget_class_install_action (klass, "file.open-path", "ay", open_named);
  gtk_widget_class_install_action (klass, "file.open-sample", "s", open_sample);
  gtk_widget_class_install_action (klass, "file.save", NULL, save);
  gtk_widget_class_install_action (klass, "layer.export", NULL, export_layer);
  gtk_widget_class_install_action (klass, "layer.remove", NULL, remove_layer);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_o, GDK_CONTROL_MASK, "file.open", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_s, GDK_CONTROL_MASK, "file.save", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_q, GDK_CONTROL_MASK, "window.close", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);
}
