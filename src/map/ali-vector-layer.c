#include "map/ali-vector-layer-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-look.h"
#include "map/ali-symbolizer.h"

/* Each later preview waits three times as long, which keeps their total cost below that of the load. */
#define FIRST_PREVIEW_US (500 * G_TIME_SPAN_MILLISECOND)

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
note_all_as_added (AliVectorLayer *self)
{
  ali_bitset_unite (self->unsaved->toggled, ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)));
}

static void
install_table (AliLayer *layer, gpointer table)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (layer);

  self->n_loaded = ali_geometry_store_get_count (self->store);
  self->unsaved = ali_unsaved_new (table, self->n_loaded);
  if (ali_layer_get_path (layer) == NULL)
    note_all_as_added (self);
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), ali_table_copy (table));
  ali_layer_set_state (layer, ALI_LAYER_READY);
  if (self->labeling.shown)
    ali_vector_layer_announce_labels (self);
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

static gboolean
has_unsaved_edits (AliFeatureLayer *layer)
{
  const AliUnsaved *unsaved = ALI_VECTOR_LAYER (layer)->unsaved;

  return unsaved != NULL &&
         !ali_unsaved_is_empty (unsaved, ali_feature_layer_get_table (layer), ali_feature_layer_get_present (layer));
}

static AliBitset *
list_unsaved (AliFeatureLayer *layer)
{
  return ali_unsaved_get_rows (ALI_VECTOR_LAYER (layer)->unsaved, ali_feature_layer_get_present (layer));
}

static AliRowChange
get_change (AliFeatureLayer *layer, guint32 row)
{
  return ali_unsaved_get_change (ALI_VECTOR_LAYER (layer)->unsaved, ali_feature_layer_get_present (layer), row);
}

static gboolean
check_writable (AliFeatureLayer *layer, GError **error)
{
  AliVectorSource *source = ALI_VECTOR_LAYER (layer)->source;

  return ALI_VECTOR_SOURCE_GET_IFACE (source)->check_writable (source, error);
}

static void
ali_vector_layer_finalize (GObject *object)
{
  AliVectorLayer *self = ALI_VECTOR_LAYER (object);

  g_object_unref (self->source);
  ali_labeling_clear (&self->labeling);
  ali_symbolizer_free (self->symbolizer);
  ali_geometry_store_free (self->store);
  g_clear_pointer (&self->unsaved, ali_unsaved_free);
  g_clear_pointer (&self->touched, ali_touched_free);
  G_OBJECT_CLASS (ali_vector_layer_parent_class)->finalize (object);
}

/* Many formats have no way to leave Z out, and write 0. */
static AliHeights
get_heights (AliLayer *layer)
{
  AliHeights heights = ali_geometry_store_get_heights (ALI_VECTOR_LAYER (layer)->store);

  return heights.low == 0 && heights.high == 0 ? ALI_HEIGHTS_EMPTY : heights;
}

static void
ali_vector_layer_class_init (AliVectorLayerClass *klass)
{
  AliFeatureLayerClass *feature_class = ALI_FEATURE_LAYER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_vector_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "vector";
  ALI_LAYER_CLASS (klass)->first_stage = (AliLoadStage){ read_features, install_features, rows_free };
  ALI_LAYER_CLASS (klass)->get_heights = get_heights;
  feature_class->get_fid = get_fid;
  feature_class->find_fid = find_fid;
  feature_class->get_box = get_box;
  feature_class->get_outline = get_outline;
  feature_class->has_unsaved_edits = has_unsaved_edits;
  feature_class->list_unsaved = list_unsaved;
  feature_class->get_change = get_change;
  feature_class->check_writable = check_writable;
  feature_class->save_async = ali_vector_layer_save_async;
}

static void
ali_vector_layer_init (AliVectorLayer *self)
{
  self->store = ali_geometry_store_new ();
  ali_settings_init (ali_labeling_schema, &self->labeling);
  self->symbolizer = ali_symbolizer_new (self);
}

void
ali_vector_layer_set_source (AliVectorLayer *self, AliVectorSource *source)
{
  g_set_object (&self->source, source);
  self->check_value = ALI_VECTOR_SOURCE_GET_IFACE (source)->check_value;
}

