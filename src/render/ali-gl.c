#include "render/ali-gl.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "shaders/ali-shaders.h"

static const struct
{
  const char *file, *definitions;
} recipes[ALI_N_PROGRAMS] = {
  [ALI_PROGRAM_PAINT] = { "paint.frag", "" },
  [ALI_PROGRAM_SPECKS] = { "specks.comp", "" },
  [ALI_PROGRAM_EDGES] = { "shapes.comp", "#define EDGES\n" },
  [ALI_PROGRAM_COVER] = { "shapes.comp", "#define COVER\n" },
  [ALI_PROGRAM_CLAIM_MARKERS] = { "points.comp", "#define CLAIM\n" },
  [ALI_PROGRAM_MARKERS] = { "points.comp", "" },
  [ALI_PROGRAM_FILLS] = { "features.frag", "" },
  [ALI_PROGRAM_FILLS_AND_STROKES] = { "features.frag", "#define STROKES\n" },
  [ALI_PROGRAM_TILES] = { "tiles.vert", "" },
  [ALI_PROGRAM_BAND_COLORS] = { "coloring.frag", "#define BANDS\n" },
  [ALI_PROGRAM_VALUE_COLORS] = { "coloring.frag", "" },
  [ALI_PROGRAM_SHADED_COLORS] = { "coloring.frag", "#define SHADED\n" },
  [ALI_PROGRAM_HILLSHADE] = { "coloring.frag", "#define SHADED\n#define COLORLESS\n" },
  [ALI_PROGRAM_PRESENT] = { "present.frag", "" },
  [ALI_PROGRAM_HOVER] = { "present.frag", "#define HOVER\n" },
  [ALI_PROGRAM_CLAIM_CLOUD] = { "cloud.comp", "#define CLAIM\n" },
  [ALI_PROGRAM_CLOUD] = { "cloud.comp", "" },
  [ALI_PROGRAM_CLAIM_SMALL_CLOUD] = { "cloud.comp", "#define SMALL\n#define CLAIM\n" },
  [ALI_PROGRAM_SMALL_CLOUD] = { "cloud.comp", "#define SMALL\n" },
  [ALI_PROGRAM_CLOUD_COLORS] = { "cloud.frag", "" },
  [ALI_PROGRAM_CELLS] = { "cells.frag", "" },
  [ALI_PROGRAM_ONLY_CELLS] = { "cells.frag", "#define CLEARS\n" },
  [ALI_PROGRAM_RELIEF] = { "relief.vert", "#define TILTED\n" },
  [ALI_PROGRAM_SHADED_CLOUD_COLORS] = { "cloud.frag", "#define SHADED\n" },
  [ALI_PROGRAM_DEEP_CELLS] = { "cells.frag", "#define DEEP\n" },
  [ALI_PROGRAM_SURFACE] = { "surface.frag", "" },
  [ALI_PROGRAM_TILTED_SPECKS] = { "specks.comp", "#define TILTED\n" },
  [ALI_PROGRAM_TILTED_EDGES] = { "shapes.comp", "#define TILTED\n#define EDGES\n" },
  [ALI_PROGRAM_TILTED_COVER] = { "shapes.comp", "#define TILTED\n#define COVER\n" },
  [ALI_PROGRAM_TILTED_CLAIM_MARKERS] = { "points.comp", "#define TILTED\n#define CLAIM\n" },
  [ALI_PROGRAM_TILTED_MARKERS] = { "points.comp", "#define TILTED\n" },
  [ALI_PROGRAM_DRAPED_FEATURES] = { "features.frag", "#define STROKES\n#define TILTED\n" },
  [ALI_PROGRAM_RAISED_FEATURES] = { "features.frag", "#define STROKES\n#define RAISED\n" },
  [ALI_PROGRAM_DRAPED_IMAGE] = { "image.frag", "#define TILTED\n" },
  [ALI_PROGRAM_LABELS] = { "labels.vert", "" },
  [ALI_PROGRAM_OUTLINED_SPECKS] = { "specks.comp", "#define OUTLINED\n" },
  [ALI_PROGRAM_SYMBOL_SPECKS] = { "specks.comp", "#define SYMBOLS\n" },
  [ALI_PROGRAM_SYMBOL_EDGES] = { "shapes.comp", "#define SYMBOLS\n#define EDGES\n" },
  [ALI_PROGRAM_SMOOTH_EDGES] = { "shapes.comp", "#define SYMBOLS\n#define EDGES\n#define SMOOTH\n" },
  [ALI_PROGRAM_WAVE_SPECKS] = { "specks.comp", "#define SYMBOLS\n#define IN_WAVES\n" },
  [ALI_PROGRAM_CLAIM_CELLS] = { "markers.comp", "#define SYMBOLS\n#define SIFT\n#define CLAIM\n" },
  [ALI_PROGRAM_SYMBOL_COVER] = { "shapes.comp", "#define SYMBOLS\n#define COVER\n" },
  [ALI_PROGRAM_SIFT_MARKERS] = { "markers.comp", "#define SYMBOLS\n#define SIFT\n" },
  [ALI_PROGRAM_SYMBOL_MARKERS] = { "markers.comp", "#define SYMBOLS\n" },
  [ALI_PROGRAM_BLEND] = { "blend.comp", "#define SYMBOLS\n" },
  [ALI_PROGRAM_BLENDED_FEATURES] = { "features.frag", "#define BLENDED\n" },
  [ALI_PROGRAM_TILTED_SYMBOL_SPECKS] = { "specks.comp", "#define TILTED\n#define SYMBOLS\n" },
  [ALI_PROGRAM_TILTED_SYMBOL_EDGES] = { "shapes.comp", "#define TILTED\n#define SYMBOLS\n#define EDGES\n" },
  [ALI_PROGRAM_TILTED_SYMBOL_COVER] = { "shapes.comp", "#define TILTED\n#define SYMBOLS\n#define COVER\n" },
  [ALI_PROGRAM_TILTED_CLAIM_CELLS] = { "markers.comp",
                                       "#define TILTED\n#define SYMBOLS\n#define SIFT\n#define CLAIM\n" },
  [ALI_PROGRAM_TILTED_SIFT_MARKERS] = { "markers.comp", "#define TILTED\n#define SYMBOLS\n#define SIFT\n" },
  [ALI_PROGRAM_TILTED_SYMBOL_MARKERS] = { "markers.comp", "#define TILTED\n#define SYMBOLS\n" },
  [ALI_PROGRAM_RAISED_BLEND] = { "blend.comp", "#define TILTED\n#define SYMBOLS\n#define RAISED\n" },
  [ALI_PROGRAM_DRAPED_SYMBOLS] = { "features.frag", "#define BLENDED\n#define TILTED\n" },
  [ALI_PROGRAM_RAISED_SYMBOLS] = { "features.frag", "#define BLENDED\n#define RAISED\n" },
  [ALI_PROGRAM_COLUMNS] = { "specks.comp", "#define TILTED\n#define EXTRUDED\n" },
  [ALI_PROGRAM_WALLS] = { "shapes.comp", "#define TILTED\n#define EXTRUDED\n#define EDGES\n" },
  [ALI_PROGRAM_SYMBOL_COLUMNS] = { "specks.comp", "#define TILTED\n#define EXTRUDED\n#define SYMBOLS\n" },
  [ALI_PROGRAM_SYMBOL_WALLS] = { "shapes.comp", "#define TILTED\n#define EXTRUDED\n#define SYMBOLS\n#define EDGES\n" },
};

