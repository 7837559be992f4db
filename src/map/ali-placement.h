/* Where a layer lies on its map, and how sure that is. Main thread only. */

#pragma once

#include "base/ali-bitset.h"
#include "geo/ali-catalog.h"
#include "map/ali-map.h"

/* The box around what the map shows of the layer or, unless that is NULL, of its @rows. In the map's CRS. */
AliBox ali_layer_get_bounds (AliLayer *layer, const AliBitset *rows);

/* Whether it has places, but no CRS for them. */
gboolean ali_layer_lacks_crs (AliLayer *layer);

gboolean ali_layer_check_assignable (AliLayer *layer, const AliCrs *crs, GError **error);

/* Says what the layer's numbers mean, and changes none of them. A map whose CRS came from this layer alone follows. */
gboolean ali_map_assign_crs (AliMap *map, AliLayer *layer, AliCrs *crs, GError **error);

AliWhereabouts ali_map_get_whereabouts (AliMap *map);

/* In the middle of the layer. It may take a tenth of a second. */
AliShift ali_map_find_shift (AliMap *map, AliLayer *layer);

/* The same as ali_shift_describe() has it, or NULL. It does not wait: the layer announces an answer that comes later.
 */
const char *ali_map_peek_rough_shift (AliMap *map, AliLayer *layer);
