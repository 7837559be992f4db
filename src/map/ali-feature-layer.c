#include "map/ali-feature-layer-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-properties.h"

constexpr int MANY_ROWS = 4096;

typedef struct
{
  AliBitset *present;
  AliIndex *index;
  AliTable *table;
  AliStyle *style;
  AliExpression *filter;
  AliBitset *matches; /* the present rows that pass it */
  AliBitset *shown;   /* only while the style hides some entries */
  AliBitset *selection;
  AliFiling filing;
} AliFeatureLayerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AliFeatureLayer, ali_feature_layer, ALI_TYPE_LAYER)

static AliFeatureLayerPrivate *
priv (AliFeatureLayer *self)
{
  return ali_feature_layer_get_instance_private (self);
}

static void
clear_filter (AliFeatureLayerPrivate *layer)
{
  g_clear_pointer (&layer->filter, ali_expression_free);
  g_clear_pointer (&layer->matches, ali_bitset_free);
}

static void
ali_feature_layer_finalize (GObject *object)
{
  AliFeatureLayerPrivate *layer = priv (ALI_FEATURE_LAYER (object));

  clear_filter (layer);
  g_clear_pointer (&layer->shown, ali_bitset_free);
  ali_index_free (layer->index);
  ali_table_free (layer->table);
  ali_style_unref (layer->style);
  ali_bitset_free (layer->present);
  ali_bitset_free (layer->selection);
  g_free (layer->filing.stored_name);
  g_free (layer->filing.stamp);
  G_OBJECT_CLASS (ali_feature_layer_parent_class)->finalize (object);
}

static void
ali_feature_layer_class_init (AliFeatureLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_feature_layer_finalize;
}

static void
ali_feature_layer_init (AliFeatureLayer *self)
{
  *priv (self) = (AliFeatureLayerPrivate){
    .index = g_new0 (AliIndex, 1),
    .table = ali_table_new (),
    .style = ali_style_new (&(AliStyleRequest){ .color = ali_color_for_category (0) }, NULL, NULL, NULL),
    .present = ali_bitset_new (0),
    .selection = ali_bitset_new (0),
  };
}

void
ali_feature_layer_set_rows (AliFeatureLayer *self, guint32 n_rows, AliIndex *index)
{
  AliFeatureLayerPrivate *layer = priv (self);

  ali_index_free (layer->index);
  ali_bitset_free (layer->selection);
  ali_bitset_free (layer->present);
  layer->present = ali_bitset_new_full (n_rows);
  layer->index = index;
  layer->selection = ali_bitset_new (n_rows);
  ali_layer_set_extent (ALI_LAYER (self), ali_index_get_extent (index));
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_ROWS | ALI_CHANGED_SELECTION);
}

static gboolean
has_lost_a_field (const AliExpression *expression, const AliTable *table)
{
  return expression != NULL && !ali_expression_fits (expression, table);
}

void
ali_feature_layer_set_table (AliFeatureLayer *self, AliTable *table)
{
  ali_table_free (priv (self)->table);
  priv (self)->table = table;
  table->source = ali_properties_get_source (self);
  if (has_lost_a_field (priv (self)->filter, table))
    ali_feature_layer_set_filter (self, NULL, NULL);
  if (has_lost_a_field (priv (self)->style->expression, table))
    ali_feature_layer_set_style (self, &(AliStyleRequest){ .color = ali_color_for_category (0) }, NULL);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_FIELDS);
}

AliFiling *
ali_feature_layer_get_filing (AliFeatureLayer *self)
{
  return &priv (self)->filing;
}

guint32
ali_feature_layer_get_n_rows (AliFeatureLayer *self)
{
  return priv (self)->present->size;
}

const AliBitset *
ali_feature_layer_get_present (AliFeatureLayer *self)
{
  return priv (self)->present;
}

gint64
ali_feature_layer_get_fid (AliFeatureLayer *self, guint32 row)
{
  return ALI_FEATURE_LAYER_GET_CLASS (self)->get_fid (self, row);
}

gboolean
ali_feature_layer_find_fid (AliFeatureLayer *self, gint64 fid, guint32 *row, GError **error)
{
  g_autofree char *shown = NULL;

  if (ALI_FEATURE_LAYER_GET_CLASS (self)->find_fid (self, fid, row) && ali_bitset_has (priv (self)->present, *row))
    return TRUE;
  shown = ali_value_to_string (ALI_INTEGER (fid));
  return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” has no feature with the id %s."),
                   ali_layer_get_name (ALI_LAYER (self)), shown);
}

AliBox
ali_feature_layer_get_box (AliFeatureLayer *self, guint32 row)
{
  return ALI_FEATURE_LAYER_GET_CLASS (self)->get_box (self, row);
}

void
ali_feature_layer_get_outline (AliFeatureLayer *self, guint32 row, AliOutline *outline)
{
  ALI_FEATURE_LAYER_GET_CLASS (self)->get_outline (self, row, outline);
}

