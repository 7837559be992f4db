/* Reads the files that stand-ins keep the place of, and puts their layers there. Main thread only. */

#pragma once

#include "app/ali-editor.h"

/* Gives @to the name, group, switch, opacity and look of @from. */
void ali_layer_take_after (AliLayer *to, AliLayer *from);

/* The fields whose new names are unsaved, from the name in the file to the new one, or the other way round. */
GHashTable *ali_layer_list_renames (AliLayer *layer, gboolean is_backwards);

/* Renames the fields of a layer that is about to be replaced, so that its look fits the one that takes after it. */
void ali_layer_bequeath_renames (AliLayer *layer, GHashTable *renames);

/* Puts @fresh in the place of @old, whose edits are given up. */
void ali_editor_replace_layer (AliEditor *self, AliLayer *old, AliLayer *fresh);

/* A stand-in that takes after @layer, which has to have a file. */
AliLayer *ali_layer_make_stand_in (AliLayer *layer);

/* Reads different files at the same time. @requests is NULL, or has for each stand-in where to look instead of at its
 * own path. This finishes when each layer is drawable, or a stand-in says why not. @callback may be NULL. */
void ali_restore_async (AliEditor *editor, const GPtrArray *stand_ins, const GPtrArray *requests,
                        GAsyncReadyCallback callback, gpointer user_data);

/* How many were read. The error is that of the first that was not. */
guint ali_restore_finish (GAsyncResult *result, GError **error);

/* Reads a missing layer from @path, and then those others whose files lie there as they used to lie beside its own. If
 * @path will not do, nothing changes. The second gives the number of layers that were found. */
void ali_locate_async (AliEditor *editor, AliLayer *layer, const char *path, GAsyncReadyCallback callback,
                       gpointer user_data);
guint ali_locate_finish (GAsyncResult *result, GError **error);
