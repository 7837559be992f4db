/* A canvas without a window. It starts OpenGL at the first picture, so a script that only edits needs none. */

#pragma once

#include "app/ali-canvas.h"

#define ALI_TYPE_OFFSCREEN_CANVAS (ali_offscreen_canvas_get_type ())
G_DECLARE_FINAL_TYPE (AliOffscreenCanvas, ali_offscreen_canvas, ALI, OFFSCREEN_CANVAS, GObject)

AliCanvas *ali_offscreen_canvas_new (AliMap *map);
