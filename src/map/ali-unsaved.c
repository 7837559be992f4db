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

  self->toggled = ali_bitset_new (n_rows);
  self->fields = ali_table_copy (table);
  self->definitions = ali_table_new_like (table);
  self->geometries = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->columns = g_hash_table_new_full (NULL, NULL, (GDestroyNotify) ali_column_unref, free_cells);
  return self;
}

void
ali_unsaved_free (AliUnsaved *self)
{
  ali_bitset_free (self->toggled);
  ali_table_free (self->fields);
  ali_table_free (self->definitions);
  g_hash_table_unref (self->geometries);
  g_hash_table_unref (self->columns);
  g_free (self);
}

void
ali_unsaved_grow (AliUnsaved *self, guint32 n_rows)
{
  GHashTableIter iter;
  gpointer cells;

  ali_bitset_grow (self->toggled, n_rows);
  for (guint i = 0; i < ali_table_n_columns (self->fields); i++)
    ali_column_grow (ali_table_column (self->fields, i), n_rows);
  g_hash_table_iter_init (&iter, self->columns);
  while (g_hash_table_iter_next (&iter, NULL, &cells))
    {
      ali_bitset_grow (((AliUnsavedCells *) cells)->rows, n_rows);
      ali_column_grow (((AliUnsavedCells *) cells)->stored, n_rows);
    }
}

void
ali_unsaved_note_geometry (AliUnsaved *self, guint32 row, GBytes *before, GBytes *after)
{
  GBytes *stored = g_hash_table_lookup (self->geometries, GUINT_TO_POINTER (row));

  if (stored == NULL && !g_bytes_equal (before, after))
    g_hash_table_insert (self->geometries, GUINT_TO_POINTER (row), g_bytes_ref (before));
  else if (stored != NULL && g_bytes_equal (stored, after))
    g_hash_table_remove (self->geometries, GUINT_TO_POINTER (row));
}

AliUnsavedCells *
ali_unsaved_track (AliUnsaved *self, AliColumn *column)
{
  AliUnsavedCells *cells = g_hash_table_lookup (self->columns, column);

  if (cells == NULL)
    {
      cells = g_new (AliUnsavedCells, 1);
      cells->rows = ali_bitset_new (self->toggled->size);
      cells->stored = ali_column_new (ali_column_get_field (column), self->toggled->size);
      g_hash_table_insert (self->columns, ali_column_ref (column), cells);
    }
  return cells;
}

void
ali_unsaved_note_cell (AliUnsavedCells *cells, guint32 row, AliValue before, AliValue after)
{
  if (ali_bitset_has (cells->rows, row))
    before = ali_column_get (cells->stored, row);
  /* Writing NULL over NULL would fill the memory of a new field for nothing. */
  else if (before.type != ALI_VALUE_NULL || ali_column_get (cells->stored, row).type != ALI_VALUE_NULL)
    ali_column_set (cells->stored, row, before);
  ali_bitset_put (cells->rows, row, !ali_value_equal (before, after));
}

const AliBitset *
ali_unsaved_note_column (AliUnsaved *self, AliColumn *column)
{
  AliUnsavedCells *cells;

  g_hash_table_remove (self->columns, column);
  cells = ali_unsaved_track (self, column);
  for (guint32 row = 0; row < cells->rows->size; row++)
    if (ali_column_get (column, row).type != ALI_VALUE_NULL)
      ali_bitset_put (cells->rows, row, TRUE);
  return cells->rows;
}

const char *
ali_unsaved_get_name (const AliUnsaved *self, const AliColumn *column)
{
  guint position;

  return g_ptr_array_find (self->fields->columns, column, &position)
             ? ali_table_field (self->definitions, position)->name
             : NULL;
}

static gboolean
has_any (const AliBitset *rows, const AliBitset *present)
{
  for (guint32 row = 0; rows->count > 0 && (row = ali_bitset_next (rows, row)) < rows->size; row++)
    if (ali_bitset_has (present, row))
      return TRUE;
  return FALSE;
}

gboolean
ali_unsaved_is_empty (const AliUnsaved *self, const AliTable *table, const AliBitset *present)
{
  if (self->toggled->count > 0 || g_hash_table_size (self->geometries) > 0 ||
      ali_table_n_columns (table) != ali_table_n_columns (self->fields))
    return FALSE;
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      const AliUnsavedCells *cells = g_hash_table_lookup (self->columns, ali_table_column (table, i));

      if (ali_table_column (table, i) != ali_table_column (self->fields, i) ||
          !g_str_equal (ali_table_field (table, i)->name, ali_table_field (self->definitions, i)->name) ||
          (cells != NULL && has_any (cells->rows, present)))
        return FALSE;
    }
  return TRUE;
}

AliBitset *
ali_unsaved_get_rows (const AliUnsaved *self, const AliBitset *present)
{
  AliBitset *rows = ali_bitset_new (self->toggled->size);
  GHashTableIter iter;
  gpointer row, cells;

  g_hash_table_iter_init (&iter, self->geometries);
  while (g_hash_table_iter_next (&iter, &row, NULL))
    ali_bitset_put (rows, GPOINTER_TO_UINT (row), TRUE);
  g_hash_table_iter_init (&iter, self->columns);
  while (g_hash_table_iter_next (&iter, NULL, &cells))
    ali_bitset_unite (rows, ((AliUnsavedCells *) cells)->rows);
  ali_bitset_intersect (rows, present);
  ali_bitset_unite (rows, self->toggled);
  return rows;
}

AliRowChange
ali_unsaved_get_change (const AliUnsaved *self, const AliBitset *present, guint32 row)
{
  gboolean changed = g_hash_table_contains (self->geometries, GUINT_TO_POINTER (row));
  GHashTableIter iter;
  gpointer cells;

  if (ali_bitset_has (self->toggled, row))
    return ali_bitset_has (present, row) ? ALI_ROW_ADDED : ALI_ROW_DELETED;
  g_hash_table_iter_init (&iter, self->columns);
  while (g_hash_table_iter_next (&iter, NULL, &cells))
    changed |= ali_bitset_has (((AliUnsavedCells *) cells)->rows, row);
  return changed && ali_bitset_has (present, row) ? ALI_ROW_CHANGED : ALI_ROW_UNCHANGED;
}

AliWkb
ali_unsaved_get_geometry (const AliUnsaved *self, const AliGeometryStore *store, guint32 row)
{
  GBytes *replaced = g_hash_table_lookup (self->geometries, GUINT_TO_POINTER (row));

  return replaced != NULL ? ali_wkb_from_bytes (replaced) : ali_geometry_store_get (store, row);
}

AliValue
ali_unsaved_get_value (const AliUnsaved *self, const AliColumn *column, guint32 row)
{
  const AliUnsavedCells *cells = g_hash_table_lookup (self->columns, column);

  return ali_column_get (cells != NULL && ali_bitset_has (cells->rows, row) ? cells->stored : column, row);
}
