/* The vertices that a drawing tool has been given so far, and the guides that steer the next one. */

#pragma once

#include "app/ali-tool.h"
#include "edit/ali-tracer.h"

typedef struct
{
  GArray *vertices; /* AliSnap */
  GArray *marks;    /* guint: how many vertices there were before each click, since one can trace many */
  AliTracer *tracer;
  GError *trace_error; /* why there is no tracer */
  AliCamera traced_view;
} AliPen;

/* A pen starts as zeros. */
void ali_pen_clear (AliPen *self);
guint ali_pen_count (const AliPen *self);

/* Follows a change to the map. */
void ali_pen_forget (AliPen *self, AliMap *map);

/* Where a click at @pixel would put a vertex. It fails like ali_tool_aim(). */
gboolean ali_pen_aim (const AliPen *self, const AliTool *tool, AliPoint pixel, AliSnap *target, GError **error);

/* The vertices as they would be with @target, which may be NULL. With @traces, those on the way there too. */
GArray *ali_pen_list (AliPen *self, const AliTool *tool, const AliSnap *target, gboolean traces);

void ali_pen_add (AliPen *self, const AliTool *tool, const AliSnap *target, gboolean traces);

/* Takes the last click back. */
void ali_pen_back (AliPen *self);

static inline const AliSnap *
ali_snap_nth (const GArray *snaps, guint index)
{
  return &g_array_index (snaps, AliSnap, index);
}
