#include "io/ali-cloud-export.h"

#include <glib/gi18n.h>

#include "io/ali-cloud-save.h"
#include "io/ali-copc.h"
#include "io/ali-export.h"
#include "io/ali-las-crs.h"
#include "io/ali-las-recoder.h"

/* The AliCloudFiles that have some of the rows or, if none has, the first. */
static GPtrArray *
list_files (const AliCloudContent *content)
{
  GPtrArray *files = g_ptr_array_new ();

  for (guint32 row = ali_bitset_next (content->rows, 0); row < content->rows->size;)
    {
      const AliCloudFile *file = ali_cloud_find_file (content->cloud, row);

      g_ptr_array_add (files, (gpointer) file);
      row = ali_bitset_next (content->rows, file->first_row + file->n_rows);
    }
  if (files->len == 0)
    g_ptr_array_add (files, (gpointer) ali_cloud_get_file (content->cloud, 0));
  return files;
}

/* NULL unless it is a LAS or LAZ file. */
static const AliLasHeader *
get_header (const AliCloudFile *file)
{
  return ALI_IS_LAS_SOURCE (file->source) ? ali_las_source_get_header (ALI_LAS_SOURCE (file->source)) : NULL;
}

static AliLasFate
get_fate (const AliCloudFile *file)
{
  return get_header (file) != NULL ? ali_las_source_get_fate (ALI_LAS_SOURCE (file->source)) : ALI_LAS_INTACT;
}

static gboolean
is_same_field (const AliCloudField *a, const AliCloudField *b)
{
  return a->name == b->name && a->storage == b->storage && a->at == b->at && a->size == b->size &&
         a->scale == b->scale && a->offset == b->offset && a->has_no_data == b->has_no_data && a->no_data == b->no_data;
}

/* Whether the records of all can go under the header of the first, once their coordinates are in its steps. */
static gboolean
are_alike (const GPtrArray *files)
{
  const AliCloudFile *first = files->pdata[0];

  if (get_fate (first) == ALI_LAS_RESIZED)
    return FALSE;
  for (guint i = 0; i < files->len; i++)
    {
      const AliCloudFile *file = files->pdata[i];

      if (get_header (file) == NULL || get_header (file)->format.number != get_header (first)->format.number ||
          file->record_size != first->record_size || file->n_fields != first->n_fields)
        return FALSE;
      for (guint j = ALI_CLOUD_N_AXES; j < file->n_fields; j++)
        if (!is_same_field (&file->fields[j], &first->fields[j]))
          return FALSE;
    }
  return TRUE;
}

gboolean
ali_cloud_export_check (const AliCloudContent *content, GError **error)
{
  g_autoptr (GPtrArray) files = list_files (content);

  for (guint i = 0; i < files->len; i++)
    {
      const AliCloudFile *file = files->pdata[i];
      g_autofree char *name = g_filename_display_basename (file->path);

      if (!ali_cloud_check_points (file, error))
        {
          g_prefix_error (error, "%s: ", name);
          return FALSE;
        }
    }
  return TRUE;
}

void
ali_cloud_export_foresee (const AliCloudContent *content, GPtrArray *losses, GPtrArray *changes)
{
  g_autoptr (GPtrArray) files = list_files (content);
  gboolean has_waveforms = FALSE, has_copc = FALSE, has_other_clock = FALSE, has_overwritten = FALSE;

  for (guint i = 0; i < files->len && get_header (files->pdata[i]) != NULL; i++)
    {
      const AliLasHeader *header = get_header (files->pdata[i]);

      has_waveforms |= header->format.wave_at > 0;
      has_copc |= ali_copc_is_claimed (header);
      has_other_clock |=
          (header->global_encoding ^ get_header (files->pdata[0])->global_encoding) & ALI_LAS_HAS_ADJUSTED_TIME;
      has_overwritten |= get_fate (files->pdata[i]) == ALI_LAS_WRITTEN;
    }
  if (has_overwritten)
    ali_export_plan_tell (
        losses, _ ("Another program has written over the file, so its points may not be those that were edited."));
  if (get_fate (files->pdata[0]) == ALI_LAS_RESIZED)
    ali_export_plan_tell (
        losses, _ ("Another program has written over the file, so only its points, their edits and the CRS are kept."));
  if (has_waveforms && files->len > 1)
    ali_export_plan_tell (losses, _ ("The points of several tiles cannot keep their waveforms in one file."));
  if (has_other_clock)
    ali_export_plan_tell (losses, _ ("The tiles count GPS time in two ways, and one file can name only one."));
  if (has_copc)
    ali_export_plan_tell (changes, _ ("The new file is not a COPC."));
  if (!are_alike (files))
    ali_export_plan_tell (changes,
                          _ ("It becomes LAS 1.4, with extra bytes for the fields that LAS has no place for."));
  else if (files->len > 1)
    ali_export_plan_tell (changes, _ ("The tiles become one file, with the header records of the first."));
}

