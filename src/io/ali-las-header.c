#include "io/ali-las-header.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/ali-error.h"
#include "base/ali-file.h"

/* Variable length records. An extended one has a wider length. */
constexpr int AT_USER = 2;
constexpr int AT_RECORD_ID = 18;
constexpr int AT_LENGTH = 20;
constexpr int RECORD_HEADER = 54;
constexpr int EXTENDED_RECORD_HEADER = 60;
constexpr guint MAX_RECORDS = 100000;

constexpr guint FORMAT_BITS = 0x3f; /* LAZ sets one of the others */

static const AliLasFormat formats[] = {
  { 0, 20 },
  { 1, 28, 20 },
  { 2, 26, 0, 20 },
  { 3, 34, 20, 28 },
  { 4, 57, 20, 0, 0, 28 },
  { 5, 63, 20, 28, 0, 34 },
  { 6, 30, 22, 0, 0, 0, TRUE },
  { 7, 36, 22, 30, 0, 0, TRUE },
  { 8, 38, 22, 30, 36, 0, TRUE },
  { 9, 59, 22, 0, 0, 30, TRUE },
  { 10, 67, 22, 30, 36, 38, TRUE },
};

const AliLasFormat *
ali_las_format_get (guint number)
{
  return &formats[number];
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

/* Lists @count records that lie from @at to before @end. */
static void
list_records (AliLasHeader *self, int fd, guint64 at, guint64 end, guint32 count, gboolean extended)
{
  gsize size = extended ? EXTENDED_RECORD_HEADER : RECORD_HEADER;
  guint8 bytes[EXTENDED_RECORD_HEADER];

  for (; count > 0 && self->records->len < MAX_RECORDS && at <= end && size <= end - at &&
         ali_file_read_at (fd, at, bytes, size);
       count--)
    {
      AliLasRecord record = {
        "",        ALI_READ (guint16, bytes + AT_RECORD_ID),
        extended,  at,
        at + size, extended ? ALI_READ (guint64, bytes + AT_LENGTH) : ALI_READ (guint16, bytes + AT_LENGTH)
      };

      if (record.body_size > end - record.body_at)
        break;
      memcpy (record.user, bytes + AT_USER, sizeof record.user - 1);
      g_array_append_val (self->records, record);
      at = record.body_at + record.body_size;
    }
  self->lost_records |= count > 0;
}

static gboolean
has_usable_steps (const AliLasHeader *self)
{
  for (guint axis = 0; axis < 3; axis++)
    if (!(fabs (self->scale[axis]) > 1e-30 && fabs (self->scale[axis]) < 1e15 && fabs (self->offset[axis]) < 1e20))
      return FALSE;
  return TRUE;
}

static gboolean
check (const AliLasHeader *self, guint64 points_end, GError **error)
{
  guint64 room = points_end - MIN (points_end, self->points_at);

  if (self->header_size < ALI_LAS_SHORTEST_HEADER || self->points_at < self->header_size ||
      self->record_size < self->format.size || !has_usable_steps (self))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its header is damaged."));
  if (self->points_at > self->file_size)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off inside its header."));
  if (!self->compressed && room / self->record_size < self->n_points)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off after %ju of its %ju points."),
                     (uintmax_t) (room / self->record_size), (uintmax_t) self->n_points);
  return TRUE;
}

static void
parse (AliLasHeader *self, const guint8 *bytes, gboolean is_1_4)
{
  guint64 long_count = is_1_4 ? ALI_READ (guint64, bytes + ALI_LAS_AT_LONG_COUNT) : 0;
  guint32 short_count = ALI_READ (guint32, bytes + ALI_LAS_AT_SHORT_COUNT);
  double bounds[4];

  self->minor_version = bytes[ALI_LAS_AT_MINOR_VERSION];
  self->global_encoding = ALI_READ (guint16, bytes + ALI_LAS_AT_GLOBAL_ENCODING);
  self->format = formats[bytes[ALI_LAS_AT_FORMAT] & FORMAT_BITS];
  self->compressed = bytes[ALI_LAS_AT_FORMAT] > FORMAT_BITS;
  /* The specification has the older count win, though not one that has merely overflowed. */
  self->n_points = short_count > 0 && long_count <= G_MAXUINT32 ? short_count : long_count;
  self->counts_differ = long_count > 0 && long_count != self->n_points;
  self->points_at = ALI_READ (guint32, bytes + ALI_LAS_AT_POINTS);
  self->record_size = ALI_READ (guint16, bytes + ALI_LAS_AT_RECORD_SIZE);
  memcpy (self->scale, bytes + ALI_LAS_AT_SCALES, sizeof self->scale);
  memcpy (self->offset, bytes + ALI_LAS_AT_OFFSETS, sizeof self->offset);
  memcpy (bounds, bytes + ALI_LAS_AT_BOUNDS, sizeof bounds);
  self->extent = (AliBox){ bounds[1], bounds[3], bounds[0], bounds[2] };
  if (!isfinite (ali_box_size (self->extent) + bounds[0] + bounds[1] + bounds[2] + bounds[3]) ||
      ali_box_is_empty (self->extent) || self->n_points == 0)
    self->extent = ALI_BOX_EMPTY;
}

