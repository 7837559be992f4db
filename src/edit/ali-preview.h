/* A look at what an unfinished edit would do. */

#pragma once

#include "edit/ali-edit.h"

/* Whether the geometries of @rows, with a little more for each, come to at most @limit bytes. */
gboolean ali_rows_fit (AliVectorLayer *layer, const AliBitset *rows, gsize limit);

/* Its new geometries in the map's CRS, as far as a frame has time to draw them. */
AliOutline *ali_edit_outline (AliEdit *edit);

/* @store is in the CRS of @layer. */
AliOutline *ali_outline_store (AliVectorLayer *layer, const AliGeometryStore *store);

/* Says why a geometry that is new, or was valid, would not be, and where in the layer's CRS. Returns NULL if there is
 * none, or too much to check at once. Free with g_free(). */
char *ali_edit_find_new_fault (AliEdit *edit, AliPoint *place);

/* What the layer has unsaved of one kind in @view, as it is drawn or, if it was deleted, as it was. All in the map's
 * CRS. */
AliOutline *ali_outline_unsaved (AliVectorLayer *layer, AliRowChange change, AliBox view);
