#include "app/ali-finder.h"

#include "map/ali-job.h"
#include "map/ali-query.h"
#include "map/ali-style-edits.h"
#include "map/ali-style-rows.h"

/* It has a condition, a reach, a region or an entry of a legend. */
typedef struct
{
  AliSelectMode mode;
  char *condition;
  AliReach *reach;
  AliBitset *candidates; /* in a vector layer */
  AliRegion region;
  GDestroyNotify free_data;
  AliCrs *crs; /* of the region */
  AliStyleRequest style;
  guint entry;
  AliBitset *rows;
} Search;

static void
free_search (gpointer data)
{
  Search *search = data;

  g_free (search->condition);
  g_clear_pointer (&search->reach, ali_reach_free);
  if (search->free_data != NULL)
    search->free_data (search->region.data);
  g_clear_pointer (&search->crs, ali_crs_unref);
  g_clear_pointer (&search->candidates, ali_bitset_free);
  ali_style_request_clear (&search->style);
  g_clear_pointer (&search->rows, ali_bitset_free);
  g_free (search);
}

static AliBitset *
match (AliFeatureLayer *layer, const char *condition, AliProgress *progress, GError **error)
{
  g_autoptr (AliExpression) expression =
      ali_expression_new_condition (condition, ali_feature_layer_get_table (layer), error);

  return expression != NULL
             ? ali_match_with_progress (expression, ali_feature_layer_get_n_rows (layer), progress, error)
             : NULL;
}

/* The layer's own style serves only the main thread. */
static AliBitset *
match_entry (AliFeatureLayer *layer, const Search *search, GError **error)
{
  const AliBitset *rows = ali_feature_layer_get_present (layer);
  g_autoptr (AliStyle) style = ali_style_new (&search->style, ali_feature_layer_get_table (layer), rows, error);

  return style != NULL ? ali_style_match_entry (style, search->entry, rows->size) : NULL;
}

static gboolean
find (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  const AliCloudIndex *index = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_index (ALI_CLOUD_LAYER (layer)) : NULL;
  g_autoptr (AliTransform) transform = NULL;
  Search *search = data;

  if (search->condition != NULL)
    search->rows = match (layer, search->condition, progress, error);
  else if (search->style.entries != NULL)
    search->rows = match_entry (layer, search, error);
  else if (search->candidates != NULL)
    search->rows =
        ali_reach_find_features (search->reach, ALI_VECTOR_LAYER (layer), search->candidates, progress, error);
  else if (search->reach != NULL)
    search->rows = ali_reach_find_points (search->reach, index, progress, error);
  else if (ali_transform_find (ali_layer_get_crs (ALI_LAYER (layer)), search->crs, &transform, error))
    search->rows = ali_cloud_find (index, transform, &search->region, progress, error);
  return search->rows != NULL;
}

static void
select_found (AliFeatureLayer *layer, gpointer data)
{
  Search *search = data;

  ali_bitset_intersect (search->rows, ali_feature_layer_get_shown (layer));
  ali_select_rows (layer, g_steal_pointer (&search->rows), search->mode);
}

static gboolean
run (AliFeatureLayer *layer, const Search *search, GError **error)
{
  /* One that adds to the selection needs the result of the one before it. */
  static const AliJobClass replacing = { find, select_found, free_search, TRUE },
                           changing = { find, select_found, free_search };

  return ali_job_run (layer, search->mode == ALI_SELECT_REPLACE ? &replacing : &changing,
                      g_memdup2 (search, sizeof *search), error);
}

gboolean
ali_select_where (AliFeatureLayer *layer, const char *condition, AliSelectMode mode, GError **error)
{
  return ALI_IS_CLOUD_LAYER (layer) ? run (layer, &(Search){ mode, g_strdup (condition) }, error)
                                    : ali_select_rows (layer, ali_query_where (layer, condition, error), mode);
}

gboolean
ali_select_entry (AliFeatureLayer *layer, guint entry, AliSelectMode mode, GError **error)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);
  Search search = { mode, .entry = entry };

  if (!ali_style_check_entry (style, entry, error))
    return FALSE;
  if (ALI_IS_CLOUD_LAYER (layer))
    {
      search.style = ali_style_edit_begin (layer);
      return run (layer, &search, error);
    }
  search.rows = ali_style_match_entry (style, entry, ali_feature_layer_get_n_rows (layer));
  select_found (layer, &search);
  return TRUE;
}

gboolean
ali_select_in_region (AliMap *map, AliCloudLayer *layer, const AliRegion *region, GDestroyNotify free_data,
                      AliSelectMode mode, GError **error)
{
  AliCrs *crs = ali_layer_get_transform (ALI_LAYER (layer)) != NULL ? ali_crs_ref (ali_map_get_crs (map)) : NULL;

  return run (ALI_FEATURE_LAYER (layer), &(Search){ mode, .region = *region, free_data, crs }, error);
}

gboolean
ali_select_in_box (AliMap *map, AliFeatureLayer *layer, AliBox box, AliSelectMode mode, GError **error)
{
  AliRegion region;

  if (!ALI_IS_CLOUD_LAYER (layer))
    return ali_select_rows (layer, ali_query_intersecting (layer, box), mode);
  region = ali_region_of_box (g_memdup2 (&box, sizeof box));
  return ali_select_in_region (map, ALI_CLOUD_LAYER (layer), &region, g_free, mode, error);
}

gboolean
ali_select_in_reach (AliFeatureLayer *layer, AliReach *reach, AliSelectMode mode, GError **error)
{
  return reach != NULL &&
         run (layer, &(Search){ mode, .reach = reach, ALI_IS_VECTOR_LAYER (layer) ? ali_query_all (layer) : NULL },
              error);
}
