/* A FlatBuffers table as a tree that can be changed, for the few tables of FlatGeobuf. Any thread. */

#pragma once

#include "base/ali-span.h"

typedef struct _AliFlatSchema AliFlatSchema;

typedef enum
{
  ALI_FLAT_SCALAR,
  ALI_FLAT_VECTOR, /* of scalars; a string too */
  ALI_FLAT_TABLE,
  ALI_FLAT_TABLES,
} AliFlatKind;

typedef struct
{
  AliFlatKind kind;
  guint size;                  /* of a scalar, or of each in a vector */
  const AliFlatSchema *schema; /* of tables */
} AliFlatField;

constexpr int ALI_FLAT_MAX_FIELDS = 14;

struct _AliFlatSchema
{
  guint n_fields;
  AliFlatField fields[ALI_FLAT_MAX_FIELDS];
};

/* A field that has neither bytes nor tables is absent. */
typedef struct
{
  const AliFlatSchema *schema;
  AliSpan bytes[ALI_FLAT_MAX_FIELDS]; /* borrowed */
  GPtrArray *tables[ALI_FLAT_MAX_FIELDS];
} AliFlat;

AliFlat *ali_flat_new (const AliFlatSchema *schema);
void ali_flat_free (AliFlat *self);

/* Reads a buffer that begins with its size, and borrows from it. Returns NULL if it is damaged, or has a field that the
 * schema lacks. */
AliFlat *ali_flat_read (AliSpan buffer, const AliFlatSchema *schema);

/* Replaces the content of @buffer by one of that kind. */
void ali_flat_write (const AliFlat *self, GString *buffer);

/* The tables of a field, which is no longer absent. */
GPtrArray *ali_flat_edit_tables (AliFlat *self, guint field);

/* An unsigned scalar. */
guint64 ali_flat_get (const AliFlat *self, guint field, guint64 otherwise);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliFlat, ali_flat_free)
