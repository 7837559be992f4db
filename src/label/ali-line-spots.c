/* Labels along lines. Pieces that have the same text and meet are joined first, since a street is rarely one feature.
 */

#include "label/ali-spots.h"

/* In pixels. */
constexpr double JOINT = 1.0;

/* In ems. */
constexpr double STEP = 0.5;
constexpr double SPOT_SPACING = 2.5;

/* In radians: at one step, and over a whole label. */
constexpr double MAX_TURN = 0.24;
constexpr double MAX_BEND = 1.7;

constexpr guint MAX_SPOTS = 4;
constexpr guint MAX_STEPS = 4000;

/* A run of points near the tile. */
typedef struct
{
  AliSeed *seed;
  const AliTextBlock *block;
  guint first, count;
  gboolean is_used;
} Piece;

/* A point of a smooth curve, with totals from its start. */
typedef struct
{
  AliPoint point;
  double length, bend;
  guint n_kinks;
} Station;

typedef struct
{
  AliSpots *spots;
  AliLabelSource *source;
  double em;
  GArray *points, *pieces;
  GArray *chain, *curve; /* the points and stations of the line in hand */
} Work;

static gboolean
clip_axis (double from, double to, double low, double high, double *enter, double *leave)
{
  if (from == to)
    return from >= low && from <= high;
  *enter = MAX (*enter, ((from < to ? low : high) - from) / (to - from));
  *leave = MIN (*leave, ((from < to ? high : low) - from) / (to - from));
  return *enter < *leave;
}

static void
cut_path (Work *self, AliSeed *seed, const AliPoint *points, guint count)
{
  AliBox box = self->spots->limit;
  gboolean goes_on = FALSE;

  for (const AliPoint *a = points; a + 1 < points + count; a++)
    {
      double enter = 0, leave = 1;
      AliPoint ends[2];

      if (!ali_box_intersects (ali_box_from_corners (a[0], a[1]), box) ||
          !clip_axis (a[0].x, a[1].x, box.x0, box.x1, &enter, &leave) ||
          !clip_axis (a[0].y, a[1].y, box.y0, box.y1, &enter, &leave))
        {
          goes_on = FALSE;
          continue;
        }
      ends[0] = ali_point_between (a[0], a[1], enter);
      ends[1] = ali_point_between (a[0], a[1], leave);
      if (!goes_on)
        {
          Piece piece = { seed, ali_label_source_set_text (self->source, seed, 0), self->points->len, 1 };

          g_array_append_val (self->pieces, piece);
          g_array_append_val (self->points, ends[0]);
        }
      g_array_append_val (self->points, ends[1]);
      g_array_index (self->pieces, Piece, self->pieces->len - 1).count++;
      goes_on = leave == 1;
    }
}

static AliPoint
get_point (const Work *self, const Piece *piece, gboolean is_reversed, guint index)
{
  return g_array_index (self->points, AliPoint, piece->first + (is_reversed ? piece->count - 1 - index : index));
}

static AliPoint
get_direction (AliPoint from, AliPoint to)
{
  double distance = ali_point_distance (from, to);

  return distance > 0 ? ali_point_times (ali_point_minus (to, from), 1 / distance) : (AliPoint){ 1, 0 };
}

static void
append_piece (Work *self, Piece *piece, gboolean is_reversed)
{
  piece->is_used = TRUE;
  for (guint i = self->chain->len > 0; i < piece->count; i++)
    g_array_append_vals (self->chain, (AliPoint[]){ get_point (self, piece, is_reversed, i) }, 1);
}

/* Adds the piece that goes on most straight from the chain's end, and returns whether there is one. */
static gboolean
extend_chain (Work *self, const Piece *start)
{
  const AliPoint *end = &g_array_index (self->chain, AliPoint, self->chain->len - 1);
  AliPoint heading = get_direction (end[-1], end[0]);
  Piece *best = NULL;
  gboolean is_reversed = FALSE;
  double straightest = -0.5;

  for (Piece *piece = (Piece *) self->pieces->data; piece < &g_array_index (self->pieces, Piece, self->pieces->len);
       piece++)
    for (int way = 0; way < 2 && piece->block == start->block && !piece->is_used; way++)
      {
        AliPoint first = get_point (self, piece, way, 0);
        double straightness = ali_point_distance (first, *end) <= JOINT
                                  ? ali_point_dot (heading, get_direction (first, get_point (self, piece, way, 1)))
                                  : -1;

        if (straightness > straightest)
          {
            straightest = straightness;
            best = piece;
            is_reversed = way;
          }
      }
  if (best != NULL)
    append_piece (self, best, is_reversed);
  return best != NULL;
}

