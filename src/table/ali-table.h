#pragma once

#include "base/ali-bitset.h"
#include "table/ali-column.h"

/* What a row has besides its fields. */
typedef enum
{
  ALI_PROPERTY_AREA,
  ALI_PROPERTY_LENGTH,
  ALI_PROPERTY_PERIMETER,
  ALI_PROPERTY_X,
  ALI_PROPERTY_Y,
  ALI_PROPERTY_ID,
  ALI_N_PROPERTIES
} AliProperty;

/* How expressions ask a table's layer for what the columns do not hold. Several threads may call at once. */
typedef struct
{
  gpointer owner; /* NULL if there is no layer */
  const AliBitset *(*get_rows) (gpointer owner);
  void (*read) (gpointer owner, AliProperty property, guint32 first, guint count, AliBatch *batch);
} AliRowSource;

/* A layer's columns, in the order of its fields. */
typedef struct
{
  GPtrArray *columns;
  AliRowSource source; /* which a copy does not get */
} AliTable;

AliTable *ali_table_new (void);

/* Shares the columns. */
AliTable *ali_table_copy (const AliTable *self);
void ali_table_free (AliTable *self);

/* The same fields, without rows. */
AliTable *ali_table_new_like (const AliTable *other);

/* Takes over the caller's reference. */
void ali_table_add (AliTable *self, AliColumn *column);

/* Copies of them. */
GPtrArray *ali_table_list_names (const AliTable *self);

gboolean ali_table_contains (const AliTable *self, const AliColumn *column);

/* Or NULL. */
AliColumn *ali_table_find_exact (const AliTable *self, const char *name);

/* Finds a column by its exact name or, failing that, whatever the case. The table keeps owning it. */
AliColumn *ali_table_find (const AliTable *self, const char *name, GError **error);

static inline guint
ali_table_n_columns (const AliTable *self)
{
  return self->columns->len;
}

static inline AliColumn *
ali_table_column (const AliTable *self, guint index)
{
  return g_ptr_array_index (self->columns, index);
}

static inline const AliField *
ali_table_field (const AliTable *self, guint index)
{
  return ali_column_get_field (ali_table_column (self, index));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliTable, ali_table_free)
