#include "table/ali-column.h"

#include <string.h>

struct _AliColumn
{
  AliField field;
  AliValueType type;
  GStringChunk *texts;

  AliCell *cells;
  guint8 *present;
  guint32 n_rows, capacity;

  AliColumnReader reader; /* used instead of the cells, if it has an owner */
  gboolean has_range;
  double least, greatest;
};

AliColumn *
ali_column_new (const AliField *field, guint32 n_rows)
{
  AliColumn *self = g_atomic_rc_box_new0 (AliColumn);

  self->texts = g_string_chunk_new (4096);
  self->field = *field;
  self->field.name = g_string_chunk_insert (self->texts, field->name);
  self->field.initial = field->initial != NULL ? g_string_chunk_insert (self->texts, field->initial) : NULL;
  self->type = ali_field_type_get_value_type (field->type);
  self->cells = g_new0 (AliCell, n_rows);
  self->present = g_new0 (guint8, n_rows);
  self->n_rows = self->capacity = n_rows;
  return self;
}

AliColumn *
ali_column_new_external (const AliField *field, const AliColumnReader *reader)
{
  AliColumn *self = ali_column_new (field, 0);

  self->reader = *reader;
  return self;
}

gboolean
ali_column_is_external (const AliColumn *self)
{
  return self->reader.owner != NULL;
}

gboolean
ali_column_check_read (const AliColumn *self, GError **error)
{
  return self->reader.owner == NULL || self->reader.check (self->reader.owner, error);
}

void
ali_column_set_range (AliColumn *self, double least, double greatest)
{
  self->has_range = TRUE;
  self->least = least;
  self->greatest = greatest;
}

gboolean
ali_column_get_range (const AliColumn *self, double *least, double *greatest)
{
  *least = self->least;
  *greatest = self->greatest;
  return self->has_range;
}

AliColumn *
ali_column_ref (AliColumn *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_column (gpointer data)
{
  AliColumn *self = data;

  g_string_chunk_free (self->texts);
  g_free (self->cells);
  g_free (self->present);
  if (self->reader.owner != NULL)
    self->reader.release (self->reader.owner);
}

void
ali_column_unref (AliColumn *self)
{
  g_atomic_rc_box_release_full (self, clear_column);
}

const AliField *
ali_column_get_field (const AliColumn *self)
{
  return &self->field;
}

void
ali_column_rename (AliColumn *self, const char *name)
{
  self->field.name = g_string_chunk_insert_const (self->texts, name);
}

AliValueType
ali_column_get_value_type (const AliColumn *self)
{
  return self->type;
}

G_GNUC_NO_INLINE static AliValue
get_external (const AliColumn *self, guint32 row)
{
  AliBatch batch;

  ali_column_read (self, row, 1, &batch);
  return ali_batch_get (&batch, 0);
}

AliValue
ali_column_get (const AliColumn *self, guint32 row)
{
  if (self->reader.owner != NULL)
    return get_external (self, row);
  return (AliValue){ self->present[row] ? self->type : ALI_VALUE_NULL, self->cells[row] };
}

void
ali_column_read (const AliColumn *self, guint32 first, guint count, AliBatch *batch)
{
  batch->type = self->type;
  if (self->reader.owner != NULL)
    {
      self->reader.read (self->reader.owner, self->reader.number, first, count, batch);
      return;
    }
  memcpy (batch->cells, self->cells + first, count * sizeof (AliCell));
  memcpy (batch->present, self->present + first, count);
}

void
ali_column_set (AliColumn *self, guint32 row, AliValue value)
{
  g_return_if_fail (row < self->n_rows);
  g_return_if_fail (value.type == self->type || value.type == ALI_VALUE_NULL);

  if (value.type == ALI_VALUE_TEXT)
    value.as.text = g_string_chunk_insert_const (self->texts, value.as.text);
  self->present[row] = value.type != ALI_VALUE_NULL;
  self->cells[row] = value.as;
}

static void
reserve (AliColumn *self, guint32 n_rows)
{
  if (n_rows <= self->capacity)
    return;
  self->capacity = MAX (MAX (64, n_rows), self->capacity * 2);
  self->cells = g_renew (AliCell, self->cells, self->capacity);
  self->present = g_renew (guint8, self->present, self->capacity);
}

void
ali_column_append (AliColumn *self, AliValue value)
{
  reserve (self, self->n_rows + 1);
  ali_column_set (self, self->n_rows++, value);
}

void
ali_column_grow (AliColumn *self, guint32 n_rows)
{
  reserve (self, n_rows);
  while (self->n_rows < n_rows)
    ali_column_set (self, self->n_rows++, ALI_NULL);
}
