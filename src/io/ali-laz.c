#include "io/ali-laz.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "config.h"

#if ALI_HAVE_LASZIP
#include <laszip/laszip_api.h>

/* The record that says how the points are packed. */
enum
{
  LASZIP_RECORD = 22204,
  AT_COMPRESSOR = 0,
  AT_CHUNK_SIZE = 12,
  AT_N_ITEMS = 32,
  AT_ITEMS = 34,
  ITEM_SIZE = 6,
  UNCHUNKED = 1,
  LAYERED = 3,
};

/* Identical points take about a fiftieth of a byte each. */
constexpr guint64 MOST_POINTS_IN_A_BYTE = 200;

/* A decoder takes a few megabytes, and a layer can have thousands of files. */
constexpr guint MAX_IDLE_DECODERS = 16;

struct _AliLaz
{
  const AliLasHeader *header;
  int fd;
  guint32 chunk_size;
};

typedef struct
{
  const AliLaz *file;
  laszip_POINTER reader;
  laszip_point_struct *point;
  guint32 next_row;
} Decoder;

static GQueue idle_decoders;
G_LOCK_DEFINE_STATIC (idle_decoders);

static gboolean
fail_as_damaged (GError **error)
{
  return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Its compressed points are damaged or cut off."));
}

/* LASzip believes the sizes in this record, so they have to be those of the point format. */
static gboolean
items_fit (const AliLasHeader *header, const guint8 *body, gsize size)
{
  enum
  {
    POINT10 = 6,
    POINT14 = 10
  };
  gsize n_items = size > AT_ITEMS ? ALI_READ (guint16, body + AT_N_ITEMS) : 0, sum = 0;

  if (n_items == 0 || size < AT_ITEMS + n_items * ITEM_SIZE)
    return FALSE;
  for (gsize i = 0; i < n_items; i++)
    sum += ALI_READ (guint16, body + AT_ITEMS + i * ITEM_SIZE + 2);
  return sum == header->record_size &&
         ALI_READ (guint16, body + AT_ITEMS) == (header->format.extended ? POINT14 : POINT10) &&
         (ALI_READ (guint16, body + AT_COMPRESSOR) == LAYERED) == header->format.extended;
}

/* It also allocates for as many chunks as their table claims. */
static gboolean
has_sound_chunk_table (const AliLasHeader *header, int fd)
{
  gint64 at;
  guint32 start[2];

  if (!ali_file_read_at (fd, header->points_at, &at, sizeof at) ||
      (at == -1 && !ali_file_read_at (fd, header->file_size - sizeof at, &at, sizeof at)))
    return FALSE;
  /* A writer that was interrupted leaves this pointing at itself, and LASzip then reads straight through. */
  return at == header->points_at || (at > header->points_at && ali_file_read_at (fd, at, start, sizeof start) &&
                                     start[0] == 0 && start[1] <= header->file_size / 8);
}

AliLaz *
ali_laz_new (const AliLasHeader *header, int fd, GError **error)
{
  g_autoptr (GBytes) record = ali_las_header_read_record (header, fd, "laszip encoded", LASZIP_RECORD, G_MAXUINT16);
  gsize size = 0;
  const guint8 *body = record != NULL ? g_bytes_get_data (record, &size) : NULL;
  AliLaz laz = { header, fd, G_MAXUINT32 };

  if (body == NULL || !items_fit (header, body, size) || header->n_points / MOST_POINTS_IN_A_BYTE > header->file_size ||
      (ALI_READ (guint16, body + AT_COMPRESSOR) != UNCHUNKED && header->n_points > 0 &&
       (ALI_READ (guint32, body + AT_CHUNK_SIZE) == 0 || !has_sound_chunk_table (header, fd))))
    {
      fail_as_damaged (error);
      return NULL;
    }
  if (ALI_READ (guint16, body + AT_COMPRESSOR) != UNCHUNKED)
    laz.chunk_size = ALI_READ (guint32, body + AT_CHUNK_SIZE) % G_MAXUINT32;
  return g_memdup2 (&laz, sizeof laz);
}

