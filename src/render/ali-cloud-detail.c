#include "render/ali-cloud-detail.h"

#include "base/ali-parallel.h"
#include "render/ali-symbols.h"

/* How many points a picture draws. It draws all in view if they are few, however small it is. */
constexpr double POINTS_IN_A_PIXEL = 2;
constexpr double FRUGAL_POINTS_IN_A_PIXEL = 0.3;
constexpr guint32 LEAST_BUDGET = 600000;
constexpr guint32 GREATEST_BUDGET = 5000000;
constexpr guint32 FEW_POINTS = 1100000;
constexpr guint32 MOVING_SHARE = 2;

constexpr guint32 LEAST_OF_A_LEAF = 4;
constexpr guint32 COARSE_SHARE = 16;
constexpr double HEADROOM = 1.1;           /* so that not every small move needs more */
constexpr double SPREAD_OF_A_SAMPLE = 1.4; /* whose points lie at random, and so leave wider gaps */
constexpr guint32 BATCH_POINTS = 200000;
constexpr double MAX_FIT_ERROR = 0.25; /* in pixels */

typedef struct
{
  AliFit fit; /* into the map's CRS */
  gboolean has_fit;

  /* On the GPU. */
  AliCloudSlots slots;
  guint32 n_ahead, n_scanned;
  gboolean is_loaded, is_projected;
  gboolean has_old_points, has_old_values;

  /* For the view. */
  guint32 wanted;
  double density; /* its points in a pixel, where it is nearest */
  gboolean needs_projection;
} Leaf;

struct _AliCloudDetail
{
  AliCloudLayer *layer;
  gboolean is_frugal;
  AliCloudIndex *index;
  double datum;
  Leaf *leaves;
  AliBox *segment_boxes; /* in the map's CRS */
  AliCloudPool *pool;

  AliStyle *style; /* that the values are for */
  AliCloudValues values;

  AliCamera camera;
  gboolean is_moving, is_chosen, is_complete;
  GArray *in_view; /* the numbers of leaves, ascending */
  guint64 revision;
};

AliCloudDetail *
ali_cloud_detail_new (AliCloudLayer *layer, gboolean is_frugal)
{
  return g_memdup2 (&(AliCloudDetail){ layer, is_frugal, .in_view = g_array_new (FALSE, FALSE, sizeof (guint32)) },
                    sizeof (AliCloudDetail));
}

static guint32
count_leaves (const AliCloudDetail *self)
{
  return self->index != NULL ? self->index->n_leaves : 0;
}

static void
drop_pool (AliCloudDetail *self)
{
  for (guint32 i = 0; i < count_leaves (self); i++)
    {
      g_free (self->leaves[i].slots.pages);
      self->leaves[i].slots = (AliCloudSlots){ 0 };
      self->leaves[i].is_loaded = FALSE;
    }
  g_clear_pointer (&self->pool, ali_cloud_pool_free);
}

static void
drop_index (AliCloudDetail *self)
{
  for (guint32 i = 0; self->pool != NULL && i < count_leaves (self); i++)
    ali_cloud_pool_resize (self->pool, &self->leaves[i].slots, 0);
  g_clear_pointer (&self->leaves, g_free);
  g_clear_pointer (&self->segment_boxes, g_free);
  g_clear_pointer (&self->index, ali_cloud_index_unref);
  g_array_set_size (self->in_view, 0);
}

void
ali_cloud_detail_free (AliCloudDetail *self)
{
  drop_index (self);
  drop_pool (self);
  g_clear_pointer (&self->style, ali_style_unref);
  g_array_unref (self->in_view);
  g_free (self);
}

/* How many of the first leaves are the same in both, as they are while an index is being made. */
static guint32
count_common_leaves (const AliCloudIndex *a, const AliCloudIndex *b)
{
  guint32 n = 0;

  while (a != NULL && a != b && n < MIN (a->n_leaves, b->n_leaves) && !ali_cloud_index_samples (a, &a->leaves[n]) &&
         a->segments[a->leaves[n].segment].is_black == b->segments[b->leaves[n].segment].is_black)
    n++;
  return n;
}

