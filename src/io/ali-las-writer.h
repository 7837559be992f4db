/* Writes a new LAS or LAZ file, and reads it back. On a worker. */

#pragma once

#include "io/ali-las-frame.h"
#include "map/ali-progress.h"

typedef struct _AliLasWriter AliLasWriter;

/* Takes over @frame. */
AliLasWriter *ali_las_writer_new (AliLasFrame *frame, const char *path, gboolean is_compressed, GError **error);
void ali_las_writer_free (AliLasWriter *self);

/* @records are as a LAS file has them. */
gboolean ali_las_writer_add (AliLasWriter *self, const guint8 *records, guint32 count, GError **error);

/* Closes the file, and fails unless it gives the same records back. The header's counts and bounds stay the frame's
 * unless @recounts. */
gboolean ali_las_writer_finish (AliLasWriter *self, gboolean recounts, AliProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLasWriter, ali_las_writer_free)
