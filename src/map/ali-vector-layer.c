#include "map/ali-vector-layer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-feature-layer-private.h"

/* Each later preview waits three times as long, which keeps their total cost below that of the load. */
#define FIRST_PREVIEW_US (500 * G_TIME_SPAN_MILLISECOND)

struct _AliVectorLayer
{
  AliFeatureLayer parent_instance;

  AliVectorSource *source;
  AliGeometryStore *store;
  AliUnsaved *unsaved; /* NULL until the layer has loaded */
  gboolean exported;   /* and not edited since */
};

G_DEFINE_FINAL_TYPE (AliVectorLayer, ali_vector_layer, ALI_TYPE_FEATURE_LAYER)

/* What a worker has read. */
typedef struct
{
  AliVectorLayer *layer;
  AliGeometryStore *store;
  AliIndex *index;
  AliTable *table;
} Rows;

static Rows *
rows_new (AliVectorLayer *layer, AliGeometryStore *store)
{
  return g_memdup2 (&(Rows){ .layer = g_object_ref (layer), .store = store }, sizeof (Rows));
}

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  g_clear_pointer (&rows->store, ali_geometry_store_free);
  g_clear_pointer (&rows->index, ali_index_free);
  g_clear_pointer (&rows->table, ali_table_free);
  g_object_unref (rows->layer);
  g_free (rows);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rows, rows_free)

static void
show_rows (AliVectorLayer *self, Rows *rows)
{
  ali_geometry_store_free (self->store);
  self->store = g_steal_pointer (&rows->store);
  ali_feature_layer_set_rows (ALI_FEATURE_LAYER (self), ali_geometry_store_get_count (self->store),
                              g_steal_pointer (&rows->index));
}

static gboolean
show_preview (gpointer data)
{
  Rows *rows = data;

  if (ali_layer_get_state (ALI_LAYER (rows->layer)) == ALI_LAYER_OPENING)
    show_rows (rows->layer, rows);
  return G_SOURCE_REMOVE;
}

typedef struct
{
  const Rows *growing;
  gint64 started, delay;
} Previews;

static void
send_preview_if_due (gpointer data)
{
  Previews *previews = data;
  Rows *rows;

  if (g_get_monotonic_time () - previews->started < previews->delay)
    return;
  previews->delay = 3 * (g_get_monotonic_time () - previews->started);
  rows = rows_new (previews->growing->layer, ali_geometry_store_snapshot (previews->growing->store));
  rows->index = ali_index_new (rows->store);
  g_idle_add_full (G_PRIORITY_DEFAULT, show_preview, rows, rows_free);
}

static gpointer
read_table (AliLayer *layer, AliProgress *progress, GError **error)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);

  return ALI_VECTOR_SOURCE_GET_IFACE (self->source)->read_table (self->source, self->store, progress, error);
}

static void
install_table (AliLayer *layer, gpointer table)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);

  self->unsaved = ali_unsaved_new (table, ali_geometry_store_get_count (self->store));
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), ali_table_copy (table));
  ali_layer_set_state (layer, ALI_LAYER_READY);
}

static void
on_table_loaded (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;

  if (!ali_layer_load_finish (ALI_LAYER (layer), result, &error) &&
      !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ali_layer_warn (ALI_LAYER (layer), _ ("The attributes of “%s” could not be read: %s"),
                    ali_layer_get_name (ALI_LAYER (layer)), error->message);
}

static gpointer
read_features (AliLayer *layer, AliProgress *progress, GError **error)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);
  g_autoptr (Rows) rows = rows_new (self, ali_geometry_store_new ());
  Previews previews = { rows, g_get_monotonic_time (), FIRST_PREVIEW_US };
  gboolean read;

  progress->on_update = send_preview_if_due;
  progress->on_update_data = &previews;
  read = ALI_VECTOR_SOURCE_GET_IFACE (self->source)
             ->read_features (self->source, rows->store, &rows->table, progress, error);
  progress->on_update_data = NULL;
  if (!read)
    return NULL;
  rows->index = ali_index_new (rows->store);
  return g_steal_pointer (&rows);
}

static void
install_features (AliLayer *layer, gpointer data)
{
  static const AliLoadStage table_stage = { read_table, install_table, (GDestroyNotify) ali_table_free };
  Rows *rows = data;

  show_rows (ALI_VECTOR_LAYER (layer), rows);
  if (rows->table != NULL)
    install_table (layer, rows->table);
  else
    {
      ali_layer_run_stage (layer, &table_stage, on_table_loaded, NULL);
      ali_layer_set_state (layer, ALI_LAYER_DRAWABLE);
    }
}

