#include "map/ali-vector-writing.h"

#include "map/ali-vector-layer-private.h"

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

static gboolean
write_content (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  AliVectorSource *source = ALI_VECTOR_LAYER (layer)->source;
  Writing *writing = data;

  writing->content.progress = progress;
  return writing->func != NULL
             ? writing->func (&writing->content, writing->data, writing->amendments, &writing->home, error)
             : ALI_VECTOR_SOURCE_GET_IFACE (source)->save (source, &writing->content, writing->amendments, error);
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
move_home (AliVectorLayer *self, AliNewHome *home)
{
  AliFiling *filing = ali_feature_layer_get_filing (ALI_FEATURE_LAYER (self));

  ali_vector_layer_set_source (self, home->source);
  ali_feature_layer_set_stamp (ALI_FEATURE_LAYER (self), home->stamp);
  ali_layer_set_path (ALI_LAYER (self), filing->written_path);
  g_free (filing->stored_name);
  filing->stored_name = g_steal_pointer (&home->name);
  self->type.barred = 0;
}

static void
settle (AliFeatureLayer *layer, gpointer data, gboolean has_succeeded)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);
  Writing *writing = data;

  if (!has_succeeded || (writing->func != NULL && writing->home.source == NULL))
    return;
  ali_unsaved_free (self->unsaved);
  self->unsaved = ali_unsaved_new (writing->content.table, ali_geometry_store_get_count (self->store));
  amend (self, writing->amendments);
  if (writing->home.source != NULL)
    move_home (self, &writing->home);
}

void
ali_vector_layer_write_async (AliVectorLayer *self, const char *path, AliWriteFunc func, gpointer data,
                              GAsyncReadyCallback callback, gpointer user_data)
{
  static const AliWriteStage stage = { write_content, settle, free_writing };
  Writing *writing = g_new (Writing, 1);

  *writing = (Writing){ ali_vector_layer_get_content (self), func, data, ali_amendments_new () };
  writing->content.name = g_strdup (writing->content.name);
  ali_feature_layer_write_async (ALI_FEATURE_LAYER (self), path, &stage, writing, callback, user_data);
}

void
ali_vector_layer_save_async (AliFeatureLayer *layer, GAsyncReadyCallback callback, gpointer user_data)
{
  ali_vector_layer_write_async (ALI_VECTOR_LAYER (layer), ali_layer_get_path (ALI_LAYER (layer)), NULL, NULL, callback,
                                user_data);
}
