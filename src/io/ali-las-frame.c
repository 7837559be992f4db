#include "io/ali-las-frame.h"

#include "base/ali-file.h"
#include "config.h"
#include "io/ali-gdal.h"
#include "io/ali-rewrite.h"

constexpr int COPY_BYTES = 1 << 18;
constexpr guint8 FORMAT_BITS = 0x3f;
constexpr guint8 COMPRESSED_BIT = 0x80;

#define PROJECTION "LASF_Projection"

typedef struct [[gnu::packed]]
{
  guint16 reserved;
  char user[16];
  guint16 id, size;
  char description[32];
} Record;

static_assert (sizeof (AliLasBlock) == 375 && sizeof (Record) == 54);

/* A run of the old file. */
typedef struct
{
  guint64 start, end;
} Piece;

struct _AliLasFrame
{
  AliLasBlock block;
  gsize block_size;   /* of the part that the file has */
  GString *appendix;  /* between that and the records */
  GPtrArray *records; /* GString, each with its head */
  GString *padding;   /* between those and the points */
  int fd;
  GArray *extended; /* AliLasRecord: those in the tail */
  GArray *tail;     /* Piece, ascending: what follows the points, which may be gigabytes of waveforms */
};

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

static AliLasFrame *
frame_new (void)
{
  return g_memdup2 (&(AliLasFrame){ .appendix = g_string_new (NULL),
                                    .records = g_ptr_array_new_with_free_func (free_string),
                                    .padding = g_string_new (NULL),
                                    .extended = g_array_new (FALSE, FALSE, sizeof (AliLasRecord)),
                                    .tail = g_array_new (FALSE, FALSE, sizeof (Piece)) },
                    sizeof (AliLasFrame));
}

void
ali_las_frame_free (AliLasFrame *self)
{
  free_string (self->appendix);
  g_ptr_array_unref (self->records);
  free_string (self->padding);
  g_array_unref (self->extended);
  g_array_unref (self->tail);
  g_free (self);
}

static gboolean
read_at (const AliLasFrame *self, guint64 at, gpointer bytes, gsize size, GError **error)
{
  return ali_file_read_at (self->fd, at, bytes, size) || ali_fail_as_not_understood (error);
}

static gboolean
read_string (const AliLasFrame *self, guint64 start, guint64 end, GString *string, GError **error)
{
  return read_at (self, start, g_string_set_size (string, end - start)->str, end - start, error);
}

static gboolean
read_block (AliLasFrame *self, const AliLasHeader *header, GError **error)
{
  self->block_size = header->minor_version >= 4 && header->header_size >= ALI_LAS_HEADER_OF_1_4 ? ALI_LAS_HEADER_OF_1_4
                     : header->minor_version >= 3 && header->header_size >= ALI_LAS_HEADER_OF_1_3
                         ? ALI_LAS_HEADER_OF_1_3
                         : ALI_LAS_SHORTEST_HEADER;
  return read_at (self, 0, &self->block, self->block_size, error) &&
         (self->block.size == header->header_size || ali_fail_as_not_understood (error)) &&
         read_string (self, self->block_size, header->header_size, self->appendix, error);
}

/* Some headers count more records than there is room for. What is there of those stays, as padding. */
static gboolean
read_records (AliLasFrame *self, const AliLasHeader *header, GError **error)
{
  guint64 end = header->header_size;

  for (guint i = 0; i < header->records->len; i++)
    {
      AliLasRecord record = g_array_index (header->records, AliLasRecord, i);

      if (record.extended)
        {
          g_array_append_val (self->extended, record);
          continue;
        }
      end = record.body_at + record.body_size;
      g_ptr_array_add (self->records, g_string_new (NULL));
      if (!read_string (self, record.at, end, self->records->pdata[self->records->len - 1], error))
        return FALSE;
    }
  return read_string (self, end, header->points_at, self->padding, error);
}

/* Where compressed points end is told only by what points behind them. */
static guint64
find_tail (const AliLasBlock *block, guint64 n_points, guint64 file_size)
{
  guint64 start = file_size;

  if (block->format <= FORMAT_BITS)
    return MIN (block->points_at + n_points * block->record_size, file_size);
  if (block->n_extended_records > 0 && block->extended_records_at >= block->points_at)
    start = MIN (start, block->extended_records_at);
  return block->waveforms_at >= block->points_at ? MIN (start, block->waveforms_at) : start;
}

