#include "render/ali-rasterizer.h"

#include "render/ali-perspective.h"
#include "render/ali-steps.h"
#include "render/ali-waves.h"

/* Mesa's software driver ends a shader after 65,535 turns of its loops, and these sizes keep each one below that. */
constexpr int TILE_SIDE = 2048;
constexpr int SPAN_RECORDS = 1024;
constexpr int SYMBOL_TILE_SIDE = 1024;
constexpr double SLICE_PIXELS = 4096;
constexpr double MAX_SLICES = 512;
constexpr double MARKER_SHARES = 4; /* more slices than that needs, so that a few large markers fill the lanes */

/* As in shaders/symbols.glsl and blend.comp. */
constexpr int STACK_DEPTH = 8;
constexpr int BLENDED_PIXELS = 16;

/* What the grids of shaders/markers.comp take of the image of claims. */
constexpr AliRect GRIDS = { 0, 0, 808, 680 };

constexpr int GROUP_SIZE = 64;
constexpr int SIFTERS = 8;
constexpr int RUN_LENGTH = 2;
constexpr int SLICE_SHIFT = 23;
constexpr int MAX_GROUPS = 65535;
constexpr int BATCH_RUNS = MAX_GROUPS * GROUP_SIZE / RUN_LENGTH;
constexpr int BATCH_SPANS = MAX_GROUPS * GROUP_SIZE / SPAN_RECORDS;
constexpr int FLIP_WORDS = 1 << 20;

/* In pixels. Outlines would blacken a crowd of small polygons, so they fade in between these sizes. */
constexpr double OUTLINE_BEGINS = 4.0;
constexpr double OUTLINE_FULL = 12.0;

/* A part near the limit is drawn both ways, so that no rounding loses it. */
constexpr double SPECK_OVERLAP = 1.05;

/* How many a pixel of a coarse picture needs. The second is for a tilted one. */
constexpr double COARSE_SPECKS = 1.5;
constexpr double COARSE_MARKERS = 0.25;

/* The bindings and structs of shaders/rasterize.glsl and shapes.comp. */
enum
{
  FILLS,
  STROKES,
  CLAIMS,
  DEPTHS,
  N_IMAGES
};
enum
{
  RECORDS,
  SPANS,
  SHAPES,
  FLIPS,
  RUNS,
  STACKS,
  N_BUFFERS
};

/* How a tilted view decides what is seen. A raised layer is drawn twice. */
typedef enum
{
  PHASE_DRAPING,
  PHASE_CLAIMING,
  PHASE_WINNING,
} Phase;

typedef struct
{
  float axes[4], origin[2];
  guint32 first, count;

  /* Only a tilted view reads these, but for the stride. */
  float projection[16];
  float plane[3], farthest;
  guint32 heights;
  float largest;
  guint32 stride, shade;
  float base, top;

  guint32 measures;
  float stretch;
} Span;

typedef struct
{
  guint32 row, span, flips, corner, size;
  float outline, nearest;
  guint32 first, end, n_slices, has_walls;
} Shape;

typedef struct
{
  guint32 first, task;
} Run;

struct _AliRasterizer
{
  AliGl *gl;
  AliArena *arena;
  GLuint images[N_IMAGES], framebuffers[N_IMAGES];
  int width, height; /* of the images */
  GLuint buffers[N_BUFFERS];
  gsize n_stacks;

  /* The layer being drawn. */
  const AliDrawing *drawing;
  const AliSizing *sizing;
  gboolean is_plain;
  AliPosture posture;
  double margin, growth;

  /* The tile being drawn. */
  AliRect tile;
  gboolean in_use[N_IMAGES];
  Phase phase;
  AliWaves waves;
  AliPerspective perspective; /* of the mesh whose turn it is */

  /* The work that waits for a dispatch. */
  GArray *spans, *shapes, *edge_runs, *line_runs;
  guint32 n_flip_words;
};

static void
make_zeros (AliRasterizer *self, guint binding, gsize n_words)
{
  g_autofree guint32 *zeros = g_new0 (guint32, n_words);

  glBindBuffer (GL_SHADER_STORAGE_BUFFER, self->buffers[binding]);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) (n_words * sizeof (guint32)), zeros, GL_DYNAMIC_COPY);
}

