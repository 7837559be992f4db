/* Keeps a journal for each layer of a map that has unsaved edits. A journal goes when the edits are saved, undone or
 * given up, and otherwise outlives the keeper. Main thread only. */

#pragma once

#include "edit/ali-history.h"
#include "io/ali-journal.h"
#include "map/ali-map.h"

#define ALI_TYPE_KEEPER (ali_keeper_get_type ())
G_DECLARE_FINAL_TYPE (AliKeeper, ali_keeper, ALI, KEEPER, GObject)

AliKeeper *ali_keeper_new (AliMap *map, AliHistory *history);

/* The layer's source as it was when it was read or last saved. It borrows from the layer. */
AliJournalOwner ali_get_journal_owner (AliFeatureLayer *layer);

/* Whether it is a vector layer or a cloud whose file another program has changed or removed since. */
gboolean ali_layer_is_outdated (AliLayer *layer);

/* Whether all that @layer has unsaved is in a journal, which it starts if there is none. */
gboolean ali_keeper_secure (AliKeeper *self, AliFeatureLayer *layer);

/* Gives all of the edits up. */
void ali_keeper_discard (AliKeeper *self);