AliLayer *
ali_vector_layer_new (const AliLayerInfo *info, AliVectorSource *source, const AliVectorInfo *vector)
{
  AliVectorLayer *self = ali_layer_new (ALI_TYPE_VECTOR_LAYER, info);

  ali_vector_layer_set_source (self, source);
  ali_feature_layer_get_filing (ALI_FEATURE_LAYER (self))->stored_name =
      g_strdup (ali_layer_get_name (ALI_LAYER (self)));
  self->type = vector->type;
  self->last_fid = vector->last_fid;
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), vector->fields);
  return ALI_LAYER (self);
}

const AliGeometryStore *
ali_vector_layer_get_store (AliVectorLayer *self)
{
  return self->store;
}

const AliShapeType *
ali_vector_layer_get_shape_type (AliVectorLayer *self)
{
  return &self->type;
}

AliFamily
ali_vector_layer_get_family (AliVectorLayer *self)
{
  AliWkbTraits traits = ali_geometry_store_get_traits (self->store) & ~ALI_WKB_CURVES;

  if (ali_shape_kind_get_family (self->type.kind) != ALI_FAMILY_MIXED)
    return ali_shape_kind_get_family (self->type.kind);
  return traits == ALI_WKB_POINTS  ? ALI_FAMILY_POINTS
         : traits == ALI_WKB_LINES ? ALI_FAMILY_LINES
         : traits == ALI_WKB_AREAS ? ALI_FAMILY_AREAS
                                   : ALI_FAMILY_MIXED;
}

const AliUnsaved *
ali_vector_layer_get_unsaved (AliVectorLayer *self)
{
  return self->unsaved;
}

static gint64
get_last_fid (AliVectorLayer *self)
{
  return MAX (self->last_fid, ali_geometry_store_get_greatest_fid (self->store));
}

gboolean
ali_vector_layer_check_room (AliVectorLayer *self, guint32 count, GError **error)
{
  return (count <= ALI_MAX_ROWS - ali_geometry_store_get_count (self->store) &&
          count <= G_MAXINT64 - get_last_fid (self)) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has no ids left for more features."),
                   ali_layer_get_name (ALI_LAYER (self)));
}

void
ali_vector_layer_append_rows (AliVectorLayer *self, const AliTable *values, const gint64 *fids, guint32 count)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self));

  for (guint32 i = 0; i < count; i++)
    {
      ali_geometry_store_append (self->store, fids != NULL ? fids[i] : get_last_fid (self) + 1, (AliWkb){ 0 });
      for (guint j = 0; j < ali_table_n_columns (table); j++)
        ali_column_append (ali_table_column (table, j), ali_column_get (ali_table_column (values, j), i));
    }
  ali_unsaved_grow (self->unsaved, ali_geometry_store_get_count (self->store));
  ali_feature_layer_grow (ALI_FEATURE_LAYER (self), ali_geometry_store_get_count (self->store));
}

gboolean
ali_vector_layer_find_last_added (AliVectorLayer *self, guint32 *row)
{
  for (*row = ali_geometry_store_get_count (self->store); (*row)-- > self->n_loaded;)
    if (ali_bitset_has (ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)), *row))
      return TRUE;
  return FALSE;
}

static AliTouched *
touch (AliVectorLayer *self, const guint32 *rows, guint32 n_rows)
{
  if (self->touched == NULL)
    self->touched = ali_touched_new ();
  ali_touched_add (self->touched, rows, n_rows);
  ali_feature_layer_get_filing (ALI_FEATURE_LAYER (self))->exported = FALSE;
  return self->touched;
}

AliTouched *
ali_vector_layer_take_touched (AliVectorLayer *self)
{
  return g_steal_pointer (&self->touched);
}

static gboolean
has_any_present (AliVectorLayer *self, const guint32 *rows, guint32 n_rows)
{
  for (guint32 i = 0; i < n_rows; i++)
    if (ali_bitset_has (ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)), rows[i]))
      return TRUE;
  return FALSE;
}

AliTouched *
ali_vector_layer_list_unsaved (AliVectorLayer *self)
{
  g_autoptr (AliBitset) rows =
      ali_unsaved_get_rows (self->unsaved, ali_feature_layer_get_present (ALI_FEATURE_LAYER (self)));
  g_autofree guint32 *list = ali_bitset_list (rows), *toggled = ali_bitset_list (self->unsaved->toggled);
  AliTouched *touched = ali_touched_new ();
  GHashTableIter iter;
  gpointer column;

  ali_touched_add (touched, list, rows->count);
  touched->geometry = g_hash_table_size (self->unsaved->geometries) > 0;
  touched->whole = has_any_present (self, toggled, self->unsaved->toggled->count);
  g_hash_table_iter_init (&iter, self->unsaved->columns);
  while (g_hash_table_iter_next (&iter, &column, NULL))
    g_ptr_array_add (touched->columns, column);
  return touched;
}