static void
take_index (AliCloudDetail *self, AliCloudIndex *index, gboolean has_new_projection)
{
  guint32 n_common = has_new_projection ? 0 : count_common_leaves (self->index, index);
  Leaf *leaves = g_new0 (Leaf, index->n_leaves + 1);

  for (guint32 i = 0; i < n_common; i++)
    {
      leaves[i] = self->leaves[i];
      leaves[i].wanted = 0;
      self->leaves[i].slots = (AliCloudSlots){ 0 };
    }
  if (n_common == 0)
    self->datum = CLAMP (0, index->bounds.z0, index->bounds.z1);
  drop_index (self);
  self->index = ali_cloud_index_ref (index);
  self->leaves = leaves;
  self->segment_boxes = g_new (AliBox, index->n_segments + 1);
  for (guint32 i = 0; i < index->n_segments; i++)
    self->segment_boxes[i] =
        ali_transform_fit (ali_layer_get_transform (ALI_LAYER (self->layer)), index->segments[i].bounds.box).bounds;
  self->is_chosen = FALSE;
}

static gboolean
has_edited_colors (const AliCloud *cloud)
{
  static const char *const channels[] = { "red", "green", "blue" };
  guint column;

  for (gsize i = 0; i < G_N_ELEMENTS (channels); i++)
    if (ali_cloud_find_column (cloud, channels[i], &column) &&
        ali_cloud_patch_get_count (ali_cloud_get_overlay (cloud, column)) > 0)
      return TRUE;
  return FALSE;
}

static AliCloudValues
choose_values (const AliCloudDetail *self, const AliStyle *style)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer));

  if (style->kind == ALI_STYLE_SINGLE ||
      (style->kind == ALI_STYLE_RAMP &&
       ali_expression_get_column (style->expression) == ali_table_column (table, ALI_CLOUD_Z)))
    return ALI_CLOUD_VALUES_NONE;
  return style->kind == ALI_STYLE_RGB && !has_edited_colors (self->index->cloud) ? ALI_CLOUD_VALUES_COLORS
                                                                                 : ALI_CLOUD_VALUES_STYLED;
}

static void
follow_style (AliCloudDetail *self)
{
  AliStyle *style = ali_feature_layer_get_style (ALI_FEATURE_LAYER (self->layer));
  AliCloudValues values = choose_values (self, style);
  gboolean is_same =
      values == self->values && (values != ALI_CLOUD_VALUES_STYLED || ali_style_shares_places (style, self->style));

  for (guint32 i = 0; !is_same && i < count_leaves (self); i++)
    self->leaves[i].has_old_values = values != ALI_CLOUD_VALUES_NONE;
  self->is_complete &= is_same || values == ALI_CLOUD_VALUES_NONE;
  self->values = values;
  ali_style_ref (style);
  g_clear_pointer (&self->style, ali_style_unref);
  self->style = style;
}

void
ali_cloud_detail_follow (AliCloudDetail *self, const AliChange *change)
{
  AliCloudIndex *index = ali_cloud_layer_get_index (self->layer);
  AliChanged reloading = ALI_CHANGED_FILTER | ALI_CHANGED_SELECTION | ALI_CHANGED_PRESENCE;

  if (index == NULL)
    return;
  if (index != self->index || change->what & ALI_CHANGED_PROJECTION)
    take_index (self, index, (change->what & ALI_CHANGED_PROJECTION) != 0);
  follow_style (self);
  reloading |= self->values == ALI_CLOUD_VALUES_STYLED ? ALI_CHANGED_CELLS : 0;
  for (guint32 i = 0; change->what & reloading && i < index->n_leaves; i++)
    {
      const AliCloudSegment *segment = &index->segments[index->leaves[i].segment];

      if (segment->first_row < change->end_row && segment->first_row + segment->n_rows > change->first_row &&
          ali_box_intersects (index->leaves[i].bounds.box, change->area))
        {
          self->leaves[i].has_old_points = TRUE;
          self->is_complete = FALSE;
        }
    }
}

static gboolean
sees (const AliCloudDetail *self, AliBox box, const AliCloudBounds *bounds, double height_unit, AliSight *sight)
{
  const AliCamera *camera = &self->camera;

  return ali_camera_sees_box (
      camera, box, (AliHeights){ bounds->z0 * height_unit, bounds->z1 * height_unit },
      ali_box_grow ((AliBox){ 0, 0, camera->width, camera->height }, ALI_CLOUD_POINT_SIZE * camera->scale_factor),
      sight);
}

