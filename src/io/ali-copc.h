/* The octree of a Cloud Optimized Point Cloud, after the COPC 1.0 specification. Such a file is a LAZ file too, with a
 * chunk for each node. */

#pragma once

#include "io/ali-las-header.h"
#include "map/ali-source.h"

gboolean ali_copc_is_claimed (const AliLasHeader *header);

/* The AliCloudRun of each node that has points, the coarsest first. NULL if the hierarchy is damaged. */
GArray *ali_copc_list_nodes (const AliLasHeader *header, int fd);
