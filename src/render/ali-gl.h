/* The OpenGL that render/ shares. One code path serves OpenGL 4.3 and OpenGL ES 3.1. All of it needs a current context.
 */

#pragma once

#include <epoxy/gl.h>

#include "geo/ali-box.h"

typedef enum
{
  ALI_PROGRAM_PAINT,
  ALI_PROGRAM_SPECKS,
  ALI_PROGRAM_EDGES,
  ALI_PROGRAM_COVER,
  ALI_PROGRAM_CLAIM_MARKERS,
  ALI_PROGRAM_MARKERS,
  ALI_PROGRAM_FILLS,
  ALI_PROGRAM_FILLS_AND_STROKES,
  ALI_PROGRAM_TILES,
  ALI_PROGRAM_BAND_COLORS,
  ALI_PROGRAM_VALUE_COLORS,
  ALI_PROGRAM_SHADED_COLORS,
  ALI_PROGRAM_HILLSHADE,
  ALI_PROGRAM_PRESENT,
  ALI_PROGRAM_HOVER,
  ALI_PROGRAM_CLAIM_CLOUD,
  ALI_PROGRAM_CLOUD,
  ALI_PROGRAM_CLAIM_SMALL_CLOUD,
  ALI_PROGRAM_SMALL_CLOUD,
  ALI_PROGRAM_CLOUD_COLORS,
  ALI_PROGRAM_CELLS,
  ALI_PROGRAM_ONLY_CELLS,

  /* Only a tilted view needs these, and they are built when it first does. */
  ALI_PROGRAM_RELIEF,
  ALI_PROGRAM_SHADED_CLOUD_COLORS,
  ALI_PROGRAM_DEEP_CELLS,
  ALI_PROGRAM_SURFACE,
  ALI_PROGRAM_TILTED_SPECKS,
  ALI_PROGRAM_TILTED_EDGES,
  ALI_PROGRAM_TILTED_COVER,
  ALI_PROGRAM_TILTED_CLAIM_MARKERS,
  ALI_PROGRAM_TILTED_MARKERS,
  ALI_PROGRAM_DRAPED_FEATURES,
  ALI_PROGRAM_RAISED_FEATURES,
  ALI_PROGRAM_DRAPED_IMAGE,
  ALI_PROGRAM_LABELS, /* these two are built late too */
  ALI_PROGRAM_OUTLINED_SPECKS,

  /* So are these, for symbols other than the plain one. */
  ALI_PROGRAM_SYMBOL_SPECKS,
  ALI_PROGRAM_SYMBOL_EDGES,
  ALI_PROGRAM_SMOOTH_EDGES,
  ALI_PROGRAM_WAVE_SPECKS,
  ALI_PROGRAM_SYMBOL_COVER,
  ALI_PROGRAM_CLAIM_CELLS,
  ALI_PROGRAM_SIFT_MARKERS,
  ALI_PROGRAM_SYMBOL_MARKERS,
  ALI_PROGRAM_BLEND,
  ALI_PROGRAM_BLENDED_FEATURES,
  ALI_PROGRAM_TILTED_SYMBOL_SPECKS,
  ALI_PROGRAM_TILTED_SYMBOL_EDGES,
  ALI_PROGRAM_TILTED_SYMBOL_COVER,
  ALI_PROGRAM_TILTED_CLAIM_CELLS,
  ALI_PROGRAM_TILTED_SIFT_MARKERS,
  ALI_PROGRAM_TILTED_SYMBOL_MARKERS,
  ALI_PROGRAM_RAISED_BLEND,
  ALI_PROGRAM_DRAPED_SYMBOLS,
  ALI_PROGRAM_RAISED_SYMBOLS,
  ALI_PROGRAM_COLUMNS,
  ALI_PROGRAM_WALLS,
  ALI_PROGRAM_SYMBOL_COLUMNS,
  ALI_PROGRAM_SYMBOL_WALLS,
  ALI_N_PROGRAMS,
} AliProgram;

typedef struct
{
  GLuint programs[ALI_N_PROGRAMS];
  GLuint current;
  GLsizei n_vertices; /* that ali_gl_draw() draws; a program with vertices of its own sets this once it is in use */
  GLuint vertex_array;
  gboolean is_software; /* there is no GPU behind it */
  GError *error;        /* of a program that was built late */
} AliGl;

/* Whole pixels, from the first up to but not including the second. */
typedef struct
{
  int x0, y0, x1, y1;
} AliRect;

/* Fails, and says what is missing, if the context is too old. */
AliGl *ali_gl_new (GError **error);
void ali_gl_free (AliGl *self);

/* Fails if a call has failed since the last check. */
gboolean ali_gl_check (AliGl *self, GError **error);

void ali_gl_use (AliGl *self, AliProgram program);
GLint ali_gl_uniform (const AliGl *self, const char *name);

/* Runs the current program for each pixel of @rect, blending premultiplied colours if asked. */
void ali_gl_draw (const AliGl *self, AliRect rect, gboolean blend);

/* Puts a new texture, never filtered, in place of *@texture, which may be 0. Leaves it bound. */
void ali_gl_make_texture (GLuint *texture, GLenum sized_format, int width, int height);
void ali_gl_bind_texture (guint unit, GLuint texture);

/* Makes *@framebuffer if it is 0, binds it, and has it draw to the textures. */
void ali_gl_attach (GLuint *framebuffer, const GLuint *textures, guint n_textures);

/* Sets @rect of the bound framebuffer's integer attachment to 0. */
void ali_gl_clear_ids (guint attachment, AliRect rect);

/* Undoes id_of_row() of shaders/common.glsl. */
static inline guint32
ali_id_to_row (guint32 id)
{
  return id - 1;
}

static inline gboolean
ali_rect_is_empty (AliRect rect)
{
  return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline AliRect
ali_rect_move (AliRect rect, int x, int y)
{
  return (AliRect) { rect.x0 + x, rect.y0 + y, rect.x1 + x, rect.y1 + y };
}

static inline AliBox
ali_rect_to_box (AliRect rect)
{
  return (AliBox) { rect.x0, rect.y0, rect.x1, rect.y1 };
}

/* The pixels of @limit that @box touches. */
static inline AliRect
ali_rect_touched (AliRect limit, AliBox box)
{
  box = ali_box_intersection (box, ali_rect_to_box (limit));
  if (ali_box_is_empty (box))
    return (AliRect) { 0 };
  return (AliRect) { (int) floor (box.x0), (int) floor (box.y0), (int) ceil (box.x1), (int) ceil (box.y1) };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliGl, ali_gl_free)
