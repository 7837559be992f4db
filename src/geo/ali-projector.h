/* Takes an outline to a map on which its edges bend, and which may cut it. For ali-transform.c. Any thread. */

#pragma once

#include "geo/ali-domain.h"
#include "geo/ali-transform.h"

typedef struct
{
  AliTransform *transform;
  const AliDomain *domain; /* NULL if the outline is known to stay in one piece */
  double degree;           /* about that of a great circle, in the source's unit */
  gboolean wraps;          /* the source's X is a longitude */
  double tolerance;        /* in the map's unit; it holds within @window */
  AliBox window;
} AliProjector;

void ali_projector_run (const AliProjector *self, AliOutline *outline);
