#include "map/ali-terrain.h"

#include <stdlib.h>

constexpr int SIDE = ALI_TERRAIN_SIDE;
constexpr int N_NODES = SIDE * SIDE;

/* Over this many nodes around the clouds, the ground evens out. */
constexpr int MARGIN = 12;

/* In metres: half the width of the largest roof that is told from a hill, and the height of the lowest. */
constexpr double WIDEST_ROOF = 80.0;
constexpr double LOWEST_ROOF = 1.5;

/* A bump that is steeper than the first is in doubt. It is ground if there is a way up to it that is nowhere steeper
 * than the second, and whose slope nowhere grows by more than the third. */
constexpr double HILL_SLOPE = 0.1;
constexpr double STEEPEST_SLOPE = 0.9;
constexpr double SHARPEST_BEND = 0.25;

constexpr int MARCHING_STEPS = 4 * SIDE;
constexpr int HALVINGS = 32;

AliTerrain *
ali_terrain_new_level (double level)
{
  AliTerrain *self = g_atomic_rc_box_new0 (AliTerrain);

  self->level = level;
  self->heights = (AliHeights){ level, level };
  return self;
}

AliTerrain *
ali_terrain_ref (AliTerrain *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ali_terrain_unref (AliTerrain *self)
{
  g_atomic_rc_box_release (self);
}

static int
compare_floats (const void *a, const void *b)
{
  return (*(const float *) a > *(const float *) b) - (*(const float *) a < *(const float *) b);
}

static float
find_median (float *values, guint count)
{
  qsort (values, count, sizeof *values, compare_floats);
  return values[(count - 1) / 2];
}

/* Those of a node and its eight neighbours that are known. Unknown ones are NaN. */
static guint
gather_around (const float *nodes, int node, float around[9])
{
  guint count = 0;

  for (int y = MAX (node / SIDE - 1, 0); y <= MIN (node / SIDE + 1, SIDE - 1); y++)
    for (int x = MAX (node % SIDE - 1, 0); x <= MIN (node % SIDE + 1, SIDE - 1); x++)
      if (!isnan (nodes[y * SIDE + x]))
        around[count++] = nodes[y * SIDE + x];
  return count;
}

/* A stray return from below the ground would dig a pit. */
static void
drop_pits (float *nodes, double depth)
{
  g_autofree float *before = g_memdup2 (nodes, N_NODES * sizeof *nodes);

  for (int i = 0; i < N_NODES; i++)
    {
      float around[9];
      guint count = gather_around (before, i, around), n_low = 0;

      for (guint j = 0; j < count; j++)
        n_low += around[j] < before[i] + depth;
      if (count > 4 && n_low == 1)
        nodes[i] = NAN;
    }
}

/* Gives each node the least or greatest of those within @reach, a side at a time. */
static void
spread (float *nodes, int reach, float (*choose) (float, float))
{
  for (int stride = 1; stride <= SIDE; stride *= SIDE)
    {
      g_autofree float *before = g_memdup2 (nodes, N_NODES * sizeof *nodes);

      for (int i = 0; i < N_NODES; i++)
        for (int along = i / stride % SIDE, j = MAX (-reach, -along); j <= MIN (reach, SIDE - 1 - along); j++)
          nodes[i] = choose (nodes[i], before[i + j * stride]);
    }
}

static float
choose_lower (float a, float b)
{
  return b < a || isnan (a) ? b : a;
}

static float
choose_higher (float a, float b)
{
  return b > a || isnan (a) ? b : a;
}

/* Shaves off ever wider bumps, and drops those that may be roofs. */
static void
drop_roofs (float *nodes, double spacing)
{
  g_autofree float *shaved = g_new (float, N_NODES);

  for (int reach = 1; reach <= SIDE / 4 && reach * spacing <= WIDEST_ROOF; reach *= 2)
    {
      memcpy (shaved, nodes, N_NODES * sizeof *nodes);
      spread (shaved, reach, choose_lower);
      spread (shaved, reach, choose_higher);
      for (int i = 0; i < N_NODES; i++)
        if (nodes[i] - shaved[i] > LOWEST_ROOF + HILL_SLOPE * reach * spacing)
          nodes[i] = NAN;
    }
}

/* Whether the ground in two nodes leads on to @height in the next, without the break that a wall makes. */
static gboolean
leads_up_to (const float *nodes, int node, int step, float height, double spacing)
{
  double slope = nodes[node + step] - nodes[node + 2 * step], rise = height - nodes[node + step];

  return rise < STEEPEST_SLOPE * spacing && rise - slope < SHARPEST_BEND * spacing;
}

/* Ridges and summits are bumps too. */
static void
restore_hills (float *nodes, const float *lowest, double spacing)
{
  static const int steps[] = { -1, 1, -SIDE, SIDE };

  for (gboolean has_grown = TRUE; has_grown;)
    {
      has_grown = FALSE;
      for (int i = 2 * SIDE; i < N_NODES - 2 * SIDE; i++)
        for (gsize j = 0; j < G_N_ELEMENTS (steps) && isnan (nodes[i]) && !isnan (lowest[i]); j++)
          if (leads_up_to (nodes, i, steps[j], lowest[i], spacing))
            {
              nodes[i] = lowest[i];
              has_grown = TRUE;
            }
    }
}

static void
fill_holes (float *nodes)
{
  g_autofree float *before = g_new (float, N_NODES);

  for (gboolean has_grown = TRUE; has_grown;)
    {
      has_grown = FALSE;
      memcpy (before, nodes, N_NODES * sizeof *nodes);
      for (int i = 0; i < N_NODES; i++)
        {
          float around[9];
          guint count = isnan (before[i]) ? gather_around (before, i, around) : 0;
          double sum = 0;

          for (guint j = 0; j < count; j++)
            sum += around[j];
          if (count > 0)
            nodes[i] = (float) (sum / count);
          has_grown |= count > 0;
        }
    }
}

static int
count_from_rim (int node)
{
  return MIN (MIN (node % SIDE, SIDE - 1 - node % SIDE), MIN (node / SIDE, SIDE - 1 - node / SIDE));
}

static void
even_out_rim (AliTerrain *self)
{
  float rim[4 * SIDE];
  guint count = 0;

  for (int i = 0; i < N_NODES; i++)
    if (count_from_rim (i) == 0)
      rim[count++] = self->nodes[i];
  self->level = find_median (rim, count);
  self->heights = ALI_HEIGHTS_EMPTY;
  for (int i = 0; i < N_NODES; i++)
    {
      self->nodes[i] =
          (float) (self->level + (self->nodes[i] - self->level) * MIN ((double) count_from_rim (i) / MARGIN, 1));
      ali_heights_add (&self->heights, self->nodes[i]);
    }
}

AliTerrain *
ali_terrain_new (const GArray *points, AliPoint metres)
{
  AliHeights heights = ALI_HEIGHTS_EMPTY;
  AliBox box = ALI_BOX_EMPTY;
  g_autofree float *lowest = NULL;
  AliTerrain *self;

  for (guint i = 0; i < points->len; i++)
    {
      ali_box_add (&box, ali_xyz_get_point (g_array_index (points, AliXyz, i)));
      ali_heights_add (&heights, g_array_index (points, AliXyz, i).z);
    }
  self = ali_terrain_new_level (heights.low);
  self->spacing = fmax ((box.x1 - box.x0) * metres.x, (box.y1 - box.y0) * metres.y) / (SIDE - 1 - 2 * MARGIN);
  if (!isnormal (self->spacing) || heights.low == heights.high)
    return self;

  self->has_relief = TRUE;
  self->to_grid = (AliAffine){ ali_box_center (box),
                               { (SIDE - 1) / 2.0, (SIDE - 1) / 2.0 },
                               { metres.x / self->spacing, 0 },
                               { 0, metres.y / self->spacing } };
  for (int i = 0; i < N_NODES; i++)
    self->nodes[i] = NAN;
  for (guint i = 0; i < points->len; i++)
    {
      AliXyz point = g_array_index (points, AliXyz, i);
      AliPoint at = ali_affine_apply (&self->to_grid, ali_xyz_get_point (point));
      float *node = &self->nodes[(int) CLAMP (at.y + 0.5, 0, SIDE - 1) * SIDE + (int) CLAMP (at.x + 0.5, 0, SIDE - 1)];

      *node = choose_lower (*node, (float) point.z);
    }
  drop_pits (self->nodes, LOWEST_ROOF + self->spacing);
  lowest = g_memdup2 (self->nodes, sizeof self->nodes);
  drop_roofs (self->nodes, self->spacing);
  restore_hills (self->nodes, lowest, self->spacing);
  fill_holes (self->nodes);
  even_out_rim (self);
  return self;
}

static AliPoint
find_on_grid (const AliTerrain *self, AliPoint position)
{
  AliPoint at = ali_affine_apply (&self->to_grid, position);

  return (AliPoint){ fmin (fmax (at.x, 0), SIDE - 1), fmin (fmax (at.y, 0), SIDE - 1) };
}

double
ali_terrain_get_height (const AliTerrain *self, AliPoint position)
{
  AliPoint at = find_on_grid (self, position);
  int x = MIN ((int) at.x, SIDE - 2), y = MIN ((int) at.y, SIDE - 2);
  const float *node = &self->nodes[y * SIDE + x];
  AliPoint sides =
      ali_point_between ((AliPoint){ node[0], node[SIDE] }, (AliPoint){ node[1], node[SIDE + 1] }, at.x - x);

  return self->has_relief ? sides.x + (sides.y - sides.x) * (at.y - y) : self->level;
}

AliHeights
ali_terrain_get_heights (const AliTerrain *self, AliBox box)
{
  AliHeights heights = ALI_HEIGHTS_EMPTY;
  AliPoint first, last;

  if (!self->has_relief || ali_box_is_empty (box) || !isfinite (ali_box_size (box)))
    return self->heights;
  first = find_on_grid (self, (AliPoint){ box.x0, box.y0 });
  last = find_on_grid (self, (AliPoint){ box.x1, box.y1 });
  for (int y = (int) first.y; y <= (int) ceil (last.y); y++)
    for (int x = (int) first.x; x <= (int) ceil (last.x); x++)
      ali_heights_add (&heights, self->nodes[y * SIDE + x]);
  return heights;
}

static gboolean
is_buried (const AliTerrain *self, AliXyz place)
{
  return place.z <= ali_terrain_get_height (self, ali_xyz_get_point (place));
}

/* Narrows the shares of the way from @a to @b to those that are over the grid. */
static void
clip_to_grid (const AliTerrain *self, AliPoint a, AliPoint b, double *first, double *last)
{
  AliPoint start = ali_affine_apply (&self->to_grid, a);
  AliPoint step = ali_point_minus (ali_affine_apply (&self->to_grid, b), start);
  AliBox shares = ali_box_from_corners ((AliPoint){ -start.x / step.x, -start.y / step.y },
                                        (AliPoint){ (SIDE - 1 - start.x) / step.x, (SIDE - 1 - start.y) / step.y });

  *first = fmax (*first, fmax (shares.x0, shares.y0));
  *last = fmin (*last, fmin (shares.x1, shares.y1));
}

/* The distance at which a ray first goes into the relief, or else infinity. */
static double
march (const AliTerrain *self, AliXyz eye, AliXyz ahead)
{
  double first = ALI_CAMERA_NEAR, last = ahead.z < eye.z ? (self->heights.low - eye.z) / (ahead.z - eye.z) : INFINITY;
  double above = NAN;

  last *= 1 + 1e-9;
  clip_to_grid (self, ali_xyz_get_point (eye), ali_xyz_get_point (ahead), &first, &last);
  for (int i = 0; i <= MARCHING_STEPS && first <= last && isfinite (last); i++)
    {
      double below = first + (last - first) * i / MARCHING_STEPS;

      if (!is_buried (self, ali_xyz_between (eye, ahead, below)))
        above = below;
      else if (!isnan (above))
        {
          for (int j = 0; j < HALVINGS; j++)
            *(is_buried (self, ali_xyz_between (eye, ahead, (above + below) / 2)) ? &below : &above) =
                (above + below) / 2;
          return below;
        }
    }
  return INFINITY;
}

gboolean
ali_terrain_find_place (const AliTerrain *self, const AliCamera *camera, AliPoint pixel, AliXyz *place)
{
  double distance = self->has_relief && ali_camera_is_tilted (camera)
                        ? march (self, ali_camera_unproject (camera, pixel, 0), ali_camera_unproject (camera, pixel, 1))
                        : INFINITY;

  if (isinf (distance))
    distance = ali_camera_reach_height (camera, pixel, self->level);
  if (isinf (distance))
    return FALSE;
  *place = ali_camera_unproject (camera, pixel, distance);
  place->z = ali_terrain_get_height (self, ali_xyz_get_point (*place));
  return TRUE;
}

/* Collects the pixels of one path. */
typedef struct
{
  const AliTerrain *terrain;
  const AliCamera *camera;
  AliProjection projection;
  GArray *pixels;
  AliSeen last; /* NaN at the start */
} Tracing;

static void
trace_to (Tracing *self, AliPoint position, double height)
{
  AliSeen seen = ali_projection_apply (
      &self->projection, ali_xyz_new (ali_point_minus (position, self->camera->center),
                                      isfinite (height) ? height : ali_terrain_get_height (self->terrain, position)));
  AliSeen last = self->last;
  AliPoint pixel = ali_seen_get_pixel (seen);

  if (!isnan (last.w) && (seen.w < ALI_CAMERA_NEAR) != (last.w < ALI_CAMERA_NEAR))
    {
      AliPoint crossing = ali_point_between ((AliPoint){ last.x, last.y }, (AliPoint){ seen.x, seen.y },
                                             (last.w - ALI_CAMERA_NEAR) / (last.w - seen.w));

      g_array_append_vals (self->pixels, (AliPoint[]){ ali_point_times (crossing, 1 / ALI_CAMERA_NEAR) }, 1);
    }
  if (ali_point_is_finite (pixel))
    g_array_append_val (self->pixels, pixel);
  self->last = seen;
}

/* The places between the ends of an edge at which it follows the relief, as shaders/shapes.comp has them. */
static void
trace_over_relief (Tracing *self, AliPoint a, AliPoint b)
{
  const AliTerrain *terrain = self->terrain;
  double first = 0, last = 1, length;

  clip_to_grid (terrain, a, b, &first, &last);
  length = (last - first) *
           ali_point_distance (ali_affine_apply (&terrain->to_grid, a), ali_affine_apply (&terrain->to_grid, b));
  for (int i = 0, n = length > 1 ? (int) ceil (length) : -1; i <= n; i++)
    trace_to (self, ali_point_between (a, b, first + (last - first) * i / n), NAN);
}

void
ali_terrain_project (const AliTerrain *self, const AliCamera *camera, AliOutline *outline, const GArray *heights)
{
  g_autoptr (AliOutline) seen = ali_outline_new ();
  g_autoptr (GArray) pixels = g_array_new (FALSE, FALSE, sizeof (AliPoint));
  Tracing tracing = { self, camera, ali_camera_get_projection (camera, ali_xyz_new (camera->center, 0)), pixels };
  AliOutline former = *outline;

  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);

      tracing.last.w = NAN;
      g_array_set_size (pixels, 0);
      for (guint j = path->first; j < path->first + path->count; j++)
        {
          double height = heights != NULL ? g_array_index (heights, double, j) : NAN;

          if (j > path->first && !isfinite (height) && self->has_relief && ali_camera_is_tilted (camera))
            trace_over_relief (&tracing, *ali_outline_point (outline, j - 1), *ali_outline_point (outline, j));
          trace_to (&tracing, *ali_outline_point (outline, j), height);
        }
      ali_outline_add_path (seen, path->kind, (const AliPoint *) pixels->data, pixels->len);
    }
  *outline = *seen;
  *seen = former;
}