void
ali_vector_layer_toggle_rows (AliVectorLayer *self, const guint32 *rows, guint32 n_rows)
{
  for (guint32 i = 0; i < n_rows; i++)
    ali_bitset_put (self->unsaved->toggled, rows[i], !ali_bitset_has (self->unsaved->toggled, rows[i]));
  ali_feature_layer_toggle_rows (ALI_FEATURE_LAYER (self), rows, n_rows);
  touch (self, rows, n_rows)->whole |= has_any_present (self, rows, n_rows);
}

static void
set_cell (AliColumn *column, AliUnsavedCells *unsaved, guint32 row, AliValue value)
{
  ali_unsaved_note_cell (unsaved, row, ali_column_get (column, row), value);
  ali_column_set (column, row, value);
}

/* Sets the fields that are coordinates, but not those of a row that had no position and has none. */
static void
follow_points (AliVectorLayer *self, const guint32 *rows, GBytes *const *before, guint32 n_rows)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self);
  const AliTable *table = ali_feature_layer_get_table (layer);

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      AliAxis axis = ali_table_field (table, i)->axis;
      AliUnsavedCells *unsaved;

      if (axis == ALI_AXIS_NONE)
        continue;
      unsaved = ali_unsaved_track (self->unsaved, ali_table_column (table, i));
      for (guint32 j = 0; j < n_rows; j++)
        {
          AliBox box = ali_geometry_store_get_box (self->store, rows[j]);

          if (!ali_box_is_empty (box) || g_bytes_get_size (before[j]) > 0)
            set_cell (ali_table_column (table, i), unsaved, rows[j],
                      ali_box_is_empty (box) ? ALI_NULL : ALI_REAL (axis == ALI_AXIS_X ? box.x0 : box.y0));
        }
      ali_feature_layer_follow_cells (layer, ali_feature_layer_describe (layer, ALI_CHANGED_CELLS, rows, n_rows));
    }
}

void
ali_vector_layer_swap_geometries (AliVectorLayer *self, const guint32 *rows, GBytes **geometries, guint32 n_rows)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self);
  AliIndex *index = ali_feature_layer_edit_index (layer);
  AliChange left = ali_feature_layer_describe (layer, ALI_CHANGED_GEOMETRY | ALI_CHANGED_STATUS, rows, n_rows);

  for (guint32 i = 0; i < n_rows; i++)
    {
      g_autoptr (GBytes) after = geometries[i];

      geometries[i] = ali_geometry_store_dup (self->store, rows[i]);
      ali_unsaved_note_geometry (self->unsaved, rows[i], geometries[i], after);
      ali_geometry_store_replace (self->store, rows[i], after);
    }
  touch (self, rows, n_rows)->geometry = TRUE;
  ali_index_update (index, self->store, rows, n_rows);
  ali_layer_set_extent (ALI_LAYER (self), ali_index_get_extent (index));
  ali_layer_announce (ALI_LAYER (self), ali_change_merge (left, ali_feature_layer_describe (layer, 0, rows, n_rows)));
  follow_points (self, rows, geometries, n_rows);
  ali_feature_layer_follow_geometries (layer, rows, n_rows);
}

void
ali_vector_layer_swap_cells (AliVectorLayer *self, AliColumn *column, const guint32 *rows, AliColumn *values,
                             guint32 n_rows)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self);
  AliUnsavedCells *unsaved = ali_unsaved_track (self->unsaved, column);

  if (ali_column_get_field (column)->axis != ALI_AXIS_NONE)
    return;
  for (guint32 i = 0; i < n_rows; i++)
    {
      AliValue before = ali_column_get (column, rows[i]);

      set_cell (column, unsaved, rows[i], ali_column_get (values, i));
      ali_column_set (values, i, before);
    }
  g_ptr_array_add (touch (self, rows, n_rows)->columns, column);
  ali_feature_layer_follow_cells (
      layer, ali_feature_layer_describe (layer, ALI_CHANGED_CELLS | ALI_CHANGED_STATUS, rows, n_rows));
}

