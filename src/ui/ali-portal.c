#include "ui/ali-portal.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-paths.h"

/* The dialogs are modal, so a window has one of these at a time. */
typedef struct
{
  GListStore *files;
  AliFilesFunc func;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  g_object_unref (request->files);
  g_free (request);
}

/* Another folder may hold another file of the same name. A file that is yet to be written has nothing to compare. */
static gboolean
is_same_file (GFile *lone, GFile *file)
{
  GStatBuf wanted, found;

  return g_stat (g_file_peek_path (lone), &wanted) != 0 ||
         (g_file_peek_path (file) != NULL && g_stat (g_file_peek_path (file), &found) == 0 &&
          found.st_size == wanted.st_size && found.st_mtime == wanted.st_mtime);
}

static void ask_for_folder (GtkWindow *parent, GListStore *files, AliFilesFunc func);

static void
on_folder_chosen (GtkWindow *parent, GListModel *folders)
{
  const Request *request = g_object_get_data (G_OBJECT (parent), "ali-portal-request");
  g_autoptr (GFile) folder = g_list_model_get_item (folders, 0);
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (request->files)); i++)
    {
      g_autoptr (GFile) lone = g_list_model_get_item (G_LIST_MODEL (request->files), i);
      g_autofree char *name = g_file_get_basename (lone);
      g_autoptr (GFile) file = g_file_get_child (folder, name);

      if (!is_same_file (lone, file))
        {
          ask_for_folder (parent, request->files, request->func);
          return;
        }
      g_list_store_append (files, file);
    }
  request->func (parent, G_LIST_MODEL (files));
}

static void
on_answered (GtkWindow *parent, const char *answer)
{
  if (g_str_equal (answer, "choose"))
    ali_choose_files (parent, ALI_CHOOSE_FOLDER, _ ("Choose the File’s Folder"), NULL, on_folder_chosen);
}

static void
ask_for_folder (GtkWindow *parent, GListStore *files, AliFilesFunc func)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "choose", _ ("Choose _Folder…"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autoptr (GFile) first = g_list_model_get_item (G_LIST_MODEL (files), 0);
  g_autofree char *name = g_filename_display_basename (g_file_peek_path (first));
  g_autofree char *body = g_strdup_printf (
      _ ("Alidade can see “%s”, but not the files beside it. It needs those to read all of the data, and to save safely."),
      name);

  g_object_set_data_full (G_OBJECT (parent), "ali-portal-request",
                          g_memdup2 (&(Request){ g_object_ref (files), func }, sizeof (Request)), free_request);
  g_signal_connect_object (ali_ask (parent, _ ("Allow Access to the Folder?"), body, answers), "response",
                           G_CALLBACK (on_answered), parent, G_CONNECT_SWAPPED);
}

void
ali_reach_through_folder (GtkWindow *parent, GListModel *files, AliFilesFunc func)
{
  g_autoptr (GListStore) lone = g_list_store_new (G_TYPE_FILE), others = g_list_store_new (G_TYPE_FILE);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      g_list_store_append (
          g_file_peek_path (file) != NULL && ali_is_lone_document (g_file_peek_path (file)) ? lone : others, file);
    }
  if (g_list_model_get_n_items (G_LIST_MODEL (others)) > 0)
    func (parent, G_LIST_MODEL (others));
  if (g_list_model_get_n_items (G_LIST_MODEL (lone)) > 0)
    ask_for_folder (parent, lone, func);
}
