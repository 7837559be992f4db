#include "edit/ali-snap.h"

#include "edit/ali-point-snap.h"
#include "geo/ali-geometry.h"
#include "map/ali-display.h"

/* Comparing each with each has to stay quick where the map is crowded. */
constexpr int MAX_CROSSED_SEGMENTS = 128;

constexpr double FARTHEST_PIXELS = 1e30;

typedef struct
{
  AliSnap snap; /* of its layer and its ends */
  AliCoord ends[2];
  AliPoint pixels[2];
} Segment;

typedef struct
{
  const AliSnapQuery *query;
  AliPoint pixel;
  AliSnap best;
  double distance;
  double radius; /* within which something better may lie */
  Segment segments[MAX_CROSSED_SEGMENTS];
  guint n_segments;

  /* Of the feature that is being searched. */
  AliSnap here;
  AliSnapKind kinds;
  AliAffine to_pixels;
  AliBox area;
} Search;

static void
narrow (Search *search, double radius)
{
  AliAffine from_pixels = ali_affine_invert (&search->to_pixels);

  search->radius = radius;
  search->area = ali_affine_apply_box (&from_pixels, ali_box_around (search->pixel, radius));
  search->area = ali_box_grow (search->area, ali_rounding_reach (search->area));
}

static gboolean
is_better (const Search *search, const AliSnap *snap, double distance)
{
  AliSnapKind rank = MIN (snap->kind, ALI_SNAP_INTERSECTION),
              best_rank = MIN (search->best.kind, ALI_SNAP_INTERSECTION);

  if (rank != best_rank)
    return rank > best_rank;
  return distance < search->distance ||
         (distance == search->distance && snap->layer == search->best.layer && snap->row < search->best.row);
}

static void
consider (Search *search, AliSnap snap, AliSnapKind kind, AliCoord stored, AliPoint pixel)
{
  double distance = ali_point_distance (pixel, search->pixel);

  snap.kind = kind;
  snap.stored = stored;
  if (!(search->kinds & kind) || !(distance <= search->query->reach) || !is_better (search, &snap, distance))
    return;
  search->best = snap;
  search->distance = distance;
  if (kind == ALI_SNAP_VERTEX || kind == search->query->kinds)
    narrow (search, distance);
}

static AliCoord
get_coord_at (const Segment *segment, double share)
{
  return ali_coord_on_segment (segment->ends[0], segment->ends[1],
                               ali_point_between (segment->ends[0].at, segment->ends[1].at, share));
}

static void
search_segment (Search *search, AliCoord start, AliCoord end)
{
  Segment segment = { search->here,
                      { start, end },
                      { ali_affine_apply (&search->to_pixels, start.at),
                        ali_affine_apply (&search->to_pixels, end.at) } };
  double share = ali_segment_nearest_share (segment.pixels[0], segment.pixels[1], search->pixel);
  AliPoint nearest = ali_point_between (segment.pixels[0], segment.pixels[1], share);

  if (ali_point_distance (nearest, search->pixel) > search->radius || ali_point_equal (start.at, end.at))
    return;
  segment.snap.segment[0] = start.at;
  segment.snap.segment[1] = end.at;
  consider (search, segment.snap, ALI_SNAP_SEGMENT, get_coord_at (&segment, share), nearest);
  consider (search, segment.snap, ALI_SNAP_MIDPOINT, get_coord_at (&segment, 0.5),
            ali_point_between (segment.pixels[0], segment.pixels[1], 0.5));
  if (search->n_segments < MAX_CROSSED_SEGMENTS)
    search->segments[search->n_segments++] = segment;
}

static gboolean
is_dragged (const Search *search, AliPoint vertex)
{
  return search->query->dragged != NULL && ali_coord_set_find (search->query->dragged, vertex) != NULL;
}

