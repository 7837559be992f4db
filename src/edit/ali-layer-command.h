#pragma once

#include "edit/ali-command.h"
#include "map/ali-map.h"

/* Puts a new layer on top of @map, and activates it. Undoing goes back to the layer that was active. */
AliCommand *ali_layer_command_new (AliMap *map, AliVectorLayer *layer, const char *label);
