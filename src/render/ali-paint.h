/* A layer's attribute textures, and the paint that shaders/paint.frag makes of them: for each row its colour, and
 * whether it is hidden or selected. Restyling and filtering change these and no geometry. */

#pragma once

#include "map/ali-feature-layer.h"
#include "render/ali-gl.h"

constexpr int ALI_PAINT_WIDTH = 4096;

typedef struct _AliPaint AliPaint;

AliPaint *ali_paint_new (AliFeatureLayer *layer);
void ali_paint_free (AliPaint *self);

/* Uploads and repaints the rows that @change names. */
void ali_paint_follow (AliPaint *self, AliGl *gl, AliChange change);

GLuint ali_paint_get_texture (const AliPaint *self);
