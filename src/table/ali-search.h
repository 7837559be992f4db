/* Finds text in any column. */

#pragma once

#include "base/ali-bitset.h"
#include "table/ali-table.h"

/* Keeps those of @rows in which a text contains @text, whatever its case, or a number equals it. */
void ali_search_narrow (const AliTable *table, const char *text, AliBitset *rows);

typedef void (*AliCellFunc) (const AliColumn *column, guint32 row, gpointer data);

/* Calls @func for each such cell of the rows from @first to @end, on the calling thread. */
void ali_search_cells (const AliTable *table, const char *text, guint32 first, guint32 end, AliCellFunc func,
                       gpointer data);
