#pragma once

#include "map/ali-map.h"

typedef enum
{
  ALI_SNAP_NONE,
  ALI_SNAP_SEGMENT,
  ALI_SNAP_VERTEX
} AliSnapKind;

typedef struct
{
  AliSnapKind kind;
  AliPoint position; /* in the map's CRS */
  AliLayer *layer;   /* what it snapped to, or NULL */
  AliPoint stored;   /* the same place in that layer's CRS */
} AliSnap;

/* Where a vertex put at @pixel would go: to a near vertex of any visible vector layer, or else a near segment.
 * @dragged may name a vertex on the move, which is passed over along with its segments. */
AliSnap ali_snap_find (AliMap *map, AliPoint pixel, const AliSnap *dragged);

/* The place in @layer's CRS. It is the target's own, bit for bit, if the two layers share a CRS. */
AliPoint ali_snap_in_layer (const AliSnap *self, AliLayer *layer);
