#include "render/ali-mesh.h"

#include "map/ali-vector-layer.h"

/* In pixels: what simplifying may stray by when the mesh is built, and before it has to be built again. */
constexpr double FIRST_ERROR = 0.125;
constexpr double MAX_ERROR = 0.4;

/* What a curved edge may stray by at first. It is simplified as well, and the two have to share the limit. */
constexpr double FIRST_BEND = 0.06;

constexpr int DETAILED_PART_VERTICES = 12;
constexpr int ZOOM_OUT_RANGE = 4;

/* As in shaders/specks.comp and points.comp. */
typedef struct
{
  float x, y;
  guint32 detail; /* a speck's reach, or a point's rank */
  guint32 row;
} Dot;

typedef struct
{
  float x, y;
} Vertex;

static_assert (sizeof (Dot) == ALI_RECORD_SIZE && 2 * sizeof (Vertex) == ALI_RECORD_SIZE);

typedef struct
{
  AliFeatureLayer *layer;
  const AliMeshRequest *request;
  AliMesh *mesh;
  double speck_size; /* nothing this small gets vertices */
  GArray *specks, *points, *parts, *vertices;
  GArray *point_heights, *vertex_heights; /* of the same types as those, in a raised or a measured mesh */
  GArray *measures;                       /* a double for each point of the present outline, if it is measured */
  const AliFit *fit;
} Builder;

static guint32
float_bits (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static Dot
speck_new (AliBox box, guint32 row)
{
  AliPoint center = ali_box_center (box);

  return (Dot){ (float) center.x, (float) center.y,
                float_bits ((float) (box.x1 - center.x)) >> 16 |
                    (float_bits ((float) (box.y1 - center.y)) & 0xffff0000),
                row };
}

static AliBox
to_local (const Builder *self, AliBox box)
{
  AliPoint origin = self->request->origin;

  return (AliBox){ box.x0 - origin.x, box.y0 - origin.y, box.x1 - origin.x, box.y1 - origin.y };
}

static void
add_speck (Builder *self, AliBox box, guint32 row)
{
  Dot speck = speck_new (to_local (self, box), row);

  g_array_append_val (self->specks, speck);
  self->mesh->finest = MAX (self->mesh->finest, ali_box_size (box) / ALI_SPECK_PIXELS);
}

static void
add_point (Builder *self, AliPoint position, guint32 rank, guint32 row)
{
  Dot point = { (float) (position.x - self->request->origin.x), (float) (position.y - self->request->origin.y), rank,
                row };

  if (ali_point_is_finite (position) && ali_box_intersects (self->request->window, ali_box_around (position, 0)))
    g_array_append_val (self->points, point);
}

/* Whatever is simplified or clipped away counts too, so that dashes stay in their places. */
static void
measure_outline (Builder *self, const AliOutline *outline)
{
  AliAffine to_map = self->request->projected ? ALI_AFFINE_IDENTITY : self->fit->affine;

  if (!self->mesh->is_measured)
    return;
  to_map.from = to_map.to = (AliPoint){ 0 };
  g_array_set_size (self->measures, 0);
  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);
      double measure = 0;

      for (guint j = 0; j < path->count; j++)
        {
          AliPoint step = ali_affine_apply (&to_map, ali_point_minus (points[j], points[j > 0 ? j - 1 : 0]));

          measure += sqrt (ali_point_dot (step, step));
          g_array_append_val (self->measures, measure);
        }
    }
}

/* Finds each point of @clipped on the path that it was cut from. Those on none are corners of the window. */
static void
carry_measures (Builder *self, const AliOutline *clipped, const AliPoint *points, const double *measures, guint count)
{
  double tolerance = 1e-3 * self->request->pixel_size;

  for (guint i = 0, edge = 0; i < clipped->points->len; i++)
    {
      AliPoint point = *ali_outline_point (clipped, i);
      guint found = edge;
      double measure;

      while (found + 1 < count && ali_segment_distance (points[found], points[found + 1], point) > tolerance)
        found++;
      edge = found + 1 < count ? found : edge;
      measure = measures[edge] + ali_point_distance (points[edge], point);
      g_array_append_val (self->measures, measure);
    }
}

