#include "io/ali-flatbuffer.h"

#include <string.h>

constexpr int OFFSET_SIZE = sizeof (guint32);
constexpr int SLOT_SIZE =
    sizeof (guint16); /* in a table's directory: its own size, the table's, and then each field's place */
constexpr int WIDEST = 8;
constexpr int MAX_DEPTH = 32;

AliFlat *
ali_flat_new (const AliFlatSchema *schema)
{
  return g_memdup2 (&(AliFlat){ schema }, sizeof (AliFlat));
}

void
ali_flat_free (AliFlat *self)
{
  for (guint i = 0; self != NULL && i < self->schema->n_fields; i++)
    g_clear_pointer (&self->tables[i], g_ptr_array_unref);
  g_free (self);
}

GPtrArray *
ali_flat_edit_tables (AliFlat *self, guint field)
{
  if (self->tables[field] == NULL)
    self->tables[field] = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_flat_free);
  return self->tables[field];
}

guint64
ali_flat_get (const AliFlat *self, guint field, guint64 otherwise)
{
  guint64 value = 0;

  if (self->bytes[field].data == NULL)
    return otherwise;
  memcpy (&value, self->bytes[field].data, self->bytes[field].size);
  return value;
}

typedef struct
{
  AliSpan buffer;
  gsize n_tables_left; /* offsets could lead to the same ones over and over */
  gboolean is_damaged;
} Reader;

static AliSpan
take_bytes (Reader *reader, guint64 at, guint64 size)
{
  reader->is_damaged |= at > reader->buffer.size || size > reader->buffer.size - at;
  return reader->is_damaged ? (AliSpan){ 0 } : (AliSpan){ reader->buffer.data + at, size };
}

static guint32
take_number (Reader *reader, guint64 at, guint size)
{
  AliSpan bytes = take_bytes (reader, at, size);
  guint32 number = 0;

  if (bytes.data != NULL)
    memcpy (&number, bytes.data, size);
  return number;
}

static guint64
follow (Reader *reader, guint64 at)
{
  return at + take_number (reader, at, OFFSET_SIZE);
}

static AliFlat *read_table (Reader *reader, guint64 at, const AliFlatSchema *schema, guint depth);

static void
read_field (Reader *reader, AliFlat *table, guint index, guint64 at, guint depth)
{
  const AliFlatField *field = &table->schema->fields[index];
  guint64 target = field->kind != ALI_FLAT_SCALAR ? follow (reader, at) : at;
  guint64 count =
      field->kind == ALI_FLAT_VECTOR || field->kind == ALI_FLAT_TABLES ? take_number (reader, target, OFFSET_SIZE) : 1;

  if (field->schema == NULL)
    table->bytes[index] =
        take_bytes (reader, field->kind == ALI_FLAT_VECTOR ? target + OFFSET_SIZE : target, count * field->size);
  for (guint64 i = 0; field->schema != NULL && i < count && !reader->is_damaged; i++)
    g_ptr_array_add (
        ali_flat_edit_tables (table, index),
        read_table (reader, field->kind == ALI_FLAT_TABLE ? target : follow (reader, target + OFFSET_SIZE * (i + 1)),
                    field->schema, depth + 1));
}

static AliFlat *
read_table (Reader *reader, guint64 at, const AliFlatSchema *schema, guint depth)
{
  AliFlat *table = ali_flat_new (schema);
  guint64 directory = at - (gint32) take_number (reader, at, OFFSET_SIZE);
  guint n_slots = take_number (reader, directory, SLOT_SIZE) / SLOT_SIZE;

  reader->is_damaged |= depth > MAX_DEPTH || reader->n_tables_left-- == 0;
  for (guint i = 0; i + 2 < n_slots && !reader->is_damaged; i++)
    {
      guint place = take_number (reader, directory + (i + 2) * (gsize) SLOT_SIZE, SLOT_SIZE);

      reader->is_damaged |= place != 0 && i >= schema->n_fields;
      if (place != 0 && !reader->is_damaged)
        read_field (reader, table, i, at + place, depth);
    }
  return table;
}

AliFlat *
ali_flat_read (AliSpan buffer, const AliFlatSchema *schema)
{
  Reader reader = { buffer, buffer.size };
  g_autoptr (AliFlat) root = read_table (&reader, follow (&reader, OFFSET_SIZE), schema, 0);

  return reader.is_damaged ? NULL : g_steal_pointer (&root);
}

