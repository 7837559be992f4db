/* An edge is straight in its own CRS, so it is divided there: until its parts are straight on the map too, and until
 * the places where it leaves the map's domain are found. The pieces of a polygon's rings all end on the domain's
 * border. By the even-odd rule every other stretch of the border between those ends is inside the polygon, and these
 * stretches join the pieces into rings again. */

#include "geo/ali-projector.h"

/* In degrees: no longer step is trusted to stay in or out of the domain because its ends do. */
constexpr double LONGEST_STEP = 2;

/* In degrees. Nearer to the border than this, the frame alone decides on which side of a seam a point is drawn. */
constexpr double NEAR_BORDER = 0.001;

/* In degrees. Some data stops just short of the pole. */
constexpr double POLAR_LATITUDE = 89.99;

/* Bounds the work for coordinates that are far off the globe. */
constexpr int MAX_STEPS = 1024;
constexpr int MAX_HALVINGS = 48;
constexpr int MAX_REFINEMENTS = 14;

/* A step of this many tolerances has no room for a curve. */
constexpr double SHORT_STEP = 8;

/* Of one unit of the border's numbers, so that its corners are among them. */
constexpr int BORDER_STEPS = 32;

typedef struct
{
  AliPoint source; /* on the border, its X is the number of the place */
  AliPoint place;  /* in the domain's frame */
  AliPoint map;
  gboolean is_inside;
} Sample;

/* Where a piece meets the border. Each piece has two in a row: its start and its end. */
typedef struct
{
  double number;
  guint index;   /* among the ends */
  guint partner; /* the end at the other side of its stretch of border */
  double reach;  /* the number of that one, counted on from this */
} End;

typedef struct
{
  const AliProjector *projector;
  gboolean is_ring, is_on_border;
  GArray *points;     /* of the piece or the ring under way */
  double entry;       /* the number of the place where that piece came in */
  AliOutline *pieces; /* from border to border */
  GArray *ends;
  AliOutline *whole; /* lines, or rings that are complete */
} Walk;

static void
judge (const Walk *self, Sample *sample)
{
  const AliDomain *domain = self->projector->domain;
  double depth = domain != NULL ? ali_domain_get_depth (domain, sample->place) : INFINITY;

  sample->is_inside = depth >= (self->is_ring ? ALI_DOMAIN_INSET : -ALI_DOMAIN_INSET);
  if (sample->is_inside && domain != NULL && (depth < NEAR_BORDER || !ali_point_is_finite (sample->map)))
    sample->map = ali_domain_to_map (domain, sample->place);
}

static Sample
sample_at (const Walk *self, AliPoint source)
{
  const AliProjector *projector = self->projector;
  Sample sample = { source, source, .is_inside = TRUE };

  if (self->is_on_border)
    {
      sample.map = ali_domain_to_map (projector->domain, ali_domain_get_border (projector->domain, source.x));
      return sample;
    }
  sample.map = ali_transform_forward (projector->transform, source);
  if (projector->domain != NULL)
    ali_domain_locate (projector->domain, &sample.place, 1);
  judge (self, &sample);
  return sample;
}

static Sample
sample_between (const Walk *self, const Sample *a, const Sample *b, double share)
{
  return sample_at (self, ali_point_between (a->source, b->source, share));
}

/* It has no place on the globe, so nothing can be said about the way to it. */
static gboolean
is_lost (const Sample *sample)
{
  return !ali_point_is_finite (sample->place) || (sample->is_inside && !ali_point_is_finite (sample->map));
}

static void
add_point (Walk *self, AliPoint point)
{
  if (ali_point_is_finite (point))
    g_array_append_val (self->points, point);
}

static void
flush (Walk *self, AliOutline *outline, AliPathKind kind)
{
  ali_outline_add_path (outline, kind, (const AliPoint *) self->points->data, self->points->len);
  g_array_set_size (self->points, 0);
}

static void
enter (Walk *self, const Sample *sample)
{
  self->entry = ali_domain_find_on_border (self->projector->domain, sample->place);
  add_point (self, sample->map);
}

