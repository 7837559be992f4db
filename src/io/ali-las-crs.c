#include "io/ali-las-crs.h"

#include <ogr_srs_api.h>

#include "base/ali-file.h"
#include "io/ali-gdal.h"

constexpr int WKT_RECORD = 2112;
constexpr int FIRST_GEOTIFF_RECORD = 34735;
constexpr int N_GEOTIFF_RECORDS = 3;
constexpr gsize LONGEST_RECORD = 1 << 20;

typedef struct
{
  const guint8 *data;
  gsize size;
} Span;

typedef struct
{
  Span geotiff[N_GEOTIFF_RECORDS];
} Projection;

/* GDAL reads GeoTIFF keys only from a TIFF, so this wraps them in one of a single pixel. */
static GByteArray *
wrap_in_tiff (const Span keys[N_GEOTIFF_RECORDS])
{
  enum
  {
    ASCII = 2,
    SHORT = 3,
    LONG = 4,
    DOUBLE = 12,
    DIRECTORY_POINTER = 4
  };
  typedef struct
  {
    guint16 tag, type;
    guint32 count, value;
  } Entry;
  static const guint16 types[] = { SHORT, DOUBLE, ASCII }, sizes[] = { 2, 8, 1 };
  /* Width, height, bits, black is zero, and where the one strip lies and how long it is. */
  Entry entries[6 + N_GEOTIFF_RECORDS] = { { 256, LONG, 1, 1 },  { 257, LONG, 1, 1 }, { 258, SHORT, 1, 8 },
                                           { 262, SHORT, 1, 1 }, { 273, LONG, 1, 8 }, { 279, LONG, 1, 1 } };
  guint16 n_entries = 6;
  GByteArray *tiff = g_byte_array_append (g_byte_array_new (), (const guint8 *) "II*\0\0\0\0", 8);

  for (guint i = 0; i < N_GEOTIFF_RECORDS; i++)
    if (keys[i].size > sizeof (guint32))
      {
        entries[n_entries++] = (Entry){ FIRST_GEOTIFF_RECORD + i, types[i], keys[i].size / sizes[i], tiff->len };
        g_byte_array_append (tiff, keys[i].data, keys[i].size);
      }
  memcpy (tiff->data + DIRECTORY_POINTER, &tiff->len, sizeof (guint32));
  g_byte_array_append (tiff, (const guint8 *) &n_entries, sizeof n_entries);
  g_byte_array_append (tiff, (const guint8 *) entries, n_entries * sizeof (Entry));
  return g_byte_array_append (tiff, (const guint8 *) &(guint32){ 0 }, sizeof (guint32));
}

/* Some writers pad the directory with keys of zeros, for which libgeotiff rejects all of it. */
static gsize
drop_empty_keys (guint16 *keys, gsize size)
{
  enum
  {
    KEY_SHORTS = 4,
    KEY_SIZE = KEY_SHORTS * sizeof (guint16),
    AT_N_KEYS = 3
  };

  while (size >= (gsize) 2 * KEY_SIZE && keys[size / sizeof (guint16) - KEY_SHORTS] == 0 && size % KEY_SIZE == 0)
    {
      size -= KEY_SIZE;
      keys[AT_N_KEYS] = MIN (keys[AT_N_KEYS], size / KEY_SIZE - 1);
    }
  return size;
}

static AliCrs *
read_geotiff_keys (Projection projection)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autofree guint16 *keys = g_memdup2 (projection.geotiff[0].data, projection.geotiff[0].size);
  g_autofree char *path = g_strdup_printf ("/vsimem/keys-%p.tif", (void *) keys);
  g_autoptr (GByteArray) tiff = NULL;
  GDALDatasetH dataset;
  AliCrs *crs;

  projection.geotiff[0] = (Span){ (const guint8 *) keys, drop_empty_keys (keys, projection.geotiff[0].size) };
  tiff = wrap_in_tiff (projection.geotiff);
  VSIFCloseL (VSIFileFromMemBuffer (path, tiff->data, tiff->len, FALSE));
  dataset = ali_gdal_open (path, GDAL_OF_RASTER, NULL, NULL);
  crs = dataset != NULL ? ali_gdal_read_crs (GDALGetSpatialRef (dataset)) : NULL;
  g_clear_pointer (&dataset, GDALClose);
  VSIUnlink (path);
  return crs;
}

