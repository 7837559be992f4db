/* Works out the separator of a table, its header, and the type of each column. */

#include "io/ali-sheet-position.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-feature-layer.h"

enum
{
  SAMPLED_LINES = 200,
  MAX_LINES_ABOVE = 50,
  MAX_CELLS = 1 << 30
};

typedef struct
{
  guint n_cells, n_filled;
  guint extent; /* up to the last that is filled */
  guint n_numbers, n_fractions;
  gboolean names_position;
} Line;

static GArray *
sample_lines (const char *text, char separator, gboolean closely)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GArray) cells = ali_csv_cells_new ();
  g_autoptr (GString) buffer = g_string_new (NULL);

  while (*text != '\0' && lines->len < SAMPLED_LINES)
    {
      guint axes = 0;
      Line line = { 0 };

      ali_csv_split (&text, separator, cells);
      line.n_cells = cells->len;
      line.extent = ali_csv_measure (cells);
      for (guint i = 0; closely && lines->len < MAX_LINES_ABOVE && i < MIN (line.extent, ALI_SHEET_MAX_COLUMNS); i++)
        {
          char *cell = g_strdelimit (ali_csv_get_text (cells, i, buffer), ",", '.');
          AliValue number;

          line.n_filled += *cell != '\0';
          if (ali_value_parse_number (cell, &number))
            {
              line.n_numbers++;
              line.n_fractions += number.type == ALI_VALUE_REAL;
            }
          else if (*cell != '\0')
            axes |= 1 << ali_name_get_axis (cell);
        }
      line.names_position = axes >> ALI_ROLE_X == 3;
      g_array_append_val (lines, line);
    }
  return lines;
}

/* The number of cells, above one, that most lines have. Returns how many have it. */
static guint
find_usual_count (const GArray *lines, guint *n_cells)
{
  guint most = 0;

  *n_cells = 1;
  for (guint i = 0; i < lines->len; i++)
    {
      guint count = 0, wanted = g_array_index (lines, Line, i).n_cells;

      for (guint j = 0; wanted > 1 && j < lines->len; j++)
        count += g_array_index (lines, Line, j).n_cells == wanted;
      if (count > most || (count > 0 && count == most && wanted > *n_cells))
        {
          most = count;
          *n_cells = wanted;
        }
    }
  return most;
}

/* Where two do equally well, it is the comma that is part of the text. */
static char
find_separator (const char *text)
{
  guint most = 0, n_cells;
  char best = ',';

  for (const char *separator = "\t;|,"; *separator != '\0'; separator++)
    {
      g_autoptr (GArray) lines = sample_lines (text, *separator, FALSE);
      guint count = find_usual_count (lines, &n_cells), n_filled = 0;

      for (guint i = 0; i < lines->len; i++)
        n_filled += g_array_index (lines, Line, i).extent > 0;
      if (count > most && (*separator == ',' || g_array_index (lines, Line, 0).n_cells > 1 || 3 * count > n_filled))
        {
          most = count;
          best = *separator;
        }
    }
  return best;
}

/* The header is the first line that names a position or, failing that, is about as full as the table is wide. */
static guint
find_header (const GArray *lines, guint first)
{
  guint n_cells, width = 1, end = MIN (lines->len, MAX_LINES_ABOVE), n_filled = 0, fullest = 0;
  guint n_usual = find_usual_count (lines, &n_cells);

  for (guint i = first; i < lines->len; i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      if (line->names_position && 2 * line->n_cells > n_cells)
        return i;
      n_filled += line->extent > 0;
      fullest = MAX (fullest, line->n_filled);
      width = MAX (width, MIN (line->extent, n_cells));
    }
  for (guint i = first; i < end; i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      if (line->extent > 0 && (3 * n_usual <= n_filled || (n_usual == 1 && line->n_filled > 1) ||
                               (line->n_cells >= width && line->extent == width && 2 * line->n_filled >= fullest) ||
                               (line->n_cells >= width && 2 * line->n_filled > fullest)))
        return i;
    }
  while (first < lines->len && g_array_index (lines, Line, first).extent == 0)
    first++;
  return first;
}