gboolean
ali_las_header_read (AliLasHeader *self, int fd, GError **error)
{
  guint8 bytes[ALI_LAS_HEADER_OF_1_4] = { 0 };
  struct stat status = { 0 };
  guint64 extended_at;
  guint32 n_extended;
  gboolean is_1_4;

  fstat (fd, &status);
  *self = (AliLasHeader){ .file_size = status.st_size, .records = g_array_new (FALSE, FALSE, sizeof (AliLasRecord)) };
  if (self->file_size < ALI_LAS_SHORTEST_HEADER ||
      !ali_file_read_at (fd, 0, bytes, MIN (sizeof bytes, self->file_size)))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off inside its header."));
  if (memcmp (bytes, "LASF", 4) != 0)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is neither a LAS nor a LAZ file."));
  if (bytes[ALI_LAS_AT_MAJOR_VERSION] != 1 || bytes[ALI_LAS_AT_MINOR_VERSION] > 4)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is LAS %u.%u, and Alidade reads 1.0 to 1.4."),
                     bytes[ALI_LAS_AT_MAJOR_VERSION], bytes[ALI_LAS_AT_MINOR_VERSION]);
  if ((bytes[ALI_LAS_AT_FORMAT] & FORMAT_BITS) >= G_N_ELEMENTS (formats))
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its points have format %u, and Alidade reads 0 to 10."),
                     bytes[ALI_LAS_AT_FORMAT] & FORMAT_BITS);
  self->header_size = ALI_READ (guint16, bytes + ALI_LAS_AT_HEADER_SIZE);
  is_1_4 = bytes[ALI_LAS_AT_MINOR_VERSION] == 4 && self->header_size >= ALI_LAS_HEADER_OF_1_4;
  parse (self, bytes, is_1_4);

  extended_at = ALI_READ (guint64, bytes + ALI_LAS_AT_EXTENDED_RECORDS);
  n_extended = is_1_4 ? ALI_READ (guint32, bytes + ALI_LAS_AT_N_EXTENDED_RECORDS) : 0;
  if (!check (self,
              n_extended > 0 && extended_at > self->points_at ? MIN (extended_at, self->file_size) : self->file_size,
              error))
    return FALSE;
  list_records (self, fd, self->header_size, self->points_at, ALI_READ (guint32, bytes + ALI_LAS_AT_N_RECORDS), FALSE);
  list_records (self, fd, extended_at, extended_at >= self->points_at ? self->file_size : 0, n_extended, TRUE);
  return TRUE;
}

void
ali_las_header_clear (AliLasHeader *self)
{
  g_clear_pointer (&self->records, g_array_unref);
}

gboolean
ali_las_record_is (const AliLasRecord *self, const char *user, guint id)
{
  return self->id == id && g_str_equal (self->user, user);
}

GBytes *
ali_las_record_read (const AliLasRecord *self, int fd, gsize limit)
{
  g_autofree guint8 *body = self != NULL && self->body_size <= limit ? g_malloc (self->body_size) : NULL;

  if (body == NULL || !ali_file_read_at (fd, self->body_at, body, self->body_size))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&body), self->body_size);
}

const AliLasRecord *
ali_las_header_find_record (const AliLasHeader *self, const char *user, guint id)
{
  for (guint i = self->records->len; i-- > 0;)
    if (ali_las_record_is (&g_array_index (self->records, AliLasRecord, i), user, id))
      return &g_array_index (self->records, AliLasRecord, i);
  return NULL;
}

GBytes *
ali_las_header_read_record (const AliLasHeader *self, int fd, const char *user, guint id, gsize limit)
{
  return ali_las_record_read (ali_las_header_find_record (self, user, id), fd, limit);
}
