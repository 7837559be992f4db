#include "app/ali-pick.h"

#include "map/ali-cloud-layer.h"
#include "map/ali-display.h"
#include "map/ali-query.h"
#include "map/ali-raster-layer.h"
#include "map/ali-symbolizer.h"
#include "render/ali-symbols.h"

/* A pivot is no farther than this many times the target. */
constexpr double FARTHEST_PIVOT = 6.0;

/* These give the distance in pixels from @pixel to a part of a feature's symbol. The gaps of dashes and hatches count
 * as covered. */
static double
measure_marker (const AliSizing *sizing, guint32 row, AliPoint center, AliPoint pixel)
{
  double size = ali_sizing_get (sizing, ALI_AMOUNT_SIZE, row), outside = ali_point_distance (center, pixel) - size / 2;
  double rim = fmin (ali_sizing_get (sizing, ALI_AMOUNT_OUTLINE, row),
                     size * ali_marker_get_widest_outline (sizing->symbol->marker));

  if (sizing->symbol->marker != ALI_MARKER_CIRCLE)
    {
      g_autoptr (AliOutline) ring = ali_outline_new ();

      ali_marker_trace (sizing->symbol->marker, center, size, ali_sizing_get (sizing, ALI_AMOUNT_ROTATION, row), ring);
      outside = ali_outline_distance_to_edge (ring, pixel) * (ali_outline_contains (ring, pixel) ? -1 : 1);
    }
  if (size == 0)
    return INFINITY;
  return sizing->symbol->fill == ALI_FILL_NONE ? fmax (outside, -outside - rim) : outside;
}

static double
measure_stroke (const AliPoint *points, guint count, double half_width, AliLineCap cap, AliPoint pixel)
{
  double least = INFINITY, cap_length = cap == ALI_CAP_SQUARE ? half_width : 0;

  /* To the pixels that it covers in full, which the ID framebuffer is sure to have too. */
  half_width = half_width > 0 ? fmax (half_width - 0.5, G_MINDOUBLE) : 0;
  for (guint i = 1; i < count && half_width > 0; i++)
    {
      AliPoint along = ali_point_minus (points[i], points[i - 1]), offset = ali_point_minus (pixel, points[i - 1]);
      double length = hypot (along.x, along.y), ahead = ali_point_dot (offset, along) / length;
      double past = fmax (i == 1 ? -ahead : 0, i + 1 == count ? ahead - length : 0);

      if (cap != ALI_CAP_ROUND && past > 0)
        least = fmin (least, hypot (fmax (past - cap_length, 0),
                                    fmax (fabs (ali_point_cross (along, offset)) / length - half_width, 0)));
      else
        least = fmin (least, ali_segment_distance (points[i - 1], points[i], pixel) - half_width);
    }
  return least;
}

static double
measure_symbol (const AliSizing *sizing, guint32 row, const AliOutline *outline, AliPoint pixel)
{
  const AliSymbol *symbol = sizing->symbol;
  double width = ali_sizing_get (sizing, ALI_AMOUNT_WIDTH, row), rim = ali_sizing_get (sizing, ALI_AMOUNT_OUTLINE, row);
  double least = symbol->fill != ALI_FILL_NONE && ali_outline_contains (outline, pixel) ? 0 : INFINITY;

  width = width > 0 ? width + 2 * symbol->casing * sizing->scale : 0;
  rim = symbol->fill != ALI_FILL_NONE ? fmax (rim, G_MINFLOAT) : rim;
  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      least =
          fmin (least, path->kind == ALI_PATH_POINT ? measure_marker (sizing, row, points[0], pixel)
                       : ali_path_is_ring (path) ? measure_stroke (points, path->count, rim / 2, ALI_CAP_ROUND, pixel)
                                                 : measure_stroke (points, path->count, width / 2, symbol->cap, pixel));
    }
  return least;
}

