#include "geo/ali-outline.h"

#include "geo/ali-geometry.h"

AliOutline *
ali_outline_new (void)
{
  AliOutline *self = g_new (AliOutline, 1);

  self->points = g_array_new (FALSE, FALSE, sizeof (AliPoint));
  self->paths = g_array_new (FALSE, FALSE, sizeof (AliPath));
  return self;
}

void
ali_outline_free (AliOutline *self)
{
  g_array_unref (self->points);
  g_array_unref (self->paths);
  g_free (self);
}

static void
clear (AliOutline *self)
{
  g_array_set_size (self->points, 0);
  g_array_set_size (self->paths, 0);
}

/* Makes a path of the points from @first on. */
static void
end_path (AliOutline *self, AliPathKind kind, guint first)
{
  AliPath path = { kind, first, self->points->len - first };

  if (path.count == 0)
    return;
  if (ali_path_is_ring (&path))
    {
      AliPoint start = *ali_outline_point (self, first);

      if (!ali_point_equal (start, *ali_outline_point (self, self->points->len - 1)))
        {
          g_array_append_val (self->points, start);
          path.count++;
        }
    }
  g_array_append_val (self->paths, path);
}

static void
load_path (const AliWkbPath *path, gpointer data)
{
  AliOutline *self = data;
  guint first = self->points->len;
  guint end = first;

  g_array_set_size (self->points, first + path->count);
  for (guint32 i = 0; i < path->count; i++)
    {
      AliPoint vertex = ali_wkb_path_vertex (path, i);

      *ali_outline_point (self, end) = vertex;
      end += ali_point_is_finite (vertex);
    }
  if (end < self->points->len)
    g_array_set_size (self->points, end);
  end_path (self, path->kind, first);
}

AliWkbTraits
ali_outline_set_vertices (AliOutline *self, AliWkb wkb)
{
  clear (self);
  return ali_wkb_walk (wkb, load_path, self);
}

void
ali_outline_set_shape (AliOutline *self, AliWkb wkb)
{
  if (ali_outline_set_vertices (self, wkb) & ALI_WKB_CURVES)
    {
      g_autoptr (GBytes) straight = ali_geometry_straighten (wkb);

      if (straight != NULL)
        ali_outline_set_vertices (self, ali_wkb_from_bytes (straight));
    }
}

typedef struct
{
  AliOutline *outline;
  GArray *heights;
} Relief;

static void
load_path_with_heights (const AliWkbPath *path, gpointer data)
{
  const Relief *relief = data;
  guint first = relief->heights->len;

  load_path (path, relief->outline);
  for (guint32 i = 0; i < path->count; i++)
    {
      AliCoord coord = ali_wkb_path_coord (path, i);

      if (ali_point_is_finite (coord.at))
        g_array_append_vals (relief->heights, &(double){ ali_is_height (coord.z) ? coord.z : NAN }, 1);
    }
  /* A ring has been closed. */
  if (relief->heights->len < relief->outline->points->len)
    g_array_append_vals (relief->heights, &(double){ g_array_index (relief->heights, double, first) }, 1);
}

void
ali_outline_set_relief (AliOutline *self, AliWkb wkb, GArray *heights)
{
  g_autoptr (GBytes) straight = ali_geometry_has_arcs (wkb) ? ali_geometry_straighten (wkb) : NULL;

  clear (self);
  g_array_set_size (heights, 0);
  ali_wkb_walk (straight != NULL ? ali_wkb_from_bytes (straight) : wkb, load_path_with_heights,
                &(Relief){ self, heights });
}

void
ali_outline_add_path (AliOutline *self, AliPathKind kind, const AliPoint *points, guint count)
{
  load_path (&(AliWkbPath){ kind, (const guint8 *) points, count, sizeof *points }, self);
}

void
ali_outline_set_point (AliOutline *self, AliPoint point)
{
  clear (self);
  ali_outline_add_path (self, ALI_PATH_POINT, &point, 1);
}

void
ali_outline_set_box (AliOutline *self, AliBox box)
{
  clear (self);
  ali_outline_add_path (self, ALI_PATH_SHELL,
                        (AliPoint[]){ { box.x0, box.y0 }, { box.x1, box.y0 }, { box.x1, box.y1 }, { box.x0, box.y1 } },
                        4);
}

void
ali_outline_append (AliOutline *self, const AliOutline *other)
{
  for (guint i = 0; i < other->paths->len; i++)
    ali_outline_add_path (self, ali_outline_path (other, i)->kind,
                          ali_outline_point (other, ali_outline_path (other, i)->first),
                          ali_outline_path (other, i)->count);
}

void
ali_outline_apply (AliOutline *self, const AliAffine *affine)
{
  for (guint i = 0; i < self->points->len; i++)
    *ali_outline_point (self, i) = ali_affine_apply (affine, *ali_outline_point (self, i));
}

/* Appends to @out what becomes of the step from @previous, which is NULL at a path's start, to @point. */
typedef void (*StepFunc) (GArray *out, const AliPoint *previous, AliPoint point, gconstpointer data);

