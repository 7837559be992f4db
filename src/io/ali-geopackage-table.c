#include "io/ali-geopackage-table.h"

#include <glib/gi18n.h>

#include "io/ali-geopackage-cell.h"
#include "io/ali-ogr-fields.h"

static sqlite3_stmt *
ask_about (GDALDatasetH dataset, OGRLayerH layer, const char *sql)
{
  sqlite3_stmt *statement = NULL;

  sqlite3_prepare_v2 (ali_sqlite_borrow (dataset), sql, -1, &statement, NULL);
  sqlite3_bind_text (statement, 1, OGR_L_GetName (layer), -1, SQLITE_STATIC);
  return statement;
}

gboolean
ali_geopackage_is_table (GDALDatasetH dataset, OGRLayerH layer)
{
  g_autoptr (sqlite3_stmt) statement = NULL;

  if (!ali_gdal_is_geopackage (dataset) || *OGR_L_GetFIDColumn (layer) == '\0')
    return FALSE;
  statement =
      ask_about (dataset, layer, "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE");
  return sqlite3_step (statement) == SQLITE_ROW;
}

gint64
ali_geopackage_get_last_fid (GDALDatasetH dataset, OGRLayerH layer)
{
  g_autoptr (sqlite3_stmt) statement =
      ask_about (dataset, layer, "SELECT seq FROM sqlite_sequence WHERE name = ? COLLATE NOCASE");

  return sqlite3_step (statement) == SQLITE_ROW ? sqlite3_column_int64 (statement, 0) : 0;
}

/* The second column follows SQLite's rules of affinity. A column without any would keep typed digits as text, so an
 * undo could not bring a number back. */
#define COLUMNS_SQL                                                                                                    \
  "SELECT name, iif(type LIKE '%INT%', 'integer', iif(type LIKE '%CHAR%' OR type LIKE '%CLOB%' OR type LIKE '%TEXT%'"  \
  " OR type LIKE '%DATE%' OR type LIKE '%TIME%', 'text', 'real')), type = '', hidden > 0,"                             \
  " \"notnull\", dflt_value FROM pragma_table_xinfo(?)"

AliTable *
ali_geopackage_list_fields (GDALDatasetH dataset, OGRLayerH layer)
{
  g_autoptr (sqlite3_stmt) columns = ask_about (dataset, layer, COLUMNS_SQL);
  g_autoptr (AliTable) known = ali_ogr_table_new (layer);
  AliTable *table = ali_table_new ();

  while (sqlite3_step (columns) == SQLITE_ROW)
    {
      AliField field = { .name = (const char *) sqlite3_column_text (columns, 0) };
      int index = OGR_FD_GetFieldIndex (OGR_L_GetLayerDefn (layer), field.name);

      if (g_ascii_strcasecmp (field.name, OGR_L_GetFIDColumn (layer)) == 0 ||
          g_ascii_strcasecmp (field.name, OGR_L_GetGeometryColumn (layer)) == 0)
        continue;
      if (index >= 0)
        field = *ali_table_field (known, index);
      else
        ali_field_type_parse ((const char *) sqlite3_column_text (columns, 1), &field.type, NULL);
      /* SQLite keeps a double in a FLOAT column too. */
      if (field.type == ALI_FIELD_REAL)
        field.bits = 0;
      field.generated = sqlite3_column_int (columns, 3);
      field.read_only |= sqlite3_column_int (columns, 2) || field.generated;
      field.required = sqlite3_column_int (columns, 4);
      field.initial = (const char *) sqlite3_column_text (columns, 5);
      ali_table_add (table, ali_column_new (&field, 0));
    }
  return table;
}

static gboolean
prepare (AliRowReader *self, GDALDatasetH dataset, OGRLayerH layer, const AliTable *fields, const char *ending)
{
  sqlite3 *database = ali_sqlite_borrow (dataset);
  sqlite3_str *sql = sqlite3_str_new (database);

  *self = (AliRowReader){ .fields = fields, .texts = g_string_chunk_new (256) };
  /* Without the "t.", SQLite would take the name of a missing column for a string. */
  sqlite3_str_appendf (sql, "SELECT t.\"%w\"", OGR_L_GetFIDColumn (layer));
  for (guint i = 0; i < ali_table_n_columns (fields); i++)
    sqlite3_str_appendf (sql, ", t.\"%w\"", ali_table_field (fields, i)->name);
  sqlite3_str_appendf (sql, " FROM \"%w\" AS t", OGR_L_GetName (layer));
  sqlite3_str_appendf (sql, ending, OGR_L_GetFIDColumn (layer));
  sqlite3_prepare_v2 (database, sqlite3_str_value (sql), -1, &self->statement, NULL);
  sqlite3_free (sqlite3_str_finish (sql));
  return self->statement != NULL;
}

gboolean
ali_row_reader_init (AliRowReader *self, GDALDatasetH dataset, OGRLayerH layer, const AliTable *fields)
{
  return prepare (self, dataset, layer, fields, " WHERE t.\"%w\" = ?");
}

void
ali_row_reader_clear (AliRowReader *self)
{
  sqlite3_finalize (self->statement);
  g_clear_pointer (&self->texts, g_string_chunk_free);
}

