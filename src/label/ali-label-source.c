#include "label/ali-label-source.h"

#include "map/ali-symbolizer.h"

constexpr glong MAX_CHARACTERS = 120;
constexpr guint FEW_POINTS = 100;
constexpr guint MAX_SPARE_OUTLINES = 4096;

/* In pixels. */
constexpr double DETAIL = 1.0;
constexpr double MAX_FIT_ERROR = 0.5;

/* In ems. Where features are denser than one to a square of this side, only the best of them are looked at. */
constexpr double CROWDED = 2.2;

/* In a tilted view, what is this many times as far as the target gets no label. */
constexpr double FARTHEST = 4;

/* So many chunks in a row share a box, which spares a search most of them. */
constexpr guint BUNCH = 32;

/* What ranks a row, at any zoom. */
typedef struct
{
  float priority;
  float size;        /* in the layer's units, and negative if it has no geometry or no text */
  gboolean has_text; /* for certain */
} Rating;

typedef struct
{
  gboolean is_fitted;
  guint32 revision;
  AliFit fit;
  Rating *ratings; /* by member, or NULL until they are needed */
  float largest;   /* size, or infinite if that is unknown */

  AliBox box;   /* on the plane */
  double scale; /* at most so many pixels to one of the layer's units; infinite if that is unknown */
  GArray *seeds;
} Chunk;

struct _AliLabelSource
{
  AliMap *map;
  AliVectorLayer *layer;
  AliChange pending;
  AliLabeling labeling;
  AliExpression *text, *priority; /* NULL if they do not suit the fields */
  AliTypesetter *typesetter;
  GArray *chunks;
  GArray *bunches;     /* AliBox, on the plane */
  GStringChunk *texts; /* of the seeds */
  GPtrArray *outlines; /* likewise, and then spare ones from former planes */
  guint n_outlines;
  GPtrArray *arrays; /* that seeds have */
  AliCamera camera;
  AliSizing sizing;
  double smallest; /* feature that gets a label, in pixels, unless it is a point */
};

static void
clear_chunk (gpointer data)
{
  Chunk *chunk = data;

  g_free (chunk->ratings);
  g_clear_pointer (&chunk->seeds, g_array_unref);
}

AliLabelSource *
ali_label_source_new (AliMap *map, AliVectorLayer *layer)
{
  AliLabelSource *self = g_new0 (AliLabelSource, 1);

  *self = (AliLabelSource){ map, g_object_ref (layer), ALI_CHANGE_EVERYWHERE (ALI_CHANGED_ROWS) };
  self->chunks = g_array_new (FALSE, TRUE, sizeof (Chunk));
  g_array_set_clear_func (self->chunks, clear_chunk);
  self->arrays = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->texts = g_string_chunk_new (4096);
  self->outlines = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_outline_free);
  self->bunches = g_array_new (FALSE, FALSE, sizeof (AliBox));
  return self;
}

void
ali_label_source_free (AliLabelSource *self)
{
  g_array_unref (self->chunks);
  g_array_unref (self->bunches);
  g_ptr_array_unref (self->outlines);
  g_ptr_array_unref (self->arrays);
  g_string_chunk_free (self->texts);
  g_clear_pointer (&self->text, ali_expression_free);
  g_clear_pointer (&self->priority, ali_expression_free);
  g_clear_pointer (&self->typesetter, ali_typesetter_free);
  ali_labeling_clear (&self->labeling);
  g_object_unref (self->layer);
  g_free (self);
}

const AliLabeling *
ali_label_source_get_labeling (const AliLabelSource *self)
{
  return &self->labeling;
}

gboolean
ali_label_source_follow (AliLabelSource *self, const AliChange *change)
{
  constexpr AliChanged DATA = ALI_CHANGED_CELLS | ALI_CHANGED_GEOMETRY | ALI_CHANGED_ROWS;

  self->pending.what |= change->what;
  if (change->what & DATA)
    self->pending = ali_change_merge (self->pending, *change);
  return (change->what & ~(ALI_CHANGED_STATUS | ALI_CHANGED_SELECTION)) != 0;
}

