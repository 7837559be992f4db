#include "io/ali-csv-save.h"

#include <glib/gi18n.h>

#include "geo/ali-wkt.h"
#include "io/ali-comparison.h"
#include "io/ali-sheet-text.h"

/* Where a column of the new file comes from. */
typedef struct
{
  int old;                   /* its position in the old one, or -1 */
  const AliFieldPlan *field; /* NULL if it is none */
} Origin;

typedef struct
{
  const AliSheet *before;
  AliSheet *after;
  const AliRewrite *rewrite;
  GArray *origins, *records, *cells;
  AliSpan header, newline;
  GString *text;
  AliOutput *output;
  gboolean has_line; /* written, which the next has to be set apart from */
} Splice;

static const AliFieldPlan *
find_stored_field (const AliRewrite *rewrite, int position)
{
  for (guint i = 0; i < rewrite->fields->len; i++)
    if (ali_rewrite_field (rewrite, i)->stored == position)
      return ali_rewrite_field (rewrite, i);
  return NULL;
}

static void
add_column (Splice *splice, AliSheetColumn column, Origin origin)
{
  column.name = g_strdup (origin.field != NULL ? ali_column_get_field (origin.field->column)->name : column.name);
  g_array_append_val (splice->after->columns, column);
  g_array_append_val (splice->origins, origin);
}

/* A new field goes after the one before it, or at the end if it is the last. */
static void
add_new_columns (Splice *splice, guint *n_fields, guint end)
{
  for (; *n_fields < end; (*n_fields)++)
    {
      const AliFieldPlan *field = ali_rewrite_field (splice->rewrite, *n_fields);
      AliSpelling spelling = { ali_column_get_field (field->column)->type, splice->before->mark, ALI_DATES_YEAR_FIRST,
                               '-' };

      if (field->stored < 0)
        add_column (splice, (AliSheetColumn){ .spelling = spelling }, (Origin){ -1, field });
    }
}

static void
plan_columns (Splice *splice)
{
  guint n_fields = 0;
  int n_stored = 0;

  for (guint i = 0; i < splice->before->columns->len; i++)
    {
      const AliSheetColumn *column = ali_sheet_column (splice->before, i);
      const AliFieldPlan *field =
          ali_role_is_field (column->role) ? find_stored_field (splice->rewrite, n_stored++) : NULL;

      if (field != NULL)
        add_new_columns (splice, &n_fields, field - ali_rewrite_field (splice->rewrite, 0) + 1);
      if (field != NULL || !ali_role_is_field (column->role))
        add_column (splice, *column, (Origin){ (int) i, field });
    }
  add_new_columns (splice, &n_fields, splice->rewrite->fields->len);
}

/* The text of a cell, or NULL if the one in the row's record is still right. */
static const char *
spell_cell (const Splice *splice, guint index, guint32 row, gboolean is_new)
{
  const AliVectorContent *content = splice->rewrite->content;
  const AliSheetColumn *column = ali_sheet_column (splice->after, index);
  const AliFieldPlan *field = g_array_index (splice->origins, Origin, index).field;
  g_autofree char *wkt = NULL;

  if (column->role == ALI_ROLE_NONE ||
      (!is_new && (column->role == ALI_ROLE_FIELD
                       ? ali_field_plan_keeps (field, row)
                       : !ali_row_is_reshaped (content, row) || !ali_bitset_has (content->present, row))))
    return NULL;
  if (column->role != ALI_ROLE_WKT)
    return ali_spelling_write (&column->spelling, ali_column_get (field->column, row), splice->text);
  wkt = ali_wkt_from_wkb (ali_geometry_store_get (content->store, row));
  return g_string_assign (splice->text, wkt != NULL ? wkt : "")->str;
}

/* @row is G_MAXUINT32 for the header. */
static void
join_cells (const Splice *splice, guint32 row, AliSpan old, GString *record)
{
  const GArray *cells = splice->cells;
  char separator = splice->before->separator;
  g_autofree char *copy = g_strndup (old.data, old.size);
  gsize needed = 0;

  ali_csv_split (&(const char *){ copy != NULL ? copy : "" }, separator, splice->cells);
  for (guint i = 0; i < splice->origins->len; i++)
    {
      Origin origin = g_array_index (splice->origins, Origin, i);
      AliCsvCell cell =
          (guint) origin.old < cells->len ? g_array_index (cells, AliCsvCell, origin.old) : (AliCsvCell){ 0 };
      const char *name = ali_sheet_column (splice->after, i)->name;
      const char *text = row != G_MAXUINT32 ? spell_cell (splice, i, row, old.data == NULL)
                         : origin.old < 0 || !g_str_equal (name, ali_sheet_column (splice->before, origin.old)->name)
                             ? name
                             : NULL;

      if (i > 0)
        g_string_append_c (record, separator);
      if (text == NULL)
        ali_span_append (record, cell.raw);
      else
        ali_csv_append (record, text, separator, cell.is_quoted && *text != '\0');
      if (text != NULL || cell.raw.data != NULL)
        needed = record->len;
    }
  if (cells->len <= splice->before->columns->len)
    g_string_truncate (record, needed);
  for (guint i = splice->before->columns->len; i < cells->len; i++)
    ali_span_append (g_string_append_c (record, separator), g_array_index (cells, AliCsvCell, i).raw);
}

