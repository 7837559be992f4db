/* Tilts the map into 3D and back, and has a compass while it is tilted. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_VIEW_SWITCH (ali_view_switch_get_type ())
G_DECLARE_FINAL_TYPE (AliViewSwitch, ali_view_switch, ALI, VIEW_SWITCH, GtkBox)

/* Both have to outlive it. */
void ali_view_switch_bind (AliViewSwitch *self, AliMap *map, AliToolbox *toolbox);

/* Each moves the view in a short animation. The first fails rather than cost a sketch. */
gboolean ali_view_switch_toggle (AliViewSwitch *self, GError **error);
void ali_view_switch_face_north (AliViewSwitch *self);
