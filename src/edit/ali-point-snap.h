#pragma once

#include "map/ali-cloud-layer.h"

/* Finds the point of a cloud that shows nearest to @pixel, within @reach, in a flat or a tilted view. Like the picture,
 * it goes through no more points than the pixels can tell apart. Lowers *@reach to the point's distance. */
gboolean ali_find_point_near (AliCloudLayer *layer, const AliCamera *camera, AliPoint pixel, double *reach,
                              guint32 *row);
