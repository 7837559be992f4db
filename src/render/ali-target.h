/* What layers are drawn into: a picture, and the ID framebuffer that says what each of its pixels shows. */

#pragma once

#include "render/ali-gl.h"

/* One pixel of the ID framebuffer. It is an integer attachment, so nothing blends or averages it. */
typedef struct
{
  guint32 layer; /* 0 for nothing */
  guint32 id;    /* 0 in a raster */
  guint32 unused[2];
} AliIdentity;

enum
{
  ALI_TARGET_PICTURE,
  ALI_TARGET_IDENTITIES
};

typedef struct
{
  AliRect rect;           /* the pixels of the view that it holds */
  int cell;               /* how many of them one texel is wide and high */
  gboolean has_one_layer; /* which may then choose the cell */
  GLuint framebuffer;
  GLuint textures[2]; /* the picture's colours are premultiplied */
  GLuint depth;       /* 0 in a flat view */
} AliTarget;

/* What a layer writes there, and how it blends in. */
typedef struct
{
  AliTarget *target;
  guint32 layer;
  double opacity;
  gboolean clears; /* it replaces what is there, also where it has nothing to show */
  gboolean multiplies;
} AliPass;

/* Keeps the textures if the size stays the same. */
void ali_target_move (AliTarget *self, AliRect rect, gboolean has_depth);

/* Returns whether that is a change, which loses what the target holds. */
gboolean ali_target_set_cell (AliTarget *self, int cell);

/* The texels that hold a rectangle of the view. */
AliRect ali_target_locate (const AliTarget *self, AliRect rect);

void ali_target_release (AliTarget *self);

/* Rectangles are pixels of the view. */
void ali_target_clear (AliTarget *self, AliRect rect);

/* Blends the output of the current program over @rect. In a tilted view the program sets gl_FragDepth to
 * nearness_at() of shaders/common.glsl, and what is nearer hides what is farther. */
void ali_target_draw (const AliPass *pass, const AliGl *gl, AliRect rect);

/* Reads an AliIdentity for each texel that holds @rect, into the bound pixel buffer if @identities is NULL. */
void ali_target_read_identities (AliTarget *self, AliRect rect, AliIdentity *identities);

/* The picture over white, as rows of red, green, blue and an unused byte. Free with g_free(). */
guint8 *ali_target_read_picture (AliTarget *self);
