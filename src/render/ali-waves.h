/* Most of a crowd of symbols is covered by the rest. So a tile is drawn in waves: first the few uppermost features,
 * and then ever more of those beneath, which pass over the pixels that are settled by then. */

#pragma once

#include "render/ali-brush.h"
#include "render/ali-mesh-set.h"

typedef struct
{
  GLuint settled; /* the buffer of that name in shaders/symbols.glsl */
  guint32 n_rows;
  guint n_left;             /* after the present one */
  guint32 first_id, end_id; /* of the present one */
  gboolean are_several;
  gboolean settle;      /* whether the symbols hide what is beneath them */
  gboolean need_claims; /* whether markers had better find out beforehand which of them are buried */
} AliWaves;

/* Starts a tile of at most 1024 pixels each way, of which no pixel gets more than @most_density features. Until the
 * first wave, every row counts as in it. @self may be zeroed. */
void ali_waves_plan (AliWaves *self, const AliBrush *brush, const GArray *meshes, AliRect tile, double most_density);
void ali_waves_release (AliWaves *self);

/* Goes on to the first wave or the next. Returns FALSE after the last. */
gboolean ali_waves_advance (AliWaves *self);

/* Tells the current program about the present wave. */
void ali_waves_bind (const AliWaves *self, const AliGl *gl);

static inline gboolean
ali_waves_has_row (const AliWaves *self, guint32 row)
{
  return row + 1 >= self->first_id && row + 1 < self->end_id;
}