/* From the layer's units to the map's. */
static double
get_stretch (const AliCloudDetail *self, guint32 number)
{
  double stretch = ali_affine_get_stretch (&self->leaves[number].fit.affine);

  return isfinite (stretch) ? stretch : 0;
}

static void
look_at_leaf (AliCloudDetail *self, guint32 number, double height_unit)
{
  const AliCloudLeaf *stored = &self->index->leaves[number];
  Leaf *leaf = &self->leaves[number];
  AliSight sight;

  if (!leaf->has_fit)
    leaf->fit = ali_transform_fit (ali_layer_get_transform (ALI_LAYER (self->layer)), stored->bounds.box);
  leaf->has_fit = TRUE;
  if (!sees (self, leaf->fit.bounds, &stored->bounds, height_unit, &sight))
    return;
  leaf->density =
      pow (sight.pixel_size / fmax (get_stretch (self, number) * stored->surface_spacing, sight.pixel_size / 1000), 2);
  leaf->needs_projection = !(leaf->fit.error <= MAX_FIT_ERROR * sight.pixel_size);
  g_array_append_val (self->in_view, number);
}

/* Has each leaf in view want no more than @density points in a pixel, and returns the sum. */
static guint64
thin_to (AliCloudDetail *self, double density)
{
  guint64 sum = 0;

  for (guint i = 0; i < self->in_view->len; i++)
    {
      guint32 number = g_array_index (self->in_view, guint32, i), count = self->index->leaves[number].count;
      Leaf *leaf = &self->leaves[number];

      leaf->wanted = density >= leaf->density ? count : (guint32) (count * density / leaf->density);
      leaf->wanted = MAX (leaf->wanted, MIN (count, LEAST_OF_A_LEAF));
      sum += leaf->wanted;
    }
  return sum;
}

static void
provide_pool (AliCloudDetail *self, guint32 budget)
{
  guint64 slack = (guint64) count_leaves (self) * ALI_CLOUD_PAGE_SLOTS;
  guint64 capacity = MIN (ali_cloud_get_n_rows (self->index->cloud), MAX (3 * budget / 2, FEW_POINTS)) +
                     MIN (slack, 2 * GREATEST_BUDGET);

  if (self->pool != NULL && ali_cloud_pool_get_capacity (self->pool) >= capacity)
    return;
  drop_pool (self);
  self->pool = ali_cloud_pool_new (capacity);
}

/* The density goes in steps, so that it holds still while the view moves a little. */
static void
choose (AliCloudDetail *self)
{
  double height_unit = ali_layer_get_height_unit (ALI_LAYER (self->layer));
  double share =
      (self->is_frugal ? FRUGAL_POINTS_IN_A_PIXEL : POINTS_IN_A_PIXEL) * self->camera.width * self->camera.height;
  guint32 budget = (guint32) CLAMP (share, LEAST_BUDGET, GREATEST_BUDGET);
  int low = -64, high = 128;

  for (guint i = 0; i < self->in_view->len; i++)
    self->leaves[g_array_index (self->in_view, guint32, i)].wanted = 0;
  g_array_set_size (self->in_view, 0);
  for (guint32 i = 0; i < self->index->n_segments; i++)
    {
      const AliCloudSegment *segment = &self->index->segments[i];

      if (sees (self, self->segment_boxes[i], &segment->bounds, height_unit, NULL))
        for (guint32 j = 0; j < segment->n_leaves; j++)
          look_at_leaf (self, segment->first_leaf + j, height_unit);
    }
  if (self->in_view->len > 0)
    provide_pool (self, budget);
  if (!self->is_moving && thin_to (self, INFINITY) <= FEW_POINTS)
    return;
  while (low < high)
    {
      int middle = high - (high - low) / 2;

      if (thin_to (self, exp2 (middle / 6.0)) <= (self->is_moving ? budget / MOVING_SHARE : budget))
        low = middle;
      else
        high = middle - 1;
    }
  thin_to (self, exp2 (low / 6.0));
}

static gboolean
lacks_points (const AliCloudDetail *self, guint32 number)
{
  const Leaf *leaf = &self->leaves[number];

  return !leaf->is_loaded || leaf->has_old_points || (leaf->needs_projection && !leaf->is_projected) ||
         (leaf->slots.count < leaf->n_ahead + leaf->wanted && leaf->n_scanned < self->index->leaves[number].count);
}

