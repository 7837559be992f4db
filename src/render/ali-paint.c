#include "render/ali-paint.h"

constexpr int WORDS_PER_LINE = ALI_PAINT_WIDTH / 32;

/* The units of shaders/paint.frag, and then its output. */
enum
{
  VALUES,
  PASSES,
  SELECTION,
  COLORS,
  BREAKS,
  PAINT,
  N_TEXTURES
};

struct _AliPaint
{
  AliFeatureLayer *layer;
  int height;
  GLuint textures[N_TEXTURES];
  GLuint framebuffer;
  AliStyle *mirrored; /* whose values are in the texture */
};

AliPaint *
ali_paint_new (AliFeatureLayer *layer)
{
  return g_memdup2 (&(AliPaint){ .layer = layer }, sizeof (AliPaint));
}

static void
drop_textures (AliPaint *self)
{
  glDeleteTextures (N_TEXTURES, self->textures);
  memset (self->textures, 0, sizeof self->textures);
  g_clear_pointer (&self->mirrored, ali_style_unref);
}

void
ali_paint_free (AliPaint *self)
{
  drop_textures (self);
  glDeleteFramebuffers (1, &self->framebuffer);
  g_free (self);
}

static int
count_rows_on_line (const AliPaint *self, int line)
{
  return (int) MIN (ali_feature_layer_get_n_rows (self->layer) - (guint32) line * ALI_PAINT_WIDTH, ALI_PAINT_WIDTH);
}

static void
upload_values (AliPaint *self, AliRect lines)
{
  guint n_channels = ali_style_get_n_channels (self->mirrored);
  g_autofree float *floats = g_new (float, ALI_PAINT_WIDTH *n_channels);

  glBindTexture (GL_TEXTURE_2D, self->textures[VALUES]);
  for (int line = lines.y0; line < lines.y1 && n_channels > 0; line++)
    {
      ali_style_mirror (self->mirrored, line * ALI_PAINT_WIDTH, count_rows_on_line (self, line), floats);
      glTexSubImage2D (GL_TEXTURE_2D, 0, 0, line, count_rows_on_line (self, line), 1, n_channels == 1 ? GL_RED : GL_RGB,
                       GL_FLOAT, floats);
    }
}

static void
upload_passes (AliPaint *self, AliRect lines)
{
  const AliBitset *shown = ali_feature_layer_get_shown (self->layer);
  float floats[ALI_PAINT_WIDTH];

  if (ali_feature_layer_get_filter (self->layer) == NULL)
    return;
  glBindTexture (GL_TEXTURE_2D, self->textures[PASSES]);
  for (int line = lines.y0; line < lines.y1; line++)
    {
      int count = count_rows_on_line (self, line);

      for (int i = 0; i < count; i++)
        floats[i] = (float) ali_bitset_has (shown, line * ALI_PAINT_WIDTH + i);
      glTexSubImage2D (GL_TEXTURE_2D, 0, 0, line, count, 1, GL_RED, GL_FLOAT, floats);
    }
}

static void
upload_selection (AliPaint *self, AliRect lines)
{
  const AliBitset *selection = ali_feature_layer_get_selection (self->layer);

  glBindTexture (GL_TEXTURE_2D, self->textures[SELECTION]);
  for (int line = lines.y0; line < lines.y1; line++)
    glTexSubImage2D (GL_TEXTURE_2D, 0, 0, line, (count_rows_on_line (self, line) + 31) / 32, 1, GL_RED_INTEGER,
                     GL_UNSIGNED_INT, selection->words + (gsize) line * WORDS_PER_LINE);
}

static void
upload_list (GLuint *texture, const GArray *list, GLenum sized_format, GLenum format, GLenum type)
{
  ali_gl_make_texture (texture, sized_format, (int) list->len, 1);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, (int) list->len, 1, format, type, list->data);
}