/* The casts are unchecked because these run for every row. */
static gint64
get_fid (AliFeatureLayer *layer, guint32 row)
{
  return ali_geometry_store_get_fid (((AliVectorLayer *) layer)->store, row);
}

static gboolean
find_fid (AliFeatureLayer *layer, gint64 fid, guint32 *row)
{
  return ali_geometry_store_find_fid (((AliVectorLayer *) layer)->store, fid, row);
}

static AliBox
get_box (AliFeatureLayer *layer, guint32 row)
{
  return ali_geometry_store_get_box (((AliVectorLayer *) layer)->store, row);
}

static void
get_outline (AliFeatureLayer *layer, guint32 row, AliOutline *outline)
{
  ali_outline_set_shape (outline, ali_geometry_store_get (((AliVectorLayer *) layer)->store, row));
}

static void
ali_vector_layer_finalize (GObject *object)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (object);

  g_object_unref (self->source);
  ali_geometry_store_free (self->store);
  g_clear_pointer (&self->unsaved, ali_unsaved_free);
  G_OBJECT_CLASS (ali_vector_layer_parent_class)->finalize (object);
}

static void
ali_vector_layer_class_init (AliVectorLayerClass *klass)
{
  AliFeatureLayerClass *feature_class = ALI_FEATURE_LAYER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_vector_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "vector";
  ALI_LAYER_CLASS (klass)->first_stage = (AliLoadStage){ read_features, install_features, rows_free };
  feature_class->get_fid = get_fid;
  feature_class->find_fid = find_fid;
  feature_class->get_box = get_box;
  feature_class->get_outline = get_outline;
}

static void
ali_vector_layer_init (AliVectorLayer *self)
{
  self->store = ali_geometry_store_new ();
}

AliLayer *
ali_vector_layer_new (const AliLayerInfo *info, AliVectorSource *source, AliTable *fields)
{
  AliVectorLayer *self = ali_layer_new (ALI_TYPE_VECTOR_LAYER, info);

  self->source = g_object_ref (source);
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), fields);
  return ALI_LAYER (self);
}

const AliGeometryStore *
ali_vector_layer_get_store (AliVectorLayer *self)
{
  return self->store;
}

gboolean
ali_vector_layer_check_editable (AliVectorLayer *self, GError **error)
{
  if (ali_layer_get_state (ALI_LAYER (self)) == ALI_LAYER_SAVING)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is being saved. Try again in a moment."),
                     ali_layer_get_name (ALI_LAYER (self)));
  return ali_layer_check_loaded (ALI_LAYER (self), error);
}

void
ali_vector_layer_swap_geometries (AliVectorLayer *self, const guint32 *rows, GBytes **geometries, guint32 n_rows)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self);
  AliIndex *index = ali_feature_layer_edit_index (layer);
  AliChange left = ali_feature_layer_describe (layer, ALI_CHANGED_GEOMETRY | ALI_CHANGED_STATUS, rows, n_rows);

  for (guint32 i = 0; i < n_rows; i++)
    {
      AliWkb current = ali_geometry_store_get (self->store, rows[i]);
      g_autoptr (GBytes) after = geometries[i];

      geometries[i] = g_bytes_new (current.data, current.size);
      ali_unsaved_note_geometry (self->unsaved, rows[i], geometries[i], after);
      ali_geometry_store_replace (self->store, rows[i], after);
    }
  self->exported = FALSE;
  ali_index_update (index, self->store, rows, n_rows, left.area);
  ali_layer_set_extent (ALI_LAYER (self), ali_index_get_extent (index));
  ali_layer_announce (ALI_LAYER (self), ali_change_merge (left, ali_feature_layer_describe (layer, 0, rows, n_rows)));
}

void
ali_vector_layer_swap_cells (AliVectorLayer *self, AliColumn *column, const guint32 *rows, AliColumn *values,
                             guint32 n_rows)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self);
  AliUnsavedCells *unsaved = ali_unsaved_track (self->unsaved, column);

  for (guint32 i = 0; i < n_rows; i++)
    {
      AliValue before = ali_column_get (column, rows[i]), after = ali_column_get (values, i);

      ali_unsaved_note_cell (unsaved, rows[i], before, after);
      ali_column_set (column, rows[i], after);
      ali_column_set (values, i, before);
    }
  self->exported = FALSE;
  ali_feature_layer_follow_cells (
      layer, ali_feature_layer_describe (layer, ALI_CHANGED_CELLS | ALI_CHANGED_STATUS, rows, n_rows));
}

