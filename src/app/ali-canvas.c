#include "app/ali-canvas.h"

G_DEFINE_INTERFACE (AliCanvas, ali_canvas, G_TYPE_OBJECT)

static void
ali_canvas_default_init (AliCanvasInterface *iface)
{
}

AliRenderer *
ali_canvas_acquire (AliCanvas *self, GError **error)
{
  return ALI_CANVAS_GET_IFACE (self)->acquire (self, error);
}
