#include "io/ali-las-source.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "config.h"
#include "io/ali-las-header.h"
#include "map/ali-cloud-layer.h"

#if ALI_HAVE_LASZIP
#include <laszip/laszip_api.h>
#endif

constexpr int BATCH_POINTS = 16384;

G_DECLARE_FINAL_TYPE (AliLasSource, ali_las_source, ALI, LAS_SOURCE, GObject)

struct _AliLasSource
{
  GObject parent_instance;

  char *path;
  AliLasHeader header;
};

static void cloud_source_init (AliCloudSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliLasSource, ali_las_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_CLOUD_SOURCE, cloud_source_init))

typedef struct
{
  gint32 position[3];
  guint16 intensity, source;
  guint8 classification, return_number, n_returns, user_data;
} Point;

typedef guint16 Color[3];

/* The last two are NULL if the format lacks them. */
typedef struct
{
  Point *points;
  Color *colors;
  double *times;
} Records;

static void
decode (const AliLasFormat *format, const guint8 *bytes, const Records *records, gsize row)
{
  Point *point = &records->points[row];

  memcpy (point->position, bytes, sizeof point->position);
  point->intensity = ALI_LAS_READ (guint16, bytes + 12);
  point->return_number = bytes[14] & (format->extended ? 15 : 7);
  point->n_returns = format->extended ? bytes[14] >> 4 : bytes[14] >> 3 & 7;
  point->classification = format->extended ? bytes[16] : bytes[15] & 31;
  point->user_data = bytes[17];
  point->source = ALI_LAS_READ (guint16, bytes + (format->extended ? 20 : 18));
  if (records->colors != NULL)
    memcpy (records->colors[row], bytes + format->color_at, sizeof (Color));
  if (records->times != NULL)
    records->times[row] = ALI_LAS_READ (double, bytes + format->time_at);
}

static gboolean
read_plain (const AliLasSource *self, const Records *records, AliProgress *progress, GError **error)
{
  const AliLasHeader *header = &self->header;
  g_autoptr (GFile) file = g_file_new_for_path (self->path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);
  g_autofree guint8 *bytes = g_malloc_n (MIN (header->n_points, BATCH_POINTS), header->record_size);

  if (stream == NULL || !g_seekable_seek (G_SEEKABLE (stream), header->points_at, G_SEEK_SET, NULL, error))
    return FALSE;
  for (gsize first = 0; first < header->n_points; first += BATCH_POINTS)
    {
      gsize count = MIN (header->n_points - first, BATCH_POINTS), n_read;

      if (!ali_progress_update (progress, first, header->n_points, error) ||
          !g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, count * header->record_size, &n_read, NULL, error))
        return FALSE;
      if (n_read < count * header->record_size)
        return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off before the last of its points."));
      for (gsize i = 0; i < count; i++)
        decode (&header->format, bytes + i * header->record_size, records, first + i);
    }
  return TRUE;
}

#if ALI_HAVE_LASZIP
static void
close_reader (laszip_POINTER reader)
{
  laszip_close_reader (reader);
  laszip_destroy (reader);
}

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (laszip_POINTER, close_reader, NULL)

static gboolean
read_compressed (const AliLasSource *self, const Records *records, AliProgress *progress, GError **error)
{
  g_auto (laszip_POINTER) reader = NULL;
  gboolean extended = self->header.format.extended;
  laszip_point_struct *point;
  laszip_BOOL compressed;

  if (laszip_create (&reader) != 0 || laszip_open_reader (reader, self->path, &compressed) != 0 ||
      laszip_get_point_pointer (reader, &point) != 0)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its compressed points are damaged or cut off."));
  for (gsize row = 0; row < self->header.n_points; row++)
    {
      if (row % BATCH_POINTS == 0 && !ali_progress_update (progress, row, self->header.n_points, error))
        return FALSE;
      if (laszip_read_point (reader) != 0)
        return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its compressed points are damaged or cut off."));
      records->points[row] = (Point){
        { point->X, point->Y, point->Z },
        point->intensity,
        point->point_source_ID,
        extended ? point->extended_classification : point->classification,
        extended ? point->extended_return_number : point->return_number,
        extended ? point->extended_number_of_returns : point->number_of_returns,
        point->user_data,
      };
      if (records->colors != NULL)
        memcpy (records->colors[row], point->rgb, sizeof (Color));
      if (records->times != NULL)
        records->times[row] = point->gps_time;
    }
  return TRUE;
}
#else
static gboolean
read_compressed (const AliLasSource *self, const Records *records, AliProgress *progress, GError **error)
{
  return ali_fail (error, ALI_ERROR_UNREADABLE,
                   _ ("It is a LAZ file, and this copy of Alidade was built without LASzip."));
}
#endif

