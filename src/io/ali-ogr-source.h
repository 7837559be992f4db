#pragma once

#include "io/ali-gdal.h"
#include "map/ali-layer.h"

/* An open file. Its layers share it, since opening costs more with each layer that it has. */
typedef struct
{
  GDALDatasetH dataset;
  GMutex mutex;
} AliOgrFile;

/* Takes over @dataset. */
AliOgrFile *ali_ogr_file_new (GDALDatasetH dataset);
void ali_ogr_file_unref (AliOgrFile *self);

/* Reads no features yet. */
AliLayer *ali_ogr_layer_new (AliOgrFile *file, int index, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliOgrFile, ali_ogr_file_unref)