static void
clip_measured (Builder *self, AliOutline *outline)
{
  g_autoptr (AliOutline) whole = ali_outline_new ();
  g_autoptr (GArray) measures = g_array_copy (self->measures);

  ali_outline_append (whole, outline);
  ali_outline_set_shape (outline, (AliWkb){ 0 });
  g_array_set_size (self->measures, 0);
  for (guint i = 0; i < whole->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (whole, i);
      const AliPoint *points = ali_outline_point (whole, path->first);
      g_autoptr (AliOutline) clipped = ali_outline_new ();

      ali_outline_add_path (clipped, path->kind, points, path->count);
      ali_outline_clip (clipped, self->request->window);
      carry_measures (self, clipped, points, &g_array_index (measures, double, path->first), path->count);
      ali_outline_append (outline, clipped);
    }
}

static void
end_ring (Builder *self, guint n_vertices)
{
  g_array_append_vals (self->vertices, &(Vertex){ ALI_MESH_GAP, (float) n_vertices }, 1);
  if (self->mesh->is_measured)
    g_array_append_vals (self->vertex_heights, &(Vertex){ 0 }, 1);
}

/* Leaves out vertices that lie close to the edge that would replace them. */
static void
add_path (Builder *self, const AliOutline *outline, const AliPath *path, AliMeshPart *part)
{
  const AliPoint *points = ali_outline_point (outline, path->first);
  double tolerance = FIRST_ERROR * self->request->pixel_size, strayed = 0, error = 0;
  guint n = self->vertices->len, count = path->count;
  AliPoint kept = points[0];

  g_array_set_size (self->vertices, n + count);
  for (guint i = 0; i < count; i++)
    {
      if (i > 0 && i + 1 < count)
        {
          double share = ali_segment_nearest_share (kept, points[i + 1], points[i]);

          /* Those left out before were within @strayed of the last edge, and that is within this of the new one. */
          strayed += ali_point_distance (ali_point_between (kept, points[i + 1], share), points[i]);
          if (strayed < tolerance)
            {
              error = MAX (error, strayed);
              continue;
            }
        }
      part->longest = MAX (part->longest, (float) (fabs (points[i].x - kept.x) + fabs (points[i].y - kept.y)));
      if (self->request->measured)
        g_array_append_vals (self->vertex_heights,
                             &(Vertex){ 0, (float) g_array_index (self->measures, double, path->first + i) }, 1);
      kept = points[i];
      strayed = 0;
      g_array_index (self->vertices, Vertex, n++) =
          (Vertex){ (float) (kept.x - self->request->origin.x), (float) (kept.y - self->request->origin.y) };
    }
  g_array_set_size (self->vertices, n);
  self->mesh->finest = MAX (self->mesh->finest, error / MAX_ERROR);
}

/* Adds the paths from @first to before @end: a line, or a shell and its holes. */
static void
add_part (Builder *self, const AliOutline *outline, guint first, guint end, guint32 row)
{
  const AliPath *last = ali_outline_path (outline, end - 1);
  AliMeshPart part = { .row = row, .first_vertex = self->vertices->len, .is_area = ali_path_is_ring (last) };
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = ali_outline_path (outline, first)->first; i < last->first + last->count; i++)
    ali_box_add (&box, *ali_outline_point (outline, i));
  if (ali_box_size (box) <= self->speck_size)
    {
      add_speck (self, box, row);
      return;
    }
  for (guint i = first; i < end; i++)
    {
      guint before = self->vertices->len;

      add_path (self, outline, ali_outline_path (outline, i), &part);
      if (end - first > 1)
        end_ring (self, self->vertices->len - before);
    }
  box = to_local (self, box);
  part.x0 = (float) box.x0, part.y0 = (float) box.y0, part.x1 = (float) box.x1, part.y1 = (float) box.y1;
  part.n_vertices = self->vertices->len - part.first_vertex;
  g_array_append_val (self->parts, part);
}

