/* Writes a cloud's edits to its LAS and LAZ files. */

#pragma once

#include "io/ali-las-source.h"
#include "io/ali-las-writer.h"
#include "io/ali-staging.h"
#include "map/ali-cloud-layer.h"

/* That of one of the layer's files as it was opened or last saved. Main thread only. */
const char *ali_cloud_get_stamp (AliCloudLayer *layer, const AliCloudFile *file);

/* Fails if another program has written over the points of @file, and there is no unpacked copy of them. */
gboolean ali_cloud_check_points (const AliCloudFile *file, GError **error);

/* Whether that fails for a file with unsaved edits. */
gboolean ali_cloud_has_lost_edits (AliCloudLayer *layer);

/* What AliCloudSourceInterface has under these names. */
gboolean ali_las_can_save (AliCloudSource *source);
gboolean ali_las_save (const AliCloudFile *file, const AliCloudContent *content, GError **error);

/* The rest is for whatever writes a cloud, on a worker. */

/* May change @records. */
typedef gboolean (*AliRecordsFunc) (const AliCloudFile *file, guint8 *records, guint32 count, gpointer data,
                                    GError **error);

/* Passes the content's rows of @file to @func, with their edits, a batch at a time. Its progress counts all the rows
 * from
 * @first to before @end. */
gboolean ali_cloud_pour (const AliCloudContent *content, const AliCloudFile *file, guint32 first, guint32 end,
                         AliRecordsFunc func, gpointer data, GError **error);

/* Writes them under the header that @file has, which has to be a LAS or LAZ file. Takes over @frame. */
gboolean ali_las_stage_file (const AliCloudContent *content, const AliCloudFile *file, AliLasFrame *frame,
                             gboolean is_compressed, const AliStaging *staging, GError **error);

/* Splits the part of the progress that is in hand into writing and reading back. */
void ali_las_begin_writing (AliProgress *progress);
gboolean ali_las_end_writing (AliLasWriter *writer, gboolean recounts, AliProgress *progress, GError **error);

AliLasFrame *ali_las_source_read_frame (AliLasSource *source, GError **error);
