/* Saves in a format whose files have to be written anew: it stages them, reads them back and compares every value, and
 * only then swaps them in. On a worker. */

#pragma once

#include "io/ali-gdal.h"
#include "io/ali-staging.h"
#include "map/ali-source.h"

typedef struct
{
  const AliVectorContent *content;
  const char *path;     /* as it was opened */
  const char *encoding; /* of its text, or "" if GDAL passes that through */
  AliStaging *staging;
} AliRewrite;

typedef struct
{
  const char *driver;
  const char *ending; /* of the main file, in lower case */

  /* Stages the present rows in their order. Each then has its position, from 0, as its id. */
  gboolean (*write) (const AliRewrite *rewrite, GError **error);

  /* The endings of indexes that the save makes stale. */
  const char *const *indexes;
} AliRewriter;

extern const AliRewriter ali_shapefile_rewriter;

/* The one for this dataset, or NULL. */
const AliRewriter *ali_rewriter_find (GDALDatasetH dataset, const char *path);

/* Refuses if the files' stamp is no longer *@stamp, which it replaces on success. */
gboolean ali_rewrite (const AliRewriter *rewriter, AliRewrite rewrite, char **stamp, GArray *amendments,
                      GError **error);

/* Whether the file has the row now. */
static inline gboolean
ali_row_is_stored (const AliVectorContent *content, guint32 row)
{
  return ali_bitset_has (content->present, row) != ali_bitset_has (content->unsaved->toggled, row);
}

/* Sets an error that names the value, the field and the feature, and returns FALSE. */
gboolean ali_fail_for_cell (const AliVectorContent *content, const AliColumn *column, guint32 row, GError **error);

/* A new file that is written through a buffer. */
GOutputStream *ali_output_new (const char *path, GError **error);