/* Numbers with a scale are real ones. */
static void
add_column (AliTable *table, const char *name, AliPackedColumn packed)
{
  ali_table_add (
      table, ali_column_new_packed (
                 &(AliField){ .name = name, .type = packed.scale != 0 ? ALI_FIELD_REAL : ALI_FIELD_INTEGER }, &packed));
}

static AliTable *
table_new (const AliLasHeader *header, GBytes *points, GBytes *colors, GBytes *times)
{
  static const char *const axes[] = { "x", "y", "z" }, *const channels[] = { "red", "green", "blue" };
  static const struct
  {
    const char *name;
    gsize position;
    AliPacking packing;
  } fields[] = {
    { "intensity", offsetof (Point, intensity), ALI_PACKING_UINT16 },
    { "classification", offsetof (Point, classification), ALI_PACKING_UINT8 },
    { "return_number", offsetof (Point, return_number), ALI_PACKING_UINT8 },
    { "number_of_returns", offsetof (Point, n_returns), ALI_PACKING_UINT8 },
    { "point_source_id", offsetof (Point, source), ALI_PACKING_UINT16 },
    { "user_data", offsetof (Point, user_data), ALI_PACKING_UINT8 },
  };
  AliTable *table = ali_table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (axes); i++)
    add_column (table, axes[i],
                (AliPackedColumn){ points, sizeof (Point), i * sizeof (gint32), ALI_PACKING_INT32, header->scale[i],
                                   header->offset[i] });
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    add_column (table, fields[i].name,
                (AliPackedColumn){ points, sizeof (Point), fields[i].position, fields[i].packing });
  if (header->format.time_at > 0)
    add_column (table, "gps_time", (AliPackedColumn){ times, sizeof (double), 0, ALI_PACKING_DOUBLE, 1 });
  for (gsize i = 0; header->format.color_at > 0 && i < G_N_ELEMENTS (channels); i++)
    add_column (table, channels[i],
                (AliPackedColumn){ colors, sizeof (Color), i * sizeof (guint16), ALI_PACKING_UINT16 });
  return table;
}

static GBytes *
allocate (gsize n, gsize size)
{
  return g_bytes_new_take (g_malloc_n (n, size), n * size);
}

static AliTable *
read_points (AliCloudSource *source, guint32 *n_points, AliProgress *progress, GError **error)
{
  AliLasSource *self = ALI_LAS_SOURCE (source);
  const AliLasHeader *header = &self->header;
  g_autoptr (GBytes) points = allocate (header->n_points, sizeof (Point));
  g_autoptr (GBytes) colors = allocate (header->format.color_at > 0 ? header->n_points : 0, sizeof (Color));
  g_autoptr (GBytes) times = allocate (header->format.time_at > 0 ? header->n_points : 0, sizeof (double));
  Records records = { (Point *) g_bytes_get_data (points, NULL), (Color *) g_bytes_get_data (colors, NULL),
                      (double *) g_bytes_get_data (times, NULL) };

  if (!(header->compressed ? read_compressed : read_plain) (self, &records, progress, error))
    return NULL;
  *n_points = header->n_points;
  return table_new (header, points, colors, times);
}

static void
cloud_source_init (AliCloudSourceInterface *iface)
{
  iface->read_points = read_points;
}

static void
ali_las_source_finalize (GObject *object)
{
  AliLasSource *self = ALI_LAS_SOURCE (object);

  g_free (self->path);
  g_clear_pointer (&self->header.crs, ali_crs_unref);
  G_OBJECT_CLASS (ali_las_source_parent_class)->finalize (object);
}

static void
ali_las_source_class_init (AliLasSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_las_source_finalize;
}

static void
ali_las_source_init (AliLasSource *self)
{
}

AliLayer *
ali_las_layer_new (const char *name, const char *path, GError **error)
{
  g_autoptr (AliLasSource) self = g_object_new (ali_las_source_get_type (), NULL);

  self->path = g_strdup (path);
  if (!ali_las_header_read (&self->header, path, error))
    return NULL;
  if (self->header.n_points > ALI_MAX_ROWS)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A cloud can have at most %u points."), ALI_MAX_ROWS);
  return ali_cloud_layer_new (&(AliLayerInfo){ name, path, self->header.crs, self->header.extent },
                              ALI_CLOUD_SOURCE (self));
}
