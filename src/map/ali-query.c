#include "map/ali-query.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-sort.h"
#include "geo/ali-geometry.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-vector-layer.h"

/* The heights of so many rows are enough to frame a view. */
constexpr guint32 FRAMING_ROWS = 2000;
#include "map/ali-cloud-layer.h"
#include "map/ali-cloud-scan.h"

/* A box on the screen has fewer quarters of a pixel than this. */
constexpr double BOX_DETAIL = 20000;

AliFeatureLayer *
ali_query_active (AliMap *map, GError **error)
{
  AliLayer *layer = ali_map_need_active (map, error);

  if (layer != NULL && !ALI_IS_FEATURE_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is a raster, which has no features."),
                          ali_layer_get_name (layer));
  return ALI_FEATURE_LAYER (layer);
}

const AliBitset *
ali_query_selection (AliFeatureLayer *layer, GError **error)
{
  const AliBitset *rows = ali_feature_layer_get_selection (layer);

  if (rows->count == 0)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Nothing is selected in “%s”."),
                          ali_layer_get_name (ALI_LAYER (layer)));
  return rows;
}

const AliBitset *
ali_query_selected_or_shown (AliFeatureLayer *layer)
{
  const AliBitset *rows = ali_feature_layer_get_selection (layer);

  return rows->count > 0 ? rows : ali_feature_layer_get_shown (layer);
}

GArray *
ali_query_boxes (AliFeatureLayer *layer, AliBox area)
{
  const AliIndex *index = ali_feature_layer_get_index (layer);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const AliChunk *chunk = index->chunks; chunk != NULL && chunk < index->chunks + index->n_chunks; chunk++)
    for (guint32 i = 0; i < chunk->count && ali_box_intersects (chunk->box, area); i++)
      {
        guint32 row = ali_index_row (index, chunk, i);

        if (ali_box_intersects (ali_feature_layer_get_box (layer, row), area))
          g_array_append_val (rows, row);
      }
  g_array_sort (rows, ali_compare_rows);
  return rows;
}

static AliBitset *
only_shown (AliFeatureLayer *layer, AliBitset *rows)
{
  if (rows != NULL)
    ali_bitset_intersect (rows, ali_feature_layer_get_shown (layer));
  return rows;
}

AliBitset *
ali_query_all (AliFeatureLayer *layer)
{
  return ali_bitset_copy (ali_feature_layer_get_shown (layer));
}

AliBitset *
ali_query_where (AliFeatureLayer *layer, const char *condition, GError **error)
{
  g_autoptr (AliExpression) expression = NULL;

  if (ali_layer_check_loaded (ALI_LAYER (layer), error))
    expression = ali_expression_new_condition (condition, ali_feature_layer_get_table (layer), error);
  if (expression == NULL)
    return NULL;
  return only_shown (layer, ali_expression_match_all (expression, ali_feature_layer_get_n_rows (layer), error));
}

static gboolean
row_intersects (AliFeatureLayer *layer, guint32 row, const AliFit *fit, AliBox box, AliOutline *outline)
{
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (layer));
  AliBox bounds = ali_feature_layer_get_box (layer, row);

  if (ali_box_is_empty (bounds))
    return FALSE;
  if (transform != NULL)
    bounds = ali_fit_get_bounds (fit, bounds);
  if (!ali_box_intersects (bounds, box) || ali_box_contains (box, bounds))
    return ali_box_intersects (bounds, box);

  ali_feature_layer_get_outline (layer, row, outline);
  ali_transform_trace (transform, outline, ali_box_size (box) / BOX_DETAIL, box);
  return ali_outline_intersects (outline, box);
}

static AliBitset *
find_features (AliFeatureLayer *layer, AliBox box)
{
  const AliIndex *index = ali_feature_layer_get_index (layer);
  AliBitset *rows = ali_bitset_new (ali_feature_layer_get_n_rows (layer));
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (guint32 number = 0; number < index->n_chunks; number++)
    {
      const AliChunk *chunk = &index->chunks[number];
      AliFit fit = ali_transform_fit (ali_layer_get_transform (ALI_LAYER (layer)), chunk->box);
      gboolean inside = ali_box_contains (box, fit.bounds);

      for (guint32 i = 0; i < chunk->count && ali_box_intersects (fit.bounds, box); i++)
        {
          guint32 row = ali_index_row (index, chunk, i);

          ali_bitset_put (rows, row, (inside && !index->has_gaps) || row_intersects (layer, row, &fit, box, outline));
        }
    }
  return rows;
}

AliBitset *
ali_query_intersecting (AliFeatureLayer *layer, AliBox box)
{
  const AliCloudIndex *index = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_index (ALI_CLOUD_LAYER (layer)) : NULL;
  AliRegion region = ali_region_of_box (&box);
  AliBitset *rows;

  if (index == NULL)
    return only_shown (layer, find_features (layer, box));
  rows = ali_bitset_new (ali_feature_layer_get_n_rows (layer));
  ali_cloud_scan (index, ali_layer_get_transform (ALI_LAYER (layer)), &region, rows, NULL, NULL);
  return only_shown (layer, rows);
}

AliMeasure
ali_query_measure (AliFeatureLayer *layer, const AliBitset *rows)
{
  g_autoptr (AliOutline) outline = ali_outline_new ();
  AliMeasure total = { 0 };

  ALI_BITSET_FOREACH (row, rows)
    {
      AliMeasure measure;

      ali_feature_layer_get_outline (layer, row, outline);
      measure = ali_measure_on_ground (ali_layer_get_crs (ALI_LAYER (layer)), outline);
      total = (AliMeasure){ total.length + measure.length, total.area + measure.area };
    }
  return total;
}

AliHeights
ali_query_heights (AliFeatureLayer *layer, const AliBitset *rows)
{
  double unit = ali_layer_get_height_unit (ALI_LAYER (layer));
  AliHeights heights = ALI_HEIGHTS_EMPTY;
  guint32 n_passed = 0;

  if (ali_heights_is_empty (ali_layer_get_heights (ALI_LAYER (layer))))
    return heights;
  ALI_BITSET_FOREACH (row, rows)
    {
      if (n_passed++ % (rows->count / FRAMING_ROWS + 1) != 0)
        continue;
      if (ALI_IS_CLOUD_LAYER (layer))
        ali_heights_add (&heights, ali_cloud_layer_get_height (ALI_CLOUD_LAYER (layer), row));
      else
        ali_geometry_add_heights (ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row),
                                  &heights);
    }
  return (AliHeights){ heights.low * unit, heights.high * unit };
}