static void
leave (Walk *self, const Sample *sample)
{
  double number = ali_domain_find_on_border (self->projector->domain, sample->place);

  if (self->is_ring && self->points->len > 0)
    g_array_append_vals (self->ends, (End[]){ { self->entry, self->ends->len }, { number, self->ends->len + 1 } }, 2);
  flush (self, self->is_ring ? self->pieces : self->whole, ALI_PATH_LINE);
}

static gboolean
is_broken (const Walk *self, const Sample *a, const Sample *b)
{
  return a->is_inside != b->is_inside || (a->is_inside && self->projector->domain != NULL && !self->is_on_border &&
                                          ali_domain_separates (self->projector->domain, a->place, b->place));
}

static gboolean
is_straight_enough (const AliProjector *projector, const Sample *samples)
{
  AliBox box = ali_box_from_corners (samples[0].map, samples[3].map);
  double bend = fmax (ali_segment_distance (samples[0].map, samples[3].map, samples[1].map),
                      ali_segment_distance (samples[0].map, samples[3].map, samples[2].map));

  return bend <= projector->tolerance * 0.8 || !ali_box_intersects (ali_box_grow (box, 4 * bend), projector->window);
}

static void follow (Walk *self, const Sample *a, const Sample *b, int halvings, int refinements);

/* In thirds, since the middle of an S lies on its chord. */
static void
refine (Walk *self, const Sample *a, const Sample *b, int halvings, int refinements)
{
  if (refinements < MAX_REFINEMENTS && ali_point_distance (a->map, b->map) > SHORT_STEP * self->projector->tolerance)
    {
      Sample samples[] = { *a, sample_between (self, a, b, 1 / 3.0), sample_between (self, a, b, 2 / 3.0), *b };

      if (!is_lost (&samples[1]) && !is_lost (&samples[2]) &&
          !(samples[1].is_inside && samples[2].is_inside && is_straight_enough (self->projector, samples)))
        {
          for (int i = 0; i < 3; i++)
            follow (self, &samples[i], &samples[i + 1], halvings, refinements + 1);
          return;
        }
    }
  add_point (self, b->map);
}

/* Adds what comes after @a, up to and with @b. */
static void
follow (Walk *self, const Sample *a, const Sample *b, int halvings, int refinements)
{
  Sample middle;

  if (!is_broken (self, a, b))
    {
      if (a->is_inside)
        refine (self, a, b, halvings, refinements);
      return;
    }
  middle = sample_between (self, a, b, 0.5);
  if (halvings < MAX_HALVINGS && !is_lost (&middle))
    {
      follow (self, a, &middle, halvings + 1, refinements);
      follow (self, &middle, b, halvings + 1, refinements);
      return;
    }
  if (a->is_inside)
    leave (self, a);
  if (b->is_inside)
    enter (self, b);
}

static void
follow_edge (Walk *self, const Sample *a, const Sample *b)
{
  double length = ali_point_distance (a->source, b->source) / self->projector->degree;
  int n_steps = (int) fmin (ceil (length / LONGEST_STEP), MAX_STEPS);
  Sample last = *a;

  for (int i = 1; i < n_steps; i++)
    {
      Sample next = sample_between (self, a, b, (double) i / n_steps);

      if (is_lost (&next))
        continue;
      follow (self, &last, &next, 0, 0);
      last = next;
    }
  follow (self, &last, b, 0, 0);
}

/* Without those that are lost. */
static GArray *
sample_vertices (const Walk *self, const AliPoint *points, guint count)
{
  GArray *samples = g_array_sized_new (FALSE, FALSE, sizeof (Sample), count);
  g_autofree AliPoint *places = g_memdup2 (points, count * sizeof *points);
  g_autofree AliPoint *on_map = g_memdup2 (points, count * sizeof *points);

  ali_transform_points (self->projector->transform, on_map, count);
  if (self->projector->domain != NULL)
    ali_domain_locate (self->projector->domain, places, count);
  for (guint i = 0; i < count; i++)
    {
      Sample sample = { points[i], places[i], on_map[i] };

      judge (self, &sample);
      if (!is_lost (&sample))
        g_array_append_val (samples, sample);
    }
  return samples;
}

