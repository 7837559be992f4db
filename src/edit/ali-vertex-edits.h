/* Edits to single vertices. A vertex is known by its place in the layer's CRS. Each edit reaches the features in @rows
 * and, if the edit has followers, all of theirs that have a vertex exactly there. A vertex that is put on its
 * neighbour becomes one with it. */

#pragma once

#include "edit/ali-edit.h"

/* The one at @from goes exactly to @to, and the others the same way on the map. */
gboolean ali_edit_move_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, AliPoint from,
                                 AliPoint to, GError **error);
AliPoint ali_find_moved_place (AliVectorLayer *layer, AliPoint place, AliPoint from, AliPoint to);

/* Gives them those ordinates of @values that are not ALI_UNKNOWN. */
gboolean ali_edit_set_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, AliCoord values,
                                GError **error);

/* Puts a vertex at @at into the segment from @a to @b, with the Z and M that it has at @on. */
gboolean ali_edit_insert_vertex (AliEdit *edit, const AliBitset *rows, const AliPoint segment[2], AliPoint on,
                                 AliPoint at, GError **error);

/* A hole or a part that is left with too few goes too. Refuses to take a whole feature. */
gboolean ali_edit_delete_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, GError **error);

/* Leaves out the selection's vertices that stray by at most @tolerance, a length of the layer's AliPlane. */
gboolean ali_edit_simplify (AliEdit *edit, double tolerance, GError **error);

/* Makes the selection's corners that are nearly square exactly so. */
gboolean ali_edit_square (AliEdit *edit, GError **error);
