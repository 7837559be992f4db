#pragma once

#include "edit/ali-command.h"

/* Sets @column to @expression in @rows. Fails if the field cannot hold one of the results. */
AliCommand *ali_calculate_command_new (AliVectorLayer *layer, AliColumn *column, const AliBitset *rows,
                                       AliExpression *expression, GError **error);

AliCommand *ali_set_cell_command_new (AliVectorLayer *layer, AliColumn *column, guint32 row, AliValue value,
                                      GError **error);

/* Gives @rows the @values, one each, that they have had or that have been checked. */
AliCommand *ali_restore_cells_command_new (AliVectorLayer *layer, AliColumn *column, const guint32 *rows,
                                           guint32 n_rows, AliColumn *values);
