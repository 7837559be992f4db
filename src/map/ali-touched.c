#include "map/ali-touched.h"

AliTouched *
ali_touched_new (void)
{
  return g_memdup2 (
      &(AliTouched){ .rows = g_array_new (FALSE, FALSE, sizeof (guint32)), .columns = g_ptr_array_new () },
      sizeof (AliTouched));
}

void
ali_touched_free (AliTouched *self)
{
  g_array_unref (self->rows);
  g_ptr_array_unref (self->columns);
  g_free (self);
}

void
ali_touched_add (AliTouched *self, const guint32 *rows, guint32 n_rows)
{
  g_autoptr (GArray) before = self->rows;
  const guint32 *had = (const guint32 *) before->data;
  guint32 i = 0, j = 0, n = 0, *merged;

  if (before->len == 0)
    {
      self->rows = g_array_append_vals (g_steal_pointer (&before), rows, n_rows);
      return;
    }
  self->rows = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), before->len + n_rows);
  merged = (guint32 *) self->rows->data;
  while (i < before->len || j < n_rows)
    {
      guint32 next = j == n_rows || (i < before->len && had[i] < rows[j]) ? had[i] : rows[j];

      merged[n++] = next;
      i += i < before->len && had[i] == next;
      j += j < n_rows && rows[j] == next;
    }
  g_array_set_size (self->rows, n);
}
