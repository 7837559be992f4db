/* The points of a cloud. They stay in their files, as the records that those store, and a row is a point's position in
 * the files taken in order. Edits are laid over the records. Reference counted. While the main thread swaps no patch,
 * any thread may read it. */

#pragma once

#include "map/ali-cloud-patch.h"
#include "map/ali-source.h"

/* Rows leave the top bit of 32 free. */
constexpr guint32 ALI_CLOUD_MAX_ROWS = G_MAXINT32 - ALI_BATCH_SIZE;

/* The first three columns. */
enum
{
  ALI_CLOUD_X,
  ALI_CLOUD_Y,
  ALI_CLOUD_Z,
  ALI_CLOUD_N_AXES
};

typedef struct _AliCloud AliCloud;

/* @sources are AliCloudSources, one for each file. On a worker. */
AliCloud *ali_cloud_new (const GPtrArray *sources, AliProgress *progress, GError **error);
AliCloud *ali_cloud_ref (AliCloud *self);
void ali_cloud_unref (AliCloud *self);

guint32 ali_cloud_get_n_rows (const AliCloud *self);
guint ali_cloud_count_files (const AliCloud *self);
const AliCloudFile *ali_cloud_get_file (const AliCloud *self, guint index);
const AliCloudFile *ali_cloud_find_file (const AliCloud *self, guint32 row);

/* Every field that any of the files has, with the edits. It is NULL in the files that lack it. The columns keep the
 * cloud alive. */
AliTable *ali_cloud_new_table (AliCloud *self);
guint ali_cloud_count_columns (const AliCloud *self);

/* Returns FALSE if no file has such a field. */
gboolean ali_cloud_find_column (const AliCloud *self, const char *name, guint *column);

/* NULL if @file lacks it. */
const AliCloudField *ali_cloud_get_field (const AliCloud *self, const AliCloudFile *file, guint column);

/* The records of rows of one file as it stores them, unpacked and without edits. */
gboolean ali_cloud_read_records (AliCloud *self, guint32 first, guint32 count, guint8 *records, GError **error);

/* Writes the edits into such records. */
void ali_cloud_apply_edits (const AliCloud *self, guint32 first, guint32 count, guint8 *records);

/* One value, with the edits. */
AliValue ali_cloud_get_value (AliCloud *self, guint32 row, guint column);

/* Exactly the row's x, y and z. */
void ali_cloud_get_position (AliCloud *self, guint32 row, double position[ALI_CLOUD_N_AXES]);

/* Cells that could not be read are NULL. This fails if there have been any. */
gboolean ali_cloud_check_read (const AliCloud *self, GError **error);

/* An empty patch. Fails for the coordinates, which cannot be edited. */
AliCloudPatch *ali_cloud_new_patch (const AliCloud *self, guint column, GError **error);

/* Adds a row after those that @patch has. Fails if its file cannot hold @value there. */
gboolean ali_cloud_add_to_patch (AliCloud *self, AliCloudPatch *patch, guint32 row, AliValue value, GError **error);

/* The cells of @column that differ from the stored ones. */
const AliCloudPatch *ali_cloud_get_overlay (const AliCloud *self, guint column);

/* For the layer, which announces it. */
void ali_cloud_swap_patch (AliCloud *self, AliCloudPatch *patch);

/* For the index: from now on the records of the packed files are read from @fd, where they follow each other from @at
 * on. Takes over @fd. At most once. */
void ali_cloud_set_unpacked (AliCloud *self, int fd, guint64 at);

/* Where such a file would have the record of @row, counted from that place. */
guint64 ali_cloud_locate_unpacked (const AliCloud *self, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCloud, ali_cloud_unref)
