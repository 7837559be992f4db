/* Exporting the map from the window. */

#pragma once

#include <adwaita.h>

#include "app/ali-canvas.h"

/* It begins with what was last chosen in @parent. */
void ali_ask_how_to_print (GtkWindow *parent, AliMap *map, AliCanvas *canvas);

/* Puts the view on the clipboard, at the resolution of the screen. */
void ali_copy_map (GtkWindow *parent, AliMap *map, AliCanvas *canvas);