static const char *
get_version_lines (void)
{
  if (epoxy_is_desktop_gl ())
    return epoxy_gl_version () >= 43 ? "#version 430 core\n" : NULL;
  if (epoxy_gl_version () >= 32)
    return "#version 320 es\n";
  if (epoxy_gl_version () == 31 && epoxy_has_gl_extension ("GL_OES_shader_image_atomic"))
    return "#version 310 es\n#extension GL_OES_shader_image_atomic : require\n";
  return NULL;
}

/* The text lives in the program, and ends in a zero byte. */
static const char *
get_source (const char *file)
{
  g_autofree char *path = g_strconcat ("/alidade/shaders/", file, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (ali_shaders_get_resource (), path, 0, NULL);

  return g_bytes_get_data (bytes, NULL);
}

static gboolean
is_software (void)
{
  const char *renderer = (const char *) glGetString (GL_RENDERER);

  return g_getenv ("ALIDADE_FULL_DETAIL") == NULL &&
         (strstr (renderer, "llvmpipe") != NULL || strstr (renderer, "softpipe") != NULL);
}

static void
attach_shader (GLuint program, GLenum stage, const char *file, const char *definitions, GString *log)
{
  gboolean rasterizes = stage == GL_COMPUTE_SHADER && !g_str_equal (file, "cloud.comp");
  const char *sources[] = { get_version_lines (),
                            is_software () ? "#define SOFTWARE\n" : "",
                            definitions,
                            get_source ("common.glsl"),
                            rasterizes ? get_source ("rasterize.glsl") : "",
                            rasterizes ? get_source ("symbols.glsl") : "",
                            rasterizes ? get_source ("pen.glsl") : "",
                            get_source (file) };
  GLuint shader = glCreateShader (stage);
  char text[1024] = "";

  glShaderSource (shader, G_N_ELEMENTS (sources), sources, NULL);
  glCompileShader (shader);
  glGetShaderInfoLog (shader, sizeof text, NULL, text);
  g_string_append (log, text);
  glAttachShader (program, shader);
  glDeleteShader (shader);
}

static gboolean
build_program (GLuint program, const char *file, const char *definitions, GError **error)
{
  gboolean computes = g_str_has_suffix (file, ".comp"), has_vertices = g_str_has_suffix (file, ".vert");
  const char *partner = g_str_equal (file, "labels.vert")  ? "labels.frag"
                        : g_str_equal (file, "tiles.vert") ? "tiles.frag"
                                                           : "empty.frag";
  g_autoptr (GString) log = g_string_new (NULL);
  char text[1024] = "";
  GLint linked;

  if (!computes)
    attach_shader (program, GL_VERTEX_SHADER, has_vertices ? file : "cover.vert", has_vertices ? definitions : "", log);
  attach_shader (program, computes ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, has_vertices ? partner : file, definitions,
                 log);
  glLinkProgram (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog (program, sizeof text, NULL, text);
  return linked || ali_fail (error, ALI_ERROR_GRAPHICS, _ ("The graphics driver rejected the shader %s: %s%s"), file,
                             log->str, text);
}

AliGl *
ali_gl_new (GError **error)
{
  g_autoptr (AliGl) self = NULL;

  if (get_version_lines () == NULL)
    return ali_fail_null (error, ALI_ERROR_GRAPHICS,
                          _ ("Alidade needs OpenGL 4.3, or OpenGL ES 3.1 with image atomics, and this computer has %s. "
                             "Update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1 to draw without it."),
                          glGetString (GL_VERSION));
  self = g_new0 (AliGl, 1);
  self->is_software = is_software ();
  glGenVertexArrays (1, &self->vertex_array);
  for (guint i = 0; i < ALI_PROGRAM_RELIEF; i++)
    {
      self->programs[i] = glCreateProgram ();
      if (!build_program (self->programs[i], recipes[i].file, recipes[i].definitions, error))
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
ali_gl_free (AliGl *self)
{
  for (guint i = 0; i < ALI_N_PROGRAMS; i++)
    glDeleteProgram (self->programs[i]);
  glDeleteVertexArrays (1, &self->vertex_array);
  g_clear_error (&self->error);
  g_free (self);
}

gboolean
ali_gl_check (AliGl *self, GError **error)
{
  GLenum code = glGetError ();

  if (self->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->error));
      return FALSE;
    }
  if (code == GL_OUT_OF_MEMORY)
    return ali_fail (error, ALI_ERROR_GRAPHICS, _ ("There is not enough graphics memory to draw the map."));
  return code == GL_NO_ERROR ||
         ali_fail (error, ALI_ERROR_GRAPHICS, _ ("The graphics driver could not draw the map (error 0x%04x)."), code);
}

void
ali_gl_use (AliGl *self, AliProgram program)
{
  if (self->programs[program] == 0)
    {
      self->programs[program] = glCreateProgram ();
      build_program (self->programs[program], recipes[program].file, recipes[program].definitions,
                     self->error == NULL ? &self->error : NULL);
    }
  self->current = self->programs[program];
  self->n_vertices = 3;
  glUseProgram (self->current);
}

GLint
ali_gl_uniform (const AliGl *self, const char *name)
{
  return glGetUniformLocation (self->current, name);
}

void
ali_gl_draw (const AliGl *self, AliRect rect, gboolean blend)
{
  if (ali_rect_is_empty (rect))
    return;
  glViewport (rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
  glScissor (rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
  glEnable (GL_SCISSOR_TEST);
  glDisable (GL_DITHER);
  if (blend)
    {
      glEnable (GL_BLEND);
      glBlendFunc (GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
  glBindVertexArray (self->vertex_array);
  glDrawArrays (GL_TRIANGLES, 0, self->n_vertices);
  glDisable (GL_BLEND);
  glDisable (GL_SCISSOR_TEST);
}

void
ali_gl_make_texture (GLuint *texture, GLenum sized_format, int width, int height)
{
  glDeleteTextures (1, texture);
  glGenTextures (1, texture);
  glBindTexture (GL_TEXTURE_2D, *texture);
  glTexStorage2D (GL_TEXTURE_2D, 1, sized_format, MAX (width, 1), MAX (height, 1));
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void
ali_gl_bind_texture (guint unit, GLuint texture)
{
  glActiveTexture (GL_TEXTURE0 + unit);
  glBindTexture (GL_TEXTURE_2D, texture);
}

void
ali_gl_attach (GLuint *framebuffer, const GLuint *textures, guint n_textures)
{
  static const GLenum attachments[] = { GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1 };

  g_return_if_fail (n_textures <= G_N_ELEMENTS (attachments));

  if (*framebuffer == 0)
    glGenFramebuffers (1, framebuffer);
  glBindFramebuffer (GL_FRAMEBUFFER, *framebuffer);
  for (guint i = 0; i < n_textures; i++)
    glFramebufferTexture2D (GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, textures[i], 0);
  glDrawBuffers ((GLsizei) n_textures, attachments);
}

void
ali_gl_clear_ids (guint attachment, AliRect rect)
{
  glScissor (rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
  glEnable (GL_SCISSOR_TEST);
  glClearBufferuiv (GL_COLOR, (GLint) attachment, (GLuint[4]){ 0 });
  glDisable (GL_SCISSOR_TEST);
}
