#include "io/ali-geopackage.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/ali-geopackage-cell.h"
#include "io/ali-geopackage-insert.h"
#include "io/ali-geopackage-table.h"
#include "io/ali-ogr-fields.h"
#include "io/ali-staging.h"

typedef struct
{
  const AliVectorContent *content;
  AliGdalTrap *trap;
  GDALDatasetH dataset;
  OGRLayerH layer;
  sqlite3 *database;
  AliBitset *rows;      /* all that differ from the file */
  GHashTable *new_fids; /* by row, for added features whose id another program has taken */
  guint64 *n_done;
} Save;

static gint64
get_fid (const Save *save, guint32 row)
{
  const gint64 *taken_instead = g_hash_table_lookup (save->new_fids, GUINT_TO_POINTER (row));

  return taken_instead != NULL ? *taken_instead : ali_geometry_store_get_fid (save->content->store, row);
}

static gboolean
is_toggled (const Save *save, guint32 row, gboolean present)
{
  return ali_bitset_has (save->content->unsaved->toggled, row) &&
         ali_bitset_has (save->content->present, row) == present;
}

static gboolean
check (const Save *save, OGRErr result, GError **error)
{
  return ali_gdal_trap_check (save->trap, result == OGRERR_NONE, ALI_ERROR_UNWRITABLE, error);
}

static gboolean
check_sql (const Save *save, gboolean succeeded, GError **error)
{
  return succeeded || ali_fail (error, ALI_ERROR_UNWRITABLE, "%s", sqlite3_errmsg (save->database));
}

/* Counts a row that is checked, or a geometry that is written. */
static gboolean
step (const Save *save, GError **error)
{
  return ali_progress_step (save->content->progress, (*save->n_done)++,
                            (guint64) save->rows->count + g_hash_table_size (save->content->unsaved->geometries),
                            error);
}

static int
find_field (const Save *save, const char *name)
{
  return OGR_FD_GetFieldIndex (OGR_L_GetLayerDefn (save->layer), name);
}

static gboolean
is_as_loaded (const Save *save, OGRFeatureH feature, guint32 row, AliRowReader *reader)
{
  const AliUnsaved *unsaved = save->content->unsaved;
  g_auto (OGRGeometryH) geometry = ali_ogr_geometry_new (ali_unsaved_get_geometry (unsaved, save->content->store, row));
  g_autoptr (GBytes) loaded = ali_ogr_geometry_to_bytes (geometry);
  g_autoptr (GBytes) found = ali_ogr_geometry_to_bytes (OGR_F_GetGeometryRef (feature));

  for (guint i = 0; i < ali_table_n_columns (unsaved->fields); i++)
    {
      AliValue value = ali_unsaved_get_value (unsaved, ali_table_column (unsaved->fields, i), row), in_file;

      if (!ali_row_reader_get (reader, i, &in_file) || !ali_value_equal (value, in_file))
        return FALSE;
    }
  return g_bytes_equal (loaded, found);
}

/* The file's time and size can stay the same through another program's commit, so the rows themselves are compared. */
static gboolean
check_rows (const Save *save, GError **error)
{
  g_auto (AliRowReader) reader = { 0 };

  if (!ali_row_reader_init (&reader, save->dataset, save->layer, save->content->unsaved->definitions))
    return ali_fail (error, ALI_ERROR_CONFLICT,
                     _ ("Another program has removed a field. Export the layer to keep your edits."));
  ALI_BITSET_FOREACH (row, save->rows)
    {
      gint64 fid = get_fid (save, row);
      g_auto (OGRFeatureH) feature = NULL;

      if (!step (save, error))
        return FALSE;
      if (is_toggled (save, row, TRUE))
        continue;
      feature = OGR_L_GetFeature (save->layer, fid);
      if (!check (save, OGRERR_NONE, error))
        return FALSE;
      if (feature == NULL || !ali_row_reader_seek (&reader, fid) || !is_as_loaded (save, feature, row, &reader))
        return ali_fail (
            error, ALI_ERROR_CONFLICT,
            _ ("Another program has changed or deleted feature %lld. Export the layer to keep your edits."),
            (long long) fid);
    }
  OGR_L_ResetReading (save->layer);
  return TRUE;
}

