/* A cloud in a text file, with a point on each line. */

#pragma once

#include "io/ali-open.h"

/* Reads only the first lines. */
AliLayer *ali_xyz_layer_new (const AliOpenRequest *request, const char *name, GError **error);
