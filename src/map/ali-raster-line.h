/* A raster's heights along the line of a profile. */

#pragma once

#include "map/ali-raster-layer.h"
#include "map/ali-section.h"

/* What a worker needs of the layer. */
typedef struct
{
  AliRasterLayer *layer; /* borrowed */
  AliRecipe recipe;
  double z_factor;
} AliRasterLine;

/* Appends an AliSample for each step along the line that has data. On a worker. */
gboolean ali_raster_line_read (const AliRasterLine *self, const AliCorridor *corridor, GArray *samples,
                               GCancellable *cancellable, GError **error);