/* Returns its length, or 0 if it stays outside the tile. */
static double
build_chain (Work *self, Piece *start)
{
  AliBox box = ALI_BOX_EMPTY;
  double length = 0;
  AliPoint *points;

  g_array_set_size (self->chain, 0);
  append_piece (self, start, FALSE);
  while (extend_chain (self, start))
    continue;
  points = (AliPoint *) self->chain->data;
  for (guint i = 0, j = self->chain->len - 1; i < j; i++, j--)
    {
      AliPoint held = points[i];

      points[i] = points[j];
      points[j] = held;
    }
  while (extend_chain (self, start))
    continue;
  points = (AliPoint *) self->chain->data;
  for (guint i = 0; i < self->chain->len; i++)
    {
      length += ali_point_distance (points[i - (i > 0)], points[i]);
      ali_box_add (&box, points[i]);
    }
  return ali_box_intersects (box, self->spots->box) ? length : 0;
}

static void
sample_chain (Work *self, double length)
{
  const AliPoint *a = (const AliPoint *) self->chain->data, *last = a + self->chain->len - 1;
  guint n_steps = (guint) CLAMP (ceil (length / (STEP * self->em)), 2, MAX_STEPS);
  double passed = 0, span = ali_point_distance (a[0], a[1]);

  g_array_set_size (self->curve, n_steps + 1);
  for (guint i = 0; i <= n_steps; i++)
    {
      double wanted = length * i / n_steps;

      while (a + 1 < last && passed + span < wanted)
        {
          passed += span;
          a++;
          span = ali_point_distance (a[0], a[1]);
        }
      g_array_index (self->curve, Station, i) =
          (Station){ ali_point_between (a[0], a[1], span > 0 ? (wanted - passed) / span : 0) };
    }
}

/* Text would stumble over every wiggle of the line itself. */
static void
smooth_curve (Work *self)
{
  Station *first = (Station *) self->curve->data, *last = first + self->curve->len - 1;
  AliPoint heading = { 0 };

  for (int pass = 0; pass < 3; pass++)
    {
      AliPoint before = first->point;

      for (Station *s = first + 1; s < last; s++)
        {
          AliPoint here = s->point;

          s->point = ali_point_between (here, ali_point_between (before, s[1].point, 0.5), 0.6);
          before = here;
        }
    }
  for (Station *s = first + 1; s <= last; s++)
    {
      AliPoint next = get_direction (s[-1].point, s->point);
      double turn = s > first + 1 ? ali_point_distance (heading, next) : 0;

      *s = (Station){ s->point, s[-1].length + ali_point_distance (s[-1].point, s->point), s[-1].bend + turn,
                      s[-1].n_kinks + (turn > MAX_TURN) };
      heading = next;
    }
}

/* The station that begins the step in which @length falls. */
static const Station *
find_station (const Work *self, double length)
{
  const Station *stations = (const Station *) self->curve->data;
  guint last = self->curve->len - 2, i = (guint) CLAMP (length / stations[last + 1].length * last, 0, last);

  while (i > 0 && stations[i].length > length)
    i--;
  while (i < last && stations[i + 1].length <= length)
    i++;
  return &stations[i];
}

static AliPoint
locate (const Work *self, double length)
{
  const Station *s = find_station (self, length);
  double span = s[1].length - s->length;

  return ali_point_between (s->point, s[1].point, span > 0 ? (length - s->length) / span : 0);
}

/* What speaks against a text of @width around @middle: from 0 to about 2, or infinite. */
static double
rate (const Work *self, const Station *middle, double width)
{
  double total = g_array_index (self->curve, Station, self->curve->len - 1).length;
  const Station *from, *to;

  if (middle->length < width / 2 || middle->length > total - width / 2 || !ali_spots_own (self->spots, middle->point))
    return INFINITY;
  from = find_station (self, middle->length - width / 2) + 1;
  to = find_station (self, middle->length + width / 2) + 1;
  if (to->n_kinks > from->n_kinks || to->bend - from->bend > MAX_BEND)
    return INFINITY;
  return to->bend - from->bend + 0.6 * fabs (middle->length / total - 0.5);
}

