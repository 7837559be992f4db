/* Edits to the selected features as wholes. Shapes and places are in the layer's CRS, unless it says otherwise. */

#pragma once

#include "edit/ali-edit.h"
#include "geo/ali-ground.h"

/* A way to move things on the map: first the turn and the scaling about the plane's origin, and then the step. */
typedef struct
{
  AliPlane plane; /* of the map */
  double degrees; /* clockwise */
  double factor;
  AliPoint step; /* in the map's CRS */
  gboolean has_anchor;
  AliPoint anchor[2]; /* in the layer's CRS: a vertex at the first goes exactly to the second */
} AliMotion;

AliPoint ali_motion_apply (const AliMotion *self, AliPoint position);

/* The middle of the selection's box, in the map's CRS. */
AliPoint ali_find_selection_center (AliVectorLayer *layer);

gboolean ali_edit_transform (AliEdit *edit, const AliMotion *motion, GError **error);

/* Adds copies, moved by @motion. */
gboolean ali_edit_duplicate (AliEdit *edit, const AliMotion *motion, GError **error);

gboolean ali_edit_delete_selection (AliEdit *edit, GError **error);

/* Unites them in @kept, whose id and attributes stay. */
gboolean ali_edit_merge (AliEdit *edit, guint32 kept, GError **error);

/* The selected feature with the greatest area or length, or the first of several. */
guint32 ali_find_largest_selected (AliVectorLayer *layer);

/* Makes a feature of each part. */
gboolean ali_edit_explode (AliEdit *edit, GError **error);

/* Says why the next two cannot be done to the selection, or returns NULL. */
const char *ali_find_obstacle_to_parts (AliVectorLayer *layer);

/* For a single selected feature. */
gboolean ali_edit_add_part (AliEdit *edit, const AliShape *part, GError **error);

/* The part that is nearest to @place. */
gboolean ali_edit_delete_part (AliEdit *edit, AliPoint place, GError **error);

gboolean ali_edit_reverse (AliEdit *edit, GError **error);

/* Grows or shrinks polygons by @distance, a length of the layer's AliPlane. */
gboolean ali_edit_buffer (AliEdit *edit, double distance, GError **error);

/* Makes those of @rows valid that are not. */
gboolean ali_edit_repair (AliEdit *edit, const AliBitset *rows, GError **error);
