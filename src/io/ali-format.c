#include "io/ali-format.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-paths.h"

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define TYPE(name) (1U << ALI_FIELD_##name)
#define PLAIN_TYPES (TYPE (INTEGER) | TYPE (REAL) | TYPE (TEXT))
#define ALL_EXTRAS (ALI_EXTRA_Z | ALI_EXTRA_M | ALI_EXTRA_ARCS)
#define LIKE_XML (ALI_FORMAT_IS_XML | ALI_FORMAT_NO_EMPTY_TEXT | ALI_FORMAT_ROUNDS_REALS)
#define FIFTEEN_DIGITS N_ ("Coordinates are rounded to 15 digits.")

static const AliFormat formats[ALI_N_FORMATS] = {
  { ".gpkg", "GeoPackage", "GPKG", ALI_FORMAT_GEOPACKAGE, ALI_FORMAT_KEEPS_IDS, ALL_EXTRAS, ~TYPE (TIME),
    .max_fields = 1997 },
  { ".shp", "Shapefile", "ESRI Shapefile", ALI_FORMAT_SHAPEFILE,
    ALI_FORMAT_ONE_FAMILY | ALI_FORMAT_ONE_DIMENSION | ALI_FORMAT_NO_EMPTY_TEXT | ALI_FORMAT_TRIMS_TEXT,
    ALI_EXTRA_Z | ALI_EXTRA_M, PLAIN_TYPES | TYPE (DATE), 99999999999999999, 254, 10, 255,
    .layer_options = LIST ("ENCODING=UTF-8"), .sidecars = LIST (".prj", ".qpj", ALI_SHAPEFILE_INDEXES) },
  { ".geojson", "GeoJSON", "GeoJSON", ALI_FORMAT_GEOJSON,
    ALI_FORMAT_KEEPS_IDS | ALI_FORMAT_ONLY_CODES | ALI_FORMAT_EXACT_NAMES, ALI_EXTRA_Z, PLAIN_TYPES | TYPE (BOOLEAN) },
  { ".fgb", "FlatGeobuf", "FlatGeobuf", ALI_FORMAT_FLATGEOBUF, ALI_FORMAT_ONE_DIMENSION | ALI_FORMAT_NEEDS_GEOMETRY,
    ALL_EXTRAS, PLAIN_TYPES | TYPE (BOOLEAN) | TYPE (DATETIME) | TYPE (BINARY), .max_fields = G_MAXUINT16,
    .remark = N_ ("The features are sorted by place.") },
  { ".csv", "CSV", NULL, ALI_FORMAT_CSV, ALI_FORMAT_IS_TABLE | ALI_FORMAT_NO_CRS | ALI_FORMAT_NO_EMPTY_TEXT, ALL_EXTRAS,
    ~0U, .remark = N_ ("The types of the fields are not stored.") },
  { ".xlsx", "Excel", "XLSX", ALI_FORMAT_XLSX, ALI_FORMAT_IS_TABLE | ALI_FORMAT_NO_CRS | LIKE_XML, ALL_EXTRAS,
    PLAIN_TYPES | TYPE (DATE), 999999999999999, 32767, 0, 2000, 1048575 },
  { ".kml", "KML", "KML", ALI_FORMAT_KML,
    ALI_FORMAT_ONLY_WGS84 | ALI_FORMAT_NEEDS_GEOMETRY | LIKE_XML | ALI_FORMAT_TRIMS_TEXT | ALI_FORMAT_PLAIN_NAMES,
    ALI_EXTRA_Z, PLAIN_TYPES, G_MAXINT32, .remark = FIFTEEN_DIGITS },
  { ".gpx", "GPX", "GPX", ALI_FORMAT_GPX,
    ALI_FORMAT_ONE_FAMILY | ALI_FORMAT_ONLY_WGS84 | ALI_FORMAT_NEEDS_GEOMETRY | LIKE_XML | ALI_FORMAT_TRIMS_TEXT |
        ALI_FORMAT_PLAIN_NAMES,
    ALI_EXTRA_Z, TYPE (TEXT), .remark = FIFTEEN_DIGITS, .dataset_options = LIST ("GPX_USE_EXTENSIONS=YES"),
    .layer_options = LIST ("FORCE_GPX_TRACK=YES") },
  { ".gml", "GML", "GML", ALI_FORMAT_GML,
    ALI_FORMAT_ONLY_CODES | LIKE_XML | ALI_FORMAT_TRIMS_TEXT | ALI_FORMAT_PLAIN_NAMES, ALI_EXTRA_Z | ALI_EXTRA_ARCS,
    PLAIN_TYPES | TYPE (BOOLEAN) | TYPE (DATE), .remark = FIFTEEN_DIGITS, .dataset_options = LIST ("FORMAT=GML3.2"),
    .sidecars = LIST (".gfs") },
  { ".dxf", "DXF", "DXF", ALI_FORMAT_DXF, ALI_FORMAT_NO_CRS | ALI_FORMAT_NO_FIELDS | ALI_FORMAT_NEEDS_GEOMETRY,
    ALI_EXTRA_Z, TYPE (TEXT), .max_text_bytes = 255,
    .remark = N_ ("Coordinates are rounded to 15 digits, polygons become hatches, and each part stands alone.") },
  { ".gdb", "File Geodatabase", "OpenFileGDB", ALI_FORMAT_GEODATABASE,
    ALI_FORMAT_ONE_FAMILY | ALI_FORMAT_ONE_DIMENSION | ALI_FORMAT_PLAIN_NAMES, ALI_EXTRA_Z | ALI_EXTRA_M,
    PLAIN_TYPES | TYPE (BINARY), G_MAXINT32, 0, 64, 32767,
    .remark = N_ ("Coordinates are rounded to a tenth of a millimetre.") },
  { ".laz", "LAZ", NULL, ALI_FORMAT_LAZ, ALI_FORMAT_FOR_CLOUDS, .sidecars = LIST (".lax") },
  { ".las", "LAS", NULL, ALI_FORMAT_LAS, ALI_FORMAT_FOR_CLOUDS, .sidecars = LIST (".lax") },
};

const AliFormat *
ali_format_get (AliFormatId id)
{
  return &formats[id];
}

const AliFormat *
ali_format_for_path (const char *path, gboolean is_cloud, GError **error)
{
  g_autoptr (GString) endings = g_string_new (NULL);

  for (guint i = 0; i < ALI_N_FORMATS; i++)
    {
      if (!ali_format_suits (&formats[i], is_cloud))
        continue;
      if (ali_path_has_ending (path, formats[i].ending))
        return &formats[i];
      g_string_append_printf (endings, "%s%s", endings->len > 0 ? ", " : "", formats[i].ending);
    }
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The name has to end in one of %s."), endings->str);
}