static void
free_decoder (Decoder *decoder)
{
  laszip_close_reader (decoder->reader);
  laszip_destroy (decoder->reader);
  g_free (decoder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Decoder, free_decoder)

/* The idle decoder of this file that is nearest before @row, or else any of its others, or NULL. */
static Decoder *
take_decoder (const AliLaz *self, guint32 row)
{
  Decoder *best = NULL;

  G_LOCK (idle_decoders);
  for (const GList *link = idle_decoders.head; link != NULL; link = link->next)
    {
      Decoder *decoder = link->data;

      if (decoder->file == self && (best == NULL || row - decoder->next_row < row - best->next_row))
        best = decoder;
    }
  g_queue_remove (&idle_decoders, best);
  G_UNLOCK (idle_decoders);
  return best;
}

static void
return_decoder (Decoder *decoder)
{
  g_autoptr (Decoder) oldest = NULL;

  G_LOCK (idle_decoders);
  g_queue_push_head (&idle_decoders, decoder);
  if (idle_decoders.length > MAX_IDLE_DECODERS)
    oldest = g_queue_pop_tail (&idle_decoders);
  G_UNLOCK (idle_decoders);
}

void
ali_laz_free (AliLaz *self)
{
  for (Decoder *decoder; (decoder = take_decoder (self, 0)) != NULL;)
    free_decoder (decoder);
  g_free (self);
}

/* Through the descriptor, since the path may lead to another file by now. */
static Decoder *
open_decoder (const AliLaz *self)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", self->fd);
  g_autoptr (Decoder) decoder = g_memdup2 (&(Decoder){ self }, sizeof (Decoder));
  laszip_BOOL compressed;

  if (laszip_create (&decoder->reader) != 0 || laszip_open_reader (decoder->reader, path, &compressed) != 0 ||
      laszip_get_point_pointer (decoder->reader, &decoder->point) != 0 ||
      decoder->point->num_extra_bytes != self->header->record_size - self->header->format.size)
    return NULL;
  return g_steal_pointer (&decoder);
}

static void
write_record (const AliLasFormat *format, const laszip_point_struct *point, guint8 *record)
{
  enum
  {
    COMMON_SIZE = 14,
    LEGACY_SIZE = 20
  };

  /* LASzip's point starts like a record of the old formats. */
  static_assert (offsetof (laszip_point_struct, point_source_ID) == LEGACY_SIZE - 2);
  memcpy (record, point, LEGACY_SIZE);
  if (format->extended)
    {
      record[COMMON_SIZE] = point->extended_return_number | point->extended_number_of_returns << 4;
      record[COMMON_SIZE + 1] = point->extended_classification_flags | point->extended_scanner_channel << 4 |
                                point->scan_direction_flag << 6 | point->edge_of_flight_line << 7;
      record[COMMON_SIZE + 2] = point->extended_classification;
      memcpy (record + COMMON_SIZE + 4, &point->extended_scan_angle, sizeof (gint16));
      memcpy (record + LEGACY_SIZE, &point->point_source_ID, sizeof (guint16));
    }
  if (format->time_at > 0)
    memcpy (record + format->time_at, &point->gps_time, sizeof (double));
  if (format->color_at > 0)
    memcpy (record + format->color_at, point->rgb, 3 * sizeof (guint16));
  if (format->infrared_at > 0)
    memcpy (record + format->infrared_at, &point->rgb[3], sizeof (guint16));
  if (format->wave_at > 0)
    memcpy (record + format->wave_at, point->wave_packet, sizeof point->wave_packet);
  if (point->num_extra_bytes > 0)
    memcpy (record + format->size, point->extra_bytes, point->num_extra_bytes);
}

gboolean
ali_laz_read (AliLaz *self, guint32 first, guint32 count, guint8 *records, GError **error)
{
  g_autoptr (Decoder) decoder = take_decoder (self, first);

  if (decoder == NULL)
    decoder = open_decoder (self);
  if (decoder == NULL || (decoder->next_row != first && laszip_seek_point (decoder->reader, first) != 0))
    return fail_as_damaged (error);
  for (guint32 i = 0; i < count; i++, records += self->header->record_size)
    {
      if (laszip_read_point (decoder->reader) != 0)
        return fail_as_damaged (error);
      write_record (&self->header->format, decoder->point, records);
    }
  decoder->next_row = first + count;
  return_decoder (g_steal_pointer (&decoder));
  return TRUE;
}

guint32
ali_laz_get_chunk_size (const AliLaz *self)
{
  return self->chunk_size;
}

#else

AliLaz *
ali_laz_new (const AliLasHeader *header, int fd, GError **error)
{
  return ali_fail_null (error, ALI_ERROR_UNREADABLE,
                        _ ("It is a LAZ file, and this copy of Alidade was built without LASzip."));
}

void
ali_laz_free (AliLaz *self)
{
  g_return_if_reached ();
}

guint32
ali_laz_get_chunk_size (const AliLaz *self)
{
  g_return_val_if_reached (0);
}

gboolean
ali_laz_read (AliLaz *self, guint32 first, guint32 count, guint8 *records, GError **error)
{
  g_return_val_if_reached (FALSE);
}

#endif
