#pragma once

#include <gtk/gtk.h>

#include "app/ali-toolbox.h"

/* Makes @area, which lies over the map, show the tool's sketch. */
void ali_sketch_attach (GtkDrawingArea *area, AliMap *map, AliToolbox *toolbox);

/* Makes @area a scale bar. */
void ali_scale_bar_attach (GtkDrawingArea *area, AliMap *map);
