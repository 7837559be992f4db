#pragma once

#include "io/ali-rewrite.h"

/* Writes a Shapefile's table to @path. The cells that were not edited are copied from @old byte for byte, and a field
 * widens where a value needs that. @n_records is how many @old has to have. On a worker. */
gboolean ali_dbase_write (const AliRewrite *rewrite, GBytes *old, guint32 n_records, const char *path, GError **error);

/* Those of an AliRewriter. */
gboolean ali_dbase_check_field (const AliRewritable *file, const AliField *field, GError **error);
const char *ali_dbase_object_to_value (const AliRewritable *file, AliValue value);
