#include "io/ali-sqlite.h"

sqlite3_stmt *
ali_sqlite_prepare (sqlite3 *database, const char *format, ...)
{
  sqlite3_stmt *statement = NULL;
  va_list arguments;
  char *sql;

  va_start (arguments, format);
  sql = sqlite3_vmprintf (format, arguments);
  va_end (arguments);
  sqlite3_prepare_v2 (database, sql, -1, &statement, NULL);
  sqlite3_free (sql);
  return statement;
}