static void
add_spot (Work *self, AliClaim *claim, const Piece *piece, double middle)
{
  const AliLabeling *labeling = ali_label_source_get_labeling (self->source);
  const AliTextLine *line = piece->block->lines[0];
  AliPoint run = ali_point_minus (locate (self, middle + line->width / 2), locate (self, middle - line->width / 2));
  /* It reads from the left or, where it is all but upright, from below. */
  double way = run.x - 0.05 * run.y >= 0 ? 1 : -1, radius = piece->block->height / 2 + labeling->halo;
  double lift = labeling->lines == ALI_LABEL_LINES_ABOVE
                    ? radius + ali_label_source_get_clearance (self->source, piece->seed, TRUE)
                    : 0;
  AliSpot spot = { ALI_BOX_EMPTY, piece->block, 0, (float) radius, self->spots->poses->len };

  for (guint i = 0; i < line->n_glyphs; i++)
    {
      double at = middle + way * (line->glyphs[i].pivot - line->width / 2), reach = way * self->em * STEP;
      AliPose pose = { locate (self, at), get_direction (locate (self, at - reach), locate (self, at + reach)) };

      pose.center = ali_point_plus (pose.center, (AliPoint){ lift * pose.direction.y, -lift * pose.direction.x });
      g_array_append_val (self->spots->poses, pose);
      spot.box = ali_box_union (spot.box, ali_box_around (pose.center, radius));
    }
  ali_spots_add (self->spots, claim, spot);
}

static void
claim_curve (Work *self, const Piece *piece, double length)
{
  const Station *stations = (const Station *) self->curve->data;
  g_autofree double *costs = g_new (double, self->curve->len);
  AliClaim claim = ali_spots_begin (self->spots, self->source, piece->seed, length);

  for (guint i = 0; i < self->curve->len; i++)
    costs[i] = rate (self, &stations[i], piece->block->width);
  claim.kin = piece->block;
  for (guint n = 0; n < MAX_SPOTS; n++)
    {
      guint best = 0;

      for (guint i = 1; i < self->curve->len; i++)
        best = costs[i] < costs[best] ? i : best;
      if (isinf (costs[best]))
        break;
      /* Of the tiles that one street crosses, that with the best spot goes first. */
      if (n == 0)
        claim.size = (float) (length / (1 + costs[best]));
      add_spot (self, &claim, piece, stations[best].length);
      for (guint i = 0; i < self->curve->len; i++)
        if (fabs (stations[i].length - stations[best].length) < SPOT_SPACING * self->em)
          costs[i] = INFINITY;
    }
  ali_spots_end (self->spots, &claim);
}

void
ali_spots_add_lines (AliSpots *self, AliLabelSource *source, const GPtrArray *seeds)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (AliPoint)),
                     pieces = g_array_new (FALSE, FALSE, sizeof (Piece)),
                     chain = g_array_new (FALSE, FALSE, sizeof (AliPoint)),
                     curve = g_array_new (FALSE, FALSE, sizeof (Station));
  Work work = { self, source, ali_label_source_get_labeling (source)->size, points, pieces, chain, curve };

  for (guint i = 0; i < seeds->len; i++)
    {
      const AliOutline *outline = ali_label_source_get_outline (source, seeds->pdata[i]);

      for (const AliPath *path = ali_outline_path (outline, 0); path < ali_outline_path (outline, outline->paths->len);
           path++)
        cut_path (&work, seeds->pdata[i], ali_outline_point (outline, path->first), path->count);
    }
  for (guint i = 0; i < pieces->len; i++)
    {
      Piece *piece = &g_array_index (pieces, Piece, i);
      double length = !piece->is_used && piece->block->n_lines > 0 && ali_box_intersects (piece->seed->box, self->box)
                          ? build_chain (&work, piece)
                          : 0;

      if (length <= piece->block->width)
        continue;
      sample_chain (&work, length);
      smooth_curve (&work);
      if (g_array_index (curve, Station, curve->len - 1).length > piece->block->width)
        claim_curve (&work, piece, length);
    }
}
