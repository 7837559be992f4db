/* Turns the records of several files, or of one that is not LAS, into those of one LAS file. It first surveys them all,
 * then a frame is made or chosen, and then it converts them. One thread at a time. */

#pragma once

#include "io/ali-las-frame.h"
#include "map/ali-cloud.h"

typedef struct _AliLasRecoder AliLasRecoder;

/* Borrows @cloud and @files, which are AliCloudFiles. If it @keeps_layout, it converts only the coordinates. */
AliLasRecoder *ali_las_recoder_new (const AliCloud *cloud, const GPtrArray *files, gboolean keeps_layout);
void ali_las_recoder_free (AliLasRecoder *self);

void ali_las_recoder_survey (AliLasRecoder *self, const AliCloudFile *file, const guint8 *records, guint32 count);

/* One with a place for every field, unless it keeps the layout. */
AliLasFrame *ali_las_recoder_new_frame (AliLasRecoder *self, GError **error);

/* Gives @frame scales and offsets that hold every coordinate, and adds to @warnings if those have to be rounded. */
void ali_las_recoder_choose_steps (AliLasRecoder *self, AliLasFrame *frame, GPtrArray *warnings);

/* The result is valid until the next call, and may be @records. */
const guint8 *ali_las_recoder_convert (AliLasRecoder *self, const AliCloudFile *file, guint8 *records, guint32 count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLasRecoder, ali_las_recoder_free)