/* The value of a key that holds it in the directory itself, or 0. */
static guint
find_key (Span directory, guint wanted)
{
  for (gsize at = 8; at + 8 <= directory.size; at += 8)
    if (ALI_READ (guint16, directory.data + at) == wanted && ALI_READ (guint16, directory.data + at + 2) == 0)
      return ALI_READ (guint16, directory.data + at + 6);
  return 0;
}

/* 0 unless the code is that of a vertical system. */
static double
measure_vertical_unit (int code)
{
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  OGRSpatialReferenceH system = OSRNewSpatialReference (NULL);
  double metres = OSRImportFromEPSG (system, code) == OGRERR_NONE && OSRIsVertical (system)
                      ? OSRGetTargetLinearUnits (system, "VERT_CS", NULL)
                      : 0;

  OSRRelease (system);
  return metres;
}

static double
read_vertical_keys (Span directory)
{
  enum
  {
    VERTICAL_SYSTEM = 4096,
    VERTICAL_UNITS = 4099,
    METRE = 9001,
    FOOT,
    US_SURVEY_FOOT
  };
  guint unit = find_key (directory, VERTICAL_UNITS), system = find_key (directory, VERTICAL_SYSTEM);

  /* The unit comes first, since surveys in feet often name the metric system of their datum. */
  if (unit >= METRE && unit <= US_SURVEY_FOOT)
    return unit == METRE ? 1 : unit == FOOT ? 0.3048 : 1200.0 / 3937;
  return system != 0 ? measure_vertical_unit ((int) system) : 0;
}

static void
read_records (const AliLasHeader *header, int fd, GBytes **wkt, GBytes *geotiff[N_GEOTIFF_RECORDS])
{
  *wkt = ali_las_header_read_record (header, fd, "LASF_Projection", WKT_RECORD, LONGEST_RECORD);
  for (guint i = 0; i < N_GEOTIFF_RECORDS; i++)
    geotiff[i] = ali_las_header_read_record (header, fd, "LASF_Projection", FIRST_GEOTIFF_RECORD + i, G_MAXUINT16);
}

/* The header says whether WKT or keys count. Writers forget that flag, so the other kind stands in. */
static gboolean
interpret (const char *wkt, Projection projection, gboolean prefers_keys, AliLasCrs *result)
{
  gboolean has_keys = projection.geotiff[0].size > 0;
  /* Anything else would be taken for a name or a PROJ string, and those can open files. */
  g_autoptr (AliCrs) written =
      g_regex_match_simple ("^\\s*[A-Za-z_]+\\s*[[(]", wkt, G_REGEX_RAW, 0) ? ali_crs_new (wkt, NULL) : NULL;
  g_autoptr (AliCrs) keyed = has_keys && (prefers_keys || written == NULL) ? read_geotiff_keys (projection) : NULL;

  result->metres_per_z = read_vertical_keys (projection.geotiff[0]);
  if (written != NULL && strcasestr (wkt, "VERT") != NULL && (keyed == NULL || result->metres_per_z == 0))
    result->metres_per_z = ali_crs_get_height_unit (written);
  result->crs = keyed != NULL ? g_steal_pointer (&keyed) : g_steal_pointer (&written);
  return result->crs != NULL || (projection.geotiff[0].size <= 8 && wkt[strspn (wkt, "' ")] == '\0');
}

gboolean
ali_las_read_crs (const AliLasHeader *header, int fd, AliLasCrs *result)
{
  g_autoptr (GBytes) text = NULL;
  g_autofree char *wkt = NULL;
  GBytes *geotiff[N_GEOTIFF_RECORDS];
  Projection projection = { 0 };
  gboolean is_usable;

  *result = (AliLasCrs){ 0 };
  read_records (header, fd, &text, geotiff);
  wkt = text != NULL ? g_strndup (g_bytes_get_data (text, NULL), g_bytes_get_size (text)) : g_strdup ("");
  for (guint i = 0; i < N_GEOTIFF_RECORDS; i++)
    if (geotiff[i] != NULL)
      projection.geotiff[i].data = g_bytes_get_data (geotiff[i], &projection.geotiff[i].size);
  is_usable =
      interpret (wkt, projection, !(header->global_encoding & ALI_LAS_HAS_WKT) && !header->format.extended, result);
  for (guint i = 0; i < N_GEOTIFF_RECORDS; i++)
    g_bytes_unref (geotiff[i]);
  return is_usable;
}
