#include "map/ali-writing.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-feature-layer-private.h"

gboolean
ali_feature_layer_get_locked (AliFeatureLayer *self)
{
  return ali_feature_layer_get_filing (self)->locked;
}

void
ali_feature_layer_set_locked (AliFeatureLayer *self, gboolean locked)
{
  ali_feature_layer_get_filing (self)->locked = locked;
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STATUS);
}

gboolean
ali_feature_layer_get_snaps (AliFeatureLayer *self)
{
  return !ali_feature_layer_get_filing (self)->is_passed_over;
}

void
ali_feature_layer_set_snaps (AliFeatureLayer *self, gboolean snaps)
{
  ali_feature_layer_get_filing (self)->is_passed_over = !snaps;
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STATUS);
}

gboolean
ali_feature_layer_check_idle (AliFeatureLayer *self, GError **error)
{
  if (ali_layer_get_state (ALI_LAYER (self)) == ALI_LAYER_SAVING)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is being saved. Try again in a moment."),
                     ali_layer_get_name (ALI_LAYER (self)));
  if (ali_feature_layer_get_filing (self)->job != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is busy. Wait a moment, or stop it in the list of layers."),
                     ali_layer_get_name (ALI_LAYER (self)));
  return ali_layer_check_loaded (ALI_LAYER (self), error);
}

gboolean
ali_feature_layer_check_editable (AliFeatureLayer *self, GError **error)
{
  if (ali_layer_is_duplicate (ALI_LAYER (self)))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("“%s” is a duplicate, which shows its file as it was last saved. Edit the original."),
                     ali_layer_get_name (ALI_LAYER (self)));
  if (ali_feature_layer_get_locked (self))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is locked. Unlock it in its menu."),
                     ali_layer_get_name (ALI_LAYER (self)));
  return ali_feature_layer_check_idle (self, error);
}

gboolean
ali_layer_has_unsaved_edits (AliLayer *layer)
{
  return ALI_IS_FEATURE_LAYER (layer) &&
         ALI_FEATURE_LAYER_GET_CLASS (layer)->has_unsaved_edits (ALI_FEATURE_LAYER (layer));
}

AliBitset *
ali_feature_layer_list_unsaved (AliFeatureLayer *self)
{
  return ali_layer_has_unsaved_edits (ALI_LAYER (self)) ? ALI_FEATURE_LAYER_GET_CLASS (self)->list_unsaved (self)
                                                        : ali_bitset_new (ali_feature_layer_get_n_rows (self));
}

AliRowChange
ali_feature_layer_get_change (AliFeatureLayer *self, guint32 row)
{
  return ALI_FEATURE_LAYER_GET_CLASS (self)->get_change (self, row);
}

const char *
ali_feature_layer_get_stored_name (AliFeatureLayer *self)
{
  const char *name = ali_feature_layer_get_filing (self)->stored_name;

  return name != NULL ? name : "";
}

const char *
ali_feature_layer_get_stamp (AliFeatureLayer *self)
{
  return ali_feature_layer_get_filing (self)->stamp;
}

void
ali_feature_layer_set_stamp (AliFeatureLayer *self, const char *stamp)
{
  g_free (ali_feature_layer_get_filing (self)->stamp);
  ali_feature_layer_get_filing (self)->stamp = g_strdup (stamp);
}

gboolean
ali_feature_layer_check_writable (AliFeatureLayer *self, GError **error)
{
  return ALI_FEATURE_LAYER_GET_CLASS (self)->check_writable (self, error);
}

void
ali_feature_layer_note_export (AliFeatureLayer *self)
{
  ali_feature_layer_get_filing (self)->exported = TRUE;
}

gboolean
ali_feature_layer_is_kept_by_export (AliFeatureLayer *self)
{
  return ali_feature_layer_get_filing (self)->exported && !ali_feature_layer_check_writable (self, NULL);
}

typedef struct
{
  const AliWriteStage *stage;
  gpointer data;
  AliProgress *progress;
} Writing;

static void
free_writing (Writing *writing)
{
  if (writing->stage->free_data != NULL)
    writing->stage->free_data (writing->data);
  g_free (writing);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Writing, free_writing)

static void
write_layer (GTask *task, gpointer layer, gpointer data, GCancellable *cancellable)
{
  const Writing *writing = data;
  GError *error = NULL;

  if (writing->stage->write (layer, writing->data, writing->progress, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_written (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (Writing) writing = g_task_get_task_data (G_TASK (result));
  AliFiling *filing = ali_feature_layer_get_filing (ALI_FEATURE_LAYER (layer));
  GError *error = NULL;
  gboolean has_succeeded = g_task_propagate_boolean (G_TASK (result), &error);

  if (writing->stage->settle != NULL)
    writing->stage->settle (ALI_FEATURE_LAYER (layer), writing->data, has_succeeded);
  g_clear_pointer (&filing->written_path, g_free);
  g_clear_object (&filing->work);
  ali_layer_set_state (ALI_LAYER (layer), ALI_LAYER_READY);
  ali_layer_end_work (ALI_LAYER (layer), writing->progress, has_succeeded);
  if (has_succeeded)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
ali_feature_layer_write_async (AliFeatureLayer *self, const char *path, const AliWriteStage *stage, gpointer data,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data), worker = NULL;
  g_autoptr (Writing) writing = g_memdup2 (&(Writing){ stage, data }, sizeof (Writing));
  AliFiling *filing = ali_feature_layer_get_filing (self);
  GError *error = NULL;

  if (!ali_feature_layer_check_idle (self, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  filing->written_path = g_strdup (path);
  filing->work = g_cancellable_new ();
  writing->progress = ali_layer_begin_work (ALI_LAYER (self), filing->work);
  ali_layer_set_state (ALI_LAYER (self), ALI_LAYER_SAVING);
  worker = g_task_new (self, NULL, on_written, g_steal_pointer (&task));
  g_task_set_task_data (worker, g_steal_pointer (&writing), NULL);
  g_task_run_in_thread (worker, write_layer);
}

void
ali_feature_layer_save_async (AliFeatureLayer *self, GAsyncReadyCallback callback, gpointer user_data)
{
  GError *error = NULL;

  if (ali_feature_layer_check_idle (self, &error) && ali_feature_layer_check_writable (self, &error))
    ALI_FEATURE_LAYER_GET_CLASS (self)->save_async (self, callback, user_data);
  else
    g_task_report_error (self, callback, user_data, NULL, error);
}

gboolean
ali_feature_layer_write_finish (AliFeatureLayer *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

const char *
ali_feature_layer_get_written_path (AliFeatureLayer *self)
{
  return ali_feature_layer_get_filing (self)->written_path;
}

void
ali_feature_layer_cancel_work (AliFeatureLayer *self)
{
  g_cancellable_cancel (ali_feature_layer_get_filing (self)->work);
}
