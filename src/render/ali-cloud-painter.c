/* Draws a cloud in three steps, and keeps the result of each. Compute shaders find the point that wins each cell of the
 * view. The cells get their colours, lighting and ids, and gaps are filled. Then they are laid over the target. So a
 * new style draws no points, and a click colours none. A cell is a pixel, unless there is no GPU and much to draw. */

#include "render/ali-painter.h"

#include "render/ali-cloud-detail.h"
#include "render/ali-symbols.h"

/* Points lie unevenly, so they have to be wider than their spacing. What gaps are left get filled afterwards. */
constexpr double OVERLAP = 1.2;
constexpr double LEAST_SIZE_THAT_FILLS = 0.7;
constexpr double DEPTH_OF_A_GAP = 3; /* in cells */

/* So few points, in view or in the selection, would be overlooked at the size of a pixel. */
constexpr guint32 FEW_POINTS = 5000;
constexpr double NOTICEABLE_SIZE = 3;

/* Software has cells of one pixel while the view, or the area of the points together, has at most this many. */
constexpr double SMALL_VIEW = 600000;
constexpr double SMALL_AREA = 1600000;
constexpr double LARGEST_CELL = 4;

/* As shaders/features.frag has them. */
constexpr AliColor SELECTION_COLOR = 0xffc70d;
constexpr double SELECTION_OPACITY = 0.7;

constexpr int RAMP_COLORS = 1024;
constexpr guint MAX_GROUPS = 65535;
constexpr float SHADING = 0.7F;
constexpr double SHADE_OF_A_SLOPE = 0.55;

/* The units of shaders/cloud.frag. */
enum
{
  POINTS,
  DEPTHS,
  SLOTS,
  VALUES,
  COLORS
};

/* Its sources of colour. */
enum
{
  BY_HEIGHT,
  BY_VALUE,
  VALUE_IS_COLOR
};

typedef struct
{
  float projection[16];
  guint32 first, count;
  float size;
  guint32 is_stale;
} Span;

typedef struct
{
  AliPainter head;
  AliCloudDetail *detail;

  GLuint images[2], image_framebuffer, cells, cell_framebuffer, spans, colors;
  GLenum cell_format;
  int image_width, image_height, n_colors;

  guint64 drawn_revision;
  gboolean is_colored;
  int cell_size;
  AliRect grid; /* the cells in use */
  double usual_size, distance_per_depth;
} CloudPainter;

static AliStyle *
get_style (const CloudPainter *self)
{
  return ali_feature_layer_get_style (ALI_FEATURE_LAYER (self->head.layer));
}

static AliCloudLook
get_look (const CloudPainter *self)
{
  return ali_cloud_layer_get_look (ALI_CLOUD_LAYER (self->head.layer));
}

static void
upload_colors (CloudPainter *self)
{
  const AliStyle *style = get_style (self);
  AliColor ramp[RAMP_COLORS];

  self->n_colors = style->kind == ALI_STYLE_RAMP ? RAMP_COLORS : (int) style->colors->len;
  for (int i = 0; style->kind == ALI_STYLE_RAMP && i < RAMP_COLORS; i++)
    ramp[i] = ali_style_get_color (style, (float) i / (RAMP_COLORS - 1));
  ali_gl_make_texture (&self->colors, GL_R32UI, self->n_colors, 1);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, self->n_colors, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                   style->kind == ALI_STYLE_RAMP ? (gconstpointer) ramp : style->colors->data);
}

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  CloudPainter *self = (CloudPainter *) painter;

  ali_cloud_detail_follow (self->detail, &painter->pending);
  if (painter->pending.what & (ALI_CHANGED_STYLE | ALI_CHANGED_ROWS))
    {
      upload_colors (self);
      self->is_colored = FALSE;
    }
  if (painter->pending.what & ALI_CHANGED_APPEARANCE)
    self->drawn_revision = 0;
  if (!ali_rect_is_empty (region) &&
      !ali_cloud_detail_prepare (self->detail, &painter->studio->camera, painter->studio->is_moving, deadline))
    {
      self->drawn_revision = 0;
      return ALI_FRAME_ROUGH;
    }
  if (ali_layer_get_state (painter->layer) == ALI_LAYER_OPENING)
    return ALI_FRAME_WAITING;
  return ali_layer_get_state (painter->layer) == ALI_LAYER_DRAWABLE ? ALI_FRAME_COARSE : ALI_FRAME_COMPLETE;
}

