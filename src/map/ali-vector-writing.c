#include "map/ali-vector-writing.h"

#include "map/ali-vector-layer-private.h"

const char *
ali_vector_layer_get_stored_name (AliVectorLayer *self)
{
  return self->stored_name;
}

const char *
ali_vector_layer_get_stamp (AliVectorLayer *self)
{
  return self->stamp;
}

void
ali_vector_layer_set_stamp (AliVectorLayer *self, const char *stamp)
{
  g_free (self->stamp);
  self->stamp = g_strdup (stamp);
}

gboolean
ali_vector_layer_check_writable (AliVectorLayer *self, GError **error)
{
  return ALI_VECTOR_SOURCE_GET_IFACE (self->source)->check_writable (self->source, error);
}

void
ali_vector_layer_note_export (AliVectorLayer *self)
{
  self->exported = TRUE;
}

gboolean
ali_vector_layer_is_kept_by_export (AliVectorLayer *self)
{
  return self->exported && !ali_vector_layer_check_writable (self, NULL);
}

AliVectorContent
ali_vector_layer_get_content (AliVectorLayer *self)
{
  return (AliVectorContent){ ali_layer_get_name (ALI_LAYER (self)),
                             ali_layer_get_crs (ALI_LAYER (self)),
                             self->store,
                             ali_feature_layer_get_table (ALI_FEATURE_LAYER (self)),
                             self->unsaved,
                             ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)),
                             &self->type,
                             ali_layer_get_path (ALI_LAYER (self)) == NULL };
}

typedef struct
{
  AliVectorContent content; /* with a name of its own, since the layer's may change */
  AliWriteFunc func;        /* NULL for a save */
  gpointer data;
  GArray *amendments;
  AliNewHome home;
} Writing;

static void
free_writing (gpointer data)
{
  Writing *writing = data;

  g_free ((char *) writing->content.name);
  g_array_unref (writing->amendments);
  g_clear_object (&writing->home.source);
  g_free (writing->home.name);
  g_free (writing->home.stamp);
  g_free (writing);
}

static void
write_content (GTask *task, gpointer layer, gpointer data, GCancellable *cancellable)
{
  AliVectorSource *source = ALI_VECTOR_LAYER (layer)->source;
  Writing *writing = data;
  GError *error = NULL;

  if (writing->func != NULL
          ? writing->func (&writing->content, writing->data, writing->amendments, &writing->home, &error)
          : ALI_VECTOR_SOURCE_GET_IFACE (source)->save (source, &writing->content, writing->amendments, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
amend (AliVectorLayer *self, const GArray *amendments)
{
  AliChange change = ALI_CHANGE_NONE;

  for (guint i = 0; i < amendments->len; i++)
    {
      const AliAmendment *amendment = &g_array_index (amendments, AliAmendment, i);

      if (amendment->column == NULL)
        ali_geometry_store_set_fid (self->store, amendment->row, amendment->value.as.integer);
      else
        ali_column_set (amendment->column, amendment->row, amendment->value);
      change = ali_change_merge (
          change, ali_feature_layer_describe (ALI_FEATURE_LAYER (self), ALI_CHANGED_CELLS, &amendment->row, 1));
    }
  if (amendments->len > 0)
    ali_feature_layer_follow_cells (ALI_FEATURE_LAYER (self), change);
}

static void
move_home (AliVectorLayer *self, AliNewHome *home, const char *path)
{
  ali_vector_layer_set_source (self, home->source);
  ali_vector_layer_set_stamp (self, home->stamp);
  ali_layer_set_path (ALI_LAYER (self), path);
  g_free (self->stored_name);
  self->stored_name = g_steal_pointer (&home->name);
  self->type.barred = 0;
}

static void
on_written (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);
  Writing *writing = g_task_get_task_data (G_TASK (result));
  g_autofree char *path = NULL;
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error) && (writing->func == NULL || writing->home.source != NULL))
    {
      ali_unsaved_free (self->unsaved);
      self->unsaved = ali_unsaved_new (writing->content.table, ali_geometry_store_get_count (self->store));
      amend (self, writing->amendments);
    }
  path = g_steal_pointer (&self->written_path);
  if (error == NULL && writing->home.source != NULL)
    move_home (self, &writing->home, path);
  g_clear_object (&self->writing);
  ali_layer_set_state (ALI_LAYER (self), ALI_LAYER_READY);
  ali_layer_end_work (ALI_LAYER (self), writing->content.progress, error == NULL);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
ali_vector_layer_write_async (AliVectorLayer *self, const char *path, AliWriteFunc func, gpointer data,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data), worker = NULL;
  GError *error = NULL;
  Writing *writing;

  if (!ali_vector_layer_check_idle (self, &error) || (func == NULL && !ali_vector_layer_check_writable (self, &error)))
    {
      g_task_return_error (task, error);
      return;
    }
  self->written_path = g_strdup (path);
  self->writing = g_cancellable_new ();
  writing = g_new (Writing, 1);
  *writing = (Writing){ ali_vector_layer_get_content (self), func, data, ali_amendments_new () };
  writing->content.name = g_strdup (writing->content.name);
  writing->content.progress = ali_layer_begin_work (ALI_LAYER (self), self->writing);
  ali_layer_set_state (ALI_LAYER (self), ALI_LAYER_SAVING);
  worker = g_task_new (self, NULL, on_written, g_steal_pointer (&task));
  g_task_set_task_data (worker, writing, free_writing);
  g_task_run_in_thread (worker, write_content);
}

void
ali_vector_layer_save_async (AliVectorLayer *self, GAsyncReadyCallback callback, gpointer user_data)
{
  ali_vector_layer_write_async (self, ali_layer_get_path (ALI_LAYER (self)), NULL, NULL, callback, user_data);
}

gboolean
ali_vector_layer_write_finish (AliVectorLayer *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

const char *
ali_vector_layer_get_written_path (AliVectorLayer *self)
{
  return self->written_path;
}

void
ali_vector_layer_cancel_writing (AliVectorLayer *self)
{
  g_cancellable_cancel (self->writing);
}
