#pragma once

#include "map/ali-layer.h"

/* Reads the header of a LAS or LAZ file, and no points yet. */
AliLayer *ali_las_layer_new (const char *name, const char *path, GError **error);
