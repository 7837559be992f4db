#include "io/ali-xyz-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"

constexpr guint MAX_LINES_ABOVE = 200;
constexpr int MAX_EXACT_DIGITS = 15;

static const struct
{
  const char *name, *aliases;
} known_names[] = {
  { "x", "x|easting|east|lon|long|longitude" },
  { "y", "y|northing|north|lat|latitude" },
  { "z", "z|elevation|elev|height|altitude|alt|h" },
  { "red", "red|r" },
  { "green", "green|g" },
  { "blue", "blue|b" },
  { "intensity", "intensity|i" },
  { "classification", "classification|class" },
  { "return_number", "return_?number" },
  { "number_of_returns", "number_?of_?returns" },
};

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t' || c == '\r';
}

/* The cell at *@at, which then moves on to the next, or to the end of the line. */
static AliSpan
take_cell (const char **at, char separator)
{
  const char *start = *at, *end;
  gboolean is_quoted = FALSE;

  while (is_blank (*start) && (*start != separator || separator == ' '))
    start++;
  for (end = start; *end != '\n' && (is_quoted || (separator == ' ' ? !is_blank (*end) : *end != separator)); end++)
    is_quoted ^= *end == '"';
  *at = end + (*end != '\n');
  while (end > start && is_blank (end[-1]))
    end--;
  return end - start >= 2 && *start == '"' && end[-1] == '"' ? ali_span_between (start + 1, end - 1)
                                                             : ali_span_between (start, end);
}

static double
parse_slowly (AliSpan cell)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE * 2], *end;
  double number;

  if (cell.size == 0 || cell.size >= sizeof text)
    return NAN;
  memcpy (text, cell.data, cell.size);
  text[cell.size] = '\0';
  number = g_ascii_strtod (g_strdelimit (text, ",", '.'), &end);
  return end == text + cell.size && isfinite (number) ? number : NAN;
}

/* Few enough digits and a power of ten are both exact, so their quotient is rounded as the text would be. */
static double
parse_number (AliSpan cell, char separator)
{
  const char *at = cell.data + (cell.size > 0 && cell.data[0] == '-');
  gint64 digits = 0, divisor = 0;
  int n_digits = 0;

  for (; at < ali_span_end (cell); at++)
    if (g_ascii_isdigit (*at) && ++n_digits <= MAX_EXACT_DIGITS)
      {
        digits = 10 * digits + (*at - '0');
        divisor *= 10;
      }
    else if (divisor == 0 && (*at == '.' || (*at == ',' && separator != ',')))
      divisor = 1;
    else
      return separator == ',' && memchr (cell.data, ',', cell.size) != NULL ? NAN : parse_slowly (cell);
  return n_digits > 0 ? (double) (cell.data[0] == '-' ? -digits : digits) / (double) MAX (divisor, 1) : NAN;
}

gboolean
ali_xyz_layout_read_line (const AliXyzLayout *self, const char **at, double *numbers)
{
  const char *first = *at + strspn (*at, " \t\r");
  gboolean has_cells = *first != '\n' && *first != '#' && *first != '/';

  for (guint i = 0; has_cells && i < self->names->len; i++)
    numbers[i] = parse_number (take_cell (at, self->separator), self->separator);
  *at = (const char *) rawmemchr (*at, '\n') + 1;
  return has_cells;
}

/* Counts the cells of a line, and in *@n_numbers those that are numbers. */
static guint
count_cells (const char *line, char separator, guint *n_numbers)
{
  guint count = 0;

  for (*n_numbers = 0; line[strspn (line, " \r")] != '\n'; count++)
    *n_numbers += !isnan (parse_number (take_cell (&line, separator), separator));
  return count;
}

/* The separator by which @line has the most numbers, if those are at least three. Otherwise 0. */
static char
find_separator (const char *line, char given)
{
  guint most = 2, n_numbers;
  char best = 0;

  for (const char *candidate = given != 0 ? (const char[]){ given, 0 } : ";\t|, "; *candidate != 0; candidate++)
    if (count_cells (line, *candidate, &n_numbers) > 0 && n_numbers > most)
      {
        most = n_numbers;
        best = *candidate;
      }
  return line[strspn (line, " \t")] != '#' ? best : 0;
}

static int
find_column (const AliXyzLayout *self, const char *name)
{
  for (guint i = 0; i < self->names->len; i++)
    if (g_ascii_strcasecmp (g_ptr_array_index (self->names, i), name) == 0)
      return (int) i;
  return -1;
}

