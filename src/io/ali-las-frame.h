/* All of a LAS or LAZ file but its points, byte for byte: what a new file takes over from an old one. */

#pragma once

#include "geo/ali-crs.h"
#include "io/ali-las-header.h"
#include "io/ali-output.h"

/* The public header block of LAS 1.4. An earlier version's ends sooner. */
typedef struct [[gnu::packed]]
{
  char signature[4];
  guint16 source_id, encoding;
  guint8 project_id[16], major_version, minor_version;
  char system[32], software[32];
  guint16 day, year, size;
  guint32 points_at, n_records;
  guint8 format;
  guint16 record_size;
  guint32 short_count, short_returns[5];
  double scale[3], offset[3];
  struct [[gnu::packed]]
  {
    double high, low;
  } bounds[3];
  guint64 waveforms_at; /* from 1.3 on */
  guint64 extended_records_at;
  guint32 n_extended_records;
  guint64 count, returns[15];
} AliLasBlock;

/* What a header says of the points. */
typedef struct
{
  guint64 count, returns[15];
  gint32 low[3], high[3];
} AliLasInventory;

typedef struct _AliLasFrame AliLasFrame;

/* That of an open file, which it borrows. It leaves out the records that make one a COPC. */
AliLasFrame *ali_las_frame_read (const AliLasHeader *header, int fd, GError **error);

/* That of a new LAS 1.4 file, in one of the formats from 6 on. It has yet to get its steps. */
AliLasFrame *ali_las_frame_new (guint format, guint record_size, gboolean has_adjusted_time);
void ali_las_frame_free (AliLasFrame *self);

/* Those parts that its version lacks are zero. Its format is without the mark of compression. */
const AliLasBlock *ali_las_frame_get_block (const AliLasFrame *self);

/* Puts @body in the place of the first variable length record of that kind, or after the others. The second removes all
 * of that kind. */
void ali_las_frame_set_record (AliLasFrame *self, const char *user, guint id, const char *description, AliSpan body);
void ali_las_frame_remove_records (AliLasFrame *self, const char *user, guint id);

/* The body of the first, which has no data if there is none. */
AliSpan ali_las_frame_find_record (const AliLasFrame *self, const char *user, guint id);

/* Replaces whatever says where the points lie. */
void ali_las_frame_set_crs (AliLasFrame *self, const AliCrs *crs);

void ali_las_frame_set_steps (AliLasFrame *self, guint axis, double scale, double offset);
void ali_las_frame_set_inventory (AliLasFrame *self, const AliLasInventory *inventory);

/* Where the points begin. */
guint64 ali_las_frame_measure_head (const AliLasFrame *self);

/* Writes all that comes before points that end at @points_end, and all that comes after them. */
gboolean ali_las_frame_write (const AliLasFrame *self, AliOutput *output, gboolean is_compressed, guint64 points_end,
                              GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLasFrame, ali_las_frame_free)
