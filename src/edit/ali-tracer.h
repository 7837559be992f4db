/* The shortest ways from one place along the lines and borders of the layers that snap. Main thread only. */

#pragma once

#include "edit/ali-snap.h"

typedef struct _AliTracer AliTracer;

/* Covers what is in and around the view now. Fails if that is too much. The ways begin at the last of @drawn, and do
 * not run back through the others. */
AliTracer *ali_tracer_new (AliMap *map, const AliSnap *drawn, guint n_drawn, GError **error);
void ali_tracer_free (AliTracer *self);

/* The AliSnap of each vertex between the start and @end, or NULL if no way leads there. */
GArray *ali_tracer_route (const AliTracer *self, const AliSnap *end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTracer, ali_tracer_free)
