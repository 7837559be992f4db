#include "map/ali-unsaved.h"

static void
free_cells (gpointer data)
{
  AliUnsavedCells *cells = data;

  ali_bitset_free (cells->rows);
  ali_column_unref (cells->stored);
  g_free (cells);
}

AliUnsaved *
ali_unsaved_new (const AliTable *table, guint32 n_rows)
{
  AliUnsaved *self = g_new (AliUnsaved, 1);

  self->n_rows = n_rows;
  self->fields = ali_table_copy (table);
  self->geometries = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->columns = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) ali_column_unref, free_cells);
  return self;
}

void
ali_unsaved_free (AliUnsaved *self)
{
  ali_table_free (self->fields);
  g_hash_table_unref (self->geometries);
  g_hash_table_unref (self->columns);
  g_free (self);
}

void
ali_unsaved_note_geometry (AliUnsaved *self, guint32 row, GBytes *before, GBytes *after)
{
  GBytes *stored = g_hash_table_lookup (self->geometries, GUINT_TO_POINTER (row));

  if (stored == NULL)
    g_hash_table_insert (self->geometries, GUINT_TO_POINTER (row), g_bytes_ref (before));
  else if (g_bytes_equal (stored, after))
    g_hash_table_remove (self->geometries, GUINT_TO_POINTER (row));
}

AliUnsavedCells *
ali_unsaved_track (AliUnsaved *self, AliColumn *column)
{
  AliUnsavedCells *cells = g_hash_table_lookup (self->columns, column);

  if (cells == NULL)
    {
      cells = g_new (AliUnsavedCells, 1);
      cells->rows = ali_bitset_new (self->n_rows);
      cells->stored = ali_column_new (ali_column_get_field (column), self->n_rows);
      g_hash_table_insert (self->columns, ali_column_ref (column), cells);
    }
  return cells;
}

void
ali_unsaved_note_cell (AliUnsavedCells *cells, guint32 row, AliValue before, AliValue after)
{
  if (ali_bitset_has (cells->rows, row))
    before = ali_column_get (cells->stored, row);
  else
    ali_column_set (cells->stored, row, before);
  ali_bitset_put (cells->rows, row, !ali_value_equal (before, after));
}

gboolean
ali_unsaved_is_empty (const AliUnsaved *self, const AliTable *table)
{
  if (g_hash_table_size (self->geometries) > 0 || ali_table_n_columns (table) != ali_table_n_columns (self->fields))
    return FALSE;
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const AliUnsavedCells *cells = g_hash_table_lookup (self->columns, ali_table_column (table, i));

      if (ali_table_column (table, i) != ali_table_column (self->fields, i) ||
          (cells != NULL && cells->rows->count > 0))
        return FALSE;
    }
  return TRUE;
}

AliBitset *
ali_unsaved_get_rows (const AliUnsaved *self)
{
  AliBitset *rows = ali_bitset_new (self->n_rows);
  GHashTableIter iter;
  gpointer row, cells;

  g_hash_table_iter_init (&iter, self->geometries);
  while (g_hash_table_iter_next (&iter, &row, NULL))
    ali_bitset_put (rows, GPOINTER_TO_UINT (row), TRUE);
  g_hash_table_iter_init (&iter, self->columns);
  while (g_hash_table_iter_next (&iter, NULL, &cells))
    ali_bitset_unite (rows, ((AliUnsavedCells *) cells)->rows);
  return rows;
}
