/* Saves in a format whose files have to be written anew: it stages them, reads them back and compares every value, and
 * only then swaps them in. On a worker. */

#pragma once

#include "base/ali-error.h"
#include "io/ali-output.h"
#include "io/ali-staging.h"
#include "map/ali-source.h"

/* Writes the new files, and reads them back. */
typedef gboolean (*AliStageFunc) (AliStaging *staging, gpointer data, GError **error);

/* Every such save. It refuses unless the dataset has @stamp before and after the staging. */
gboolean ali_replace_dataset (const char *path, const char *stamp, AliStageFunc stage, gpointer data,
                              const char *const *stale, GError **error);

typedef struct _AliRewriter AliRewriter;
typedef struct _AliComparison AliComparison;

/* A file that is saved this way, from one save to the next. */
typedef struct
{
  const AliRewriter *rewriter;
  char *path;           /* as it was opened */
  const char *encoding; /* of its text, or NULL for UTF-8 */
  char *stamp;
  GHashTable *buried; /* from row to GBytes: the records of deleted features, for an undo that brings them back */
} AliRewritable;

/* A field as the file is to have it. */
typedef struct
{
  const AliColumn *column;
  const AliBitset *edited; /* or NULL */
  int stored;              /* its position among those that the file has now, or -1 */
  const char *old_name;    /* NULL unless it is renamed */
} AliFieldPlan;

typedef struct
{
  const AliRewritable *file;
  const AliVectorContent *content;
  gpointer details; /* the format's own */
  AliStaging *staging;
  char *staged_path; /* of the main file */
  GArray *fields;    /* AliFieldPlan */
  gboolean has_other_fields;
  AliBitset *edited; /* the rows, present or not, that differ from their records */
  GHashTable *buried;
  GArray *amendments;
} AliRewrite;

struct _AliRewriter
{
  /* Stages the present rows in their order. */
  gboolean (*write) (const AliRewrite *rewrite, GError **error);

  /* Passes each staged feature to ali_comparison_add(). */
  gboolean (*read_back) (const AliRewrite *rewrite, AliComparison *comparison, GError **error);

  /* The rest are optional. These two refuse, on any thread, what the format cannot hold. */
  gboolean (*check_field) (const AliRewritable *file, const AliField *field, GError **error);
  const char *(*object_to_value) (const AliRewritable *file, AliValue value);

  const char *const *indexes; /* the endings of those that a save makes stale */
};

extern const AliRewriter ali_shapefile_rewriter, ali_geojson_rewriter, ali_flatgeobuf_rewriter, ali_csv_rewriter;

/* Call it before the file is read. */
AliRewritable *ali_rewritable_new (const AliRewriter *rewriter, const char *path, const char *encoding);
void ali_rewritable_free (AliRewritable *self);

/* Both pass everything if @self is NULL. Any thread. */
gboolean ali_rewritable_check_field (const AliRewritable *self, const AliField *field, GError **error);
gboolean ali_rewritable_check_value (const AliRewritable *self, const AliField *field, AliValue value, GError **error);

/* Refuses if another program has changed the file. */
gboolean ali_rewritable_save (AliRewritable *self, const AliVectorContent *content, gpointer details,
                              GArray *amendments, GError **error);

/* Whether the file has the row now. */
static inline gboolean
ali_row_is_stored (const AliVectorContent *content, guint32 row)
{
  return ali_bitset_has (content->present, row) != ali_bitset_has (content->unsaved->toggled, row);
}

static inline gboolean
ali_row_is_reshaped (const AliVectorContent *content, guint32 row)
{
  return g_hash_table_contains (content->unsaved->geometries, GUINT_TO_POINTER (row));
}

static inline const AliFieldPlan *
ali_rewrite_field (const AliRewrite *rewrite, guint index)
{
  return &g_array_index (rewrite->fields, AliFieldPlan, index);
}

/* Whether the cell in a row's record, if it has one, is still right. */
static inline gboolean
ali_field_plan_keeps (const AliFieldPlan *field, guint32 row)
{
  return field->stored >= 0 && (field->edited == NULL || !ali_bitset_has (field->edited, row));
}

/* For a format in which each feature is one run of bytes. */
typedef struct
{
  /* Appends to @record what @row is now. @old has no data for a new feature. A row that is not present keeps the
   * geometry that it had. */
  gboolean (*edit) (gpointer data, guint32 row, AliSpan old, GString *record, GError **error);

  /* @position is that of the row's record in the old file, or -1. */
  void (*write) (gpointer data, guint32 row, gint64 position, AliSpan record);
} AliSplicer;

/* Has each present row written, as its record in @records, an array of AliSpan, wherever that is still right. */
gboolean ali_splice (const AliRewrite *rewrite, const GArray *records, const AliSplicer *splicer, gpointer data,
                     GError **error);

/* These set an error and return FALSE. The first two name the feature. */
gboolean ali_fail_for_cell (const AliVectorContent *content, const AliColumn *column, guint32 row, GError **error);
gboolean ali_fail_for_geometry (const AliVectorContent *content, guint32 row, GError **error);
gboolean ali_fail_as_not_understood (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliRewritable, ali_rewritable_free)
