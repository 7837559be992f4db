/* Unpacks the points of a LAZ file, through LASzip, into the records that a LAS file would have. Each thread that reads
 * gets a decoder of its own. */

#pragma once

#include "io/ali-las-header.h"

typedef struct _AliLaz AliLaz;

/* Borrows both. Fails in a build without LASzip, and if the file says what LASzip could not cope with. */
AliLaz *ali_laz_new (const AliLasHeader *header, int fd, GError **error);
void ali_laz_free (AliLaz *self);

/* The points in each chunk, or 0 if that varies. */
guint32 ali_laz_get_chunk_size (const AliLaz *self);

gboolean ali_laz_read (AliLaz *self, guint32 first, guint32 count, guint8 *records, GError **error);
