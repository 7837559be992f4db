/* Steps that change which fields a layer has. */

#pragma once

#include "edit/ali-command.h"

/* Gives the layer these columns, under these names, unchecked. Takes over both. */
AliCommand *ali_fields_command_new (AliVectorLayer *layer, const char *label, AliTable *table, GPtrArray *names);

/* Fails unless the layer could be given a field like this. @renamed is the column that is to have the name, or NULL. */
gboolean ali_check_new_field (AliVectorLayer *layer, const AliField *field, const AliColumn *renamed, GError **error);

/* Unchecked. It may hold values. */
AliCommand *ali_add_column_command_new (AliVectorLayer *layer, const char *label, AliColumn *column);

AliCommand *ali_add_field_command_new (AliVectorLayer *layer, const char *name, AliFieldType type, GError **error);
AliCommand *ali_rename_field_command_new (AliVectorLayer *layer, AliColumn *column, const char *name, GError **error);
AliCommand *ali_delete_field_command_new (AliVectorLayer *layer, AliColumn *column, GError **error);
