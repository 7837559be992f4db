#include "edit/ali-edit.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-sort.h"
#include "edit/ali-table-command.h"
#include "geo/ali-geometry.h"
#include "geo/ali-overlay.h"
#include "map/ali-query.h"

/* The changes to one layer. */
typedef struct
{
  AliCommand head;
  GHashTable *pending; /* from row to GBytes, until the edit is finished; then the next two hold them */
  GArray *rows;
  GPtrArray *geometries;
  GArray *toggled;     /* the rows that come or go */
  AliTable *additions; /* the cells of the rows that the layer has yet to get */
  guint32 n_added;
  GArray *fids; /* theirs, or empty for new ones */
} Patch;

static void
swap_patch (AliCommand *command)
{
  Patch *self = (Patch *) command;
  g_autoptr (AliTable) additions = g_steal_pointer (&self->additions);

  if (additions != NULL)
    ali_vector_layer_append_rows (ALI_VECTOR_LAYER (command->layer), additions,
                                  self->fids->len > 0 ? (const gint64 *) self->fids->data : NULL, self->n_added);
  if (self->rows->len > 0)
    ali_vector_layer_swap_geometries (ALI_VECTOR_LAYER (command->layer), (const guint32 *) self->rows->data,
                                      (GBytes **) self->geometries->pdata, self->rows->len);
  if (self->toggled->len > 0)
    ali_vector_layer_toggle_rows (ALI_VECTOR_LAYER (command->layer), (const guint32 *) self->toggled->data,
                                  self->toggled->len);
}

static void
clear_patch (AliCommand *command)
{
  Patch *self = (Patch *) command;

  g_clear_pointer (&self->pending, g_hash_table_unref);
  g_clear_pointer (&self->additions, ali_table_free);
  g_array_unref (self->rows);
  g_array_unref (self->toggled);
  g_array_unref (self->fids);
  g_ptr_array_unref (self->geometries);
}

static Patch *
get_patch (AliEdit *self, AliVectorLayer *layer)
{
  Patch *patch;

  for (guint i = 0; i < self->patches->len; i++)
    if (((AliCommand *) g_ptr_array_index (self->patches, i))->layer == ALI_FEATURE_LAYER (layer))
      return g_ptr_array_index (self->patches, i);
  patch = ali_command_new (sizeof *patch, &(AliCommand){ ALI_FEATURE_LAYER (layer), NULL, swap_patch, clear_patch });
  patch->pending = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  patch->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  patch->fids = g_array_new (FALSE, FALSE, sizeof (gint64));
  patch->toggled = g_array_new (FALSE, FALSE, sizeof (guint32));
  patch->geometries = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_ptr_array_add (self->patches, patch);
  return patch;
}

AliEdit *
ali_edit_new (AliVectorLayer *layer, AliDefaultFunc get_default)
{
  AliEdit *self = g_rc_box_new (AliEdit);

  *self = (AliEdit){ .layer = layer,
                     .followers = g_ptr_array_new (),
                     .get_default = get_default,
                     .patches = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_command_free) };
  get_patch (self, layer);
  return self;
}

AliEdit *
ali_edit_ref (AliEdit *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_edit (gpointer data)
{
  AliEdit *self = data;

  g_ptr_array_unref (self->followers);
  g_ptr_array_unref (self->patches);
  g_clear_pointer (&self->cells, ali_command_free);
  g_clear_pointer (&self->defaults, ali_table_free);
  g_free (self->remark);
}

void
ali_edit_unref (AliEdit *self)
{
  g_rc_box_release_full (self, clear_edit);
}

GArray *
ali_edit_list_selected (AliEdit *self, GError **error)
{
  const AliBitset *selection = ali_query_selection (ALI_FEATURE_LAYER (self->layer), error);
  g_autofree guint32 *rows = selection != NULL ? ali_bitset_list (selection) : NULL;

  return rows != NULL ? g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), rows, selection->count)
                      : NULL;
}

gboolean
ali_edit_has_changed (AliEdit *self, AliVectorLayer *layer, guint32 row)
{
  return g_hash_table_contains (get_patch (self, layer)->pending, GUINT_TO_POINTER (row));
}

