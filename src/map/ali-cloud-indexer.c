/* Makes the index of a cloud, or of a sample of it, on several cores. */

#include "map/ali-cloud-index-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "base/ali-parallel.h"
#include "map/ali-cache.h"

/* Each takes 15 MB. */
constexpr guint MAX_WORKERS = 12;
constexpr gint64 PREVIEW_US = 1000000;
constexpr gsize READ_BYTES = 256 << 10;

/* A packed file is sampled in runs of rows. Those lie close together, so few of them are kept. */
constexpr guint N_SAMPLED = 100000;
constexpr guint32 KEPT_OF_AN_ENTRANCE = 32;
constexpr guint32 MOST_UNPACKED_FOR_A_SAMPLE = 640000;
constexpr gint64 SAMPLING_US = 80000;
constexpr gint64 PATIENCE = 10; /* times as long, while a slow disk has given too few points for a picture */
constexpr gint64 UNPACKING_US = 2000000;

typedef struct
{
  AliCloudSorter *sorter;
  guint8 *records;
} Worker;

typedef struct Job Job;

struct Job
{
  AliCloudIndex *index;
  AliProgress *progress;
  gboolean (*fill) (Job *job, Worker *worker, const AliCloudSegment *segment, GError **error);
  const AliCloudPreviews *previews;
  guint32 capacity;
  GArray **leaves; /* of each segment */
  gint64 time_for_a_segment;

  GMutex lock;
  guint32 n_taken, n_done, n_points;
  gboolean *is_done; /* of each segment */
  gint64 previewed_at;
  GError *error;
};

static gboolean
fail_to_write (GError **error)
{
  return ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("Its index could not be written to the cache folder. %s."),
                   g_strerror (errno));
}

/* Adds every @stride-th row of the run. */
static gboolean
add_run (Job *job, Worker *worker, AliCloudRun run, guint32 stride, GError **error)
{
  AliCloud *cloud = job->index->cloud;
  const AliCloudFile *file = ali_cloud_find_file (cloud, run.first);

  for (guint32 done = 0, n; done < run.count; done += n)
    {
      guint32 row = run.first + done, skipped = (stride - done % stride) % stride;

      n = MIN (run.count - done, READ_BYTES / file->record_size);
      if (g_cancellable_set_error_if_cancelled (job->progress->cancellable, error) ||
          !ali_cloud_read_records (cloud, row, n, worker->records, error))
        return FALSE;
      if (file->is_packed && !job->index->is_sample &&
          !ali_file_write_at (job->index->fd, ALI_CLOUD_INDEX_RECORDS_AT + ali_cloud_locate_unpacked (cloud, row),
                              worker->records, (gsize) n * file->record_size))
        return fail_to_write (error);
      if (skipped < n)
        ali_cloud_sorter_add (worker->sorter, worker->records + (gsize) skipped * file->record_size, row + skipped,
                              n - skipped, stride);
    }
  return TRUE;
}

static gboolean
fill_with_all (Job *job, Worker *worker, const AliCloudSegment *segment, GError **error)
{
  return add_run (job, worker, (AliCloudRun){ segment->first_row, segment->n_rows }, 1, error);
}

static gboolean
fill_from_entrances (Job *job, Worker *worker, const AliCloudSegment *segment, GError **error)
{
  const AliCloudFile *file = ali_cloud_find_file (job->index->cloud, segment->first_row);
  double share = (double) segment->n_rows / ali_cloud_get_n_rows (job->index->cloud);
  gint64 left = (gint64) ceil (share * MOST_UNPACKED_FOR_A_SAMPLE);
  gint64 deadline = g_get_monotonic_time () + job->time_for_a_segment;

  for (guint i = 0; i < file->n_entrances && left > 0 && (i == 0 || g_get_monotonic_time () < deadline); i++)
    {
      AliCloudRun run = { file->first_row + file->entrances[i].first, file->entrances[i].count };

      if (run.first - segment->first_row >= segment->n_rows)
        continue;
      run.count = MIN (run.count, segment->first_row + segment->n_rows - run.first);
      /* A long run is a node of an octree, which is an even sample already. */
      if (!add_run (job, worker, run, run.count > ALI_CLOUD_LEAF_POINTS ? 2 : run.count / KEPT_OF_AN_ENTRANCE + 1,
                    error))
        return FALSE;
      left -= run.count;
    }
  return TRUE;
}

/* Steps by the golden ratio spread the rows evenly, however soon a slow disk ends it. The jitter keeps them out of step
 * with the sweeps of a scanner. */
