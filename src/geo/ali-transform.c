#include "geo/ali-transform.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"
#include "geo/ali-proj-private.h"

constexpr int FIT_GRID = 3;
constexpr int BOX_GRID = 21;

/* A fit that strays by more than this share of the box says little about the points between its samples. */
constexpr double MAX_TRUSTED_BEND = 0.02;

struct _AliTransform
{
  PJ *operation;
};

AliTransform *
ali_transform_new (const AliCrs *source, const AliCrs *target, GError **error)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  PJ_CONTEXT *context = ali_proj_context ();
  g_autoptr (PJ) official = proj_create_crs_to_crs (context, ali_crs_get_wkt (source), ali_crs_get_wkt (target), NULL);
  PJ *east_first = official != NULL ? proj_normalize_for_visualization (context, official) : NULL;

  if (east_first == NULL)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("There is no known way to convert “%s” to “%s”."),
                          ali_crs_get_name (source), ali_crs_get_name (target));
  return g_memdup2 (&(AliTransform){ east_first }, sizeof (AliTransform));
}

gboolean
ali_transform_find (const AliCrs *source, const AliCrs *target, AliTransform **transform, GError **error)
{
  if (source == NULL || target == NULL || ali_crs_equal (source, target))
    return TRUE;
  *transform = ali_transform_new (source, target, error);
  return *transform != NULL;
}

void
ali_transform_free (AliTransform *self)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();

  proj_destroy (self->operation);
  g_free (self);
}

static void
convert (AliTransform *self, PJ_DIRECTION direction, AliPoint *points, gsize n)
{
  g_autoptr (GMutexLocker) locker = NULL;

  if (self == NULL || n == 0)
    return;
  locker = ali_proj_lock ();
  proj_errno_reset (self->operation);
  proj_trans_generic (self->operation, direction, &points->x, sizeof *points, n, &points->y, sizeof *points, n, NULL, 0,
                      0, NULL, 0, 0);
}

AliPoint
ali_transform_forward (AliTransform *self, AliPoint point)
{
  convert (self, PJ_FWD, &point, 1);
  return point;
}

AliPoint
ali_transform_inverse (AliTransform *self, AliPoint point)
{
  convert (self, PJ_INV, &point, 1);
  return point;
}

void
ali_transform_points (AliTransform *self, AliPoint *points, gsize n)
{
  convert (self, PJ_FWD, points, n);
}

void
ali_transform_outline (AliTransform *self, AliOutline *outline)
{
  if (self == NULL || outline->points->len == 0)
    return;
  convert (self, PJ_FWD, ali_outline_point (outline, 0), outline->points->len);
  ali_outline_drop_lost_points (outline);
}

static AliPoint
convert_vertex (AliPoint vertex, gpointer self)
{
  return ali_transform_forward (self, vertex);
}

GBytes *
ali_transform_geometry (AliTransform *self, AliWkb wkb)
{
  GBytes *converted = self != NULL ? ali_geometry_move_vertices (wkb, convert_vertex, self) : NULL;

  return converted != NULL ? converted : g_bytes_new (wkb.data, wkb.size);
}

static AliPoint
grid_point (AliBox box, guint side, guint index)
{
  guint column = index % side, row = index / side;

  return ali_box_at (box, column / (side - 1.0), row / (side - 1.0));
}

static void
convert_grid (AliTransform *self, PJ_DIRECTION direction, AliBox box, guint side, AliPoint *points)
{
  for (guint i = 0; i < side * side; i++)
    points[i] = grid_point (box, side, i);
  convert (self, direction, points, (gsize) side * side);
}

static AliBox
convert_box (AliTransform *self, PJ_DIRECTION direction, AliBox box)
{
  AliPoint points[BOX_GRID * BOX_GRID];
  AliBox result = ALI_BOX_EMPTY;

  if (self == NULL || ali_box_is_empty (box))
    return box;
  convert_grid (self, direction, box, BOX_GRID, points);
  for (gsize i = 0; i < G_N_ELEMENTS (points); i++)
    ali_box_add (&result, points[i]);
  return result;
}

AliBox
ali_transform_box (AliTransform *self, AliBox box)
{
  return convert_box (self, PJ_FWD, box);
}

AliBox
ali_transform_box_back (AliTransform *self, AliBox box)
{
  return convert_box (self, PJ_INV, box);
}

static AliPoint
slope (AliPoint from, AliPoint to, double distance)
{
  return distance > 0 ? (AliPoint){ (to.x - from.x) / distance, (to.y - from.y) / distance } : (AliPoint){ 0, 0 };
}

AliFit
ali_transform_fit (AliTransform *self, AliBox box)
{
  enum
  {
    SOUTH = 1,
    WEST = 3,
    CENTER = 4,
    EAST = 5,
    NORTH = 7
  };
  AliFit fit = { ALI_AFFINE_IDENTITY, 0, box };
  AliPoint points[FIT_GRID * FIT_GRID];

  if (self == NULL || ali_box_is_empty (box))
    return fit;
  convert_grid (self, PJ_FWD, box, FIT_GRID, points);
  fit.affine = (AliAffine){ grid_point (box, FIT_GRID, CENTER), points[CENTER],
                            slope (points[WEST], points[EAST], box.x1 - box.x0),
                            slope (points[SOUTH], points[NORTH], box.y1 - box.y0) };

  for (guint i = 0; i < G_N_ELEMENTS (points); i++)
    {
      double miss = ali_point_distance (points[i], ali_affine_apply (&fit.affine, grid_point (box, FIT_GRID, i)));

      /* Doubled, for what may lie between the samples. */
      fit.error = isfinite (miss) ? MAX (fit.error, 2 * miss) : INFINITY;
    }
  fit.bounds = ali_affine_apply_box (&fit.affine, box);
  fit.bounds = isfinite (fit.error) && fit.error <= MAX_TRUSTED_BEND * ali_box_size (fit.bounds)
                   ? ali_box_grow (fit.bounds, fit.error)
                   : ALI_BOX_EVERYWHERE;
  return fit;
}