/* Returns whether any row may have another value now. */
static gboolean
renew_expression (AliLabelSource *self, AliExpression **expression, const char *text)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));

  if (*expression == NULL && text == NULL)
    return FALSE;
  if (*expression != NULL && g_strcmp0 (ali_expression_get_text (*expression), text) == 0 &&
      (!(self->pending.what & ALI_CHANGED_FIELDS) || ali_expression_fits (*expression, table)))
    return self->pending.first_row < self->pending.end_row && ali_expression_refresh (*expression);
  g_clear_pointer (expression, ali_expression_free);
  *expression = text != NULL ? ali_expression_new (text, table, NULL) : NULL;
  return TRUE;
}

static void
renew_settings (AliLabelSource *self)
{
  const AliLabeling *wanted = ali_vector_layer_get_labeling (self->layer);
  AliFamily family = ali_vector_layer_get_family (self->layer);

  if (self->typesetter == NULL || wanted->size != self->labeling.size ||
      g_strcmp0 (wanted->font, self->labeling.font) != 0)
    {
      g_clear_pointer (&self->typesetter, ali_typesetter_free);
      self->typesetter = ali_typesetter_new (wanted->font, wanted->size);
    }
  ali_typesetter_trim (self->typesetter);
  ali_settings_copy (ali_labeling_schema, &self->labeling, wanted);
  if (renew_expression (self, &self->text, wanted->text))
    self->pending.area = ALI_BOX_EVERYWHERE;
  if (renew_expression (self, &self->priority, wanted->priority))
    self->pending.area = ALI_BOX_EVERYWHERE;
  if (family == ALI_FAMILY_AREAS)
    self->smallest = wanted->areas == ALI_LABEL_AREAS_ALL ? 0 : wanted->size;
  else
    self->smallest = family == ALI_FAMILY_LINES ? DETAIL : 0;
}

static double
get_unit (const AliLabelSource *self)
{
  return self->camera.pixel_size * self->camera.scale_factor;
}

static AliBox
scale_box (AliBox box, double x_factor, double y_factor)
{
  if (ali_box_is_empty (box))
    return box;
  return ali_box_from_corners ((AliPoint){ box.x0 * x_factor, box.y0 * y_factor },
                               (AliPoint){ box.x1 * x_factor, box.y1 * y_factor });
}

/* From the map to the plane. @unit gets the size of a pixel where the box is nearest. */
static AliBox
place_box (const AliLabelSource *self, AliBox box, AliHeights heights, double *unit)
{
  const AliCamera *camera = &self->camera;
  AliSight sight;

  *unit = get_unit (self);
  if (!ali_camera_is_tilted (camera))
    return scale_box (box, 1 / *unit, -1 / *unit);
  if (ali_heights_is_empty (heights))
    heights = ali_terrain_get_heights (ali_map_get_terrain (self->map), box);
  heights.high += self->sizing.gauges[ALI_AMOUNT_HEIGHT].greatest;
  if (!ali_camera_sees_box (camera, box, heights, (AliBox){ 0, 0, camera->width, camera->height }, &sight) ||
      sight.pixel_size > FARTHEST * camera->pixel_size)
    return ALI_BOX_EMPTY;
  *unit = sight.pixel_size * camera->scale_factor;
  return scale_box (sight.pixels, 1.0 / camera->scale_factor, 1.0 / camera->scale_factor);
}

static void
forget_seeds (AliLabelSource *self)
{
  for (guint i = 0; i < self->chunks->len; i++)
    g_clear_pointer (&g_array_index (self->chunks, Chunk, i).seeds, g_array_unref);
  g_ptr_array_set_size (self->arrays, 0);
  g_string_chunk_clear (self->texts);
  /* Only small outlines are worth keeping. */
  for (guint i = self->outlines->len; i-- > 0;)
    if (i >= MAX_SPARE_OUTLINES || ((AliOutline *) self->outlines->pdata[i])->points->len > FEW_POINTS)
      g_ptr_array_remove_index_fast (self->outlines, i);
  self->n_outlines = 0;
}

