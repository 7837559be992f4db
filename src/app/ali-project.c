#include "app/ali-project.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "app/ali-restorer.h"
#include "app/ali-saver.h"
#include "base/ali-error.h"
#include "base/ali-task.h"
#include "map/ali-look.h"
#include "map/ali-placement.h"
#include "map/ali-stand-in.h"

struct _AliProject
{
  GObject parent_instance;

  AliEditor *editor;
  AliMap *map;
  char *path, *checksum;
  char *saved;   /* what counts as a change, as the file has it */
  guint n_saves; /* that are under way or waiting */
  gboolean is_writing;
};

G_DEFINE_FINAL_TYPE (AliProject, ali_project, G_TYPE_OBJECT)

static guint changed_signal;

/* An opening or a save on its way. */
typedef struct
{
  AliEditor *editor; /* held, since the project does not */
  char *path, *saved;
  gboolean forces;
  AliProjectFile *file;
} Errand;

static void
ali_project_finalize (GObject *object)
{
  AliProject *self = ALI_PROJECT (object);

  g_free (self->path);
  g_free (self->checksum);
  g_free (self->saved);
  G_OBJECT_CLASS (ali_project_parent_class)->finalize (object);
}

static void
ali_project_class_init (AliProjectClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_project_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_PROJECT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_project_init (AliProject *self)
{
}

AliProject *
ali_project_new (AliEditor *editor)
{
  AliProject *self = g_object_new (ALI_TYPE_PROJECT, NULL);

  self->editor = editor;
  self->map = ali_editor_get_map (editor);
  return self;
}

const char *
ali_project_get_path (AliProject *self)
{
  return self->path;
}

char *
ali_project_dup_name (AliProject *self)
{
  char *name = self->path != NULL ? g_filename_display_basename (self->path) : NULL;

  if (name != NULL && ali_is_project (name) && strrchr (name, '.') != name)
    *strrchr (name, '.') = '\0';
  return name;
}

static void
add_layer (AliProjectFile *file, AliLayer *layer)
{
  AliProjectLayer entry = { g_strdup (ali_layer_get_name (layer)),
                            g_strdup (ali_layer_get_source_name (layer)),
                            ali_layer_get_source_kind (layer),
                            ali_open_request_copy (ali_layer_get_request (layer)),
                            ali_layer_get_group (layer) != NULL ? file->groups->len : 0,
                            ali_layer_is_switched_on (layer),
                            ali_layer_is_duplicate (layer),
                            ali_layer_get_opacity (layer),
                            ali_layer_dup_look (layer) };

  g_array_append_val (file->layers, entry);
}

/* Unless @is_whole, it leaves out what does not count as a change. */
static AliProjectFile *
describe (AliProject *self, gboolean is_whole)
{
  const GArray *bookmarks = ali_navigator_get_bookmarks (ali_editor_get_navigator (self->editor));
  AliProjectFile *file = ali_project_file_new ();
  const AliGroup *above = NULL;

  file->crs = ali_map_get_crs (self->map) != NULL ? ali_crs_ref (ali_map_get_crs (self->map)) : NULL;
  if (is_whole && ali_map_has_view (self->map))
    file->view = ali_map_get_view (self->map);
  for (guint i = 0; i < bookmarks->len; i++)
    {
      const AliBookmark *bookmark = &g_array_index (bookmarks, AliBookmark, i);

      g_array_append_vals (file->bookmarks,
                           &(AliBookmark){ g_strdup (bookmark->name), ali_view_copy (&bookmark->view) }, 1);
    }
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);
      AliGroup *group = ali_layer_get_group (layer);

      if (ali_layer_get_request (layer) == NULL)
        continue;
      if (group != NULL && group != above)
        g_array_append_vals (file->groups,
                             &(AliProjectGroup){ g_strdup (ali_group_get_name (group)), ali_group_get_visible (group),
                                                 is_whole && ali_group_get_collapsed (group) },
                             1);
      above = group;
      if (is_whole && layer == ali_map_get_active (self->map))
        file->active = file->layers->len;
      add_layer (file, layer);
    }
  return file;
}

static char *
spell_state (AliProject *self)
{
  g_autoptr (AliProjectFile) file = describe (self, FALSE);

  return ali_project_file_spell (file, NULL);
}

static gboolean
is_arranged (AliProject *self)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);

      if (ali_layer_get_group (layer) != NULL || ali_layer_is_duplicate (layer) || ali_layer_is_restyled (layer) ||
          ali_navigator_get_bookmarks (ali_editor_get_navigator (self->editor))->len > 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
ali_project_has_changed (AliProject *self)
{
  g_autofree char *state = self->path != NULL ? spell_state (self) : NULL;

  return state != NULL ? !g_str_equal (state, self->saved) : is_arranged (self);
}

gboolean
ali_project_is_saving (AliProject *self)
{
  return self->n_saves > 0;
}

gboolean
ali_project_is_loading (AliProject *self)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_layer_awaits_look (ali_map_get_layer (self->map, i)))
      return TRUE;
  return FALSE;
}

