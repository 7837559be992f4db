#pragma once

#include "geo/ali-coord.h"
#include "map/ali-map.h"
#include "map/ali-vector-layer.h"

/* A later kind wins over an earlier one within reach, except that of the last two the nearer does. */
typedef enum
{
  ALI_SNAP_NONE = 0,
  ALI_SNAP_SEGMENT = 1 << 0,
  ALI_SNAP_MIDPOINT = 1 << 1,
  ALI_SNAP_INTERSECTION = 1 << 2,
  ALI_SNAP_VERTEX = 1 << 3,
} AliSnapKind;

typedef struct
{
  AliSnapKind kind;
  AliPoint position; /* in the map's CRS */
  AliLayer *layer;   /* what it snapped to, or NULL */
  guint32 row;
  AliCoord stored;     /* the same place in that layer's CRS */
  AliPoint segment[2]; /* likewise, the ends of the segment that it lies on */
} AliSnap;

typedef struct
{
  AliSnapKind kinds;
  double reach;               /* in pixels, and may be infinite */
  const AliCoordSet *dragged; /* optional: vertices on the move, which are passed over along with their segments */
  AliVectorLayer *selected;   /* optional: only this layer's selection counts */
} AliSnapQuery;

/* Where a vertex put at @pixel would go, among the visible layers that snap. */
AliSnap ali_snap_find (AliMap *map, AliPoint pixel, const AliSnapQuery *query);

/* Whether it is a vector layer that tools snap to and trace along. */
gboolean ali_layer_attracts (AliLayer *layer, AliMap *map);

/* Appends the places of @snaps in @layer's CRS to @coords. Each is its target's own, bit for bit, if the two layers
 * share a CRS. */
void ali_snaps_in_layer (const AliSnap *snaps, guint count, AliLayer *layer, GArray *coords);
AliCoord ali_snap_in_layer (const AliSnap *self, AliLayer *layer);