static gboolean
states_crs (AliLasSource *source, const AliCrs *crs)
{
  AliLasCrs stated = { 0 };
  g_autoptr (AliCrs) own = NULL;

  ali_las_read_crs (ali_las_source_get_header (source), ali_las_source_get_fd (source), &stated);
  own = stated.crs;
  return ali_crs_equal (own, crs);
}

/* That of a LAS or LAZ file, which is made to say @crs. */
static AliLasFrame *
read_frame (const AliCloudFile *file, const AliCrs *crs, GError **error)
{
  AliLasFrame *frame = ali_las_source_read_frame (ALI_LAS_SOURCE (file->source), error);

  if (frame != NULL && crs != NULL && !states_crs (ALI_LAS_SOURCE (file->source), crs))
    ali_las_frame_set_crs (frame, crs);
  return frame;
}

static gboolean
pour_all (const AliCloudContent *content, const GPtrArray *files, AliRecordsFunc func, gpointer data, GError **error)
{
  for (guint i = 0; i < files->len; i++)
    if (!ali_cloud_pour (content, files->pdata[i], 0, content->rows->size, func, data, error))
      return FALSE;
  return TRUE;
}

typedef struct
{
  AliLasRecoder *recoder;
  AliLasWriter *writer;
} Merging;

static gboolean
survey_records (const AliCloudFile *file, guint8 *records, guint32 count, gpointer recoder, GError **error)
{
  ali_las_recoder_survey (recoder, file, records, count);
  return TRUE;
}

static gboolean
add_records (const AliCloudFile *file, guint8 *records, guint32 count, gpointer data, GError **error)
{
  const Merging *merging = data;

  return ali_las_writer_add (merging->writer, ali_las_recoder_convert (merging->recoder, file, records, count), count,
                             error);
}

static gboolean
merge (const AliCloudContent *content, const GPtrArray *files, const AliCrs *crs, gboolean is_compressed,
       const AliStaging *staging, GError **error)
{
  g_autofree char *path = ali_staging_get_new_path (staging, NULL);
  gboolean keeps_layout = are_alike (files);
  g_autoptr (AliLasRecoder) recoder = ali_las_recoder_new (content->cloud, files, keeps_layout);
  g_autoptr (AliLasWriter) writer = NULL;
  AliLasFrame *frame;

  ali_progress_set_part (content->progress, 0, 0.2);
  if (!pour_all (content, files, survey_records, recoder, error))
    return FALSE;
  frame = keeps_layout ? read_frame (files->pdata[0], crs, error) : ali_las_recoder_new_frame (recoder, error);
  if (frame == NULL)
    return FALSE;
  if (!keeps_layout && crs != NULL)
    ali_las_frame_set_crs (frame, crs);
  ali_las_recoder_choose_steps (recoder, frame, content->progress->warnings);
  writer = ali_las_writer_new (frame, path, is_compressed, error);
  ali_progress_set_part (content->progress, 0.2, 1);
  ali_las_begin_writing (content->progress);
  return writer != NULL && pour_all (content, files, add_records, &(Merging){ recoder, writer }, error) &&
         ali_las_end_writing (writer, TRUE, content->progress, error);
}

static gboolean
stage (const AliCloudContent *content, const AliCrs *crs, gboolean is_compressed, const AliStaging *staging,
       GError **error)
{
  g_autoptr (GPtrArray) files = list_files (content);
  AliLasFrame *frame;

  if (files->len > 1 || !are_alike (files))
    return merge (content, files, crs, is_compressed, staging, error);
  frame = read_frame (files->pdata[0], crs, error);
  return frame != NULL && ali_las_stage_file (content, files->pdata[0], frame, is_compressed, staging, error);
}

gboolean
ali_cloud_export (const AliCloudContent *content, const AliCrs *crs, const AliFormat *format, const char *path,
                  gboolean replaces, GError **error)
{
  g_autoptr (AliStaging) staging =
      ali_export_check_folder (path, error) && ali_export_check_absent (path, replaces, error)
          ? ali_staging_new (path, error)
          : NULL;

  if (staging == NULL)
    return FALSE;
  return (stage (content, crs, format->id == ALI_FORMAT_LAZ, staging, error) &&
          ali_export_check_absent (path, replaces, error) &&
          ali_staging_commit (staging, g_file_test (path, G_FILE_TEST_EXISTS) ? format->sidecars : NULL, error)) ||
         ali_staging_blame_disk (staging, error);
}