/* Going through all rows in their own order is ten times as quick as going by chunks, and spares most chunks a rating
 * while their features are too small for labels. */
static void
measure_chunks (AliLabelSource *self, const AliIndex *index)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (self->layer);

  for (guint i = 0; i < self->chunks->len; i++)
    g_array_index (self->chunks, Chunk, i).largest = 0;
  for (guint32 row = 0; index->homes != NULL && row < index->homes->len; row++)
    if (g_array_index (index->homes, guint32, row) > 0)
      {
        Chunk *chunk = &g_array_index (self->chunks, Chunk, g_array_index (index->homes, guint32, row) - 1);
        float size = (float) ali_box_size (ali_geometry_store_get_box (store, row));

        chunk->largest = MAX (chunk->largest, size);
      }
}

/* The most that a box grows by. */
static double
get_growth (const AliAffine *affine)
{
  return fmax (fabs (affine->x_axis.x) + fabs (affine->y_axis.x), fabs (affine->x_axis.y) + fabs (affine->y_axis.y));
}

void
ali_label_source_restart (AliLabelSource *self, const AliCamera *camera)
{
  AliLayer *layer = ALI_LAYER (self->layer);
  const AliIndex *index = ali_feature_layer_get_index (ALI_FEATURE_LAYER (layer));
  AliHeights heights = ali_layer_get_heights (layer);

  self->camera = *camera;
  self->sizing = ali_vector_layer_get_sizing (self->layer, camera);
  forget_seeds (self);
  if (self->pending.what & ALI_CHANGED_ROWS)
    g_array_set_size (self->chunks, 0);
  g_array_set_size (self->chunks, index->n_chunks);
  renew_settings (self);
  g_array_set_size (self->bunches, (index->n_chunks + BUNCH - 1) / BUNCH);
  for (guint i = 0; i < self->chunks->len; i++)
    {
      Chunk *chunk = &g_array_index (self->chunks, Chunk, i);
      gboolean is_touched =
          chunk->revision != index->chunks[i].revision || ali_box_intersects (index->chunks[i].box, self->pending.area);
      AliBox *bunch = &g_array_index (self->bunches, AliBox, i / BUNCH);
      double unit;

      if (chunk->revision != index->chunks[i].revision || !chunk->is_fitted)
        chunk->largest = INFINITY;
      if (is_touched)
        g_clear_pointer (&chunk->ratings, g_free);
      if (is_touched || !chunk->is_fitted || self->pending.what & ALI_CHANGED_PROJECTION)
        chunk->fit = ali_transform_fit (ali_layer_get_transform (layer), index->chunks[i].box);
      chunk->is_fitted = TRUE;
      chunk->revision = index->chunks[i].revision;
      chunk->box = place_box (self, chunk->fit.bounds, heights, &unit);
      *bunch = i % BUNCH > 0 ? ali_box_union (*bunch, chunk->box) : chunk->box;
      chunk->scale = isinf (chunk->fit.bounds.x0)
                         ? INFINITY
                         : (chunk->fit.error > unit ? 1.5 : 1) * get_growth (&chunk->fit.affine) / unit;
    }
  if (self->pending.what & ALI_CHANGED_ROWS && self->smallest > 0)
    measure_chunks (self, index);
  self->pending = ALI_CHANGE_NONE;
}

static AliValue
evaluate (AliExpression *expression, guint32 row)
{
  return expression != NULL ? ali_batch_get (ali_expression_evaluate (expression, row, 1), 0) : ALI_NULL;
}

static void
rate_rows (AliLabelSource *self, Chunk *chunk, const guint32 *rows, guint32 n_rows)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (self->layer);

  chunk->ratings = g_new0 (Rating, n_rows);
  for (guint32 i = 0; i < n_rows; i++)
    chunk->ratings[i].size = (float) ali_box_size (ali_geometry_store_get_box (store, rows[i]));
  for (guint32 i = 0; self->priority != NULL && i < n_rows; i++)
    {
      AliValue value = evaluate (self->priority, rows[i]);

      if (ali_value_type_is_numeric (value.type))
        chunk->ratings[i].priority = (float) CLAMP (ali_value_to_real (value), -G_MAXFLOAT, G_MAXFLOAT);
    }
}