AliRasterizer *
ali_rasterizer_new (AliGl *gl, AliArena *arena)
{
  AliRasterizer *self = g_new (AliRasterizer, 1);

  *self = (AliRasterizer){ .gl = gl,
                           .arena = arena,
                           .spans = g_array_new (FALSE, FALSE, sizeof (Span)),
                           .shapes = g_array_new (FALSE, FALSE, sizeof (Shape)),
                           .edge_runs = g_array_new (FALSE, FALSE, sizeof (Run)),
                           .line_runs = g_array_new (FALSE, FALSE, sizeof (Run)) };
  glGenBuffers (N_BUFFERS - SPANS, &self->buffers[SPANS]);
  make_zeros (self, FLIPS, FLIP_WORDS);
  return self;
}

void
ali_rasterizer_free (AliRasterizer *self)
{
  glDeleteFramebuffers (N_IMAGES, self->framebuffers);
  glDeleteTextures (N_IMAGES, self->images);
  glDeleteBuffers (N_BUFFERS, self->buffers);
  ali_waves_release (&self->waves);
  g_array_unref (self->spans);
  g_array_unref (self->shapes);
  g_array_unref (self->edge_runs);
  g_array_unref (self->line_runs);
  g_free (self);
}

static void
use_image (AliRasterizer *self, guint image)
{
  if (self->in_use[image])
    return;
  self->in_use[image] = TRUE;
  ali_gl_attach (&self->framebuffers[image], &self->images[image], 1);
  ali_gl_clear_ids (0, image == CLAIMS && !self->is_plain ? GRIDS
                                                          : ali_rect_move (self->tile, -self->tile.x0, -self->tile.y0));
}

static void
upload (AliRasterizer *self, guint binding, gconstpointer data, gsize size)
{
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, binding, self->buffers[binding]);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) size, data, GL_STREAM_DRAW);
}

/* Whether markers find out which of them are buried. In a raised layer it is not the later one that buries. */
static gboolean
has_claims (const AliRasterizer *self)
{
  return self->is_plain || (!self->drawing->is_raised && self->waves.need_claims);
}

/* Whether the plain symbol draws specks as their outlines, so that a pale islet shows. */
static gboolean
outlines_specks (const AliRasterizer *self)
{
  return self->is_plain && self->sizing->family == ALI_FAMILY_AREAS && !ali_brush_fades_outlines (self->drawing->brush);
}

static AliProgram
choose_program (const AliRasterizer *self, AliStep step)
{
  const AliSymbol *symbol = self->sizing->symbol;
  AliProgram program = ali_step_get_program (step, self->posture, self->is_plain);

  if (program == ALI_PROGRAM_SPECKS && outlines_specks (self))
    return ALI_PROGRAM_OUTLINED_SPECKS;
  if (program == ALI_PROGRAM_SYMBOL_SPECKS && self->waves.are_several)
    return ALI_PROGRAM_WAVE_SPECKS;
  if (program == ALI_PROGRAM_SYMBOL_EDGES && symbol->join == ALI_JOIN_ROUND && symbol->cap == ALI_CAP_ROUND &&
      symbol->dash == ALI_DASH_SOLID)
    return ALI_PROGRAM_SMOOTH_EDGES;
  return program;
}

static void
use_program (AliRasterizer *self, AliStep step)
{
  AliGl *gl = self->gl;
  const AliDrawing *drawing = self->drawing;

  ali_gl_use (gl, choose_program (self, step));
  if (drawing->floor != NULL)
    {
      ali_floor_bind (drawing->floor, gl);
      glUniform1i (ali_gl_uniform (gl, "phase"), (GLint) self->phase);
    }
  if (!self->is_plain || self->posture == ALI_POSTURE_EXTRUDED)
    {
      ali_brush_bind (drawing->brush, gl, self->tile);
      ali_waves_bind (&self->waves, gl);
      glUniform1i (ali_gl_uniform (gl, "is_opaque"), ali_sizing_is_opaque (self->sizing) && !drawing->is_raised);
      glUniform1i (ali_gl_uniform (gl, "has_claims"), has_claims (self));
    }
  glUniform4i (ali_gl_uniform (gl, "tile"), self->tile.x0, self->tile.y0, self->tile.x1, self->tile.y1);
  glUniform1f (ali_gl_uniform (gl, "symbol_scale"), (float) self->sizing->scale);
  glUniform1f (ali_gl_uniform (gl, "symbol_reach"), (float) self->margin);
  glUniform1i (ali_gl_uniform (gl, "side"), (int) ceil (ALI_MARKER_SIZE * self->sizing->scale));
}

