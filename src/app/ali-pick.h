#pragma once

#include "app/ali-canvas.h"

constexpr int ALI_PICK_MAX_HITS = 50;

/* The AliHit of all that a click on @pixel finds. The top layer comes first; within a layer, what is drawn at that
 * pixel, then nearer before farther and upper before lower. In a tilted view, the features that are seen
 * there come before all of these. */
GArray *ali_pick (AliMap *map, AliCanvas *canvas, AliPoint pixel, GError **error);

static inline AliPoint
ali_pixel_center (AliPoint pixel)
{
  return (AliPoint) { floor (pixel.x) + 0.5, floor (pixel.y) + 0.5 };
}

/* The rest are for a tilted view, and give places in the map's CRS with heights in metres. */

/* What is seen at @pixel. Returns FALSE for the sky. */
gboolean ali_pick_place (AliMap *map, AliCanvas *canvas, AliPoint pixel, AliXyz *place);

/* The same, for the view to turn about. In place of the sky, or of ground that is very far, it gives a place in the
 * air. */
AliXyz ali_pick_pivot (AliMap *map, AliCanvas *canvas, AliPoint pixel);

/* Exactly the cloud's point that a click on @pixel takes, or the feature's vertex that is near. Returns FALSE for none.
 */
gboolean ali_pick_vertex (AliMap *map, AliCanvas *canvas, AliPoint pixel, AliXyz *place);

/* Where the ground is at @pixel, in any view. Not finite for the sky. */
AliPoint ali_pick_ground (AliMap *map, AliPoint pixel);

/* Of a cloud's point. */
AliXyz ali_hit_get_place (const AliHit *hit);
