/* Between our fields and values and GDAL's. */

#pragma once

#include "geo/ali-shape-type.h"
#include "io/ali-gdal.h"
#include "table/ali-table.h"

/* A table of the layer's fields, without rows. */
AliTable *ali_ogr_table_new (OGRLayerH layer);

AliShapeType ali_ogr_read_shape_type (GDALDatasetH dataset, OGRLayerH layer);

OGRFieldDefnH ali_ogr_field_new (const AliField *field);

typedef struct
{
  GString *text;       /* holds the last value that had to be spelled out */
  gboolean mended_any; /* whether a text was not UTF-8 */
} AliOgrReader;

#define ALI_OGR_READER_INIT { g_string_new (NULL), FALSE }

static inline void
ali_ogr_reader_clear (AliOgrReader *self)
{
  g_string_free (self->text, TRUE);
}

/* Text is valid until the next call, and while @feature is. */
AliValue ali_ogr_read_value (AliOgrReader *self, OGRFeatureH feature, int index, AliFieldType type);

/* Appends the feature's values to @table, which has either all of its fields or none. */
void ali_ogr_append_row (AliOgrReader *self, OGRFeatureH feature, AliTable *table);

void ali_ogr_write_value (OGRFeatureH feature, int index, AliFieldType type, AliValue value);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliOgrReader, ali_ogr_reader_clear)