GArray *
ali_edit_list_near (AliEdit *self, AliVectorLayer *layer, AliBox area)
{
  g_autoptr (GArray) stored = ali_query_boxes (ALI_FEATURE_LAYER (layer), area);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  GHashTableIter iter;
  gpointer row, wkb;

  for (guint i = 0; i < stored->len; i++)
    if (!ali_edit_has_changed (self, layer, ali_row_nth (stored, i)))
      g_array_append_vals (rows, &g_array_index (stored, guint32, i), 1);
  g_hash_table_iter_init (&iter, get_patch (self, layer)->pending);
  while (g_hash_table_iter_next (&iter, &row, &wkb))
    {
      AliBox box;

      ali_geometry_measure (ali_wkb_from_bytes (wkb), &box);
      if (ali_box_intersects (box, area))
        g_array_append_vals (rows, (guint32[]){ GPOINTER_TO_UINT (row) }, 1);
    }
  g_array_sort (rows, ali_compare_rows);
  return rows;
}

GArray *
ali_edit_list_targets (AliEdit *self, AliBox area)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self->layer);
  const AliBitset *wanted =
      self->ignores_selection ? ali_feature_layer_get_shown (layer) : ali_query_selected_or_shown (layer);
  GArray *rows = ali_query_boxes (layer, ali_box_grow (area, ali_rounding_reach (area)));
  guint n_kept = 0;

  for (guint i = 0; i < rows->len; i++)
    if (ali_bitset_has (wanted, ali_row_nth (rows, i)))
      g_array_index (rows, guint32, n_kept++) = ali_row_nth (rows, i);
  return g_array_set_size (rows, n_kept);
}

AliWkb
ali_edit_get (AliEdit *self, AliVectorLayer *layer, guint32 row)
{
  GBytes *pending = g_hash_table_lookup (get_patch (self, layer)->pending, GUINT_TO_POINTER (row));

  return pending != NULL ? ali_wkb_from_bytes (pending)
                         : ali_geometry_store_get (ali_vector_layer_get_store (layer), row);
}

AliShape *
ali_edit_read (AliEdit *self, AliVectorLayer *layer, guint32 row)
{
  return ali_shape_decode (ali_edit_get (self, layer, row));
}

void
ali_edit_put (AliEdit *self, AliVectorLayer *layer, guint32 row, GBytes *wkb)
{
  g_hash_table_insert (get_patch (self, layer)->pending, GUINT_TO_POINTER (row), wkb);
}

/* Files break their own rules, with a multipolygon among polygons for one. Such a feature may stay as it is. */
static AliShapeType
get_type_like (AliVectorLayer *layer, AliWkb model, const AliShape *shape)
{
  AliShapeType type = *ali_vector_layer_get_shape_type (layer);
  AliShapeKind kind = model.size > 0 ? ali_wkb_get_code (model) % 1000 : ALI_SHAPE_ANY;

  if (model.size == 0)
    return type;
  type.ordinates = ali_wkb_get_code (model) / 1000 | (type.ordinates & shape->ordinates);
  if (ali_shape_kind_is_multi (kind) && ali_shape_kind_get_family (kind) == ali_shape_get_family (shape) &&
      kind != ALI_SHAPE_TIN && !ali_shape_kind_is_multi (type.kind))
    type.kind = kind;
  return type;
}

static GBytes *
encode_like (AliEdit *self, AliVectorLayer *layer, AliWkb model, const AliShape *shape, GError **error)
{
  AliShapeType type = get_type_like (layer, model, shape);
  gboolean is_alike =
      model.size > 0 && !type.is_tabular && ali_wkb_get_code (model) == shape->ordinates * 1000 + shape->kind;
  g_autoptr (AliShape) conformed = is_alike ? NULL : ali_shape_conform (shape, &type, &self->lost, error);

  if (is_alike ? ali_shape_is_empty (shape) && !ali_shape_check (shape, error) : conformed == NULL)
    return NULL;
  return ali_shape_encode (is_alike ? shape : conformed);
}

gboolean
ali_edit_write (AliEdit *self, AliVectorLayer *layer, guint32 row, const AliShape *shape, GError **error)
{
  AliWkb old = ali_edit_get (self, layer, row);
  GBytes *wkb = encode_like (self, layer, old, shape, error);

  if (wkb == NULL)
    {
      if (row < ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (layer)))
        g_prefix_error (error, _ ("Feature %lld of “%s”: "),
                        (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (layer), row),
                        ali_layer_get_name (ALI_LAYER (layer)));
      return FALSE;
    }
  if (ali_geometry_has_arcs (old) && !ali_shape_has_arcs (shape))
    self->lost |= ALI_EXTRA_ARCS;
  ali_edit_put (self, layer, row, wkb);
  return TRUE;
}

