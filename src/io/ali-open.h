#pragma once

#include "map/ali-layer.h"

typedef struct
{
  const char *path;     /* absolute */
  AliCrs *crs;          /* optional: used instead of the file's own */
  const char *encoding; /* optional: that of a Shapefile's text */
} AliOpenRequest;

/* The layers of a file, at least one, none loaded yet. Adds any warnings to the array. Any thread. */
GPtrArray *ali_open_layers (const AliOpenRequest *request, GPtrArray *warnings, GError **error);

/* Whether @path is only a part, such as the .dbf or .prj, of a dataset that another of @paths names. */
gboolean ali_is_sidecar (const char *path, const GPtrArray *paths);
