#include "map/ali-cloud-sort.h"

#include "base/ali-file.h"
#include "base/ali-parallel.h"

constexpr guint GRID_BITS = 11;
constexpr guint GRID_SIZE = 1 << GRID_BITS;
constexpr guint LEAF_BITS = 13;
static_assert (1 << LEAF_BITS == ALI_CLOUD_LEAF_POINTS);

/* Two points that first differ in the n-th bit of their keys are apart at the level n. */
constexpr guint N_LEVELS = 33;
constexpr double METRES_IN_A_DEGREE = 111000;

/* A surface that passes through a cube has, on average, two thirds of the area of its side there. */
constexpr double FILL_OF_A_CUBE = 2.0 / 3;

/* A point's cell along a Z-shaped curve, and where the point is among those added. */
typedef struct
{
  guint32 key, place;
} Item;

struct _AliCloudSorter
{
  AliCloud *cloud;
  guint32 count, capacity;
  guint32 brightest;
  AliCloudPoint *points, *sorted;
  guint32 *low_colors;                   /* the low bytes, which are all that many surveys fill */
  double (*unrounded)[ALI_CLOUD_N_AXES]; /* for a file that does not store whole steps */
  Item *items, *spare;
  double cube_size;
  guint32 spread[GRID_SIZE];
  guint16 reversed[ALI_CLOUD_LEAF_POINTS];
};

AliCloudSorter *
ali_cloud_sorter_new (AliCloud *cloud, guint32 capacity)
{
  AliCloudSorter *self = g_new0 (AliCloudSorter, 1);

  self->cloud = cloud;
  self->capacity = capacity;
  self->points = g_new (AliCloudPoint, capacity + 1);
  self->sorted = g_new (AliCloudPoint, capacity + 1);
  self->low_colors = g_new (guint32, capacity + 1);
  self->items = g_new (Item, capacity + 1);
  self->spare = g_new (Item, capacity + 1);
  for (guint i = 1; i < GRID_SIZE; i++)
    self->spread[i] = self->spread[i / 2] << 3 | (i & 1);
  for (guint i = 1; i < ALI_CLOUD_LEAF_POINTS; i++)
    self->reversed[i] = self->reversed[i / 2] >> 1 | (i & 1) << (LEAF_BITS - 1);
  return self;
}

void
ali_cloud_sorter_free (AliCloudSorter *self)
{
  g_free (self->points);
  g_free (self->sorted);
  g_free (self->low_colors);
  g_free (self->unrounded);
  g_free (self->items);
  g_free (self->spare);
  g_free (self);
}

static gboolean
stores_steps (const AliCloudFile *file)
{
  return file->fields[ALI_CLOUD_X].storage == ALI_STORAGE_SIGNED;
}

void
ali_cloud_sorter_add (AliCloudSorter *self, const guint8 *records, guint32 first, guint32 count, guint32 stride)
{
  const AliCloudFile *file = ali_cloud_find_file (self->cloud, first);
  const gsize record_size = file->record_size, colors_at = file->colors_at;
  const gboolean has_steps = stores_steps (file);
  guint32 n = self->count, brightest = self->brightest;

  if (!has_steps && self->unrounded == NULL)
    self->unrounded = g_malloc_n (self->capacity + 1, sizeof *self->unrounded);
  for (guint32 i = 0; i < count && n < self->capacity; i += stride, n++)
    {
      const guint8 *record = records + i * record_size;
      AliCloudPoint *point = &self->points[n];
      guint16 color[3] = { 0 };

      if (has_steps)
        memcpy (point->steps, record, sizeof point->steps);
      else
        memcpy (self->unrounded[n], record, sizeof *self->unrounded);
      if (colors_at > 0)
        memcpy (color, record + colors_at, sizeof color);
      point->row = first + i;
      point->color = (color[0] & 0xff00U) << 8 | (color[1] & 0xff00U) | color[2] >> 8;
      self->low_colors[n] = (color[0] & 0xffU) << 16 | (color[1] & 0xffU) << 8 | (color[2] & 0xffU);
      brightest = MAX (brightest, (guint32) MAX (color[0], MAX (color[1], color[2])));
    }
  self->count = n;
  self->brightest = brightest;
}