static float
to_stored_height (double height)
{
  return isfinite (height) ? (float) height : ALI_MESH_GAP;
}

/* Adds an edge's share to Newell's normal, which suits a ring that is not quite plane. */
static void
add_to_facet (AliFacet *facet, AliXyz a, AliXyz b)
{
  facet->normal = (AliXyz){ facet->normal.x + (a.y - b.y) * (a.z + b.z), facet->normal.y + (a.z - b.z) * (a.x + b.x),
                            facet->normal.z + (a.x - b.x) * (a.y + b.y) };
  facet->middle = (AliXyz){ facet->middle.x + b.x, facet->middle.y + b.y, facet->middle.z + b.z };
}

static void
add_raised_path (Builder *self, const AliOutline *outline, const AliPath *path, const double *heights, AliFacet *facet)
{
  AliXyz before = { 0 };

  for (guint i = path->first; i < path->first + path->count; i++)
    {
      AliXyz at = ali_xyz_new (ali_point_minus (*ali_outline_point (outline, i), self->request->origin), heights[i]);

      g_array_append_vals (self->vertices, &(Vertex){ (float) at.x, (float) at.y }, 1);
      g_array_append_vals (self->vertex_heights,
                           &(Vertex){ to_stored_height (at.z), (float) g_array_index (self->measures, double, i) }, 1);
      ali_heights_add (&facet->heights, at.z);
      facet->touches_ground |= !isfinite (at.z);
      if (i > path->first && path->kind == ALI_PATH_SHELL)
        add_to_facet (facet, before, at);
      before = at;
    }
}

/* Nothing is simplified, since from above a wall is a line. */
static void
add_raised_part (Builder *self, const AliOutline *outline, const double *heights, guint first, guint end, guint32 row)
{
  const AliPath *shell = ali_outline_path (outline, first), *last = ali_outline_path (outline, end - 1);
  AliMeshPart part = {
    .row = row, .first_vertex = self->vertices->len, .is_area = ali_path_is_ring (last), .facet = self->parts->len
  };
  AliFacet facet = { ALI_HEIGHTS_EMPTY };
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = shell->first; i < last->first + last->count; i++)
    ali_box_add (&box, *ali_outline_point (outline, i));
  for (guint i = first; i < end; i++)
    {
      add_raised_path (self, outline, ali_outline_path (outline, i), heights, &facet);
      if (end - first > 1)
        end_ring (self, ali_outline_path (outline, i)->count);
    }
  facet.middle = ali_xyz_between ((AliXyz){ 0 }, facet.middle, 1.0 / MAX (shell->count - 1, 1));

  /* The box tells how large a part looks, so a mast's is as wide as that is tall. */
  box = ali_box_grow (
      to_local (self, box),
      fmax ((facet.heights.high - facet.heights.low) * self->request->units_per_metre - ali_box_size (box), 0) / 2);
  part.x0 = (float) box.x0, part.y0 = (float) box.y0, part.x1 = (float) box.x1, part.y1 = (float) box.y1;
  part.n_vertices = self->vertices->len - part.first_vertex;
  part.longest = 2 * ali_mesh_part_size (&part);
  g_array_append_val (self->parts, part);
  g_array_append_val (self->mesh->facets, facet);
}

/* @heights is NULL unless the mesh is raised. */
static void
add_outline (Builder *self, const AliOutline *outline, const double *heights, guint32 row)
{
  for (guint first = 0, end; first < outline->paths->len; first = end)
    {
      const AliPath *path = ali_outline_path (outline, first);

      for (end = first + 1; ali_path_is_ring (path) && end < outline->paths->len &&
                            ali_outline_path (outline, end)->kind == ALI_PATH_HOLE;)
        end++;
      if (path->kind == ALI_PATH_POINT)
        add_point (self, *ali_outline_point (outline, path->first), row + 1, row);
      else if (heights != NULL)
        add_raised_part (self, outline, heights, first, end, row);
      else
        add_part (self, outline, first, end, row);
      if (heights != NULL && self->point_heights->len < self->points->len)
        g_array_append_vals (self->point_heights, &(Dot){ to_stored_height (heights[path->first]) }, 1);
    }
}