static gboolean
is_kind (const char *user, guint id, const char *wanted_user, guint wanted_id)
{
  return strncmp (user, wanted_user, sizeof ((Record){ 0 }).user) == 0 && id == wanted_id;
}

static void
cut_from_tail (AliLasFrame *self, Piece cut)
{
  for (guint i = 0; i < self->tail->len; i++)
    {
      Piece *piece = &g_array_index (self->tail, Piece, i), rest = { cut.end, piece->end };

      if (cut.start < piece->start || cut.end > piece->end)
        continue;
      piece->end = cut.start;
      g_array_insert_val (self->tail, i + 1, rest);
      if (self->block.extended_records_at == cut.start)
        self->block.extended_records_at = cut.end;
      if (--self->block.n_extended_records == 0)
        self->block.extended_records_at = 0;
      return;
    }
}

static GString *
find_record (const AliLasFrame *self, const char *user, guint id)
{
  for (guint i = 0; i < self->records->len; i++)
    {
      GString *record = self->records->pdata[i];

      if (is_kind (((const Record *) record->str)->user, ((const Record *) record->str)->id, user, id))
        return record;
    }
  return NULL;
}

void
ali_las_frame_remove_records (AliLasFrame *self, const char *user, guint id)
{
  for (GString *record; (record = find_record (self, user, id)) != NULL;)
    g_ptr_array_remove (self->records, record);
  for (guint i = 0; i < self->extended->len; i++)
    {
      const AliLasRecord *record = &g_array_index (self->extended, AliLasRecord, i);

      if (is_kind (record->user, record->id, user, id))
        cut_from_tail (self, (Piece){ record->at, record->body_at + record->body_size });
    }
}

AliLasFrame *
ali_las_frame_read (const AliLasHeader *header, int fd, GError **error)
{
  enum
  {
    COPC_INFO = 1,
    COPC_HIERARCHY = 1000
  };
  g_autoptr (AliLasFrame) self = frame_new ();

  self->fd = fd;
  if (!read_block (self, header, error) || !read_records (self, header, error))
    return NULL;
  g_array_append_vals (self->tail,
                       &(Piece){ find_tail (&self->block, header->n_points, header->file_size), header->file_size }, 1);
  self->block.format &= FORMAT_BITS;
  ali_las_frame_remove_records (self, "copc", COPC_INFO);
  ali_las_frame_remove_records (self, "copc", COPC_HIERARCHY);
  return g_steal_pointer (&self);
}

AliLasFrame *
ali_las_frame_new (guint format, guint record_size, gboolean has_adjusted_time)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  AliLasFrame *self = frame_new ();

  self->block_size = sizeof self->block;
  self->block = (AliLasBlock){ .signature = { 'L', 'A', 'S', 'F' },
                               .encoding = ALI_LAS_HAS_WKT | (has_adjusted_time ? ALI_LAS_HAS_ADJUSTED_TIME : 0),
                               .major_version = 1,
                               .minor_version = 4,
                               .system = "OTHER",
                               .software = "Alidade " ALI_VERSION,
                               .day = g_date_time_get_day_of_year (now),
                               .year = g_date_time_get_year (now),
                               .size = sizeof self->block,
                               .format = format,
                               .record_size = record_size };
  return self;
}

const AliLasBlock *
ali_las_frame_get_block (const AliLasFrame *self)
{
  return &self->block;
}

AliSpan
ali_las_frame_find_record (const AliLasFrame *self, const char *user, guint id)
{
  const GString *record = find_record (self, user, id);

  return record != NULL ? (AliSpan){ record->str + sizeof (Record), record->len - sizeof (Record) } : (AliSpan){ 0 };
}

void
ali_las_frame_set_record (AliLasFrame *self, const char *user, guint id, const char *description, AliSpan body)
{
  GString *record = find_record (self, user, id);

  g_return_if_fail (body.size <= G_MAXUINT16);
  if (record == NULL)
    {
      Record head = { .id = id };

      g_strlcpy (head.user, user, sizeof head.user);
      g_strlcpy (head.description, description, sizeof head.description);
      record = g_string_new_len ((const char *) &head, sizeof head);
      g_ptr_array_add (self->records, record);
    }
  ali_span_append (g_string_truncate (record, sizeof (Record)), body);
  ((Record *) record->str)->size = body.size;
}