static void
dispatch (guint n_groups, guint n_slices)
{
  glDispatchCompute (n_groups, n_slices, 1);
  glMemoryBarrier (GL_ALL_BARRIER_BITS);
}

/* How many invocations should share the drawing of so many pixels. */
static guint
count_slices (double n_pixels)
{
  return (guint) fmin (fmax (ceil (n_pixels / SLICE_PIXELS), 1), MAX_SLICES);
}

/* In a tilted view, the affine map of a span leads to the terrain's grid. */
static AliAffine
find_way_to_grid (const AliPlacedMesh *placed, const AliTerrain *terrain)
{
  const AliAffine *grid = &terrain->to_grid, *map = &placed->to_map;

  return (AliAffine){ .to = ali_affine_apply (grid, map->to),
                      .x_axis = { map->x_axis.x * grid->x_axis.x, map->x_axis.y * grid->y_axis.y },
                      .y_axis = { map->y_axis.x * grid->x_axis.x, map->y_axis.y * grid->y_axis.y } };
}

/* The result is valid until the next call. */
static Span *
add_span (AliRasterizer *self, const AliPlacedMesh *placed, guint32 first, guint32 count)
{
  const AliFloor *floor = self->drawing->floor;
  const AliAffine *affine =
      floor != NULL ? (AliAffine[]){ find_way_to_grid (placed, floor->terrain) } : &placed->to_pixels;
  Span span = { { (float) affine->x_axis.x, (float) affine->x_axis.y, (float) affine->y_axis.x,
                  (float) affine->y_axis.y },
                { (float) affine->to.x, (float) affine->to.y },
                first,
                count,
                .measures = placed->mesh->measures };

  if (floor != NULL)
    {
      ali_projection_to_floats (&self->perspective.projection, span.projection);
      span.stretch = (float) self->perspective.stretch;
      span.plane[1] = self->perspective.is_eye_buried ? -1 : 1;
      span.heights = placed->mesh->facets != NULL ? placed->mesh->slot.count / 2 : 0;
    }
  g_array_append_val (self->spans, span);
  return &g_array_index (self->spans, Span, self->spans->len - 1);
}

static double
get_speck_pixels (const AliRasterizer *self)
{
  return ALI_SPECK_PIXELS * (1 + self->drawing->coarseness) / 2;
}

/* How many of the mesh's parts are more than specks. */
static guint32
count_shapes (const AliRasterizer *self, const AliPlacedMesh *placed)
{
  double limit = get_speck_pixels (self) * placed->pixel_size;
  guint32 n = 0;

  while (n < placed->mesh->n_parts && ali_mesh_part_size (&placed->mesh->parts[n]) > limit)
    n++;
  return n;
}

static void
sift_markers (AliRasterizer *self, AliStep step)
{
  use_program (self, step);
  glUniform1ui (ali_gl_uniform (self->gl, "n_spans"), self->spans->len);
  dispatch ((self->spans->len * SIFTERS + GROUP_SIZE - 1) / GROUP_SIZE, 1);
}

/* The List of shaders/markers.comp goes where the shapes would be, and its Head where the runs would. */
static void
sift_and_draw_markers (AliRasterizer *self, guint n_slices)
{
  guint32 head[] = { 0, n_slices, 1, 0 };

  upload (self, SHAPES, NULL, (gsize) self->spans->len * SPAN_RECORDS * sizeof (guint32));
  upload (self, RUNS, head, sizeof head);
  sift_markers (self, ALI_STEP_SIFT);
  use_program (self, ALI_STEP_MARKERS);
  glBindBuffer (GL_DISPATCH_INDIRECT_BUFFER, self->buffers[RUNS]);
  glDispatchComputeIndirect (0);
  glMemoryBarrier (GL_ALL_BARRIER_BITS);
}

