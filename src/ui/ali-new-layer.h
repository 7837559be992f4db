#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"

/* Asks for a new layer's name, type, CRS and fields, and puts it on the map. */
void ali_ask_for_new_layer (GtkWindow *parent, AliEditor *editor);
