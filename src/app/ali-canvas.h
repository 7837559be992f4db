/* Where the map is drawn: the window's view, or memory when a script runs alone. Main thread only. */

#pragma once

#include "render/ali-renderer.h"

#define ALI_TYPE_CANVAS (ali_canvas_get_type ())
G_DECLARE_INTERFACE (AliCanvas, ali_canvas, ALI, CANVAS, GObject)

struct _AliCanvasInterface
{
  GTypeInterface parent_iface;

  /* Makes the renderer's context current. The canvas keeps owning the result. */
  AliRenderer *(*acquire) (AliCanvas *self, GError **error);

  /* The rest are for scripts, and run the main loop until they are done. */

  /* Gives the map this size in device pixels, and sets @origin to its corner if it is in a window. */
  gboolean (*resize) (AliCanvas *self, int width, int height, AliPoint *origin, GError **error);

  /* Optional: waits until the toolkit has shown the last picture. */
  void (*show) (AliCanvas *self);
};

AliRenderer *ali_canvas_acquire (AliCanvas *self, GError **error);