static void
search_path (const AliWkbPath *path, gpointer data)
{
  Search *search = data;
  AliPoint previous = ali_wkb_path_vertex (path, 0);

  for (guint32 i = 0; i < path->count; i++)
    {
      AliPoint vertex = ali_wkb_path_vertex (path, i);

      if (ali_box_intersects (ali_box_from_corners (previous, vertex), search->area) && !is_dragged (search, vertex))
        {
          consider (search, search->here, ALI_SNAP_VERTEX, ali_wkb_path_coord (path, i),
                    ali_affine_apply (&search->to_pixels, vertex));
          if (i > 0 && search->kinds & ~ALI_SNAP_VERTEX && !is_dragged (search, previous))
            search_segment (search, ali_wkb_path_coord (path, i - 1), ali_wkb_path_coord (path, i));
        }
      previous = vertex;
    }
}

/* An arc's vertices are its control points, and its segments those that it is drawn with. */
static void
search_geometry (Search *search, AliWkb wkb)
{
  g_autoptr (GBytes) straight = ali_geometry_has_arcs (wkb) ? ali_geometry_straighten (wkb) : NULL;

  search->kinds = search->query->kinds & (straight != NULL ? ALI_SNAP_VERTEX : ~0U);
  ali_wkb_walk (wkb, search_path, search);
  search->kinds = search->query->kinds & ~(ALI_SNAP_VERTEX | ALI_SNAP_MIDPOINT);
  if (straight != NULL)
    ali_wkb_walk (ali_wkb_from_bytes (straight), search_path, search);
}

static void
search_chunk (Search *search, const AliIndex *index, const AliChunk *chunk, const AliBitset *rows)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (ALI_VECTOR_LAYER (search->here.layer));

  for (guint32 i = 0; i < chunk->count && ali_box_intersects (chunk->box, search->area); i++)
    {
      search->here.row = ali_index_row (index, chunk, i);
      if (ali_bitset_has (rows, search->here.row) &&
          ali_box_intersects (ali_geometry_store_get_box (store, search->here.row), search->area))
        search_geometry (search, ali_geometry_store_get (store, search->here.row));
    }
}

/* The nearest chunk goes first, which rules most others out even where a whole layer is within reach. */
static void
search_layer (Search *search, AliLayer *layer, const AliLens *lens)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  const AliIndex *index = ali_feature_layer_get_index (features);
  const AliBitset *rows = search->query->selected != NULL ? ali_feature_layer_get_selection (features)
                                                          : ali_feature_layer_get_shown (features);
  AliPoint center = ali_box_center (lens->area);
  guint32 nearest = 0;
  double least = INFINITY;

  search->here.layer = layer;
  search->to_pixels = lens->to_pixels;
  narrow (search, search->radius);
  for (guint32 i = 0; i < index->n_chunks; i++)
    if (ali_box_intersects (index->chunks[i].box, search->area) &&
        ali_box_distance (index->chunks[i].box, center) < least)
      {
        least = ali_box_distance (index->chunks[i].box, center);
        nearest = i;
      }
  for (guint32 i = 0; i < index->n_chunks && isfinite (least); i++)
    if (ali_box_intersects (index->chunks[i == 0 ? nearest : i == nearest ? 0 : i].box, search->area))
      search_chunk (search, index, &index->chunks[i == 0 ? nearest : i == nearest ? 0 : i], rows);
}

static void
cross (Search *search, const Segment *a, const Segment *b)
{
  /* In the layer's own numbers where both have the same, since pixels are rounded once more. */
  gboolean same = a->snap.layer == b->snap.layer ||
                  (ali_layer_get_transform (a->snap.layer) == NULL && ali_layer_get_transform (b->snap.layer) == NULL);
  const AliPoint *first = same ? a->snap.segment : a->pixels, *second = same ? b->snap.segment : b->pixels;
  AliPoint along = ali_point_minus (first[1], first[0]), other = ali_point_minus (second[1], second[0]),
           apart = ali_point_minus (second[0], first[0]);
  double turn = ali_point_cross (along, other), share = ali_point_cross (apart, other) / turn,
         other_share = ali_point_cross (apart, along) / turn;
  const double margin = 1e-9;

  /* Where they only touch, there is a vertex. */
  if (fabs (turn) > margin * hypot (along.x, along.y) * hypot (other.x, other.y) &&
      fmin (share, other_share) > margin && fmax (share, other_share) < 1 - margin)
    consider (search, a->snap, ALI_SNAP_INTERSECTION, get_coord_at (a, share),
              ali_point_between (a->pixels[0], a->pixels[1], share));
}

