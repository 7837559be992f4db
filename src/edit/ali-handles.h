/* The vertices of a layer's selection, which are the ones that can be taken. Main thread only. */

#pragma once

#include "edit/ali-snap.h"

/* The nearest thing of one of @kinds to @position, which is in the map's CRS, however far. Fails if there is none. */
gboolean ali_find_nearest_handle (AliMap *map, AliVectorLayer *layer, AliPoint position, AliSnapKind kinds,
                                  AliSnap *found, GError **error);

/* Those that are in @box on the map. */
AliCoordSet *ali_find_handles_in (AliVectorLayer *layer, AliBox box);

/* The one after or before @place, in the order of the features and their vertices. Fails if there are none. */
gboolean ali_find_next_handle (AliVectorLayer *layer, AliPoint place, gboolean backwards, AliCoord *found);

/* Appends the pixel of each in view to @vertices, and of the middle of each long segment to @midpoints. Adds none if
 * there are more than @limit. */
void ali_list_handle_pixels (AliVectorLayer *layer, const AliCamera *camera, guint limit, GArray *vertices,
                             GArray *midpoints);

/* Whether a segment between these pixels has room for a handle in its middle. */
gboolean ali_segment_has_handle (const AliCamera *camera, AliPoint start, AliPoint end);