static gboolean
edit_row (gpointer data, guint32 row, AliSpan old, GString *record, GError **error)
{
  const Splice *splice = data;

  join_cells (splice, row, old, record);
  ali_csv_split (&(const char *){ record->str }, splice->before->separator, splice->cells);
  return ali_csv_measure (splice->cells) > 0 ||
         ali_fail (error, ALI_ERROR_UNFIT,
                   _ ("Feature %lld has no values, so it would be an empty line. Fill it in, or delete it."),
                   (long long) ali_geometry_store_get_fid (splice->rewrite->content->store, row));
}

static void
write_row (gpointer data, guint32 row, gint64 position, AliSpan record)
{
  Splice *splice = data;
  AliSpan gap = position < 0
                    ? splice->newline
                    : ali_span_between (
                          ali_span_end (position > 0 ? ali_span_nth (splice->records, position - 1) : splice->header),
                          ali_span_nth (splice->records, position).data);

  if (splice->has_line || position == 0)
    ali_output_add (splice->output, gap.size == 0 && splice->has_line ? splice->newline : gap);
  ali_output_add (splice->output, record);
  splice->has_line = TRUE;
}

/* Some encodings have two ways to write one character. */
static gboolean
converts_back (const AliRewritable *file, const char *text)
{
  g_autofree char *stored = NULL, *converted = NULL;
  gsize size, converted_size;

  if (file->encoding == NULL)
    return TRUE;
  converted = g_convert (text, -1, file->encoding, "UTF-8", NULL, &converted_size, NULL);
  return converted != NULL && g_file_get_contents (file->path, &stored, &size, NULL) && size == converted_size &&
         memcmp (stored, converted, size) == 0;
}

static gboolean
splice_text (Splice *splice, const char *text, GError **error)
{
  const char *line_end = strpbrk (text, "\r\n");
  g_autoptr (GString) header = g_string_new (NULL);
  g_auto (AliSheetCursor) cursor;
  AliSpan last;

  ali_sheet_cursor_init (&cursor, splice->before, text);
  last = splice->header = cursor.header;
  splice->newline =
      line_end != NULL ? (AliSpan){ line_end, 1 + g_str_has_prefix (line_end, "\r\n") } : (AliSpan){ "\n", 1 };
  while (ali_sheet_cursor_step (&cursor))
    g_array_append_vals (splice->records, (last = cursor.record, &last), 1);
  plan_columns (splice);
  if (splice->before->has_header)
    join_cells (splice, G_MAXUINT32, splice->header, header);
  splice->has_line = splice->before->has_header;
  ali_output_add (splice->output, ali_span_between (text, splice->header.data));
  ali_output_add (splice->output, ali_span_of (header));
  if (!ali_splice (splice->rewrite, splice->records, &(AliSplicer){ edit_row, write_row }, splice, error))
    return FALSE;
  ali_output_write (splice->output, ali_span_end (last), strlen (ali_span_end (last)));
  return ali_output_finish (splice->output, error);
}

static gboolean
write_csv (const AliRewrite *rewrite, GError **error)
{
  AliSheet *const *sheets = rewrite->details;
  g_autofree char *text = ali_read_text_file (rewrite->file->path, &(const char *){ rewrite->file->encoding }, error);
  g_autoptr (GArray) origins = g_array_new (FALSE, FALSE, sizeof (Origin)), records = ali_spans_new (),
                     cells = ali_csv_cells_new ();
  g_autoptr (GString) buffer = g_string_new (NULL);
  g_autoptr (AliOutput) output = ali_output_new (rewrite->staged_path, rewrite->file->encoding);

  if (text != NULL && !converts_back (rewrite->file, text))
    return ali_fail_as_not_understood (error);
  return text != NULL && splice_text (&(Splice){ sheets[0], sheets[1], rewrite, origins, records, cells, .text = buffer,
                                                 .output = output },
                                      text, error);
}

static gboolean
read_back (const AliRewrite *rewrite, AliComparison *comparison, GError **error)
{
  g_autofree char *text = ali_read_text_file (rewrite->staged_path, &(const char *){ rewrite->file->encoding }, error);
  gboolean going = text != NULL;
  g_auto (AliSheetCursor) cursor;

  ali_sheet_cursor_init (&cursor, ((AliSheet *const *) rewrite->details)[1], going ? text : "");
  for (gint64 fid = 1; going && ali_sheet_cursor_step (&cursor); fid++)
    {
      ali_sheet_cursor_read (&cursor);
      going = ali_comparison_add (comparison, fid, ali_wkb_from_bytes (cursor.geometry), cursor.values, error);
    }
  return going;
}

static const char *
object_to_value (const AliRewritable *file, AliValue value)
{
  return value.type == ALI_VALUE_TEXT && value.as.text[0] == '\0' ? _ ("CSV cannot tell empty text from NULL") : NULL;
}

const AliRewriter ali_csv_rewriter = { write_csv, read_back, NULL, object_to_value };

gboolean
ali_csv_save (AliRewritable *file, AliSheet **sheet, const AliVectorContent *content, GArray *amendments,
              GError **error)
{
  AliSheet *sheets[] = { *sheet, ali_sheet_new_like (*sheet) };
  gboolean saved = ali_rewritable_save (file, content, sheets, amendments, error);

  *sheet = sheets[saved];
  ali_sheet_free (sheets[!saved]);
  return saved;
}