static gboolean
has_text (AliLabelSource *self, guint32 row)
{
  AliValue value = evaluate (self->text, row);

  return value.type != ALI_VALUE_NULL &&
         (value.type != ALI_VALUE_TEXT || value.as.text[strspn (value.as.text, " \t\r\n")] != '\0');
}

/* The best of the members from @first to before @end that can be labelled, or @end. */
static guint32
choose_member (AliLabelSource *self, Chunk *chunk, const guint32 *rows, guint32 first, guint32 end)
{
  const AliBitset *shown = ali_feature_layer_get_shown ((AliFeatureLayer *) self->layer);
  double smallest = self->smallest > 0 ? self->smallest / chunk->scale : 0;
  Rating *ratings = chunk->ratings;

  for (;;)
    {
      guint32 best = end;

      for (guint32 i = first; i < end; i++)
        if (ratings[i].size >= smallest &&
            (best == end || ratings[i].priority > ratings[best].priority ||
             (ratings[i].priority == ratings[best].priority && ratings[i].size > ratings[best].size)) &&
            ali_bitset_has (shown, rows[i]))
          best = i;
      if (best == end || ratings[best].has_text)
        return best;
      ratings[best].has_text = has_text (self, rows[best]);
      if (ratings[best].has_text)
        return best;
      ratings[best].size = -1;
    }
}

/* Drops the points that are nearer than @gap to the one before, but not the ends of a path. */
static void
thin_out (AliOutline *outline, double gap)
{
  AliPoint *points = (AliPoint *) outline->points->data;
  guint n_kept = 0;

  for (guint i = 0; i < outline->paths->len; i++)
    {
      AliPath *path = &g_array_index (outline->paths, AliPath, i);
      guint first = n_kept, end = path->first + path->count;

      for (guint j = path->first; j < end; j++)
        if (n_kept == first || j + 1 == end || fabs (points[j].x - points[n_kept - 1].x) >= gap ||
            fabs (points[j].y - points[n_kept - 1].y) >= gap)
          points[n_kept++] = points[j];
      *path = (AliPath){ path->kind, first, n_kept - first };
    }
  g_array_set_size (outline->points, n_kept);
}

/* The label of a raised polygon is on its roof. */
static void
lift_to_roof (AliLabelSource *self, guint32 row, const AliOutline *outline, GArray *heights)
{
  double lift = ali_sizing_get (&self->sizing, ALI_AMOUNT_HEIGHT, row), base = NAN;
  AliBox box = ALI_BOX_EMPTY;

  if (!(lift > 0) || outline->paths->len == 0 || !ali_path_is_ring (ali_outline_path (outline, 0)))
    return;
  for (guint i = 0; i < heights->len; i++)
    {
      ali_box_add (&box, *ali_outline_point (outline, i));
      base = fmax (base, g_array_index (heights, double, i));
    }
  if (isnan (base))
    base = ali_terrain_get_height (ali_map_get_terrain (self->map), ali_box_center (box));
  for (guint i = 0; i < heights->len; i++)
    g_array_index (heights, double, i) = base + lift;
}

static void
trace_tilted (AliLabelSource *self, guint32 row, AliOutline *outline)
{
  g_autoptr (GArray) heights = g_array_new (FALSE, FALSE, sizeof (double));
  double factor = 1.0 / self->camera.scale_factor;

  ali_vector_layer_get_relief (self->layer, row, outline, heights);
  lift_to_roof (self, row, outline, heights);
  ali_terrain_project (ali_map_get_terrain (self->map), &self->camera, outline, heights);
  ali_outline_apply (outline, &(AliAffine){ .x_axis = { factor, 0 }, .y_axis = { 0, factor } });
}

