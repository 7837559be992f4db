#include "render/ali-paint.h"

#include "map/ali-style-rows.h"

constexpr int WORDS_PER_LINE = ALI_PAINT_WIDTH / 32;

/* Values are mirrored so many lines at a time: enough to share among cores, and few enough for their caches. */
constexpr int LINES_AT_ONCE = 32;

/* Marks the colour of a hidden entry. */
constexpr guint32 HIDDEN_BIT = 1U << 24;

/* The units of shaders/paint.frag, and then its output. */
enum
{
  VALUES, /* one for each channel */
  PASSES = VALUES + ALI_MIRROR_MAX_CHANNELS,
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
  AliStyle *mirrored; /* whose values are in the textures */
  AliMirrorRange range;
  AliBitset *passes; /* what that texture holds, once there has been a filter */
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
  g_clear_pointer (&self->passes, ali_bitset_free);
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
  constexpr gsize ROOM = (gsize) LINES_AT_ONCE * ALI_PAINT_WIDTH;
  guint n_channels = ali_style_get_n_channels (self->mirrored);
  guint32 n_rows = ali_feature_layer_get_n_rows (self->layer);
  g_autofree float *floats = n_channels > 0 ? g_new0 (float, ROOM *ALI_MIRROR_MAX_CHANNELS) : NULL;

  for (int line = lines.y0; line < lines.y1 && n_channels > 0; line += LINES_AT_ONCE)
    {
      int n_lines = MIN (lines.y1 - line, LINES_AT_ONCE);
      guint32 first = (guint32) line * ALI_PAINT_WIDTH, end = MIN (first + n_lines * ALI_PAINT_WIDTH, n_rows);

      ali_style_mirror (self->mirrored, self->range, first, end,
                        (float *[]){ floats, floats + ROOM, floats + 2 * ROOM });
      for (guint channel = 0; channel < n_channels; channel++)
        {
          glBindTexture (GL_TEXTURE_2D, self->textures[VALUES + channel]);
          glTexSubImage2D (GL_TEXTURE_2D, 0, 0, line, count_rows_on_line (self, line), n_lines, GL_RED, GL_FLOAT,
                           floats + channel * ROOM);
        }
    }
}

/* Only the lines that have changed, since a style that hides other rows is announced like a filter. */
static void
upload_passes (AliPaint *self, AliRect lines)
{
  const AliBitset *matches = ali_feature_layer_get_matches (self->layer);
  gboolean is_first = self->passes == NULL || self->passes->size != matches->size;
  float floats[ALI_PAINT_WIDTH];

  if (ali_feature_layer_get_filter (self->layer) == NULL)
    return;
  glBindTexture (GL_TEXTURE_2D, self->textures[PASSES]);
  for (int line = lines.y0; line < lines.y1; line++)
    {
      int count = count_rows_on_line (self, line);
      gsize start = (gsize) line * WORDS_PER_LINE;

      if (!is_first &&
          memcmp (self->passes->words + start, matches->words + start, sizeof (guint32) * ((count + 31) / 32)) == 0)
        continue;
      for (int i = 0; i < count; i++)
        floats[i] = (float) ali_bitset_has (matches, line * ALI_PAINT_WIDTH + i);
      glTexSubImage2D (GL_TEXTURE_2D, 0, 0, line, count, 1, GL_RED, GL_FLOAT, floats);
    }
  g_clear_pointer (&self->passes, ali_bitset_free);
  self->passes = ali_bitset_copy (matches);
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
upload_palette (AliPaint *self, const AliStyle *style)
{
  g_autofree guint32 *colors = g_new (guint32, style->colors->len + 1);
  float breaks[ALI_STYLE_MAX_CLASSES][4] = { 0 };

  for (guint i = 0; i < style->colors->len; i++)
    colors[i] = g_array_index (style->colors, AliColor, i) |
                (style->kind != ALI_STYLE_RAMP && ali_legend_entry (style->legend, i)->is_hidden ? HIDDEN_BIT : 0);
  glBindTexture (GL_TEXTURE_2D, self->textures[COLORS]);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, (int) style->colors->len, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, colors);
  for (guint i = 0; i < style->limits->len; i++)
    for (guint channel = 0; channel < ALI_MIRROR_MAX_CHANNELS; channel++)
      breaks[i][channel] = ali_mirror_key (g_array_index (style->limits, guint64, i), channel);
  glBindTexture (GL_TEXTURE_2D, self->textures[BREAKS]);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, (int) style->limits->len, 1, GL_RGBA, GL_FLOAT, breaks);
}

/* Mesa compiles a shader anew when a texture changes its format, or whether its sides are powers of two. So a channel
 * that is not in use gets a small texture that is like a whole one in both. */
static void
make_channels (AliPaint *self, guint n_channels)
{
  int stand_in = (self->height & (self->height - 1)) == 0 ? 1 : 3;

  for (guint channel = 0; channel < ALI_MIRROR_MAX_CHANNELS; channel++)
    ali_gl_make_texture (&self->textures[VALUES + channel], GL_R32F, channel < n_channels ? ALI_PAINT_WIDTH : 1,
                         channel < n_channels ? self->height : stand_in);
}

/* Returns whether the values have to be mirrored anew. */
static gboolean
take_style (AliPaint *self, AliStyle *style)
{
  float factor, shift;
  gboolean is_new = self->mirrored == NULL || !ali_style_shares_mirror (self->mirrored, style) ||
                    !ali_style_fit_mirror (style, self->range, &factor, &shift);

  if (self->mirrored == NULL || ali_style_get_n_channels (self->mirrored) != ali_style_get_n_channels (style))
    make_channels (self, ali_style_get_n_channels (style));
  if (is_new)
    self->range = (AliMirrorRange){ style->least, style->greatest };
  upload_palette (self, style);
  ali_style_ref (style);
  g_clear_pointer (&self->mirrored, ali_style_unref);
  self->mirrored = style;
  return is_new;
}

static void
repaint (AliPaint *self, AliGl *gl, AliRect lines)
{
  const AliStyle *style = self->mirrored;
  gboolean hides_null = style->lists_null && ali_legend_entry (style->legend, style->legend->len - 1)->is_hidden;
  float factor, shift;

  ali_style_fit_mirror (style, self->range, &factor, &shift);
  ali_gl_attach (&self->framebuffer, &self->textures[PAINT], 1);
  for (guint unit = 0; unit < PAINT; unit++)
    ali_gl_bind_texture (unit, self->textures[unit]);
  ali_gl_use (gl, ALI_PROGRAM_PAINT);
  glUniform1i (ali_gl_uniform (gl, "kind"), style->kind);
  glUniform1i (ali_gl_uniform (gl, "n_colors"), (GLint) style->colors->len);
  glUniform1i (ali_gl_uniform (gl, "n_breaks"), (GLint) style->limits->len);
  glUniform2f (ali_gl_uniform (gl, "to_share"), factor, shift);
  glUniform1ui (ali_gl_uniform (gl, "no_value_color"),
                ali_style_get_color (style, ALI_STYLE_NO_VALUE) | (hides_null ? HIDDEN_BIT : 0));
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
      ali_gl_make_texture (&self->textures[COLORS], GL_R32UI, ALI_STYLE_MAX_CATEGORIES, 1);
      ali_gl_make_texture (&self->textures[BREAKS], GL_RGBA32F, ALI_STYLE_MAX_CLASSES, 1);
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
