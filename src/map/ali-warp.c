#include "map/ali-warp.h"

/* In pixels. */
constexpr double MAX_ERROR = 0.3;
constexpr double LARGEST_PATCH = 256;
constexpr double SMALLEST_VOID = 32; /* a patch of this size is not searched further if no probe finds a place */
constexpr double SURE_PATCH = 64;    /* one of this size has no gap if every probe does */

/* After so many patches, a projection has gone wild, and small patches stay as they are. */
constexpr guint MAX_PATCHES = 60000;
constexpr double HURRIED_PATCH = 16;

/* A datum shift need not come back exactly. */
constexpr double TOLERATED_METRES = 100;

/* A level serves until a pixel spans this many of its cells. */
constexpr double MAX_REDUCTION = 1.52;

/* With more tiles than this, all levels get coarser. */
constexpr guint MAX_TILES = 600;

/* The cells around a tile that its colours depend on. */
constexpr double BORDER = 2;

AliLocator
ali_locator_make (AliRasterSource *source, const AliGrid *grid, const AliCrs *crs, AliTransform *transform)
{
  AliBox extent = ali_affine_apply_box (&grid->from_cells, (AliBox){ 0, 0, grid->width, grid->height });

  return (AliLocator){ source, grid, transform, ali_affine_invert (&grid->from_cells),
                       transform != NULL && ali_crs_is_geographic (crs) ? ali_box_center (extent).x - 180 : NAN };
}

static gboolean
bend (const AliLocator *self, AliPoint *position)
{
  const AliRasterSourceInterface *iface = ALI_RASTER_SOURCE_GET_IFACE (self->source);

  return iface->find_cell != NULL && iface->find_cell (self->source, position);
}

AliPoint
ali_locator_find (const AliLocator *self, AliPoint position, double tolerance)
{
  AliPoint own = ali_transform_inverse (self->transform, position);

  if (!ali_point_is_finite (own) ||
      (isfinite (tolerance) &&
       !(ali_point_distance (ali_transform_forward (self->transform, own), position) <= tolerance)))
    return (AliPoint){ INFINITY, INFINITY };
  if (!isnan (self->west))
    own.x -= 360 * floor ((own.x - self->west) / 360);
  return bend (self, &own) ? own : ali_affine_apply (&self->to_cells, own);
}

typedef struct
{
  const AliLocator *locator;
  AliAffine to_map;
  double tolerance;
  int bias, top_level;
  guint n_patches;
  GArray *pieces;
} Planner;

/* Where a patch is probed, as shares of its sides. The last two catch a bend that is symmetric about the middle. */
enum
{
  MIDDLE,
  LEFT,
  RIGHT,
  TOP,
  BOTTOM,
  N_PROBES = 11
};

static const AliPoint probes[N_PROBES] = { { 0.5, 0.5 }, { 0, 0.5 }, { 1, 0.5 }, { 0.5, 0 },     { 0.5, 1 },  { 0, 0 },
                                           { 1, 0 },     { 0, 1 },   { 1, 1 },   { 0.25, 0.75 }, { 0.8, 0.3 } };

typedef struct
{
  AliBox inner; /* the part that is probed */
  AliPoint cells[N_PROBES];
  guint n_found;
  AliAffine fit;
  double error, cell_error; /* in pixels and in cells; not finite unless every probe has found a place */
} Survey;

static AliPoint
scale_point (AliPoint point, AliPoint scale)
{
  return (AliPoint){ point.x * scale.x, point.y * scale.y };
}