/* Adds @size zeros, placed so that the byte @lead into them is aligned, and returns where they begin. */
static gsize
reserve (GString *buffer, gsize size, guint alignment, guint lead)
{
  gsize end = buffer->len, start = (end + lead + alignment - 1) / alignment * alignment - lead;

  memset (g_string_set_size (buffer, start + size)->str + end, 0, start + size - end);
  return start;
}

static void
put_number (GString *buffer, gsize at, guint32 number, guint size)
{
  memcpy (buffer->str + at, &number, size);
}

static gsize write_table (const AliFlat *table, GString *buffer);

/* Offsets only lead forwards, so what a field points to comes after its table. */
static gsize
write_target (const AliFlat *table, guint index, GString *buffer)
{
  const AliFlatField *field = &table->schema->fields[index];
  const GPtrArray *tables = table->tables[index];
  AliSpan bytes = table->bytes[index];
  gsize start;

  if (field->kind == ALI_FLAT_TABLE)
    return write_table (g_ptr_array_index (tables, 0), buffer);
  if (field->kind == ALI_FLAT_VECTOR)
    {
      /* One more byte for the NUL after a string. */
      start = reserve (buffer, OFFSET_SIZE + bytes.size + 1, MAX (field->size, OFFSET_SIZE), OFFSET_SIZE);
      put_number (buffer, start, bytes.size / field->size, OFFSET_SIZE);
      g_string_overwrite_len (buffer, start + OFFSET_SIZE, bytes.data, (gssize) bytes.size);
      return start;
    }
  start = reserve (buffer, OFFSET_SIZE * (tables->len + (gsize) 1), OFFSET_SIZE, 0);
  put_number (buffer, start, tables->len, OFFSET_SIZE);
  for (gsize i = 0, at = start + OFFSET_SIZE; i < tables->len; i++, at += OFFSET_SIZE)
    put_number (buffer, at, write_table (g_ptr_array_index (tables, i), buffer) - at, OFFSET_SIZE);
  return start;
}

static gsize
write_table (const AliFlat *table, GString *buffer)
{
  guint n_fields = table->schema->n_fields;
  gsize places[ALI_FLAT_MAX_FIELDS] = { 0 }, directory, start;

  while (n_fields > 0 && table->bytes[n_fields - 1].data == NULL && table->tables[n_fields - 1] == NULL)
    n_fields--;
  directory = reserve (buffer, (n_fields + (gsize) 2) * SLOT_SIZE, SLOT_SIZE, 0);
  start = reserve (buffer, OFFSET_SIZE, OFFSET_SIZE, 0);
  put_number (buffer, start, start - directory, OFFSET_SIZE);
  for (guint i = 0; i < n_fields; i++)
    {
      gboolean is_scalar = table->schema->fields[i].kind == ALI_FLAT_SCALAR;
      guint size = is_scalar ? table->schema->fields[i].size : OFFSET_SIZE;

      if (table->bytes[i].data == NULL && table->tables[i] == NULL)
        continue;
      places[i] = reserve (buffer, size, size, 0);
      put_number (buffer, directory + (i + (gsize) 2) * SLOT_SIZE, places[i] - start, SLOT_SIZE);
      if (is_scalar)
        g_string_overwrite_len (buffer, places[i], table->bytes[i].data, size);
    }
  put_number (buffer, directory, (n_fields + 2) * SLOT_SIZE, SLOT_SIZE);
  put_number (buffer, directory + SLOT_SIZE, buffer->len - start, SLOT_SIZE);
  for (guint i = 0; i < n_fields; i++)
    if (places[i] != 0 && table->schema->fields[i].kind != ALI_FLAT_SCALAR)
      put_number (buffer, places[i], write_target (table, i, buffer) - places[i], OFFSET_SIZE);
  return start;
}

void
ali_flat_write (const AliFlat *self, GString *buffer)
{
  reserve (g_string_truncate (buffer, 0), 2 * (gsize) OFFSET_SIZE, 1, 0);
  put_number (buffer, OFFSET_SIZE, write_table (self, buffer) - OFFSET_SIZE, OFFSET_SIZE);
  reserve (buffer, 0, WIDEST, 0);
  put_number (buffer, 0, buffer->len - OFFSET_SIZE, OFFSET_SIZE);
}