/* The ID framebuffer knows only the uppermost feature of each pixel. Those beneath come from their geometry. */
static void
add_covered (GArray *hits, AliLayer *layer, const AliLens *lens, AliPoint pixel, const AliSizing *sizing)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  g_autoptr (GArray) rows = ali_query_boxes (features, lens->area);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  guint n_drawn = hits->len;

  for (guint i = 0; i < rows->len; i++)
    {
      AliHit hit = { layer, g_array_index (rows, guint32, i) };
      guint known = 0;

      if (!ali_feature_layer_is_shown (features, hit.row) || ali_sizing_get (sizing, ALI_AMOUNT_OPACITY, hit.row) == 0)
        continue;
      ali_feature_layer_get_outline (features, hit.row, outline);
      ali_outline_apply (outline, &lens->to_pixels);
      /* Never quite 0, which is for the one that is drawn at the pixel. */
      hit.distance = fmax (measure_symbol (sizing, hit.row, outline, pixel), G_MINDOUBLE);

      while (known < n_drawn && g_array_index (hits, AliHit, known).row != hit.row)
        known++;
      if (known < n_drawn)
        g_array_index (hits, AliHit, known).distance = MIN (g_array_index (hits, AliHit, known).distance, hit.distance);
      else if (hit.distance <= ALI_PICK_RADIUS * sizing->scale)
        g_array_append_val (hits, hit);
    }
}

static void
add_unless_known (GArray *all, const AliHit *hit)
{
  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, AliHit, i).layer == hit->layer && g_array_index (all, AliHit, i).row == hit->row)
      return;
  if (all->len < ALI_PICK_MAX_HITS)
    g_array_append_vals (all, hit, 1);
}

/* Those that show among all the layers, the nearest to @pixel first. */
static GArray *
pick_seen (AliRenderer *renderer, AliPoint pixel)
{
  GArray *hits = ali_renderer_probe (renderer, NULL, pixel);

  g_array_sort (hits, ali_hit_compare);
  if (hits->len > 0 && !ALI_IS_FEATURE_LAYER (g_array_index (hits, AliHit, hits->len - 1).layer))
    g_array_set_size (hits, hits->len - 1);
  return g_array_set_size (hits, MIN (hits->len, ALI_PICK_MAX_HITS));
}

static void
pick_features (GArray *all, AliLayer *layer, AliRenderer *renderer, const AliCamera *camera, AliPoint pixel)
{
  g_autoptr (GArray) hits = ali_renderer_probe (renderer, layer, pixel);

  if (ALI_IS_VECTOR_LAYER (layer) && !ali_camera_is_tilted (camera))
    {
      AliSizing sizing = ali_vector_layer_get_sizing (ALI_VECTOR_LAYER (layer), camera);
      AliLens lens;

      if (ali_layer_get_lens (layer, camera, pixel, ALI_PICK_RADIUS * sizing.scale + sizing.reach, &lens))
        add_covered (hits, layer, &lens, pixel, &sizing);
    }
  g_array_sort (hits, ali_hit_compare);
  for (guint i = 0; i < MIN (hits->len, ALI_PICK_MAX_HITS); i++)
    add_unless_known (all, &g_array_index (hits, AliHit, i));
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
  hits = ali_camera_is_tilted (camera) ? pick_seen (renderer, pixel) : g_array_new (FALSE, FALSE, sizeof (AliHit));
  for (guint i = 0; i < ali_map_count_layers (map) && hits->len < ALI_PICK_MAX_HITS; i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (ali_map_shows_layer (map, layer) && ALI_IS_FEATURE_LAYER (layer))
        pick_features (hits, layer, renderer, camera, pixel);
      else if (ali_map_shows_layer (map, layer))
        pick_cell (hits, layer, ali_pick_ground (map, pixel));
    }
  return hits;
}

