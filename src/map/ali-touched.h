/* Which of a layer's rows have changed, and in what. */

#pragma once

#include "table/ali-column.h"

typedef struct
{
  GArray *rows; /* guint32 */
  gboolean geometry;
  GPtrArray *columns; /* only to be compared */
  gboolean whole;     /* some have come, so all that they have is new */
  gboolean fields;    /* some have gone, come back or been renamed */
} AliTouched;

AliTouched *ali_touched_new (void);
void ali_touched_free (AliTouched *self);

/* Both the rows that it has and @rows are ascending, and stay so. */
void ali_touched_add (AliTouched *self, const guint32 *rows, guint32 n_rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTouched, ali_touched_free)
