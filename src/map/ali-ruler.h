/* What a scale bar shows. Main thread only. */

#pragma once

#include "map/ali-map.h"

typedef struct
{
  double pixels;
  char *text; /* such as "200 m", or NULL if the map has no scale */
} AliRuler;

/* A round length on the ground that takes at most @pixels across the middle of @camera's view. */
AliRuler ali_ruler_measure (AliMap *map, const AliCamera *camera, double pixels);
void ali_ruler_clear (AliRuler *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliRuler, ali_ruler_clear)