/* A statement without a parameter scans the table, and has to come to @fid next. */
gboolean
ali_row_reader_seek (AliRowReader *self, gint64 fid)
{
  if (sqlite3_bind_parameter_count (self->statement) > 0)
    {
      sqlite3_reset (self->statement);
      sqlite3_bind_int64 (self->statement, 1, fid);
    }
  g_string_chunk_clear (self->texts);
  return sqlite3_step (self->statement) == SQLITE_ROW && sqlite3_column_int64 (self->statement, 0) == fid;
}

gboolean
ali_row_reader_get (AliRowReader *self, guint field, AliValue *value)
{
  return ali_cell_read (sqlite3_column_value (self->statement, (int) field + 1), ali_table_field (self->fields, field),
                        self->texts, value);
}

static gboolean
has_ascending_fids (const AliGeometryStore *store)
{
  for (guint32 row = 1; row < ali_geometry_store_get_count (store); row++)
    if (ali_geometry_store_get_fid (store, row) <= ali_geometry_store_get_fid (store, row - 1))
      return FALSE;
  return TRUE;
}

/* Where a cell does not fit, it widens that column's field instead, and the table is to be read again. */
static void
append_row (AliRowReader *reader, AliTable *table, gboolean *widened)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      AliValue value;

      if (ali_row_reader_get (reader, i, &value))
        ali_column_append (ali_table_column (table, i), value);
      else
        {
          g_autoptr (AliColumn) narrow = ali_table_column (table, i);
          AliField field = ali_cell_widen (ali_column_get_field (narrow));

          table->columns->pdata[i] = ali_column_new (&field, 0);
          *widened = TRUE;
        }
    }
}

static gboolean
read_rows (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store, AliTable *table, gboolean *widened,
           AliProgress *progress, GError **error)
{
  guint32 n_rows = ali_geometry_store_get_count (store), row = 0;
  g_auto (AliRowReader) reader = { 0 };
  gboolean prepared = has_ascending_fids (store) ? prepare (&reader, dataset, layer, table, " ORDER BY t.\"%w\"")
                                                 : ali_row_reader_init (&reader, dataset, layer, table);
  int code;

  for (; prepared && row < n_rows && ali_row_reader_seek (&reader, ali_geometry_store_get_fid (store, row)); row++)
    {
      if (!ali_progress_step (progress, row, n_rows, error))
        return FALSE;
      append_row (&reader, table, widened);
    }
  code = sqlite3_errcode (ali_sqlite_borrow (dataset));
  if (prepared && row == n_rows)
    return TRUE;
  if (code == SQLITE_ROW || code == SQLITE_DONE)
    return ali_fail (error, ALI_ERROR_CONFLICT, _ ("Another program changed the file while it was being read."));
  return ali_fail (error, ALI_ERROR_UNREADABLE, "%s", sqlite3_errmsg (ali_sqlite_borrow (dataset)));
}

/* GDAL's quick way of reading geometries passes a damaged one off as none. */
static void
warn_of_lost_geometries (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store, AliProgress *progress)
{
  g_autoptr (sqlite3_stmt) statement = ali_sqlite_prepare (
      ali_sqlite_borrow (dataset), "SELECT 1 FROM \"%w\" AS t WHERE t.\"%w\" = ? AND t.\"%w\" IS NOT NULL",
      OGR_L_GetName (layer), OGR_L_GetFIDColumn (layer), OGR_L_GetGeometryColumn (layer));

  for (guint32 row = 0; statement != NULL && row < ali_geometry_store_get_count (store); row++)
    {
      if (ali_geometry_store_get (store, row).size > 0)
        continue;
      sqlite3_reset (statement);
      sqlite3_bind_int64 (statement, 1, ali_geometry_store_get_fid (store, row));
      if (sqlite3_step (statement) == SQLITE_ROW)
        {
          ali_progress_warn (progress, _ ("The geometry of feature %lld is damaged."),
                             (long long) ali_geometry_store_get_fid (store, row));
          return;
        }
    }
}

static void
warn_of_changes (const AliTable *declared, const AliTable *table, const char *layer, AliProgress *progress)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const AliField *before = ali_table_field (declared, i), *after = ali_table_field (table, i);

      if (after->read_only && !before->read_only)
        ali_progress_warn (progress,
                           _ ("The field “%s” of “%s” holds data that is not UTF-8 text, so it is read-only."),
                           after->name, layer);
      else if (after->type != before->type && !before->read_only)
        ali_progress_warn (progress,
                           _ ("Some values in the field “%s” of “%s” are not of its type, so it is read as text."),
                           after->name, layer);
    }
}

AliTable *
ali_geopackage_read_table (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store, AliProgress *progress,
                           GError **error)
{
  g_autoptr (AliTable) declared = ali_geopackage_list_fields (dataset, layer);
  g_autoptr (AliTable) table = ali_table_copy (declared);

  for (gboolean widened = TRUE; widened;)
    {
      g_autoptr (AliTable) fields = g_steal_pointer (&table);

      table = ali_table_new_like (fields);
      widened = FALSE;
      if (!read_rows (dataset, layer, store, table, &widened, progress, error))
        return NULL;
    }
  warn_of_changes (declared, table, OGR_L_GetName (layer), progress);
  warn_of_lost_geometries (dataset, layer, store, progress);
  return g_steal_pointer (&table);
}
