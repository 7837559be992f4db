#include "io/ali-laz-encoder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/ali-file.h"
#include "config.h"
#include "io/ali-comparison.h"
#include "io/ali-las-source.h"

#if ALI_HAVE_LASZIP
#include <laszip/laszip_api.h>

constexpr guint32 USUAL_CHUNK = 50000;

struct _AliLazEncoder
{
  laszip_POINTER writer;
  laszip_point_struct *point;
  AliLasFormat format;
  guint record_size;
  char *path;
  gboolean is_stuck; /* open */
};

void
ali_laz_encoder_free (AliLazEncoder *self)
{
  /* LASzip cannot close a file that it cannot write to, which would then keep the disk full. */
  if ((self->is_stuck || (self->point != NULL && laszip_close_writer (self->writer) != 0)) &&
      truncate (self->path, 0) != 0)
    g_debug ("%s could not be emptied", self->path);
  laszip_destroy (self->writer);
  g_free (self->path);
  g_free (self);
}

/* @room is left after the header that LASzip writes. */
static AliLazEncoder *
open_encoder (const AliLasBlock *block, guint32 chunk_size, guint32 room, const char *path, GError **error)
{
  g_autoptr (AliLazEncoder) self = g_new0 (AliLazEncoder, 1);
  g_autofree guint8 *zeros = g_malloc0 (room);
  gboolean is_extended = ali_las_format_get (block->format)->extended;
  guint16 size = is_extended ? sizeof *block : offsetof (AliLasBlock, waveforms_at);
  laszip_header_struct header = { .version_major = 1,
                                  .version_minor = is_extended ? 4 : 2,
                                  .header_size = size,
                                  .offset_to_point_data = size + room,
                                  .point_data_format = block->format,
                                  .point_data_record_length = block->record_size,
                                  .x_scale_factor = 1,
                                  .y_scale_factor = 1,
                                  .z_scale_factor = 1,
                                  .user_data_after_header_size = room,
                                  .user_data_after_header = zeros };

  self->format = *ali_las_format_get (block->format);
  self->path = g_strdup (path);
  self->record_size = block->record_size;
  if (laszip_create (&self->writer) != 0 || laszip_set_header (self->writer, &header) != 0 ||
      laszip_request_native_extension (self->writer, TRUE) != 0 ||
      laszip_set_chunk_size (self->writer, chunk_size) != 0 || laszip_open_writer (self->writer, path, TRUE) != 0 ||
      laszip_get_point_pointer (self->writer, &self->point) != 0)
    {
      ali_fail_as_not_whole (error);
      return NULL;
    }
  return g_steal_pointer (&self);
}

static guint32
choose_chunk_size (const AliLasFrame *frame)
{
  enum
  {
    AT_CHUNK_SIZE = 12
  };
  AliSpan old = ali_las_frame_find_record (frame, ALI_LASZIP_USER, ALI_LASZIP_RECORD);
  guint32 size = old.size >= AT_CHUNK_SIZE + sizeof size ? ALI_READ (guint32, old.data + AT_CHUNK_SIZE) : 0;

  /* The greatest means that each chunk has its own. */
  return size > 0 && size < G_MAXUINT32 ? size : USUAL_CHUNK;
}

/* LASzip notes the place of its table of chunks in the file, so the points have to be written where they will stay.
 * A file without points shows how much of the room before them it fills itself, and with what record. */
AliLazEncoder *
ali_laz_encoder_new (AliLasFrame *frame, const char *path, GError **error)
{
  const AliLasBlock *block = ali_las_frame_get_block (frame);
  guint32 chunk_size = choose_chunk_size (frame);
  g_autoptr (AliLazEncoder) trial = open_encoder (block, chunk_size, 0, path, error);
  g_autoptr (AliLasSource) empty = NULL;
  g_autoptr (GBytes) record = NULL;
  guint32 filled = 0;

  if (trial == NULL || !ali_laz_encoder_finish (trial, error))
    return NULL;
  empty = ali_las_source_new (path, NULL, NULL);
  if (empty != NULL)
    {
      filled = ali_las_source_get_header (empty)->points_at;
      record = ali_las_header_read_record (ali_las_source_get_header (empty), ali_las_source_get_fd (empty),
                                           ALI_LASZIP_USER, ALI_LASZIP_RECORD, G_MAXUINT16);
    }
  if (record != NULL)
    ali_las_frame_set_record (frame, ALI_LASZIP_USER, ALI_LASZIP_RECORD, "LASzip",
                              (AliSpan){ g_bytes_get_data (record, NULL), g_bytes_get_size (record) });
  if (record != NULL && ali_las_frame_measure_head (frame) >= filled)
    return open_encoder (block, chunk_size, ali_las_frame_measure_head (frame) - filled, path, error);
  ali_fail_as_not_whole (error);
  return NULL;
}

