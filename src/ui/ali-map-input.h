#pragma once

#include "app/ali-toolbox.h"
#include "ui/ali-map-view.h"
#include "ui/ali-prompt.h"

/* Lets pointer, touch and keys on @view move the map and work the tools. */
void ali_map_input_attach (AliMapView *view, AliEditor *editor, AliToolbox *toolbox, AliPrompt *prompt,
                           GMenuModel *menu);

/* Turns a tilted view about @pivot as a hand does that moves by @way, in the toolkit's pixels. */
void ali_map_orbit_by_hand (AliMap *map, AliXyz pivot, AliPoint way);

/* Magnifies what is seen at @pixel. */
void ali_map_zoom_by_hand (AliMap *map, AliCanvas *canvas, AliPoint pixel, double factor);