static void
round_to_steps (AliCloudSorter *self, AliCloudSegment *segment)
{
  for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
    {
      double low = INFINITY, high = -INFINITY;

      for (guint32 i = 0; i < self->count; i++)
        {
          low = MIN (low, self->unrounded[i][axis]);
          high = MAX (high, self->unrounded[i][axis]);
        }
      segment->offset[axis] = low;
      segment->scale[axis] = fmax (high / 0x1p30 - low / 0x1p30, 0x1p-100);
      for (guint32 i = 0; i < self->count; i++)
        self->points[i].steps[axis] =
            (gint32) fmax (0, fmin (round ((self->unrounded[i][axis] - low) / segment->scale[axis]), 0x1p30));
    }
}

static AliCloudBounds
measure (const AliCloudPoint *points, guint32 count, const AliCloudSegment *segment)
{
  gint32 low[] = { G_MAXINT32, G_MAXINT32, G_MAXINT32 }, high[] = { G_MININT32, G_MININT32, G_MININT32 };
  double ends[2][ALI_CLOUD_N_AXES];

  for (guint32 i = 0; i < count; i++)
    {
#pragma GCC unroll 3
      for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
        {
          low[axis] = MIN (low[axis], points[i].steps[axis]);
          high[axis] = MAX (high[axis], points[i].steps[axis]);
        }
    }
  for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
    {
      double scale = segment->scale[axis], margin = segment->is_rounded ? scale : 0;
      AliScaling scaling = ali_scaling_new (scale, segment->offset[axis]);

      ends[0][axis] = ali_scaling_apply (scaling, (scale > 0 ? low : high)[axis]) - margin;
      ends[1][axis] = ali_scaling_apply (scaling, (scale > 0 ? high : low)[axis]) + margin;
    }
  return (AliCloudBounds){ { ends[0][0], ends[0][1], ends[1][0], ends[1][1] }, ends[0][2], ends[1][2] };
}

/* Turns counts into the place where each digit starts. */
static void
accumulate (guint32 counts[GRID_SIZE])
{
  for (guint32 i = 0, sum = 0; i < GRID_SIZE; i++)
    {
      sum += counts[i];
      counts[i] = sum - counts[i];
    }
}

/* The cubes are as wide as the segment needs. Heights start over after a thousand of them, which only mixes points that
 * are far apart. */
static void
sort_along_curve (AliCloudSorter *self, const AliCloudSegment *segment, gboolean is_in_degrees)
{
  const AliBox box = segment->bounds.box;
  const double cubes = (GRID_SIZE - 1) / fmax (ali_box_size (box), 0x1p-100);
  const double z_cubes = fmin (is_in_degrees ? cubes / METRES_IN_A_DEGREE : cubes,
                               0x1p30 / fmax (segment->bounds.z1 - segment->bounds.z0, 0x1p-100));
  const double factors[] = { segment->scale[0] * cubes, segment->scale[1] * cubes, segment->scale[2] * z_cubes };
  const double shifts[] = { (segment->offset[0] - box.x0) * cubes, (segment->offset[1] - box.y0) * cubes,
                            (segment->offset[2] - segment->bounds.z0) * z_cubes };
  const guint32 count = self->count;
  Item *items = self->items, *spare = self->spare;
  guint32 starts[3][GRID_SIZE] = { 0 };

  self->cube_size = 1 / cubes;
  for (guint32 i = 0; i < count; i++)
    {
      guint32 key = 0;

#pragma GCC unroll 3
      for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
        {
          double place = self->points[i].steps[axis] * factors[axis] + shifts[axis];

          key |= self->spread[(fabs (place) < 0x1p31 ? (guint) (int) place : 0) % GRID_SIZE] << axis;
        }
      spare[i] = (Item){ key, i };
      starts[0][key % GRID_SIZE]++;
      starts[1][key / GRID_SIZE % GRID_SIZE]++;
      starts[2][key / GRID_SIZE / GRID_SIZE]++;
    }
  for (guint digit = 0; digit < G_N_ELEMENTS (starts); digit++)
    {
      const Item *from = digit == 1 ? items : spare;
      Item *to = digit == 1 ? spare : items;

      accumulate (starts[digit]);
      for (guint32 i = 0; i < count; i++)
        to[starts[digit][from[i].key >> digit * GRID_BITS & (GRID_SIZE - 1)]++] = from[i];
    }
}

