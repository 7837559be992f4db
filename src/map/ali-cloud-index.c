#include "map/ali-cloud-index-private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "map/ali-cache.h"

/* Raise it whenever the file's layout or order changes. */
#define VERSION "Alidade cloud index 2"

typedef struct
{
  guint32 n_segments, n_leaves;
  guint8 digest[20]; /* of the version, the cloud's files, the segments and the leaves */
} Head;

AliCloudIndex *
ali_cloud_index_new (AliCloud *cloud)
{
  AliCloudIndex *self = g_atomic_rc_box_new0 (AliCloudIndex);

  self->cloud = ali_cloud_ref (cloud);
  self->fd = -1;
  return self;
}

AliCloudIndex *
ali_cloud_index_ref (AliCloudIndex *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_index (gpointer data)
{
  AliCloudIndex *self = data;

  ali_cloud_unref (self->cloud);
  g_clear_pointer (&self->rest, ali_cloud_index_unref);
  g_free (self->segments);
  g_free (self->leaves);
  if (self->fd >= 0)
    close (self->fd);
}

void
ali_cloud_index_unref (AliCloudIndex *self)
{
  g_atomic_rc_box_release_full (self, clear_index);
}

/* LAS asks for 16-bit colours, but many surveys store 8-bit ones in the same fields. Only a whole file tells which. */
void
ali_cloud_index_sum_up (AliCloudIndex *self)
{
  self->bounds = ALI_CLOUD_BOUNDS_EMPTY;
  for (guint32 first = 0, end; first < self->n_segments; first = end)
    {
      const AliCloudFile *file = ali_cloud_find_file (self->cloud, self->segments[first].first_row);
      guint32 brightest = 0;

      for (end = first; end < self->n_segments && self->segments[end].first_row - file->first_row < file->n_rows; end++)
        brightest = MAX (brightest, self->segments[end].brightest);
      for (guint32 i = first; i < end; i++)
        {
          self->segments[i].is_black = brightest > G_MAXUINT8 && self->segments[i].brightest <= G_MAXUINT8;
          self->bounds = ali_cloud_bounds_union (self->bounds, self->segments[i].bounds);
        }
    }
}

guint64
ali_cloud_index_locate_points (const AliCloud *cloud)
{
  return ALI_CLOUD_INDEX_RECORDS_AT + ali_cloud_locate_unpacked (cloud, ali_cloud_get_n_rows (cloud));
}

static guint64
locate_segments (const AliCloudIndex *self)
{
  return self->points_at + (guint64) ali_cloud_get_n_rows (self->cloud) * sizeof (AliCloudPoint);
}

static guint64
locate_leaves (const AliCloudIndex *self)
{
  return locate_segments (self) + self->n_segments * sizeof (AliCloudSegment);
}

static char *
make_key (const AliCloud *cloud)
{
  GString *key = g_string_new (NULL);

  for (guint i = 0; i < ali_cloud_count_files (cloud); i++)
    g_string_append_printf (key, "%s\n", ali_cloud_get_file (cloud, i)->path);
  return g_string_free (key, FALSE);
}

static Head
make_head (const AliCloudIndex *self)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA1);
  Head head = { self->n_segments, self->n_leaves };

  g_checksum_update (checksum, (const guchar *) VERSION, -1);
  for (guint i = 0; i < ali_cloud_count_files (self->cloud); i++)
    {
      const AliCloudFile *file = ali_cloud_get_file (self->cloud, i);
      g_autofree char *text = g_strdup_printf ("%s %u %u\n", file->identity, file->n_rows, file->record_size);

      g_checksum_update (checksum, (const guchar *) text, -1);
    }
  g_checksum_update (checksum, (const guchar *) self->segments, (gssize) (self->n_segments * sizeof (AliCloudSegment)));
  g_checksum_update (checksum, (const guchar *) self->leaves, (gssize) (self->n_leaves * sizeof (AliCloudLeaf)));
  g_checksum_get_digest (checksum, head.digest, &(gsize){ sizeof head.digest });
  return head;
}

static void
share_records (const AliCloudIndex *self)
{
  if (self->points_at > ALI_CLOUD_INDEX_RECORDS_AT)
    ali_cloud_set_unpacked (self->cloud, fcntl (self->fd, F_DUPFD_CLOEXEC, 0), ALI_CLOUD_INDEX_RECORDS_AT);
}

gboolean
ali_cloud_index_store (AliCloudIndex *self, GError **error)
{
  g_autofree char *key = make_key (self->cloud);
  Head head = make_head (self);

  if (!ali_file_write_at (self->fd, locate_segments (self), self->segments,
                          self->n_segments * sizeof (AliCloudSegment)) ||
      !ali_file_write_at (self->fd, locate_leaves (self), self->leaves, self->n_leaves * sizeof (AliCloudLeaf)) ||
      !ali_file_write_at (self->fd, 0, &head, sizeof head))
    return ali_fail_to_write (error);
  share_records (self);
  ali_cache_keep (self->fd, key);
  return TRUE;
}

