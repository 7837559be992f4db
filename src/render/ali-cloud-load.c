#include "render/ali-cloud-load.h"

/* So that a selection of a few shows from afar. */
constexpr guint32 MOST_AHEAD = 32;
constexpr guint32 SELECTED = 1U << 31;
constexpr guint32 NO_POINT = G_MAXUINT32;

typedef struct
{
  const AliCloudIndex *index;
  const AliCloudSegment *segment;
  const AliBitset *shown, *selection; /* NULL for all of the segment, and for none */
  AliTransform *transform;
  AliCloudPoint points[ALI_CLOUD_LEAF_POINTS], chosen[ALI_CLOUD_LEAF_POINTS];
} Loader;

static gboolean
has_any (const AliBitset *rows, const AliCloudSegment *segment)
{
  AliBitset part = { segment->first_row + segment->n_rows, 0, rows->words };

  return rows->count > 0 && ali_bitset_next (&part, segment->first_row) < part.size;
}

/* Chooses among the first @n_read points. Returns whether they were enough. */
static gboolean
choose (Loader *self, AliCloudLoad *load, guint32 n_read)
{
  guint32 n = 0, i = 0, ahead_until = 0;

  for (; self->selection != NULL && ahead_until < n_read && n < MOST_AHEAD; ahead_until++)
    if (ali_bitset_has (self->selection, self->points[ahead_until].row))
      self->chosen[n++] = self->points[ahead_until];
  load->n_ahead = n;
  for (; i < n_read && n < load->n_ahead + load->wanted; i++)
    {
      guint32 row = self->points[i].row;

      if ((self->shown == NULL || ali_bitset_has (self->shown, row)) &&
          (i >= ahead_until || !ali_bitset_has (self->selection, row)))
        self->chosen[n++] = self->points[i];
    }
  load->count = n;
  load->n_scanned = i;
  return n == load->n_ahead + load->wanted && (self->selection == NULL || load->n_ahead == MOST_AHEAD);
}

static const AliCloudPoint *
read_leaf (Loader *self, AliCloudLoad *load)
{
  const AliCloudLeaf *leaf = &self->index->leaves[load->leaf];
  guint32 n_read;

  if (self->shown == NULL && self->selection == NULL)
    {
      load->count = load->n_scanned = ali_cloud_index_read_leaf (self->index, leaf, load->wanted, self->points);
      return self->points;
    }
  n_read = ali_cloud_index_read_leaf (self->index, leaf, 2 * (load->wanted + MOST_AHEAD), self->points);
  if (!choose (self, load, n_read) && n_read < leaf->count)
    choose (self, load, ali_cloud_index_read_leaf (self->index, leaf, leaf->count, self->points));
  return self->chosen;
}

static void
project (const Loader *self, AliCloudLoad *load, const AliCloudPoint *points)
{
  g_autofree AliPoint *places = g_new (AliPoint, load->count + 1);

  for (guint32 i = 0; i < load->count; i++)
    places[i] = (AliPoint){ points[i].steps[0] * self->segment->scale[0] + self->segment->offset[0],
                            points[i].steps[1] * self->segment->scale[1] + self->segment->offset[1] };
  ali_transform_points (self->transform, places, load->count);
  for (guint32 i = 0; i < load->count; i++)
    {
      /* A point that the map has no place for goes far out of sight. */
      gboolean is_lost = !ali_point_is_finite (places[i]);

      load->texels[i].offset[0] = is_lost ? 1e18F : (float) (places[i].x - load->origin.x);
      load->texels[i].offset[1] = is_lost ? 1e18F : (float) (places[i].y - load->origin.y);
    }
}

