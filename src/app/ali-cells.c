#include "app/ali-cells.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "base/ali-sort.h"
#include "edit/ali-table-command.h"
#include "table/ali-csv.h"

/* More would hold up the window, and then the program that they are pasted into. */
constexpr int MAX_COPIED_CELLS = 5000000;

void
ali_cells_clear (AliCells *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
}

char *
ali_cells_to_text (const AliCells *self, gboolean with_names, GError **error)
{
  g_autofree char *limit = ali_number_format (MAX_COPIED_CELLS, 0);
  guint n_columns = self->columns->len;
  GString *text;

  if ((guint64) self->rows->len * n_columns > MAX_COPIED_CELLS)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("At most %s cells can be copied. Export the layer instead."),
                          limit);
  text = g_string_new (NULL);
  for (guint j = 0; with_names && j < n_columns; j++)
    {
      ali_csv_append_guarded (text, ALI_TEXT (ali_column_get_field (self->columns->pdata[j])->name), '\t');
      g_string_append_c (text, j + 1 < n_columns ? '\t' : '\n');
    }
  for (guint i = 0; i < self->rows->len; i++)
    for (guint j = 0; j < n_columns; j++)
      {
        AliValue value = ali_column_get (self->columns->pdata[j], ali_row_nth (self->rows, i));

        /* The quotes tell an empty text from NULL. */
        if (ali_value_equal (value, ALI_TEXT ("")))
          ali_csv_append (text, "", '\t', TRUE);
        else
          ali_csv_append_guarded (text, value, '\t');
        g_string_append_c (text, j + 1 < n_columns ? '\t' : '\n');
      }
  return g_string_free (text, FALSE);
}

/* New values, row by row. A single one stands for every cell. */
typedef struct
{
  const AliValue *values;
  guint32 n_rows;
  guint n_columns;
  gboolean fills;
} Block;

/* Whether @given is what copying @old gives, which may be pasted back even where nothing can be written. */
static gboolean
is_copy_of (AliValue given, AliValue old)
{
  g_autofree char *text = ali_value_to_string (old);

  return given.type == ALI_VALUE_TEXT && old.type != ALI_VALUE_NULL && g_str_equal (given.as.text, text);
}

/* Leaves *@part NULL if the column has those values already. @order lists the block's rows by their place in the file.
 */
static gboolean
plan_column (const AliCells *self, const Block *block, guint index, const guint32 *order, AliCommand **part,
             GError **error)
{
  AliColumn *column = self->columns->pdata[index];
  const AliField *field = ali_column_get_field (column);
  g_autoptr (AliColumn) values = ali_column_new (field, 0);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autofree guint32 *rows = g_new (guint32, block->n_rows + 1);
  guint32 n_rows = 0;

  for (guint32 i = 0; i < block->n_rows; i++)
    {
      guint32 row = ali_row_nth (self->rows, order[i]);
      AliValue given = block->values[block->fills ? 0 : (gsize) order[i] * block->n_columns + index], value = given;
      AliValue old = ali_column_get (column, row);

      if (ali_value_equal (given, old) || !ali_bitset_has (ali_feature_layer_get_present (self->layer), row))
        continue;
      if (!ali_feature_layer_accept (self->layer, field, &value, texts, error))
        {
          if (!is_copy_of (given, old))
            {
              g_prefix_error (error, _ ("Feature %lld: "), (long long) ali_feature_layer_get_fid (self->layer, row));
              return FALSE;
            }
          g_clear_error (error);
        }
      else if (!ali_value_equal (value, old))
        {
          rows[n_rows++] = row;
          ali_column_append (values, value);
        }
    }
  *part = n_rows > 0 ? ali_set_cells_command_new (self->layer, column, rows, n_rows, values, error) : NULL;
  return n_rows == 0 || *part != NULL;
}

static gboolean
write_block (const AliCells *self, AliEditor *editor, const Block *block, const char *label, GError **error)
{
  g_autofree guint64 *keys = g_new (guint64, block->n_rows + 1);
  g_autofree guint32 *order = g_new (guint32, block->n_rows + 1);
  g_autoptr (AliCommand) step = NULL;

  if (!ali_feature_layer_check_editable (self->layer, error))
    return FALSE;
  for (guint32 i = 0; i < block->n_rows; i++)
    {
      keys[i] = ali_row_nth (self->rows, i);
      order[i] = i;
    }
  ali_sort_keys (keys, order, block->n_rows);
  for (guint i = 0; i < block->n_columns; i++)
    {
      AliCommand *part = NULL;

      if (!plan_column (self, block, i, order, &part, error))
        return FALSE;
      if (part == NULL)
        continue;
      part->label = label;
      part->next = step;
      step = part;
    }
  if (step != NULL)
    ali_history_apply (ali_editor_get_history (editor), g_steal_pointer (&step));
  return TRUE;
}

gboolean
ali_cells_fill (const AliCells *self, AliEditor *editor, AliValue value, GError **error)
{
  return write_block (self, editor, &(Block){ &value, self->rows->len, self->columns->len, TRUE }, _ ("Change Values"),
                      error);
}

void
ali_cells_measure_text (const char *text, guint32 *n_rows, guint *n_columns)
{
  g_autoptr (GArray) cells = ali_csv_cells_new ();

  for (*n_rows = *n_columns = 0; *text != '\0'; ++*n_rows)
    {
      ali_csv_split (&text, '\t', cells);
      *n_columns = MAX (*n_columns, cells->len);
    }
}

/* The apostrophe that guards a copied formula is no part of the value. */
static AliValue
read_pasted (const GArray *cells, guint index, GString *buffer, GStringChunk *texts)
{
  const char *text = ali_csv_get_text (cells, index, buffer);

  if (text[0] == '\0' && !g_array_index (cells, AliCsvCell, index).is_quoted)
    return ALI_NULL;
  return ALI_TEXT (g_string_chunk_insert (texts, text + (text[0] == '\'' && ali_text_is_like_formula (text + 1))));
}

gboolean
ali_cells_paste (const AliCells *self, AliEditor *editor, const char *text, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (GArray) cells = ali_csv_cells_new ();
  g_autofree AliValue *values = NULL;
  Block block = { 0 };

  if (!g_utf8_validate (text, -1, NULL) || text[0] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no text to paste."));
  ali_cells_measure_text (text, &block.n_rows, &block.n_columns);
  if (block.n_rows > self->rows->len || block.n_columns > self->columns->len)
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("The text has %u × %u cells (rows × columns), and the table has room for %u × %u from here."),
                     block.n_rows, block.n_columns, self->rows->len, self->columns->len);

  block.values = values = g_new (AliValue, (gsize) block.n_rows * block.n_columns);
  for (guint32 i = 0; i < block.n_rows; i++)
    {
      ali_csv_split (&text, '\t', cells);
      for (guint j = 0; j < block.n_columns; j++)
        values[(gsize) i * block.n_columns + j] = j < cells->len ? read_pasted (cells, j, buffer, texts) : ALI_NULL;
    }
  if (block.n_rows == 1 && block.n_columns == 1)
    block = (Block){ values, self->rows->len, self->columns->len, TRUE };
  return write_block (self, editor, &block, _ ("Paste Cells"), error);
}

AliValue
ali_cells_read_typed (const AliField *field, char *text, AliValue old)
{
  if (field->type != ALI_FIELD_TEXT)
    return g_strstrip (text)[0] != '\0' ? ALI_TEXT (text) : ALI_NULL;
  return text[0] != '\0' || old.type != ALI_VALUE_NULL ? ALI_TEXT (text) : ALI_NULL;
}
