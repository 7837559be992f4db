/* Compares a file that has been written with the layer. GDAL has written broken files without a word, so only reading
 * one back tells. On a worker. */

#pragma once

#include "io/ali-rewrite.h"

/* The ids that the features have in the file go to @amendments, where they are new. */
AliComparison *ali_comparison_new (const AliVectorContent *content, GArray *amendments);
void ali_comparison_free (AliComparison *self);

/* The file's next feature, with a value for each field of the layer. */
gboolean ali_comparison_add (AliComparison *self, gint64 fid, AliWkb wkb, const AliValue *values, GError **error);

/* Fails if features are missing. */
gboolean ali_comparison_finish (AliComparison *self, GError **error);

/* The read_back() of the formats that GDAL reads. */
gboolean ali_read_back_with_gdal (const AliRewrite *rewrite, AliComparison *comparison, GError **error);

gboolean ali_fail_as_not_whole (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliComparison, ali_comparison_free)
