/* Labels inside polygons. */

#include "label/ali-spots.h"

/* In tiles. A polygon larger than the first is labelled once in each square of the second's side. */
constexpr double HUGE_SIZE = 7;
constexpr double PIECE_SIZE = 4;

/* Text is wide, so room to its sides counts for less than room above and below. */
constexpr double SQUEEZE = 0.5;

constexpr int MAX_SCANS = 15;
constexpr int MAX_CROSSINGS = 64;

/* A shell and its holes, as paths of an outline. */
typedef struct
{
  const AliOutline *outline;
  guint first, end;
  AliBox box;
  double area;
  AliPoint centroid;
} Polygon;

constexpr guint MAX_CENTERS = 5;

/* One label of a feature, which whichever tile has its first centre claims. */
typedef struct
{
  const AliTextBlock *block;
  double size;
  guint n_centers;
  AliPoint centers[MAX_CENTERS];
} Anchor;

#define FOREACH_EDGE(a, polygon)                                                                                       \
  for (const AliPath *path = ali_outline_path ((polygon)->outline, (polygon)->first);                                  \
       path < ali_outline_path ((polygon)->outline, (polygon)->end); path++)                                           \
    for (const AliPoint *(a) = ali_outline_point ((polygon)->outline, path->first), *stop = (a) + path->count - 1;     \
         (a) < stop; (a)++)

/* Finds the next shell from path @first on. */
static gboolean
find_polygon (const AliOutline *outline, guint first, Polygon *self)
{
  AliPoint origin, moment = { 0 };

  while (first < outline->paths->len && ali_outline_path (outline, first)->kind != ALI_PATH_SHELL)
    first++;
  if (first >= outline->paths->len)
    return FALSE;
  *self = (Polygon){ outline, first, first + 1, ALI_BOX_EMPTY };
  origin = *ali_outline_point (outline, ali_outline_path (outline, first)->first);
  ali_box_add (&self->box, origin);
  FOREACH_EDGE (a, self)
  {
    AliPoint from = ali_point_minus (a[0], origin), to = ali_point_minus (a[1], origin);

    ali_box_add (&self->box, a[1]);
    self->area += ali_point_cross (from, to) / 2;
    moment = ali_point_plus (moment, ali_point_times (ali_point_plus (from, to), ali_point_cross (from, to) / 6));
  }
  self->centroid =
      self->area != 0 ? ali_point_plus (origin, ali_point_times (moment, 1 / self->area)) : ali_box_center (self->box);
  self->area = fabs (self->area);
  while (self->end < outline->paths->len && ali_outline_path (outline, self->end)->kind == ALI_PATH_HOLE)
    self->end++;
  return TRUE;
}

/* How far @point is from the edge, and negative outside. */
static double
measure_room (const Polygon *self, AliPoint point)
{
  double least = INFINITY;
  gboolean is_inside = FALSE;

  FOREACH_EDGE (a, self)
  {
    AliPoint from = { (a[0].x - point.x) * SQUEEZE, a[0].y - point.y },
             to = { (a[1].x - point.x) * SQUEEZE, a[1].y - point.y };
    AliPoint nearest = ali_point_between (from, to, ali_segment_nearest_share (from, to, (AliPoint){ 0 }));

    least = MIN (least, ali_point_dot (nearest, nearest));
    is_inside ^= ali_segment_passes_right_of (a[0], a[1], point);
  }
  return is_inside ? sqrt (least) : -1;
}

static gboolean
holds (const Polygon *self, AliBox box)
{
  AliPoint center = ali_box_center (box), half = { (box.x1 - box.x0) / 2, (box.y1 - box.y0) / 2 };
  gboolean is_inside = FALSE;

  if (!ali_box_contains (self->box, box))
    return FALSE;
  FOREACH_EDGE (a, self)
  {
    AliPoint along = ali_point_minus (a[1], a[0]);

    if (ali_box_intersects (ali_box_from_corners (a[0], a[1]), box) &&
        fabs (ali_point_cross (along, ali_point_minus (center, a[0]))) <=
            fabs (along.x) * half.y + fabs (along.y) * half.x)
      return FALSE;
    is_inside ^= ali_segment_passes_right_of (a[0], a[1], center);
  }
  return is_inside;
}