static AliValue
get_default (AliEdit *self, const AliTable *table, guint field)
{
  if (self->defaults == NULL)
    {
      g_autoptr (GStringChunk) texts = g_string_chunk_new (64);

      self->defaults = ali_table_new_like (table);
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        ali_column_append (ali_table_column (self->defaults, i), self->get_default (ali_table_field (table, i), texts));
    }
  return ali_column_get (ali_table_column (self->defaults, field), 0);
}

static gboolean
choose_value (AliEdit *self, AliModel model, guint index, GStringChunk *texts, AliValue *value, GError **error)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));
  const AliField *field = ali_table_field (table, index);
  const AliColumn *column = model.table == table  ? ali_table_column (table, index)
                            : model.table != NULL ? ali_table_find (model.table, field->name, NULL)
                                                  : NULL;

  if (model.is_own && column != NULL &&
      ali_column_get_value_type (column) == ali_field_type_get_value_type (field->type))
    {
      *value = ali_column_get (column, model.row);
      return TRUE;
    }
  if (field->unique && !model.is_own)
    {
      *value = self->get_default (field, texts);
      return TRUE;
    }
  *value = column != NULL ? ali_column_get (column, model.row) : get_default (self, table, index);
  if (column == NULL || model.table == table || value->type == ALI_VALUE_NULL ||
      (field->type == ALI_FIELD_BINARY && ali_column_get_field (column)->type == field->type))
    return TRUE;
  if (field->read_only)
    *value = ALI_NULL;
  return field->read_only || ali_vector_layer_accept (self->layer, field, value, texts, error);
}

/* Takes over @wkb, which is NULL if it could not be made. */
static gboolean
add (AliEdit *self, GBytes *wkb, AliModel model, GError **error)
{
  g_autoptr (GBytes) geometry = wkb;
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));
  Patch *patch = get_patch (self, self->layer);
  guint32 row = ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (self->layer)) + patch->n_added;

  if (wkb == NULL || !ali_vector_layer_check_room (self->layer, patch->n_added + 1, error))
    return FALSE;
  if (patch->additions == NULL)
    patch->additions = ali_table_new_like (table);
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      AliValue value;

      if (!choose_value (self, model, i, texts, &value, error))
        return FALSE;
      ali_column_append (ali_table_column (patch->additions, i), value);
    }
  patch->n_added++;
  g_array_append_val (patch->toggled, row);
  ali_edit_put (self, self->layer, row, g_steal_pointer (&geometry));
  return TRUE;
}

gboolean
ali_edit_add (AliEdit *self, const AliShape *shape, AliModel model, GError **error)
{
  return add (self,
              shape != NULL ? encode_like (self, self->layer, (AliWkb){ 0 }, shape, error) : g_bytes_new (NULL, 0),
              model, error);
}

gboolean
ali_edit_add_like (AliEdit *self, guint32 row, const AliShape *shape, GError **error)
{
  return add (self,
              shape != NULL ? encode_like (self, self->layer, ali_edit_get (self, self->layer, row), shape, error)
                            : g_bytes_new (NULL, 0),
              (AliModel){ ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer)), row }, error);
}

gboolean
ali_edit_divide (AliEdit *self, guint32 row, const GPtrArray *pieces, GError **error)
{
  guint largest = ali_shapes_find_largest (pieces);

  self->keeps_selection = TRUE;
  for (guint i = 0; i < pieces->len; i++)
    if (i != largest && !ali_edit_add_like (self, row, ali_shape_nth (pieces, i), error))
      return FALSE;
  return ali_edit_write (self, self->layer, row, ali_shape_nth (pieces, largest), error);
}

gboolean
ali_layer_takes_parts (AliVectorLayer *layer, AliWkb feature)
{
  const AliShapeType *type = ali_vector_layer_get_shape_type (layer);

  return type->any_count || type->kind == ALI_SHAPE_ANY || ali_shape_kind_is_multi (type->kind) ||
         (feature.size > 0 && ali_shape_kind_is_multi (ali_wkb_get_code (feature) % 1000));
}

gboolean
ali_edit_write_or_divide (AliEdit *self, guint32 row, const AliShape *shape, GError **error)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (shape);

  if (members->len < 2 || ali_layer_takes_parts (self->layer, ali_edit_get (self, self->layer, row)))
    return ali_edit_write (self, self->layer, row, shape, error);
  return ali_edit_divide (self, row, members, error);
}