static void
remember (AliProject *self, const char *path, const char *checksum, const char *saved)
{
  g_free (self->path);
  g_free (self->checksum);
  g_free (self->saved);
  self->path = g_strdup (path);
  self->checksum = g_strdup (checksum);
  self->saved = g_strdup (saved);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ali_project_close (AliProject *self, gboolean discard, GError **error)
{
  g_autoptr (GPtrArray) at_risk = ali_list_layers_at_risk (self->map);

  if (self->n_saves > 0 || ali_map_has_layer_in (self->map, ALI_LAYER_SAVING))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A save is under way. Try again in a moment."));
  if (!discard && at_risk->len > 0)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has unsaved edits. Save or discard them first."),
                     ali_layer_get_name (g_ptr_array_index (at_risk, 0)));
  if (!discard && self->path != NULL && ali_project_has_changed (self))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The open project has changed. Save or discard that first."));
  ali_selector_clear (ali_editor_get_selector (self->editor));
  ali_history_clear (ali_editor_get_history (self->editor));
  while (ali_map_count_layers (self->map) > 0)
    ali_editor_remove_layer (self->editor, ali_map_get_layer (self->map, 0), TRUE, NULL);
  ali_map_reset (self->map);
  ali_navigator_reset (ali_editor_get_navigator (self->editor), ali_bookmark_array_new ());
  remember (self, NULL, NULL, NULL);
  return TRUE;
}

static void
free_errand (gpointer data)
{
  g_autofree Errand *errand = data;

  g_free (errand->path);
  g_free (errand->saved);
  g_clear_pointer (&errand->file, ali_project_file_free);
  g_object_unref (errand->editor);
}

static GTask *
errand_new (AliProject *self, const char *path, gboolean forces, GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);
  Errand errand = { g_object_ref (self->editor), g_canonicalize_filename (path, NULL), .forces = forces };

  g_task_set_task_data (task, g_memdup2 (&errand, sizeof errand), free_errand);
  return task;
}

static void
run_in_thread (GTask *task, GTaskThreadFunc work, GAsyncReadyCallback callback)
{
  g_autoptr (GTask) working = g_task_new (g_task_get_source_object (task), NULL, callback, task);

  g_task_set_task_data (working, g_task_get_task_data (task), NULL);
  g_task_run_in_thread (working, work);
}

static AliLayer *
stand_in_new (const AliProjectLayer *entry, const GPtrArray *groups)
{
  AliLayer *layer =
      ali_stand_in_new (&(AliLayerInfo){ entry->stored_name, entry->request->path, NULL, ALI_BOX_EMPTY }, entry->kind);

  ali_layer_keep_request (layer, entry->request);
  ali_layer_set_name (layer, entry->name, NULL);
  ali_layer_set_group (layer, entry->group > 0 ? g_ptr_array_index (groups, entry->group - 1) : NULL);
  ali_layer_set_visible (layer, entry->visible);
  ali_layer_set_opacity (layer, entry->opacity);
  ali_layer_set_duplicate (layer, entry->is_duplicate);
  ali_layer_give_look (layer, entry->look);
  return layer;
}

/* On an empty map. Returns the stand-ins. */
static GPtrArray *
lay_out (AliProject *self, const AliProjectFile *file)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (g_object_unref);
  GPtrArray *layers = g_ptr_array_new_with_free_func (g_object_unref);

  if (file->crs != NULL)
    ali_map_set_crs (self->map, file->crs, NULL);
  ali_navigator_reset (ali_editor_get_navigator (self->editor), g_array_ref (file->bookmarks));
  if (file->view.span.x > 0)
    ali_map_set_view (self->map, &file->view, NULL);
  for (guint i = 0; i < file->groups->len; i++)
    {
      const AliProjectGroup *entry = &g_array_index (file->groups, AliProjectGroup, i);

      g_ptr_array_add (groups, ali_group_new (entry->name, NULL));
      ali_group_set_visible (groups->pdata[i], entry->visible);
      ali_group_set_collapsed (groups->pdata[i], entry->collapsed);
    }
  for (guint i = 0; i < file->layers->len; i++)
    {
      g_ptr_array_add (layers, stand_in_new (&g_array_index (file->layers, AliProjectLayer, i), groups));
      ali_map_insert_layer (self->map, layers->pdata[i], i);
    }
  if (file->active < layers->len)
    ali_map_set_active (self->map, layers->pdata[file->active]);
  return layers;
}

