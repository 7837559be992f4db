/* Opening, reloading and removing layers. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "app/ali-reloader.h"
#include "app/ali-style-loader.h"
#include "base/ali-error.h"
#include "base/ali-paths.h"
#include "io/ali-sheet-text.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-stand-in.h"
#include "ui/ali-import-dialog.h"
#include "ui/ali-portal.h"
#include "ui/ali-sample.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-welcome.h"
#include "ui/ali-widget.h"

typedef struct
{
  AliWindow *window;
  char *path;
} Opening;

static void open_request (GtkWindow *window, const AliOpenRequest *request);

static void
on_opened (GObject *opener, GAsyncResult *result, gpointer data)
{
  g_autofree Opening *opening = data;
  g_autoptr (AliWindow) self = opening->window;
  g_autofree char *path = opening->path;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) layers = ali_opener_open_finish (ALI_OPENER (opener), result, &error);

  if (layers != NULL)
    ali_welcome_remember (ali_layer_get_path (g_ptr_array_index (layers, 0)));
  else if (g_error_matches (error, ALI_ERROR, ALI_ERROR_AMBIGUOUS) && gtk_widget_get_visible (GTK_WIDGET (self)))
    ali_ask_how_to_import (GTK_WINDOW (self), path, open_request);
  else
    ali_widget_report (self, error);
}

static void
open_request (GtkWindow *window, const AliOpenRequest *request)
{
  AliWindow *self = ALI_WINDOW (window);

  ali_opener_open_async (ali_editor_get_opener (self->editor), request, ALI_STACK_BY_KIND, on_opened,
                         g_memdup2 (&(Opening){ g_object_ref (self), g_strdup (request->path) }, sizeof (Opening)));
}

static gboolean
is_read_from (AliLayer *layer, const char *path)
{
  const AliCloud *cloud = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)) : NULL;

  for (guint i = 0; cloud != NULL && i < ali_cloud_count_files (cloud); i++)
    if (g_str_equal (ali_cloud_get_file (cloud, i)->path, path))
      return TRUE;
  return g_strcmp0 (ali_layer_get_path (layer), path) == 0 && ali_layer_get_absence (layer) == NULL;
}

/* A second copy would cover the first, and its edits. */
static gboolean
tell_if_open (AliWindow *self, const char *path)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (is_read_from (ali_map_get_layer (self->map, i), path))
      {
        ali_map_set_active (self->map, ali_map_get_layer (self->map, i));
        ali_widget_tell (self, _ ("“%s” is open already."), ali_layer_get_name (ali_map_get_layer (self->map, i)));
        return TRUE;
      }
  return FALSE;
}

static void
on_style_loaded (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;

  ali_load_style_finish (result, &error);
  ali_widget_report (self, error);
}

static void
load_style (AliWindow *self, const char *path)
{
  AliLayer *layer = ali_map_get_active (self->map);

  if (ALI_IS_VECTOR_LAYER (layer))
    ali_load_style_async (ALI_VECTOR_LAYER (layer), path, on_style_loaded, g_object_ref (self));
  else
    ali_widget_tell (self, _ ("Choose the vector layer that the style is for first."));
}

static void
on_style_chosen (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (file != NULL && g_file_peek_path (file) != NULL)
    load_style (ALI_WINDOW (window), g_file_peek_path (file));
}

static void
choose_style (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_choose_files (GTK_WINDOW (widget), ALI_CHOOSE_FILES, _ ("Load a QGIS Style"), NULL, on_style_chosen);
}

static void
open_path (AliWindow *self, const char *path, GStrv tiles)
{
  if (ali_is_project (path))
    ali_window_open_project (self, path, NULL);
  else if (ali_path_has_ending (path, ".qml"))
    load_style (self, path);
  else if (!tell_if_open (self, path))
    open_request (GTK_WINDOW (self), &(AliOpenRequest){ path, .tiles = tiles });
}

/* A project comes first, since it takes the place of all that is open. Returns whether there is one. */
static gboolean
open_project_among (AliWindow *self, GListModel *files)
{
  g_autoptr (GListStore) others = g_list_store_new (G_TYPE_FILE);
  g_autofree char *project = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) == NULL || !ali_is_project (g_file_peek_path (file)))
        g_list_store_append (others, file);
      else if (project == NULL)
        project = g_file_get_path (file);
      else
        ali_widget_tell (self, _ ("Only one project can be open at a time."));
    }
  if (project != NULL)
    ali_window_open_project (self, project, G_LIST_MODEL (others));
  return project != NULL;
}