AliCloudIndex *
ali_cloud_index_load (AliCloud *cloud)
{
  g_autoptr (AliCloudIndex) self = ali_cloud_index_new (cloud);
  g_autofree char *key = make_key (cloud);
  struct stat status;
  Head head, expected;

  self->fd = ali_cache_open (key);
  self->points_at = ali_cloud_index_locate_points (cloud);
  if (self->fd < 0 || fstat (self->fd, &status) != 0 || !ali_file_read_at (self->fd, 0, &head, sizeof head))
    return NULL;
  self->n_segments = head.n_segments;
  self->n_leaves = head.n_leaves;
  if ((guint64) status.st_size != locate_leaves (self) + self->n_leaves * sizeof (AliCloudLeaf))
    return NULL;
  self->segments = g_new (AliCloudSegment, self->n_segments + 1);
  self->leaves = g_new (AliCloudLeaf, self->n_leaves + 1);
  if (!ali_file_read_at (self->fd, locate_segments (self), self->segments,
                         self->n_segments * sizeof (AliCloudSegment)) ||
      !ali_file_read_at (self->fd, locate_leaves (self), self->leaves, self->n_leaves * sizeof (AliCloudLeaf)))
    return NULL;
  expected = make_head (self);
  if (memcmp (&head, &expected, sizeof head) != 0)
    return NULL;
  ali_cloud_index_sum_up (self);
  share_records (self);
  return g_steal_pointer (&self);
}

guint32
ali_cloud_index_read_leaf (const AliCloudIndex *self, const AliCloudLeaf *leaf, guint32 count, AliCloudPoint *points)
{
  const AliCloudSegment *segment = &self->segments[leaf->segment];
  const AliCloudIndex *holder = self->rest != NULL && ali_cloud_index_samples (self, leaf) ? self->rest : self;
  guint32 n_kept = 0, wanted = count;
  gboolean is_sound;

  count = holder == self ? MIN (count, leaf->count) : leaf->count;
  is_sound = ali_file_read_at (holder->fd, holder->points_at + leaf->first * sizeof (AliCloudPoint), points,
                               count * sizeof (AliCloudPoint));
  for (guint32 i = 0; is_sound && i < count; i++)
    is_sound = points[i].row - segment->first_row < segment->n_rows;
  if (!is_sound || holder == self)
    return is_sound ? count : 0;
  for (guint32 i = 0; i < count && n_kept < wanted; i++)
    if (points[i].row >= self->n_whole_rows)
      points[n_kept++] = points[i];
  return n_kept;
}

typedef struct
{
  AliCloudPoint points[ALI_CLOUD_LEAF_POINTS];
  guint32 rows[ALI_CLOUD_LEAF_POINTS];
  AliPoint positions[ALI_CLOUD_LEAF_POINTS];
  double heights[ALI_CLOUD_LEAF_POINTS];
} Found;

static guint
find_in_leaf (const AliCloudIndex *self, const AliCloudLeaf *leaf, AliBox box, Found *found)
{
  const AliCloudSegment segment = self->segments[leaf->segment];
  const AliBox near = ali_box_grow (box, fmax (segment.scale[0], segment.scale[1]));
  AliScaling scalings[ALI_CLOUD_N_AXES];
  guint n = 0;

  for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
    scalings[axis] = ali_scaling_new (segment.scale[axis], segment.offset[axis]);
  for (const AliCloudPoint *point = found->points; point < found->points + leaf->count; point++)
    {
      double place[ALI_CLOUD_N_AXES];

      for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
        place[axis] = ali_scaling_apply (scalings[axis], point->steps[axis]);
      if (segment.is_rounded && ali_box_intersects (near, (AliBox){ place[0], place[1], place[0], place[1] }))
        ali_cloud_get_position (self->cloud, point->row, place);
      found->rows[n] = point->row;
      found->positions[n] = (AliPoint){ place[0], place[1] };
      found->heights[n] = place[2];
      n += place[0] >= box.x0 && place[0] <= box.x1 && place[1] >= box.y0 && place[1] <= box.y1;
    }
  return n;
}

gboolean
ali_cloud_index_visit (const AliCloudIndex *self, AliBox box, AliCloudBoundsFunc is_wanted, AliCloudVisitFunc func,
                       gpointer data)
{
  g_autofree Found *found = g_new (Found, 1);

  for (const AliCloudLeaf *leaf = self->leaves; leaf < self->leaves + self->n_leaves; leaf++)
    {
      AliCloudVisit visit = { 0, found->rows, found->positions, found->heights };

      if (!ali_box_intersects (leaf->bounds.box, box) || (is_wanted != NULL && !is_wanted (&leaf->bounds, data)))
        continue;
      if (ali_cloud_index_read_leaf (self, leaf, leaf->count, found->points) < leaf->count)
        return FALSE;
      visit.count = find_in_leaf (self, leaf, box, found);
      if (visit.count > 0 && !func (&visit, data))
        return FALSE;
    }
  return TRUE;
}
