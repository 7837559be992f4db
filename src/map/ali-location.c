#include "map/ali-location.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-parallel.h"
#include "geo/ali-join.h"
#include "geo/ali-overlay.h"
#include "geo/ali-sieve.h"
#include "map/ali-cloud-scan.h"
#include "map/ali-query.h"

constexpr int ROWS_IN_A_SHARE = 4096; /* whole words of a bit set, so that threads write none in common */

struct _AliReach
{
  AliGeometryStore *others;
  double distance;
  gboolean inside;
};

typedef struct
{
  AliFeatureLayer *layer;
  const AliGeometryStore *others; /* in the layer's CRS */
  double distance;
  gboolean inside;
  const AliBitset *rows;
  AliProgress *progress;

  AliBox reach;
  AliBitset *found;
  gint next_row, count;
} Search;

static gboolean
row_matches (const Search *search, AliJoin *join, guint32 row)
{
  AliBox box = ali_feature_layer_get_box (search->layer, row);

  return !ali_box_is_empty (box) && ali_box_intersects (box, search->reach) &&
         ali_join_reaches (join,
                           ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (search->layer)), row),
                           box, search->distance, search->inside);
}

/* A join serves one thread, so each makes its own, and takes shares until none is left. */
static void
search_shares (guint thread, gpointer data)
{
  Search *search = data;
  const AliBitset *rows = search->rows;
  g_autoptr (AliJoin) join = ali_join_new (search->others);
  AliBitset found = { rows->size, 0, search->found->words };
  guint32 first;

  while ((first = g_atomic_int_add (&search->next_row, ROWS_IN_A_SHARE)) < rows->size &&
         ali_progress_update (search->progress, first, rows->size, NULL))
    for (guint32 row = first; row < MIN (first + ROWS_IN_A_SHARE, rows->size); row++)
      ali_bitset_put (&found, row, ali_bitset_has (rows, row) && row_matches (search, join, row));
  g_atomic_int_add (&search->count, found.count);
}

static AliBitset *
run (Search *search)
{
  guint32 n_rows = ali_feature_layer_get_n_rows (search->layer);

  search->reach = ALI_BOX_EMPTY;
  for (guint32 row = 0; row < ali_geometry_store_get_count (search->others); row++)
    search->reach = ali_box_union (search->reach, ali_geometry_store_get_box (search->others, row));
  search->reach = ali_box_grow (search->reach, search->distance);
  search->found = ali_bitset_new (n_rows);
  ali_parallel_for (MIN (g_get_num_processors (), n_rows / ROWS_IN_A_SHARE + 1), search_shares, search);
  search->found->count = search->count;
  return search->found;
}

AliBitset *
ali_reach_find_features (const AliReach *self, AliVectorLayer *layer, const AliBitset *rows, AliProgress *progress,
                         GError **error)
{
  g_autoptr (AliBitset) found =
      run (&(Search){ ALI_FEATURE_LAYER (layer), self->others, self->distance, self->inside, rows, progress });

  return ali_progress_update (progress, 1, 1, error) ? g_steal_pointer (&found) : NULL;
}

static gboolean
sieve_meets (gpointer sieve, AliBox box, AliHeights heights)
{
  return ali_sieve_meets (sieve, box);
}

static gboolean
sieve_holds (gpointer sieve, guint32 row, AliPoint place, double z)
{
  return ali_sieve_passes (sieve, place);
}

AliBitset *
ali_reach_find_points (const AliReach *self, const AliCloudIndex *index, AliProgress *progress, GError **error)
{
  g_autoptr (AliSieve) sieve = ali_sieve_new (self->others, self->distance, self->inside);

  return ali_cloud_find (index, NULL, &(AliRegion){ sieve_meets, sieve_holds, sieve }, progress, error);
}

void
ali_reach_free (AliReach *self)
{
  ali_geometry_store_free (self->others);
  g_free (self);
}

/* Adds @wkb, converted and then grown by @margin. */
static gboolean
add_other (AliGeometryStore *others, AliWkb wkb, AliTransform *transform, const AliCrs *crs, double margin,
           GError **error)
{
  g_autoptr (GBytes) converted = transform != NULL ? ali_transform_geometry (transform, wkb) : NULL;
  AliWkb local = converted != NULL ? ali_wkb_from_bytes (converted) : wkb;
  g_autoptr (AliShape) shape = margin > 0 && local.size > 0 ? ali_shape_decode (local) : NULL,
                       grown = shape != NULL ? ali_shape_buffer (shape, crs, margin, error) : NULL;

  if (shape == NULL)
    ali_geometry_store_append (others, ali_geometry_store_get_count (others), local);
  for (guint i = 0; grown != NULL && i < grown->parts->len; i++)
    {
      g_autoptr (GBytes) part = ali_shape_encode (ali_shape_nth (grown->parts, i));

      ali_geometry_store_append (others, ali_geometry_store_get_count (others), ali_wkb_from_bytes (part));
    }
  return shape == NULL || grown != NULL;
}

AliReach *
ali_reach_new (AliFeatureLayer *layer, const AliLocation *location, GError **error)
{
  const AliCrs *crs = ali_layer_get_crs (ALI_LAYER (layer));
  double distance = location->relation == ALI_RELATION_NEAR ? location->distance : 0;
  /* GEOS would measure in degrees, so there the others are grown on the ellipsoid instead. */
  double margin = ali_crs_is_geographic (crs) ? distance : 0;
  g_autoptr (AliGeometryStore) others = ali_geometry_store_new ();
  g_autoptr (AliTransform) transform = NULL;
  const AliBitset *rows;

  if (!ALI_IS_VECTOR_LAYER (location->other) ||
      ali_vector_layer_get_shape_type (ALI_VECTOR_LAYER (location->other))->is_tabular)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” has no geometries to select by."),
                          ali_layer_get_name (location->other));
  if (distance < 0)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The distance cannot be less than 0."));
  if (!ali_layer_check_loaded (ALI_LAYER (layer), error) || !ali_layer_check_loaded (location->other, error) ||
      !ali_transform_find (ali_layer_get_crs (location->other), crs, &transform, error))
    return NULL;
  rows = ali_query_selected_or_shown (ALI_FEATURE_LAYER (location->other));
  ALI_BITSET_FOREACH (row, rows)
    if (!add_other (others,
                    ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (location->other)), row),
                    transform, crs, margin, error))
      return NULL;
  return g_memdup2 (
      &(AliReach){ g_steal_pointer (&others), distance - margin, location->relation == ALI_RELATION_WITHIN },
      sizeof (AliReach));
}

AliReach *
ali_reach_new_area (AliFeatureLayer *layer, const AliShape *area, const AliCrs *crs, GError **error)
{
  g_autoptr (AliGeometryStore) others = ali_geometry_store_new ();
  g_autoptr (AliShape) valid = ali_shape_repair (area, error);
  g_autoptr (AliTransform) transform = NULL;

  if (valid == NULL || !ali_transform_find (crs, ali_layer_get_crs (ALI_LAYER (layer)), &transform, error))
    return NULL;
  for (guint i = 0; i < valid->parts->len; i++)
    {
      g_autoptr (GBytes) wkb = ali_shape_encode (ali_shape_nth (valid->parts, i));

      add_other (others, ali_wkb_from_bytes (wkb), transform, NULL, 0, NULL);
    }
  return g_memdup2 (&(AliReach){ g_steal_pointer (&others) }, sizeof (AliReach));
}