/* Returns whether the values have to be mirrored anew. */
static gboolean
take_style (AliPaint *self, AliStyle *style)
{
  guint n_channels = ali_style_get_n_channels (style);
  gboolean is_new = self->mirrored == NULL || !ali_style_shares_mirror (self->mirrored, style);

  if (is_new)
    ali_gl_make_texture (&self->textures[VALUES], n_channels == 3 ? GL_RGB32F : GL_R32F,
                         n_channels > 0 ? ALI_PAINT_WIDTH : 1, n_channels > 0 ? self->height : 1);
  upload_list (&self->textures[COLORS], style->colors, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT);
  upload_list (&self->textures[BREAKS], style->breaks, GL_RGB32F, GL_RGB, GL_FLOAT);
  ali_style_ref (style);
  g_clear_pointer (&self->mirrored, ali_style_unref);
  self->mirrored = style;
  return is_new;
}

static void
repaint (AliPaint *self, AliGl *gl, AliRect lines)
{
  ali_gl_attach (&self->framebuffer, &self->textures[PAINT], 1);
  for (guint unit = 0; unit < PAINT; unit++)
    ali_gl_bind_texture (unit, self->textures[unit]);
  ali_gl_use (gl, ALI_PROGRAM_PAINT);
  glUniform1i (ali_gl_uniform (gl, "kind"), self->mirrored->kind);
  glUniform1i (ali_gl_uniform (gl, "n_colors"), (GLint) self->mirrored->colors->len);
  glUniform1ui (ali_gl_uniform (gl, "no_value_color"), ALI_COLOR_NO_VALUE);
  glUniform1i (ali_gl_uniform (gl, "filtered"), ali_feature_layer_get_filter (self->layer) != NULL);
  ali_gl_draw (gl, lines, FALSE);
}

void
ali_paint_follow (AliPaint *self, AliGl *gl, AliChange change)
{
  guint32 n_rows = ali_feature_layer_get_n_rows (self->layer);
  AliRect all, lines;

  if (change.what & ALI_CHANGED_ROWS || n_rows > (guint32) self->height * ALI_PAINT_WIDTH)
    {
      drop_textures (self);
      self->height = (int) ((n_rows + ALI_PAINT_WIDTH - 1) / ALI_PAINT_WIDTH);
      /* Even without a filter, or Mesa would compile the shader anew for the first one. */
      ali_gl_make_texture (&self->textures[PASSES], GL_R32F, ALI_PAINT_WIDTH, self->height);
      ali_gl_make_texture (&self->textures[SELECTION], GL_R32UI, WORDS_PER_LINE, self->height);
      ali_gl_make_texture (&self->textures[PAINT], GL_RGBA8, ALI_PAINT_WIDTH, self->height);
      change = ALI_CHANGE_EVERYWHERE (ALI_CHANGED_STYLE | ALI_CHANGED_FILTER | ALI_CHANGED_SELECTION);
    }
  if (n_rows == 0 ||
      !(change.what & (ALI_CHANGED_STYLE | ALI_CHANGED_FILTER | ALI_CHANGED_SELECTION | ALI_CHANGED_CELLS)))
    return;
  all = (AliRect){ 0, 0, ALI_PAINT_WIDTH, self->height };
  lines = (AliRect){ 0, (int) (change.first_row / ALI_PAINT_WIDTH), ALI_PAINT_WIDTH,
                     (int) ((MIN (change.end_row, n_rows) - 1) / ALI_PAINT_WIDTH + 1) };

  if (change.what & ALI_CHANGED_STYLE && take_style (self, ali_feature_layer_get_style (self->layer)))
    upload_values (self, all);
  else if (change.what & ALI_CHANGED_CELLS)
    upload_values (self, lines);
  if (change.what & ALI_CHANGED_FILTER)
    upload_passes (self, lines);
  if (change.what & ALI_CHANGED_SELECTION)
    upload_selection (self, lines);
  repaint (self, gl, lines);
}

GLuint
ali_paint_get_texture (const AliPaint *self)
{
  return self->textures[PAINT];
}