/* In pixels. */
typedef struct
{
  guint64 n_points;
  double area;
} Tally;

static double
get_point_size (const AliCloudPart *part, double factor)
{
  return factor * part->spacing / fmax (part->projection.origin.w, ALI_CAMERA_NEAR);
}

static Tally
count_parts (const GArray *parts, double factor, double limit)
{
  Tally tally = { 0 };

  for (guint i = 0; i < parts->len; i++)
    {
      const AliCloudPart *part = &g_array_index (parts, AliCloudPart, i);

      tally.n_points += part->count;
      tally.area += part->count * pow (CLAMP (get_point_size (part, factor), 1, fmax (limit, 1)), 2);
    }
  return tally;
}

/* Points that are small anyway get a cell each, and large ones enough cells to look round. */
static int
choose_cell_size (const CloudPainter *self, const Tally *tally)
{
  const AliStudio *studio = self->head.studio;
  double size = self->usual_size / studio->symbol_scale;

  /* A tilted view is coarse while it moves, and so can afford every pixel at rest. */
  if (ali_camera_is_tilted (&studio->camera) && !studio->is_moving)
    return 1;
  if (!studio->gl->is_software || tally->area < SMALL_AREA ||
      (double) studio->camera.width * studio->camera.height < SMALL_VIEW)
    return 1;
  return (int) ceil (studio->symbol_scale *
                     (size < 1.4 * LARGEST_CELL ? CLAMP (floor (size + 0.25), 2, LARGEST_CELL) : 2));
}

/* Appends the parts whose points are from @least to less than @limit pixels wide. */
static void
add_spans (CloudPainter *self, GArray *spans, const GArray *parts, double factor, double least, double limit)
{
  for (guint i = 0; i < parts->len; i++)
    {
      const AliCloudPart *part = &g_array_index (parts, AliCloudPart, i);
      Span span = { .size = (float) (factor * part->spacing / self->cell_size), .is_stale = part->is_stale };

      if (get_point_size (part, factor) < least || get_point_size (part, factor) >= limit)
        continue;
      ali_projection_to_floats (&part->projection, span.projection);
      for (gsize column = 0; column < 4; column++)
        {
          span.projection[4 * column] /= (float) self->cell_size;
          span.projection[4 * column + 1] /= (float) self->cell_size;
        }
      for (guint32 done = 0; done < part->count; done += span.count)
        {
          span.count = ali_cloud_slots_get_run (part->slots, done, part->count, &span.first);
          g_array_append_val (spans, span);
        }
      self->distance_per_depth = part->projection.z_axis.w / part->projection.z_axis.z;
    }
}

static void
clear_images (CloudPainter *self)
{
  const AliCamera *camera = &self->head.studio->camera;
  GLenum format = ali_camera_is_tilted (camera) ? GL_RGBA32UI : GL_RG32UI;

  self->grid = (AliRect){ 0, 0, (camera->width - 1) / self->cell_size + 1, (camera->height - 1) / self->cell_size + 1 };
  if (self->image_width < self->grid.x1 || self->image_height < self->grid.y1 || self->cell_format != format)
    {
      self->cell_format = format;
      self->image_width = self->grid.x1;
      self->image_height = self->grid.y1;
      for (gsize i = 0; i < G_N_ELEMENTS (self->images); i++)
        ali_gl_make_texture (&self->images[i], GL_R32UI, self->image_width, self->image_height);
      ali_gl_make_texture (&self->cells, format, self->image_width, self->image_height);
    }
  ali_gl_attach (&self->image_framebuffer, self->images, G_N_ELEMENTS (self->images));
  for (guint i = 0; i < G_N_ELEMENTS (self->images); i++)
    {
      /* Software clears a whole texture sooner than a part of it. */
      ali_gl_clear_ids (i, (AliRect){ 0, 0, self->image_width, self->image_height });
      glBindImageTexture (i, self->images[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    }
}

static void
dispatch (CloudPainter *self, AliProgram program, guint first, guint end, const float sizes[3])
{
  AliGl *gl = self->head.studio->gl;

  for (; first < end; first += MAX_GROUPS)
    {
      ali_gl_use (gl, program);
      glUniform2i (ali_gl_uniform (gl, "last_cell"), self->grid.x1 - 1, self->grid.y1 - 1);
      glUniform3fv (ali_gl_uniform (gl, "sizes"), 1, sizes);
      glUniform1ui (ali_gl_uniform (gl, "first_span"), first);
      glDispatchCompute (MIN (end - first, MAX_GROUPS), 1, 1);
    }
}

/* The first @n_small spans have points of one cell, for which there are quicker programs. */
static void
run_passes (CloudPainter *self, const GArray *spans, guint n_small, const float sizes[3])
{
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, 1, self->spans);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) (spans->len * sizeof (Span)), spans->data, GL_STREAM_DRAW);
  ali_gl_bind_texture (POINTS, ali_cloud_pool_get_points (ali_cloud_detail_get_pool (self->detail)));
  ali_gl_bind_texture (DEPTHS, self->images[0]);
  for (guint pass = 0; pass < 2; pass++)
    {
      dispatch (self, ALI_PROGRAM_CLAIM_SMALL_CLOUD + pass, 0, n_small, sizes);
      dispatch (self, ALI_PROGRAM_CLAIM_CLOUD + pass, n_small, spans->len, sizes);
      glMemoryBarrier (GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    }
}

