/* Makes the leaves of one segment of a cloud's index. A sorter serves one thread at a time. */

#pragma once

#include "map/ali-cloud-index.h"

typedef struct _AliCloudSorter AliCloudSorter;

/* For segments of up to @capacity points. */
AliCloudSorter *ali_cloud_sorter_new (AliCloud *cloud, guint32 capacity);
void ali_cloud_sorter_free (AliCloudSorter *self);

/* Adds every @stride-th of the @count records of the rows from @first on. A segment keeps to one file. */
void ali_cloud_sorter_add (AliCloudSorter *self, const guint8 *records, guint32 first, guint32 count, guint32 stride);

/* Sorts what has been added and starts afresh. Fills in what @segment says of its points, and appends its AliCloudLeaf
 * to @leaves, with positions counted from 0. Returns the points, which last until the next call. */
const AliCloudPoint *ali_cloud_sorter_finish (AliCloudSorter *self, AliCloudSegment *segment, GArray *leaves,
                                              guint32 *n_points);

/* Corrects each leaf's spacing for the points that other segments have in the same place. */
void ali_cloud_index_share_spacing (AliCloudIndex *index);

static inline AliCloudBounds
ali_cloud_bounds_union (AliCloudBounds a, AliCloudBounds b)
{
  return (AliCloudBounds) { ali_box_union (a.box, b.box), MIN (a.z0, b.z0), MAX (a.z1, b.z1) };
}

#define ALI_CLOUD_BOUNDS_EMPTY ((AliCloudBounds) { ALI_BOX_EMPTY, INFINITY, -INFINITY })

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCloudSorter, ali_cloud_sorter_free)
