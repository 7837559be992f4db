/* The points of a cloud that are on the GPU, in textures of a fixed size with a texel for each slot. */

#pragma once

#include "render/ali-gl.h"

constexpr guint32 ALI_CLOUD_PAGE_SLOTS = 32;

/* As shaders/cloud.comp reads it. */
typedef struct
{
  float offset[3];
  guint32 row; /* with the top bit set if it is selected */
} AliCloudTexel;

/* The slots of one leaf's points. Start with zeros. */
typedef struct
{
  guint32 count;
  guint32 *pages;
} AliCloudSlots;

typedef struct _AliCloudPool AliCloudPool;

AliCloudPool *ali_cloud_pool_new (guint32 capacity);
void ali_cloud_pool_free (AliCloudPool *self);

guint32 ali_cloud_pool_get_capacity (const AliCloudPool *self);
guint32 ali_cloud_pool_count_free (const AliCloudPool *self);

/* Keeps the first slots. It gives fewer than @count if the pool is full. */
void ali_cloud_pool_resize (AliCloudPool *self, AliCloudSlots *slots, guint32 count);

/* Either may be NULL. */
void ali_cloud_pool_upload (AliCloudPool *self, const AliCloudSlots *slots, const AliCloudTexel *texels,
                            const float *values);

GLuint ali_cloud_pool_get_points (const AliCloudPool *self);
GLuint ali_cloud_pool_get_values (const AliCloudPool *self);

/* How many of the points from the @done-th to before the @end-th follow each other in one line of the textures, from
 * the slot *@first on. @done is the sum of the answers so far. */
guint32 ali_cloud_slots_get_run (const AliCloudSlots *self, guint32 done, guint32 end, guint32 *first);

static inline guint32
ali_cloud_round_to_pages (guint32 count)
{
  return (count + ALI_CLOUD_PAGE_SLOTS - 1) / ALI_CLOUD_PAGE_SLOTS * ALI_CLOUD_PAGE_SLOTS;
}
