#include "label/ali-spots.h"

/* A tile with more features than this is crowded. Each then takes some squares of a grid, which lesser ones cannot
 * have, so that the work follows the room that there is. */
constexpr guint CROWD = 40;
constexpr int GRID = 8;

constexpr guint MAX_LINES = 400;
constexpr guint MAX_TRIES = 3 * GRID * GRID;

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
  static const AliPoint sides[] = { { 1, -1 }, { -1, -1 }, { 1, 1 },  { -1, 1 },
                                    { 1, 0 },  { -1, 0 },  { 0, -1 }, { 0, 1 } };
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

/* The squares of the grid that a level stretch through @point crosses. */
static guint64
find_squares (const AliSpots *self, AliPoint point, double width)
{
  double side = (self->box.x1 - self->box.x0) / GRID;
  int first = (int) CLAMP ((point.x - width / 2 - self->box.x0) / side, 0, GRID - 1),
      last = (int) CLAMP ((point.x + width / 2 - self->box.x0) / side, 0, GRID - 1),
      row = (int) CLAMP ((point.y - self->box.y0) / side, 0, GRID - 1);

  return (((guint64) 2 << last) - ((guint64) 1 << first)) << (row * GRID);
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
    for (guint i = 0; i < seed->outline->points->len && self->claims->len < first + CROWD; i++)
      if (ali_spots_own (self, *ali_outline_point (seed->outline, i)))
        add_point (self, source, seed, *ali_outline_point (seed->outline, i));
}

static void
gather_level (AliSpots *self, AliLabelSource *source)
{
  g_autoptr (GPtrArray) seeds = g_ptr_array_new ();
  double small = 2 * (self->box.x1 - self->box.x0) / GRID;
  guint64 taken = 0;

  ali_label_source_find (source, self->box, seeds);
  g_ptr_array_sort (seeds, compare_seeds);
  for (guint i = 0, n_tries = 0; i < seeds->len && n_tries < MAX_TRIES; i++)
    {
      AliSeed *seed = seeds->pdata[i];
      AliPoint center = ali_box_center (seed->box);
      gboolean jostles = seeds->len > CROWD && ali_box_size (seed->box) < small;
      guint n_spots = self->spots->len;

      if (jostles && taken & find_squares (self, center, 0))
        continue;
      n_tries++;
      add_feature (self, source, seed);
      if (jostles && self->spots->len > n_spots)
        taken |= find_squares (self, center, g_array_index (self->spots, AliSpot, n_spots).block->width);
    }
}

static void
gather_curved (AliSpots *self, AliLabelSource *source)
{
  g_autoptr (GPtrArray) seeds = g_ptr_array_new (), lines = g_ptr_array_new ();

  ali_label_source_find (source, self->limit, seeds);
  g_ptr_array_sort (seeds, compare_seeds);
  for (guint i = 0; i < MIN (seeds->len, MAX_LINES); i++)
    if (get_kind (source, seeds->pdata[i]) == ALI_PATH_LINE)
      g_ptr_array_add (lines, seeds->pdata[i]);
  ali_spots_add_lines (self, source, lines);
}

void
ali_spots_gather (AliSpots *self, AliLabelSource *source)
{
  AliWkbTraits traits = ali_geometry_store_get_traits (ali_vector_layer_get_store (ali_label_source_get_layer (source)));

  if (traits & (ALI_WKB_POINTS | ALI_WKB_AREAS))
    gather_level (self, source);
  if (traits & ALI_WKB_LINES)
    gather_curved (self, source);
}
