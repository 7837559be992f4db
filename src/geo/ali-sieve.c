#include "geo/ali-sieve.h"

#include "geo/ali-join.h"

/* There are two grids, and the fine one is asked only where the coarse one cannot tell. */
constexpr int COARSE_SIDE = 32;
constexpr int FINE_SIDE = 1024;

/* A cell is judged once so many points have been in it, since that costs about as much as they do. */
constexpr guint8 PATIENCE = 4;

enum
{
  CELL_IN = PATIENCE + 1,
  CELL_OUT,
  CELL_MIXED
};

struct _AliSieve
{
  AliJoin *join;
  double distance;
  gboolean inside;
  AliBox reach;
  guint8 coarse[COARSE_SIDE * COARSE_SIDE], fine[FINE_SIDE * FINE_SIDE];
};

AliSieve *
ali_sieve_new (const AliGeometryStore *store, double distance, gboolean inside)
{
  AliSieve *self = g_new0 (AliSieve, 1);

  self->join = ali_join_new (store);
  self->distance = distance;
  self->inside = inside;
  self->reach = ALI_BOX_EMPTY;
  for (guint32 row = 0; row < ali_geometry_store_get_count (store); row++)
    self->reach = ali_box_union (self->reach, ali_geometry_store_get_box (store, row));
  self->reach = ali_box_grow (self->reach, distance);
  return self;
}

void
ali_sieve_free (AliSieve *self)
{
  ali_join_free (self->join);
  g_free (self);
}

static gboolean
reaches_point (AliSieve *self, AliPoint point, double distance, gboolean inside)
{
  g_autoptr (AliShape) shape = ali_shape_new_simple (ALI_SHAPE_POINT, (AliCoord[]){ ali_coord_flat (point) }, 1);
  g_autoptr (GBytes) wkb = ali_shape_encode (shape);

  return ali_join_reaches (self->join, ali_wkb_from_bytes (wkb), ali_box_around (point, 0), distance, inside);
}

/* A little more than @box, which may be flat, and whose edges have been rounded. */
static gboolean
reaches_box (AliSieve *self, AliBox box, double distance, gboolean inside)
{
  AliBox wider = ali_box_grow (box, ali_box_size (box) / 100 + ali_rounding_reach (box) + G_MINFLOAT);
  AliCoord ring[5];
  g_autoptr (AliShape) shape = NULL;
  g_autoptr (GBytes) wkb = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (ring); i++)
    ring[i] =
        ali_coord_flat ((AliPoint){ i == 1 || i == 2 ? wider.x1 : wider.x0, i == 2 || i == 3 ? wider.y1 : wider.y0 });
  shape = ali_shape_wrap (ALI_SHAPE_POLYGON, ali_shape_new_simple (ALI_SHAPE_LINE, ring, G_N_ELEMENTS (ring)));
  wkb = ali_shape_encode (shape);
  return ali_join_reaches (self->join, ali_wkb_from_bytes (wkb), wider, distance, inside);
}

gboolean
ali_sieve_meets (AliSieve *self, AliBox box)
{
  return ali_box_intersects (self->reach, box) && reaches_box (self, box, self->distance, FALSE);
}

static guint8
judge_cell (AliSieve *self, double side, int column, int line)
{
  AliBox box = ali_box_from_corners (ali_box_at (self->reach, column / side, line / side),
                                     ali_box_at (self->reach, (column + 1) / side, (line + 1) / side));
  double spare = self->distance - ali_box_size (box);

  if (!reaches_box (self, box, self->distance, FALSE))
    return CELL_OUT;
  return (spare > 0 && reaches_point (self, ali_box_center (box), spare, FALSE)) || reaches_box (self, box, 0, TRUE)
             ? CELL_IN
             : CELL_MIXED;
}

static int
find_cell (double value, double low, double high, int side)
{
  double cell = (value - low) / (high - low) * side;

  return cell < side ? (int) cell : side - 1;
}

static guint8
ask_grid (AliSieve *self, guint8 *cells, int side, AliPoint point)
{
  int column = find_cell (point.x, self->reach.x0, self->reach.x1, side),
      line = find_cell (point.y, self->reach.y0, self->reach.y1, side);
  guint8 *cell = &cells[line * side + column];

  if (*cell <= PATIENCE)
    *cell = *cell < PATIENCE ? *cell + 1 : judge_cell (self, side, column, line);
  return *cell > PATIENCE ? *cell : CELL_MIXED;
}

gboolean
ali_sieve_passes (AliSieve *self, AliPoint point)
{
  guint8 verdict = ali_box_contains (self->reach, ali_box_around (point, 0))
                       ? ask_grid (self, self->coarse, COARSE_SIDE, point)
                       : CELL_OUT;

  if (verdict == CELL_MIXED)
    verdict = ask_grid (self, self->fine, FINE_SIDE, point);
  return verdict == CELL_IN || (verdict == CELL_MIXED && reaches_point (self, point, self->distance, self->inside));
}