gboolean
ali_layer_attracts (AliLayer *layer, AliMap *map)
{
  return ALI_IS_VECTOR_LAYER (layer) && ali_map_shows_layer (map, layer) &&
         ali_feature_layer_get_snaps (ALI_FEATURE_LAYER (layer));
}

static void
search_clouds (Search *search, AliMap *map)
{
  double reach = search->query->reach, position[ALI_CLOUD_N_AXES];
  guint32 row;

  for (guint i = ali_map_count_layers (map); i-- > 0;)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (!ALI_IS_CLOUD_LAYER (layer) || !ali_map_shows_layer (map, layer) ||
          !ali_feature_layer_get_snaps (ALI_FEATURE_LAYER (layer)) ||
          !ali_find_point_near (ALI_CLOUD_LAYER (layer), ali_map_get_camera (map), search->pixel, &reach, &row))
        continue;
      ali_cloud_get_position (ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)), row, position);
      if (!isnan (position[ALI_CLOUD_Z]))
        search->best = (AliSnap){
          ALI_SNAP_VERTEX, .layer = layer, .row = row,
          .stored = { { position[ALI_CLOUD_X], position[ALI_CLOUD_Y] }, position[ALI_CLOUD_Z], ALI_UNKNOWN }
        };
    }
}

AliSnap
ali_snap_find (AliMap *map, AliPoint pixel, const AliSnapQuery *query)
{
  const AliCamera *camera = ali_map_get_camera (map);
  g_autofree Search *search = g_new0 (Search, 1);
  AliLens lens;

  search->query = query;
  search->pixel = pixel;
  search->radius = fmin (query->reach, FARTHEST_PIXELS);
  for (guint i = 0; i < ali_map_count_layers (map) && query->kinds != ALI_SNAP_NONE; i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if ((query->selected != NULL ? layer == ALI_LAYER (query->selected) : ali_layer_attracts (layer, map)) &&
          ali_layer_get_lens (layer, camera, pixel, 1, &lens))
        search_layer (search, layer, &lens);
    }
  search->kinds = query->kinds;
  for (guint i = 0; i < search->n_segments && query->kinds & ALI_SNAP_INTERSECTION; i++)
    for (guint j = i + 1; j < search->n_segments; j++)
      cross (search, &search->segments[i], &search->segments[j]);
  /* A cloud has a point nearly everywhere, so anything else goes first. */
  if (search->best.layer == NULL && query->kinds & ALI_SNAP_VERTEX && query->selected == NULL)
    search_clouds (search, map);
  search->best.position =
      search->best.layer != NULL
          ? ali_transform_forward (ali_layer_get_transform (search->best.layer), search->best.stored.at)
          : ali_camera_to_map (camera, pixel);
  return search->best;
}

void
ali_snaps_in_layer (const AliSnap *snaps, guint count, AliLayer *layer, GArray *coords)
{
  const AliLayer *compared = layer;
  gboolean same_crs = TRUE;

  for (const AliSnap *snap = snaps; snap < snaps + count; snap++)
    {
      AliCoord coord = snap->layer != NULL ? snap->stored : ali_coord_flat (snap->position);

      if (snap->layer != NULL && snap->layer != compared)
        {
          compared = snap->layer;
          same_crs = ali_crs_equal (ali_layer_get_crs (snap->layer), ali_layer_get_crs (layer));
        }
      if (snap->layer == NULL || !same_crs)
        coord.at = ali_transform_inverse (ali_layer_get_transform (layer), snap->position);
      if (!same_crs && ALI_IS_CLOUD_LAYER (snap->layer) && ali_layer_get_crs (layer) != NULL &&
          ali_layer_get_crs (snap->layer) != NULL)
        coord.z *= ali_layer_get_height_unit (snap->layer) / ali_layer_get_height_unit (layer);
      g_array_append_val (coords, coord);
    }
}

AliCoord
ali_snap_in_layer (const AliSnap *self, AliLayer *layer)
{
  g_autoptr (GArray) coords = ali_coords_new ();

  ali_snaps_in_layer (self, 1, layer, coords);
  return *ali_coord_nth (coords, 0);
}