static void
add_column (AliVectorLayer *self, AliColumn *column)
{
  const AliBitset *filled;
  g_autofree guint32 *rows = NULL;

  ali_column_grow (column, ali_geometry_store_get_count (self->store));
  if (ali_unsaved_get_name (self->unsaved, column) != NULL)
    {
      self->touched->fields = TRUE;
      return;
    }
  filled = ali_unsaved_note_column (self->unsaved, column);
  rows = ali_bitset_list (filled);
  g_ptr_array_add (touch (self, rows, filled->count)->columns, column);
}

void
ali_vector_layer_swap_fields (AliVectorLayer *self, AliTable **table, GPtrArray **names)
{
  AliTable *before = ali_table_copy (ali_feature_layer_get_table (ALI_FEATURE_LAYER (self))), *after = *table;
  g_autoptr (GPtrArray) new_names = *names;
  AliTouched *touched = touch (self, NULL, 0);
  g_auto (AliStyleRequest) request =
      ali_style_request_copy (&ali_feature_layer_get_style (ALI_FEATURE_LAYER (self))->request);
  g_autofree char *filter =
      ali_expression_follow_names (ali_feature_layer_get_filter (ALI_FEATURE_LAYER (self)), after, new_names);
  gboolean is_restyled = ali_style_request_follow_names (&request, after, new_names);
  g_autoptr (GKeyFile) look = NULL;

  ali_vector_layer_follow_label_names (self, after, new_names);
  ali_symbolizer_follow_names (self->symbolizer, after, new_names);
  *table = before;
  *names = ali_table_list_names (before);
  for (guint i = 0; i < ali_table_n_columns (after); i++)
    {
      touched->fields |= !g_str_equal (ali_table_field (after, i)->name, new_names->pdata[i]);
      ali_column_rename (ali_table_column (after, i), new_names->pdata[i]);
      if (!ali_table_contains (before, ali_table_column (after, i)))
        add_column (self, ali_table_column (after, i));
    }
  for (guint i = 0; i < ali_table_n_columns (before); i++)
    if (!ali_table_contains (after, ali_table_column (before, i)))
      {
        touched->fields = TRUE;
        if (look == NULL)
          look = ali_layer_dup_look (ALI_LAYER (self));
        if (ali_unsaved_get_name (self->unsaved, ali_table_column (before, i)) == NULL)
          g_hash_table_remove (self->unsaved->columns, ali_table_column (before, i));
      }
  ali_feature_layer_set_table (ALI_FEATURE_LAYER (self), after);
  if (is_restyled)
    ali_feature_layer_set_style (ALI_FEATURE_LAYER (self), &request, NULL);
  if (filter != NULL)
    ali_feature_layer_set_filter (ALI_FEATURE_LAYER (self), filter, NULL);
  if (look != NULL)
    ali_layer_keep_lost_parts (ALI_LAYER (self), look);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STATUS);
}

gboolean
ali_vector_layer_check_field (AliVectorLayer *self, const AliField *field, GError **error)
{
  const AliVectorSourceInterface *source = ALI_VECTOR_SOURCE_GET_IFACE (self->source);

  return source->check_field == NULL || source->check_field (self->source, field, error);
}

gboolean
ali_vector_layer_accept (AliVectorLayer *self, const AliField *field, AliValue *value, GStringChunk *texts,
                         GError **error)
{
  return ali_field_accept (field, value, texts, error) &&
         (self->check_value == NULL || self->check_value (self->source, field, *value, error));
}

void
ali_vector_layer_get_relief (AliVectorLayer *self, guint32 row, AliOutline *outline, GArray *heights)
{
  AliLayer *layer = ALI_LAYER (self);
  double unit = ali_heights_is_empty (get_heights (layer)) ? NAN : ali_layer_get_height_unit (layer);
  gboolean is_whole = TRUE;

  ali_outline_set_relief (outline, ali_geometry_store_get (self->store, row), heights);
  if (heights->len > 0)
    ali_transform_points (ali_layer_get_transform (layer), ali_outline_point (outline, 0), heights->len);
  for (guint i = 0; i < heights->len; i++)
    {
      g_array_index (heights, double, i) *= unit;
      is_whole &= ali_point_is_finite (*ali_outline_point (outline, i));
    }
  if (!is_whole)
    ali_outline_set_relief (outline, (AliWkb){ 0 }, heights);
}
