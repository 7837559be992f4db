/* Finds text in any column. */

#pragma once

#include "base/ali-bitset.h"
#include "table/ali-table.h"

/* Keeps those of @rows in which a text contains @text, whatever its case, or a number equals it. */
void ali_search_narrow (const AliTable *table, const char *text, AliBitset *rows);
