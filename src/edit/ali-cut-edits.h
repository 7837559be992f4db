/* Edits that cut features along a line or a ring. They act on the selection or, if there is none, on all that is shown
 * there. Shapes and places are in the layer's CRS. */

#pragma once

#include "edit/ali-edit.h"

/* The largest piece of each keeps its id. */
gboolean ali_edit_split (AliEdit *edit, const AliShape *blade, GError **error);

/* Puts @blade in place of the stretch of border or line that it cuts off. */
gboolean ali_edit_reshape (AliEdit *edit, const AliShape *blade, GError **error);

gboolean ali_edit_cut_hole (AliEdit *edit, const AliShape *hole, GError **error);

/* Fills the hole at @place. */
gboolean ali_edit_fill_hole (AliEdit *edit, AliPoint place, GError **error);

/* A straight copy of @blade. Fails unless that is made of lines. */
AliShape *ali_blade_new (const AliShape *blade, GError **error);

/* A straight copy of a feature that is to be cut. Fails if it is an invalid polygon, whose pieces would be anybody's
 * guess. */
AliShape *ali_edit_read_to_cut (AliEdit *edit, AliVectorLayer *layer, guint32 row, GError **error);

/* The flat polygons into which the lines and rings of both cut the plane. */
AliShape *ali_find_cells_between (const AliShape *a, const AliShape *b, GError **error);