static gboolean
fill_with_sample (Job *job, Worker *worker, const AliCloudSegment *segment, GError **error)
{
  double share = (double) segment->n_rows / ali_cloud_get_n_rows (job->index->cloud);
  guint32 count = (guint32) ceil (share * N_SAMPLED);
  gint64 begun = g_get_monotonic_time ();

  if (ali_cloud_find_file (job->index->cloud, segment->first_row)->is_packed)
    return fill_from_entrances (job, worker, segment, error);
  for (guint32 i = 0, turn = 0; i < count; i++, turn += 0x9e3779b9)
    {
      guint32 jitter = (guint32) ((guint64) turn * turn * 0x9e3779b97f4a7c15U >> 32) / count;

      if (!add_run (job, worker,
                    (AliCloudRun){ segment->first_row + ((guint64) (turn + 2 * jitter) * segment->n_rows >> 32), 1 }, 1,
                    error))
        return FALSE;
      if (i % 16 == 0 && g_get_monotonic_time () - begun > job->time_for_a_segment * (i < count / 5 ? PATIENCE : 1))
        break;
    }
  return TRUE;
}

static gboolean
make_segment (Job *job, Worker *worker, guint32 number, GError **error)
{
  AliCloudIndex *index = job->index;
  AliCloudSegment *segment = &index->segments[number];
  GArray *leaves = job->leaves[number];
  const AliCloudPoint *points;
  guint32 count, first;

  if (!job->fill (job, worker, segment, error))
    return FALSE;
  points = ali_cloud_sorter_finish (worker->sorter, segment, leaves, &count);
  first = index->is_sample ? (guint32) g_atomic_int_add ((gint *) &job->n_points, count) : segment->first_row;
  for (guint i = 0; i < leaves->len; i++)
    {
      g_array_index (leaves, AliCloudLeaf, i).first += first;
      g_array_index (leaves, AliCloudLeaf, i).segment = number;
    }
  return ali_file_write_at (index->fd, index->points_at + first * sizeof *points, points, count * sizeof *points) ||
         fail_to_write (error);
}

/* Returns the leaves of the first @n_segments, and tells those where theirs are. */
static GArray *
join_leaves (const Job *job, AliCloudSegment *segments, guint32 n_segments)
{
  GArray *all = g_array_new (TRUE, FALSE, sizeof (AliCloudLeaf));

  for (guint32 i = 0; i < n_segments; i++)
    {
      segments[i].first_leaf = all->len;
      segments[i].n_leaves = job->leaves[i]->len;
      g_array_append_vals (all, job->leaves[i]->data, job->leaves[i]->len);
    }
  return all;
}

static void
take_leaves (AliCloudIndex *index, GArray *leaves)
{
  index->n_leaves = leaves->len;
  index->leaves = (AliCloudLeaf *) g_array_free (leaves, FALSE);
}

/* Of the first @n_whole segments, and the sample for the rest. */
static AliCloudIndex *
make_preview (const Job *job, guint32 n_whole)
{
  AliCloudIndex *preview = ali_cloud_index_new (job->index->cloud), *sample = job->previews->sample;
  GArray *leaves;

  preview->is_sample = TRUE;
  preview->fd = fcntl (job->index->fd, F_DUPFD_CLOEXEC, 0);
  preview->points_at = job->index->points_at;
  preview->rest = ali_cloud_index_ref (sample);
  preview->n_whole_segments = n_whole;
  preview->n_whole_rows = job->index->segments[n_whole].first_row;
  preview->n_segments = n_whole + sample->n_segments;
  preview->segments = g_new (AliCloudSegment, preview->n_segments);
  memcpy (preview->segments, job->index->segments, n_whole * sizeof (AliCloudSegment));
  memcpy (preview->segments + n_whole, sample->segments, sample->n_segments * sizeof (AliCloudSegment));
  leaves = join_leaves (job, preview->segments, n_whole);
  for (guint32 i = n_whole; i < preview->n_segments; i++)
    preview->segments[i].first_leaf += leaves->len;
  for (guint32 i = 0; i < sample->n_leaves; i++)
    {
      g_array_append_val (leaves, sample->leaves[i]);
      g_array_index (leaves, AliCloudLeaf, leaves->len - 1).segment += n_whole;
    }
  take_leaves (preview, leaves);
  ali_cloud_index_sum_up (preview);
  return preview;
}

static void
send_preview_if_due (Job *job)
{
  guint32 n_whole = 0;

  if (job->previews == NULL || g_get_monotonic_time () - job->previewed_at < PREVIEW_US)
    return;
  while (n_whole < job->index->n_segments && job->is_done[n_whole])
    n_whole++;
  if (n_whole < job->index->n_segments)
    job->previews->func (make_preview (job, n_whole), job->previews->data);
  job->previewed_at = g_get_monotonic_time ();
}

