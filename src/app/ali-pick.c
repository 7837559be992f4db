#include "app/ali-pick.h"

#include "map/ali-query.h"
#include "map/ali-raster-layer.h"
#include "map/ali-vector-layer.h"
#include "render/ali-symbols.h"

/* In pixels, from @pixel to the edge of the feature's symbol. */
static double
measure_distance (const AliOutline *outline, AliPoint pixel, int scale_factor)
{
  double distance = ali_outline_contains (outline, pixel) ? 0 : ali_outline_distance_to_edge (outline, pixel);

  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);

      if (path->kind == ALI_PATH_POINT)
        distance = MIN (distance, ali_point_distance (*ali_outline_point (outline, path->first), pixel) -
                                      ALI_MARKER_SIZE / 2.0 * scale_factor);
    }
  return distance;
}

/* The ID framebuffer knows only the uppermost feature of each pixel. Those beneath come from their geometry. */
static void
add_covered (GArray *hits, AliLayer *layer, const AliLens *lens, AliPoint pixel, int scale_factor)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  g_autoptr (GArray) rows = ali_query_boxes (features, lens->area);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  guint n_drawn = hits->len;

  for (guint i = 0; i < rows->len; i++)
    {
      AliHit hit = { layer, g_array_index (rows, guint32, i) };
      guint known = 0;

      if (!ali_feature_layer_is_shown (features, hit.row))
        continue;
      ali_feature_layer_get_outline (features, hit.row, outline);
      ali_outline_apply (outline, &lens->to_pixels);
      /* Never quite 0, which is for the one that is drawn at the pixel. */
      hit.distance = fmax (measure_distance (outline, pixel, scale_factor), G_MINDOUBLE);

      while (known < n_drawn && g_array_index (hits, AliHit, known).row != hit.row)
        known++;
      if (known < n_drawn)
        g_array_index (hits, AliHit, known).distance = MIN (g_array_index (hits, AliHit, known).distance, hit.distance);
      else if (hit.distance <= ALI_PICK_RADIUS * scale_factor)
        g_array_append_val (hits, hit);
    }
}

static void
pick_features (GArray *all, AliLayer *layer, AliRenderer *renderer, const AliCamera *camera, AliPoint pixel)
{
  g_autoptr (GArray) hits = ali_renderer_probe (renderer, layer, pixel);
  AliLens lens;

  if (ALI_IS_VECTOR_LAYER (layer) &&
      ali_layer_get_lens (layer, camera, pixel, (ALI_PICK_RADIUS + ALI_MARKER_SIZE / 2.0) * camera->scale_factor,
                          &lens))
    add_covered (hits, layer, &lens, pixel, camera->scale_factor);
  g_array_sort (hits, ali_hit_compare);
  g_array_append_vals (all, hits->data, MIN (hits->len, ALI_PICK_MAX_HITS - all->len));
}

static void
pick_cell (GArray *all, AliLayer *layer, AliPoint position)
{
  g_autoptr (GArray) values = ali_raster_layer_read_cell (ALI_RASTER_LAYER (layer), position);

  if (values != NULL)
    g_array_append_vals (all, &(AliHit){ .layer = layer }, 1);
}

GArray *
ali_pick (AliMap *map, AliCanvas *canvas, AliPoint pixel, GError **error)
{
  AliRenderer *renderer = ali_canvas_acquire (canvas, error);
  const AliCamera *camera = ali_map_get_camera (map);
  GArray *hits;

  if (renderer == NULL)
    return NULL;
  pixel = ali_pixel_center (pixel);
  hits = g_array_new (FALSE, FALSE, sizeof (AliHit));
  for (guint i = 0; i < ali_map_count_layers (map) && hits->len < ALI_PICK_MAX_HITS; i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (ali_layer_get_visible (layer) && ALI_IS_FEATURE_LAYER (layer))
        pick_features (hits, layer, renderer, camera, pixel);
      else if (ali_layer_get_visible (layer))
        pick_cell (hits, layer, ali_camera_to_map (camera, pixel));
    }
  return hits;
}
