/* Draws a map, and says what is where in the picture. It follows the map's changes and draws again only what they
 * touch. Main thread only, and every function needs the context that was current when it was made. */

#pragma once

#include "map/ali-color.h"
#include "map/ali-map.h"
#include "render/ali-frame.h"

typedef struct _AliRenderer AliRenderer;

/* Something that is drawn near a pixel. */
typedef struct
{
  AliLayer *layer; /* NULL for nothing */
  guint32 row;     /* 0 in a raster */
  double distance; /* in pixels */
} AliHit;

/* Orders hits: features before cells, then nearer before farther, and upper before lower. */
int ali_hit_compare (gconstpointer a, gconstpointer b);

AliRenderer *ali_renderer_new (AliMap *map, GError **error);
void ali_renderer_free (AliRenderer *self);

/* Says that the picture keeps changing, and may be drawn with pixels this many times as wide. 0 says that it is at
 * rest, and so does 1 in a flat view. */
void ali_renderer_set_coarseness (AliRenderer *self, double coarseness);

/* Whether a layer has got a symbol or a style since the last picture for which its features have to be drawn anew. */
gboolean ali_renderer_is_restyled (AliRenderer *self);

/* Brings the picture up to date, building meshes only until the monotonic clock reaches @deadline. */
gboolean ali_renderer_draw (AliRenderer *self, gint64 deadline, AliFrameState *state, GError **error);

/* A second renderer, for exports, that draws what @camera sees but for the labels. @self owns it until the last call,
 * and keeps its own picture as it is until the second, since a raster holds the pixels of only one view. */
AliRenderer *ali_renderer_begin_print (AliRenderer *self, const AliCamera *camera, GError **error);
void ali_renderer_end_print (AliRenderer *self);
void ali_renderer_forget_print (AliRenderer *self);

/* Waits for the GPU. */
void ali_renderer_finish (AliRenderer *self);

/* The picture over white, as rows of red, green, blue and an unused byte. Free with g_free(). */
guint8 *ali_renderer_read_picture (AliRenderer *self);

typedef struct
{
  guint framebuffer;
  AliColor background, accent;
  AliHit hovered; /* is outlined, if it is a feature */
} AliPresentation;

/* Shows the last picture where the map's camera now has it. */
void ali_renderer_present (AliRenderer *self, const AliPresentation *presentation);

/* The AliHit of each feature of @layer that shows within reach of @pixel when the layer is drawn alone. For NULL,
 * those that show among all the layers. */
GArray *ali_renderer_probe (AliRenderer *self, AliLayer *layer, AliPoint pixel);

/* What the last picture, if it was tilted, has at or near @pixel, leaving aside the layers that lie on the ground. */
gboolean ali_renderer_find_surface (AliRenderer *self, AliPoint pixel, AliXyz *place);

/* Hovering never waits for the GPU: one call asks what a click at @pixel would take, and the other returns TRUE once
 * the answer has come. */
void ali_renderer_begin_hover (AliRenderer *self, AliPoint pixel);
gboolean ali_renderer_poll_hover (AliRenderer *self, AliHit *hit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliRenderer, ali_renderer_free)