static void
find_dialect (AliSheet *sheet, const char *text, const AliSheetOptions *options)
{
  /* Excel's own way of saying it. */
  gboolean is_declared = g_ascii_strncasecmp (text, "sep=", 4) == 0 && text[4] != '\0' && strchr (",;|\t", text[4]);
  g_autoptr (GArray) lines = NULL;
  Line header = { 0 };

  sheet->separator = options->separator != '\0' ? options->separator : is_declared ? text[4] : find_separator (text);
  lines = sample_lines (text, sheet->separator, TRUE);
  sheet->n_lines_above = options->header_line == 0                     ? find_header (lines, is_declared)
                         : options->header_line == ALI_SHEET_NO_HEADER ? (guint) is_declared
                                                                       : options->header_line - 1;
  if (sheet->n_lines_above < lines->len)
    header = g_array_index (lines, Line, sheet->n_lines_above);
  sheet->has_header = options->header_line == 0 ? header.n_fractions == 0 || 2 * header.n_numbers < header.n_filled
                                                : options->header_line != ALI_SHEET_NO_HEADER;
  /* One column of numbers with decimal commas. */
  if (options->separator == '\0' && sheet->separator == ',' && header.n_cells == 2 && header.n_numbers == 2 &&
      sheet->n_lines_above == 1 && g_array_index (lines, Line, 0).n_cells == 1)
    find_dialect (sheet, text, &(AliSheetOptions){ ';', options->header_line });
}

/* Each gets a name of its own. */
static void
name_columns (AliSheet *sheet, const char *text, const GArray *guesses, const GByteArray *filled)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (AliSheetCursor) cursor;

  ali_sheet_cursor_init (&cursor, sheet, text);
  for (guint i = 0; i < guesses->len; i++)
    {
      const char *given = g_strstrip (ali_csv_get_text (cursor.cells, i, cursor.text));
      GString *name = g_string_new (given);

      if (*given == '\0')
        g_string_printf (name, "field_%u", i + 1);
      while (!g_hash_table_add (taken, g_utf8_casefold (name->str, -1)))
        g_string_append_printf (name, "_%u", i + 1);
      g_array_append_vals (sheet->columns,
                           &(AliSheetColumn){ g_string_free (name, FALSE),
                                              *given == '\0' && !filled->data[i] ? ALI_ROLE_NONE : ALI_ROLE_FIELD,
                                              { ALI_FIELD_TEXT } },
                           1);
    }
}

static gboolean
guess_columns (AliSheet *sheet, const char *text, GArray *guesses, AliProgress *progress, GError **error)
{
  g_autoptr (GByteArray) filled = g_byte_array_new ();
  gsize size = strlen (text);
  g_auto (AliSheetCursor) cursor;

  ali_sheet_cursor_init (&cursor, sheet, text);
  for (gboolean is_header = TRUE; is_header || ali_sheet_cursor_step (&cursor); is_header = FALSE)
    {
      guint extent = ali_csv_measure (cursor.cells);

      if (extent > ALI_SHEET_MAX_COLUMNS || sheet->n_rows >= ALI_MAX_ROWS ||
          (guint64) sheet->n_rows * guesses->len > MAX_CELLS)
        return ali_fail (error, ALI_ERROR_REFUSED, _ ("A table can have at most %d columns, %u rows and %d cells."),
                         ALI_SHEET_MAX_COLUMNS, ALI_MAX_ROWS, MAX_CELLS);
      while (guesses->len < extent)
        g_byte_array_append (filled, &(guint8){ FALSE }, g_array_set_size (guesses, guesses->len + 1) != NULL);
      for (guint i = 0; !is_header && i < extent; i++)
        {
          filled->data[i] |= *ali_csv_get_text (cursor.cells, i, cursor.text) != '\0';
          ali_guess_add (&g_array_index (guesses, AliGuess, i), g_strstrip (cursor.text->str));
        }
      sheet->n_rows += !is_header;
      if (sheet->n_rows % ALI_PROGRESS_STEP == 0 && !ali_progress_update (progress, cursor.next - text, size, error))
        return FALSE;
    }
  name_columns (sheet, text, guesses, filled);
  return guesses->len > 0 || ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The file is empty."));
}