static void
survey_patch (const Planner *self, AliBox patch, gboolean is_sure, Survey *survey)
{
  AliBox inner = ali_box_grow (patch, -0.25);
  const AliPoint *cells = survey->cells;
  AliAffine back;

  *survey = (Survey){ inner };
  for (guint i = 0; i < N_PROBES; i++)
    {
      AliPoint position = ali_affine_apply (&self->to_map, ali_box_at (inner, probes[i].x, probes[i].y));

      survey->cells[i] = ali_locator_find (self->locator, position, is_sure ? INFINITY : self->tolerance);
      survey->n_found += ali_point_is_finite (cells[i]);
    }
  survey->fit = (AliAffine){ ali_box_center (inner), cells[MIDDLE],
                             ali_point_times (ali_point_minus (cells[RIGHT], cells[LEFT]), 1 / (inner.x1 - inner.x0)),
                             ali_point_times (ali_point_minus (cells[BOTTOM], cells[TOP]), 1 / (inner.y1 - inner.y0)) };
  back = ali_affine_invert (&survey->fit);
  for (guint i = 0; i < N_PROBES; i++)
    {
      AliPoint pixel = ali_box_at (inner, probes[i].x, probes[i].y);
      double miss = ali_point_distance (ali_affine_apply (&back, cells[i]), pixel);
      double cell_miss = ali_point_distance (ali_affine_apply (&survey->fit, pixel), cells[i]);

      survey->error = isfinite (miss) ? MAX (survey->error, miss) : INFINITY;
      survey->cell_error = isfinite (cell_miss) ? MAX (survey->cell_error, cell_miss) : INFINITY;
    }
}

static gboolean
misses_raster (const Planner *self, const Survey *survey)
{
  AliBox cells = ALI_BOX_EMPTY;

  for (guint i = 0; i < N_PROBES; i++)
    ali_box_add (&cells, survey->cells[i]);
  return isfinite (survey->cell_error) &&
         !ali_box_intersects (ali_box_grow (cells, 2 * survey->cell_error + ali_box_size (cells) / 2),
                              (AliBox){ 0, 0, self->locator->grid->width, self->locator->grid->height });
}

/* The cells that a pixel spans along one axis, on the side that has no seam. */
static double
measure_step (const Survey *survey, guint before, guint after, double length)
{
  return fmin (ali_point_distance (survey->cells[before], survey->cells[MIDDLE]),
               ali_point_distance (survey->cells[after], survey->cells[MIDDLE])) /
         (length / 2);
}

/* Where cells are slivers, as around a pole, the level for their narrow side would blur their long one. */
static double
measure_reduction (const Survey *survey)
{
  double across = measure_step (survey, LEFT, RIGHT, survey->inner.x1 - survey->inner.x0);
  double down = measure_step (survey, TOP, BOTTOM, survey->inner.y1 - survey->inner.y0);
  double most = fmax (across, down), least = fmin (across, down);

  if (survey->error <= MAX_ERROR)
    least = fabs (ali_point_cross (survey->fit.x_axis, survey->fit.y_axis)) / most;
  return fmax (fmin (most, 2 * least), most / 16);
}

static void
add_pieces (Planner *self, AliBox patch, AliAffine fit, double reduction)
{
  const AliGrid *grid = self->locator->grid;
  int level = (int) fmin (fmax (ceil (log2 (reduction / MAX_REDUCTION)), 0) + self->bias, self->top_level);
  AliPoint scale = ali_grid_get_scale (grid, level);
  AliAffine to_cells = { fit.from, scale_point (fit.to, scale), scale_point (fit.x_axis, scale),
                         scale_point (fit.y_axis, scale) };
  AliAffine to_pixels = ali_affine_invert (&to_cells);
  AliBox all = { 0, 0, ali_level_count_cells (grid->width, level), ali_level_count_cells (grid->height, level) };
  AliBox seen = ali_affine_apply_box (&to_cells, patch);
  AliBox needed = ali_box_intersection (ali_box_grow (seen, BORDER), ali_box_grow (all, -0.5));

  if (!ali_box_intersects (seen, all) || ali_box_is_empty (needed))
    return;
  for (int y = (int) needed.y0 / ALI_TILE_SIDE; y <= (int) needed.y1 / ALI_TILE_SIDE; y++)
    for (int x = (int) needed.x0 / ALI_TILE_SIDE; x <= (int) needed.x1 / ALI_TILE_SIDE; x++)
      {
        AliBox tile = { x * ALI_TILE_SIDE, y * ALI_TILE_SIDE, (x + 1.0) * ALI_TILE_SIDE, (y + 1.0) * ALI_TILE_SIDE };
        AliBox pixels = ali_box_grow (ali_affine_apply_box (&to_pixels, ali_box_intersection (tile, all)), 0.1);
        AliPiece piece = { { level, x, y }, patch, to_cells, level == 0 && reduction < 1.001 };

        if (!ali_box_is_empty (pixels))
          piece.pixels = ali_box_intersection (
              patch, (AliBox){ floor (pixels.x0), floor (pixels.y0), ceil (pixels.x1), ceil (pixels.y1) });
        g_array_append_val (self->pieces, piece);
      }
}