/* LASzip wants the old fields filled in too, as far as they can hold the values. */
static void
unpack_extended (const guint8 *record, laszip_point_struct *point)
{
  point->extended_return_number = record[14] & 15;
  point->extended_number_of_returns = record[14] >> 4;
  point->return_number = MIN (record[14] & 15, 7);
  point->number_of_returns = MIN (record[14] >> 4, 7);
  point->extended_classification_flags = record[15] & 15;
  point->synthetic_flag = record[15] & 1;
  point->keypoint_flag = record[15] >> 1 & 1;
  point->withheld_flag = record[15] >> 2 & 1;
  point->extended_scanner_channel = record[15] >> 4 & 3;
  point->scan_direction_flag = record[15] >> 6 & 1;
  point->edge_of_flight_line = record[15] >> 7;
  point->extended_classification = record[16];
  point->classification = record[16] < 32 ? record[16] : 0;
  point->user_data = record[17];
  point->extended_scan_angle = ALI_READ (gint16, record + 18);
  point->point_source_ID = ALI_READ (guint16, record + 20);
}

static void
unpack (const AliLazEncoder *self, const guint8 *record)
{
  enum
  {
    SHARED_BYTES = 14,
    OLD_BYTES = 20
  };
  laszip_point_struct *point = self->point;
  const AliLasFormat *format = &self->format;

  memcpy (point, record, format->extended ? SHARED_BYTES : OLD_BYTES);
  if (format->extended)
    unpack_extended (record, point);
  if (format->time_at > 0)
    memcpy (&point->gps_time, record + format->time_at, sizeof (double));
  if (format->color_at > 0)
    memcpy (point->rgb, record + format->color_at, 3 * sizeof (guint16));
  if (format->infrared_at > 0)
    memcpy (&point->rgb[3], record + format->infrared_at, sizeof (guint16));
  if (format->wave_at > 0)
    memcpy (point->wave_packet, record + format->wave_at, sizeof point->wave_packet);
  if (point->num_extra_bytes > 0)
    memcpy (point->extra_bytes, record + format->size, point->num_extra_bytes);
}

/* LASzip keeps quiet about most failures to write, and a table of chunks that lacks its end still reads back. */
static gboolean
check_writing (gboolean has_succeeded, GError **error)
{
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
    return ali_fail_to_write (error);
  return has_succeeded || ali_fail_as_not_whole (error);
}

gboolean
ali_laz_encoder_add (AliLazEncoder *self, const guint8 *records, guint32 count, GError **error)
{
  gboolean has_succeeded = TRUE;

  errno = 0;
  for (gsize i = 0; has_succeeded && i < count; i++)
    {
      unpack (self, records + i * self->record_size);
      has_succeeded = laszip_write_point (self->writer) == 0;
    }
  return check_writing (has_succeeded, error);
}

gboolean
ali_laz_encoder_finish (AliLazEncoder *self, GError **error)
{
  self->point = NULL;
  errno = 0;
  self->is_stuck = laszip_close_writer (self->writer) != 0;
  return check_writing (!self->is_stuck, error);
}
#else
AliLazEncoder *
ali_laz_encoder_new (AliLasFrame *frame, const char *path, GError **error)
{
  return ali_fail_null (error, ALI_ERROR_REFUSED,
                        _ ("This copy of Alidade was built without LASzip, and cannot write LAZ."));
}

void
ali_laz_encoder_free (AliLazEncoder *self)
{
  g_return_if_reached ();
}

gboolean
ali_laz_encoder_add (AliLazEncoder *self, const guint8 *records, guint32 count, GError **error)
{
  g_return_val_if_reached (FALSE);
}

gboolean
ali_laz_encoder_finish (AliLazEncoder *self, GError **error)
{
  g_return_val_if_reached (FALSE);
}
#endif