/* A ring that began inside has its last piece under way, which goes on into the piece @first. */
static void
close_ring (Walk *self, guint first)
{
  AliPath *path = &g_array_index (self->pieces->paths, AliPath, first);
  guint start = self->pieces->points->len;

  g_array_append_vals (self->points, ali_outline_point (self->pieces, path->first), path->count);
  g_array_append_vals (self->pieces->points, self->points->data, self->points->len);
  *path = (AliPath){ ALI_PATH_LINE, start, self->points->len };
  g_array_index (self->ends, End, 2 * (gsize) first).number = self->entry;
  g_array_set_size (self->points, 0);
}

/* A ring's ends need only meet on the globe. */
static void
follow_path (Walk *self, AliPathKind kind, const AliPoint *points, guint count)
{
  g_autoptr (GArray) array = sample_vertices (self, points, count);
  const Sample *samples = (const Sample *) array->data;
  guint first_piece = self->pieces->paths->len;

  if (array->len == 0)
    return;
  if (samples[0].is_inside)
    add_point (self, samples[0].map);
  for (guint i = 1; i < array->len; i++)
    follow_edge (self, &samples[i - 1], &samples[i]);
  if (self->is_ring && !ali_point_equal (samples[0].source, points[0]))
    follow_edge (self, &samples[array->len - 1], &samples[0]);
  if (self->is_ring && samples[0].is_inside && self->pieces->paths->len > first_piece)
    close_ring (self, first_piece);
  else
    flush (self, self->whole, kind);
}

static gboolean
is_same_angle (const Walk *self, double a, double b)
{
  return fabs (a - b) < self->projector->degree * ALI_DOMAIN_INSET / 10;
}

static gboolean
is_polar (const Walk *self, AliPoint point)
{
  return fabs (point.y) > POLAR_LATITUDE * self->projector->degree;
}

/* In longitude and latitude, a ring around a pole has to run along a meridian to the pole, once round it, and back.
 * That slit is no edge of the area. Returns whether the ring has one, and then has followed the rest. */
static gboolean
follow_around_slit (Walk *self, AliPathKind kind, const AliPoint *ring, guint count)
{
  guint n = count - 1, first = 0, last, way_in, way_out;
  g_autofree AliPoint *turned = NULL;

  while (first < n && !(is_polar (self, ring[first + 1]) && !is_polar (self, ring[first])))
    first++;
  if (first >= n)
    return FALSE;
  /* From its first polar vertex on, so that nothing wraps around. */
  turned = g_new (AliPoint, n + 1);
  for (guint i = 0; i <= n; i++)
    turned[i] = ring[(first + 1 + i) % n];
  for (last = 0; is_polar (self, turned[last + 1]);)
    last++;
  for (way_out = last; way_out + 1 < n && is_same_angle (self, turned[way_out + 1].x, turned[last].x);)
    way_out++;
  for (way_in = n; way_in - 1 > way_out && is_same_angle (self, turned[way_in - 1].x, turned[0].x);)
    way_in--;
  if (way_out == last || way_in == n || !is_same_angle (self, turned[way_in].y, turned[way_out].y) ||
      !is_same_angle (self, turned[0].y, turned[last].y) ||
      !is_same_angle (self, fabs (turned[last].x - turned[0].x), 360 * self->projector->degree))
    return FALSE;
  follow_path (self, kind, turned + way_out, way_in - way_out + 1);
  if (last > 1 || !is_same_angle (self, fabs (turned[0].y), 90 * self->projector->degree))
    follow_path (self, ALI_PATH_HOLE, turned, last + 1);
  return TRUE;
}