static void
flush_dots (AliRasterizer *self, AliStep step)
{
  double side = fmin (2 * self->sizing->reach * self->growth + 3, SYMBOL_TILE_SIDE);
  double n_pixels = self->is_plain ? 0 : side * side * SPAN_RECORDS / GROUP_SIZE;

  if (self->spans->len == 0)
    return;
  if (step != ALI_STEP_SPECKS)
    use_image (self, CLAIMS);
  if (step == ALI_STEP_MARKERS || outlines_specks (self))
    use_image (self, STROKES);
  upload (self, SPANS, self->spans->data, self->spans->len * sizeof (Span));
  if (!self->is_plain && step == ALI_STEP_MARKERS)
    sift_and_draw_markers (self, count_slices (side * side * MARKER_SHARES));
  else if (!self->is_plain && step == ALI_STEP_CLAIMS)
    sift_markers (self, step);
  else
    {
      use_program (self, step);
      dispatch (self->spans->len, MIN (count_slices (n_pixels), (guint) side));
    }
  g_array_set_size (self->spans, 0);
}

/* A coarse picture leaves out most of the dots that would only cover each other. */
static guint32
choose_stride (const AliRasterizer *self, const AliPlacedMesh *placed, guint32 count, AliStep step)
{
  double area = (placed->pixels.x1 - placed->pixels.x0 + 1) * (placed->pixels.y1 - placed->pixels.y0 + 1);
  double shown = (double) self->drawing->shown->count / self->drawing->shown->size;
  double needed = step == ALI_STEP_SPECKS || self->drawing->floor == NULL ? COARSE_SPECKS : COARSE_MARKERS;

  if (self->drawing->coarseness <= 1)
    return 1;
  return (guint32) fmax (count * shown / (area * needed), 1);
}

/* Unless @largest is 0, they show only at a distance greater than their size divided by it. */
static void
add_records (AliRasterizer *self, const AliPlacedMesh *placed, AliStep step, guint32 first, guint32 end, double largest)
{
  guint32 stride = choose_stride (self, placed, end - first, step);

  for (; first < end; first += stride * SPAN_RECORDS)
    {
      Span *span = add_span (self, placed, placed->mesh->slot.first + first,
                             MIN ((end - first + stride - 1) / stride, SPAN_RECORDS));

      span->largest = (float) largest;
      span->stride = stride;
      if (self->spans->len == BATCH_SPANS)
        flush_dots (self, step);
    }
}

static void
add_dots (AliRasterizer *self, const AliPlacedMesh *placed, AliStep step)
{
  const AliMesh *mesh = placed->mesh;
  guint32 n_shapes = step == ALI_STEP_SPECKS ? count_shapes (self, placed) : 0;

  if (step == ALI_STEP_SPECKS)
    add_records (self, placed, step, n_shapes, mesh->n_specks, 0);
  else
    add_records (self, placed, step, mesh->n_specks, mesh->n_specks + mesh->n_points, 0);

  /* What is a shape at the near end of a mesh may be a speck at the far end. */
  if (self->drawing->floor != NULL)
    add_records (self, placed, step, 0, n_shapes, SPECK_OVERLAP * get_speck_pixels (self) / self->perspective.stretch);
}

static void
draw_runs (AliRasterizer *self, AliStep step, GArray *runs)
{
  for (guint first = 0; first < runs->len; first += BATCH_RUNS)
    {
      guint count = MIN (runs->len - first, BATCH_RUNS);

      upload (self, RUNS, &g_array_index (runs, Run, first), count * sizeof (Run));
      use_program (self, step);
      glUniform1ui (ali_gl_uniform (self->gl, "n_runs"), count);
      dispatch ((count * RUN_LENGTH + GROUP_SIZE - 1) / GROUP_SIZE, 1);
    }
  g_array_set_size (runs, 0);
}

