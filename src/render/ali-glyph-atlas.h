/* Keeps glyphs and their halos in a texture. It has several texels to a pixel, and each says how much of a whole pixel
 * around it is covered. So one image serves at any angle and at any fraction of a pixel. */

#pragma once

#include <cairo.h>

#include "render/ali-gl.h"

typedef struct
{
  AliBox pixels; /* from the glyph's origin, and empty for a space */
  AliBox places; /* in the texture */
} AliGlyphImage;

typedef struct _AliGlyphAtlas AliGlyphAtlas;

AliGlyphAtlas *ali_glyph_atlas_new (void);
void ali_glyph_atlas_free (AliGlyphAtlas *self);

/* Binds the texture to the first unit, where ali_glyph_atlas_find() needs it too. */
void ali_glyph_atlas_bind (const AliGlyphAtlas *self);

/* The glyph, widened by @halo and then magnified by @scale. NULL if there is no room until the atlas is emptied. */
const AliGlyphImage *ali_glyph_atlas_find (AliGlyphAtlas *self, cairo_scaled_font_t *font, guint32 index, double halo,
                                           double scale);
void ali_glyph_atlas_empty (AliGlyphAtlas *self);
