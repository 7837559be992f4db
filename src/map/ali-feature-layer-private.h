/* For the subclasses of AliFeatureLayer. */

#pragma once

#include "map/ali-feature-layer.h"
#include "map/ali-layer-private.h"

typedef struct _AliJob AliJob;

/* What map/ali-writing.h and map/ali-job.h keep for a layer. */
typedef struct
{
  char *stored_name, *stamp;
  gboolean exported;  /* and not edited since */
  char *written_path; /* during a save or an export */
  AliJob *job;
  GCancellable *work; /* that stops either */
  gboolean locked, is_passed_over;
} AliFiling;

AliFiling *ali_feature_layer_get_filing (AliFeatureLayer *self);

/* Replaces every row, and takes over @index. */
void ali_feature_layer_set_rows (AliFeatureLayer *self, guint32 n_rows, AliIndex *index);

/* Adds rows that are not present yet. */
void ali_feature_layer_grow (AliFeatureLayer *self, guint32 n_rows);

/* Makes those of @rows that are present absent, and the others present. */
void ali_feature_layer_toggle_rows (AliFeatureLayer *self, const guint32 *rows, guint32 n_rows);

/* The same for a set. */
void ali_feature_layer_toggle_set (AliFeatureLayer *self, const AliBitset *rows);

/* Takes over both, which are NULL for no filter. */
void ali_feature_layer_take_filter (AliFeatureLayer *self, AliExpression *filter, AliBitset *matches);

/* Takes over @style. */
void ali_feature_layer_take_style (AliFeatureLayer *self, AliStyle *style);

/* Takes over @table. */
void ali_feature_layer_set_table (AliFeatureLayer *self, AliTable *table);

AliIndex *ali_feature_layer_edit_index (AliFeatureLayer *self);

/* Describes a change to @rows, which are ascending, at the places they have now. */
AliChange ali_feature_layer_describe (AliFeatureLayer *self, AliChanged what, const guint32 *rows, guint32 n_rows);

/* Brings filter and style up to date with new cells, and announces it all. */
void ali_feature_layer_follow_cells (AliFeatureLayer *self, AliChange change);

/* The same for new geometries, if filter or style reads them. */
void ali_feature_layer_follow_geometries (AliFeatureLayer *self, const guint32 *rows, guint32 n_rows);