static void
rename_column (AliXyzLayout *self, guint index, const char *name)
{
  g_free (self->names->pdata[index]);
  self->names->pdata[index] = g_strdup (name);
}

static void
name_columns (AliXyzLayout *self, const char *header, guint count)
{
  guint n_numbers = 0;

  header = header != NULL ? header + strspn (header, "#/") : NULL;
  self->has_header = header != NULL && count_cells (header, self->separator, &n_numbers) >= count && n_numbers == 0;
  count = self->has_header ? count_cells (header, self->separator, &n_numbers) : count;
  for (guint i = 0; i < MIN (count, ALI_XYZ_MAX_COLUMNS); i++)
    {
      AliSpan cell = self->has_header ? take_cell (&header, self->separator) : (AliSpan){ 0 };

      g_ptr_array_add (self->names, cell.size > 0 ? g_utf8_make_valid (cell.data, (gssize) cell.size)
                                                  : g_strdup_printf ("field_%u", i + 1));
    }
}

static void
use_known_names (AliXyzLayout *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_names); i++)
    {
      g_autofree char *pattern = g_strdup_printf ("^(%s)$", known_names[i].aliases);
      int column = find_column (self, known_names[i].name);

      for (guint j = 0; column < 0 && j < self->names->len; j++)
        if (g_regex_match_simple (pattern, g_ptr_array_index (self->names, j), G_REGEX_CASELESS, 0))
          column = (int) j;
      if (column >= 0)
        rename_column (self, column, known_names[i].name);
    }
}

static gboolean
find_axes (AliXyzLayout *self, const char *const given[3], GError **error)
{
  int columns[3];

  for (guint i = 0; i < 3; i++)
    {
      columns[i] = given[i] != NULL ? find_column (self, given[i]) : 0;
      if (columns[i] < 0)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no field called “%s”."), given[i]);
    }
  use_known_names (self);
  for (guint i = 0; i < 3; i++)
    {
      if (given[i] == NULL)
        columns[i] = self->has_header ? find_column (self, known_names[i].name) : (int) i;
      if (columns[i] < 0 || (i > 0 && columns[i] == columns[0]) || (i > 1 && columns[i] == columns[1]))
        return ali_fail (error, ALI_ERROR_INVALID, _ ("A cloud needs a column each for x, y and z, and %s has none."),
                         known_names[i].name);
      self->axes[i] = columns[i];
    }
  return TRUE;
}

/* Without a header, the usual orders are x y z, then an intensity, a colour, or both. */
static void
find_colors (AliXyzLayout *self)
{
  guint count = self->names->len;
  gboolean is_usual = !self->has_header && self->axes[0] + self->axes[1] + self->axes[2] == 3;

  for (guint i = 0; i < 3; i++)
    self->colors[i] =
        is_usual && (count == 6 || count == 7) ? (int) (count - 3 + i) : find_column (self, known_names[3 + i].name);
  if (is_usual && (count == 4 || count == 7))
    rename_column (self, 3, "intensity");
}

gboolean
ali_xyz_layout_find (AliXyzLayout *self, const char *text, const AliSheetOptions *options, const char *z,
                     GError **error)
{
  const char *line = ali_skip_byte_order_mark (text), *above = NULL;
  guint n_numbers;

  *self = (AliXyzLayout){ .names = g_ptr_array_new_with_free_func (g_free) };
  for (guint number = 1; number <= MAX_LINES_ABOVE && strchr (line, '\n') != NULL; number++)
    {
      gboolean is_above = options->header_line != ALI_SHEET_NO_HEADER && number <= options->header_line;

      self->separator = is_above ? 0 : find_separator (line, options->separator);
      if (self->separator != 0)
        break;
      if (options->header_line == 0 ? line[strspn (line, " \t\r0123456789")] != '\n' : number == options->header_line)
        above = line;
      line = strchr (line, '\n') + 1;
    }
  if (self->separator == 0)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It has no lines with three numbers for x, y and z."));
  self->start = line - text;
  name_columns (self, above, count_cells (line, self->separator, &n_numbers));
  if (!find_axes (self, (const char *[]){ options->x, options->y, z }, error))
    return FALSE;
  find_colors (self);
  return TRUE;
}

void
ali_xyz_layout_clear (AliXyzLayout *self)
{
  g_clear_pointer (&self->names, g_ptr_array_unref);
}
