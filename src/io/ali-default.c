#include "io/ali-default.h"

#include "io/ali-geopackage-cell.h"

constexpr int MAX_BYTES = 1 << 20;

AliValue
ali_field_get_default (const AliField *field, GStringChunk *texts)
{
  AliValue value = ALI_NULL;
  sqlite3 *database = NULL;
  sqlite3_stmt *statement;

  if (field->initial == NULL || field->generated)
    return value;
  /* The SQL comes from a file, so it gets an empty database and no more memory than a cell needs. */
  sqlite3_open (":memory:", &database);
  sqlite3_limit (database, SQLITE_LIMIT_LENGTH, MAX_BYTES);
  statement = ali_sqlite_prepare (database, "SELECT (%s)", field->initial);
  if (sqlite3_step (statement) != SQLITE_ROW ||
      !ali_cell_read (sqlite3_column_value (statement, 0), field, texts, &value))
    value = ALI_NULL;
  if (value.type == ALI_VALUE_TEXT)
    value.as.text = g_string_chunk_insert (texts, value.as.text);
  sqlite3_finalize (statement);
  sqlite3_close (database);
  return value;
}

char *
ali_default_from_value (AliValue value)
{
  char *quoted, *sql;

  if (value.type != ALI_VALUE_TEXT)
    return value.type == ALI_VALUE_NULL
               ? NULL
               : ali_value_to_string (value.type == ALI_VALUE_BOOLEAN ? ALI_INTEGER (value.as.integer) : value);
  quoted = sqlite3_mprintf ("%Q", value.as.text);
  sql = g_strdup (quoted);
  sqlite3_free (quoted);
  return sql;
}
