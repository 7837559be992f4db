#include "table/ali-csv.h"

#include <string.h>

#include "base/ali-number.h"

static gboolean
ends_cell (char character, char separator)
{
  return character == separator || character == '\n' || character == '\r' || character == '\0';
}

static gboolean
is_padding (char character, char separator)
{
  return character == ' ' || (character == '\t' && separator != '\t');
}

static const char *
skip_padding (const char *at, char separator)
{
  while (is_padding (*at, separator))
    at++;
  return at;
}

/* NULL unless there is one at the end of the cell: then the quote at its start was only a character. */
static const char *
find_closing_quote (const char *at, char separator)
{
  while ((at = strchr (at, '"')) != NULL && at[1] == '"')
    at += 2;
  return at != NULL && ends_cell (*skip_padding (at + 1, separator), separator) ? at : NULL;
}

static AliCsvCell
read_cell (const char *start, char separator)
{
  const char *first = skip_padding (start, separator), *end = first, *last;
  const char *closing = *first == '"' ? find_closing_quote (first + 1, separator) : NULL;

  if (closing != NULL)
    return (AliCsvCell){ ali_span_between (start, skip_padding (closing + 1, separator)),
                         ali_span_between (first + 1, closing), TRUE };
  while (!ends_cell (*end, separator))
    end++;
  for (last = end; last > first && is_padding (last[-1], separator);)
    last--;
  return (AliCsvCell){ ali_span_between (start, end), ali_span_between (first, last) };
}

AliSpan
ali_csv_split (const char **at, char separator, GArray *cells)
{
  const char *start = *at, *end;
  guint count = 0;

  for (const char *next = start;; next = end + 1)
    {
      AliCsvCell cell = read_cell (next, separator);

      if (count == cells->len)
        g_array_set_size (cells, count + 1);
      g_array_index (cells, AliCsvCell, count++) = cell;
      end = ali_span_end (cell.raw);
      if (*end != separator || *end == '\0')
        break;
    }
  g_array_set_size (cells, count);
  *at = end + (end[0] == '\r' && end[1] == '\n') + (*end != '\0');
  return ali_span_between (start, end);
}

guint
ali_csv_measure (const GArray *cells)
{
  guint count = cells->len;

  while (count > 0 && g_array_index (cells, AliCsvCell, count - 1).content.size == 0)
    count--;
  return count;
}

char *
ali_csv_get_text (const GArray *cells, guint index, GString *buffer)
{
  AliCsvCell cell = index < cells->len ? g_array_index (cells, AliCsvCell, index) : (AliCsvCell){ 0 };
  gsize length = 0;

  if (buffer->allocated_len <= cell.content.size)
    g_string_set_size (buffer, cell.content.size);
  for (gsize i = 0; i < cell.content.size; i += 1 + (cell.is_quoted && cell.content.data[i] == '"'))
    buffer->str[length++] = cell.content.data[i];
  buffer->str[buffer->len = length] = '\0';
  return buffer->str;
}

void
ali_csv_append (GString *record, const char *text, char separator, gboolean is_quoted)
{
  /* Semicolons and tabs too, since a spreadsheet may split at those whatever the file's own separator is. */
  is_quoted |= strpbrk (text, (char[]){ '"', '\r', '\n', ';', '\t', separator, '\0' }) != NULL || text[0] == ' ' ||
               g_str_has_suffix (text, " ");
  if (!is_quoted)
    {
      g_string_append (record, text);
      return;
    }
  g_string_append_c (record, '"');
  for (const char *at = text; *at != '\0'; at++)
    g_string_append_len (record, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
  g_string_append_c (record, '"');
}

gboolean
ali_text_is_like_formula (const char *text)
{
  const char *first = text + strspn (text, " \t\r\n");

  return *first != '\0' && strchr ("=+-@", *first) != NULL &&
         (strchr ("+-", *first) == NULL || first[1 + strspn (first + 1, "0123456789.,")] != '\0');
}

void
ali_csv_append_guarded (GString *record, AliValue value, char separator)
{
  g_autofree char *text = NULL;

  if (value.type == ALI_VALUE_NULL)
    return;
  if (value.type != ALI_VALUE_TEXT)
    text = ali_value_to_string (value);
  else if (ali_text_is_like_formula (value.as.text))
    text = g_strconcat ("'", value.as.text, NULL);
  ali_csv_append (record, text != NULL ? text : value.as.text, separator, FALSE);
}