void
ali_edit_delete (AliEdit *self, guint32 row)
{
  g_array_append_val (get_patch (self, self->layer)->toggled, row);
  ali_edit_put (self, self->layer, row, g_bytes_new (NULL, 0));
}

void
ali_edit_restore_cells (AliEdit *self, AliColumn *column, const guint32 *rows, guint32 n_rows, AliColumn *values)
{
  AliCommand *command = ali_restore_cells_command_new (self->layer, column, rows, n_rows, values);

  command->next = self->cells;
  self->cells = command;
}

gboolean
ali_edit_restore_feature (AliEdit *self, const AliFeatures *features, guint32 row, GError **error)
{
  g_array_append_vals (get_patch (self, self->layer)->fids,
                       (gint64[]){ ali_geometry_store_get_fid (features->store, row) }, 1);
  return add (self, ali_geometry_store_dup (features->store, row), (AliModel){ features->table, row, TRUE }, error);
}

gboolean
ali_edit_revert (AliEdit *self, guint32 row, GError **error)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self->layer);
  const AliTable *table = ali_feature_layer_get_table (layer);
  const AliUnsaved *unsaved = ali_vector_layer_get_unsaved (self->layer);
  AliRowChange change = ali_unsaved_get_change (unsaved, ali_feature_layer_get_present (layer), row);
  AliWkb stored = ali_unsaved_get_geometry (unsaved, ali_vector_layer_get_store (self->layer), row);

  self->label = _ ("Revert");
  if (change == ALI_ROW_UNCHANGED)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Feature %lld has no unsaved changes."),
                     (long long) ali_feature_layer_get_fid (layer, row));
  if (change == ALI_ROW_ADDED)
    {
      ali_edit_delete (self, row);
      return TRUE;
    }
  if (change == ALI_ROW_DELETED)
    g_array_append_val (get_patch (self, self->layer)->toggled, row);
  ali_edit_put (self, self->layer, row, g_bytes_new (stored.data, stored.size));
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      AliColumn *column = ali_table_column (table, i);
      AliValue value = ali_unsaved_get_value (unsaved, column, row);
      g_autoptr (AliColumn) values = ali_column_new (ali_column_get_field (column), 0);

      ali_column_append (values, value);
      if (!ali_value_equal (value, ali_column_get (column, row)))
        ali_edit_restore_cells (self, column, &row, 1, values);
    }
  return TRUE;
}

guint32
ali_edit_count_added (AliEdit *self)
{
  return get_patch (self, self->layer)->n_added;
}

void
ali_edit_foreach (AliEdit *self, AliChangeFunc func, gpointer data)
{
  for (guint i = 0; i < self->patches->len; i++)
    {
      const Patch *patch = g_ptr_array_index (self->patches, i);
      GHashTableIter iter;
      gpointer row, wkb;

      g_hash_table_iter_init (&iter, patch->pending);
      while (g_hash_table_iter_next (&iter, &row, &wkb))
        func (ALI_VECTOR_LAYER (patch->head.layer), GPOINTER_TO_UINT (row), ali_wkb_from_bytes (wkb), data);
    }
}

/* Returns whether there is anything to do. */
static gboolean
seal (Patch *patch)
{
  g_autoptr (GHashTable) pending = g_steal_pointer (&patch->pending);
  g_autoptr (AliBitset) rows = ali_bitset_new (ali_feature_layer_get_n_rows (patch->head.layer) + patch->n_added);
  GHashTableIter iter;
  gpointer key;

  g_hash_table_iter_init (&iter, pending);
  while (g_hash_table_iter_next (&iter, &key, NULL))
    ali_bitset_put (rows, GPOINTER_TO_UINT (key), TRUE);
  ALI_BITSET_FOREACH (row, rows)
    {
      g_array_append_val (patch->rows, row);
      g_ptr_array_add (patch->geometries, g_bytes_ref (g_hash_table_lookup (pending, GUINT_TO_POINTER (row))));
    }
  g_array_sort (patch->toggled, ali_compare_rows);
  return patch->rows->len > 0;
}

AliCommand *
ali_edit_finish (AliEdit *self)
{
  AliCommand *first = g_steal_pointer (&self->cells);

  while (self->patches->len > 0)
    {
      g_autoptr (AliCommand) command = g_ptr_array_steal_index (self->patches, self->patches->len - 1);

      if (!seal ((Patch *) command))
        continue;
      command->next = first;
      first = g_steal_pointer (&command);
    }
  for (AliCommand *command = first; command != NULL; command = command->next)
    command->label = self->label;
  return first;
}