static int
compare_reals (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static guint
scan (const Polygon *self, double y, double crossings[MAX_CROSSINGS])
{
  guint count = 0;

  FOREACH_EDGE (a, self)
  {
    if ((a[0].y > y) != (a[1].y > y) && count < MAX_CROSSINGS)
      crossings[count++] = a[0].x + (y - a[0].y) / (a[1].y - a[0].y) * (a[1].x - a[0].x);
  }
  qsort (crossings, count, sizeof (double), compare_reals);
  return count;
}

/* A place inside that has much room and is near the centroid. What is left of a speck has only its centroid. */
static AliPoint
find_middle (const Polygon *self)
{
  double height = self->box.y1 - self->box.y0, size = ali_box_size (self->box);
  double best = measure_room (self, self->centroid), crossings[MAX_CROSSINGS];
  int n_scans = (int) CLAMP (height / 4, 3, MAX_SCANS);
  AliPoint middle = self->centroid;

  if (best >= 0.35 * MIN (height, SQUEEZE * (self->box.x1 - self->box.x0)))
    return middle;
  for (int i = 0; i < n_scans; i++)
    {
      double y = self->box.y0 + height * (i + 0.5) / n_scans;
      guint count = scan (self, y, crossings);

      for (guint j = 0; j + 1 < count; j += 2)
        for (int k = 0; k < 3; k++)
          {
            double width = crossings[j + 1] - crossings[j];
            AliPoint point = { crossings[j] + width * (0.3 + 0.2 * k), y };
            double weight = MAX (1 - ali_point_distance (point, self->centroid) / size, 0.3);
            double score = weight * SQUEEZE * width / 2 > best ? weight * measure_room (self, point) : -1;

            if (score > best)
              {
                best = score;
                middle = point;
              }
          }
    }
  return middle;
}

/* The text in as few lines as fit around @middle or, if @may_overflow and none do, as first tried. */
static const AliTextBlock *
choose_block (AliLabelSource *source, AliSeed *seed, const Polygon *polygon, AliPoint middle, gboolean may_overflow)
{
  const AliLabeling *labeling = ali_label_source_get_labeling (source);
  guint n_lines = ali_label_source_count_lines (source, seed), most = labeling->wrap >= 1 ? n_lines + 2 : n_lines;
  double em = labeling->size, guess = 0.5 * em * (double) g_utf8_strlen (seed->text, -1);
  const AliTextBlock *first, *block;

  if (n_lines == 1 && most > 1 && guess > MAX (5 * em, polygon->box.x1 - polygon->box.x0))
    n_lines = 2;
  first = block = ali_label_source_set_text (source, seed, n_lines);
  while (!holds (polygon, ali_text_block_get_box (block, middle, 0)))
    {
      /* More lines are no use to a short text, to one that has no more places to break, or in a low polygon. */
      if (n_lines == most || block->n_lines < n_lines || block->width < 4 * em ||
          block->height + em > polygon->box.y1 - polygon->box.y0)
        return may_overflow ? first : NULL;
      block = ali_label_source_set_text (source, seed, ++n_lines);
    }
  return block;
}

static void
add_anchor (AliLabelSource *source, AliSeed *seed, const Polygon *polygon, AliLabelAreas rule)
{
  static const AliPoint shifts[MAX_CENTERS - 1] = { { 0, -0.7 }, { 0, 0.7 }, { -0.3, 0 }, { 0.3, 0 } };
  double em = ali_label_source_get_labeling (source)->size;
  Anchor anchor = { NULL, sqrt (polygon->area), 1 };

  if (rule != ALI_LABEL_AREAS_ALL && anchor.size < 0.7 * em)
    return;
  anchor.centers[0] = find_middle (polygon);
  anchor.block = choose_block (source, seed, polygon, anchor.centers[0], rule != ALI_LABEL_AREAS_INSIDE);
  if (anchor.block == NULL || (rule == ALI_LABEL_AREAS_ROOMY && ali_box_size (polygon->box) < anchor.block->width / 3))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (shifts); i++)
    {
      AliPoint center = { anchor.centers[0].x + shifts[i].x * anchor.block->width,
                          anchor.centers[0].y + shifts[i].y * anchor.block->height };

      if (holds (polygon, rule == ALI_LABEL_AREAS_INSIDE ? ali_text_block_get_box (anchor.block, center, 0)
                                                         : ali_box_around (center, em / 8)))
        anchor.centers[anchor.n_centers++] = center;
    }
  g_array_append_val (seed->anchors, anchor);
}