static void
open_reachable (GtkWindow *window, GListModel *files)
{
  AliWindow *self = ALI_WINDOW (window);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) tiles = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  if (open_project_among (self, files))
    return;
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
    if (!ali_is_tile (g_ptr_array_index (paths, i)) && !ali_is_sidecar (g_ptr_array_index (paths, i), paths))
      open_path (self, g_ptr_array_index (paths, i), NULL);
    else if (ali_is_tile (g_ptr_array_index (paths, i)) && !tell_if_open (self, g_ptr_array_index (paths, i)))
      g_ptr_array_add (tiles, g_ptr_array_index (paths, i));
  if (tiles->len > 0)
    open_path (self, tiles->pdata[0], tiles->len > 1 ? (GStrv) tiles->pdata : NULL);
}

void
ali_window_open (AliWindow *self, GListModel *files)
{
  ali_reach_through_folder (GTK_WINDOW (self), files, open_reachable);
}

static void
choose_files (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_choose_files (GTK_WINDOW (widget), ALI_CHOOSE_FILES, _ ("Open Layers or a Project"), NULL,
                    (AliFilesFunc) ali_window_open);
}

static void
import_reachable (GtkWindow *window, GListModel *files)
{
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) != NULL && ali_path_get_table_file (g_file_peek_path (file)) != ALI_TABLE_FILE_NONE)
        ali_ask_how_to_import (window, g_file_peek_path (file), open_request);
      else
        ali_widget_tell (window, _ ("A table is a CSV, TSV, TXT, XLSX or ODS file on this computer."));
    }
}

static void
on_table_chosen (GtkWindow *window, GListModel *files)
{
  ali_reach_through_folder (window, files, import_reachable);
}

static void
choose_table (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_choose_files (GTK_WINDOW (widget), ALI_CHOOSE_FILES, _ ("Import Table"), NULL, on_table_chosen);
}

static void
open_named (GtkWidget *widget, const char *action, GVariant *path)
{
  open_path (ALI_WINDOW (widget), g_variant_get_bytestring (path), NULL);
}

static void
open_sample (GtkWidget *widget, const char *action, GVariant *name)
{
  ali_sample_open (g_variant_get_string (name, NULL), ALI_WINDOW (widget)->editor, GTK_WINDOW (widget));
}

gboolean
ali_window_commit_typing (AliWindow *self)
{
  return ali_inspector_commit (self->inspector) && ali_vertex_panel_commit (self->vertex_panel) &&
         ali_grid_commit (ali_table_pane_get_grid (self->table));
}

static void
on_reloaded (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;

  if (ali_reload_finish (result, &error))
    ali_widget_tell (self, _ ("Reloaded"));
  ali_widget_report (self, error);
}

static void
give_up_layer (AliWindow *self, AliLayer *layer, gboolean reloads, gboolean discard)
{
  g_autoptr (GError) error = NULL;

  if (reloads)
    ali_reload_async (self->editor, layer, discard, on_reloaded, g_object_ref (self));
  else
    ali_editor_remove_layer (self->editor, layer, discard, &error);
  ali_widget_report (self, error);
}

static void
on_discarding_answered (AliWindow *self, const char *answer, GObject *dialog)
{
  if (!g_str_equal (answer, "cancel"))
    give_up_layer (self, g_object_get_data (dialog, "layer"), g_str_equal (answer, "reload"), TRUE);
}

static void
remove_or_reload (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gboolean reloads = g_str_equal (action, "layer.reload");
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { reloads ? "reload" : "remove",
                                  reloads ? _ ("_Discard and Reload") : _ ("_Discard and Remove"),
                                  ADW_RESPONSE_DESTRUCTIVE },
                                { NULL } };
  AliWindow *self = ALI_WINDOW (widget);
  AliLayer *layer = ali_map_get_active (self->map);
  GObject *dialog;

  if (layer == NULL || !ali_window_commit_typing (self))
    return;
  if (!ali_layer_has_unsaved_edits (layer) || ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    {
      give_up_layer (self, layer, reloads, FALSE);
      return;
    }
  dialog = ali_ask (GTK_WINDOW (self), reloads ? _ ("Reload Layer?") : _ ("Remove Layer?"),
                    _ ("It has edits that will be lost."), answers);
  g_object_set_data_full (dialog, "layer", g_object_ref (layer), g_object_unref);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_discarding_answered), self, G_CONNECT_SWAPPED);
}

void
ali_window_install_file_actions (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "file.open", NULL, choose_files);
  gtk_widget_class_install_action (klass, "file.open-path", "ay", open_named);
  gtk_widget_class_install_action (klass, "file.open-sample", "s", open_sample);
  gtk_widget_class_install_action (klass, "file.import", NULL, choose_table);
  gtk_widget_class_install_action (klass, "layer.load-style", NULL, choose_style);
  gtk_widget_class_install_action (klass, "layer.reload", NULL, remove_or_reload);
  gtk_widget_class_install_action (klass, "layer.remove", NULL, remove_or_reload);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_F5, 0, "layer.reload", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_o, GDK_CONTROL_MASK, "file.open", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_q, GDK_CONTROL_MASK, "window.close", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);
}
