/* The formats that a layer can be exported to, and what each can hold. */

#pragma once

#include "geo/ali-shape.h"
#include "table/ali-field.h"

#define ALI_SHAPEFILE_INDEXES ".qix", ".sbn", ".sbx", ".fbn", ".fbx", ".ain", ".aih", ".idm", ".ind"

typedef enum
{
  ALI_FORMAT_KEEPS_IDS = 1 << 0,
  ALI_FORMAT_ONE_FAMILY = 1 << 1,     /* of geometry */
  ALI_FORMAT_ONE_DIMENSION = 1 << 2,  /* if any feature has Z or M, all have */
  ALI_FORMAT_NEEDS_GEOMETRY = 1 << 3, /* in each feature */
  ALI_FORMAT_IS_TABLE = 1 << 4,       /* geometry goes into cells */
  ALI_FORMAT_ONLY_WGS84 = 1 << 5,
  ALI_FORMAT_ONLY_CODES = 1 << 6, /* for its CRS */
  ALI_FORMAT_NO_CRS = 1 << 7,
  ALI_FORMAT_NO_FIELDS = 1 << 8,
  ALI_FORMAT_NO_EMPTY_TEXT = 1 << 9,
  ALI_FORMAT_TRIMS_TEXT = 1 << 10,
  ALI_FORMAT_IS_XML = 1 << 11,
  ALI_FORMAT_ROUNDS_REALS = 1 << 12,
  ALI_FORMAT_PLAIN_NAMES = 1 << 13, /* of letters, digits and underscores */
  ALI_FORMAT_EXACT_NAMES = 1 << 14, /* in which case counts */
  ALI_FORMAT_FOR_CLOUDS = 1 << 15,  /* and for nothing else */
} AliFormatTraits;

typedef enum
{
  ALI_FORMAT_GEOPACKAGE,
  ALI_FORMAT_SHAPEFILE,
  ALI_FORMAT_GEOJSON,
  ALI_FORMAT_FLATGEOBUF,
  ALI_FORMAT_CSV,
  ALI_FORMAT_XLSX,
  ALI_FORMAT_KML,
  ALI_FORMAT_GPX,
  ALI_FORMAT_GML,
  ALI_FORMAT_DXF,
  ALI_FORMAT_GEODATABASE,
  ALI_FORMAT_LAZ,
  ALI_FORMAT_LAS,
  ALI_N_FORMATS
} AliFormatId;

/* A limit of 0 is none. */
typedef struct
{
  const char *ending, *name;
  const char *driver; /* GDAL's */
  AliFormatId id;
  AliFormatTraits traits;
  AliExtras extras;
  guint field_types; /* a bit for each that it has; the others become text */
  gint64 max_integer;
  guint max_text_bytes, max_name_bytes, max_fields, max_rows;
  const char *remark; /* what it does to every layer, to be translated */
  const char *const *dataset_options, *const *layer_options;
  const char *const *sidecars; /* endings that would be stale beside a new file */
} AliFormat;

const AliFormat *ali_format_get (AliFormatId id);

static inline gboolean
ali_format_suits (const AliFormat *self, gboolean is_cloud)
{
  return !(self->traits & ALI_FORMAT_FOR_CLOUDS) == !is_cloud;
}

/* By the ending of the name. */
const AliFormat *ali_format_for_path (const char *path, gboolean is_cloud, GError **error);
