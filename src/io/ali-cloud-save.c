#include "io/ali-cloud-save.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "io/ali-copc.h"
#include "io/ali-format.h"
#include "io/ali-rewrite.h"
#include "io/ali-stamp.h"
#include "map/ali-writing.h"

constexpr gsize BATCH_BYTES = 1 << 18;
constexpr double WRITING_SHARE = 0.75;

const char *
ali_cloud_get_stamp (AliCloudLayer *layer, const AliCloudFile *file)
{
  return ALI_IS_LAS_SOURCE (file->source) ? ali_las_source_get_stamp (ALI_LAS_SOURCE (file->source))
                                          : ali_feature_layer_get_stamp (ALI_FEATURE_LAYER (layer));
}

gboolean
ali_cloud_check_points (const AliCloudFile *file, GError **error)
{
  if (!ALI_IS_LAS_SOURCE (file->source) || file->is_packed ||
      ali_las_source_get_fate (ALI_LAS_SOURCE (file->source)) != ALI_LAS_RESIZED)
    return TRUE;
  return ali_fail (
      error, ALI_ERROR_CONFLICT,
      _ ("Another program has written over the points, so edits to them are lost unless the old file is copied back."));
}

gboolean
ali_cloud_has_lost_edits (AliCloudLayer *layer)
{
  const AliCloudUnsaved *unsaved = ali_cloud_layer_get_unsaved (layer);

  for (guint i = 0; unsaved != NULL && i < ali_cloud_count_files (unsaved->cloud); i++)
    if (!ali_cloud_check_points (ali_cloud_get_file (unsaved->cloud, i), NULL) &&
        ali_cloud_unsaved_has_file (unsaved, ali_cloud_get_file (unsaved->cloud, i)))
      return TRUE;
  return FALSE;
}

gboolean
ali_las_can_save (AliCloudSource *source)
{
  return !ali_copc_is_claimed (ali_las_source_get_header (ALI_LAS_SOURCE (source)));
}

/* Moves those that are among @rows to the front, and returns their number. */
static guint32
keep_rows (const AliBitset *rows, guint32 first, guint32 count, guint8 *records, gsize size)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < count; i++)
    if (ali_bitset_has (rows, first + i) && n_kept++ < i)
      memcpy (records + (n_kept - 1) * size, records + i * size, size);
  return n_kept;
}

gboolean
ali_cloud_pour (const AliCloudContent *content, const AliCloudFile *file, guint32 first, guint32 end,
                AliRecordsFunc func, gpointer data, GError **error)
{
  const AliBitset rows = { file->first_row + file->n_rows, content->rows->count, content->rows->words };
  guint32 step = MAX (BATCH_BYTES / file->record_size, 1);
  g_autofree guint8 *records = g_malloc_n (step, file->record_size);

  for (guint32 row = ali_bitset_next (&rows, file->first_row); row < rows.size;
       row = ali_bitset_next (&rows, row + step))
    {
      guint32 count = MIN (step, rows.size - row);

      if (!ali_progress_update (content->progress, row - first, end - first, error) ||
          !ali_cloud_read_records (content->cloud, row, count, records, error))
        return FALSE;
      ali_cloud_apply_edits (content->cloud, row, count, records);
      if (!func (file, records, keep_rows (&rows, row, count, records, file->record_size), data, error))
        return FALSE;
    }
  return TRUE;
}

void
ali_las_begin_writing (AliProgress *progress)
{
  progress->share = WRITING_SHARE * (progress->share > 0 ? progress->share : 1);
}

gboolean
ali_las_end_writing (AliLasWriter *writer, gboolean recounts, AliProgress *progress, GError **error)
{
  ali_progress_set_part (progress, progress->start + progress->share,
                         progress->start + progress->share / WRITING_SHARE);
  return ali_las_writer_finish (writer, recounts, progress, error);
}

static gboolean
add_records (const AliCloudFile *file, guint8 *records, guint32 count, gpointer writer, GError **error)
{
  return ali_las_writer_add (writer, records, count, error);
}

static gboolean
has_all (const AliBitset *rows, const AliCloudFile *file)
{
  for (guint32 row = file->first_row; rows->count < rows->size && row < file->first_row + file->n_rows; row++)
    if (!ali_bitset_has (rows, row))
      return FALSE;
  return TRUE;
}

static gboolean
has_other_returns (const AliCloud *cloud, const AliCloudFile *file)
{
  guint column;

  return ali_cloud_find_column (cloud, "return_number", &column) &&
         ali_cloud_patch_touches (ali_cloud_get_overlay (cloud, column), file->first_row,
                                  file->first_row + file->n_rows);
}

gboolean
ali_las_stage_file (const AliCloudContent *content, const AliCloudFile *file, AliLasFrame *frame,
                    gboolean is_compressed, const AliStaging *staging, GError **error)
{
  g_autofree char *path = ali_staging_get_new_path (staging, NULL);
  g_autoptr (AliLasWriter) writer = ali_las_writer_new (frame, path, is_compressed, error);

  ali_las_begin_writing (content->progress);
  return writer != NULL &&
         ali_cloud_pour (content, file, file->first_row, file->first_row + file->n_rows, add_records, writer, error) &&
         ali_las_end_writing (writer, !has_all (content->rows, file) || has_other_returns (content->cloud, file),
                              content->progress, error);
}

AliLasFrame *
ali_las_source_read_frame (AliLasSource *source, GError **error)
{
  return ali_las_frame_read (ali_las_source_get_header (source), ali_las_source_get_fd (source), error);
}

typedef struct
{
  const AliCloudContent *content;
  const AliCloudFile *file;
} Saving;

static gboolean
stage (AliStaging *staging, gpointer data, GError **error)
{
  const Saving *saving = data;
  AliLasSource *source = ALI_LAS_SOURCE (saving->file->source);
  AliLasFrame *frame = ali_las_source_read_frame (source, error);

  return frame != NULL && ali_las_stage_file (saving->content, saving->file, frame,
                                              ali_las_source_get_header (source)->compressed, staging, error);
}

gboolean
ali_las_save (const AliCloudFile *file, const AliCloudContent *content, GError **error)
{
  AliLasSource *source = ALI_LAS_SOURCE (file->source);
  guint32 end = file->first_row + file->n_rows;
  /* An index beside the file names points by their positions. */
  gboolean shifts = ali_bitset_next (content->toggled, file->first_row) < end;
  g_autofree char *stamp = NULL;

  if (!ali_cloud_check_points (file, error) ||
      !ali_replace_dataset (file->path, ali_las_source_get_stamp (source), stage, &(Saving){ content, file },
                            shifts ? ali_format_get (ALI_FORMAT_LAS)->sidecars : NULL, error))
    return FALSE;
  stamp = ali_stamp_dataset (file->path);
  ali_las_source_set_stamp (source, stamp);
  return TRUE;
}
