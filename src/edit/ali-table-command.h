#pragma once

#include "edit/ali-command.h"

/* Sets @column to @expression in @rows. Fails if the field cannot hold one of the results. */
AliCommand *ali_calculate_command_new (AliVectorLayer *layer, AliColumn *column, const AliBitset *rows,
                                       AliExpression *expression, GError **error);

AliCommand *ali_set_cell_command_new (AliFeatureLayer *layer, AliColumn *column, guint32 row, AliValue value,
                                      GError **error);

/* Gives @rows the @values, one each, that they have had or that have been checked. */
AliCommand *ali_restore_cells_command_new (AliVectorLayer *layer, AliColumn *column, const guint32 *rows,
                                           guint32 n_rows, AliColumn *values);

/* The same for any layer, once it has accepted the values. A cloud's files may still refuse them. */
AliCommand *ali_set_cells_command_new (AliFeatureLayer *layer, AliColumn *column, const guint32 *rows, guint32 n_rows,
                                       AliColumn *values, GError **error);

/* Like ali_field_accept(), but also refuses what a vector layer's file cannot hold. */
gboolean ali_feature_layer_accept (AliFeatureLayer *layer, const AliField *field, AliValue *value, GStringChunk *texts,
                                   GError **error);

/* What the field calculator is asked for. */
typedef struct
{
  const char *field, *expression;
  gboolean takes_all; /* that are shown, instead of the selection */
  gboolean adds_field;
  AliFieldType type; /* of that */
} AliCalculation;

const AliBitset *ali_calculation_get_rows (const AliCalculation *self, AliFeatureLayer *layer);
AliCommand *ali_calculation_command_new (AliVectorLayer *layer, const AliCalculation *calculation, GError **error);
