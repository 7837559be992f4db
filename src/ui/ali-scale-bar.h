#pragma once

#include <gtk/gtk.h>

#include "map/ali-map.h"

void ali_scale_bar_attach (GtkDrawingArea *area, AliMap *map);
