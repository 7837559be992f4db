#include "table/ali-table.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

AliTable *
ali_table_new (void)
{
  AliTable *self = g_new0 (AliTable, 1);

  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_column_unref);
  return self;
}

AliTable *
ali_table_copy (const AliTable *self)
{
  AliTable *copy = ali_table_new ();

  for (guint i = 0; i < ali_table_n_columns (self); i++)
    ali_table_add (copy, ali_column_ref (ali_table_column (self, i)));
  return copy;
}

void
ali_table_free (AliTable *self)
{
  g_ptr_array_unref (self->columns);
  g_free (self);
}

void
ali_table_add (AliTable *self, AliColumn *column)
{
  g_ptr_array_add (self->columns, column);
}

GPtrArray *
ali_table_list_names (const AliTable *self)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < ali_table_n_columns (self); i++)
    g_ptr_array_add (names, g_strdup (ali_table_field (self, i)->name));
  return names;
}

gboolean
ali_table_contains (const AliTable *self, const AliColumn *column)
{
  return g_ptr_array_find (self->columns, column, NULL);
}

AliColumn *
ali_table_find_exact (const AliTable *self, const char *name)
{
  for (guint i = 0; i < ali_table_n_columns (self); i++)
    if (g_str_equal (ali_table_field (self, i)->name, name))
      return ali_table_column (self, i);
  return NULL;
}

AliColumn *
ali_table_find (const AliTable *self, const char *name, GError **error)
{
  AliColumn *exact = ali_table_find_exact (self, name);
  g_autofree char *folded = exact == NULL ? g_utf8_casefold (name, -1) : NULL;

  if (exact != NULL)
    return exact;
  for (guint i = 0; i < ali_table_n_columns (self); i++)
    {
      g_autofree char *candidate = g_utf8_casefold (ali_table_field (self, i)->name, -1);

      if (g_str_equal (candidate, folded))
        return ali_table_column (self, i);
    }
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no field called “%s”."), name);
}

AliTable *
ali_table_new_like (const AliTable *other)
{
  AliTable *self = ali_table_new ();

  for (guint i = 0; i < ali_table_n_columns (other); i++)
    ali_table_add (self, ali_column_new (ali_table_field (other, i), 0));
  return self;
}
