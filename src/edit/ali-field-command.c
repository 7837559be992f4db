#include "edit/ali-field-command.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

typedef struct
{
  AliCommand head;
  AliTable *table;
  GPtrArray *names;
} FieldsCommand;

static void
swap_fields (AliCommand *command)
{
  FieldsCommand *self = (FieldsCommand *) command;

  ali_vector_layer_swap_fields (ALI_VECTOR_LAYER (command->layer), &self->table, &self->names);
}

static void
clear_fields (AliCommand *command)
{
  ali_table_free (((FieldsCommand *) command)->table);
  g_ptr_array_unref (((FieldsCommand *) command)->names);
}

AliCommand *
ali_fields_command_new (AliVectorLayer *layer, const char *label, AliTable *table, GPtrArray *names)
{
  FieldsCommand *self =
      ali_command_new (sizeof *self, &(AliCommand){ ALI_FEATURE_LAYER (layer), label, swap_fields, clear_fields });

  self->table = table;
  self->names = names;
  return &self->head;
}

static AliTable *
copy_fields (AliVectorLayer *layer)
{
  return ali_table_copy (ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)));
}

gboolean
ali_check_new_field (AliVectorLayer *layer, const AliField *field, const AliColumn *renamed, GError **error)
{
  g_autoptr (AliTable) others = copy_fields (layer);

  g_ptr_array_remove (others->columns, (gpointer) renamed);
  if (field->name[strspn (field->name, " ")] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A field needs a name."));
  if (ali_table_find (others, field->name, NULL) != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is a field called “%s” already."), field->name);
  return ali_vector_layer_check_field (layer, field, error);
}

AliCommand *
ali_add_column_command_new (AliVectorLayer *layer, const char *label, AliColumn *column)
{
  AliTable *table = copy_fields (layer);

  ali_table_add (table, ali_column_ref (column));
  return ali_fields_command_new (layer, label, table, ali_table_list_names (table));
}

AliCommand *
ali_add_field_command_new (AliVectorLayer *layer, const char *name, AliFieldType type, GError **error)
{
  AliField field = { name, type };
  g_autoptr (AliColumn) column = ali_column_new (&field, ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (layer)));

  return ali_check_new_field (layer, &field, NULL, error) ? ali_add_column_command_new (layer, _ ("Add Field"), column)
                                                          : NULL;
}

AliCommand *
ali_rename_field_command_new (AliVectorLayer *layer, AliColumn *column, const char *name, GError **error)
{
  g_autoptr (AliTable) table = copy_fields (layer);
  GPtrArray *names;
  guint position;

  if (!ali_check_new_field (layer, &(AliField){ name, ALI_FIELD_TEXT }, column, error) ||
      !g_ptr_array_find (table->columns, column, &position))
    return NULL;
  names = ali_table_list_names (table);
  g_free (names->pdata[position]);
  names->pdata[position] = g_strdup (name);
  return ali_fields_command_new (layer, _ ("Rename Field"), g_steal_pointer (&table), names);
}

AliCommand *
ali_delete_field_command_new (AliVectorLayer *layer, AliColumn *column, GError **error)
{
  const AliField *field = ali_column_get_field (column);
  AliTable *table;

  if (field->axis != ALI_AXIS_NONE)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The field “%s” holds the position of the features."),
                          field->name);
  /* After a save, an undo could not bring it back as it was. */
  if (field->read_only && field->type != ALI_FIELD_BINARY)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The field “%s” is read-only."), field->name);
  table = copy_fields (layer);
  g_ptr_array_remove (table->columns, column);
  return ali_fields_command_new (layer, _ ("Delete Field"), table, ali_table_list_names (table));
}