/* Keeps the spans, since the shapes that come next may be of the last one. */
static void
flush_shapes (AliRasterizer *self)
{
  if (self->shapes->len == 0)
    return;
  use_image (self, STROKES);
  upload (self, SPANS, self->spans->data, self->spans->len * sizeof (Span));
  upload (self, SHAPES, self->shapes->data, self->shapes->len * sizeof (Shape));
  draw_runs (self, ALI_STEP_EDGES, self->edge_runs);
  draw_runs (self, ALI_STEP_COVER, self->line_runs);
  g_array_set_size (self->shapes, 0);
  self->n_flip_words = 0;
}

static void
add_runs (GArray *runs, guint32 shape, guint32 slice, guint32 first, guint32 count)
{
  guint at = runs->len;

  g_array_set_size (runs, at + (count + RUN_LENGTH - 1) / RUN_LENGTH);
  for (guint32 done = 0; done < count; done += RUN_LENGTH)
    g_array_index (runs, Run, at++) =
        (Run){ first + done, slice << SLICE_SHIFT | (shape * RUN_LENGTH + MIN (count - done, RUN_LENGTH) - 1) };
}

/* How a part looks, in pixels. */
typedef struct
{
  double size;
  double longest; /* of its edges */
  double wall;    /* the height of its walls */
  double growth;  /* of its symbol, where it is nearest */
} Look;

static guint32
slice_edges (const AliRasterizer *self, const AliMeshPart *part, Look look)
{
  const AliSizing *sizing = self->sizing;
  double width;

  if (self->is_plain && look.wall == 0)
    return 1;
  width = part->is_area
              ? ali_sizing_get (sizing, ALI_AMOUNT_OUTLINE, part->row)
              : ali_sizing_get (sizing, ALI_AMOUNT_WIDTH, part->row) + 2 * sizing->symbol->casing * sizing->scale;
  width = width * look.growth + 1;
  return count_slices ((fmin (look.longest, 2 * SYMBOL_TILE_SIDE) + 2 * width) *
                       fmin (width + look.wall, 2 * SYMBOL_TILE_SIDE));
}

static void
add_shape (AliRasterizer *self, const AliMesh *mesh, const AliMeshPart *part, const AliPartSight *sight, Look look)
{
  gboolean is_filled = part->is_area && self->sizing->symbol->fill != ALI_FILL_NONE;
  AliRect inside = is_filled ? ali_rect_touched (self->tile, sight->pixels) : (AliRect){ 0 };
  guint32 width = inside.x1 - inside.x0, height = width > 0 ? inside.y1 - inside.y0 : 0,
          n_words = (width + 31) / 32 * height;
  guint32 first = 2 * (mesh->slot.first + mesh->n_specks + mesh->n_points) + part->first_vertex;
  double strength = ali_brush_fades_outlines (self->drawing->brush)
                        ? (look.size / self->sizing->scale - OUTLINE_BEGINS) / (OUTLINE_FULL - OUTLINE_BEGINS)
                        : 1;
  Shape shape;

  if (self->n_flip_words + n_words > FLIP_WORDS || self->edge_runs->len >= BATCH_RUNS)
    flush_shapes (self);
  shape = (Shape){ part->row,
                   self->spans->len - 1,
                   self->n_flip_words,
                   (guint32) inside.x0 | (guint32) inside.y0 << 16,
                   width | height << 16,
                   part->is_area ? (float) CLAMP (strength, 0, 1) : -1,
                   sight->nearest,
                   first,
                   first + part->n_vertices,
                   slice_edges (self, part, look),
                   is_filled };
  for (guint32 slice = 0; slice < shape.n_slices; slice++)
    add_runs (self->edge_runs, self->shapes->len, slice, first, part->n_vertices - 1);
  add_runs (self->line_runs, self->shapes->len, 0, 0, height);
  g_array_append_val (self->shapes, shape);
  self->n_flip_words += n_words;
}

static gboolean
reaches_tile (const AliRasterizer *self, AliBox pixels)
{
  return ali_box_intersects (ali_box_grow (pixels, self->margin), ali_rect_to_box (self->tile));
}