/* Neighbours along the curve meet in a tournament that the higher one wins, the nearest first. A point's level is that
 * at which it loses. The one that never does gets the last. */
static void
hold_tournament (const AliCloudSorter *self, const Item *items, guint32 count, gint64 upwards, guint8 *levels)
{
  gint64 winners[N_LEVELS + 2] = { 0 }; /* a height above a place in the leaf */
  guint gaps[N_LEVELS + 2] = { N_LEVELS }, depth = 0;

  for (guint32 i = 0; i < count; i++)
    {
      gint64 winner = upwards * self->points[items[i].place].steps[ALI_CLOUD_Z] * ALI_CLOUD_LEAF_POINTS + i;
      guint32 difference = i + 1 < count ? items[i].key ^ items[i + 1].key : G_MAXUINT32;
      guint gap = 63 - __builtin_clzll (2ULL * difference + 1);

      for (; gaps[depth] <= gap; depth--)
        {
          levels[MIN (winner, winners[depth]) & (ALI_CLOUD_LEAF_POINTS - 1)] = gaps[depth];
          winner = MAX (winner, winners[depth]);
        }
      winners[++depth] = winner;
      gaps[depth] = gap;
    }
  levels[winners[1] & (ALI_CLOUD_LEAF_POINTS - 1)] = N_LEVELS;
}

/* By counting cubes that hold several points each. @starts has the number of points above each level. */
static double
estimate_surface (const AliCloudSorter *self, const guint32 *starts, guint32 count)
{
  guint level = 0;

  while (level + 3 < N_LEVELS && starts[level] > MAX (count / 3, 1))
    level += 3;
  return FILL_OF_A_CUBE * starts[level] * pow (ldexp (self->cube_size, (int) level / 3), 2);
}

/* The points go in by level, and within a level with the bits of their places reversed, which spreads them evenly. */
static void
add_leaf (AliCloudSorter *self, guint32 first, guint32 count, const AliCloudSegment *segment, GArray *leaves)
{
  const guint unused_bits = LEAF_BITS - g_bit_storage (MAX (count, 2) - 1);
  const Item *items = self->items + first;
  AliCloudPoint *sorted = self->sorted + first;
  AliCloudLeaf leaf = { .first = first, .count = count };
  guint32 starts[N_LEVELS + 1] = { 0 };
  guint8 levels[ALI_CLOUD_LEAF_POINTS] = { 0 };
  double width, depth;

  hold_tournament (self, items, count, segment->scale[ALI_CLOUD_Z] > 0 ? 1 : -1, levels);
  for (guint32 i = 0; i < count; i++)
    starts[levels[i]]++;
  for (guint32 level = N_LEVELS + 1, sum = 0; level-- > 0;)
    {
      sum += starts[level];
      starts[level] = sum - starts[level];
    }
  leaf.surface_spacing = sqrt (estimate_surface (self, starts, count) / count);
  for (guint32 i = 0; i < ALI_CLOUD_LEAF_POINTS >> unused_bits; i++)
    {
      guint32 slot = self->reversed[i] >> unused_bits;

      if (slot < count)
        sorted[starts[levels[slot]]++] = self->points[items[slot].place];
    }
  leaf.bounds = measure (sorted, count, segment);
  width = leaf.bounds.box.x1 - leaf.bounds.box.x0;
  depth = leaf.bounds.box.y1 - leaf.bounds.box.y0;
  leaf.spacing = fmax (sqrt (width * depth / count), fmax (width, depth) / count);
  g_array_append_val (leaves, leaf);
}

