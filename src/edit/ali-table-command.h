#pragma once

#include "edit/ali-command.h"

/* Sets @column to @expression in @rows. Fails if the field cannot hold one of the results. */
AliCommand *ali_calculate_command_new (AliVectorLayer *layer, AliColumn *column, const AliBitset *rows,
                                       AliExpression *expression, GError **error);

AliCommand *ali_set_cell_command_new (AliVectorLayer *layer, AliColumn *column, guint32 row, AliValue value,
                                      GError **error);

/* For a value that the cell has had, and that so needs no check. */
AliCommand *ali_restore_cell_command_new (AliVectorLayer *layer, AliColumn *column, guint32 row, AliValue value);

AliCommand *ali_add_field_command_new (AliVectorLayer *layer, const char *name, AliFieldType type, GError **error);
