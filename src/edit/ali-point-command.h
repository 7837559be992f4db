/* Commands for the points of a cloud. Any thread may make one, while the layer holds still. */

#pragma once

#include "edit/ali-command.h"
#include "map/ali-cloud-layer.h"

/* New values for one field. */
typedef struct
{
  const AliColumn *column;
  AliExpression *expression; /* if this is NULL, every row gets @value */
  AliValue value;
} AliPointValues;

/* Fails if the file of one of @rows cannot hold its value. @progress may be NULL. */
AliCommand *ali_set_points_command_new (AliCloudLayer *layer, const AliBitset *rows, const AliPointValues *values,
                                        AliProgress *progress, GError **error);

/* The same with one of @values for each of the ascending @rows. */
AliCommand *ali_set_point_cells_command_new (AliCloudLayer *layer, const AliColumn *column, const guint32 *rows,
                                             guint32 n_rows, const AliColumn *values, GError **error);

/* Takes over @patch. */
AliCommand *ali_patch_command_new (AliCloudLayer *layer, const char *label, AliCloudPatch *patch);

AliCommand *ali_delete_points_command_new (AliCloudLayer *layer, const AliBitset *rows);

/* Makes one point what the files have, which may bring it back or take it away. */
AliCommand *ali_revert_point_command_new (AliCloudLayer *layer, guint32 row);
