#include "map/ali-cloud-writing.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-writing.h"

AliCloudContent
ali_cloud_layer_get_content (AliCloudLayer *self)
{
  return (AliCloudContent){ ali_cloud_layer_get_cloud (self), ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)),
                            ali_cloud_layer_get_unsaved (self)->toggled };
}

static gboolean
has_unsaved_edits (AliFeatureLayer *layer)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer));

  return unsaved != NULL && unsaved->changed->count > 0;
}

static AliBitset *
list_unsaved (AliFeatureLayer *layer)
{
  return ali_cloud_unsaved_get_rows (ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer)));
}

static void
name_tile (const AliCloud *cloud, const AliCloudFile *file, GError **error)
{
  g_autofree char *name = g_filename_display_basename (file->path);

  if (ali_cloud_count_files (cloud) > 1)
    g_prefix_error (error, "%s: ", name);
}

/* A tile that cannot be written is in the way only once it has been edited. */
static gboolean
check_writable (AliFeatureLayer *layer, GError **error)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer));
  const AliCloudFile *file = NULL;

  if (unsaved == NULL)
    return TRUE;
  ALI_BITSET_FOREACH (index, unsaved->changed)
    {
      const AliCloudSourceInterface *source;

      if (file == ali_cloud_unsaved_block (unsaved, index).file)
        continue;
      file = ali_cloud_unsaved_block (unsaved, index).file;
      source = ALI_CLOUD_SOURCE_GET_IFACE (file->source);
      if (source->save != NULL && source->can_save (file->source))
        continue;
      g_set_error_literal (
          error, ALI_ERROR, ALI_ERROR_UNFIT,
          _ ("Only a plain LAS or LAZ file can be saved in place. Export the layer to keep your edits."));
      name_tile (unsaved->cloud, file, error);
      return FALSE;
    }
  return TRUE;
}

/* Counts the files that are done in *@data. */
static gboolean
save_files (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer));
  AliCloudContent content = ali_cloud_layer_get_content (ALI_CLOUD_LAYER (layer));
  g_autoptr (AliBitset) changed = ali_bitset_new (ali_cloud_count_files (content.cloud));
  double total = 0, done = 0;
  guint *n_done = data;

  content.progress = progress;
  for (guint i = 0; i < changed->size; i++)
    ali_bitset_put (changed, i, ali_cloud_unsaved_has_file (unsaved, ali_cloud_get_file (content.cloud, i)));
  ALI_BITSET_FOREACH (i, changed)
    total += ali_cloud_get_file (content.cloud, i)->n_rows;
  for (*n_done = ali_bitset_next (changed, 0); *n_done < changed->size;
       *n_done = ali_bitset_next (changed, *n_done + 1))
    {
      const AliCloudFile *file = ali_cloud_get_file (content.cloud, *n_done);

      ali_progress_set_part (progress, done / total, (done + file->n_rows) / total);
      done += file->n_rows;
      if (!ALI_CLOUD_SOURCE_GET_IFACE (file->source)->save (file, &content, error))
        {
          name_tile (content.cloud, file, error);
          return FALSE;
        }
    }
  return TRUE;
}

/* The tiles before one that has failed are saved all the same. */
static void
settle (AliFeatureLayer *layer, gpointer n_done, gboolean has_succeeded)
{
  ali_cloud_layer_note_save (ALI_CLOUD_LAYER (layer), *(guint *) n_done);
}

static void
save_async (AliFeatureLayer *layer, GAsyncReadyCallback callback, gpointer user_data)
{
  static const AliWriteStage stage = { save_files, settle, g_free };

  ali_feature_layer_write_async (layer, ali_layer_get_path (ALI_LAYER (layer)), &stage, g_new0 (guint, 1), callback,
                                 user_data);
}

static AliRowChange
get_change (AliFeatureLayer *layer, guint32 row)
{
  if (!ali_bitset_has (ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer))->toggled, row))
    return ALI_ROW_CHANGED;
  return ali_bitset_has (ali_feature_layer_get_present (layer), row) ? ALI_ROW_ADDED : ALI_ROW_DELETED;
}

void
ali_cloud_layer_class_add_writing (AliFeatureLayerClass *klass)
{
  klass->has_unsaved_edits = has_unsaved_edits;
  klass->list_unsaved = list_unsaved;
  klass->get_change = get_change;
  klass->check_writable = check_writable;
  klass->save_async = save_async;
}
