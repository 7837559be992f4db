/* How a layer of any kind meets those below it, and at which scales it shows. Main thread only. */

#pragma once

#include "map/ali-map.h"
#include "map/ali-settings.h"

typedef enum
{
  ALI_BLEND_NORMAL,
  ALI_BLEND_MULTIPLY,
} AliBlend;

typedef struct
{
  AliBlend blend;
  double nearest, farthest; /* the N of the scales 1:N between which it shows, or 0 for no limit */
} AliDisplay;

extern const AliSetting ali_display_settings[];

AliDisplay ali_layer_get_display (AliLayer *self);

/* Fails if it would show at no scale. */
gboolean ali_layer_set_display (AliLayer *self, AliDisplay display, GError **error);

/* Whether the layer is visible, and @scale in its range or else unknown. */
gboolean ali_layer_shows_at (AliLayer *self, double scale);

/* Whether @layer shows in the present view. If not, nothing picks it or snaps to it either. */
static inline gboolean
ali_map_shows_layer (AliMap *self, AliLayer *layer)
{
  return ali_layer_shows_at (layer, ali_map_get_scale (self));
}