static void
trace_flat (AliLabelSource *self, guint32 row, AliOutline *outline)
{
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (self->layer));
  AliBox view = ali_camera_get_extent (&self->camera);
  double unit = get_unit (self);

  ali_feature_layer_get_outline (ALI_FEATURE_LAYER (self->layer), row, outline);
  /* PROJ is spared the detail that would be dropped anyway. */
  if (transform != NULL && outline->points->len > FEW_POINTS)
    {
      AliBox box = ali_feature_layer_get_box (ALI_FEATURE_LAYER (self->layer), row);
      double pixels = ali_box_size (ali_transform_box (transform, box)) / unit;

      if (pixels > 0)
        thin_out (outline, DETAIL * ali_box_size (box) / pixels / 2);
    }
  ali_transform_trace (transform, outline, DETAIL * unit / 2, ali_box_grow (view, ali_box_size (view)));
  ali_outline_apply (outline, &(AliAffine){ .x_axis = { 1 / unit, 0 }, .y_axis = { 0, -1 / unit } });
}

const AliOutline *
ali_label_source_get_outline (AliLabelSource *self, AliSeed *seed)
{
  if (seed->outline == NULL)
    {
      if (self->n_outlines == self->outlines->len)
        g_ptr_array_add (self->outlines, ali_outline_new ());
      seed->outline = self->outlines->pdata[self->n_outlines++];
      (ali_camera_is_tilted (&self->camera) ? trace_tilted : trace_flat) (self, seed->row, seed->outline);
      thin_out (seed->outline, DETAIL);
    }
  return seed->outline;
}

/* From the layer's CRS to the plane. */
static AliBox
measure_seed (AliLabelSource *self, const Chunk *chunk, AliSeed *seed)
{
  AliBox box = seed->box;
  const AliOutline *outline;
  double unit;

  if (!ali_camera_is_tilted (&self->camera) && chunk->fit.error <= MAX_FIT_ERROR * get_unit (self))
    return place_box (self, ali_affine_apply_box (&chunk->fit.affine, box), ALI_HEIGHTS_EMPTY, &unit);
  if (ali_camera_is_tilted (&self->camera) &&
      ali_box_is_empty (place_box (self,
                                   ali_transform_fit (ali_layer_get_transform (ALI_LAYER (self->layer)), box).bounds,
                                   ali_layer_get_heights ((AliLayer *) self->layer), &unit)))
    return ALI_BOX_EMPTY;
  outline = ali_label_source_get_outline (self, seed);
  box = ALI_BOX_EMPTY;
  for (guint i = 0; i < outline->points->len; i++)
    ali_box_add (&box, *ali_outline_point (outline, i));
  return box;
}

/* Members follow a Hilbert curve, so each run of them is a patch of the map. The denser they are, the less it
 * matters that one is missed, so the patches grow. */
static void
sow (AliLabelSource *self, guint number)
{
  const AliIndex *index = ali_feature_layer_get_index (ALI_FEATURE_LAYER (self->layer));
  const guint32 *rows = index->rows + index->chunks[number].first;
  Chunk *chunk = &g_array_index (self->chunks, Chunk, number);
  double side = CROWDED * self->labeling.size;
  double patches = ((chunk->box.x1 - chunk->box.x0) / side + 1) * ((chunk->box.y1 - chunk->box.y0) / side + 1);
  guint32 count = index->chunks[number].count, run = (guint32) pow (fmax (count / patches, 1), 1.25);
  const AliGeometryStore *store = ali_vector_layer_get_store (self->layer);
  guint n_seeds = 0, n_kept = 0;
  AliSeed *seeds;

  chunk->seeds = g_array_new (FALSE, FALSE, sizeof (AliSeed));
  if (self->text == NULL || chunk->largest * chunk->scale < self->smallest)
    return;
  if (chunk->ratings == NULL)
    rate_rows (self, chunk, rows, count);
  g_array_set_size (chunk->seeds, (count + run - 1) / run);
  seeds = (AliSeed *) chunk->seeds->data;
  for (guint32 first = 0; first < count; first += run)
    {
      guint32 end = MIN (first + run, count), best = choose_member (self, chunk, rows, first, end);

      if (best < end)
        seeds[n_seeds++] = (AliSeed){ rows[best], chunk->ratings[best].priority };
    }
  /* In a loop of their own, these reads miss the cache all at once. */
  for (guint i = 0; i < n_seeds; i++)
    seeds[i].box = ali_geometry_store_get_box (store, seeds[i].row);
  for (guint i = 0; i < n_seeds; i++)
    {
      seeds[i].box = measure_seed (self, chunk, &seeds[i]);
      if (ali_box_size (seeds[i].box) >= self->smallest)
        seeds[n_kept++] = seeds[i];
    }
  g_array_set_size (chunk->seeds, n_kept);
}