/* What the columns that can be read in only one way say, unless they disagree. */
static AliSpelling
find_habits (const GArray *guesses, const AliSheetOptions *options)
{
  guint marks = 0, orders = 0;

  for (guint i = 0; i < guesses->len; i++)
    {
      const AliGuess *guess = &g_array_index (guesses, AliGuess, i);

      marks |= (ali_guess_get_mark (guess) == '.') | (ali_guess_get_mark (guess) == ',') << 1;
      orders |= ali_guess_get_order (guess) >= ALI_DATES_DAY_FIRST ? 1U << ali_guess_get_order (guess) : 0;
    }
  return (AliSpelling){ .mark = options->mark != '\0' ? options->mark : "\0.,\0"[marks],
                        .order = options->order != ALI_DATES_UNKNOWN    ? options->order
                                 : orders == 1 << ALI_DATES_DAY_FIRST   ? ALI_DATES_DAY_FIRST
                                 : orders == 1 << ALI_DATES_MONTH_FIRST ? ALI_DATES_MONTH_FIRST
                                                                        : ALI_DATES_UNKNOWN };
}

/* Such as 1,234. Without other signs, a point is a decimal one, and so is a comma between semicolons. */
static char
presume_mark (const AliSheet *sheet, const AliGuess *guess)
{
  if (guess->mark_seen == ',')
    return sheet->separator == ';' ? ',' : '\0';
  return guess->mark_seen == '.' || sheet->separator != ';' ? '.' : ',';
}

/* A coordinate is read whatever else its column holds, and degrees have no thousands. */
static void
spell_position (const AliSheet *sheet, const AliGuess *guess, AliSpelling *spelling)
{
  spelling->is_position = sheet->is_geographic || spelling->type > ALI_FIELD_REAL;
  spelling->type = ALI_FIELD_REAL;
  if (spelling->is_position && guess->mark_seen != '\0')
    spelling->mark = guess->mark_seen;
}

static gboolean
check_decided (const AliSheetColumn *column, const AliGuess *guess, GError **error)
{
  AliSpelling spelling = column->spelling;

  if (spelling.is_position || column->role > ALI_ROLE_Y || ali_guess_decide (guess, &spelling))
    return TRUE;
  return ali_fail (
      error, ALI_ERROR_AMBIGUOUS,
      spelling.type == ALI_FIELD_DATE
          ? _ ("In the column “%s”, “%s” could have the day or the month first. Choose the order of dates.")
          : _ ("In the column “%s”, “%s” could have decimals or thousands. Choose the decimal mark."),
      column->name, guess->example);
}

gboolean
ali_sheet_survey (const char *text, const AliSheetOptions *options, AliProgress *progress, AliSheet **result,
                  GError **error)
{
  g_autoptr (GArray) guesses = g_array_new (FALSE, TRUE, sizeof (AliGuess));
  AliSheet *sheet = *result = ali_sheet_new_like (&(AliSheet){ 0 });
  AliSpelling habits;

  find_dialect (sheet, ali_skip_byte_order_mark (text), options);
  if (!guess_columns (sheet, text, guesses, progress, error))
    return FALSE;
  habits = find_habits (guesses, options);
  sheet->mark = habits.mark;
  for (guint i = 0; i < guesses->len; i++)
    {
      const AliGuess *guess = &g_array_index (guesses, AliGuess, i);
      AliSpelling spelling = { .mark = habits.mark != '\0' ? habits.mark : presume_mark (sheet, guess),
                               .order = habits.order };

      if (!ali_guess_decide (guess, &spelling))
        spelling.type = ALI_FIELD_TEXT;
      else if (sheet->mark == '\0' && spelling.type == ALI_FIELD_REAL)
        sheet->mark = spelling.mark;
      ali_sheet_column (sheet, i)->spelling = spelling;
    }
  if (!ali_sheet_find_position (sheet, text, options, error))
    return FALSE;
  for (guint i = 0; i < guesses->len; i++)
    {
      AliSheetColumn *column = ali_sheet_column (sheet, i);

      if (!sheet->is_geographic || column->role == ALI_ROLE_FIELD)
        if (!check_decided (column, &g_array_index (guesses, AliGuess, i), error))
          return FALSE;
      if (column->role == ALI_ROLE_X || column->role == ALI_ROLE_Y)
        spell_position (sheet, &g_array_index (guesses, AliGuess, i), &column->spelling);
    }
  return TRUE;
}