static void
load_leaf (Loader *self, AliCloudLoad *load)
{
  const AliCloudSegment segment = *self->segment;
  const AliXyz shift = { segment.offset[0] - load->origin.x, segment.offset[1] - load->origin.y,
                         segment.offset[2] - load->origin.z };
  const AliCloudPoint *points = read_leaf (self, load);
  const gboolean has_colors = ali_cloud_find_file (self->index->cloud, segment.first_row)->colors_at > 0;
  const guint32 count = load->count, color_mask = segment.is_black ? 0 : 0xffffff;
  AliCloudTexel *texels = load->texels;
  float *values = load->values;

  for (guint32 i = 0; i < count; i++)
    {
      texels[i] = (AliCloudTexel){ { (float) (points[i].steps[0] * segment.scale[0] + shift.x),
                                     (float) (points[i].steps[1] * segment.scale[1] + shift.y),
                                     (float) (points[i].steps[2] * segment.scale[2] + shift.z) },
                                   points[i].row };
      values[i] = has_colors ? (float) (gint32) (points[i].color & color_mask) : ALI_STYLE_NO_VALUE;
    }
  for (guint32 i = 0; self->selection != NULL && i < count; i++)
    texels[i].row |= ali_bitset_has (self->selection, points[i].row) ? SELECTED : 0;
  if (load->is_projected)
    project (self, load, points);
  if (count < load->wanted)
    load->n_scanned = self->index->leaves[load->leaf].count;
}

/* Works the style's expression out for each batch of rows that has one of the points, and for no other. */
static void
work_out_values (const AliStyle *style, const AliCloudSegment *segment, const AliCloudTexel *texels, guint32 count,
                 float *values)
{
  g_autoptr (AliExpression) expression = ali_expression_copy (style->expression);
  guint32 n_batches = segment->n_rows / ALI_BATCH_SIZE + 1;
  g_autofree guint32 *heads = g_new (guint32, n_batches), *next = g_new (guint32, count + 1);

  memset (heads, 0xff, n_batches * sizeof *heads);
  for (guint32 i = 0; i < count; i++)
    {
      guint32 *head = &heads[((texels[i].row & ~SELECTED) - segment->first_row) / ALI_BATCH_SIZE];

      next[i] = *head;
      *head = i;
    }
  for (guint32 number = 0; number < n_batches; number++)
    {
      guint32 start = number * ALI_BATCH_SIZE, first = segment->first_row + start;
      const AliBatch *batch;

      if (heads[number] == NO_POINT)
        continue;
      batch = ali_expression_evaluate (expression, first, MIN (segment->n_rows - start, ALI_BATCH_SIZE));
      for (guint32 i = heads[number]; i != NO_POINT; i = next[i])
        values[i] = ali_style_place_value (style, ali_batch_get (batch, (texels[i].row & ~SELECTED) - first));
    }
}

gpointer
ali_cloud_load (AliCloudLayer *layer, AliCloudValues kind, AliCloudLoad *loads, guint n_loads)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  const AliBitset *shown = ali_feature_layer_get_shown (features),
                  *selection = ali_feature_layer_get_selection (features);
  g_autofree Loader *self = g_new (Loader, 1);
  guint32 room = 0, count = 0;
  gboolean shows_any;
  AliCloudTexel *texels;
  float *values;

  self->index = ali_cloud_layer_get_index (layer);
  self->segment = &self->index->segments[self->index->leaves[loads[0].leaf].segment];
  self->shown = shown->count < shown->size ? shown : NULL;
  self->selection = has_any (selection, self->segment) ? selection : NULL;
  self->transform = ali_layer_get_transform (ALI_LAYER (layer));
  shows_any = has_any (shown, self->segment);
  for (guint i = 0; i < n_loads; i++)
    room += loads[i].wanted + MOST_AHEAD;
  texels = g_malloc0_n (room + 1, sizeof *texels + sizeof *values);
  values = (float *) (texels + room);
  for (AliCloudLoad *load = loads; load < loads + n_loads; load++)
    {
      load->texels = texels + count;
      load->values = values + count;
      load->n_scanned = self->index->leaves[load->leaf].count;
      if (shows_any)
        load_leaf (self, load);
      count += load->count;
    }
  if (kind == ALI_CLOUD_VALUES_STYLED)
    work_out_values (ali_feature_layer_get_style (features), self->segment, texels, count, values);
  return texels;
}
