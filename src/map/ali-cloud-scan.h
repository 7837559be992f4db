/* Goes through all of a cloud's points in some region, deleted and hidden ones too. Any thread. */

#pragma once

#include "geo/ali-space.h"
#include "geo/ali-transform.h"
#include "map/ali-cloud-index.h"

/* Places have been through the scan's transform, and heights are as they are stored. */
typedef struct
{
  gboolean (*meets) (gpointer data, AliBox box, AliHeights heights); /* whether any point there may be in it */
  gboolean (*holds) (gpointer data, guint32 row, AliPoint place, double z);
  gpointer data;
} AliRegion;

/* Adds the points that @region holds to @rows. That, @transform and @progress may be NULL. */
gboolean ali_cloud_scan (const AliCloudIndex *index, AliTransform *transform, const AliRegion *region, AliBitset *rows,
                         AliProgress *progress, GError **error);

/* The same, into a new set. */
AliBitset *ali_cloud_find (const AliCloudIndex *index, AliTransform *transform, const AliRegion *region,
                           AliProgress *progress, GError **error);

/* Borrows @box. */
AliRegion ali_region_of_box (AliBox *box);
