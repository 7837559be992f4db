#pragma once

#include "edit/ali-command.h"
#include "map/ali-map.h"

/* Puts a new layer on top of @map, and activates it. */
AliCommand *ali_layer_command_new (AliMap *map, AliVectorLayer *layer, const char *label);
