#include "geo/ali-loop.h"

constexpr int N_BANDS = 128;

typedef struct
{
  AliPoint a, b;
} Edge;

struct _AliLoop
{
  AliBox box;
  AliPoint start;
  GArray *bands[N_BANDS]; /* the edges that reach into each level strip of the box */
};

static int
find_band (const AliLoop *self, double y)
{
  return (int) fmin (fmax ((y - self->box.y0) / (self->box.y1 - self->box.y0) * N_BANDS, 0), N_BANDS - 1);
}

AliLoop *
ali_loop_new (const AliPoint *corners, guint count)
{
  AliLoop *self;

  g_return_val_if_fail (count > 0, NULL);

  if (count == 2)
    return ali_loop_new (
        (AliPoint[]){ corners[0], { corners[1].x, corners[0].y }, corners[1], { corners[0].x, corners[1].y } }, 4);
  self = g_memdup2 (&(AliLoop){ ALI_BOX_EMPTY, corners[0] }, sizeof *self);
  for (guint i = 0; i < count; i++)
    ali_box_add (&self->box, corners[i]);
  for (int i = 0; i < N_BANDS; i++)
    self->bands[i] = g_array_new (FALSE, FALSE, sizeof (Edge));
  for (guint i = 0; i < count; i++)
    {
      Edge edge = { corners[i], corners[(i + 1) % count] };

      for (int j = find_band (self, MIN (edge.a.y, edge.b.y)); j <= find_band (self, MAX (edge.a.y, edge.b.y)); j++)
        g_array_append_val (self->bands[j], edge);
    }
  return self;
}

void
ali_loop_free (AliLoop *self)
{
  for (int i = 0; i < N_BANDS; i++)
    g_array_unref (self->bands[i]);
  g_free (self);
}

AliBox
ali_loop_get_box (const AliLoop *self)
{
  return self->box;
}

gboolean
ali_loop_holds (const AliLoop *self, AliPoint point)
{
  gboolean inside = FALSE;
  const GArray *band;

  if (!ali_box_contains (self->box, ali_box_around (point, 0)))
    return FALSE;
  band = self->bands[find_band (self, point.y)];
  for (guint i = 0; i < band->len; i++)
    inside ^= ali_segment_passes_right_of (g_array_index (band, Edge, i).a, g_array_index (band, Edge, i).b, point);
  return inside;
}

/* Whether the ends of @other lie on both sides of the line through @edge, or on it. */
static gboolean
is_astride (Edge edge, Edge other)
{
  AliPoint along = ali_point_minus (edge.b, edge.a);

  return ali_point_cross (along, ali_point_minus (other.a, edge.a)) *
             ali_point_cross (along, ali_point_minus (other.b, edge.a)) <=
         0;
}

static gboolean
is_crossed (const AliLoop *self, Edge segment)
{
  AliBox box = ali_box_from_corners (segment.a, segment.b);

  if (!ali_box_intersects (box, self->box))
    return FALSE;
  for (int i = find_band (self, box.y0); i <= find_band (self, box.y1); i++)
    for (guint j = 0; j < self->bands[i]->len; j++)
      {
        Edge edge = g_array_index (self->bands[i], Edge, j);

        if (ali_box_intersects (box, ali_box_from_corners (edge.a, edge.b)) && is_astride (edge, segment) &&
            is_astride (segment, edge))
          return TRUE;
      }
  return FALSE;
}

gboolean
ali_loop_touches (const AliLoop *self, const AliOutline *outline)
{
  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      if (ali_loop_holds (self, points[0]))
        return TRUE;
      for (guint j = 1; j < path->count; j++)
        if (is_crossed (self, (Edge){ points[j - 1], points[j] }))
          return TRUE;
    }
  return ali_outline_contains (outline, self->start);
}