/* Adds the border after the place @from, up to and with @to. They may be in either order. */
static void
follow_border (Walk *self, double from, double to)
{
  double sign = to < from ? -1 : 1;
  Sample last, next;

  self->is_on_border = TRUE;
  last = sample_at (self, (AliPoint){ from + ALI_BORDER_LENGTH, 0 });
  for (int step = (int) floor (sign * from * BORDER_STEPS) + 1; step < sign * to * BORDER_STEPS + 1; step++)
    {
      next =
          sample_at (self, (AliPoint){ sign * fmin ((double) step / BORDER_STEPS, sign * to) + ALI_BORDER_LENGTH, 0 });
      if (!is_lost (&next) && !is_lost (&last))
        refine (self, &last, &next, 0, 0);
      last = next;
    }
  self->is_on_border = FALSE;
}

static gboolean
rings_hold (const AliOutline *outline, guint first, guint end, AliPoint point)
{
  gboolean is_inside = FALSE;

  for (guint i = first; i < end; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      for (guint j = 1; j < path->count; j++)
        is_inside ^= ali_segment_passes_right_of (points[j - 1], points[j], point);
    }
  return is_inside;
}

/* Whether the polygon covers the border between two numbers. The places that are asked are not round ones, along which
 * its edges might run. */
static gboolean
covers_border (const AliProjector *projector, const AliOutline *outline, guint first, guint end, double from, double to)
{
  static const double shares[] = { 0.2137, 0.4721, 0.8093 };
  guint votes = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (shares); i++)
    {
      AliPoint place = ali_domain_get_border (projector->domain, from + (to - from) * shares[i]);
      AliPoint point = ali_domain_to_source (projector->domain, place);
      gboolean is_inside = FALSE;

      for (int turns = -projector->wraps; turns <= projector->wraps && ali_point_is_finite (point); turns++)
        is_inside ^= rings_hold (outline, first, end, (AliPoint){ point.x + turns * 360 * projector->degree, point.y });
      votes += is_inside;
    }
  return 2 * (gsize) votes > G_N_ELEMENTS (shares);
}

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  return (((const End *) a)->number > ((const End *) b)->number) -
         (((const End *) a)->number < ((const End *) b)->number);
}

/* The length of the border from one of the sorted @ends to the next. */
static double
measure_stretch (const End *ends, guint count, guint index)
{
  return index + 1 < count ? ends[index + 1].number - ends[index].number
                           : ends[0].number + ALI_BORDER_LENGTH - ends[index].number;
}

static void
pair_ends (Walk *self, const AliOutline *outline, guint first, guint end)
{
  g_autoptr (GArray) order = g_array_copy (self->ends);
  End *ends = (End *) self->ends->data, *sorted = (End *) order->data;
  guint count = order->len, longest = 0;

  g_array_sort (order, compare_ends);
  for (guint i = 1; i < count; i++)
    if (measure_stretch (sorted, count, i) > measure_stretch (sorted, count, longest))
      longest = i;
  if (!covers_border (self->projector, outline, first, end, sorted[longest].number,
                      sorted[longest].number + measure_stretch (sorted, count, longest)))
    longest++;
  for (guint i = longest % 2; i < count; i += 2)
    {
      End *from = &ends[sorted[i].index], *to = &ends[sorted[(i + 1) % count].index];

      from->partner = to->index;
      from->reach = from->number + measure_stretch (sorted, count, i);
      to->partner = from->index;
      to->reach = to->number - measure_stretch (sorted, count, i);
    }
}

static void
join_pieces (Walk *self)
{
  const End *ends = (const End *) self->ends->data;
  g_autofree gboolean *is_used = g_new0 (gboolean, self->pieces->paths->len);

  for (guint start = 0; start < self->ends->len; start += 2)
    {
      for (guint at = start; !is_used[at / 2]; at = ends[at ^ 1].partner)
        {
          const AliPath *piece = ali_outline_path (self->pieces, at / 2);

          for (guint i = 0; i < piece->count; i++)
            add_point (self, *ali_outline_point (self->pieces, piece->first + (at % 2 ? piece->count - 1 - i : i)));
          follow_border (self, ends[at ^ 1].number, ends[at ^ 1].reach);
          is_used[at / 2] = TRUE;
        }
      flush (self, self->whole, ALI_PATH_SHELL);
    }
}

typedef struct
{
  const AliPath *path;
  AliBox box;
  guint shell; /* its position among the sorted rings */
} Ring;