const AliIndex *
ali_feature_layer_get_index (AliFeatureLayer *self)
{
  return priv (self)->index;
}

AliIndex *
ali_feature_layer_edit_index (AliFeatureLayer *self)
{
  return priv (self)->index;
}

const AliTable *
ali_feature_layer_get_table (AliFeatureLayer *self)
{
  return priv (self)->table;
}

AliStyle *
ali_feature_layer_get_style (AliFeatureLayer *self)
{
  return priv (self)->style;
}

gboolean
ali_feature_layer_set_style (AliFeatureLayer *self, const AliStyleRequest *request, GError **error)
{
  AliStyle *style;

  if (request->kind != ALI_STYLE_SINGLE && !ali_layer_check_loaded (ALI_LAYER (self), error))
    return FALSE;
  style = ali_style_new (request, priv (self)->table, priv (self)->present, error);
  if (style != NULL)
    ali_feature_layer_take_style (self, style);
  return style != NULL;
}

const char *
ali_feature_layer_get_filter (AliFeatureLayer *self)
{
  return priv (self)->filter != NULL ? ali_expression_get_text (priv (self)->filter) : NULL;
}

const AliBitset *
ali_feature_layer_get_matches (AliFeatureLayer *self)
{
  return priv (self)->matches != NULL ? priv (self)->matches : priv (self)->present;
}

const AliBitset *
ali_feature_layer_get_shown (AliFeatureLayer *self)
{
  return priv (self)->shown != NULL ? priv (self)->shown : ali_feature_layer_get_matches (self);
}

gboolean
ali_feature_layer_is_shown (AliFeatureLayer *self, guint32 row)
{
  return ali_bitset_has (ali_feature_layer_get_shown (self), row);
}

static void
deselect_hidden (AliFeatureLayer *self)
{
  AliBitset *rows = ali_bitset_copy (priv (self)->selection);

  ali_bitset_intersect (rows, ali_feature_layer_get_shown (self));
  ali_feature_layer_set_selection (self, rows);
}

/* Returns whether the style hides other rows than before. */
static gboolean
update_shown (AliFeatureLayer *self)
{
  AliFeatureLayerPrivate *layer = priv (self);
  g_autoptr (AliBitset) before = g_steal_pointer (&layer->shown);

  if (layer->style->unhidden != NULL)
    {
      ali_bitset_grow (layer->style->unhidden, layer->present->size);
      layer->shown = ali_bitset_copy (layer->style->unhidden);
      ali_bitset_intersect (layer->shown, ali_feature_layer_get_matches (self));
    }
  if (before == NULL || layer->shown == NULL)
    return before != layer->shown;
  ali_bitset_grow (before, layer->shown->size);
  ali_bitset_toggle (before, layer->shown);
  return before->count > 0;
}

void
ali_feature_layer_take_style (AliFeatureLayer *self, AliStyle *style)
{
  gboolean hides_others;

  ali_style_unref (priv (self)->style);
  priv (self)->style = style;
  hides_others = update_shown (self);
  if (hides_others)
    deselect_hidden (self);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STYLE | (hides_others ? ALI_CHANGED_FILTER : 0));
}

gboolean
ali_feature_layer_set_filter (AliFeatureLayer *self, const char *condition, GError **error)
{
  const AliFeatureLayerPrivate *layer = priv (self);
  g_autoptr (AliExpression) filter = NULL;
  AliBitset *shown = NULL;

  if (condition != NULL)
    {
      if (ali_layer_check_loaded (ALI_LAYER (self), error))
        filter = ali_expression_new_condition (condition, layer->table, error);
      if (filter != NULL)
        shown = ali_expression_match_all (filter, layer->present->size, error);
      if (shown == NULL)
        return FALSE;
    }
  ali_feature_layer_take_filter (self, g_steal_pointer (&filter), shown);
  return TRUE;
}

void
ali_feature_layer_take_filter (AliFeatureLayer *self, AliExpression *filter, AliBitset *matches)
{
  AliFeatureLayerPrivate *layer = priv (self);

  clear_filter (layer);
  layer->filter = filter;
  layer->matches = matches;
  if (matches != NULL)
    ali_bitset_intersect (matches, layer->present);
  update_shown (self);
  if (matches != NULL)
    deselect_hidden (self);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_FILTER);
}

static gboolean
has_new_aggregates (AliExpression *expression)
{
  return expression != NULL && ali_expression_refresh (expression);
}

static gboolean
reads_geometry (const AliExpression *expression)
{
  return expression != NULL && ali_expression_reads_geometry (expression);
}

void
ali_feature_layer_follow_geometries (AliFeatureLayer *self, const guint32 *rows, guint32 n_rows)
{
  if (reads_geometry (priv (self)->filter) || reads_geometry (priv (self)->style->expression))
    ali_feature_layer_follow_cells (self, ali_feature_layer_describe (self, ALI_CHANGED_CELLS, rows, n_rows));
}

