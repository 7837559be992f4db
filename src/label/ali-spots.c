#include "label/ali-spots.h"

/* The work has to follow the room that there is. So a small feature is passed over if a better one is as near as their
 * labels are large, unless it is among the few first of a tile that is not crowded. */
constexpr guint CROWD = 48;
constexpr guint FEW = 14;

/* In one tile: the claims of small features, those that turn out to have no spot, and the lines near it. */
constexpr guint MAX_CLAIMS = 96;
constexpr guint MAX_FAILURES = 16;
constexpr guint MAX_LINES = 400;

/* In ems: the room that is kept for a label, of which the width follows the wrapping. */
constexpr double LEAST_WIDTH = 13;
constexpr double GREATEST_WIDTH = 70;
constexpr double GREATEST_HEIGHT = 1.3 * ALI_TEXT_MAX_LINES;
constexpr double LONGEST_CURVE = 28;

/* Between a marker and the halo of its label, in pixels. */
constexpr double MARKER_GAP = 0.5;

AliClaim
ali_spots_begin (const AliSpots *self, AliLabelSource *source, const AliSeed *seed, double size)
{
  return (AliClaim){ source, seed->row,     seed->priority, (float) size,
                     NULL,   ALI_BOX_EMPTY, ALI_BOX_EMPTY,  self->spots->len };
}

void
ali_spots_add (AliSpots *self, AliClaim *claim, AliSpot spot)
{
  if (spot.block->n_lines == 0 || !ali_box_contains (self->limit, spot.box))
    return;
  g_array_append_val (self->spots, spot);
  claim->reach = ali_box_union (claim->reach, spot.box);
  claim->n_spots++;
}

void
ali_spots_end (AliSpots *self, const AliClaim *claim)
{
  if (claim->n_spots > 0)
    g_array_append_vals (self->claims, claim, 1);
}

static void
add_point (AliSpots *self, AliLabelSource *source, AliSeed *seed, AliPoint point)
{
  /* In the order that cartographers prefer. */
  static const AliPoint sides[] = {
    { 1, -1 }, { -1, -1 }, { 1, 1 }, { -1, 1 }, { 1, 0 }, { -1, 0 }, { 0, -1 }, { 0, 1 }
  };
  const AliLabeling *labeling = ali_label_source_get_labeling (source);
  double radius = ali_label_source_get_clearance (source, seed, FALSE), halo = labeling->halo;
  guint n_lines = ali_label_source_count_lines (source, seed);
  const AliTextBlock *block = ali_label_source_set_text (source, seed, n_lines);
  double room = self->box.x0 - self->limit.x0 - radius - 2 * halo - MARKER_GAP;
  AliClaim claim = ali_spots_begin (self, source, seed, radius);

  while (block->width > room && n_lines < ALI_TEXT_MAX_LINES)
    block = ali_label_source_set_text (source, seed, ++n_lines);
  claim.marker = ali_box_around (point, radius);
  claim.reach = ali_box_intersection (claim.marker, self->limit);
  for (const AliPoint *side = sides; side < sides + G_N_ELEMENTS (sides); side++)
    {
      /* At a corner, the nearest line tucks in beside the marker. */
      double rise = side->x == 0 ? radius + MARKER_GAP + halo : 0.7 * radius - 0.4 * labeling->size;
      AliPoint center = { point.x + side->x * (radius + MARKER_GAP + halo + block->width / 2),
                          point.y + side->y * (rise + block->height / 2) };

      ali_spots_add (self, &claim,
                     (AliSpot){ ali_text_block_get_box (block, center, halo), block, (float) (1 - side->x) / 2 });
    }
  ali_spots_end (self, &claim);
}

static int
compare_seeds (gconstpointer a, gconstpointer b)
{
  const AliSeed *first = *(AliSeed *const *) a, *second = *(AliSeed *const *) b;
  double gap = first->priority != second->priority ? (double) second->priority - first->priority
                                                   : ali_box_size (second->box) - ali_box_size (first->box);

  return gap != 0 ? (gap > 0) - (gap < 0) : (first->row > second->row) - (first->row < second->row);
}

/* That of its parts with the most dimensions. */
static AliPathKind
get_kind (AliLabelSource *source, AliSeed *seed)
{
  const AliOutline *outline = ali_label_source_get_outline (source, seed);
  AliPathKind kind = ALI_PATH_POINT;

  for (guint i = 0; i < outline->paths->len; i++)
    kind = MAX (kind, ali_outline_path (outline, i)->kind);
  return MIN (kind, ALI_PATH_SHELL);
}

