#include "edit/ali-snap.h"

#include "map/ali-query.h"
#include "map/ali-vector-layer.h"

#define REACH_PIXELS 10.0

typedef struct
{
  AliPoint pixel;
  double reach;
  const AliSnap *dragged;
  AliSnap best;
  double distance;
} Search;

static void
consider (Search *search, AliSnapKind kind, AliLayer *layer, AliPoint stored, double distance)
{
  if (distance > search->reach || kind < search->best.kind ||
      (kind == search->best.kind && distance >= search->distance))
    return;
  search->best = (AliSnap){ .kind = kind, .layer = layer, .stored = stored };
  search->distance = distance;
}

static gboolean
is_dragged (const Search *search, AliLayer *layer, AliPoint vertex)
{
  return search->dragged != NULL && search->dragged->layer == layer &&
         ali_point_equal (search->dragged->stored, vertex);
}

static void
search_path (Search *search, AliLayer *layer, const AliLens *lens, const AliPoint *points, guint count)
{
  for (guint i = 0; i < count; i++)
    {
      AliPoint previous = points[i > 0 ? i - 1 : 0];
      AliPoint start, end;
      double share;

      if (!ali_box_intersects (ali_box_from_corners (previous, points[i]), lens->area) ||
          is_dragged (search, layer, points[i]))
        continue;
      start = ali_affine_apply (&lens->to_pixels, previous);
      end = ali_affine_apply (&lens->to_pixels, points[i]);
      share = ali_segment_nearest_share (start, end, search->pixel);
      consider (search, ALI_SNAP_VERTEX, layer, points[i], ali_point_distance (end, search->pixel));
      if (!is_dragged (search, layer, previous))
        consider (search, ALI_SNAP_SEGMENT, layer, ali_point_between (previous, points[i], share),
                  ali_point_distance (ali_point_between (start, end, share), search->pixel));
    }
}

static void
search_layer (Search *search, AliLayer *layer, const AliLens *lens)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  g_autoptr (GArray) rows = ali_query_boxes (features, lens->area);
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (guint i = 0; i < rows->len; i++)
    {
      if (!ali_feature_layer_is_shown (features, g_array_index (rows, guint32, i)))
        continue;
      ali_feature_layer_get_outline (features, g_array_index (rows, guint32, i), outline);
      for (guint j = 0; j < outline->paths->len; j++)
        {
          const AliPath *path = ali_outline_path (outline, j);

          search_path (search, layer, lens, ali_outline_point (outline, path->first), path->count);
        }
    }
}

AliSnap
ali_snap_find (AliMap *map, AliPoint pixel, const AliSnap *dragged)
{
  const AliCamera *camera = ali_map_get_camera (map);
  Search search = { .pixel = pixel, .reach = REACH_PIXELS * camera->scale_factor, .dragged = dragged };
  AliLens lens;

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (ALI_IS_VECTOR_LAYER (layer) && ali_layer_get_visible (layer) &&
          ali_layer_get_lens (layer, camera, pixel, search.reach, &lens))
        search_layer (&search, layer, &lens);
    }
  search.best.position = search.best.layer != NULL
                             ? ali_transform_forward (ali_layer_get_transform (search.best.layer), search.best.stored)
                             : ali_camera_to_map (camera, pixel);
  return search.best;
}

AliPoint
ali_snap_in_layer (const AliSnap *self, AliLayer *layer)
{
  if (self->layer != NULL && ali_crs_equal (ali_layer_get_crs (self->layer), ali_layer_get_crs (layer)))
    return self->stored;
  return ali_transform_inverse (ali_layer_get_transform (layer), self->position);
}
