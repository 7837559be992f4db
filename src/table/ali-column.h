/* The values of one field. Reference counted. One thread may change a column; while none does, any may read it. */

#pragma once

#include "table/ali-field.h"

typedef struct _AliColumn AliColumn;

/* Where the values of a column come from if it does not hold them. Several threads may read at once. */
typedef struct
{
  gpointer owner;
  guint number;
  void (*read) (gpointer owner, guint number, guint32 first, guint count, AliBatch *batch); /* the type is set */
  gboolean (*check) (gpointer owner, GError **error);
  GDestroyNotify release;
} AliColumnReader;

/* Every row starts as NULL, and costs no memory until it is set. */
AliColumn *ali_column_new (const AliField *field, guint32 n_rows);

/* A read-only view of numbers that are kept elsewhere. Takes over the reader's owner. */
AliColumn *ali_column_new_external (const AliField *field, const AliColumnReader *reader);
gboolean ali_column_is_external (const AliColumn *self);

/* Fails if some cells of such a column could not be read, and were NULL for that reason. */
gboolean ali_column_check_read (const AliColumn *self, GError **error);

/* The least and greatest value of a column that never changes, if they are known without reading it. */
void ali_column_set_range (AliColumn *self, double least, double greatest);
gboolean ali_column_get_range (const AliColumn *self, double *least, double *greatest);

AliColumn *ali_column_ref (AliColumn *self);
void ali_column_unref (AliColumn *self);

const AliField *ali_column_get_field (const AliColumn *self);

/* The old name stays valid too. */
void ali_column_rename (AliColumn *self, const char *name);

AliValueType ali_column_get_value_type (const AliColumn *self);

/* Text stays valid as long as the column, and equal texts of one column are the same pointer. */
AliValue ali_column_get (const AliColumn *self, guint32 row);
void ali_column_read (const AliColumn *self, guint32 first, guint count, AliBatch *batch);

/* @value must be NULL or of the column's type. Text is copied. */
void ali_column_set (AliColumn *self, guint32 row, AliValue value);

/* Adds a row at the end, with the same rules. */
void ali_column_append (AliColumn *self, AliValue value);

/* Adds NULLs until there are @n_rows. */
void ali_column_grow (AliColumn *self, guint32 n_rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliColumn, ali_column_unref)
