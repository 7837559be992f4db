#include "map/ali-cloud-scan.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

typedef struct
{
  AliTransform *transform;
  const AliRegion *region;
  AliBitset *rows;
  AliProgress *progress;
  guint32 n_passed, n_leaves;
  AliPoint *places;
} Scan;

static gboolean
is_wanted (const AliCloudBounds *bounds, gpointer data)
{
  Scan *scan = data;

  scan->n_passed++;
  return scan->region->meets (scan->region->data,
                              scan->transform != NULL ? ali_transform_fit (scan->transform, bounds->box).bounds
                                                      : bounds->box,
                              (AliHeights){ bounds->z0, bounds->z1 });
}

static gboolean
visit_points (const AliCloudVisit *visit, gpointer data)
{
  const Scan *scan = data;
  const AliPoint *places = visit->positions;

  if (scan->transform != NULL)
    {
      places = memcpy (scan->places, places, visit->count * sizeof *places);
      ali_transform_points (scan->transform, scan->places, visit->count);
    }
  for (guint i = 0; i < visit->count; i++)
    if (scan->region->holds (scan->region->data, visit->rows[i], places[i], visit->heights[i]) && scan->rows != NULL)
      ali_bitset_put (scan->rows, visit->rows[i], TRUE);
  return scan->progress == NULL || ali_progress_update (scan->progress, scan->n_passed, scan->n_leaves, NULL);
}

gboolean
ali_cloud_scan (const AliCloudIndex *index, AliTransform *transform, const AliRegion *region, AliBitset *rows,
                AliProgress *progress, GError **error)
{
  g_autofree AliPoint *places = g_new (AliPoint, ALI_CLOUD_LEAF_POINTS);

  if (ali_cloud_index_visit (index, ALI_BOX_EVERYWHERE, is_wanted, visit_points,
                             &(Scan){ transform, region, rows, progress, 0, index->n_leaves, places }))
    return TRUE;
  if (progress != NULL && g_cancellable_set_error_if_cancelled (progress->cancellable, error))
    return FALSE;
  return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The index of the points could not be read. Reload the layer."));
}

AliBitset *
ali_cloud_find (const AliCloudIndex *index, AliTransform *transform, const AliRegion *region, AliProgress *progress,
                GError **error)
{
  g_autoptr (AliBitset) rows = ali_bitset_new (ali_cloud_get_n_rows (index->cloud));

  return ali_cloud_scan (index, transform, region, rows, progress, error) ? g_steal_pointer (&rows) : NULL;
}

static gboolean
box_meets (gpointer box, AliBox other, AliHeights heights)
{
  return ali_box_intersects (*(AliBox *) box, other);
}

static gboolean
box_holds (gpointer box, guint32 row, AliPoint place, double z)
{
  return ali_box_contains (*(AliBox *) box, (AliBox){ place.x, place.y, place.x, place.y });
}

AliRegion
ali_region_of_box (AliBox *box)
{
  return (AliRegion){ box_meets, box_holds, box };
}
