#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

/* Asks which table on the map to join to @layer, and by which keys. */
void ali_ask_for_join (GtkWindow *parent, AliEditor *editor, AliVectorLayer *layer);
