/* Copies the fields of another table to the features that have the same key. Main thread only. */

#pragma once

#include "edit/ali-command.h"

typedef struct
{
  AliVectorLayer *layer, *other;
  const AliColumn *key, *other_key;
} AliTableJoin;

/* How many of the layer's features find a row. Fails if none does, or if one finds several. */
gboolean ali_table_join_count (const AliTableJoin *join, guint32 *count, GError **error);

/* @columns are the other's, or NULL for all but its key. A name that is taken gets a number. */
AliCommand *ali_table_join_command_new (const AliTableJoin *join, const GPtrArray *columns, guint32 *count,
                                        GError **error);
