#pragma once

#include <gdal.h>
#include <glib.h>
#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* GDAL's own connection to a GeoPackage, so that both work in the same transaction. */
static inline sqlite3 *
ali_sqlite_borrow (GDALDatasetH dataset)
{
  return GDALGetInternalHandle (dataset, "SQLITE_HANDLE");
}

/* @format is that of sqlite3_mprintf(). Returns NULL if the statement is wrong, and stepping that only fails. */
sqlite3_stmt *ali_sqlite_prepare (sqlite3 *database, const char *format, ...);