/* Cuts each leaf down to what the view needs of it or, if it is out of view, to one page or to none. */
static void
make_room (AliCloudDetail *self, guint32 needed)
{
  for (guint32 spared = ALI_CLOUD_PAGE_SLOTS; ali_cloud_pool_count_free (self->pool) < needed; spared = 0)
    {
      for (Leaf *leaf = self->leaves; leaf < self->leaves + count_leaves (self); leaf++)
        {
          guint32 kept = MAX (leaf->wanted > 0 ? leaf->n_ahead + leaf->wanted : 0, spared);

          if (leaf->slots.count <= kept)
            continue;
          leaf->n_scanned = (guint32) ((guint64) leaf->n_scanned * kept / leaf->slots.count);
          leaf->n_ahead = MIN (leaf->n_ahead, kept);
          leaf->is_loaded = kept > 0;
          ali_cloud_pool_resize (self->pool, &leaf->slots, kept);
        }
      if (spared == 0)
        break;
    }
}

double
ali_cloud_detail_get_datum (const AliCloudDetail *self)
{
  return self->datum;
}

static AliXyz
get_origin (const AliCloudDetail *self, guint32 number, gboolean is_projected)
{
  AliPoint center = ali_box_center (self->index->leaves[number].bounds.box);

  if (is_projected)
    center = self->leaves[number].fit.affine.to;
  return ali_xyz_new (ali_point_is_finite (center) ? center : (AliPoint){ 0 }, ali_cloud_detail_get_datum (self));
}

/* The loads of one segment. */
typedef struct
{
  const AliCloudDetail *detail;
  AliCloudLoad *loads;
  guint n_loads;
  gpointer memory;
} Job;

static void
run_job (guint number, gpointer jobs)
{
  Job *job = (Job *) jobs + number;

  job->memory = ali_cloud_load (job->detail->layer, job->detail->values, job->loads, job->n_loads);
}

static void
install (AliCloudDetail *self, const AliCloudLoad *load)
{
  Leaf *leaf = &self->leaves[load->leaf];
  gboolean has_points = leaf->is_loaded && !leaf->has_old_points && leaf->is_projected == load->is_projected &&
                        leaf->slots.count >= load->count;

  if (load->count > leaf->slots.count)
    make_room (self, ali_cloud_round_to_pages (load->count));
  ali_cloud_pool_resize (self->pool, &leaf->slots, load->count);
  ali_cloud_pool_upload (self->pool, &leaf->slots, has_points ? NULL : load->texels,
                         self->values != ALI_CLOUD_VALUES_NONE ? load->values : NULL);
  leaf->n_ahead = MIN (load->n_ahead, leaf->slots.count);
  leaf->n_scanned = load->n_scanned;
  leaf->is_projected = load->is_projected;
  leaf->is_loaded = TRUE;
  leaf->has_old_points = leaf->has_old_values = FALSE;
}

/* Does some of @loads from the @first on, and returns where it has stopped. */
static guint
load_batch (AliCloudDetail *self, GArray *loads, guint first)
{
  gboolean reads_rows =
      self->values == ALI_CLOUD_VALUES_STYLED || ali_feature_layer_get_filter (ALI_FEATURE_LAYER (self->layer)) != NULL;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));
  guint32 segment = G_MAXUINT32, cost = 0;
  guint end;

  for (end = first; end < loads->len; end++)
    {
      AliCloudLoad *load = &g_array_index (loads, AliCloudLoad, end);
      const AliCloudLeaf *leaf = &self->index->leaves[load->leaf];

      if (leaf->segment != segment && cost >= BATCH_POINTS && jobs->len % g_get_num_processors () == 0)
        break;
      if (leaf->segment != segment)
        g_array_append_vals (jobs, &(Job){ self, load }, 1);
      segment = leaf->segment;
      g_array_index (jobs, Job, jobs->len - 1).n_loads++;
      cost += load->wanted + (reads_rows ? leaf->count / 8 : 0);
    }
  ali_parallel_for (jobs->len, run_job, jobs->data);
  for (guint i = first; i < end; i++)
    install (self, &g_array_index (loads, AliCloudLoad, i));
  for (guint i = 0; i < jobs->len; i++)
    g_free (g_array_index (jobs, Job, i).memory);
  self->revision++;
  return end;
}

