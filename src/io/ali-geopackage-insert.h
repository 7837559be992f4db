/* Adds rows to a GeoPackage's table by SQL, which unlike GDAL writes every cell as it is. On a worker. */

#pragma once

#include "io/ali-gdal.h"
#include "io/ali-sqlite.h"
#include "table/ali-table.h"

typedef struct
{
  const AliTable *table;
  sqlite3 *database;
  sqlite3_stmt *statement;
  gint32 srs_id;
} AliRowWriter;

void ali_row_writer_init (AliRowWriter *self, GDALDatasetH dataset, OGRLayerH layer, const AliTable *table);
void ali_row_writer_clear (AliRowWriter *self);

/* Takes the cells from @row of the table. */
gboolean ali_row_writer_insert (AliRowWriter *self, guint32 row, gint64 fid, AliWkb wkb, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliRowWriter, ali_row_writer_clear)