static void
draw_points (CloudPainter *self)
{
  g_autoptr (GArray) parts = ali_cloud_detail_list_parts (self->detail);
  g_autoptr (GArray) spans = g_array_sized_new (FALSE, FALSE, sizeof (Span), 2 * parts->len);
  double scale = self->head.studio->symbol_scale, factor = OVERLAP * get_look (self).size;
  Tally tally = count_parts (parts, factor, ALI_CLOUD_POINT_SIZE * scale);
  guint32 n_selected = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (self->head.layer))->count;
  float noticeable, sizes[3];
  double small;
  guint n_small;

  self->usual_size = sqrt (tally.area / (double) MAX (tally.n_points, 1));
  self->cell_size = choose_cell_size (self, &tally);
  noticeable = (float) ceil (NOTICEABLE_SIZE * scale / self->cell_size);
  sizes[0] = tally.n_points < FEW_POINTS ? noticeable : 1;
  sizes[1] = n_selected > 0 && n_selected < FEW_POINTS ? noticeable : sizes[0];
  sizes[2] = (float) ceil (ALI_CLOUD_POINT_SIZE * scale / self->cell_size);
  small = sizes[1] == 1 && self->usual_size < 1.5 * self->cell_size ? 1.9 * self->cell_size : 0;
  add_spans (self, spans, parts, factor, 0, small);
  n_small = spans->len;
  add_spans (self, spans, parts, factor, small, INFINITY);
  clear_images (self);
  run_passes (self, spans, n_small, sizes);
  self->drawn_revision = ali_cloud_detail_get_revision (self->detail);
  self->is_colored = FALSE;
}

static void
set_colors (const CloudPainter *self)
{
  const AliGl *gl = self->head.studio->gl;
  const AliStyle *style = get_style (self);
  double last = self->n_colors - 1, factor = style->kind == ALI_STYLE_RAMP ? last : 1, shift = 0.5;
  int source = style->kind == ALI_STYLE_RGB ? VALUE_IS_COLOR : BY_VALUE;

  if (ali_cloud_detail_get_values (self->detail) == ALI_CLOUD_VALUES_NONE)
    {
      source = BY_HEIGHT;
      factor = style->greatest > style->least ? last / (style->greatest - style->least) : 0;
      shift += (ali_cloud_detail_get_datum (self->detail) - style->least) * factor;
    }
  glUniform1i (ali_gl_uniform (gl, "source"), source);
  glUniform3f (ali_gl_uniform (gl, "to_color"), (float) factor, (float) shift, (float) last);
  glUniform1ui (ali_gl_uniform (gl, "no_value_color"), ali_style_get_color (style, ALI_STYLE_NO_VALUE));
}

