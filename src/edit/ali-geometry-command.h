#pragma once

#include "edit/ali-command.h"

/* Moves the vertex that @row has at @from to @to, both in the layer's CRS. Unless @alone, so do all other features
 * that have a vertex exactly there, which keeps shared borders shared. */
AliCommand *ali_move_vertex_command_new (AliVectorLayer *layer, guint32 row, AliPoint from, AliPoint to, gboolean alone,
                                         GError **error);

/* Moves @rows by @step, which is in the map's CRS. */
AliCommand *ali_move_command_new (AliVectorLayer *layer, const AliBitset *rows, AliPoint step, GError **error);

/* The rows that ali_move_vertex_command_new() would change, as an ascending array of guint32. */
GArray *ali_find_rows_with_vertex (AliVectorLayer *layer, AliPoint vertex);