static void
add_flat_shape (AliRasterizer *self, const AliPlacedMesh *placed, const AliMeshPart *part)
{
  AliPartSight sight = { ali_affine_apply_box (&placed->to_pixels,
                                               (AliBox){ part->x0, part->y0, part->x1, part->y1 }) };

  if (reaches_tile (self, sight.pixels))
    add_shape (self, placed->mesh, part, &sight,
               (Look){ ali_box_size (sight.pixels), part->longest / placed->pixel_size, 0, 1 });
}

/* A polygon that is raised by @lift has a level roof. Any other keeps the plane that the mesh has for it. */
static void
add_facet (AliRasterizer *self, const AliPlacedMesh *placed, const AliMeshPart *part, const AliPartSight *sight,
           double lift)
{
  AliFacet roof = { .middle = { part->x0, part->y0, sight->heights.high }, .normal = { 0, 0, 1 } };
  const AliFacet *facet = lift > 0 ? &roof : ali_mesh_get_facet (placed->mesh, part);
  Span *span = add_span (self, placed, 0, 0);

  if (lift > 0)
    {
      span->base = (float) sight->heights.low;
      span->top = fmaxf ((float) sight->heights.high, nextafterf (span->base, INFINITY));
    }
  if (!part->is_area || facet == NULL || facet->touches_ground)
    return;
  ali_perspective_see_facet (&self->perspective, facet, span->plane);
  span->shade = ali_perspective_shade_facet (&self->perspective, facet);
  span->farthest = sight->farthest;
}

static void
add_tilted_shape (AliRasterizer *self, const AliPlacedMesh *placed, const AliMeshPart *part)
{
  const AliCamera *camera = &self->drawing->floor->camera;
  gboolean is_extruded = self->posture == ALI_POSTURE_EXTRUDED;
  double lift = is_extruded && part->is_area ? ali_sizing_get (self->sizing, ALI_AMOUNT_HEIGHT, part->row) : 0;
  double size, magnification, wall;
  AliPartSight sight;
  AliBox *box = &sight.pixels;

  if ((self->phase == PHASE_CLAIMING && !part->is_area) ||
      !ali_perspective_see_part (&self->perspective, part, lift, get_speck_pixels (self), &sight) ||
      !reaches_tile (self, *box))
    return;
  if (is_extruded || (placed->mesh->facets != NULL && part->is_area))
    add_facet (self, placed, part, &sight, lift);
  size = ali_box_size (*box);
  magnification = sight.nearest / ALI_CAMERA_NEAR;
  wall = (sight.heights.high - sight.heights.low) * camera->units_per_metre / camera->pixel_size * magnification;
  /* Towards the horizon polygons crowd in height long before they do in width. */
  add_shape (self, placed->mesh, part, &sight,
             (Look){ fmin (sqrt (size * fmin (2 * (box->y1 - box->y0), size)),
                           lift > 0 ? ali_mesh_part_size (part) * self->perspective.stretch * magnification : INFINITY),
                     fmin (part->longest * self->perspective.stretch * magnification, 2 * size),
                     lift > 0 ? fmin (wall, size) : 0, self->growth > 1 ? magnification : 1 });
}

static void
add_shapes (AliRasterizer *self, const AliPlacedMesh *placed)
{
  guint32 n_shapes = count_shapes (self, placed);

  if (n_shapes > 0)
    add_span (self, placed, 0, 0);
  for (guint32 i = 0; i < n_shapes; i++)
    if (ali_waves_has_row (&self->waves, placed->mesh->parts[i].row) &&
        ali_bitset_has (self->drawing->shown, placed->mesh->parts[i].row))
      (self->drawing->floor != NULL ? add_tilted_shape : add_flat_shape) (self, placed, &placed->mesh->parts[i]);
}

