/* Places the labels of all the layers of a map, so that none overlap. In a flat view, which labels there are and where
 * depends on the zoom and not on what is in view, so they hold still while it is panned, and pictures of neighbouring
 * areas agree. Main thread only. */

#pragma once

#include "label/ali-typesetter.h"
#include "map/ali-labeling.h"
#include "map/ali-map.h"

/* A glyph in the camera's pixels. */
typedef struct
{
  const AliGlyph *glyph;
  const AliTextLine *line;
  AliPoint origin, direction;
  guint32 halo_index; /* of the glyph whose halo it has */
} AliMark;

typedef struct
{
  AliVectorLayer *layer;
  guint32 row;
  const char *text;
  const AliLabeling *look;
  AliBox box; /* in the camera's pixels, with the halo */
  gboolean is_curved;
  guint first_mark, n_marks;
} AliLabel;

typedef struct
{
  GArray *labels, *marks;
  double scale;         /* the camera's pixels to one of a glyph */
  gboolean is_hurried;  /* time ran out, and another call finds more */
  gboolean lacks_layer; /* whose attributes are on their way */
} AliLabels;

typedef struct _AliLabeler AliLabeler;

AliLabeler *ali_labeler_new (AliMap *map);
void ali_labeler_free (AliLabeler *self);

/* The labels that touch @pixels of @camera's view, as far as they are found when the monotonic clock reaches @deadline.
 * They are valid until the next call. */
const AliLabels *ali_labeler_place (AliLabeler *self, const AliCamera *camera, AliBox pixels, gint64 deadline);

/* Draws one of them where @cr has the camera's pixels. On a PDF surface the letters are text. */
void ali_labels_draw (const AliLabels *self, const AliLabel *label, cairo_t *cr);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLabeler, ali_labeler_free)
