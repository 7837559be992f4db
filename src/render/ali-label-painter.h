/* Draws the labels of a map over its picture. They leave the ID framebuffer alone. */

#pragma once

#include "map/ali-map.h"
#include "render/ali-frame.h"
#include "render/ali-target.h"

typedef struct _AliLabelPainter AliLabelPainter;

AliLabelPainter *ali_label_painter_new (AliMap *map);
void ali_label_painter_free (AliLabelPainter *self);

/* Places the labels of @camera's view, and adds to @damage the pixels where they differ from the last. There are none
 * for NULL. */
AliFrameState ali_label_painter_prepare (AliLabelPainter *self, const AliCamera *camera, gint64 deadline,
                                         AliBox *damage);

/* @target has the whole view. */
void ali_label_painter_draw (AliLabelPainter *self, AliGl *gl, const AliTarget *target, AliRect region);