/* Coarsely, it loads only the leaves that have nothing to show. */
static gboolean
load_view (AliCloudDetail *self, gboolean is_coarse, gint64 deadline)
{
  g_autoptr (GArray) loads = g_array_new (FALSE, FALSE, sizeof (AliCloudLoad));

  for (guint i = 0; i < self->in_view->len; i++)
    {
      guint32 number = g_array_index (self->in_view, guint32, i);
      const Leaf *leaf = &self->leaves[number];
      guint32 wanted = is_coarse ? leaf->wanted / COARSE_SHARE + 1 : (guint32) (leaf->wanted * HEADROOM);

      if (is_coarse ? !leaf->is_loaded : lacks_points (self, number) || leaf->has_old_values)
        g_array_append_vals (
            loads,
            &(AliCloudLoad){ number, MIN (ali_cloud_round_to_pages (wanted), self->index->leaves[number].count),
                             leaf->needs_projection, get_origin (self, number, leaf->needs_projection) },
            1);
    }
  /* The first batch is always loaded, so that every frame gets further. */
  for (guint done = 0; done < loads->len; done = load_batch (self, loads, done))
    if (done > 0 && g_get_monotonic_time () > deadline)
      return FALSE;
  return TRUE;
}

gboolean
ali_cloud_detail_prepare (AliCloudDetail *self, const AliCamera *camera, gboolean is_moving, gint64 deadline)
{
  gboolean starts_coarsely = deadline < G_MAXINT64 && self->values != ALI_CLOUD_VALUES_STYLED;

  if (self->index == NULL)
    return TRUE;
  if (!self->is_chosen || is_moving != self->is_moving || !ali_camera_equal (camera, &self->camera))
    {
      self->camera = *camera;
      self->is_moving = is_moving;
      choose (self);
      self->is_chosen = TRUE;
      self->is_complete = FALSE;
      self->revision++;
    }
  if (!self->is_complete)
    self->is_complete = (!starts_coarsely || load_view (self, TRUE, deadline)) && load_view (self, FALSE, deadline);
  return self->is_complete;
}

guint64
ali_cloud_detail_get_revision (const AliCloudDetail *self)
{
  return self->revision;
}

/* Of the first @share of a leaf's points. From above, all the storeys of a wood help to cover the ground. */
static double
estimate_spacing (const AliCloudDetail *self, const AliCloudLeaf *leaf, double share)
{
  double whole = fmin (leaf->spacing, leaf->surface_spacing);

  if (ali_camera_is_tilted (&self->camera))
    whole = (whole + leaf->surface_spacing) / 2;
  return hypot (whole, leaf->surface_spacing * sqrt (fmax (1 / share - 1, 0)));
}

GArray *
ali_cloud_detail_list_parts (const AliCloudDetail *self)
{
  GArray *parts = g_array_sized_new (FALSE, FALSE, sizeof (AliCloudPart), self->in_view->len);
  double height_unit = ali_layer_get_height_unit (ALI_LAYER (self->layer));

  for (guint i = 0; i < self->in_view->len; i++)
    {
      guint32 number = g_array_index (self->in_view, guint32, i);
      const Leaf *leaf = &self->leaves[number];
      AliCloudPart part = { &leaf->slots, MIN (leaf->slots.count, leaf->n_ahead + leaf->wanted) };
      double share = (double) part.count / MAX (leaf->slots.count, 1) * MAX (leaf->n_scanned, leaf->slots.count) /
                     self->index->leaves[number].count;

      if (part.count == 0)
        continue;
      part.projection =
          ali_camera_get_projection_from (&self->camera, leaf->is_projected ? &ALI_AFFINE_IDENTITY : &leaf->fit.affine,
                                          height_unit, get_origin (self, number, leaf->is_projected));
      part.spacing = get_stretch (self, number) * estimate_spacing (self, &self->index->leaves[number], share) /
                     self->camera.pixel_size;
      part.spacing *= ali_cloud_index_samples (self->index, &self->index->leaves[number]) ? SPREAD_OF_A_SAMPLE : 1;
      part.is_stale = leaf->has_old_values;
      g_array_append_val (parts, part);
    }
  return parts;
}

const AliCloudPool *
ali_cloud_detail_get_pool (const AliCloudDetail *self)
{
  return self->in_view->len > 0 ? self->pool : NULL;
}

AliCloudValues
ali_cloud_detail_get_values (const AliCloudDetail *self)
{
  return self->values;
}
