/* Bits for one field in some rows of a cloud, to be laid over its stored records. It takes a bit for each row of the
 * pages of 4096 that it touches, and the field's own size for each value. While nothing changes it, any thread may read
 * it. */

#pragma once

#include <glib.h>

typedef struct _AliCloudPatch AliCloudPatch;

/* @size is the most bytes that a value has. */
AliCloudPatch *ali_cloud_patch_new (guint column, guint size);
void ali_cloud_patch_free (AliCloudPatch *self);

guint ali_cloud_patch_get_column (const AliCloudPatch *self);

/* Rows have to come in ascending order. @bits is NULL for a row that goes back to what is stored. */
void ali_cloud_patch_append (AliCloudPatch *self, guint32 row, const guint64 *bits);

/* How many rows it names, and the range that they lie in. */
guint32 ali_cloud_patch_get_count (const AliCloudPatch *self);
void ali_cloud_patch_get_range (const AliCloudPatch *self, guint32 *first, guint32 *end);

/* Calls @func for each of its rows from @first to before @end, in ascending order. */
typedef void (*AliCloudPatchFunc) (guint32 row, const guint64 *bits, gpointer data);
void ali_cloud_patch_foreach (const AliCloudPatch *self, guint32 first, guint32 end, AliCloudPatchFunc func,
                              gpointer data);

/* Whether it has any row from @first to before @end. */
gboolean ali_cloud_patch_touches (const AliCloudPatch *self, guint32 first, guint32 end);

/* Gives @overlay, which names only rows with bits, what @self has, and @self what @overlay had in those rows. So doing
 * it again undoes it. */
void ali_cloud_patch_swap (AliCloudPatch *self, AliCloudPatch *overlay);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCloudPatch, ali_cloud_patch_free)
