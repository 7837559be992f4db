/* Draws a cloud in two steps. Compute shaders find the point of each pixel of the view, and that is kept until the view
 * or the points change. Colours, lighting and ids are made from it, so a new style or a click draws no points. */

#include "render/ali-painter.h"

#include "render/ali-cloud-detail.h"
#include "render/ali-symbols.h"

/* Points lie unevenly, so they have to be wider than their spacing to close the gaps. */
constexpr double OVERLAP = 1.5;

/* So few points, in view or in the selection, would be overlooked at the size of a pixel. */
constexpr guint32 FEW_POINTS = 5000;
constexpr double NOTICEABLE_SIZE = 3;

constexpr int RAMP_COLORS = 1024;
constexpr guint MAX_GROUPS = 65535;
constexpr float SHADING = 0.72F;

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

  GLuint images[2], framebuffer, spans, colors;
  AliRect view;
  guint64 drawn_revision;
  double usual_size, distance_per_depth;
  int n_colors;
} CloudPainter;

static AliStyle *
get_style (const CloudPainter *self)
{
  return ali_feature_layer_get_style (ALI_FEATURE_LAYER (self->head.layer));
}

static void
upload_colors (CloudPainter *self)
{
  const AliStyle *style = get_style (self);
  AliColor ramp[RAMP_COLORS];

  self->n_colors = style->kind == ALI_STYLE_RAMP ? RAMP_COLORS : (int) style->colors->len;
  for (int i = 0; style->kind == ALI_STYLE_RAMP && i < RAMP_COLORS; i++)
    ramp[i] = ali_palette_sample (style->palette, i / (RAMP_COLORS - 1.0));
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
    upload_colors (self);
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

/* Also notes what the lighting needs to know of the points. */
static GArray *
list_spans (CloudPainter *self, double largest, guint64 *n_points)
{
  g_autoptr (GArray) parts = ali_cloud_detail_list_parts (self->detail);
  GArray *spans = g_array_sized_new (FALSE, FALSE, sizeof (Span), parts->len);
  double factor = OVERLAP * ali_cloud_layer_get_look (ALI_CLOUD_LAYER (self->head.layer)).size, sizes = 0;

  for (guint i = 0; i < parts->len; i++)
    {
      const AliCloudPart *part = &g_array_index (parts, AliCloudPart, i);
      const AliSeen *up = &part->projection.z_axis;
      Span span = { .size = (float) (factor * part->spacing), .is_stale = part->is_stale };

      ali_projection_to_floats (&part->projection, span.projection);
      for (guint32 done = 0; done < part->count; done += span.count)
        {
          span.count = ali_cloud_slots_get_run (part->slots, done, part->count, &span.first);
          g_array_append_val (spans, span);
        }
      *n_points += part->count;
      sizes += part->count * fmin (span.size / fmax (part->projection.origin.w, ALI_CAMERA_NEAR), largest);
      self->distance_per_depth = up->w / up->z;
    }
  self->usual_size = sizes / (double) MAX (*n_points, 1);
  return spans;
}

static void
clear_images (CloudPainter *self)
{
  const AliCamera *camera = &self->head.studio->camera;

  if (self->view.x1 != camera->width || self->view.y1 != camera->height)
    for (gsize i = 0; i < G_N_ELEMENTS (self->images); i++)
      ali_gl_make_texture (&self->images[i], GL_R32UI, camera->width, camera->height);
  self->view = (AliRect){ 0, 0, camera->width, camera->height };
  ali_gl_attach (&self->framebuffer, self->images, G_N_ELEMENTS (self->images));
  for (guint i = 0; i < G_N_ELEMENTS (self->images); i++)
    {
      ali_gl_clear_ids (i, self->view);
      glBindImageTexture (i, self->images[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    }
}

static void
draw_points (CloudPainter *self)
{
  AliGl *gl = self->head.studio->gl;
  double scale = self->head.studio->camera.scale_factor, largest = ceil (ALI_CLOUD_POINT_SIZE * scale);
  guint64 n_points = 0;
  g_autoptr (GArray) spans = list_spans (self, largest, &n_points);
  guint32 n_selected = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (self->head.layer))->count;
  float noticeable = (float) ceil (NOTICEABLE_SIZE * scale);

  clear_images (self);
  glBindBufferBase (GL_SHADER_STORAGE_BUFFER, 1, self->spans);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) (spans->len * sizeof (Span)), spans->data, GL_STREAM_DRAW);
  ali_gl_bind_texture (POINTS, ali_cloud_pool_get_points (ali_cloud_detail_get_pool (self->detail)));
  ali_gl_bind_texture (DEPTHS, self->images[0]);
  for (AliProgram program = ALI_PROGRAM_CLAIM_CLOUD; program <= ALI_PROGRAM_CLOUD; program++)
    {
      ali_gl_use (gl, program);
      glUniform2i (ali_gl_uniform (gl, "view"), self->view.x1, self->view.y1);
      glUniform3f (ali_gl_uniform (gl, "sizes"), n_points < FEW_POINTS ? noticeable : 1,
                   MIN (n_points, n_selected) < FEW_POINTS ? noticeable : 1, (float) largest);
      for (guint first = 0; first < spans->len; first += MAX_GROUPS)
        {
          glUniform1ui (ali_gl_uniform (gl, "first_span"), first);
          glDispatchCompute (MIN (spans->len - first, MAX_GROUPS), 1, 1);
        }
      glMemoryBarrier (GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    }
  self->drawn_revision = ali_cloud_detail_get_revision (self->detail);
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
  glUniform1ui (ali_gl_uniform (gl, "no_value_color"), ALI_COLOR_NO_VALUE);
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  CloudPainter *self = (CloudPainter *) painter;
  const AliCloudPool *pool = ali_cloud_detail_get_pool (self->detail);
  AliGl *gl = painter->studio->gl;
  AliShading shading = ali_cloud_layer_get_look (ALI_CLOUD_LAYER (painter->layer)).shading;
  gboolean is_deep = pass->target->depth != 0;
  gboolean is_shaded = shading == ALI_SHADING_ALWAYS || (shading == ALI_SHADING_IN_3D && is_deep);

  if (pool == NULL)
    return;
  if (self->drawn_revision != ali_cloud_detail_get_revision (self->detail))
    draw_points (self);
  ali_gl_use (gl, is_deep     ? ALI_PROGRAM_DEEP_CLOUD_COLORS
                  : is_shaded ? ALI_PROGRAM_SHADED_CLOUD_COLORS
                              : ALI_PROGRAM_CLOUD_COLORS);
  ali_gl_bind_texture (POINTS, ali_cloud_pool_get_points (pool));
  ali_gl_bind_texture (DEPTHS, self->images[0]);
  ali_gl_bind_texture (SLOTS, self->images[1]);
  ali_gl_bind_texture (VALUES, ali_cloud_pool_get_values (pool));
  ali_gl_bind_texture (COLORS, self->colors);
  set_colors (self);
  glUniform2i (ali_gl_uniform (gl, "corner"), pass->target->rect.x0, pass->target->rect.y0);
  glUniform1f (ali_gl_uniform (gl, "distance_per_depth"), (float) self->distance_per_depth);
  glUniform1f (ali_gl_uniform (gl, "shading"), is_shaded ? SHADING : 0);
  glUniform1i (ali_gl_uniform (gl, "radius"),
               (int) fmax (painter->studio->camera.scale_factor, self->usual_size * 0.7));
  ali_target_draw (pass, gl, region);
}

static void
clear (AliPainter *painter)
{
  CloudPainter *self = (CloudPainter *) painter;

  ali_cloud_detail_free (self->detail);
  glDeleteTextures (G_N_ELEMENTS (self->images), self->images);
  glDeleteTextures (1, &self->colors);
  glDeleteFramebuffers (1, &self->framebuffer);
  glDeleteBuffers (1, &self->spans);
}

AliPainter *
ali_cloud_painter_new (const AliPainter *head)
{
  CloudPainter *self = g_new (CloudPainter, 1);

  *self = (CloudPainter){ *head, ali_cloud_detail_new (ALI_CLOUD_LAYER (head->layer)) };
  glGenBuffers (1, &self->spans);
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  return &self->head;
}
