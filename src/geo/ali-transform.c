#include "geo/ali-transform.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"
#include "geo/ali-proj-private.h"
#include "geo/ali-projector.h"

constexpr int FIT_GRID = 3;
constexpr int BOX_GRID = 21;

/* A grid's samples, and four between them: a projection that is symmetric about the box would fit the grid exactly. */
constexpr int FIT_SAMPLES = FIT_GRID * FIT_GRID + 4;

/* A fit that strays by more than this share of the box says little about the points between its samples. */
constexpr double MAX_TRUSTED_BEND = 0.02;

/* Few maps end where they are smooth and magnify by less than this, so local data seldom waits for a domain. */
constexpr double GENTLE_SCALE = 3;

/* In degrees: the samples of a larger box say nothing about whether the rest of it is hidden too. */
constexpr double LARGEST_HIDDEN_BOX = 60;

/* The tolerance where none is given, as a share of the outline's size. */
constexpr double FINE_SHARE = 1e-5;

constexpr double METRES_IN_A_DEGREE = 6378137.0 * G_PI / 180;

struct _AliTransform
{
  PJ *operation;
  AliCrs *source, *target;
  gboolean may_end_gently;
  gsize domain_known;
  AliDomain *domain; /* made on demand */
};

AliTransform *
ali_transform_new_bare (const AliCrs *source, const AliCrs *target)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  PJ_CONTEXT *context = ali_proj_context ();
  g_autoptr (PJ) official = proj_create_crs_to_crs (context, ali_crs_get_wkt (source), ali_crs_get_wkt (target), NULL);
  PJ *east_first = official != NULL ? proj_normalize_for_visualization (context, official) : NULL;

  return east_first != NULL ? g_memdup2 (&(AliTransform){ east_first }, sizeof (AliTransform)) : NULL;
}

AliTransform *
ali_transform_new (const AliCrs *source, const AliCrs *target, GError **error)
{
  AliTransform *self = ali_transform_new_bare (source, target);

  if (self == NULL)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("There is no known way to convert “%s” to “%s”."),
                          ali_crs_get_name (source), ali_crs_get_name (target));
  self->source = ali_crs_ref ((AliCrs *) source);
  self->target = ali_crs_ref ((AliCrs *) target);
  self->may_end_gently = ali_domain_may_end_gently (target);
  return self;
}

static const AliDomain *
get_domain (AliTransform *self)
{
  if (g_once_init_enter (&self->domain_known))
    {
      self->domain = ali_domain_new (self->source, self->target);
      g_once_init_leave (&self->domain_known, 1);
    }
  return self->domain;
}