void
ali_label_source_find (AliLabelSource *self, AliBox box, GPtrArray *seeds)
{
  for (guint i = 0; i < self->chunks->len; i++)
    {
      const Chunk *chunk = &g_array_index (self->chunks, Chunk, i);

      if (i % BUNCH == 0 && !ali_box_intersects (g_array_index (self->bunches, AliBox, i / BUNCH), box))
        i += BUNCH - 1;
      if (!ali_box_intersects (chunk->box, box))
        continue;
      if (chunk->seeds == NULL)
        sow (self, i);
      for (guint j = 0; j < chunk->seeds->len; j++)
        if (ali_box_intersects (g_array_index (chunk->seeds, AliSeed, j).box, box))
          g_ptr_array_add (seeds, &g_array_index (chunk->seeds, AliSeed, j));
    }
}

static const char *
get_text (AliLabelSource *self, AliSeed *seed)
{
  AliValue value;
  g_autofree char *made = NULL;

  if (seed->text != NULL)
    return seed->text;
  value = evaluate (self->text, seed->row);
  if (value.type != ALI_VALUE_TEXT || !g_utf8_validate (value.as.text, -1, NULL))
    value.as.text = made =
        value.type == ALI_VALUE_TEXT ? g_utf8_make_valid (value.as.text, -1) : ali_value_to_string (value);
  if (g_utf8_strlen (value.as.text, 4 * (MAX_CHARACTERS + 1)) > MAX_CHARACTERS)
    {
      g_autofree char *start = g_utf8_substring (value.as.text, 0, MAX_CHARACTERS);

      g_free (made);
      value.as.text = made = g_strconcat (start, "…", NULL);
    }
  seed->text = g_strstrip (g_string_chunk_insert (self->texts, value.as.text));
  for (char *c = seed->text; *c != '\0'; c++)
    if (g_ascii_iscntrl (*c) && *c != '\n')
      *c = ' ';
  return seed->text;
}

const AliTextBlock *
ali_label_source_set_text (AliLabelSource *self, AliSeed *seed, guint n_lines)
{
  return ali_typesetter_set (self->typesetter, get_text (self, seed), n_lines);
}

guint
ali_label_source_count_lines (AliLabelSource *self, AliSeed *seed)
{
  double length = 0;

  for (const char *c = get_text (self, seed); *c != '\0'; c = g_utf8_next_char (c))
    length += *c & 0x80 && g_unichar_iswide (g_utf8_get_char (c)) ? 2 : 1;
  return self->labeling.wrap >= 1 ? (guint) CLAMP (ceil (length / self->labeling.wrap), 1, ALI_TEXT_MAX_LINES) : 1;
}

double
ali_label_source_get_clearance (AliLabelSource *self, const AliSeed *seed, gboolean is_line)
{
  double size = ali_sizing_get (&self->sizing, is_line ? ALI_AMOUNT_WIDTH : ALI_AMOUNT_SIZE, seed->row);

  return size / self->sizing.scale / 2 + (is_line ? self->sizing.symbol->casing : 0);
}

double
ali_label_source_get_greatest_clearance (const AliLabelSource *self)
{
  return self->sizing.reach / self->sizing.scale;
}

AliVectorLayer *
ali_label_source_get_layer (const AliLabelSource *self)
{
  return self->layer;
}

GArray *
ali_label_source_lend_array (AliLabelSource *self, guint element_size)
{
  g_ptr_array_add (self->arrays, g_array_new (FALSE, FALSE, element_size));
  return self->arrays->pdata[self->arrays->len - 1];
}
