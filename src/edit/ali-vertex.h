/* The vertices of a layer's selection, which are the ones that can be dragged. */

#pragma once

#include "map/ali-vector-layer.h"

typedef struct
{
  guint32 row;
  AliPoint stored;   /* in the layer's CRS */
  AliPoint position; /* in the map's */
} AliVertex;

/* An array of AliVertex, or NULL if there are more than @limit. */
GArray *ali_list_selected_vertices (AliVectorLayer *layer, guint limit);

/* The one nearest to @position, which is in the map's CRS. */
gboolean ali_find_selected_vertex (AliVectorLayer *layer, AliPoint position, AliVertex *nearest, GError **error);
