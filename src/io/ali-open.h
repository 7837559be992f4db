#pragma once

#include "io/ali-service.h"
#include "io/ali-sheet.h"
#include "map/ali-layer.h"
#include "map/ali-source.h"

typedef struct
{
  const char *path;     /* absolute */
  AliCrs *crs;          /* optional: used instead of the file's own */
  const char *encoding; /* optional: that of the text of a Shapefile or a table */
  AliSheetOptions sheet;
  gboolean as_cloud;  /* for a text file */
  const char *z;      /* optional: its column of heights */
  GStrv tiles;        /* optional: LAS or LAZ files that make one layer, of which the path is one */
  AliService service; /* optional: in place of a file, and then the path is its address */
} AliOpenRequest;

/* The copy owns what it points to, and its path is absolute even if that of @self is not. */
AliOpenRequest *ali_open_request_copy (const AliOpenRequest *self);
void ali_open_request_free (AliOpenRequest *self);

/* For two such copies. */
gboolean ali_open_request_equal (const AliOpenRequest *a, const AliOpenRequest *b);

/* The layers of a file, at least one, none loaded yet. Adds any warnings to the array. Any thread. */
GPtrArray *ali_open_layers (const AliOpenRequest *request, GPtrArray *warnings, GError **error);

/* The one of the @layers of @path that has this kind and name. A file that can hold only one may have been renamed. */
AliLayer *ali_open_pick_layer (const GPtrArray *layers, const char *path, const char *kind, const char *name,
                               GError **error);

/* The source of a layer that has just been exported to a GeoPackage. It can only be saved to. Any thread. */
AliVectorSource *ali_open_exported (const char *path, const char *name, GError **error);

/* Whether its name is that of a LAS or LAZ file. */
gboolean ali_is_tile (const char *path);

/* Whether @path is only a part, such as the .dbf or .prj, of a dataset that another of @paths names. */
gboolean ali_is_sidecar (const char *path, const GPtrArray *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliOpenRequest, ali_open_request_free)
