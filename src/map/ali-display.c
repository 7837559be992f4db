#include "map/ali-display.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-layer-private.h"

#define DISPLAY "ali-display"

const AliSetting ali_display_settings[] = {
  { "blend", ALI_SETTING_CHOICE, offsetof (AliDisplay, blend),
    .choices = (const char *const[]){ "normal", "multiply", NULL } },
  { "nearest", ALI_SETTING_NUMBER, offsetof (AliDisplay, nearest), NULL, 0, 1e10 },
  { "farthest", ALI_SETTING_NUMBER, offsetof (AliDisplay, farthest), NULL, 0, 1e10 },
  { NULL },
};

AliDisplay
ali_layer_get_display (AliLayer *self)
{
  const AliDisplay *display = g_object_get_data (G_OBJECT (self), DISPLAY);

  return display != NULL ? *display : (AliDisplay){ 0 };
}

gboolean
ali_layer_set_display (AliLayer *self, AliDisplay display, GError **error)
{
  if (display.farthest > 0 && display.nearest > display.farthest)
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("The nearest scale, 1:%.0f, cannot be farther than the farthest, 1:%.0f."), display.nearest,
                     display.farthest);
  g_object_set_data_full (G_OBJECT (self), DISPLAY, g_memdup2 (&display, sizeof display), g_free);
  ali_layer_announce_all (self, ALI_CHANGED_APPEARANCE);
  return TRUE;
}

gboolean
ali_layer_shows_at (AliLayer *self, double scale)
{
  AliDisplay display = ali_layer_get_display (self);

  return ali_layer_get_visible (self) &&
         (scale == 0 || (scale >= display.nearest && (display.farthest == 0 || scale <= display.farthest)));
}
