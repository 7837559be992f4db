/* All that the user has set for a layer besides its name, switch and opacity, as a key file with a group for each
 * part: "Style", "Filter" and so on. This is how those settings reach a project, a duplicate or a reloaded layer.
 *
 * A layer goes on reporting a part exactly as it was given until the user changes that part. So nothing is lost of a
 * layer that is missing or still loading, or of a part that names a field that has gone. Main thread only. */

#pragma once

#include "map/ali-layer.h"

GKeyFile *ali_layer_dup_look (AliLayer *layer);

/* Applies each part as soon as the layer can take it. @given must not change afterwards. NULL stands for the look that
 * the layer has when it has loaded. */
void ali_layer_give_look (AliLayer *layer, GKeyFile *given);

/* A part that is changed while the layer loads stays so, unless this says that the change was not the user's. */
void ali_layer_note_stopgap (AliLayer *layer, const char *name);

/* For when fields have just gone: each part that is no longer as in @before becomes a misfit, so that an undo brings it
 * back with its field. It takes effect with the layer's next announcement. */
void ali_layer_keep_lost_parts (AliLayer *layer, GKeyFile *before);

/* Whether the layer is loading, or a part is yet to be applied. */
gboolean ali_layer_awaits_look (AliLayer *layer);

/* Whether its look is another than that. */
gboolean ali_layer_is_restyled (AliLayer *layer);

/* Says which parts could not be applied, and why. NULL if there are none. They are tried again when the fields change,
 * until they are forgotten. Free with g_free(). */
char *ali_layer_describe_misfits (AliLayer *layer);
void ali_layer_forget_misfits (AliLayer *layer);

/* Copies the keys of one group, which need not exist. Any thread. */
void ali_key_file_copy_group (GKeyFile *from, const char *group, GKeyFile *to, const char *new_name);
