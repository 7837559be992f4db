/* A point cloud. A large one is drawable as soon as a sample of it has been read, and ready once it has its index. */

#pragma once

#include "map/ali-cloud-index.h"
#include "map/ali-cloud-unsaved.h"
#include "map/ali-feature-layer.h"

#define ALI_TYPE_CLOUD_LAYER (ali_cloud_layer_get_type ())
G_DECLARE_FINAL_TYPE (AliCloudLayer, ali_cloud_layer, ALI, CLOUD_LAYER, AliFeatureLayer)

/* When eye-dome lighting darkens what lies behind its neighbours. */
typedef enum
{
  ALI_SHADING_IN_3D,
  ALI_SHADING_ALWAYS,
  ALI_SHADING_NEVER,
} AliShading;

constexpr double ALI_CLOUD_MAX_SIZE_FACTOR = 4;

typedef struct
{
  double size; /* of the points, where 1 just closes the gaps between them */
  AliShading shading;
} AliCloudLook;

/* @sources are AliCloudSources, one for each file. @metres_per_z is 0 if they do not say. Any thread. */
AliLayer *ali_cloud_layer_new (const AliLayerInfo *info, GPtrArray *sources, double metres_per_z);

/* NULL while the layer is opening. The cloud's columns are those of the layer's table, in the same order. The index is
 * whole once the layer is ready. A worker takes references to them on the main thread. */
AliCloud *ali_cloud_layer_get_cloud (AliCloudLayer *self);
AliCloudIndex *ali_cloud_layer_get_index (AliCloudLayer *self);

/* In the layer's CRS. Any thread. */
AliPoint ali_cloud_layer_get_position (AliCloudLayer *self, guint32 row);
double ali_cloud_layer_get_height (AliCloudLayer *self, guint32 row);

AliCloudLook ali_cloud_layer_get_look (AliCloudLayer *self);
void ali_cloud_layer_set_look (AliCloudLayer *self, AliCloudLook look);

/* The style that shows the points' own colours. Returns FALSE if they have none. */
gboolean ali_cloud_layer_request_own_colors (AliCloudLayer *self, AliStyleRequest *request);

/* Both undo themselves when called again, and only a ready layer takes them. The first lays @patch over the records,
 * and leaves in it what was there. The second deletes those of @rows that are present, and brings back the others. */
void ali_cloud_layer_swap_patch (AliCloudLayer *self, AliCloudPatch *patch);
void ali_cloud_layer_toggle_rows (AliCloudLayer *self, const AliBitset *rows);

/* Whether any cell differs from the stored one, or any point is deleted. */
gboolean ali_cloud_layer_is_edited (AliCloudLayer *self);

/* NULL until the layer is ready. */
AliCloudUnsaved *ali_cloud_layer_get_unsaved (AliCloudLayer *self);

/* Says that the first @n_files are now as the layer is. */
void ali_cloud_layer_note_save (AliCloudLayer *self, guint n_files);
