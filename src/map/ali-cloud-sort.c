#include "map/ali-cloud-sort.h"

#include "base/ali-file.h"
#include "base/ali-parallel.h"

constexpr guint GRID_BITS = 11;
constexpr guint GRID_SIZE = 1 << GRID_BITS;
constexpr guint LEAF_BITS = 13;
static_assert (1 << LEAF_BITS == ALI_CLOUD_LEAF_POINTS);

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
    self->spread[i] = self->spread[i / 2] << 2 | (i & 1);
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

      ends[0][axis] = (scale > 0 ? low : high)[axis] * scale + segment->offset[axis] - margin;
      ends[1][axis] = (scale > 0 ? high : low)[axis] * scale + segment->offset[axis] + margin;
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

static void
sort_along_curve (AliCloudSorter *self, const AliCloudSegment *segment)
{
  const AliBox box = segment->bounds.box;
  const double cells = (GRID_SIZE - 1) / fmax (fmax (box.x1 - box.x0, box.y1 - box.y0), 0x1p-100);
  const double x_factor = segment->scale[0] * cells, x_shift = (segment->offset[0] - box.x0) * cells;
  const double y_factor = segment->scale[1] * cells, y_shift = (segment->offset[1] - box.y0) * cells;
  const guint32 count = self->count;
  Item *items = self->items, *spare = self->spare;
  guint32 lows[GRID_SIZE] = { 0 }, highs[GRID_SIZE] = { 0 };

  for (guint32 i = 0; i < count; i++)
    {
      double x = self->points[i].steps[0] * x_factor + x_shift, y = self->points[i].steps[1] * y_factor + y_shift;
      guint32 key =
          self->spread[x > 0 && x < GRID_SIZE ? (int) x : 0] | self->spread[y > 0 && y < GRID_SIZE ? (int) y : 0] << 1;

      items[i] = (Item){ key, i };
      lows[key % GRID_SIZE]++;
      highs[key / GRID_SIZE]++;
    }
  accumulate (lows);
  accumulate (highs);
  for (guint32 i = 0; i < count; i++)
    spare[lows[items[i].key % GRID_SIZE]++] = items[i];
  for (guint32 i = 0; i < count; i++)
    items[highs[spare[i].key / GRID_SIZE]++] = spare[i];
}

/* The area of the surface that the points lie on, be it ground or a wall. A stray height does not count for much. */
static double
estimate_area (const AliCloudPoint *points, guint32 count, const AliCloudSegment *segment, AliBox box,
               gboolean has_like_units)
{
  double width = box.x1 - box.x0, depth = box.y1 - box.y0, longest = fmax (width, depth), height;
  gint64 sum = 0, deviation = 0;

  for (guint32 i = 0; i < count; i++)
    sum += points[i].steps[ALI_CLOUD_Z];
  sum /= MAX (count, 1);
  for (guint32 i = 0; i < count; i++)
    deviation += ABS (points[i].steps[ALI_CLOUD_Z] - sum);
  height = has_like_units ? 2 * fabs ((double) deviation * segment->scale[ALI_CLOUD_Z]) / count : 0;
  return longest * fmax (fmax (fmin (width, depth), fmin (height, 4 * longest)), longest / count);
}

/* Neighbours meet in a tournament that the higher one wins. Reversing the bits of their places then lists the winner of
 * the whole, those of the halves, those of the quarters, and so on. */
static void
add_leaf (AliCloudSorter *self, guint32 first, guint32 count, const AliCloudSegment *segment, GArray *leaves)
{
  const AliCloudFile *file = ali_cloud_find_file (self->cloud, self->points[0].row);
  const gint64 upwards = segment->scale[ALI_CLOUD_Z] > 0 ? 1 : -1;
  const guint unused_bits = LEAF_BITS - g_bit_storage (MAX (count, 2) - 1);
  gint64 *ranks = (gint64 *) self->spare;
  AliCloudPoint *sorted = self->sorted + first;
  AliCloudLeaf leaf = { .first = first, .count = count };

  for (guint32 i = 0; i < count; i++)
    {
      guint32 place = self->items[first + i].place;

      ranks[i] = upwards * self->points[place].steps[ALI_CLOUD_Z] * 0x40000000 + place;
    }
  for (guint32 stride = 1; stride < count; stride *= 2)
    for (guint32 i = 0; i + stride < count; i += 2 * stride)
      {
        gint64 a = ranks[i], b = ranks[i + stride];

        ranks[i] = MAX (a, b);
        ranks[i + stride] = MIN (a, b);
      }
  for (guint32 i = 0, n = 0; n < count; i++)
    {
      guint32 slot = self->reversed[i] >> unused_bits;

      sorted[n] = self->points[ranks[slot < count ? slot : 0] & 0x3fffffff];
      n += slot < count;
    }
  leaf.bounds = measure (sorted, count, segment);
  leaf.spacing = sqrt (estimate_area (sorted, count, segment, leaf.bounds.box, !file->is_in_degrees) / count);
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
  sort_along_curve (self, segment);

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

typedef struct
{
  const AliCloudIndex *index;
  double *spacings;
} Sharing;

static double
get_area (AliBox box)
{
  return ali_box_is_empty (box) ? 0 : (box.x1 - box.x0) * (box.y1 - box.y0);
}

static void
share_in_segment (guint number, gpointer data)
{
  const Sharing *sharing = data;
  const AliCloudIndex *index = sharing->index;
  const AliCloudSegment *own = &index->segments[number];

  for (guint32 i = own->first_leaf; i < own->first_leaf + own->n_leaves; i++)
    {
      const AliCloudLeaf *leaf = &index->leaves[i];
      double count = leaf->count;

      for (const AliCloudSegment *other = index->segments; other < index->segments + index->n_segments; other++)
        if (other != own && ali_box_intersects (other->bounds.box, leaf->bounds.box))
          for (const AliCloudLeaf *near = &index->leaves[other->first_leaf], *end = near + other->n_leaves; near < end;
               near++)
            if (ali_box_intersects (near->bounds.box, leaf->bounds.box) && get_area (near->bounds.box) > 0)
              count += near->count * get_area (ali_box_intersection (near->bounds.box, leaf->bounds.box)) /
                       get_area (near->bounds.box);
      sharing->spacings[i] = leaf->spacing * sqrt (leaf->count / count);
    }
}

void
ali_cloud_index_share_spacing (AliCloudIndex *index)
{
  g_autofree double *spacings = g_new (double, index->n_leaves + 1);

  ali_parallel_for (index->n_segments, share_in_segment, &(Sharing){ index, spacings });
  for (guint32 i = 0; i < index->n_leaves; i++)
    index->leaves[i].spacing = spacings[i];
}
