#include "edit/ali-table-command.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-field-command.h"
#include "edit/ali-point-command.h"

typedef struct
{
  AliCommand head;
  AliColumn *column;
  guint32 *rows;
  guint32 n_rows;
  AliColumn *values; /* one for each of @rows */
} TableCommand;

static void
swap_cells (AliCommand *command)
{
  TableCommand *self = (TableCommand *) command;

  if (self->n_rows > 0)
    ali_vector_layer_swap_cells (ALI_VECTOR_LAYER (command->layer), self->column, self->rows, self->values,
                                 self->n_rows);
}

static void
clear_table_command (AliCommand *command)
{
  TableCommand *self = (TableCommand *) command;

  ali_column_unref (self->column);
  g_clear_pointer (&self->values, ali_column_unref);
  g_free (self->rows);
}

/* Takes over @rows. */
static TableCommand *
cells_command_new (AliVectorLayer *layer, const char *label, AliColumn *column, guint32 *rows, guint32 n_rows)
{
  TableCommand *self = ali_command_new (
      sizeof *self, &(AliCommand){ ALI_FEATURE_LAYER (layer), label, swap_cells, clear_table_command });

  self->column = ali_column_ref (column);
  self->rows = rows;
  self->n_rows = n_rows;
  self->values = ali_column_new (ali_column_get_field (column), n_rows);
  return self;
}

static gboolean
put_value (TableCommand *self, guint32 index, AliValue value, GStringChunk *texts, GError **error)
{
  if (!ali_vector_layer_accept (ALI_VECTOR_LAYER (self->head.layer), ali_column_get_field (self->column), &value, texts,
                                error))
    return FALSE;
  ali_column_set (self->values, index, value);
  return TRUE;
}

AliCommand *
ali_calculate_command_new (AliVectorLayer *layer, AliColumn *column, const AliBitset *rows, AliExpression *expression,
                           GError **error)
{
  TableCommand *self = cells_command_new (layer, _ ("Calculate Field"), column, ali_bitset_list (rows), rows->count);
  g_autoptr (AliCommand) command = &self->head;
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);

  /* A batch is a run of consecutive rows, so that a row that is not selected cannot overflow. */
  for (guint32 done = 0, count; done < self->n_rows; done += count)
    {
      const AliBatch *batch;

      for (count = 1; count < ALI_BATCH_SIZE && done + count < self->n_rows &&
                      self->rows[done + count] == self->rows[done] + count;)
        count++;
      batch = ali_expression_evaluate (expression, self->rows[done], count);
      if (!ali_expression_check_overflow (expression, error))
        return NULL;
      for (guint i = 0; i < count; i++)
        if (!put_value (self, done + i, ali_batch_get (batch, i), texts, error))
          {
            g_prefix_error (error, _ ("Feature %lld: "),
                            (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (layer), self->rows[done + i]));
            return NULL;
          }
    }
  return g_steal_pointer (&command);
}

gboolean
ali_feature_layer_accept (AliFeatureLayer *layer, const AliField *field, AliValue *value, GStringChunk *texts,
                          GError **error)
{
  return ALI_IS_VECTOR_LAYER (layer) ? ali_vector_layer_accept (ALI_VECTOR_LAYER (layer), field, value, texts, error)
                                     : ali_field_accept (field, value, texts, error);
}

AliCommand *
ali_set_cells_command_new (AliFeatureLayer *layer, AliColumn *column, const guint32 *rows, guint32 n_rows,
                           AliColumn *values, GError **error)
{
  return ALI_IS_VECTOR_LAYER (layer)
             ? ali_restore_cells_command_new (ALI_VECTOR_LAYER (layer), column, rows, n_rows, values)
             : ali_set_point_cells_command_new (ALI_CLOUD_LAYER (layer), column, rows, n_rows, values, error);
}

AliCommand *
ali_set_cell_command_new (AliFeatureLayer *layer, AliColumn *column, guint32 row, AliValue value, GError **error)
{
  g_autoptr (AliColumn) values = ali_column_new (ali_column_get_field (column), 0);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);
  AliCommand *command;

  if (!ali_feature_layer_accept (layer, ali_column_get_field (column), &value, texts, error))
    return NULL;
  ali_column_append (values, value);
  command = ali_set_cells_command_new (layer, column, &row, 1, values, error);
  if (command != NULL && command->label == NULL)
    command->label = _ ("Change Value");
  return command;
}

AliCommand *
ali_restore_cells_command_new (AliVectorLayer *layer, AliColumn *column, const guint32 *rows, guint32 n_rows,
                               AliColumn *values)
{
  TableCommand *self = cells_command_new (layer, NULL, column, g_memdup2 (rows, n_rows * sizeof *rows), n_rows);

  ali_column_unref (self->values);
  self->values = ali_column_ref (values);
  return &self->head;
}

const AliBitset *
ali_calculation_get_rows (const AliCalculation *self, AliFeatureLayer *layer)
{
  return (self->takes_all ? ali_feature_layer_get_shown : ali_feature_layer_get_selection) (layer);
}

AliCommand *
ali_calculation_command_new (AliVectorLayer *layer, const AliCalculation *calculation, GError **error)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer));
  AliField field = { calculation->field, calculation->type };
  g_autoptr (AliColumn) added = calculation->adds_field && ali_check_new_field (layer, &field, NULL, error)
                                    ? ali_column_new (&field, ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (layer)))
                                    : NULL;
  AliColumn *column = calculation->adds_field ? added : ali_table_find (table, calculation->field, error);
  g_autoptr (AliExpression) formula =
      column != NULL ? ali_expression_new (calculation->expression, table, error) : NULL;
  g_autoptr (AliCommand) command =
      formula != NULL
          ? ali_calculate_command_new (layer, column, ali_calculation_get_rows (calculation, ALI_FEATURE_LAYER (layer)),
                                       formula, error)
          : NULL;
  const TableCommand *cells = (TableCommand *) command;

  if (command == NULL || added == NULL)
    return g_steal_pointer (&command);
  for (guint32 i = 0; i < cells->n_rows; i++)
    ali_column_set (added, cells->rows[i], ali_column_get (cells->values, i));
  return ali_add_column_command_new (layer, command->label, added);
}