static gboolean
find_largest (const AliOutline *outline, Polygon *largest)
{
  gboolean found = FALSE;

  for (Polygon polygon = { 0 }; find_polygon (outline, polygon.end, &polygon); found = TRUE)
    if (!found || polygon.area > largest->area)
      *largest = polygon;
  return found;
}

/* The largest part is labelled by the layer's rule, and others only if they are large and hold the text. */
static void
anchor_parts (AliLabelSource *source, AliSeed *seed, double tile_size)
{
  Polygon largest;

  seed->anchors = ali_label_source_lend_array (source, sizeof (Anchor));
  if (!find_largest (seed->outline, &largest))
    return;
  for (Polygon polygon = { 0 }; find_polygon (seed->outline, polygon.end, &polygon);)
    if (ali_box_size (polygon.box) > HUGE_SIZE * tile_size)
      {
        if (seed->searched == NULL)
          seed->searched = ali_label_source_lend_array (source, sizeof (AliPoint));
      }
    else if (polygon.first == largest.first)
      add_anchor (source, seed, &polygon, ali_label_source_get_labeling (source)->areas);
    else if (sqrt (polygon.area) > tile_size / 2)
      add_anchor (source, seed, &polygon, ALI_LABEL_AREAS_INSIDE);
}

/* Labels what the huge parts have in the square that @tile is in. */
static void
anchor_piece (AliLabelSource *source, AliSeed *seed, AliBox tile)
{
  double tile_size = round (tile.x1 - tile.x0), side = PIECE_SIZE * tile_size;
  AliPoint corner = { floor (ali_box_center (tile).x / side) * side, floor (ali_box_center (tile).y / side) * side };
  g_autoptr (AliOutline) piece = NULL;
  Polygon polygon = { 0 };

  for (guint i = 0; i < seed->searched->len; i++)
    if (ali_point_equal (g_array_index (seed->searched, AliPoint, i), corner))
      return;
  g_array_append_val (seed->searched, corner);
  piece = ali_outline_new ();
  while (find_polygon (seed->outline, polygon.end, &polygon))
    for (guint i = polygon.first; i < polygon.end && ali_box_size (polygon.box) > HUGE_SIZE * tile_size; i++)
      {
        const AliPath *path = ali_outline_path (seed->outline, i);

        ali_outline_add_path (piece, path->kind, ali_outline_point (seed->outline, path->first), path->count);
      }
  ali_outline_clip (piece, (AliBox){ corner.x, corner.y, corner.x + side, corner.y + side });
  if (find_largest (piece, &polygon))
    add_anchor (source, seed, &polygon,
                ali_label_source_get_labeling (source)->areas == ALI_LABEL_AREAS_INSIDE ? ALI_LABEL_AREAS_INSIDE
                                                                                        : ALI_LABEL_AREAS_ROOMY);
}

void
ali_spots_add_area (AliSpots *self, AliLabelSource *source, AliSeed *seed)
{
  double halo = ali_label_source_get_labeling (source)->halo;

  if (seed->anchors == NULL)
    anchor_parts (source, seed, round (self->box.x1 - self->box.x0));
  if (seed->searched != NULL)
    anchor_piece (source, seed, self->box);
  for (guint i = 0; i < seed->anchors->len; i++)
    {
      const Anchor *anchor = &g_array_index (seed->anchors, Anchor, i);
      AliClaim claim = ali_spots_begin (self, source, seed, anchor->size);

      if (!ali_spots_own (self, anchor->centers[0]))
        continue;
      claim.kin = seed->anchors->len > 1 || seed->searched != NULL ? seed : NULL;
      for (guint j = 0; j < anchor->n_centers; j++)
        ali_spots_add (
            self, &claim,
            (AliSpot){ ali_text_block_get_box (anchor->block, anchor->centers[j], halo), anchor->block, 0.5F });
      ali_spots_end (self, &claim);
    }
}
