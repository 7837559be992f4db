#pragma once

#include "io/ali-rewrite.h"
#include "io/ali-sheet.h"

/* Changes only the text of the cells that were edited. Replaces *@sheet if it succeeds. On a worker. */
gboolean ali_csv_save (AliRewritable *file, AliSheet **sheet, const AliVectorContent *content, GArray *amendments,
                       GError **error);