static void
rebuild (AliOutline *self, StepFunc step, gconstpointer data)
{
  g_autoptr (AliOutline) old = ali_outline_new ();
  AliOutline fresh = *old;

  *old = *self;
  *self = fresh;
  for (guint i = 0; i < old->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (old, i);
      const AliPoint *points = ali_outline_point (old, path->first);
      guint first = self->points->len;

      for (guint j = 0; j < path->count; j++)
        step (self->points, j > 0 ? &points[j - 1] : NULL, points[j], data);
      end_path (self, path->kind, first);
    }
}

static void
keep_if_finite (GArray *out, const AliPoint *previous, AliPoint point, gconstpointer data)
{
  if (ali_point_is_finite (point))
    g_array_append_val (out, point);
}

void
ali_outline_drop_lost_points (AliOutline *self)
{
  for (guint i = 0; i < self->points->len; i++)
    if (!ali_point_is_finite (*ali_outline_point (self, i)))
      {
        rebuild (self, keep_if_finite, NULL);
        return;
      }
}

/* The points whose coordinate on one axis, times @sign, is at least @limit times @sign. */
typedef struct
{
  gboolean on_y;
  double limit, sign;
} HalfPlane;

static double
depth_in (const HalfPlane *plane, AliPoint point)
{
  return ((plane->on_y ? point.y : point.x) - plane->limit) * plane->sign;
}

static void
keep_inside (GArray *out, const AliPoint *previous, AliPoint point, gconstpointer data)
{
  const HalfPlane *plane = data;
  double depth = depth_in (plane, point);
  double previous_depth = previous != NULL ? depth_in (plane, *previous) : depth;

  if (previous != NULL && (depth >= 0) != (previous_depth >= 0))
    {
      /* Measured from the inner end, which is exact however far away the outer one is. */
      AliPoint crossing = depth >= 0 ? ali_point_between (point, *previous, depth / (depth - previous_depth))
                                     : ali_point_between (*previous, point, previous_depth / (previous_depth - depth));

      keep_if_finite (out, NULL, crossing, NULL);
    }
  if (depth >= 0)
    g_array_append_val (out, point);
}

void
ali_outline_clip (AliOutline *self, AliBox box)
{
  const HalfPlane planes[] = { { FALSE, box.x0, 1 }, { FALSE, box.x1, -1 }, { TRUE, box.y0, 1 }, { TRUE, box.y1, -1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (planes); i++)
    rebuild (self, keep_inside, &planes[i]);
}

AliBox
ali_outline_get_box (const AliOutline *self)
{
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; i < self->points->len; i++)
    ali_box_add (&box, *ali_outline_point (self, i));
  return box;
}

AliNearest
ali_outline_nearest_vertex (const AliOutline *self, AliPoint point)
{
  AliNearest best = { .distance = INFINITY };

  for (guint i = 0; i < self->points->len; i++)
    {
      double distance = ali_point_distance (*ali_outline_point (self, i), point);

      if (distance < best.distance)
        best = (AliNearest){ distance, i };
    }
  return best;
}

double
ali_outline_distance_to_edge (const AliOutline *self, AliPoint point)
{
  double least = INFINITY;

  for (guint i = 0; i < self->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (self, i);
      const AliPoint *points = ali_outline_point (self, path->first);

      for (guint j = 1; j < path->count; j++)
        least = fmin (least, ali_segment_distance (points[j - 1], points[j], point));
    }
  return least;
}

gboolean
ali_outline_contains (const AliOutline *self, AliPoint point)
{
  gboolean inside = FALSE;

  for (guint i = 0; i < self->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (self, i);
      const AliPoint *points = ali_outline_point (self, path->first);

      if (inside && path->kind != ALI_PATH_HOLE)
        return TRUE;
      for (guint j = 1; ali_path_is_ring (path) && j < path->count; j++)
        inside ^= ali_segment_passes_right_of (points[j - 1], points[j], point);
    }
  return inside;
}

static gboolean
segment_intersects (AliPoint a, AliPoint b, AliBox box)
{
  gboolean left = FALSE, right = FALSE;

  if (!ali_box_intersects (ali_box_from_corners (a, b), box))
    return FALSE;
  for (guint corner = 0; corner < 4; corner++)
    {
      double x = corner & 1 ? box.x1 : box.x0, y = corner & 2 ? box.y1 : box.y0;
      double side = (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);

      left |= side >= 0;
      right |= side <= 0;
    }
  return left && right;
}

gboolean
ali_outline_intersects (const AliOutline *self, AliBox box)
{
  for (guint i = 0; i < self->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (self, i);
      const AliPoint *points = ali_outline_point (self, path->first);

      for (guint j = 0; j < path->count; j++)
        if (segment_intersects (points[j > 0 ? j - 1 : 0], points[j], box))
          return TRUE;
    }
  return ali_outline_contains (self, ali_box_center (box));
}