void
ali_feature_layer_follow_cells (AliFeatureLayer *self, AliChange change)
{
  AliFeatureLayerPrivate *layer = priv (self);
  gboolean reaches_all = has_new_aggregates (layer->filter);

  if (has_new_aggregates (layer->style->expression) || reaches_all)
    change = (AliChange){ change.what, 0, layer->present->size, ALI_BOX_EVERYWHERE };
  if (layer->filter != NULL)
    {
      ali_expression_match (layer->filter, change.first_row, change.end_row, layer->matches);
      ali_bitset_intersect (layer->matches, layer->present);
    }
  if (ali_style_learn (layer->style, layer->present, change.first_row, change.end_row))
    change.what |= ALI_CHANGED_STYLE;
  if (update_shown (self) || layer->filter != NULL)
    {
      deselect_hidden (self);
      change.what |= ALI_CHANGED_FILTER;
    }
  ali_layer_announce (ALI_LAYER (self), change);
}

void
ali_feature_layer_grow (AliFeatureLayer *self, guint32 n_rows)
{
  AliFeatureLayerPrivate *layer = priv (self);

  ali_bitset_grow (layer->present, n_rows);
  ali_bitset_grow (layer->selection, n_rows);
  if (layer->matches != NULL)
    ali_bitset_grow (layer->matches, n_rows);
  if (layer->shown != NULL)
    ali_bitset_grow (layer->shown, n_rows);
}

void
ali_feature_layer_toggle_rows (AliFeatureLayer *self, const guint32 *rows, guint32 n_rows)
{
  for (guint32 i = 0; i < n_rows; i++)
    ali_bitset_put (priv (self)->present, rows[i], !ali_bitset_has (priv (self)->present, rows[i]));
  deselect_hidden (self);
  ali_feature_layer_follow_cells (
      self,
      ali_feature_layer_describe (self, ALI_CHANGED_CELLS | ALI_CHANGED_PRESENCE | ALI_CHANGED_STATUS, rows, n_rows));
}

/* Most of a large layer is as good as all of it, and far quicker to tell. */
static gboolean
are_many (AliFeatureLayer *self, guint32 n_rows)
{
  return n_rows > MANY_ROWS &&
         (n_rows > priv (self)->present->size / 2 || ALI_FEATURE_LAYER_GET_CLASS (self)->reads_boxes);
}

/* @rows is not empty. */
static AliChange
describe_set (AliFeatureLayer *self, AliChanged what, const AliBitset *rows)
{
  return (AliChange){ what, ali_bitset_next (rows, 0), ali_bitset_last (rows) + 1,
                      are_many (self, rows->count) ? ali_layer_get_extent (ALI_LAYER (self))
                                                   : ali_feature_layer_measure (self, rows) };
}

void
ali_feature_layer_toggle_set (AliFeatureLayer *self, const AliBitset *rows)
{
  if (rows->count == 0)
    return;
  ali_bitset_toggle (priv (self)->present, rows);
  deselect_hidden (self);
  ali_feature_layer_follow_cells (
      self, describe_set (self, ALI_CHANGED_CELLS | ALI_CHANGED_PRESENCE | ALI_CHANGED_STATUS, rows));
}

AliChange
ali_feature_layer_describe (AliFeatureLayer *self, AliChanged what, const guint32 *rows, guint32 n_rows)
{
  AliChange change = { what, rows[0], rows[n_rows - 1] + 1, ALI_BOX_EMPTY };

  if (what != 0 && are_many (self, n_rows))
    return (AliChange){ what, change.first_row, change.end_row, ali_layer_get_extent (ALI_LAYER (self)) };
  for (guint32 i = 0; i < n_rows; i++)
    change.area = ali_box_union (change.area, ali_feature_layer_get_box (self, rows[i]));
  return change;
}

const AliBitset *
ali_feature_layer_get_selection (AliFeatureLayer *self)
{
  return priv (self)->selection;
}

void
ali_feature_layer_set_selection (AliFeatureLayer *self, AliBitset *rows)
{
  g_autoptr (AliBitset) difference = priv (self)->selection;

  priv (self)->selection = rows != NULL ? rows : ali_bitset_new (priv (self)->present->size);
  ali_bitset_toggle (difference, priv (self)->selection);
  if (difference->count > 0)
    ali_layer_announce (ALI_LAYER (self), describe_set (self, ALI_CHANGED_SELECTION, difference));
}

void
ali_feature_layer_swap_selection (AliFeatureLayer *self, AliBitset **rows)
{
  AliBitset *selection = priv (self)->selection;

  priv (self)->selection = *rows;
  *rows = selection;
}

AliBox
ali_feature_layer_measure (AliFeatureLayer *self, const AliBitset *rows)
{
  AliBox box = ALI_BOX_EMPTY;

  ALI_BITSET_FOREACH (row, rows)
    box = ali_box_union (box, ali_feature_layer_get_box (self, row));
  return box;
}