void
ali_vector_layer_toggle_column (AliVectorLayer *self, AliColumn *column)
{
  AliTable *table = ali_table_copy (ali_feature_layer_get_table (ALI_FEATURE_LAYER (self)));

  self->exported = FALSE;
  if (!g_ptr_array_remove (table->columns, column))
    ali_table_add (table, ali_column_ref (column));
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), table);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STATUS);
}

gboolean
ali_layer_has_unsaved_edits (AliLayer *layer)
{
  const AliUnsaved *unsaved = ALI_IS_VECTOR_LAYER (layer) ? ALI_VECTOR_LAYER (layer)->unsaved : NULL;

  return unsaved != NULL && !ali_unsaved_is_empty (unsaved, ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)));
}

gboolean
ali_vector_layer_check_writable (AliVectorLayer *self, GError **error)
{
  return ALI_VECTOR_SOURCE_GET_IFACE (self->source)->check_writable (self->source, error);
}

gboolean
ali_vector_layer_reserves_name (AliVectorLayer *self, const char *name)
{
  return ALI_VECTOR_SOURCE_GET_IFACE (self->source)->reserves_name (self->source, name);
}

gboolean
ali_vector_layer_is_kept_by_export (AliVectorLayer *self)
{
  return self->exported && !ali_vector_layer_check_writable (self, NULL);
}

typedef struct
{
  AliVectorContent content;
  char *name;
  AliExportFunc export_func; /* NULL for a save */
  char *path;
  GArray *amendments;
} Writing;

static void
free_writing (gpointer data)
{
  Writing *writing = data;

  g_free (writing->name);
  g_free (writing->path);
  g_array_unref (writing->amendments);
  g_free (writing);
}

static void
write_content (GTask *task, gpointer layer, gpointer data, GCancellable *cancellable)
{
  AliVectorSource *source = ALI_VECTOR_LAYER (layer)->source;
  const Writing *writing = data;
  GError *error = NULL;

  if (writing->export_func != NULL
          ? writing->export_func (&writing->content, writing->path, &error)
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

      ali_column_set (amendment->column, amendment->row, amendment->value);
      change = ali_change_merge (
          change, ali_feature_layer_describe (ALI_FEATURE_LAYER (self), ALI_CHANGED_CELLS, &amendment->row, 1));
    }
  if (amendments->len > 0)
    ali_feature_layer_follow_cells (ALI_FEATURE_LAYER (self), change);
}

static void
on_written (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);
  const Writing *writing = g_task_get_task_data (G_TASK (result));
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error) && writing->export_func == NULL)
    {
      ali_unsaved_free (self->unsaved);
      self->unsaved = ali_unsaved_new (writing->content.table, ali_geometry_store_get_count (self->store));
      amend (self, writing->amendments);
    }
  self->exported |= error == NULL && writing->export_func != NULL;
  ali_layer_set_state (ALI_LAYER (self), ALI_LAYER_READY);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
ali_vector_layer_export_async (AliVectorLayer *self, AliExportFunc func, const char *path, GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  g_autoptr (GTask) worker = NULL;
  AliLayer *layer = ALI_LAYER (self);
  GError *error = NULL;
  Writing *writing;

  if (!ali_vector_layer_check_editable (self, &error) ||
      (func == NULL && !ali_vector_layer_check_writable (self, &error)))
    {
      g_task_return_error (task, error);
      return;
    }
  writing = g_new (Writing, 1);
  *writing = (Writing){ .name = g_strdup (ali_layer_get_name (layer)),
                        .export_func = func,
                        .path = g_strdup (path),
                        .amendments = ali_amendments_new () };
  writing->content = (AliVectorContent){ writing->name, ali_layer_get_crs (layer), self->store,
                                         ali_feature_layer_get_table (ALI_FEATURE_LAYER (self)), self->unsaved };
  ali_layer_set_state (layer, ALI_LAYER_SAVING);
  worker = g_task_new (self, NULL, on_written, g_steal_pointer (&task));
  g_task_set_task_data (worker, writing, free_writing);
  g_task_run_in_thread (worker, write_content);
}

void
ali_vector_layer_save_async (AliVectorLayer *self, GAsyncReadyCallback callback, gpointer user_data)
{
  ali_vector_layer_export_async (self, NULL, NULL, callback, user_data);
}

gboolean
ali_vector_layer_write_finish (AliVectorLayer *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