static void
plan_patch (Planner *self, AliBox patch, gboolean is_sure) /* NOLINT(misc-no-recursion) */
{
  double size = ali_box_size (patch);
  gboolean is_smallest = size <= (self->n_patches++ > MAX_PATCHES ? HURRIED_PATCH : 1);
  double xs[] = { patch.x0, floor (ali_box_center (patch).x), patch.x1 };
  double ys[] = { patch.y0, floor (ali_box_center (patch).y), patch.y1 };
  Survey survey;

  survey_patch (self, patch, is_sure, &survey);
  if ((survey.n_found == 0 && size <= SMALLEST_VOID) || misses_raster (self, &survey))
    return;
  if (survey.error <= MAX_ERROR)
    add_pieces (self, patch, survey.fit, measure_reduction (&survey));
  else if (is_smallest && ali_point_is_finite (survey.cells[MIDDLE]))
    add_pieces (self, patch, (AliAffine){ survey.fit.from, survey.fit.to }, measure_reduction (&survey));
  for (guint i = 0; !(survey.error <= MAX_ERROR) && !is_smallest && i < 4; i++)
    if (xs[i % 2] < xs[i % 2 + 1] && ys[i / 2] < ys[i / 2 + 1])
      plan_patch (self, (AliBox){ xs[i % 2], ys[i / 2], xs[i % 2 + 1], ys[i / 2 + 1] },
                  survey.n_found == N_PROBES && size <= SURE_PATCH);
}

static guint
count_tiles (const GArray *pieces)
{
  guint count = 0;

  for (guint i = 0; i < pieces->len; i++)
    count += i == 0 || !ali_tile_key_equal (&g_array_index (pieces, AliPiece, i).key,
                                            &g_array_index (pieces, AliPiece, i - 1).key);
  return count;
}

GArray *
ali_warp_plan (const AliLocator *locator, AliBox box, int width, int height, double metre)
{
  AliPoint pixel = { (box.x1 - box.x0) / width, (box.y1 - box.y0) / height };
  Planner self = { locator,
                   { { 0, 0 }, { box.x0, box.y1 }, { pixel.x, 0 }, { 0, -pixel.y } },
                   fmax (pixel.y / 2, TOLERATED_METRES * metre),
                   .top_level = ali_grid_get_top_level (locator->grid),
                   .pieces = g_array_new (FALSE, FALSE, sizeof (AliPiece)) };
  gboolean is_affine = locator->transform == NULL && !bend (locator, &(AliPoint){ 0 });
  int side = is_affine ? MAX (width, height) : (int) LARGEST_PATCH;

  do
    {
      self.n_patches = 0;
      g_array_set_size (self.pieces, 0);
      for (int y = 0; y < height; y += side)
        for (int x = 0; x < width; x += side)
          plan_patch (&self, (AliBox){ x, y, MIN (x + side, width), MIN (y + side, height) }, FALSE);
      g_array_sort (self.pieces, ali_tile_key_compare);
      self.bias++;
    }
  while (count_tiles (self.pieces) > MAX_TILES);
  return self.pieces;
}