/* About as long as one of a great circle. */
static double
get_degree (const AliCrs *crs)
{
  return METRES_IN_A_DEGREE / ali_crs_metres_per_unit (crs, 0);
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
  g_autoptr (GMutexLocker) locker = NULL;

  g_clear_pointer (&self->domain, ali_domain_free);
  g_clear_pointer (&self->source, ali_crs_unref);
  g_clear_pointer (&self->target, ali_crs_unref);
  locker = ali_proj_lock ();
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

gboolean
ali_transform_shows (AliTransform *self, AliPoint point)
{
  if (self == NULL || get_domain (self) == NULL)
    return TRUE;
  ali_domain_locate (get_domain (self), &point, 1);
  return ali_point_is_finite (point) && ali_domain_get_depth (get_domain (self), point) >= -ALI_DOMAIN_INSET;
}

void
ali_transform_vertices (AliTransform *self, AliOutline *outline)
{
  if (self == NULL || outline->points->len == 0)
    return;
  convert (self, PJ_FWD, ali_outline_point (outline, 0), outline->points->len);
  ali_outline_drop_lost_points (outline);
}

void
ali_transform_trace (AliTransform *self, AliOutline *outline, double tolerance, AliBox window)
{
  AliBox box;
  AliFit fit;

  if (self == NULL || outline->points->len == 0)
    return;
  box = ali_outline_get_box (outline);
  /* A fit costs more than a lone point. */
  fit = outline->points->len > 1 ? ali_transform_fit (self, box) : (AliFit){ .bounds = ALI_BOX_EVERYWHERE };
  if (!(tolerance > 0))
    tolerance = FINE_SHARE * (ali_fit_is_smooth (&fit) ? ali_box_size (fit.bounds)
                                                       : fmin (ali_box_size (box) / get_degree (self->source), 360) *
                                                             get_degree (self->target));
  if (!ali_box_intersects (fit.bounds, window) || ali_box_is_empty (fit.bounds))
    ali_outline_set_shape (outline, (AliWkb){ 0 });
  else if (ali_fit_is_smooth (&fit) && fit.error <= tolerance && isfinite (tolerance))
    ali_transform_vertices (self, outline);
  else
    ali_projector_run (&(AliProjector){ self, ali_fit_is_smooth (&fit) ? NULL : get_domain (self),
                                        get_degree (self->source), ali_crs_is_geographic (self->source), tolerance,
                                        window },
                       outline);
}

void
ali_transform_outline (AliTransform *self, AliOutline *outline)
{
  ali_transform_trace (self, outline, 0, ALI_BOX_EVERYWHERE);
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

static gboolean
has_corners (AliTransform *self, AliBox box)
{
  AliPoint corners[] = { { box.x0, box.y0 }, { box.x1, box.y1 } };

  ali_domain_locate (get_domain (self), corners, G_N_ELEMENTS (corners));
  return ali_point_is_finite (corners[0]) && ali_point_is_finite (corners[1]);
}

AliBox
ali_transform_box (AliTransform *self, AliBox box)
{
  g_autoptr (AliOutline) outline = NULL;
  AliFit fit = ali_transform_fit (self, box);
  AliBox visible;

  if (ali_box_is_empty (fit.bounds))
    return fit.bounds;
  if (self == NULL || ali_fit_is_smooth (&fit) || get_domain (self) == NULL)
    return convert_box (self, PJ_FWD, box);
  outline = ali_outline_new ();
  ali_outline_set_box (outline, box);
  /* Its steps of two degrees are fine enough for a frame. */
  ali_transform_trace (self, outline, INFINITY, ALI_BOX_EVERYWHERE);
  visible = ali_outline_get_box (outline);
  /* The corners of a world map's box are off the globe. */
  return has_corners (self, box) ? visible : convert_box (self, PJ_FWD, box);
}

AliBox
ali_transform_box_back (AliTransform *self, AliBox box)
{
  AliBox back = convert_box (self, PJ_INV, box);
  double degree;

  if (self == NULL || ali_box_is_empty (back) || !ali_crs_is_geographic (self->source))
    return back;
  /* A grid's points all miss a pole, and the antimeridian. */
  degree = get_degree (self->source);
  for (int sign = -1; sign <= 1; sign += 2)
    if (ali_box_contains (box, ali_box_around (ali_transform_forward (self, (AliPoint){ 0, sign * 90 * degree }), 0)))
      ali_box_add (&back, (AliPoint){ back.x0, sign * 90 * degree });
  if (back.x1 - back.x0 > 180 * degree)
    back = ali_box_union (back, (AliBox){ -360 * degree, back.y0, 360 * degree, back.y1 });
  return back;
}

static AliPoint
slope (AliPoint from, AliPoint to, double distance)
{
  return distance > 0 ? (AliPoint){ (to.x - from.x) / distance, (to.y - from.y) / distance } : (AliPoint){ 0, 0 };
}

enum
{
  SOUTH = 1,
  WEST = 3,
  CENTER = 4,
  EAST = 5,
  NORTH = 7
};

static void
sample_box (AliBox box, AliPoint *points)
{
  for (guint i = 0; i < FIT_GRID * FIT_GRID; i++)
    points[i] = grid_point (box, FIT_GRID, i);
  for (guint i = 0; i < 4; i++)
    points[FIT_GRID * FIT_GRID + i] = ali_box_at (box, i & 1 ? 0.2 : 0.8, i & 2 ? 0.2 : 0.8);
}

static gboolean
is_gentle (const AliTransform *self, const AliAffine *affine)
{
  double most = GENTLE_SCALE / ali_crs_metres_per_unit (self->target, 0);
  double across = hypot (affine->x_axis.x, affine->x_axis.y), up = hypot (affine->y_axis.x, affine->y_axis.y);

  return across + up > 0 && across < most * ali_crs_metres_per_unit (self->source, affine->from.y) &&
         up < most * ali_crs_metres_per_unit (self->source, 0);
}

/* PROJ converts much that the map does not show. */
static void
heed_domain (AliTransform *self, AliBox box, AliFit *fit)
{
  const AliDomain *domain = get_domain (self);
  AliPoint places[FIT_SAMPLES];
  double shallowest = INFINITY, radius = 0;

  if (domain == NULL)
    return;
  sample_box (box, places);
  ali_domain_locate (domain, places, FIT_SAMPLES);
  for (guint i = 0; i < FIT_SAMPLES; i++)
    {
      if (!ali_point_is_finite (places[i]))
        return;
      shallowest = fmin (shallowest, ali_domain_get_depth (domain, places[i]));
      radius = fmax (radius, ali_angle_between (places[i], places[CENTER]));
    }
  if (shallowest >= -ALI_DOMAIN_INSET)
    return;
  fit->error = INFINITY;
  fit->bounds = ali_box_size (box) < LARGEST_HIDDEN_BOX * get_degree (self->source) &&
                        ali_domain_get_depth (domain, places[CENTER]) < -1.5 * radius
                    ? ALI_BOX_EMPTY
                    : ALI_BOX_EVERYWHERE;
}

AliFit
ali_transform_fit (AliTransform *self, AliBox box)
{
  AliFit fit = { ALI_AFFINE_IDENTITY, 0, box };
  AliPoint samples[FIT_SAMPLES], points[FIT_SAMPLES];

  if (self == NULL || ali_box_is_empty (box))
    return fit;
  sample_box (box, samples);
  memcpy (points, samples, sizeof points);
  convert (self, PJ_FWD, points, FIT_SAMPLES);
  fit.affine = (AliAffine){ samples[CENTER], points[CENTER], slope (points[WEST], points[EAST], box.x1 - box.x0),
                            slope (points[SOUTH], points[NORTH], box.y1 - box.y0) };

  for (guint i = 0; i < FIT_SAMPLES; i++)
    {
      double miss = ali_point_distance (points[i], ali_affine_apply (&fit.affine, samples[i]));

      /* Doubled, for what may lie between the samples. */
      fit.error = isfinite (miss) ? MAX (fit.error, 2 * miss) : INFINITY;
    }
  fit.bounds = ali_affine_apply_box (&fit.affine, box);
  fit.bounds = isfinite (fit.error) && fit.error <= MAX_TRUSTED_BEND * ali_box_size (fit.bounds)
                   ? ali_box_grow (fit.bounds, fit.error)
                   : ALI_BOX_EVERYWHERE;
  if (!ali_fit_is_smooth (&fit) || self->may_end_gently || !is_gentle (self, &fit.affine))
    heed_domain (self, box, &fit);
  return fit;
}
