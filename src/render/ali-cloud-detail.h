/* Chooses how many points of each leaf of a cloud a view needs, and keeps them on the GPU, within a fixed amount of
 * memory however large the cloud is. */

#pragma once

#include "render/ali-cloud-load.h"

typedef struct _AliCloudDetail AliCloudDetail;

/* The points to draw of one leaf. */
typedef struct
{
  const AliCloudSlots *slots;
  guint32 count;
  AliProjection projection; /* of their offsets */
  double spacing;           /* between them, in pixels at the distance 1 */
  gboolean is_stale;        /* their values are for an earlier style */
} AliCloudPart;

/* If @is_frugal, it draws fewer points. */
AliCloudDetail *ali_cloud_detail_new (AliCloudLayer *layer, gboolean is_frugal);
void ali_cloud_detail_free (AliCloudDetail *self);

void ali_cloud_detail_follow (AliCloudDetail *self, const AliChange *change);

/* Loads what @camera needs, coarsely first, and returns whether all was done by @deadline. */
gboolean ali_cloud_detail_prepare (AliCloudDetail *self, const AliCamera *camera, gboolean is_moving, gint64 deadline);

/* Goes up whenever the parts would be others. */
guint64 ali_cloud_detail_get_revision (const AliCloudDetail *self);

/* The AliCloudPart of each leaf in the view that was prepared last. */
GArray *ali_cloud_detail_list_parts (const AliCloudDetail *self);

/* NULL while nothing is in view. */
const AliCloudPool *ali_cloud_detail_get_pool (const AliCloudDetail *self);

AliCloudValues ali_cloud_detail_get_values (const AliCloudDetail *self);

/* The layer's Z from which the offsets of all the points count. */
double ali_cloud_detail_get_datum (const AliCloudDetail *self);