static void
add_feature (AliSpots *self, AliLabelSource *source, AliSeed *seed)
{
  AliPathKind kind = ali_box_size (seed->box) > 0 ? get_kind (source, seed) : ALI_PATH_POINT;
  guint first = self->claims->len;

  if (kind == ALI_PATH_SHELL)
    ali_spots_add_area (self, source, seed);
  else if (ali_box_size (seed->box) == 0 && ali_spots_own (self, ali_box_center (seed->box)))
    add_point (self, source, seed, ali_box_center (seed->box));
  else if (kind == ALI_PATH_POINT && ali_box_size (seed->box) > 0)
    for (guint i = 0; i < seed->outline->points->len && self->claims->len < first + FEW; i++)
      if (ali_spots_own (self, *ali_outline_point (seed->outline, i)))
        add_point (self, source, seed, *ali_outline_point (seed->outline, i));
}

static gboolean
is_in_any (AliPoint point, const AliBox *boxes, guint n_boxes)
{
  for (guint i = 0; i < n_boxes; i++)
    if (ali_box_intersects (boxes[i], ali_box_around (point, 0)))
      return TRUE;
  return FALSE;
}

static void
gather_level (AliSpots *self, AliLabelSource *source)
{
  g_autoptr (GPtrArray) seeds = g_ptr_array_new ();
  double small = (self->box.x1 - self->box.x0) / 4;
  AliBox taken[MAX_CLAIMS];
  guint n_taken = 0, n_failures = 0;

  ali_label_source_find (source, self->box, seeds);
  g_ptr_array_sort (seeds, compare_seeds);
  for (guint i = 0; i < seeds->len && n_taken < MAX_CLAIMS; i++)
    {
      AliSeed *seed = seeds->pdata[i];
      AliPoint center = ali_box_center (seed->box);
      gboolean is_small = ali_box_size (seed->box)<small, is_crowded = seeds->len> CROWD;
      guint n_spots = self->spots->len;

      if (is_small && (is_crowded || n_taken >= FEW) &&
          ((is_crowded && n_failures >= MAX_FAILURES) || is_in_any (center, taken, n_taken)))
        continue;
      add_feature (self, source, seed);
      if (self->spots->len == n_spots)
        n_failures += is_small && ali_spots_own (self, center);
      else if (is_small || is_crowded)
        {
          const AliTextBlock *block = g_array_index (self->spots, AliSpot, n_spots).block;
          AliPoint half = ali_point_times ((AliPoint){ block->width, block->height }, is_crowded ? 1.1 : 0.7);

          taken[n_taken++] = ali_box_from_corners (ali_point_minus (center, half), ali_point_plus (center, half));
        }
    }
}

/* Whether the tile's own lines will do, since they are long or very many, without their pieces beyond it. */
static gboolean
has_plenty (const AliSpots *self, const GPtrArray *seeds)
{
  guint n_long = 0;

  for (guint i = 0; i < seeds->len; i++)
    n_long += ali_box_size (((const AliSeed *) seeds->pdata[i])->box) > ali_box_size (self->box) / 3;
  return n_long > 2 * FEW || seeds->len > MAX_CLAIMS;
}

static void
gather_curved (AliSpots *self, AliLabelSource *source)
{
  g_autoptr (GPtrArray) seeds = g_ptr_array_new (), lines = g_ptr_array_new ();
  guint most = 2 * FEW;

  ali_label_source_find (source, self->box, seeds);
  if (seeds->len > 0 && !has_plenty (self, seeds))
    {
      g_ptr_array_set_size (seeds, 0);
      ali_label_source_find (source, self->limit, seeds);
      most = MAX_LINES;
    }
  g_ptr_array_sort (seeds, compare_seeds);
  for (guint i = 0; i < MIN (seeds->len, most); i++)
    if (get_kind (source, seeds->pdata[i]) == ALI_PATH_LINE)
      g_ptr_array_add (lines, seeds->pdata[i]);
  ali_spots_add_lines (self, source, lines);
}

static AliWkbTraits
get_traits (const AliLabelSource *source)
{
  return ali_geometry_store_get_traits (ali_vector_layer_get_store (ali_label_source_get_layer (source)));
}

AliPoint
ali_spots_get_reach (AliLabelSource *source)
{
  const AliLabeling *labeling = ali_label_source_get_labeling (source);
  double em = labeling->size, margin = 2 * labeling->halo + ali_label_source_get_greatest_clearance (source);
  double width =
      em * (labeling->wrap >= 1 ? CLAMP (0.8 * labeling->wrap, LEAST_WIDTH, GREATEST_WIDTH) : GREATEST_WIDTH);
  double share = get_traits (source) & ALI_WKB_POINTS ? 1 : 0.8;
  double curve = get_traits (source) & ALI_WKB_LINES ? LONGEST_CURVE * em / 2 : 0;

  return (AliPoint){ MAX (share * width, curve) + margin, MAX (share * GREATEST_HEIGHT * em, curve) + margin };
}

void
ali_spots_gather (AliSpots *self, AliLabelSource *source)
{
  AliWkbTraits traits = get_traits (source);

  if (traits & (ALI_WKB_POINTS | ALI_WKB_AREAS))
    gather_level (self, source);
  if (traits & ALI_WKB_LINES)
    gather_curved (self, source);
}