static void
work (guint item, gpointer data)
{
  Job *job = data;
  g_autoptr (AliCloudSorter) sorter = ali_cloud_sorter_new (job->index->cloud, job->capacity);
  g_autofree guint8 *records = g_malloc (READ_BYTES);

  g_mutex_lock (&job->lock);
  while (job->error == NULL && job->n_taken < job->index->n_segments)
    {
      guint32 number = job->n_taken++;
      g_autoptr (GError) error = NULL;

      g_mutex_unlock (&job->lock);
      make_segment (job, &(Worker){ sorter, records }, number, &error);
      g_mutex_lock (&job->lock);
      if (error == NULL && !job->index->is_sample)
        ali_progress_update (job->progress, ++job->n_done, job->index->n_segments, &error);
      job->is_done[number] = error == NULL;
      send_preview_if_due (job);
      if (job->error == NULL)
        job->error = g_steal_pointer (&error);
    }
  g_mutex_unlock (&job->lock);
}

static void
cut_segments (AliCloudIndex *index, guint32 rows_in_a_segment)
{
  GArray *segments = g_array_new (TRUE, TRUE, sizeof (AliCloudSegment));

  for (guint i = 0; i < ali_cloud_count_files (index->cloud); i++)
    {
      const AliCloudFile *file = ali_cloud_get_file (index->cloud, i);

      for (guint32 done = 0; done < file->n_rows; done += rows_in_a_segment)
        g_array_append_vals (segments,
                             &(AliCloudSegment){ .first_row = file->first_row + done,
                                                 .n_rows = MIN (file->n_rows - done, rows_in_a_segment) },
                             1);
    }
  index->n_segments = segments->len;
  index->segments = (AliCloudSegment *) g_array_free (segments, FALSE);
}

static guint
count_workers (const AliCloudIndex *index)
{
  return MIN (MIN (g_get_num_processors (), MAX_WORKERS), index->n_segments);
}

static gboolean
run (Job *job, GError **error)
{
  AliCloudIndex *index = job->index;
  g_autofree GArray **leaves = g_new (GArray *, index->n_segments + 1);
  g_autofree gboolean *is_done = g_new0 (gboolean, index->n_segments + 1);

  for (guint32 i = 0; i < index->n_segments; i++)
    leaves[i] = g_array_new (FALSE, FALSE, sizeof (AliCloudLeaf));
  job->leaves = leaves;
  job->is_done = is_done;
  job->previewed_at = g_get_monotonic_time ();
  job->capacity = MIN (ALI_CLOUD_SEGMENT_ROWS, ali_cloud_get_n_rows (index->cloud));
  g_mutex_init (&job->lock);
  ali_parallel_for (count_workers (index), work, job);
  g_mutex_clear (&job->lock);
  take_leaves (index, join_leaves (job, index->segments, index->n_segments));
  for (guint32 i = 0; i < index->n_segments; i++)
    g_array_unref (leaves[i]);
  job->leaves = NULL;
  job->is_done = NULL;
  if (job->error != NULL)
    {
      g_propagate_error (error, job->error);
      return FALSE;
    }
  ali_cloud_index_share_spacing (index);
  ali_cloud_index_sum_up (index);
  return TRUE;
}

AliCloudIndex *
ali_cloud_index_build (AliCloud *cloud, const AliCloudPreviews *previews, AliProgress *progress, GError **error)
{
  g_autoptr (AliCloudIndex) index = ali_cloud_index_new (cloud);

  index->points_at = ali_cloud_index_locate_points (cloud);
  index->fd = ali_cache_create (index->points_at + ali_cloud_get_n_rows (cloud) * sizeof (AliCloudPoint), error);
  if (index->fd < 0)
    return NULL;
  cut_segments (index, ALI_CLOUD_SEGMENT_ROWS);
  if (!run (&(Job){ index, progress, fill_with_all, previews }, error) || !ali_cloud_index_store (index, error))
    return NULL;
  return g_steal_pointer (&index);
}

AliCloudIndex *
ali_cloud_index_sample (AliCloud *cloud, AliProgress *progress, GError **error)
{
  g_autoptr (AliCloudIndex) index = ali_cloud_index_new (cloud);
  guint32 n_parts = 2 * MIN (g_get_num_processors (), MAX_WORKERS);
  Job job = { index, progress, fill_with_sample };

  index->is_sample = TRUE;
  index->fd = ali_cache_create (0, error);
  if (index->fd < 0)
    return NULL;
  cut_segments (index, ali_cloud_get_n_rows (cloud) / n_parts + 1);
  job.time_for_a_segment =
      (ali_cloud_index_locate_points (cloud) > ALI_CLOUD_INDEX_RECORDS_AT ? UNPACKING_US : SAMPLING_US) *
      count_workers (index) / MAX (index->n_segments, 1);
  return run (&job, error) ? g_steal_pointer (&index) : NULL;
}
