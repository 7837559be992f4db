/* Counts the rows of each entry of a layer's legend, among those that pass its filter. It follows the layer, and works
 * in short turns while the main loop is idle. Main thread only. */

#pragma once

#include "map/ali-feature-layer.h"

typedef struct _AliTally AliTally;

/* Calls @counted with @data whenever there are new counts. */
AliTally *ali_tally_new (AliFeatureLayer *layer, void (*counted) (gpointer data), gpointer data);
void ali_tally_free (AliTally *self);

/* One for each entry, or NULL if the legend has not been counted. While it is counted again, they are the last ones. */
const guint32 *ali_tally_get_counts (const AliTally *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTally, ali_tally_free)
