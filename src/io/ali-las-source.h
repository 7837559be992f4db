/* One LAS, LAZ or COPC file of a cloud. It keeps the file open, so it goes on reading what it first saw when another
 * file takes that one's name. Any thread. */

#pragma once

#include "io/ali-las-header.h"
#include "map/ali-layer.h"
#include "map/ali-source.h"

#define ALI_TYPE_LAS_SOURCE (ali_las_source_get_type ())
G_DECLARE_FINAL_TYPE (AliLasSource, ali_las_source, ALI, LAS_SOURCE, GObject)

/* Reads the header, and no points yet. Adds to @warnings, unless that is NULL. */
AliLasSource *ali_las_source_new (const char *path, GPtrArray *warnings, GError **error);

const AliLasHeader *ali_las_source_get_header (AliLasSource *self);

/* For ali_file_read_at(). */
int ali_las_source_get_fd (AliLasSource *self);

/* What another program has done to the very file that was opened, whatever has its name by now. */
typedef enum
{
  ALI_LAS_INTACT,
  ALI_LAS_WRITTEN,
  ALI_LAS_RESIZED, /* nothing is read from it any more */
} AliLasFate;

AliLasFate ali_las_source_get_fate (const AliLasSource *self);

/* That of what has its path, as it was opened or last saved. */
const char *ali_las_source_get_stamp (AliLasSource *self);
void ali_las_source_set_stamp (AliLasSource *self, const char *stamp);

/* One layer of all the files in @paths, which is known by @path. */
AliLayer *ali_las_layer_new (const char *name, const char *path, const char *const *paths, gboolean ignores_crs,
                             GPtrArray *warnings, GError **error);
