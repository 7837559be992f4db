#include "io/ali-las-header.h"

#include <glib/gi18n.h>

#include "io/ali-gdal.h"

constexpr int AT_MINOR_VERSION = 25;
constexpr int AT_HEADER_SIZE = 94;
constexpr int AT_POINTS = 96;
constexpr int AT_N_RECORDS = 100;
constexpr int AT_FORMAT = 104;
constexpr int AT_RECORD_SIZE = 105;
constexpr int AT_SHORT_COUNT = 107;
constexpr int AT_SCALES = 131;
constexpr int AT_OFFSETS = 155;
constexpr int AT_BOUNDS = 179;
constexpr int SHORTEST_HEADER = 227;
constexpr int AT_EXTENDED_RECORDS = 235;
constexpr int AT_N_EXTENDED_RECORDS = 243;
constexpr int AT_LONG_COUNT = 247;
constexpr int HEADER_OF_1_4 = 375;

/* Variable length records. An extended one has a wider length. */
constexpr int AT_USER = 2;
constexpr int AT_RECORD_ID = 18;
constexpr int AT_LENGTH = 20;
constexpr int RECORD_HEADER = 54;
constexpr int EXTENDED_RECORD_HEADER = 60;
constexpr int WKT_RECORD = 2112;
constexpr int FIRST_GEOTIFF_RECORD = 34735;
constexpr int N_GEOTIFF_RECORDS = 3;

static const AliLasFormat formats[] = {
  { 20, 0, 0, FALSE },  { 28, 20, 0, FALSE },  { 26, 0, 20, FALSE }, { 34, 20, 28, FALSE },
  { 57, 20, 0, FALSE }, { 63, 20, 28, FALSE }, { 30, 22, 0, TRUE },  { 36, 22, 30, TRUE },
  { 38, 22, 30, TRUE }, { 59, 22, 0, TRUE },   { 67, 22, 30, TRUE },
};

typedef struct
{
  const guint8 *data;
  gsize size;
} Span;

typedef struct
{
  Span wkt, geotiff[N_GEOTIFF_RECORDS];
} Projection;

static void
find_projection (Span file, guint64 at, guint32 n_records, gsize header_size, Projection *found)
{
  for (guint32 i = 0; i < n_records && at <= file.size && header_size <= file.size - at; i++)
    {
      const guint8 *record = file.data + at;
      guint id = ALI_LAS_READ (guint16, record + AT_RECORD_ID);
      Span body = { record + header_size, header_size == RECORD_HEADER ? ALI_LAS_READ (guint16, record + AT_LENGTH)
                                                                       : ALI_LAS_READ (guint64, record + AT_LENGTH) };

      if (body.size > file.size - at - header_size)
        return;
      at += header_size + body.size;
      if (memcmp (record + AT_USER, "LASF_Projection", sizeof "LASF_Projection") != 0)
        continue;
      if (id == WKT_RECORD)
        found->wkt = body;
      else if (id >= FIRST_GEOTIFF_RECORD && id < FIRST_GEOTIFF_RECORD + N_GEOTIFF_RECORDS && body.size <= G_MAXUINT16)
        found->geotiff[id - FIRST_GEOTIFF_RECORD] = body;
    }
}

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

static AliCrs *
read_crs (Span file, gboolean is_1_4)
{
  Projection projection = { 0 };
  g_autofree char *wkt = NULL;
  AliCrs *crs = NULL;

  find_projection (file, ALI_LAS_READ (guint16, file.data + AT_HEADER_SIZE),
                   ALI_LAS_READ (guint32, file.data + AT_N_RECORDS), RECORD_HEADER, &projection);
  if (is_1_4)
    find_projection (file, ALI_LAS_READ (guint64, file.data + AT_EXTENDED_RECORDS),
                     ALI_LAS_READ (guint32, file.data + AT_N_EXTENDED_RECORDS), EXTENDED_RECORD_HEADER, &projection);
  if (projection.wkt.size > 0)
    {
      wkt = g_strndup ((const char *) projection.wkt.data, projection.wkt.size);
      crs = ali_crs_new (wkt, NULL);
    }
  return crs == NULL && projection.geotiff[0].size > 0 ? read_geotiff_keys (projection) : crs;
}

gboolean
ali_las_has_signature (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, NULL);
  char signature[4] = { 0 };

  return stream != NULL && g_input_stream_read (G_INPUT_STREAM (stream), signature, sizeof signature, NULL, NULL) > 0 &&
         memcmp (signature, "LASF", sizeof signature) == 0;
}

gboolean
ali_las_header_read (AliLasHeader *self, const char *path, GError **error)
{
  enum
  {
    FORMAT_BITS = 0x3f
  }; /* LAZ sets one of the others */
  g_autoptr (GMappedFile) mapping = g_mapped_file_new (path, FALSE, error);
  Span file;
  gboolean is_1_4;
  double bounds[4];
  guint format;

  if (mapping == NULL)
    return FALSE;
  file = (Span){ (const guint8 *) g_mapped_file_get_contents (mapping), g_mapped_file_get_length (mapping) };
  is_1_4 = file.size > AT_MINOR_VERSION && file.data[AT_MINOR_VERSION] >= 4;
  if (file.size < (is_1_4 ? HEADER_OF_1_4 : SHORTEST_HEADER))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off inside its header."));

  format = file.data[AT_FORMAT] & FORMAT_BITS;
  *self = (AliLasHeader){
    .compressed = format != file.data[AT_FORMAT],
    .n_points = MAX (ALI_LAS_READ (guint32, file.data + AT_SHORT_COUNT),
                     is_1_4 ? ALI_LAS_READ (guint64, file.data + AT_LONG_COUNT) : 0),
    .points_at = ALI_LAS_READ (guint32, file.data + AT_POINTS),
    .record_size = ALI_LAS_READ (guint16, file.data + AT_RECORD_SIZE),
  };
  memcpy (self->scale, file.data + AT_SCALES, sizeof self->scale);
  memcpy (self->offset, file.data + AT_OFFSETS, sizeof self->offset);
  memcpy (bounds, file.data + AT_BOUNDS, sizeof bounds);
  self->extent = (AliBox){ bounds[1], bounds[3], bounds[0], bounds[2] };

  if (format >= G_N_ELEMENTS (formats) || self->record_size < formats[format].size ||
      self->points_at < SHORTEST_HEADER || !isnormal (self->scale[0] * self->scale[1] * self->scale[2]) ||
      !isfinite (self->offset[0] + self->offset[1] + self->offset[2]))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its header is damaged."));
  if (!self->compressed && (file.size - MIN (file.size, self->points_at)) / self->record_size < self->n_points)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off before the last of its points."));
  self->format = formats[format];
  self->crs = read_crs (file, is_1_4);
  return TRUE;
}
