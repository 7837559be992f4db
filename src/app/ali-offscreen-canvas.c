#include "app/ali-offscreen-canvas.h"

#include "render/ali-headless.h"

struct _AliOffscreenCanvas
{
  GObject parent_instance;

  AliMap *map;
  AliHeadless *context;
  AliRenderer *renderer;
};

static AliRenderer *
acquire (AliCanvas *canvas, GError **error)
{
  AliOffscreenCanvas *self = (AliOffscreenCanvas *) canvas;

  if (self->context == NULL)
    self->context = ali_headless_new (error);
  if (self->context == NULL)
    return NULL;
  ali_headless_make_current (self->context);
  if (self->renderer == NULL)
    self->renderer = ali_renderer_new (self->map, error);
  return self->renderer;
}

static gboolean
resize (AliCanvas *canvas, int width, int height, AliPoint *origin, GError **error)
{
  ali_map_resize (((AliOffscreenCanvas *) canvas)->map, width, height, 1);
  return TRUE;
}

static void
canvas_init (AliCanvasInterface *iface)
{
  iface->acquire = acquire;
  iface->resize = resize;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (AliOffscreenCanvas, ali_offscreen_canvas, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_CANVAS, canvas_init))

static void
ali_offscreen_canvas_finalize (GObject *object)
{
  AliOffscreenCanvas *self = ALI_OFFSCREEN_CANVAS (object);

  if (self->renderer != NULL)
    ali_renderer_free (acquire (ALI_CANVAS (self), NULL));
  g_clear_pointer (&self->context, ali_headless_free);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_offscreen_canvas_parent_class)->finalize (object);
}

static void
ali_offscreen_canvas_class_init (AliOffscreenCanvasClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_offscreen_canvas_finalize;
}

static void
ali_offscreen_canvas_init (AliOffscreenCanvas *self)
{
}

AliCanvas *
ali_offscreen_canvas_new (AliMap *map)
{
  AliOffscreenCanvas *self = g_object_new (ALI_TYPE_OFFSCREEN_CANVAS, NULL);

  self->map = g_object_ref (map);
  return ALI_CANVAS (self);
}