static void
color_cells (CloudPainter *self, const AliPass *pass)
{
  const AliCloudPool *pool = ali_cloud_detail_get_pool (self->detail);
  AliGl *gl = self->head.studio->gl;
  AliCloudLook look = get_look (self);
  gboolean is_deep = pass->target->depth != 0;
  gboolean is_shaded = look.shading == ALI_SHADING_ALWAYS || (look.shading == ALI_SHADING_IN_3D && is_deep);
  int radius = (int) fmax (1, round (0.7 * self->usual_size / self->cell_size));

  ali_gl_attach (&self->cell_framebuffer, &self->cells, 1);
  ali_gl_use (gl, is_deep || is_shaded ? ALI_PROGRAM_SHADED_CLOUD_COLORS : ALI_PROGRAM_CLOUD_COLORS);
  ali_gl_bind_texture (POINTS, ali_cloud_pool_get_points (pool));
  ali_gl_bind_texture (DEPTHS, self->images[0]);
  ali_gl_bind_texture (SLOTS, self->images[1]);
  ali_gl_bind_texture (VALUES, ali_cloud_pool_get_values (pool));
  ali_gl_bind_texture (COLORS, self->colors);
  set_colors (self);
  glUniform1ui (ali_gl_uniform (gl, "opacity_bits"), (guint32) lround (255 * pass->opacity) << 24);
  glUniform1ui (ali_gl_uniform (gl, "selected_bits"),
                (guint32) lround (255 * fmax (pass->opacity, SELECTION_OPACITY)) << 24 | SELECTION_COLOR);
  glUniform2i (ali_gl_uniform (gl, "last_cell"), self->grid.x1 - 1, self->grid.y1 - 1);
  glUniform1i (ali_gl_uniform (gl, "gap"), look.size >= LEAST_SIZE_THAT_FILLS);
  glUniform1f (ali_gl_uniform (gl, "distance_per_depth"), (float) self->distance_per_depth);
  glUniform1f (ali_gl_uniform (gl, "shading"), is_shaded ? SHADING : 0);
  glUniform1f (ali_gl_uniform (gl, "slope_factor"), (float) (SHADE_OF_A_SLOPE / radius / self->cell_size));
  glUniform1f (ali_gl_uniform (gl, "gap_depth"), (float) (DEPTH_OF_A_GAP * self->cell_size));
  glUniform1i (ali_gl_uniform (gl, "radius"), radius);
  ali_gl_draw (gl, self->grid, FALSE);
  self->is_colored = TRUE;
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  CloudPainter *self = (CloudPainter *) painter;
  AliGl *gl = painter->studio->gl;

  if (ali_cloud_detail_get_pool (self->detail) == NULL)
    {
      if (pass->clears)
        ali_target_clear (pass->target, region);
      return;
    }
  if (self->drawn_revision != ali_cloud_detail_get_revision (self->detail))
    draw_points (self);
  if (!self->is_colored)
    color_cells (self, pass);
  /* Software takes longer to fill every pixel than to draw the points. The canvas enlarges the picture anyway. */
  if (pass->target->has_one_layer && ali_target_set_cell (pass->target, self->cell_size))
    region = pass->target->rect;
  ali_gl_use (gl, pass->target->depth != 0 ? ALI_PROGRAM_DEEP_CELLS
                  : pass->clears           ? ALI_PROGRAM_ONLY_CELLS
                                           : ALI_PROGRAM_CELLS);
  ali_gl_bind_texture (0, self->cells);
  glUniform3f (ali_gl_uniform (gl, "to_cell"), (float) pass->target->rect.x0, (float) pass->target->rect.y0,
               (float) pass->target->cell / (float) self->cell_size);
  ali_target_draw (pass, gl, region);
}

static void
clear (AliPainter *painter)
{
  CloudPainter *self = (CloudPainter *) painter;

  ali_cloud_detail_free (self->detail);
  glDeleteTextures (G_N_ELEMENTS (self->images), self->images);
  glDeleteTextures (1, &self->colors);
  glDeleteTextures (1, &self->cells);
  glDeleteFramebuffers (1, &self->image_framebuffer);
  glDeleteFramebuffers (1, &self->cell_framebuffer);
  glDeleteBuffers (1, &self->spans);
}

AliPainter *
ali_cloud_painter_new (const AliPainter *head)
{
  CloudPainter *self = g_new (CloudPainter, 1);

  *self = (CloudPainter){ *head, ali_cloud_detail_new (ALI_CLOUD_LAYER (head->layer), head->studio->gl->is_software) };
  glGenBuffers (1, &self->spans);
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  return &self->head;
}
