/* The strip along a line that a profile shows. Immutable and reference counted. Any thread. */

#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-outline.h"

typedef struct
{
  AliCrs *crs;    /* of the line, or NULL */
  AliPoint *line; /* no vertex is the same as the one before it */
  guint n_vertices;
  double width; /* in the unit of ali_crs_get_length_unit(), like all lengths here */
  double length;
  AliPoint stretch; /* the length of a step along X and along Y */
} AliCorridor;

/* Where a place is in a corridor. */
typedef struct
{
  double along;  /* the line, from its start */
  double across; /* positive to the left of it */
} AliStation;

/* Fails unless the line has a length, and the width is more than 0. */
AliCorridor *ali_corridor_new (AliCrs *crs, const AliPoint *line, guint n_vertices, double width, GError **error);
AliCorridor *ali_corridor_ref (AliCorridor *self);
void ali_corridor_unref (AliCorridor *self);

/* The same line, moved to its left by @distance. */
AliCorridor *ali_corridor_new_beside (const AliCorridor *other, double distance, GError **error);

/* By the nearest part of the line. Returns whether the corridor holds @place: it ends square, and bends round. */
gboolean ali_corridor_locate (const AliCorridor *self, AliPoint place, AliStation *station);

/* The inverse. */
AliPoint ali_corridor_get_place (const AliCorridor *self, AliStation station);

/* Whether some of @box may be in it, between @from and @to along the line. */
gboolean ali_corridor_meets (const AliCorridor *self, AliBox box, double from, double to);

/* Adds its border, as a ring. */
void ali_corridor_outline (const AliCorridor *self, AliOutline *outline);

/* The metres in its unit of length. */
double ali_corridor_get_unit (const AliCorridor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCorridor, ali_corridor_unref)
