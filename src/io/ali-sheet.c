#include "io/ali-sheet.h"

#include "geo/ali-wkt.h"

static void
clear_column (gpointer column)
{
  g_free (((AliSheetColumn *) column)->name);
}

AliSheet *
ali_sheet_new_like (const AliSheet *other)
{
  AliSheet *self = g_memdup2 (other, sizeof *other);

  self->columns = g_array_new (FALSE, TRUE, sizeof (AliSheetColumn));
  g_array_set_clear_func (self->columns, clear_column);
  return self;
}

void
ali_sheet_free (AliSheet *self)
{
  g_array_unref (self->columns);
  g_free (self);
}

int
ali_sheet_find_role (const AliSheet *self, AliRole role)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (ali_sheet_column (self, i)->role == role)
      return (int) i;
  return -1;
}

AliTable *
ali_sheet_list_fields (const AliSheet *self)
{
  AliTable *table = ali_table_new ();

  for (guint i = 0; i < self->columns->len; i++)
    {
      const AliSheetColumn *column = ali_sheet_column (self, i);
      AliField field = { column->name, column->spelling.type, .read_only = column->role != ALI_ROLE_FIELD,
                         .axis = column->role == ALI_ROLE_X   ? ALI_AXIS_X
                                 : column->role == ALI_ROLE_Y ? ALI_AXIS_Y
                                                              : ALI_AXIS_NONE };

      if (ali_role_is_field (column->role))
        ali_table_add (table, ali_column_new (&field, 0));
    }
  return table;
}

void
ali_sheet_cursor_init (AliSheetCursor *self, const AliSheet *sheet, const char *text)
{
  *self = (AliSheetCursor){ sheet,
                            ali_skip_byte_order_mark (text),
                            .cells = ali_csv_cells_new (),
                            .values = g_new0 (AliValue, sheet->columns->len + 1),
                            .text = g_string_new (NULL),
                            .spelled = g_string_new (NULL),
                            .texts = g_string_chunk_new (1024) };
  for (guint i = 0; i < sheet->n_lines_above && *self->next != '\0'; i++)
    ali_csv_split (&self->next, sheet->separator, self->cells);
  g_array_set_size (self->cells, 0);
  self->header =
      sheet->has_header ? ali_csv_split (&self->next, sheet->separator, self->cells) : (AliSpan){ self->next, 0 };
}

gboolean
ali_sheet_cursor_step (AliSheetCursor *self)
{
  while (*self->next != '\0')
    {
      self->record = ali_csv_split (&self->next, self->sheet->separator, self->cells);
      if (ali_csv_measure (self->cells) > 0)
        return TRUE;
    }
  return FALSE;
}

static GBytes *
point_new (const AliSheet *sheet, AliValue x, AliValue y)
{
  struct __attribute__ ((packed))
  {
    guint8 is_little_endian;
    guint32 kind;
    double x, y;
  } wkb = { 1, ALI_SHAPE_POINT, x.as.real, y.as.real };
  gboolean is_usable = x.type != ALI_VALUE_NULL && y.type != ALI_VALUE_NULL &&
                       (!sheet->is_geographic || ali_point_is_on_globe ((AliPoint){ x.as.real, y.as.real }));

  return g_bytes_new (&wkb, is_usable ? sizeof wkb : 0);
}

void
ali_sheet_cursor_read (AliSheetCursor *self)
{
  AliValue by_role[ALI_ROLE_Y + 1] = { 0 }, *value = self->values;

  g_clear_pointer (&self->geometry, g_bytes_unref);
  g_string_chunk_clear (self->texts);
  for (guint i = 0; i < self->sheet->columns->len; i++)
    {
      const AliSheetColumn *column = ali_sheet_column (self->sheet, i);
      const char *text = ali_csv_get_text (self->cells, i, self->text);

      if (column->role == ALI_ROLE_WKT)
        self->geometry = ali_wkt_to_wkb (text);
      if (!ali_role_is_field (column->role))
        continue;
      *value = ali_spelling_read (&column->spelling,
                                  column->spelling.type == ALI_FIELD_TEXT ? text : g_strstrip (self->text->str),
                                  self->spelled);
      if (value->type == ALI_VALUE_TEXT)
        value->as.text = g_string_chunk_insert (self->texts, value->as.text);
      by_role[column->role] = *value++;
    }
  if (self->geometry == NULL)
    self->geometry = point_new (self->sheet, by_role[ALI_ROLE_X], by_role[ALI_ROLE_Y]);
}

void
ali_sheet_cursor_clear (AliSheetCursor *self)
{
  g_array_unref (self->cells);
  g_free (self->values);
  g_bytes_unref (self->geometry);
  g_string_free (self->text, TRUE);
  g_string_free (self->spelled, TRUE);
  g_string_chunk_free (self->texts);
}
