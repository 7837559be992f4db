/* Changes the order of a map's layers, and their groups. The layers of a group are always neighbours. A "gap" is the
 * place above the layer of that position. Main thread only. */

#pragma once

#include "map/ali-map.h"

/* The uppermost group of this name. */
AliGroup *ali_map_find_group (AliMap *self, const char *name, GError **error);

/* Puts @layer into @group, which may be new or NULL, as near to @gap as the groups allow. */
void ali_map_place_layer (AliMap *self, AliLayer *layer, guint gap, AliGroup *group);
void ali_map_place_group (AliMap *self, AliGroup *group, guint gap);

/* The same, as near as can be to where it is. */
void ali_map_group_layer (AliMap *self, AliLayer *layer, AliGroup *group);

/* The layer ends at exactly @position, and joins or leaves a group if that takes it. */
void ali_map_move_layer (AliMap *self, AliLayer *layer, guint position);

/* One step, as the list shows it: a layer also steps into and out of a group, and over one that is collapsed. */
void ali_map_shift_layer (AliMap *self, AliLayer *layer, gboolean goes_up);
void ali_map_shift_group (AliMap *self, AliGroup *group, gboolean goes_up);

/* Its layers stay where they are, and those that it hid stay hidden. */
void ali_map_ungroup (AliMap *self, AliGroup *group);

/* Fits all of its layers into the view. */
gboolean ali_map_show_group (AliMap *self, AliGroup *group, GError **error);
