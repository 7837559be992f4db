/* A GeoPackage's attributes, straight from SQLite. That takes half the time of GDAL's features, and unlike them it
 * never turns a cell into another value to make it fit its column. On a worker. */

#pragma once

#include "io/ali-gdal.h"
#include "io/ali-sqlite.h"
#include "map/ali-source.h"

/* Whether @layer is a table with a key, and not a view. The other functions are only for those. */
gboolean ali_geopackage_is_table (GDALDatasetH dataset, OGRLayerH layer);

/* The greatest id that the table has ever had, or 0 if it does not keep track. */
gint64 ali_geopackage_get_last_fid (GDALDatasetH dataset, OGRLayerH layer);

/* A table without rows, of all the columns: also those of types that the standard, and so GDAL, does not know. */
AliTable *ali_geopackage_list_fields (GDALDatasetH dataset, OGRLayerH layer);

/* The attributes of the rows in @store. A field becomes text if that is the only way to hold all of its cells. */
AliTable *ali_geopackage_read_table (GDALDatasetH dataset, OGRLayerH layer, const AliGeometryStore *store,
                                     AliProgress *progress, GError **error);

/* Reads single rows. */
typedef struct
{
  const AliTable *fields;
  sqlite3_stmt *statement;
  GStringChunk *texts;
} AliRowReader;

/* Fails if one of @fields is not in the file. */
gboolean ali_row_reader_init (AliRowReader *self, GDALDatasetH dataset, OGRLayerH layer, const AliTable *fields);
void ali_row_reader_clear (AliRowReader *self);
gboolean ali_row_reader_seek (AliRowReader *self, gint64 fid);

/* Fails if the field cannot hold the cell. Text is valid until the next seek. */
gboolean ali_row_reader_get (AliRowReader *self, guint field, AliValue *value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliRowReader, ali_row_reader_clear)
