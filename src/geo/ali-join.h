/* Finds which geometries of a store meet a given one, for work that compares whole layers. It serves the thread that
 * made it, and the store has to hold still. */

#pragma once

#include "geo/ali-geometry-store.h"
#include "geo/ali-shape.h"

typedef struct _AliJoin AliJoin;

typedef enum
{
  ALI_MEET_ANYHOW,
  ALI_MEET_INSIDE, /* more than their borders touch */
} AliMeeting;

AliJoin *ali_join_new (const AliGeometryStore *store);
void ali_join_free (AliJoin *self);

/* The rows from @first on that meet @wkb, as an ascending array of guint32. What GEOS cannot judge counts as meeting.
 */
GArray *ali_join_find (AliJoin *self, AliWkb wkb, guint32 first, AliMeeting meeting);

/* Whether @wkb, which has @box, comes within @distance of any row, or, if @inside, lies wholly in one. */
gboolean ali_join_reaches (AliJoin *self, AliWkb wkb, AliBox box, double distance, gboolean inside);

/* Whether all of @wkb lies in the geometry of @row. */
gboolean ali_join_covers (AliJoin *self, guint32 row, AliWkb wkb);

/* What @shape has in common with @row, as a collection of members of @family, with the Z and M of @shape. */
AliShape *ali_join_intersect (AliJoin *self, guint32 row, const AliShape *shape, AliFamily family, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliJoin, ali_join_free)
