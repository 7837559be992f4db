/* How layers reach their data. io/ implements these. Unless it says otherwise, every function runs on a worker. */

#pragma once

#include "geo/ali-crs.h"
#include "geo/ali-geometry-store.h"
#include "geo/ali-shape-type.h"
#include "map/ali-cloud-field.h"
#include "map/ali-progress.h"
#include "map/ali-unsaved.h"

/* A vector layer's content, which holds still while a worker writes it. */
typedef struct
{
  const char *name;
  const AliCrs *crs;
  const AliGeometryStore *store;
  const AliTable *table;
  const AliUnsaved *unsaved;
  const AliBitset *present;
  const AliShapeType *type;
  gboolean keeps_definition; /* the layer goes on in the new file, so its type and defaults are written too */
  AliProgress *progress;
} AliVectorContent;

/* A cell that the source changed of its own accord during a save. */
typedef struct
{
  AliColumn *column; /* NULL for the id */
  guint32 row;
  AliValue value;
} AliAmendment;

/* An array of AliAmendment, which keeps copies of their texts. */
GArray *ali_amendments_new (void);
void ali_amendments_add (GArray *amendments, AliColumn *column, guint32 row, AliValue value);

#define ALI_TYPE_VECTOR_SOURCE (ali_vector_source_get_type ())
G_DECLARE_INTERFACE (AliVectorSource, ali_vector_source, ALI, VECTOR_SOURCE, GObject)

struct _AliVectorSourceInterface
{
  GTypeInterface parent_iface;

  /* Appends every feature to @store. Sets @table too, unless it is quicker to leave that to read_table(). */
  gboolean (*read_features) (AliVectorSource *self, AliGeometryStore *store, AliTable **table, AliProgress *progress,
                             GError **error);
  AliTable *(*read_table) (AliVectorSource *self, const AliGeometryStore *store, AliProgress *progress, GError **error);

  /* Fails if the format cannot be saved in place. Any thread. */
  gboolean (*check_writable) (AliVectorSource *self, GError **error);

  /* Writes all of the unsaved edits, or none. */
  gboolean (*save) (AliVectorSource *self, const AliVectorContent *content, GArray *amendments, GError **error);

  /* Both are optional, and refuse what a save could not write: a new field, or a value that suits its field. Any
   * thread. */
  gboolean (*check_field) (AliVectorSource *self, const AliField *field, GError **error);
  gboolean (*check_value) (AliVectorSource *self, const AliField *field, AliValue value, GError **error);
};

/* What check_writable() says of a format that can only be exported from. */
gboolean ali_fail_as_read_only (GError **error);

#define ALI_TYPE_CLOUD_SOURCE (ali_cloud_source_get_type ())
G_DECLARE_INTERFACE (AliCloudSource, ali_cloud_source, ALI, CLOUD_SOURCE, GObject)

typedef struct
{
  guint32 first, count;
} AliCloudRun;

/* One file of a cloud. What this points to belongs to the source. */
typedef struct
{
  AliCloudSource *source;
  const char *path;
  const char *identity; /* changes with the file's content */
  guint32 first_row;    /* in the cloud */
  guint32 n_rows;

  /* A record starts with the fields x, y and z: three scaled 32-bit integers, or three doubles. */
  const AliCloudField *fields;
  guint n_fields;
  guint16 record_size;
  guint16 colors_at; /* of a 16-bit red, green and blue, or 0 */

  gboolean is_packed; /* so reading is slow, above all from scattered rows */
  gboolean is_in_degrees;
  AliBox extent; /* as the file claims, or empty */

  /* Optional: the rows at which a packed file can be entered cheaply, the most telling first. */
  const AliCloudRun *entrances;
  guint n_entrances;
} AliCloudFile;

/* A cloud's points, which hold still while a worker writes them. */
typedef struct
{
  struct _AliCloud *cloud;
  const AliBitset *rows;    /* those to write */
  const AliBitset *toggled; /* those that are deleted or back since the last save */
  AliProgress *progress;
} AliCloudContent;

struct _AliCloudSourceInterface
{
  GTypeInterface parent_iface;

  /* Fills in all but the source and the first row. */
  gboolean (*describe) (AliCloudSource *self, AliCloudFile *file, AliProgress *progress, GError **error);

  /* Rows count from the file's first. Several threads may call at once, the main one too. */
  gboolean (*read) (AliCloudSource *self, guint32 first, guint32 count, guint8 *records, GError **error);

  /* A format that cannot be saved in place has neither. The first, on any thread, says whether this file can. */
  gboolean (*can_save) (AliCloudSource *self);
  gboolean (*save) (const AliCloudFile *file, const AliCloudContent *content, GError **error);
};
