#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

/* Asks how the features of the active layer have to lie towards those of another, and selects them. */
void ali_ask_for_location (GtkWindow *parent, AliMap *map, GError **error);