/* Unless someone else has put more values into it since. */
static gboolean
remove_field (const Save *save, const AliColumn *column, GError **error)
{
  const AliUnsaved *unsaved = save->content->unsaved;
  const char *name = ali_unsaved_get_name (unsaved, column);
  g_autoptr (sqlite3_stmt) statement =
      ali_sqlite_prepare (save->database, "SELECT count(\"%w\") FROM \"%w\"", name, OGR_L_GetName (save->layer));
  gint64 n_known = 0;

  if (!check_sql (save, sqlite3_step (statement) == SQLITE_ROW, error))
    return FALSE;
  ALI_BITSET_FOREACH (row, save->content->present)
    n_known += !is_toggled (save, row, TRUE) && ali_unsaved_get_value (unsaved, column, row).type != ALI_VALUE_NULL;
  if (sqlite3_column_int64 (statement, 0) > n_known)
    return ali_fail (error, ALI_ERROR_CONFLICT,
                     _ ("Another program has put values into the field “%s”, so it was not removed."), name);
  g_clear_pointer (&statement, sqlite3_finalize);
  return check (save, OGR_L_DeleteField (save->layer, find_field (save, name)), error);
}

/* By way of a name that no other has, since two may exchange theirs. */
static gboolean
rename_fields (const Save *save, gboolean is_first_half, GError **error)
{
  const AliTable *table = save->content->table;

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const char *name = ali_table_field (table, i)->name,
                 *old_name = ali_unsaved_get_name (save->content->unsaved, ali_table_column (table, i));
      g_autofree char *between = g_strdup_printf ("alidade renames %u", i);
      g_auto (OGRFieldDefnH) field = OGR_Fld_Create (is_first_half ? between : name, OFTString);

      if (old_name != NULL && !g_str_equal (name, old_name) &&
          !check (save,
                  OGR_L_AlterFieldDefn (save->layer, find_field (save, is_first_half ? old_name : between), field,
                                        ALTER_NAME_FLAG),
                  error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_fields (const Save *save, GError **error)
{
  const AliTable *before = save->content->unsaved->fields, *after = save->content->table;

  for (guint i = 0; i < ali_table_n_columns (before); i++)
    if (!ali_table_contains (after, ali_table_column (before, i)) &&
        !remove_field (save, ali_table_column (before, i), error))
      return FALSE;
  if (!rename_fields (save, TRUE, error) || !rename_fields (save, FALSE, error))
    return FALSE;
  for (guint i = 0; i < ali_table_n_columns (after); i++)
    {
      g_auto (OGRFieldDefnH) field = ali_ogr_field_new (ali_table_field (after, i));

      if (!ali_table_contains (before, ali_table_column (after, i)) &&
          !check (save, OGR_L_CreateField (save->layer, field, FALSE), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
delete_rows (const Save *save, GError **error)
{
  g_autoptr (sqlite3_stmt) statement =
      ali_sqlite_prepare (save->database, "DELETE FROM \"%w\" WHERE \"%w\" = ?", OGR_L_GetName (save->layer),
                          OGR_L_GetFIDColumn (save->layer));

  ALI_BITSET_FOREACH (row, save->rows)
    if (is_toggled (save, row, FALSE))
      {
        sqlite3_reset (statement);
        sqlite3_bind_int64 (statement, 1, get_fid (save, row));
        if (!check_sql (save, sqlite3_step (statement) == SQLITE_DONE, error))
          return FALSE;
      }
  return TRUE;
}

/* Another program may have added features since. Ours then take the next ids that neither side has. */
static gboolean
renumber_rows (const Save *save, GArray *amendments, GError **error)
{
  g_autoptr (sqlite3_stmt) statement =
      ali_sqlite_prepare (save->database, "SELECT (SELECT max(\"%w\") FROM \"%w\") FROM \"%w\" WHERE \"%w\" = ?",
                          OGR_L_GetFIDColumn (save->layer), OGR_L_GetName (save->layer), OGR_L_GetName (save->layer),
                          OGR_L_GetFIDColumn (save->layer));
  gint64 last = ali_geometry_store_get_greatest_fid (save->content->store);

  ALI_BITSET_FOREACH (row, save->rows)
    {
      sqlite3_reset (statement);
      sqlite3_bind_int64 (statement, 1, get_fid (save, row));
      if (!is_toggled (save, row, TRUE) || sqlite3_step (statement) != SQLITE_ROW)
        continue;
      last = MAX (last, sqlite3_column_int64 (statement, 0));
      last += last < G_MAXINT64;
      g_hash_table_insert (save->new_fids, GUINT_TO_POINTER (row), g_memdup2 (&last, sizeof last));
      ali_amendments_add (amendments, NULL, row, ALI_INTEGER (last));
    }
  return check_sql (save, statement != NULL, error);
}

static gboolean
insert_rows (const Save *save, GError **error)
{
  g_auto (AliRowWriter) writer = { 0 };

  ali_row_writer_init (&writer, save->dataset, save->layer, save->content->table);
  ALI_BITSET_FOREACH (row, save->rows)
    if (is_toggled (save, row, TRUE) &&
        !ali_row_writer_insert (&writer, row, get_fid (save, row), ali_geometry_store_get (save->content->store, row),
                                error))
      return FALSE;
  return TRUE;
}

/* Through GDAL also for the rows just inserted, since it keeps the layer's extent and its list of types. */
static gboolean
write_geometries (const Save *save, GError **error)
{
  GHashTableIter iter;
  gpointer row;

  g_hash_table_iter_init (&iter, save->content->unsaved->geometries);
  while (g_hash_table_iter_next (&iter, &row, NULL))
    {
      /* Its fields are unset, which leaves their cells alone. Writing back what was read would alter some. */
      g_auto (OGRFeatureH) feature = OGR_F_Create (OGR_L_GetLayerDefn (save->layer));

      if (!ali_bitset_has (save->content->present, GPOINTER_TO_UINT (row)))
        continue;
      OGR_F_SetFID (feature, get_fid (save, GPOINTER_TO_UINT (row)));
      OGR_F_SetGeometryDirectly (
          feature, ali_ogr_geometry_new (ali_geometry_store_get (save->content->store, GPOINTER_TO_UINT (row))));
      if (!step (save, error) || !check (save, OGR_L_SetFeature (save->layer, feature), error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
write_cells (const Save *save, const AliColumn *column, const AliBitset *rows, GError **error)
{
  const AliField *field = ali_column_get_field (column);
  g_autoptr (sqlite3_stmt) statement =
      ali_sqlite_prepare (save->database, "UPDATE \"%w\" SET \"%w\" = ? WHERE \"%w\" = ?", OGR_L_GetName (save->layer),
                          field->name, OGR_L_GetFIDColumn (save->layer));
  gboolean going = statement != NULL;

  /* It stops at the first failure, which may have ended the transaction: later writes would commit one by one. */
  for (guint32 row = ali_bitset_next (rows, 0); going && row < rows->size; row = ali_bitset_next (rows, row + 1))
    {
      if (!ali_bitset_has (save->content->present, row) || is_toggled (save, row, TRUE))
        continue;
      sqlite3_reset (statement);
      ali_cell_bind (statement, 1, field->type, ali_column_get (column, row));
      sqlite3_bind_int64 (statement, 2, get_fid (save, row));
      going = sqlite3_step (statement) == SQLITE_DONE;
    }
  return check_sql (save, going, error);
}

static gboolean
write_columns (const Save *save, GError **error)
{
  const AliTable *table = save->content->table;
  g_autoptr (sqlite3_stmt) stamp = NULL;

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const AliUnsavedCells *cells = g_hash_table_lookup (save->content->unsaved->columns, ali_table_column (table, i));

      if (cells != NULL && !write_cells (save, ali_table_column (table, i), cells->rows, error))
        return FALSE;
    }
  stamp = ali_sqlite_prepare (
      save->database,
      "UPDATE gpkg_contents SET last_change = strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', 'now') WHERE table_name = %Q",
      OGR_L_GetName (save->layer));
  return check_sql (save, sqlite3_step (stamp) == SQLITE_DONE, error);
}

/* Triggers and generated columns change cells too. Unknown to the layer, they would pass for another program's work. */
static void
find_amendments (const Save *save, GArray *amendments)
{
  const AliTable *table = save->content->table;
  g_auto (AliRowReader) reader = { 0 };

  if (!ali_row_reader_init (&reader, save->dataset, save->layer, table))
    return;
  ALI_BITSET_FOREACH (row, save->rows)
    {
      if (!ali_row_reader_seek (&reader, get_fid (save, row)))
        continue;
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        {
          AliValue value;

          if (ali_row_reader_get (&reader, i, &value) &&
              !ali_value_equal (value, ali_column_get (ali_table_column (table, i), row)))
            ali_amendments_add (amendments, ali_table_column (table, i), row, value);
        }
    }
}

static gboolean
write_all (const Save *save, GArray *amendments, GError **error)
{
  if (!check (save, GDALDatasetStartTransaction (save->dataset, FALSE), error))
    return FALSE;
  if (check_rows (save, error) && delete_rows (save, error) && write_fields (save, error) &&
      renumber_rows (save, amendments, error) && insert_rows (save, error) && write_geometries (save, error) &&
      write_columns (save, error))
    {
      find_amendments (save, amendments);
      if (check (save, GDALDatasetCommitTransaction (save->dataset), error))
        return TRUE;
    }
  GDALDatasetRollbackTransaction (save->dataset);
  return FALSE;
}

gboolean
ali_geopackage_save (const AliVectorContent *content, const char *path, const char *name, GArray *amendments,
                     GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = NULL;
  g_autoptr (AliBitset) rows = ali_unsaved_get_rows (content->unsaved, content->present);
  g_autoptr (GHashTable) new_fids = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GError) failure = NULL;
  g_autofree char *real = realpath (path, NULL), *folder = g_path_get_dirname (real != NULL ? real : path);
  OGRLayerH layer;

  /* SQLite keeps its rollback journal beside the file. */
  if (g_access (path, W_OK) != 0 || g_access (folder, W_OK) != 0)
    return ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("%s. Export the layer to keep your edits."), g_strerror (errno));
  dataset = ali_gdal_open (path, GDAL_OF_VECTOR | GDAL_OF_UPDATE, NULL, &failure);
  if (dataset != NULL)
    {
      layer = GDALDatasetGetLayerByName (dataset, name);
      if (layer == NULL || !ali_geopackage_is_table (dataset, layer))
        return ali_fail (error, ALI_ERROR_CONFLICT,
                         _ ("The file no longer has this layer. Export the layer to keep your edits."));
      if (write_all (
              &(Save){ content, trap, dataset, layer, ali_sqlite_borrow (dataset), rows, new_fids, &(guint64){ 0 } },
              amendments, &failure))
        return TRUE;
    }
  if (strstr (failure->message, sqlite3_errstr (SQLITE_BUSY)) != NULL)
    return ali_fail (error, ALI_ERROR_UNWRITABLE,
                     _ ("Another program has locked the file. Save again when it is done."));
  if (strstr (failure->message, sqlite3_errstr (SQLITE_FULL)) != NULL)
    return ali_fail_for_full_disk (error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
