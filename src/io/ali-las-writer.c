#include "io/ali-las-writer.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-file.h"
#include "base/ali-parallel.h"
#include "io/ali-comparison.h"
#include "io/ali-las-source.h"
#include "io/ali-laz-encoder.h"

/* What is read back by one thread, and has one checksum. A multiple of the usual chunk of a LAZ file. */
constexpr guint32 SHARE_POINTS = 250000;
constexpr gsize BATCH_BYTES = 1 << 18;
constexpr gsize AT_RETURNS = 14;

struct _AliLasWriter
{
  AliLasFrame *frame;
  char *path;
  guint record_size;
  guint8 return_mask;
  AliOutput *output;
  AliLazEncoder *encoder; /* NULL for LAS */
  AliLasInventory inventory;
  GArray *checksums; /* guint64 */
};

AliLasWriter *
ali_las_writer_new (AliLasFrame *frame, const char *path, gboolean is_compressed, GError **error)
{
  const AliLasBlock *block = ali_las_frame_get_block (frame);
  g_autoptr (AliLasWriter) self = g_new (AliLasWriter, 1);

  *self = (AliLasWriter){ frame,
                          g_strdup (path),
                          block->record_size,
                          ali_las_format_get (block->format)->extended ? 15 : 7,
                          .inventory = { .low = { G_MAXINT32, G_MAXINT32, G_MAXINT32 },
                                         .high = { G_MININT32, G_MININT32, G_MININT32 } },
                          .checksums = g_array_new (FALSE, TRUE, sizeof (guint64)) };
  if (is_compressed)
    {
      self->encoder = ali_laz_encoder_new (frame, path, error);
      return self->encoder != NULL ? g_steal_pointer (&self) : NULL;
    }
  ali_las_frame_remove_records (frame, ALI_LASZIP_USER, ALI_LASZIP_RECORD);
  self->output = ali_output_new (path, NULL);
  ali_output_seek (self->output, ali_las_frame_measure_head (frame));
  return g_steal_pointer (&self);
}

void
ali_las_writer_free (AliLasWriter *self)
{
  g_clear_pointer (&self->output, ali_output_free);
  g_clear_pointer (&self->encoder, ali_laz_encoder_free);
  g_array_unref (self->checksums);
  ali_las_frame_free (self->frame);
  g_free (self->path);
  g_free (self);
}

/* Each step is one to one, so any single change shows. A record has at least 20 bytes. */
static guint64
add_to_checksum (guint64 sum, const guint8 *record, gsize size)
{
  for (gsize at = 0; at < size; at += sizeof sum)
    sum = (sum ^ sum >> 29 ^ ALI_READ (guint64, record + MIN (at, size - sizeof sum))) * 0x9e3779b97f4a7c15 + 1;
  return sum;
}

static void
take_stock (AliLasWriter *self, const guint8 *record)
{
  AliLasInventory *inventory = &self->inventory;
  guint number = record[AT_RETURNS] & self->return_mask;
  guint64 *sum;

  if (inventory->count++ % SHARE_POINTS == 0)
    g_array_set_size (self->checksums, self->checksums->len + 1);
  sum = &g_array_index (self->checksums, guint64, self->checksums->len - 1);
  *sum = add_to_checksum (*sum, record, self->record_size);
  if (number > 0)
    inventory->returns[number - 1]++;
  for (gsize axis = 0; axis < G_N_ELEMENTS (inventory->low); axis++)
    {
      gint32 steps = ALI_READ (gint32, record + axis * sizeof steps);

      inventory->low[axis] = MIN (inventory->low[axis], steps);
      inventory->high[axis] = MAX (inventory->high[axis], steps);
    }
}

gboolean
ali_las_writer_add (AliLasWriter *self, const guint8 *records, guint32 count, GError **error)
{
  for (gsize i = 0; i < count; i++)
    take_stock (self, records + i * self->record_size);
  if (self->encoder != NULL)
    return ali_laz_encoder_add (self->encoder, records, count, error);
  ali_output_write (self->output, records, (gsize) count * self->record_size);
  return !ali_output_has_failed (self->output) || ali_output_finish (self->output, error);
}

typedef struct
{
  const AliLasWriter *writer;
  AliCloudSource *source;
  AliProgress *progress;
  gint n_done, is_unreadable, differs; /* atomic */
} Reading;

static void
read_share (guint share, gpointer data)
{
  Reading *reading = data;
  const AliLasWriter *self = reading->writer;
  guint32 step = MAX (BATCH_BYTES / self->record_size, 1),
          end = MIN (self->inventory.count, (share + 1) * SHARE_POINTS);
  g_autofree guint8 *records = g_malloc_n (step, self->record_size);
  guint64 sum = 0;

  if (!ali_progress_update (reading->progress, g_atomic_int_add (&reading->n_done, 1), self->checksums->len, NULL))
    return;
  for (guint32 first = share * SHARE_POINTS; first < end; first += step)
    {
      guint32 count = MIN (step, end - first);

      if (!ALI_CLOUD_SOURCE_GET_IFACE (reading->source)->read (reading->source, first, count, records, NULL))
        {
          g_atomic_int_set (&reading->is_unreadable, TRUE);
          return;
        }
      for (gsize i = 0; i < count; i++)
        sum = add_to_checksum (sum, records + i * self->record_size, self->record_size);
    }
  if (sum != g_array_index (self->checksums, guint64, share))
    g_atomic_int_set (&reading->differs, TRUE);
}

static gboolean
read_back (const AliLasWriter *self, AliProgress *progress, GError **error)
{
  g_autoptr (AliLasSource) source = ali_las_source_new (self->path, NULL, NULL);
  Reading reading = { self, ALI_CLOUD_SOURCE (source), progress };

  if (source == NULL || ali_las_source_get_header (source)->n_points != self->inventory.count)
    return ali_fail_as_not_whole (error);
  ali_parallel_for (self->checksums->len, read_share, &reading);
  if (g_cancellable_set_error_if_cancelled (progress->cancellable, error))
    return FALSE;
  if (reading.differs && self->encoder != NULL)
    return ali_fail (error, ALI_ERROR_UNFIT,
                     _ ("The compressed points do not read back as they were written. Export the layer as LAS."));
  return !(reading.is_unreadable || reading.differs) || ali_fail_as_not_whole (error);
}

gboolean
ali_las_writer_finish (AliLasWriter *self, gboolean recounts, AliProgress *progress, GError **error)
{
  guint64 end = ali_las_frame_measure_head (self->frame) + self->inventory.count * self->record_size;
  GStatBuf status;

  if (self->encoder != NULL)
    {
      if (!ali_laz_encoder_finish (self->encoder, error))
        return FALSE;
      if (g_stat (self->path, &status) != 0)
        return ali_fail_to_write (error);
      end = status.st_size;
      self->output = ali_output_new_over (self->path);
    }
  if (recounts)
    ali_las_frame_set_inventory (self->frame, &self->inventory);
  return ali_las_frame_write (self->frame, self->output, self->encoder != NULL, end, progress->cancellable, error) &&
         ali_output_finish (self->output, error) && read_back (self, progress, error);
}
