/* What reading an index and making one share. */

#pragma once

#include "map/ali-cloud-sort.h"

/* The file has a head, then the unpacked records of the packed files, the points, the segments and the leaves. */
constexpr guint64 ALI_CLOUD_INDEX_RECORDS_AT = 4096;

/* With neither segments nor a file yet. */
AliCloudIndex *ali_cloud_index_new (AliCloud *cloud);

/* Works out what depends on all of its segments. */
void ali_cloud_index_sum_up (AliCloudIndex *self);

guint64 ali_cloud_index_locate_points (const AliCloud *cloud);

/* Completes the file of a whole index, has the cloud read from it, and offers it to the cache. */
gboolean ali_cloud_index_store (AliCloudIndex *self, GError **error);