static void
add_projected_feature (Builder *self, const AliChunk *chunk, guint32 row, AliOutline *outline)
{
  const AliFit *fit = self->fit;
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (self->layer));
  AliBox box = ali_feature_layer_get_box (self->layer, row);
  AliBox bounds = ali_fit_get_bounds (fit, box);
  double tolerance = FIRST_BEND * self->request->pixel_size, size = ali_box_size (box);
  double chunk_size = ali_box_size (chunk->box);

  if (!ali_box_intersects (bounds, self->request->window))
    return;
  ali_feature_layer_get_outline (self->layer, row, outline);
  /* An edge bends away from its chord with the square of its length. */
  if (ali_fit_is_smooth (fit) && fit->error * size * size <= tolerance * chunk_size * chunk_size)
    ali_transform_vertices (transform, outline);
  else
    ali_transform_trace (transform, outline, tolerance, self->request->window);
  measure_outline (self, outline);
  if (!ali_box_contains (self->request->window, bounds) && self->mesh->is_measured)
    clip_measured (self, outline);
  else if (!ali_box_contains (self->request->window, bounds))
    ali_outline_clip (outline, self->request->window);
  add_outline (self, outline, NULL, row);
}

static void
add_raised_features (Builder *self, const AliChunk *chunk)
{
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autoptr (GArray) heights = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint32 i = 0; i < chunk->count; i++)
    {
      guint32 row = ali_index_row (ali_feature_layer_get_index (self->layer), chunk, i);

      ali_vector_layer_get_relief (ALI_VECTOR_LAYER (self->layer), row, outline, heights);
      measure_outline (self, outline);
      add_outline (self, outline, (const double *) heights->data, row);
    }
}

static void
add_features (Builder *self, const AliChunk *chunk)
{
  const AliIndex *index = ali_feature_layer_get_index (self->layer);
  const AliGeometryStore *store = ali_vector_layer_get_store (ALI_VECTOR_LAYER (self->layer));
  gboolean has_points = (ali_geometry_store_get_traits (store) & ALI_WKB_POINTS) != 0;
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autofree AliBox *boxes = g_new (AliBox, chunk->count);
  guint n_large = 0;

  self->speck_size = ALI_SPECK_PIXELS * self->request->pixel_size;
  for (guint32 i = 0; i < chunk->count; i++)
    {
      boxes[i] = ali_geometry_store_get_box (store, ali_index_row (index, chunk, i));
      n_large += ali_box_size (boxes[i]) > self->speck_size;
    }
  /* Where most need their vertices, giving them to all saves building the mesh again. */
  if (!self->request->projected && n_large > chunk->count / 2)
    self->speck_size = 0;

  for (guint32 i = 0; i < chunk->count; i++)
    {
      guint32 row = ali_index_row (index, chunk, i);

      if (ali_box_is_empty (boxes[i]))
        continue;
      if (self->request->projected)
        add_projected_feature (self, chunk, row, outline);
      else if (!has_points && ali_box_size (boxes[i]) <= self->speck_size)
        add_speck (self, boxes[i], row);
      else
        {
          ali_feature_layer_get_outline (self->layer, row, outline);
          measure_outline (self, outline);
          add_outline (self, outline, NULL, row);
        }
    }
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  float first = ali_mesh_part_size (a), second = ali_mesh_part_size (b);

  return (first < second) - (first > second);
}

static void
append_heights (Builder *self, GArray *records)
{
  for (guint i = 0; i < self->parts->len; i++)
    {
      AliHeights heights = ali_mesh_get_facet (self->mesh, &g_array_index (self->parts, AliMeshPart, i))->heights;

      g_array_append_vals (records, &(Dot){ to_stored_height (heights.low / 2 + heights.high / 2) }, 1);
    }
  g_array_append_vals (records, self->point_heights->data, self->point_heights->len);
}

