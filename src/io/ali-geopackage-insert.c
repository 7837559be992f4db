#include "io/ali-geopackage-insert.h"

#include <glib/gi18n.h>

#include "geo/ali-geometry.h"
#include "io/ali-geopackage-cell.h"

/* The parameters. */
enum
{
  FID = 1,
  GEOMETRY,
  FIRST_CELL
};

/* In the header of a geometry, as in clause 2.1.3 of the standard. */
enum
{
  FLAG_LITTLE_ENDIAN = 1 << 0,
  FLAG_EMPTY = 1 << 4
};

void
ali_row_writer_init (AliRowWriter *self, GDALDatasetH dataset, OGRLayerH layer, const AliTable *table)
{
  sqlite3 *database = ali_sqlite_borrow (dataset);
  g_autoptr (sqlite3_stmt) system = ali_sqlite_prepare (
      database, "SELECT srs_id FROM gpkg_geometry_columns WHERE table_name = %Q COLLATE NOCASE", OGR_L_GetName (layer));
  g_autoptr (GString) parameters = g_string_new ("?1");
  sqlite3_str *names = sqlite3_str_new (database);

  *self =
      (AliRowWriter){ table, database, NULL, sqlite3_step (system) == SQLITE_ROW ? sqlite3_column_int (system, 0) : 0 };
  sqlite3_str_appendf (names, "\"%w\"", OGR_L_GetFIDColumn (layer));
  if (*OGR_L_GetGeometryColumn (layer) != '\0')
    {
      sqlite3_str_appendf (names, ", \"%w\"", OGR_L_GetGeometryColumn (layer));
      g_string_append_printf (parameters, ", ?%d", GEOMETRY);
    }
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    if (!ali_table_field (table, i)->generated)
      {
        sqlite3_str_appendf (names, ", \"%w\"", ali_table_field (table, i)->name);
        g_string_append_printf (parameters, ", ?%u", FIRST_CELL + i);
      }
  /* A table's own rule could otherwise replace another row, or leave this one out, without a word. */
  self->statement = ali_sqlite_prepare (database, "INSERT OR ABORT INTO \"%w\" (%s) VALUES (%s)", OGR_L_GetName (layer),
                                        sqlite3_str_value (names), parameters->str);
  sqlite3_free (sqlite3_str_finish (names));
}

void
ali_row_writer_clear (AliRowWriter *self)
{
  sqlite3_finalize (self->statement);
}

static void
bind_geometry (AliRowWriter *self, AliWkb wkb)
{
  g_autoptr (GByteArray) blob = g_byte_array_new ();
  AliBox box;

  ali_geometry_measure (wkb, &box);
  g_byte_array_append (blob, (guint8[]){ 'G', 'P', 0, FLAG_LITTLE_ENDIAN | (ali_box_is_empty (box) ? FLAG_EMPTY : 0) },
                       4);
  g_byte_array_append (blob, (const guint8 *) &self->srs_id, sizeof self->srs_id);
  g_byte_array_append (blob, wkb.data, wkb.size);
  sqlite3_bind_blob64 (self->statement, GEOMETRY, wkb.size > 0 ? blob->data : NULL, blob->len, SQLITE_TRANSIENT);
}

gboolean
ali_row_writer_insert (AliRowWriter *self, guint32 row, gint64 fid, AliWkb wkb, GError **error)
{
  if (self->statement == NULL)
    return ali_fail (error, ALI_ERROR_UNWRITABLE, "%s", sqlite3_errmsg (self->database));
  sqlite3_reset (self->statement);
  sqlite3_bind_int64 (self->statement, FID, fid);
  bind_geometry (self, wkb);
  for (guint i = 0; i < ali_table_n_columns (self->table); i++)
    {
      const AliField *field = ali_table_field (self->table, i);
      AliValue value = ali_column_get (ali_table_column (self->table, i), row);

      if (field->required && !field->generated && value.type == ALI_VALUE_NULL)
        return ali_fail (error, ALI_ERROR_REFUSED, _ ("Feature %lld needs a value in the field “%s”."), (long long) fid,
                         field->name);
      ali_cell_bind (self->statement, FIRST_CELL + (int) i, field->type, value);
    }
  return sqlite3_step (self->statement) == SQLITE_DONE ||
         ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("Feature %lld could not be added: %s"), (long long) fid,
                   sqlite3_errmsg (self->database));
}