/* Draws one kind of thing from all of the meshes. */
static void
draw_all (AliRasterizer *self, AliStep step)
{
  const GArray *meshes = self->drawing->meshes;

  for (guint page = 0; page < ali_arena_count_pages (self->arena); page++)
    {
      glBindBufferBase (GL_SHADER_STORAGE_BUFFER, RECORDS, ali_arena_get_buffer (self->arena, page));
      for (guint i = 0; i < meshes->len; i++)
        {
          const AliPlacedMesh *placed = &g_array_index (meshes, AliPlacedMesh, i);

          if (placed->mesh->slot.page != page || !reaches_tile (self, placed->pixels))
            continue;
          if (self->drawing->floor != NULL)
            self->perspective = ali_perspective_new (placed, self->drawing->floor);
          if (step == ALI_STEP_EDGES)
            add_shapes (self, placed);
          else
            add_dots (self, placed, step);
        }
      if (step == ALI_STEP_EDGES)
        flush_shapes (self);
      else
        flush_dots (self, step);
      g_array_set_size (self->spans, 0);
    }
}

static void
draw_phase (AliRasterizer *self, Phase phase)
{
  self->phase = phase;
  ali_waves_plan (&self->waves, self->drawing->brush, self->drawing->meshes, self->tile,
                  self->drawing->coarseness > 1 ? COARSE_SPECKS : INFINITY);
  if (phase != PHASE_WINNING && has_claims (self))
    draw_all (self, ALI_STEP_CLAIMS);
  while (ali_waves_advance (&self->waves))
    {
      draw_all (self, ALI_STEP_SPECKS);
      draw_all (self, ALI_STEP_EDGES);
      draw_all (self, ALI_STEP_MARKERS);
    }
}

static gsize
count_groups_of_stacks (int width, int height)
{
  return ((gsize) width * height + GROUP_SIZE * BLENDED_PIXELS - 1) / ((gsize) GROUP_SIZE * BLENDED_PIXELS);
}

static void
blend_stacks (AliRasterizer *self)
{
  use_image (self, STROKES);
  use_program (self, ALI_STEP_BLEND);
  dispatch (count_groups_of_stacks (self->tile.x1 - self->tile.x0, self->tile.y1 - self->tile.y0), 1);
}

static void
color_tile (AliRasterizer *self, const AliPass *pass, AliRect rect)
{
  const AliDrawing *drawing = self->drawing;
  AliGl *gl = self->gl;

  ali_gl_use (gl, self->in_use[STROKES] ? ali_step_get_program (ALI_STEP_COLORS, self->posture, self->is_plain)
                                        : ALI_PROGRAM_FILLS);
  ali_gl_bind_texture (1, self->images[FILLS]);
  ali_gl_bind_texture (2, self->images[STROKES]);
  ali_gl_bind_texture (3, self->images[DEPTHS]);
  glUniform2i (ali_gl_uniform (gl, "corner"), self->tile.x0 - pass->target->rect.x0,
               self->tile.y0 - pass->target->rect.y0);
  if (drawing->floor != NULL && !drawing->is_raised)
    ali_floor_draw (drawing->floor, pass, gl, rect);
  else
    ali_target_draw (pass, gl, rect);
}

