/* What layers have in a corridor, seen from the side: X is the distance along it, and Y the height. */

#pragma once

#include "geo/ali-corridor.h"
#include "map/ali-color.h"
#include "map/ali-map.h"

typedef struct
{
  AliPoint place;
  guint32 row;
  AliColor color;
} AliSample;

/* One layer's share. */
typedef struct
{
  AliLayer *layer;
  GArray *samples; /* AliSample, in the order of their rows */
} AliTrace;

typedef struct
{
  GArray *traces;      /* AliTrace, the lowest layer first */
  guint64 n_points;    /* in the whole corridor */
  AliBox extent;       /* of all those, and of the lines */
  AliBox window;       /* in which the samples are kept densest */
  gboolean is_thinned; /* they are not all of the points */
  double height_unit;  /* in metres */
  GArray *lines;       /* AliTrace, of the rasters with heights; a row is a step along the line */
} AliSection;

void ali_section_free (AliSection *self);

static inline const AliTrace *
ali_section_trace (const AliSection *self, guint index)
{
  return &g_array_index (self->traces, AliTrace, index);
}

/* Whether a section has a trace of @layer, which may be NULL. */
gboolean ali_section_shows (AliLayer *layer);

/* The same for a line. */
gboolean ali_section_has_line_of (AliLayer *layer);

/* That of the uppermost cloud that shows or, without any, of the uppermost raster. */
double ali_section_find_height_unit (AliMap *map);

/* Of the visible layers of @map, as their filters and styles are now. Main thread only. */
void ali_section_gather_async (AliMap *map, AliCorridor *corridor, AliBox window, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data);
AliSection *ali_section_gather_finish (GAsyncResult *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSection, ali_section_free)
