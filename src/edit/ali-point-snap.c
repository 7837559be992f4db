#include "edit/ali-point-snap.h"

/* The reach is cut into cells, in each of which the point in front hides the others. */
constexpr int MAX_SIDE = 32;
constexpr double CELL_PIXELS = 3;

constexpr double POINTS_IN_A_PIXEL = 2;
constexpr double MAX_POINTS = 120000;
constexpr guint32 LEAST_LEAF_POINTS = 16;

typedef struct
{
  const AliCloudLeaf *leaf;
  double count; /* of its points that are worth reading */
} Candidate;

typedef struct
{
  guint32 row;
  double depth, distance;
} Cell;

typedef struct
{
  AliLayer *layer;
  const AliCloudIndex *index;
  const AliCamera *camera;
  AliPoint pixel;
  double reach, cell_size;
  int side;
  Cell cells[MAX_SIDE * MAX_SIDE];
  AliCloudPoint points[ALI_CLOUD_LEAF_POINTS];
} Search;

static gboolean
sees (const Search *search, const AliCloudBounds *bounds, const AliFit *fit, AliSight *sight)
{
  double unit = ali_layer_get_height_unit (search->layer);

  return ali_camera_sees_box (
      search->camera, ali_box_grow (ali_affine_apply_box (&fit->affine, bounds->box), fit->error),
      (AliHeights){ bounds->z0 * unit, bounds->z1 * unit }, ali_box_around (search->pixel, search->reach), sight);
}

/* Returns how many points they come to. */
static double
list_candidates (const Search *search, const AliCloudSegment *segment, const AliFit *fit, GArray *candidates)
{
  double sum = 0, stretch = ali_affine_get_stretch (&fit->affine);
  AliSight sight;

  for (guint32 i = 0; i < segment->n_leaves; i++)
    {
      Candidate candidate = { &search->index->leaves[segment->first_leaf + i] };
      double spacing;

      if (!sees (search, &candidate.leaf->bounds, fit, &sight))
        continue;
      spacing = candidate.leaf->spacing * stretch / sight.pixel_size;
      candidate.count = candidate.leaf->count * (spacing > 0 ? fmin (POINTS_IN_A_PIXEL * spacing * spacing, 1) : 1);
      sum += candidate.count;
      g_array_append_val (candidates, candidate);
    }
  return sum;
}

static void
consider (Search *search, guint32 row, AliSeen seen)
{
  AliPoint offset = ali_point_minus (ali_seen_get_pixel (seen), search->pixel);
  double column = floor (offset.x / search->cell_size + search->side / 2.0),
         line = floor (offset.y / search->cell_size + search->side / 2.0), distance;
  Cell *cell;

  if (!(column >= 0 && column < search->side && line >= 0 && line < search->side))
    return;
  cell = &search->cells[(int) line * search->side + (int) column];
  distance = hypot (offset.x, offset.y);
  if (distance <= search->reach && (seen.z < cell->depth || (seen.z == cell->depth && distance < cell->distance)) &&
      ali_feature_layer_is_shown (ALI_FEATURE_LAYER (search->layer), row))
    *cell = (Cell){ row, seen.z, distance };
}

static void
search_leaf (Search *search, const AliCloudLeaf *leaf, guint32 count, const AliFit *fit)
{
  const AliCloudSegment *segment = &search->index->segments[leaf->segment];
  AliXyz origin = ali_xyz_new (ali_box_center (leaf->bounds.box), leaf->bounds.z0);
  AliProjection projection =
      ali_camera_get_projection_from (search->camera, &fit->affine, ali_layer_get_height_unit (search->layer), origin);

  count = ali_cloud_index_read_leaf (search->index, leaf, count, search->points);
  for (const AliCloudPoint *point = search->points; point < search->points + count; point++)
    consider (search, point->row,
              ali_projection_apply (&projection,
                                    (AliXyz){ point->steps[0] * segment->scale[0] + segment->offset[0] - origin.x,
                                              point->steps[1] * segment->scale[1] + segment->offset[1] - origin.y,
                                              point->steps[2] * segment->scale[2] + segment->offset[2] - origin.z }));
}

/* A reprojection is taken to be affine over the cloud, as it is where the pointer is. */
static AliFit
fit_near (const Search *search)
{
  AliTransform *transform = ali_layer_get_transform (search->layer);
  AliPoint place = ali_transform_inverse (transform, ali_camera_to_map (search->camera, search->pixel));
  AliFit fit =
      ali_transform_fit (transform, ali_box_around (place, ali_box_size (search->index->bounds.box) / 1000 + 1e-6));

  fit.error = 0;
  return fit;
}

static void
search_cloud (Search *search)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  const AliBitset *shown = ali_feature_layer_get_shown (ALI_FEATURE_LAYER (search->layer));
  AliFit fit = fit_near (search);
  double sum = 0, share;

  for (guint32 i = 0; i < search->index->n_segments; i++)
    if (sees (search, &search->index->segments[i].bounds, &fit, NULL))
      sum += list_candidates (search, &search->index->segments[i], &fit, candidates);
  /* The fewer pass the filter, the more have to be looked at. */
  share = fmin ((double) shown->size / MAX (shown->count, 1), MAX_POINTS / sum);
  for (guint i = 0; i < candidates->len; i++)
    {
      const Candidate *candidate = &g_array_index (candidates, Candidate, i);

      search_leaf (search, candidate->leaf,
                   (guint32) fmin (fmax (ceil (candidate->count * share), LEAST_LEAF_POINTS), ALI_CLOUD_LEAF_POINTS),
                   &fit);
    }
}

gboolean
ali_find_point_near (AliCloudLayer *layer, const AliCamera *camera, AliPoint pixel, double *reach, guint32 *row)
{
  g_autofree Search *search = g_new (Search, 1);
  gboolean is_found = FALSE;

  search->layer = ALI_LAYER (layer);
  search->index = ali_cloud_layer_get_index (layer);
  search->camera = camera;
  search->pixel = pixel;
  search->reach = *reach;
  search->cell_size = fmax (CELL_PIXELS * camera->scale_factor, 2 * *reach / (MAX_SIDE - 3));
  if (search->index == NULL || search->index->n_leaves == 0 || !ali_point_is_finite (pixel) || !isfinite (*reach))
    return FALSE;
  /* Odd, so that one cell is around the pointer. */
  search->side = (int) ceil (2 * *reach / search->cell_size) | 1;
  for (int i = 0; i < search->side * search->side; i++)
    search->cells[i] = (Cell){ 0, INFINITY, INFINITY };
  search_cloud (search);
  for (int i = 0; i < search->side * search->side; i++)
    if (search->cells[i].distance <= *reach)
      {
        *reach = search->cells[i].distance;
        *row = search->cells[i].row;
        is_found = TRUE;
      }
  return is_found;
}
