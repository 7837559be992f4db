/* Finds a cloud's points by place, coarsely or in full. The rows are cut into segments, and the points of each segment
 * are sorted into leaves of neighbours. A leaf is ordered so that any start of it has the highest point of each
 * cube of some size. The leaves lie in a file, which for a large cloud is kept in the user's cache folder.
 * Immutable, reference counted, and usable from any thread. */

#pragma once

#include "map/ali-cloud.h"

constexpr guint32 ALI_CLOUD_LEAF_POINTS = 8192;

/* A multiple of the 50,000 points in the usual chunk of a LAZ file, so that no chunk is unpacked twice. */
constexpr guint32 ALI_CLOUD_SEGMENT_ROWS = 250000;

typedef struct
{
  gint32 steps[ALI_CLOUD_N_AXES]; /* times its segment's scale, plus the offset */
  guint32 row;
  guint32 color; /* 0xRRGGBB */
} AliCloudPoint;

typedef struct
{
  AliBox box;
  double z0, z1;
} AliCloudBounds;

typedef struct
{
  AliCloudBounds bounds;
  double spacing;         /* between neighbouring points as seen from above, those of other leaves included */
  double surface_spacing; /* the same along the surfaces that they lie on, be those ground, walls or leaves */
  guint32 first;          /* the position of its first point in the index */
  guint32 count, segment, unused;
} AliCloudLeaf;

typedef struct
{
  AliCloudBounds bounds;
  double scale[ALI_CLOUD_N_AXES], offset[ALI_CLOUD_N_AXES];
  guint32 first_row, n_rows, first_leaf, n_leaves;
  guint32 brightest;   /* the greatest stored red, green or blue */
  gboolean is_black;   /* its points' colours have to be ignored: they were taken for 8-bit ones, and are not */
  gboolean is_rounded; /* the steps are not the stored coordinates */
  guint32 unused;
} AliCloudSegment;

typedef struct _AliCloudIndex AliCloudIndex;

struct _AliCloudIndex
{
  AliCloud *cloud;
  AliCloudBounds bounds;
  guint32 n_segments, n_leaves;
  AliCloudSegment *segments;
  AliCloudLeaf *leaves;
  gboolean is_sample; /* it has only some of the points */

  int fd;
  guint64 points_at;

  /* Of an index that is half made: the rows and segments from these on are those of a sample. */
  AliCloudIndex *rest;
  guint32 n_whole_rows, n_whole_segments;
};

/* While an index is made, @func gets one that is half made about every second, on a worker. It takes that over. */
typedef struct
{
  AliCloudIndex *sample;
  void (*func) (AliCloudIndex *half_made, gpointer data);
  gpointer data;
} AliCloudPreviews;

/* These three run on a worker. The first gives NULL unless the cache has the index of exactly these files. @previews
 * may be NULL. */
AliCloudIndex *ali_cloud_index_load (AliCloud *cloud);
AliCloudIndex *ali_cloud_index_build (AliCloud *cloud, const AliCloudPreviews *previews, AliProgress *progress,
                                      GError **error);

/* Of points from all over the cloud, as many as can be read in a moment. */
AliCloudIndex *ali_cloud_index_sample (AliCloud *cloud, AliProgress *progress, GError **error);

AliCloudIndex *ali_cloud_index_ref (AliCloudIndex *self);
void ali_cloud_index_unref (AliCloudIndex *self);

/* Whether only a sample stands for the points there. */
static inline gboolean
ali_cloud_index_samples (const AliCloudIndex *self, const AliCloudLeaf *leaf)
{
  return self->is_sample && leaf->segment >= self->n_whole_segments;
}

/* Reads up to the first @count points of @leaf, and returns how many it has read. @points has room for a whole leaf. */
guint32 ali_cloud_index_read_leaf (const AliCloudIndex *self, const AliCloudLeaf *leaf, guint32 count,
                                   AliCloudPoint *points);

/* Points near each other, deleted and hidden ones too, with their exact coordinates in the layer's CRS. */
typedef struct
{
  guint count;
  const guint32 *rows;
  const AliPoint *positions;
  const double *heights;
} AliCloudVisit;

/* Whether any point within @bounds could matter. */
typedef gboolean (*AliCloudBoundsFunc) (const AliCloudBounds *bounds, gpointer data);

/* Returns FALSE to stop. */
typedef gboolean (*AliCloudVisitFunc) (const AliCloudVisit *visit, gpointer data);

/* Calls @func, on this thread, with all the points in @box, a leaf at a time. @is_wanted may be NULL. Returns FALSE if
 * it was stopped, or the index could not be read. */
gboolean ali_cloud_index_visit (const AliCloudIndex *self, AliBox box, AliCloudBoundsFunc is_wanted,
                                AliCloudVisitFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCloudIndex, ali_cloud_index_unref)
