/* Between SQLite's cells, which may hold anything whatever their column says, and our values. */

#pragma once

#include "io/ali-sqlite.h"
#include "table/ali-field.h"

/* Fails unless @field can hold @cell so that writing the value back restores it. New text goes into @texts. */
gboolean ali_cell_read (sqlite3_value *cell, const AliField *field, GStringChunk *texts, AliValue *value);

/* The next wider field after one that could not hold a cell. The widest, read-only text, holds anything. */
AliField ali_cell_widen (const AliField *field);

/* Text is borrowed. */
void ali_cell_bind (sqlite3_stmt *statement, int parameter, AliFieldType type, AliValue value);
