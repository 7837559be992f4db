/* The map in the window, as an AliCanvas. It draws, and outlines what is under the pointer. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-canvas.h"

#define ALI_TYPE_MAP_VIEW (ali_map_view_get_type ())
G_DECLARE_FINAL_TYPE (AliMapView, ali_map_view, ALI, MAP_VIEW, GtkGLArea)

/* Call once, before the view is shown. */
void ali_map_view_set_map (AliMapView *self, AliMap *map);

/* Outlines what a click on @pixel would take, or nothing for NULL. */
void ali_map_view_hover (AliMapView *self, const AliPoint *pixel);

/* Draws a view that has just been tilted, now, so that building its shaders takes no time out of an animation. */
void ali_map_view_warm_up (AliMapView *self);
