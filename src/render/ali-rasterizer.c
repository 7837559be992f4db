#include "render/ali-rasterizer.h"

#include "render/ali-perspective.h"

/* Mesa's software driver ends a shader after 65,535 turns of its loops, and these sizes keep each one below that. */
constexpr int TILE_SIDE = 2048;
constexpr int SPAN_RECORDS = 1024;

constexpr int GROUP_SIZE = 64;
constexpr int RUN_LENGTH = 2;
constexpr int MAX_GROUPS = 65535;
constexpr int BATCH_RUNS = MAX_GROUPS * GROUP_SIZE / RUN_LENGTH;
constexpr int FLIP_WORDS = 1 << 20;

/* In pixels. Outlines would blacken a crowd of small polygons, so they fade in between these sizes. */
constexpr double OUTLINE_BEGINS = 4.0;
constexpr double OUTLINE_FULL = 12.0;

/* A part near the limit is drawn both ways, so that no rounding loses it. */
constexpr double SPECK_OVERLAP = 1.05;

/* How many a pixel of a coarse picture needs. */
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

  /* Only a tilted view reads these. */
  float projection[16];
  float plane[3], farthest;
  guint32 heights;
  float largest;
  guint32 stride, shade;
} Span;

typedef struct
{
  guint32 row, span, flips, corner, size;
  float outline, nearest;
} Shape;

typedef struct
{
  guint32 first, shape_and_last;
} Run;

struct _AliRasterizer
{
  AliGl *gl;
  AliArena *arena;
  GLuint images[N_IMAGES], framebuffers[N_IMAGES];
  int width, height; /* of the images */
  GLuint buffers[N_BUFFERS];

  /* The tile being drawn. */
  const AliDrawing *drawing;
  AliRect tile;
  gboolean in_use[N_IMAGES];
  Phase phase;
  AliPerspective perspective; /* of the mesh whose turn it is */

  /* The work that waits for a dispatch. */
  GArray *spans, *shapes, *edge_runs, *line_runs;
  guint32 n_flip_words;
};

AliRasterizer *
ali_rasterizer_new (AliGl *gl, AliArena *arena)
{
  AliRasterizer *self = g_new (AliRasterizer, 1);
  g_autofree guint32 *zeros = g_new0 (guint32, FLIP_WORDS);

  *self = (AliRasterizer){ .gl = gl,
                           .arena = arena,
                           .spans = g_array_new (FALSE, FALSE, sizeof (Span)),
                           .shapes = g_array_new (FALSE, FALSE, sizeof (Shape)),
                           .edge_runs = g_array_new (FALSE, FALSE, sizeof (Run)),
                           .line_runs = g_array_new (FALSE, FALSE, sizeof (Run)) };
  glGenBuffers (N_BUFFERS - SPANS, &self->buffers[SPANS]);
  glBindBuffer (GL_SHADER_STORAGE_BUFFER, self->buffers[FLIPS]);
  glBufferData (GL_SHADER_STORAGE_BUFFER, FLIP_WORDS * sizeof (guint32), zeros, GL_DYNAMIC_COPY);
  return self;
}

void
ali_rasterizer_free (AliRasterizer *self)
{
  glDeleteFramebuffers (N_IMAGES, self->framebuffers);
  glDeleteTextures (N_IMAGES, self->images);
  glDeleteBuffers (N_BUFFERS, self->buffers);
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
  ali_gl_clear_ids (0, ali_rect_move (self->tile, -self->tile.x0, -self->tile.y0));
}

static void
upload (AliRasterizer *self, guint binding, gconstpointer data, gsize size)
{
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, binding, self->buffers[binding]);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) size, data, GL_STREAM_DRAW);
}

