/* What comes before and after the points of a LAS or LAZ file, after the ASPRS LAS 1.4 specification, R15. */

#pragma once

#include <gio/gio.h>

#include "geo/ali-box.h"

/* Places in the public header block. */
enum
{
  ALI_LAS_AT_GLOBAL_ENCODING = 6,
  ALI_LAS_AT_MAJOR_VERSION = 24,
  ALI_LAS_AT_MINOR_VERSION = 25,
  ALI_LAS_AT_HEADER_SIZE = 94,
  ALI_LAS_AT_POINTS = 96,
  ALI_LAS_AT_N_RECORDS = 100,
  ALI_LAS_AT_FORMAT = 104,
  ALI_LAS_AT_RECORD_SIZE = 105,
  ALI_LAS_AT_SHORT_COUNT = 107,
  ALI_LAS_AT_SHORT_RETURN_COUNTS = 111,
  ALI_LAS_AT_SCALES = 131,
  ALI_LAS_AT_OFFSETS = 155,
  ALI_LAS_AT_BOUNDS = 179, /* the greatest and then the least X, Y and Z */
  ALI_LAS_SHORTEST_HEADER = 227,
  ALI_LAS_AT_WAVEFORMS = 227,
  ALI_LAS_HEADER_OF_1_3 = 235,
  ALI_LAS_AT_EXTENDED_RECORDS = 235,
  ALI_LAS_AT_N_EXTENDED_RECORDS = 243,
  ALI_LAS_AT_LONG_COUNT = 247,
  ALI_LAS_AT_LONG_RETURN_COUNTS = 255,
  ALI_LAS_HEADER_OF_1_4 = 375,
};

/* Bits of the global encoding. */
constexpr guint16 ALI_LAS_HAS_ADJUSTED_TIME = 1 << 0;
constexpr guint16 ALI_LAS_HAS_WKT = 1 << 4;

/* Where a point format keeps what not all of them have. 0 is absent. */
typedef struct
{
  guint8 number, size, time_at, color_at, infrared_at, wave_at;
  gboolean extended; /* formats 6 to 10 */
} AliLasFormat;

/* A variable length record. Places count from the start of the file. */
typedef struct
{
  char user[17];
  guint16 id;
  gboolean extended; /* it follows the points */
  guint64 at, body_at, body_size;
} AliLasRecord;

typedef struct
{
  guint8 minor_version;
  guint16 global_encoding, header_size;
  AliLasFormat format;
  gboolean compressed;
  guint64 n_points, file_size;
  guint32 points_at;
  guint16 record_size;
  double scale[3], offset[3];
  AliBox extent;
  GArray *records;        /* AliLasRecord, in the file's order */
  gboolean lost_records;  /* some that the header counts are damaged or cut off */
  gboolean counts_differ; /* LAS 1.4 counts its points twice */
} AliLasHeader;

/* @number is from 0 to 10. */
const AliLasFormat *ali_las_format_get (guint number);

gboolean ali_las_has_signature (const char *path);

/* Whether it succeeds or not, clear @self afterwards. */
gboolean ali_las_header_read (AliLasHeader *self, int fd, GError **error);
void ali_las_header_clear (AliLasHeader *self);

gboolean ali_las_record_is (const AliLasRecord *self, const char *user, guint id);

/* Its body, or NULL if @self is, or the body is empty or longer than @limit. */
GBytes *ali_las_record_read (const AliLasRecord *self, int fd, gsize limit);

/* The last such record, or NULL. */
const AliLasRecord *ali_las_header_find_record (const AliLasHeader *self, const char *user, guint id);

/* Finds and reads. */
GBytes *ali_las_header_read_record (const AliLasHeader *self, int fd, const char *user, guint id, gsize limit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliLasHeader, ali_las_header_clear)