static void
finish (Builder *self)
{
  AliMesh *mesh = self->mesh;
  guint n_vertex_records = (self->vertices->len + 1) / 2;
  GArray *records = g_array_sized_new (FALSE, FALSE, sizeof (Dot),
                                       self->parts->len + self->specks->len + self->points->len + n_vertex_records);

  g_array_sort (self->parts, compare_parts);
  for (guint i = 0; i < self->parts->len; i++)
    {
      const AliMeshPart *part = &g_array_index (self->parts, AliMeshPart, i);
      Dot speck = speck_new ((AliBox){ part->x0, part->y0, part->x1, part->y1 }, part->row);

      g_array_append_val (records, speck);
    }
  g_array_append_vals (records, self->specks->data, self->specks->len);
  mesh->n_specks = records->len;
  mesh->n_points = self->points->len;
  g_array_append_vals (records, self->points->data, self->points->len);
  if (mesh->facets == NULL && self->vertices->len > DETAILED_PART_VERTICES * self->parts->len)
    mesh->coarsest = ZOOM_OUT_RANGE * self->request->pixel_size;
  g_array_append_vals (self->vertices, &(Vertex){ 0 }, 1);
  g_array_append_vals (records, self->vertices->data, n_vertex_records);
  if (mesh->facets != NULL)
    append_heights (self, records);
  if (self->mesh->is_measured)
    {
      mesh->measures = 2 * (records->len - mesh->n_specks - mesh->n_points);
      g_array_append_vals (self->vertex_heights, &(Vertex){ 0 }, 1);
      g_array_append_vals (records, self->vertex_heights->data, n_vertex_records);
    }

  mesh->n_parts = self->parts->len;
  mesh->parts = g_memdup2 (self->parts->data, mesh->n_parts * sizeof (AliMeshPart));
  mesh->records =
      g_bytes_new_with_free_func (records->data, records->len * sizeof (Dot), (GDestroyNotify) g_array_unref, records);
}

AliMesh *
ali_mesh_new (AliFeatureLayer *layer, const AliChunk *chunk, const AliFit *fit, const AliMeshRequest *request)
{
  g_autoptr (GArray) specks = g_array_sized_new (FALSE, FALSE, sizeof (Dot), chunk->count);
  g_autoptr (GArray) points = g_array_sized_new (FALSE, FALSE, sizeof (Dot), chunk->count);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (AliMeshPart));
  g_autoptr (GArray) vertices = g_array_new (FALSE, FALSE, sizeof (Vertex));
  g_autoptr (GArray) point_heights = g_array_new (FALSE, FALSE, sizeof (Dot));
  g_autoptr (GArray) vertex_heights = g_array_new (FALSE, FALSE, sizeof (Vertex));
  g_autoptr (GArray) measures = g_array_new (FALSE, FALSE, sizeof (double));
  gboolean is_raised = request->units_per_metre > 0, is_whole = is_raised && isinf (request->window.x0);
  AliMesh *mesh = g_new (AliMesh, 1);
  Builder builder = { layer,    request,       mesh,           0,        specks, points, parts,
                      vertices, point_heights, vertex_heights, measures, fit };

  /* Projected edges are cut into parts for this pixel size, and a window is only so many pixels wide. */
  *mesh =
      (AliMesh){ .origin = request->origin,
                 .projected = request->projected,
                 .window = request->window,
                 .is_measured = request->measured || is_raised,
                 .facets = is_raised ? g_array_new (FALSE, FALSE, sizeof (AliFacet)) : NULL,
                 .finest =
                     request->projected && !is_whole ? request->pixel_size * (FIRST_ERROR + FIRST_BEND) / MAX_ERROR : 0,
                 .coarsest = INFINITY };
  if (is_raised)
    add_raised_features (&builder, chunk);
  else
    add_features (&builder, chunk);
  finish (&builder);
  return mesh;
}

void
ali_mesh_free (AliMesh *self)
{
  g_bytes_unref (self->records);
  g_clear_pointer (&self->facets, g_array_unref);
  g_free (self->parts);
  g_free (self);
}