void
ali_las_frame_set_crs (AliLasFrame *self, const AliCrs *crs)
{
  static const guint ids[] = { 2112, 2111, 34735, 34736, 34737 };
  [[maybe_unused]] g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  OGRSpatialReferenceH reference = ali_gdal_reference_new (crs);
  char *classic = NULL;
  /* LAS asks for the first version of WKT, which cannot say everything. */
  const char *wkt =
      reference != NULL && OSRExportToWkt (reference, &classic) == OGRERR_NONE ? classic : ali_crs_get_wkt (crs);

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    ali_las_frame_remove_records (self, PROJECTION, ids[i]);
  ali_las_frame_remove_records (self, "liblas", ids[0]);
  ali_las_frame_set_record (self, PROJECTION, ids[0], "OGC WKT", (AliSpan){ wkt, MIN (strlen (wkt) + 1, G_MAXUINT16) });
  if (self->block.minor_version >= 4)
    self->block.encoding |= ALI_LAS_HAS_WKT;
  CPLFree (classic);
  g_clear_pointer (&reference, OSRRelease);
}

void
ali_las_frame_set_steps (AliLasFrame *self, guint axis, double scale, double offset)
{
  self->block.scale[axis] = scale;
  self->block.offset[axis] = offset;
}

void
ali_las_frame_set_inventory (AliLasFrame *self, const AliLasInventory *inventory)
{
  AliLasBlock *block = &self->block;
  /* In 1.4 the old counters are a courtesy, which the new formats are not to pay. */
  gboolean has_short = self->block_size < sizeof *block || block->short_count > 0 ||
                       (block->count == 0 && !ali_las_format_get (block->format)->extended);

  block->short_count = has_short ? inventory->count : 0;
  block->count = inventory->count;
  for (gsize i = 0; i < G_N_ELEMENTS (block->returns); i++)
    block->returns[i] = inventory->returns[i];
  for (gsize i = 0; i < G_N_ELEMENTS (block->short_returns); i++)
    block->short_returns[i] = has_short ? inventory->returns[i] : 0;
  for (gsize i = 0; i < G_N_ELEMENTS (block->bounds); i++)
    {
      double low = inventory->low[i] * block->scale[i] + block->offset[i],
             high = inventory->high[i] * block->scale[i] + block->offset[i];

      block->bounds[i].low = inventory->count > 0 ? MIN (low, high) : 0;
      block->bounds[i].high = inventory->count > 0 ? MAX (low, high) : 0;
    }
}

guint64
ali_las_frame_measure_head (const AliLasFrame *self)
{
  guint64 size = self->block.size + self->padding->len;

  for (guint i = 0; i < self->records->len; i++)
    size += ((const GString *) self->records->pdata[i])->len;
  return size;
}

/* Where a place in the old file's tail is in a new one that begins at @start. Any other is left as it is. */
static guint64
relocate (const AliLasFrame *self, guint64 place, guint64 start)
{
  for (guint i = 0; i < self->tail->len; i++)
    {
      Piece piece = g_array_index (self->tail, Piece, i);

      if (place >= piece.start && place <= piece.end)
        return start + place - piece.start;
      start += piece.end - piece.start;
    }
  return place;
}

static gboolean
write_tail (const AliLasFrame *self, AliOutput *output, GCancellable *cancellable, GError **error)
{
  g_autofree char *buffer = g_malloc (COPY_BYTES);

  for (guint i = 0; i < self->tail->len; i++)
    for (Piece left = g_array_index (self->tail, Piece, i); left.start < left.end; left.start += COPY_BYTES)
      {
        gsize size = MIN (left.end - left.start, COPY_BYTES);

        if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
            !read_at (self, left.start, buffer, size, error))
          return FALSE;
        ali_output_write (output, buffer, size);
      }
  return TRUE;
}

gboolean
ali_las_frame_write (const AliLasFrame *self, AliOutput *output, gboolean is_compressed, guint64 points_end,
                     GCancellable *cancellable, GError **error)
{
  AliLasBlock block = self->block;

  block.format |= is_compressed ? COMPRESSED_BIT : 0;
  block.points_at = ali_las_frame_measure_head (self);
  block.n_records = self->records->len;
  block.waveforms_at = relocate (self, block.waveforms_at, points_end);
  block.extended_records_at = relocate (self, block.extended_records_at, points_end);
  ali_output_seek (output, 0);
  ali_output_write (output, &block, self->block_size);
  ali_output_add (output, ali_span_of (self->appendix));
  for (guint i = 0; i < self->records->len; i++)
    ali_output_add (output, ali_span_of (self->records->pdata[i]));
  ali_output_add (output, ali_span_of (self->padding));
  ali_output_seek (output, points_end);
  return write_tail (self, output, cancellable, error);
}