/* Where the curve crosses the middle of the smallest cell that holds all these items. */
static guint32
find_split (const Item *items, guint32 count)
{
  guint32 difference = items[0].key ^ items[count - 1].key, low = 0, high = count - 1;

  if (difference == 0)
    return count / 2;
  while (low < high)
    if (items[(low + high) / 2].key >> (g_bit_storage (difference) - 1) & 1)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

const AliCloudPoint *
ali_cloud_sorter_finish (AliCloudSorter *self, AliCloudSegment *segment, GArray *leaves, guint32 *n_points)
{
  const AliCloudFile *file = ali_cloud_find_file (self->cloud, segment->first_row);
  guint32 ends[64] = { self->count }, depth = self->count > 0;

  for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
    {
      segment->scale[axis] = file->fields[axis].scale;
      segment->offset[axis] = file->fields[axis].offset;
    }
  segment->is_rounded = !stores_steps (file);
  if (segment->is_rounded)
    round_to_steps (self, segment);
  segment->brightest = self->brightest;
  for (guint32 i = 0; self->brightest <= G_MAXUINT8 && i < self->count; i++)
    self->points[i].color = self->low_colors[i];
  segment->bounds = self->count > 0 ? measure (self->points, self->count, segment) : ALI_CLOUD_BOUNDS_EMPTY;
  sort_along_curve (self, segment, file->is_in_degrees);

  for (guint32 first = 0; depth > 0;)
    if (ends[depth - 1] - first > ALI_CLOUD_LEAF_POINTS)
      {
        ends[depth] = first + find_split (self->items + first, ends[depth - 1] - first);
        depth++;
      }
    else
      {
        add_leaf (self, first, ends[depth - 1] - first, segment, leaves);
        first = ends[--depth];
      }
  *n_points = self->count;
  self->count = self->brightest = 0;
  return self->sorted;
}

static double
get_area (AliBox box)
{
  return ali_box_is_empty (box) ? 0 : (box.x1 - box.x0) * (box.y1 - box.y0);
}

/* About how many points the other leaves of @segment have in the box of @leaf. */
static double
count_beside (const AliCloudIndex *index, const AliCloudSegment *segment, const AliCloudLeaf *leaf)
{
  const AliBox box = leaf->bounds.box;
  double count = 0;

  for (const AliCloudLeaf *near = &index->leaves[segment->first_leaf], *end = near + segment->n_leaves; near < end;
       near++)
    if (near != leaf && ali_box_intersects (near->bounds.box, box) && get_area (near->bounds.box) > 0)
      count += near->count * get_area (ali_box_intersection (near->bounds.box, box)) / get_area (near->bounds.box);
  return count;
}

static void
share_in_segment (guint number, gpointer data)
{
  const AliCloudIndex *index = data;
  const AliCloudSegment *own = &index->segments[number];

  for (AliCloudLeaf *leaf = &index->leaves[own->first_leaf], *end = leaf + own->n_leaves; leaf < end; leaf++)
    {
      double own_count = leaf->count + count_beside (index, own, leaf), count = own_count;

      for (const AliCloudSegment *other = index->segments; other < index->segments + index->n_segments; other++)
        if (other != own && ali_box_intersects (other->bounds.box, leaf->bounds.box))
          count += count_beside (index, other, leaf);
      leaf->spacing *= sqrt (leaf->count / count);
      leaf->surface_spacing *= sqrt (own_count / count);
    }
}

void
ali_cloud_index_share_spacing (AliCloudIndex *index)
{
  ali_parallel_for (index->n_segments, share_in_segment, index);
}