AliPoint
ali_pick_ground (AliMap *map, AliPoint pixel)
{
  const AliCamera *camera = ali_map_get_camera (map);
  AliXyz place = { INFINITY, INFINITY };

  if (!ali_camera_is_tilted (camera))
    return ali_camera_to_map (camera, pixel);
  if (ali_point_is_finite (pixel))
    ali_terrain_find_place (ali_map_get_terrain (map), camera, pixel, &place);
  return ali_xyz_get_point (place);
}

gboolean
ali_pick_place (AliMap *map, AliCanvas *canvas, AliPoint pixel, AliXyz *place)
{
  AliRenderer *renderer = ali_canvas_acquire (canvas, NULL);

  return ali_point_is_finite (pixel) &&
         ((renderer != NULL && ali_renderer_find_surface (renderer, pixel, place)) ||
          ali_terrain_find_place (ali_map_get_terrain (map), ali_map_get_camera (map), pixel, place));
}

AliXyz
ali_pick_pivot (AliMap *map, AliCanvas *canvas, AliPoint pixel)
{
  const AliCamera *camera = ali_map_get_camera (map);
  AliXyz place;

  if (!ali_pick_place (map, canvas, pixel, &place))
    return ali_camera_unproject (camera, pixel, 1);
  /* The picture may be a step behind the camera, so it is the pixel that counts. */
  return ali_camera_unproject (camera, pixel,
                               CLAMP (ali_camera_see (camera, place).w, 2 * ALI_CAMERA_NEAR, FARTHEST_PIVOT));
}

AliXyz
ali_hit_get_place (const AliHit *hit)
{
  AliCloudLayer *cloud = ALI_CLOUD_LAYER (hit->layer);

  return ali_xyz_new (
      ali_transform_forward (ali_layer_get_transform (hit->layer), ali_cloud_layer_get_position (cloud, hit->row)),
      ali_cloud_layer_get_height (cloud, hit->row) * ali_layer_get_height_unit (hit->layer));
}

static gboolean
find_vertex (AliMap *map, const AliHit *hit, AliPoint pixel, AliXyz *place)
{
  const AliCamera *camera = ali_map_get_camera (map);
  double most = 2.0 * ALI_PICK_RADIUS * camera->scale_factor, least = most;
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autoptr (GArray) heights = g_array_new (FALSE, FALSE, sizeof (double));

  ali_vector_layer_get_relief (ALI_VECTOR_LAYER (hit->layer), hit->row, outline, heights);
  for (guint i = 0; i < heights->len; i++)
    {
      AliXyz vertex = ali_xyz_new (*ali_outline_point (outline, i), g_array_index (heights, double, i));
      double distance;

      if (!isfinite (vertex.z))
        vertex.z = ali_terrain_get_height (ali_map_get_terrain (map), ali_xyz_get_point (vertex));
      distance = ali_point_distance (ali_camera_project (camera, vertex), pixel);
      if (distance < least)
        {
          least = distance;
          *place = vertex;
        }
    }
  return least < most;
}

gboolean
ali_pick_vertex (AliMap *map, AliCanvas *canvas, AliPoint pixel, AliXyz *place)
{
  AliRenderer *renderer = ali_point_is_finite (pixel) ? ali_canvas_acquire (canvas, NULL) : NULL;
  g_autoptr (GArray) hits = renderer != NULL ? pick_seen (renderer, ali_pixel_center (pixel)) : NULL;

  /* A cloud has a point nearly everywhere, so a vertex goes first. */
  for (guint i = 0; hits != NULL && i < hits->len; i++)
    if (ALI_IS_VECTOR_LAYER (g_array_index (hits, AliHit, i).layer) &&
        find_vertex (map, &g_array_index (hits, AliHit, i), pixel, place))
      return TRUE;
  if (hits == NULL || hits->len == 0 || !ALI_IS_CLOUD_LAYER (g_array_index (hits, AliHit, 0).layer))
    return FALSE;
  *place = ali_hit_get_place (&g_array_index (hits, AliHit, 0));
  return ali_xyz_is_finite (*place);
}