static void
on_restored (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliMap *map = ali_editor_get_map (ALI_EDITOR (editor));
  AliLayer *missing = NULL;
  AliBox box = ALI_BOX_EMPTY;
  guint n_missing = 0;

  for (guint i = ali_map_count_layers (map); i-- > 0;)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      box = ali_box_union (box, ali_layer_get_bounds (layer, NULL));
      if (ali_layer_awaits_consent (layer))
        continue;
      n_missing += ali_layer_get_absence (layer) != NULL;
      missing = ali_layer_get_absence (layer) != NULL ? layer : missing;
    }
  if (!ali_map_has_view (map))
    ali_map_show (map, NULL, box);
  if (n_missing == 1)
    ali_layer_warn (missing, _ ("The layer “%s” could not be read. %s"), ali_layer_get_name (missing),
                    ali_layer_get_absence (missing));
  else if (n_missing > 1)
    ali_layer_warn (missing,
                    ngettext ("%u layer could not be read, beginning with “%s”. %s",
                              "%u layers could not be read, beginning with “%s”. %s", n_missing),
                    n_missing, ali_layer_get_name (missing), ali_layer_get_absence (missing));
  ali_task_conclude (task, NULL);
}

static void
read_file (GTask *reading, gpointer self, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;

  errand->file = ali_project_file_read (errand->path, &error);
  ali_task_conclude (reading, error);
}

static void
on_read (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliProject *self = ALI_PROJECT (object);
  const Errand *errand = g_task_get_task_data (task);
  g_autofree char *name = g_filename_display_basename (errand->path), *state = NULL;
  g_autoptr (GPtrArray) stand_ins = NULL;
  GError *error = NULL;

  if (!ali_project_finish (result, &error) || !ali_project_close (self, errand->forces, &error))
    {
      g_prefix_error (&error, _ ("“%s” could not be opened. "), name);
      ali_task_conclude (task, error);
      return;
    }
  stand_ins = lay_out (self, errand->file);
  state = spell_state (self);
  remember (self, errand->path, errand->file->checksum, state);
  ali_restore_async (self->editor, stand_ins, NULL, on_restored, g_steal_pointer (&task));
}

void
ali_project_open_async (AliProject *self, const char *path, gboolean discard, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  run_in_thread (errand_new (self, path, discard, callback, user_data), read_file, on_read);
}

static void
write_file (GTask *writing, gpointer self, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;

  if (!ali_is_project (errand->path))
    g_set_error (&error, ALI_ERROR, ALI_ERROR_INVALID, _ ("The name of a project has to end in %s."),
                 ALI_PROJECT_ENDING);
  else if (errand->file->layers->len > ALI_PROJECT_MAX_LAYERS)
    g_set_error (&error, ALI_ERROR, ALI_ERROR_REFUSED, _ ("A project holds at most %u layers."),
                 ALI_PROJECT_MAX_LAYERS);
  else
    ali_project_file_write (errand->file, errand->path, errand->forces, &error);
  ali_task_conclude (writing, error);
}

static void
on_written (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliProject *self = ALI_PROJECT (object);
  const Errand *errand = g_task_get_task_data (task);
  g_autofree char *name = g_filename_display_basename (errand->path);
  GError *error = NULL;

  self->is_writing = FALSE;
  self->n_saves--;
  if (ali_project_finish (result, &error))
    remember (self, errand->path, errand->file->checksum, errand->saved);
  g_prefix_error (&error, _ ("“%s” was not saved. "), name);
  for (guint i = 0; error == NULL && i < ali_map_count_layers (self->map); i++)
    if (ali_layer_get_request (ali_map_get_layer (self->map, i)) == NULL)
      ali_layer_warn (ali_map_get_layer (self->map, i), _ ("“%s” is in no file, so the project leaves it out."),
                      ali_layer_get_name (ali_map_get_layer (self->map, i)));
  ali_task_conclude (task, error);
}

static void
begin_writing (gpointer task)
{
  AliProject *self = g_task_get_source_object (task);
  Errand *errand = g_task_get_task_data (task);

  if (self->is_writing)
    {
      g_timeout_add_once (ALI_BUSY_RETRY_MS, begin_writing, task);
      return;
    }
  self->is_writing = TRUE;
  errand->file = describe (self, TRUE);
  errand->file->checksum = g_strcmp0 (errand->path, self->path) == 0 ? g_strdup (self->checksum) : NULL;
  errand->saved = spell_state (self);
  run_in_thread (task, write_file, on_written);
}

void
ali_project_save_async (AliProject *self, const char *path, gboolean replaces, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  if (path == NULL && self->path == NULL)
    {
      g_task_report_new_error (self, callback, user_data, NULL, ALI_ERROR, ALI_ERROR_REFUSED,
                               _ ("The project has no file yet. Name one."));
      return;
    }
  self->n_saves++;
  begin_writing (errand_new (self, path != NULL ? path : self->path, replaces, callback, user_data));
}

gboolean
ali_project_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