static int
compare_rings (gconstpointer a, gconstpointer b)
{
  double first = ali_box_size (((const Ring *) a)->box), second = ali_box_size (((const Ring *) b)->box);

  return (first < second) - (first > second);
}

/* Gives every ring of the group @from to the group @to. */
static void
merge_groups (Ring *rings, guint count, guint from, guint to)
{
  rings[to].box = ali_box_union (rings[to].box, rings[from].box);
  for (guint i = from; i < count; i++)
    if (rings[i].shell == from)
      rings[i].shell = to;
}

/* A map can cut a polygon in several, or turn it inside out. Rings that may overlap make one polygon, in which the
 * largest stands as the shell and the even-odd rule does the rest. */
static void
group_rings (const AliOutline *whole, AliOutline *result)
{
  guint count = whole->paths->len;
  g_autofree Ring *rings = g_new (Ring, count + 1);

  for (guint i = 0; i < count; i++)
    {
      rings[i] = (Ring){ ali_outline_path (whole, i), ALI_BOX_EMPTY };
      for (guint j = 0; j < rings[i].path->count; j++)
        ali_box_add (&rings[i].box, *ali_outline_point (whole, rings[i].path->first + j));
    }
  qsort (rings, count, sizeof *rings, compare_rings);
  for (guint i = 0; i < count; i++)
    {
      AliBox box = rings[i].box;

      rings[i].shell = i;
      for (guint other = 0; other < i; other++)
        if (rings[other].shell == other && other != rings[i].shell && ali_box_intersects (rings[other].box, box))
          merge_groups (rings, i + 1, MAX (other, rings[i].shell), MIN (other, rings[i].shell));
    }
  for (guint shell = 0; shell < count; shell++)
    for (guint i = shell; i < count && rings[shell].shell == shell; i++)
      if (rings[i].shell == shell)
        ali_outline_add_path (result, i == shell ? ALI_PATH_SHELL : ALI_PATH_HOLE,
                              ali_outline_point (whole, rings[i].path->first), rings[i].path->count);
}

/* Adds the paths from @first to before @end: a point, a line, or a shell and its holes. */
static void
project_part (Walk *self, const AliOutline *outline, guint first, guint end, AliOutline *result)
{
  guint n_free;

  self->is_ring = ali_path_is_ring (ali_outline_path (outline, first));
  ali_outline_set_shape (self->pieces, (AliWkb){ 0 });
  ali_outline_set_shape (self->whole, (AliWkb){ 0 });
  g_array_set_size (self->ends, 0);
  for (guint i = first; i < end; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      if (!(self->is_ring && self->projector->wraps && self->projector->domain != NULL &&
            follow_around_slit (self, path->kind, points, path->count)))
        follow_path (self, path->kind, points, path->count);
    }
  n_free = self->whole->paths->len;
  if (self->ends->len > 0)
    {
      pair_ends (self, outline, first, end);
      join_pieces (self);
    }
  else if (self->is_ring && self->projector->domain != NULL &&
           covers_border (self->projector, outline, first, end, 0, ALI_BORDER_LENGTH))
    {
      follow_border (self, 0, ALI_BORDER_LENGTH);
      flush (self, self->whole, ALI_PATH_SHELL);
    }
  if (!self->is_ring || (n_free == end - first && n_free == self->whole->paths->len))
    ali_outline_append (result, self->whole);
  else
    group_rings (self->whole, result);
}

void
ali_projector_run (const AliProjector *self, AliOutline *outline)
{
  g_autoptr (AliOutline) source = ali_outline_new (), pieces = ali_outline_new (), whole = ali_outline_new ();
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (AliPoint));
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));
  Walk walk = { self, .points = points, .pieces = pieces, .ends = ends, .whole = whole };
  AliOutline empty = *source;

  *source = *outline;
  *outline = empty;
  for (guint first = 0, end; first < source->paths->len; first = end)
    {
      for (end = first + 1; end < source->paths->len && ali_outline_path (source, end)->kind == ALI_PATH_HOLE;)
        end++;
      project_part (&walk, source, first, end, outline);
    }
}