static void
use_program (AliRasterizer *self, AliProgram program)
{
  AliGl *gl = self->gl;
  const AliDrawing *drawing = self->drawing;

  ali_gl_use (gl, drawing->floor != NULL ? ali_program_get_tilted (program) : program);
  if (drawing->floor != NULL)
    {
      ali_floor_bind (drawing->floor, gl);
      glUniform1i (ali_gl_uniform (gl, "phase"), (GLint) self->phase);
    }
  glUniform4i (ali_gl_uniform (gl, "tile"), self->tile.x0, self->tile.y0, self->tile.x1, self->tile.y1);
  glUniform1f (ali_gl_uniform (gl, "symbol_scale"), (float) drawing->symbol_scale);
  glUniform1i (ali_gl_uniform (gl, "side"), (int) ceil (ALI_MARKER_SIZE * drawing->symbol_scale));
}

static void
dispatch (guint n_groups)
{
  glDispatchCompute (n_groups, 1, 1);
  glMemoryBarrier (GL_ALL_BARRIER_BITS);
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
                count };

  if (floor != NULL)
    {
      ali_projection_to_floats (&self->perspective.projection, span.projection);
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
flush_dots (AliRasterizer *self, AliProgram program)
{
  if (self->spans->len == 0)
    return;
  if (program != ALI_PROGRAM_SPECKS)
    use_image (self, CLAIMS);
  if (program == ALI_PROGRAM_MARKERS)
    use_image (self, STROKES);
  upload (self, SPANS, self->spans->data, self->spans->len * sizeof (Span));
  use_program (self, program);
  dispatch (self->spans->len);
  g_array_set_size (self->spans, 0);
}

/* A coarse picture leaves out most of the dots that would only cover each other. */
static guint32
choose_stride (const AliRasterizer *self, const AliPlacedMesh *placed, guint32 count, AliProgram program)
{
  double area = (placed->pixels.x1 - placed->pixels.x0 + 1) * (placed->pixels.y1 - placed->pixels.y0 + 1);
  double shown = (double) self->drawing->shown->count / self->drawing->shown->size;

  if (self->drawing->coarseness <= 1)
    return 1;
  return (guint32) fmax (count * shown / (area * (program == ALI_PROGRAM_SPECKS ? COARSE_SPECKS : COARSE_MARKERS)), 1);
}

/* Unless @largest is 0, they show only at a distance greater than their size divided by it. */
static void
add_records (AliRasterizer *self, const AliPlacedMesh *placed, AliProgram program, guint32 first, guint32 end,
             double largest)
{
  guint32 stride = choose_stride (self, placed, end - first, program);

  for (; first < end; first += stride * SPAN_RECORDS)
    {
      Span *span = add_span (self, placed, placed->mesh->slot.first + first,
                             MIN ((end - first + stride - 1) / stride, SPAN_RECORDS));

      span->largest = (float) largest;
      span->stride = stride;
      if (self->spans->len == MAX_GROUPS)
        flush_dots (self, program);
    }
}

static void
add_dots (AliRasterizer *self, const AliPlacedMesh *placed, AliProgram program)
{
  const AliMesh *mesh = placed->mesh;
  guint32 n_shapes = program == ALI_PROGRAM_SPECKS ? count_shapes (self, placed) : 0;

  if (program == ALI_PROGRAM_SPECKS)
    add_records (self, placed, program, n_shapes, mesh->n_specks, 0);
  else
    add_records (self, placed, program, mesh->n_specks, mesh->n_specks + mesh->n_points, 0);

  /* What is a shape at the near end of a mesh may be a speck at the far end. */
  if (self->drawing->floor != NULL)
    add_records (self, placed, program, 0, n_shapes,
                 SPECK_OVERLAP * get_speck_pixels (self) / self->perspective.stretch);
}

static void
draw_runs (AliRasterizer *self, AliProgram program, GArray *runs)
{
  for (guint first = 0; first < runs->len; first += BATCH_RUNS)
    {
      guint count = MIN (runs->len - first, BATCH_RUNS);

      upload (self, RUNS, &g_array_index (runs, Run, first), count * sizeof (Run));
      use_program (self, program);
      glUniform1ui (ali_gl_uniform (self->gl, "n_runs"), count);
      dispatch ((count * RUN_LENGTH + GROUP_SIZE - 1) / GROUP_SIZE);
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
  draw_runs (self, ALI_PROGRAM_EDGES, self->edge_runs);
  draw_runs (self, ALI_PROGRAM_COVER, self->line_runs);
  g_array_set_size (self->shapes, 0);
  self->n_flip_words = 0;
}

static void
add_runs (GArray *runs, guint32 shape, guint32 first, guint32 count)
{
  guint at = runs->len;

  g_array_set_size (runs, at + (count + RUN_LENGTH - 1) / RUN_LENGTH);
  for (guint32 done = 0; done < count; done += RUN_LENGTH)
    g_array_index (runs, Run, at++) = (Run){ first + done, shape * RUN_LENGTH + MIN (count - done, RUN_LENGTH) - 1 };
}

/* @size is how large it looks. */
static void
add_shape (AliRasterizer *self, const AliMesh *mesh, const AliMeshPart *part, const AliPartSight *sight, double size)
{
  AliRect inside = part->is_area ? ali_rect_touched (self->tile, sight->pixels) : (AliRect){ 0 };
  guint32 width = inside.x1 - inside.x0, height = width > 0 ? inside.y1 - inside.y0 : 0,
          n_words = (width + 31) / 32 * height;
  double strength = (size / self->drawing->symbol_scale - OUTLINE_BEGINS) / (OUTLINE_FULL - OUTLINE_BEGINS);
  Shape shape;

  if (self->n_flip_words + n_words > FLIP_WORDS || self->edge_runs->len >= BATCH_RUNS)
    flush_shapes (self);
  shape = (Shape){ part->row,
                   self->spans->len - 1,
                   self->n_flip_words,
                   (guint32) inside.x0 | (guint32) inside.y0 << 16,
                   width | height << 16,
                   part->is_area ? (float) CLAMP (strength, 0, 1) : -1,
                   sight->nearest };
  add_runs (self->edge_runs, self->shapes->len,
            2 * (mesh->slot.first + mesh->n_specks + mesh->n_points) + part->first_vertex, part->n_vertices - 1);
  add_runs (self->line_runs, self->shapes->len, 0, height);
  g_array_append_val (self->shapes, shape);
  self->n_flip_words += n_words;
}

static gboolean
reaches_tile (const AliRasterizer *self, AliBox pixels)
{
  return ali_box_intersects (ali_box_grow (pixels, ALI_SYMBOL_REACH * self->drawing->symbol_scale),
                             ali_rect_to_box (self->tile));
}

static void
add_flat_shape (AliRasterizer *self, const AliPlacedMesh *placed, const AliMeshPart *part)
{
  AliPartSight sight = { ali_affine_apply_box (&placed->to_pixels,
                                               (AliBox){ part->x0, part->y0, part->x1, part->y1 }) };

  if (reaches_tile (self, sight.pixels))
    add_shape (self, placed->mesh, part, &sight, ali_box_size (sight.pixels));
}

static void
add_tilted_shape (AliRasterizer *self, const AliPlacedMesh *placed, const AliMeshPart *part)
{
  const AliFacet *facet = ali_mesh_get_facet (placed->mesh, part);
  AliPartSight sight;
  AliBox *box = &sight.pixels;

  if ((self->phase == PHASE_CLAIMING && !part->is_area) ||
      !ali_perspective_see_part (&self->perspective, part, get_speck_pixels (self), &sight) ||
      !reaches_tile (self, *box))
    return;
  if (facet != NULL && part->is_area)
    {
      Span *span = add_span (self, placed, 0, 0);

      if (!facet->touches_ground)
        ali_perspective_see_facet (&self->perspective, facet, span->plane);
      span->shade = facet->touches_ground ? 0 : ali_perspective_shade_facet (&self->perspective, facet);
      span->farthest = facet->touches_ground ? 0 : sight.farthest;
    }
  /* Towards the horizon polygons crowd in height long before they do in width. */
  add_shape (self, placed->mesh, part, &sight,
             sqrt (ali_box_size (*box) * fmin (2 * (box->y1 - box->y0), ali_box_size (*box))));
}

static void
add_shapes (AliRasterizer *self, const AliPlacedMesh *placed)
{
  guint32 n_shapes = count_shapes (self, placed);

  if (n_shapes > 0)
    add_span (self, placed, 0, 0);
  for (guint32 i = 0; i < n_shapes; i++)
    if (ali_bitset_has (self->drawing->shown, placed->mesh->parts[i].row))
      (self->drawing->floor != NULL ? add_tilted_shape : add_flat_shape) (self, placed, &placed->mesh->parts[i]);
}

/* Draws one kind of thing from all of the meshes. ALI_PROGRAM_EDGES stands for shapes. */
static void
draw_all (AliRasterizer *self, AliProgram program)
{
  const GArray *meshes = self->drawing->meshes;

  for (guint page = 0; page < ali_arena_count_pages (self->arena); page++)
    {
      glBindBufferBase (GL_SHADER_STORAGE_BUFFER, RECORDS, ali_arena_get_buffer (self->arena, page));
      for (guint i = 0; i < meshes->len; i++)
        {
          const AliPlacedMesh *placed = &g_array_index (meshes, AliPlacedMesh, i);

          if (placed->mesh->slot.page == page && self->drawing->floor != NULL)
            self->perspective = ali_perspective_new (placed, self->drawing->floor);
          if (placed->mesh->slot.page == page && program == ALI_PROGRAM_EDGES)
            add_shapes (self, placed);
          else if (placed->mesh->slot.page == page)
            add_dots (self, placed, program);
        }
      if (program == ALI_PROGRAM_EDGES)
        flush_shapes (self);
      else
        flush_dots (self, program);
      g_array_set_size (self->spans, 0);
    }
}

static void
draw_phase (AliRasterizer *self, Phase phase)
{
  self->phase = phase;
  draw_all (self, ALI_PROGRAM_SPECKS);
  draw_all (self, ALI_PROGRAM_EDGES);
  if (phase != PHASE_WINNING)
    draw_all (self, ALI_PROGRAM_CLAIM_MARKERS);
  draw_all (self, ALI_PROGRAM_MARKERS);
}

static void
color_tile (AliRasterizer *self, const AliPass *pass)
{
  const AliDrawing *drawing = self->drawing;
  AliGl *gl = self->gl;

  ali_gl_use (gl, drawing->is_raised       ? ALI_PROGRAM_RAISED_FEATURES
                  : drawing->floor != NULL ? ALI_PROGRAM_DRAPED_FEATURES
                  : self->in_use[STROKES]  ? ALI_PROGRAM_FILLS_AND_STROKES
                                           : ALI_PROGRAM_FILLS);
  ali_gl_bind_texture (1, self->images[FILLS]);
  ali_gl_bind_texture (2, self->images[STROKES]);
  ali_gl_bind_texture (3, self->images[DEPTHS]);
  glUniform2i (ali_gl_uniform (gl, "corner"), self->tile.x0 - pass->target->rect.x0,
               self->tile.y0 - pass->target->rect.y0);
  if (drawing->floor != NULL && !drawing->is_raised)
    ali_floor_draw (drawing->floor, pass, gl, self->tile);
  else
    ali_target_draw (pass, gl, self->tile);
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
  ali_gl_bind_texture (0, self->drawing->paint);
  if (self->drawing->is_raised)
    draw_phase (self, PHASE_CLAIMING);
  draw_phase (self, self->drawing->is_raised ? PHASE_WINNING : PHASE_DRAPING);
  color_tile (self, pass);
}

static void
make_room (AliRasterizer *self, AliRect rect)
{
  int width = MIN (rect.x1 - rect.x0, TILE_SIDE), height = MIN (rect.y1 - rect.y0, TILE_SIDE);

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
  self->drawing = drawing;
  make_room (self, pass->target->rect);
  for (int y = region.y0; y < region.y1; y += TILE_SIDE)
    for (int x = region.x0; x < region.x1; x += TILE_SIDE)
      {
        self->tile = (AliRect){ x, y, MIN (x + TILE_SIDE, region.x1), MIN (y + TILE_SIDE, region.y1) };
        draw_tile (self, pass);
      }
  self->drawing = NULL;
}
