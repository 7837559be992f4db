#include "io/ali-geopackage-table.h"

#include "io/ali-ogr-fields.h"
#include "io/ali-sqlite.h"

enum
{
  PROGRESS_ROWS = 4096
};

#define DATE_FORM "0000-00-00"
#define SECONDS_FORM DATE_FORM "T00:00:00"
#define DATETIME_FORM SECONDS_FORM ".000Z"

/* Whether @text is like @form, in which 0 stands for any digit. */
static gboolean
has_form (const char *text, const char *form)
{
  for (; *form != '\0'; form++, text++)
    if (*form == '0' ? !g_ascii_isdigit (*text) : *text != *form)
      return FALSE;
  return *text == '\0';
}

static int
two_digits (const char *text)
{
  return (text[0] - '0') * 10 + text[1] - '0';
}

static gboolean
is_real_day (const char *text)
{
  return g_date_valid_dmy (two_digits (text + 8), two_digits (text + 5),
                           two_digits (text) * 100 + two_digits (text + 2));
}

static gboolean
read_datetime (const char *text, GString *spelling, AliValue *value)
{
  if (!has_form (text, DATETIME_FORM) || !is_real_day (text) || two_digits (text + 11) > 23 ||
      two_digits (text + 14) > 59 || two_digits (text + 17) > 59)
    return FALSE;
  if (g_str_has_suffix (text, ".000Z"))
    *value = ALI_TEXT (
        g_string_append_c (g_string_truncate (g_string_assign (spelling, text), strlen (SECONDS_FORM)), 'Z')->str);
  return TRUE;
}

static gboolean
read_text (const char *text, AliFieldType type, GString *spelling, AliValue *value)
{
  *value = ALI_TEXT (text);
  if (type == ALI_FIELD_TEXT)
    return g_utf8_validate (text, -1, NULL);
  if (type == ALI_FIELD_DATE)
    return has_form (text, DATE_FORM) && is_real_day (text);
  return type == ALI_FIELD_DATETIME && read_datetime (text, spelling, value);
}

static gboolean
read_integer (gint64 integer, const AliField *field, AliValue *value)
{
  if (field->type == ALI_FIELD_BOOLEAN)
    {
      *value = ALI_BOOLEAN (integer);
      return integer == 0 || integer == 1;
    }
  *value = ALI_INTEGER (integer);
  return field->type == ALI_FIELD_INTEGER &&
         (field->bits == 0 || integer == (field->bits == 16 ? (gint16) integer : (gint32) integer));
}

/* Returns whether the cell is stored as the standard says. */
static gboolean
read_cell (sqlite3_value *cell, const AliField *field, GString *spelling, AliValue *value)
{
  switch (sqlite3_value_type (cell))
    {
    case SQLITE_NULL:
      *value = ALI_NULL;
      return TRUE;
    case SQLITE_INTEGER:
      return read_integer (sqlite3_value_int64 (cell), field, value);
    case SQLITE_FLOAT:
      *value = ALI_REAL (sqlite3_value_double (cell));
      return field->type == ALI_FIELD_REAL;
    case SQLITE_TEXT:
      return read_text ((const char *) sqlite3_value_text (cell), field->type, spelling, value);
    default:
      return FALSE;
    }
}

static sqlite3_stmt *
select_all (GDALDatasetH dataset, OGRLayerH layer, const AliTable *table)
{
  sqlite3 *database = ali_sqlite_borrow (dataset);
  sqlite3_str *sql = sqlite3_str_new (database);
  sqlite3_stmt *statement = NULL;

  sqlite3_str_appendf (sql, "SELECT t.\"%w\"", OGR_L_GetFIDColumn (layer));
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    sqlite3_str_appendf (sql, ", t.\"%w\"", ali_table_field (table, i)->name);
  sqlite3_str_appendf (sql, " FROM \"%w\" AS t ORDER BY 1", OGR_L_GetName (layer));
  sqlite3_prepare_v2 (database, sqlite3_str_value (sql), -1, &statement, NULL);
  sqlite3_free (sqlite3_str_finish (sql));
  return statement;
}

AliTable *
ali_geopackage_read_table (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store, AliProgress *progress)
{
  g_autoptr (AliTable) table = ali_ogr_table_new (layer);
  g_autoptr (sqlite3_stmt) statement = select_all (dataset, layer, table);
  g_autoptr (GString) spelling = g_string_new (NULL);
  guint32 n_rows = ali_geometry_store_get_count (store);

  for (guint32 row = 0; row < n_rows; row++)
    {
      if (sqlite3_step (statement) != SQLITE_ROW ||
          sqlite3_column_int64 (statement, 0) != ali_geometry_store_get_fid (store, row) ||
          (row % PROGRESS_ROWS == 0 && !ali_progress_update (progress, row, n_rows, NULL)))
        return NULL;
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        {
          AliValue value;

          if (!read_cell (sqlite3_column_value (statement, (int) i + 1), ali_table_field (table, i), spelling, &value))
            return NULL;
          ali_column_append (ali_table_column (table, i), value);
        }
    }
  return sqlite3_step (statement) == SQLITE_DONE ? g_steal_pointer (&table) : NULL;
}