static void
draw_tile (AliRasterizer *self, const AliPass *pass)
{
  memset (self->in_use, 0, sizeof self->in_use);
  use_image (self, FILLS);
  if (self->drawing->floor != NULL)
    use_image (self, STROKES);
  if (self->drawing->is_raised)
    use_image (self, DEPTHS);
  for (guint i = 0; i < N_IMAGES; i++)
    glBindImageTexture (i, self->images[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, FLIPS, self->buffers[FLIPS]);
  if (!self->is_plain)
    glBindBufferBase (GL_SHADER_STORAGE_BUFFER, STACKS, self->buffers[STACKS]);
  ali_gl_bind_texture (0, self->drawing->paint);
  if (self->drawing->is_raised)
    draw_phase (self, PHASE_CLAIMING);
  draw_phase (self, self->drawing->is_raised ? PHASE_WINNING : PHASE_DRAPING);
  if (!self->is_plain)
    blend_stacks (self);
  color_tile (self, pass, self->tile);
}

/* A second call undoes it. */
static void
swap_images (AliRasterizer *self, AliIdTile *kept)
{
  AliIdTile own = { kept->rect, self->images[FILLS], self->images[STROKES], self->in_use[STROKES] };

  self->tile = kept->rect;
  self->images[FILLS] = kept->fills;
  self->images[STROKES] = kept->strokes;
  self->in_use[STROKES] = kept->has_strokes;
  *kept = own;
}

static void
draw_and_keep_tile (AliRasterizer *self, const AliPass *pass)
{
  AliIdTile *kept = ali_id_cache_add_tile (self->drawing->ids, self->tile);

  swap_images (self, kept);
  draw_tile (self, pass);
  swap_images (self, kept);
}

static void
color_kept_tiles (AliRasterizer *self, const AliPass *pass, AliRect region)
{
  ali_gl_bind_texture (0, self->drawing->paint);
  for (guint i = 0; i < self->drawing->ids->n_drawn; i++)
    {
      AliIdTile *kept = &g_array_index (self->drawing->ids->tiles, AliIdTile, i);
      AliRect rect = ali_rect_touched (region, ali_rect_to_box (kept->rect));

      swap_images (self, kept);
      if (!ali_rect_is_empty (rect))
        color_tile (self, pass, rect);
      swap_images (self, kept);
    }
}

static void
make_stacks (AliRasterizer *self, AliRect rect)
{
  gsize n_stacks =
      count_groups_of_stacks (MIN (rect.x1 - rect.x0, SYMBOL_TILE_SIDE), MIN (rect.y1 - rect.y0, SYMBOL_TILE_SIDE)) *
      GROUP_SIZE * BLENDED_PIXELS;

  if (n_stacks <= self->n_stacks)
    return;
  self->n_stacks = n_stacks;
  make_zeros (self, STACKS, n_stacks * (STACK_DEPTH + 1));
}

static void
make_room (AliRasterizer *self, AliRect rect)
{
  int width = MIN (rect.x1 - rect.x0, TILE_SIDE), height = MIN (rect.y1 - rect.y0, TILE_SIDE);

  width = MAX (width, self->is_plain ? 0 : GRIDS.x1);
  height = MAX (height, self->is_plain ? 0 : GRIDS.y1);
  if (width <= self->width && height <= self->height && (self->images[DEPTHS] != 0 || !self->drawing->is_raised))
    return;
  self->width = MAX (self->width, width);
  self->height = MAX (self->height, height);
  for (guint i = 0; i < N_IMAGES; i++)
    if (i != DEPTHS || self->images[i] != 0 || self->drawing->is_raised)
      ali_gl_make_texture (&self->images[i], GL_R32UI, self->width, self->height);
}

void
ali_rasterizer_draw (AliRasterizer *self, const AliDrawing *drawing, const AliPass *pass, AliRect region)
{
  const AliCamera *camera = &drawing->brush->camera;
  gboolean keeps;
  int side;

  self->drawing = drawing;
  self->sizing = &drawing->brush->sizing;
  self->is_plain = ali_sizing_is_plain (self->sizing);
  self->margin = ali_sizing_get_margin (self->sizing, camera);
  self->growth = ali_sizing_get_growth (self->sizing, camera);
  self->posture = ali_sizing_get_lift (self->sizing, camera) > 0 ? ALI_POSTURE_EXTRUDED
                  : drawing->is_raised                           ? ALI_POSTURE_RAISED
                  : drawing->floor != NULL                       ? ALI_POSTURE_DRAPED
                                                                 : ALI_POSTURE_FLAT;
  if (drawing->ids != NULL && drawing->ids->is_valid)
    {
      color_kept_tiles (self, pass, region);
      return;
    }
  make_room (self, pass->target->rect);
  if (!self->is_plain)
    make_stacks (self, pass->target->rect);
  side = self->is_plain ? TILE_SIDE : SYMBOL_TILE_SIDE;
  keeps = drawing->ids != NULL && ali_id_cache_begin (drawing->ids, side);
  for (int y = region.y0; y < region.y1; y += side)
    for (int x = region.x0; x < region.x1; x += side)
      {
        self->tile = (AliRect){ x, y, MIN (x + side, region.x1), MIN (y + side, region.y1) };
        (keeps ? draw_and_keep_tile : draw_tile) (self, pass);
      }
  self->drawing = NULL;
}
