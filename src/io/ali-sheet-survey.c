/* Works out the separator of a table, its header, and the type of each column. */

#include "io/ali-sheet-position.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-feature-layer.h"

constexpr int SAMPLED_LINES = 200;
constexpr int MAX_LINES_ABOVE = 50;
constexpr int MAX_CELLS = 1 << 30;

typedef struct
{
  guint n_cells, n_filled;
  guint extent; /* up to the last that is filled */
  guint n_numbers, n_fractions;
  gboolean names_position;
  gboolean is_remark;   /* such as "Source:" or "# by hand" */
  gboolean is_prose;    /* a space follows each separator */
  gboolean is_quoted;   /* its first cell */
  gboolean is_numbered; /* its first cell counts the lines above it */
} Line;

static const Line *
get_line (const GArray *lines, guint index)
{
  static const Line none;

  return index < lines->len ? &g_array_index (lines, Line, index) : &none;
}

static void
describe_form (Line *line, guint index, const GArray *cells, GString *buffer)
{
  const char *first = ali_csv_get_text (cells, 0, buffer);

  line->is_remark = *first == '#' || g_str_has_suffix (first, ":");
  line->is_numbered = g_ascii_string_to_unsigned (first, 10, index, index, NULL, NULL);
  line->is_quoted = g_array_index (cells, AliCsvCell, 0).is_quoted;
  line->is_prose = !line->is_quoted;
  for (guint i = 1; i < cells->len; i++)
    {
      AliSpan raw = g_array_index (cells, AliCsvCell, i).raw;

      line->is_prose &= raw.size > 0 && raw.data[0] == ' ';
    }
}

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
      if (closely && line.extent > 0)
        describe_form (&line, lines->len, cells, buffer);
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

/* The first line that names a position or, failing that, is about as full as the table is wide. */
static guint
find_full_line (const GArray *lines, guint first)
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

/* The extent that most of the lines from @first on keep within, or 0 if all are empty. */
static guint
find_usual_extent (const GArray *lines, guint first)
{
  guint usual = 0;

  for (guint i = first; i < lines->len; i++)
    {
      guint extent = get_line (lines, i)->extent;
      int balance = 0;

      for (guint j = first; j < lines->len; j++)
        if (get_line (lines, j)->extent > 0)
          balance += get_line (lines, j)->extent <= extent ? 1 : -1;
      if (extent > 0 && balance > 0 && (usual == 0 || extent < usual))
        usual = extent;
    }
  return usual;
}

static gboolean
is_plainly_header (const GArray *lines, guint index)
{
  return get_line (lines, index)->names_position ||
         (get_line (lines, index)->n_numbers == 0 && get_line (lines, index + 1)->n_numbers > 0);
}

/* The first full line may be only a row with a note beside it, so the table reaches up as far as lines are like its
 * own. */
static guint
find_header (const GArray *lines, guint first)
{
  guint full = find_full_line (lines, first), header = full, usual = find_usual_extent (lines, full + 1);
  gboolean sticks_out = get_line (lines, full)->extent > usual;

  for (guint i = full; i-- > first && !is_plainly_header (lines, header);)
    {
      const Line *line = get_line (lines, i);
      gboolean is_next = i + 1 == header, is_wide = line->extent >= usual;

      if (line->is_remark && !(is_wide && get_line (lines, header)->n_numbers > 0))
        break;
      if (line->n_filled < (usual == 1 ? 1 : 2))
        continue;
      if (get_line (lines, header)->n_numbers > 0 ? !is_wide && !(is_next && 2 * line->extent >= usual)
                                                  : !(is_next && is_wide && sticks_out && usual > 0))
        break;
      header = i;
    }
  return header;
}

/* Whether every row has one cell more than the header, and some fill it. */
static gboolean
lacks_one_name (const GArray *lines, guint header)
{
  guint n_names = get_line (lines, header)->n_cells;
  gboolean is_filled = FALSE;

  for (guint i = header + 1; i < lines->len; i++)
    {
      if (get_line (lines, i)->extent > 0 && get_line (lines, i)->n_cells != n_names + 1)
        return FALSE;
      is_filled |= get_line (lines, i)->extent > n_names;
    }
  return is_filled;
}

/* R's write.table begins each row with a name or number, and gives that column no cell in the header. */
static gboolean
has_row_names (const GArray *lines)
{
  gboolean is_quoted = get_line (lines, 0)->is_quoted, is_numbered = TRUE;

  for (guint i = 1; i < lines->len; i++)
    if (get_line (lines, i)->extent > 0)
      {
        is_quoted &= get_line (lines, i)->is_quoted;
        is_numbered &= get_line (lines, i)->is_numbered;
      }
  return lacks_one_name (lines, 0) &&
         (get_line (lines, 0)->n_cells > 1 ? is_quoted || is_numbered : is_quoted && is_numbered);
}

/* A plain title above plain names leaves no doubt. */
static gboolean
is_header_doubtful (const GArray *lines, guint first, guint header)
{
  const Line *names = get_line (lines, header);

  if (names->names_position)
    return lacks_one_name (lines, header);
  for (guint i = first; i < lines->len; i++)
    {
      const Line *line = get_line (lines, i);

      if (i < header ? line->n_filled > 1 || line->n_numbers > 0 || (line->n_filled > 0 && names->n_numbers > 0)
                     : line->extent > names->extent)
        return TRUE;
    }
  return FALSE;
}

/* One name above texts with commas in them, such as addresses. */
static gboolean
is_list_of_texts (const GArray *lines, guint header)
{
  for (guint i = header; i < lines->len; i++)
    if (get_line (lines, i)->extent > 0 && !get_line (lines, i)->is_prose)
      return FALSE;
  return header == 1 && get_line (lines, 0)->n_cells == 1 && get_line (lines, 0)->n_filled == 1 &&
         !is_plainly_header (lines, header);
}

/* Returns FALSE if the names may belong one column further to the right. */
static gboolean
find_dialect (AliSheet *sheet, const char *text, const AliSheetOptions *options)
{
  /* Excel's own way of saying it. */
  gboolean is_declared = g_ascii_strncasecmp (text, "sep=", 4) == 0 && text[4] != '\0' && strchr (",;|\t", text[4]);
  gboolean is_guessed = options->header_line == 0;
  g_autoptr (GArray) lines = NULL;
  const Line *header;

  sheet->separator = options->separator != '\0' ? options->separator : is_declared ? text[4] : find_separator (text);
  lines = sample_lines (text, sheet->separator, TRUE);
  sheet->n_lines_above = is_guessed                                    ? find_header (lines, is_declared)
                         : options->header_line == ALI_SHEET_NO_HEADER ? (guint) is_declared
                                                                       : options->header_line - 1;
  header = get_line (lines, sheet->n_lines_above);
  sheet->has_header = is_guessed ? header->n_fractions == 0 || 2 * header->n_numbers < header->n_filled
                                 : options->header_line != ALI_SHEET_NO_HEADER;
  sheet->is_header_doubtful = is_guessed && is_header_doubtful (lines, is_declared, sheet->n_lines_above);
  if (is_guessed && !options->is_workbook && has_row_names (lines))
    return FALSE;
  if (options->separator != '\0' || sheet->separator != ',' || is_declared)
    return TRUE;
  /* One column of numbers with decimal commas. */
  if (header->n_cells == 2 && header->n_numbers == 2 && sheet->n_lines_above == 1 && get_line (lines, 0)->n_cells == 1)
    return find_dialect (sheet, text, &(AliSheetOptions){ ';', options->header_line });
  if (is_guessed && is_list_of_texts (lines, sheet->n_lines_above))
    {
      find_dialect (sheet, text, &(AliSheetOptions){ '\t', 1 });
      sheet->is_header_doubtful = TRUE;
    }
  return TRUE;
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

/* The decimal mark of the columns that can be read in only one way, unless they disagree. */
static char
find_common_mark (const GArray *guesses, gboolean needs_decimals)
{
  guint marks = 0;

  for (guint i = 0; i < guesses->len; i++)
    {
      const AliGuess *guess = &g_array_index (guesses, AliGuess, i);
      char mark = ali_guess_get_mark (guess);

      if (mark != '\0' && (!needs_decimals || guess->has_decimals[mark == ',']))
        marks |= mark == '.' ? 1 : 2;
    }
  return "\0.,\0"[marks];
}

/* What the columns that can be read in only one way say, unless they disagree. */
static AliSpelling
find_habits (const GArray *guesses, const AliSheetOptions *options)
{
  guint orders = 0;

  for (guint i = 0; i < guesses->len; i++)
    {
      const AliGuess *guess = &g_array_index (guesses, AliGuess, i);

      orders |= ali_guess_get_order (guess) >= ALI_DATES_DAY_FIRST ? 1U << ali_guess_get_order (guess) : 0;
    }
  return (AliSpelling){ .mark = options->mark != '\0' ? options->mark : find_common_mark (guesses, TRUE),
                        .order = options->order != ALI_DATES_UNKNOWN    ? options->order
                                 : orders == 1 << ALI_DATES_DAY_FIRST   ? ALI_DATES_DAY_FIRST
                                 : orders == 1 << ALI_DATES_MONTH_FIRST ? ALI_DATES_MONTH_FIRST
                                                                        : ALI_DATES_UNKNOWN };
}

/* For such as 1,234, or 0 if the user has to say. @habit is the mark of other columns' decimals, and @hint also the one
 * that their thousands imply, which is too little to multiply a column by 1000. */
static char
presume_mark (const AliSheet *sheet, const AliSheetOptions *options, const AliGuess *guess, char habit, char hint)
{
  char usual = sheet->separator == ';' ? ',' : '.';

  if (guess->has_open_point && (options->is_workbook || (sheet->separator == ',' && options->mark == '\0')))
    return '.';
  if (habit != '\0')
    return habit;
  if (hint != '\0')
    usual = hint;
  return guess->mark_seen == '\0' || guess->mark_seen == usual ? usual : '\0';
}

/* A coordinate is read whatever else its column holds, and degrees have no thousands. */
static void
spell_position (const AliSheet *sheet, const AliGuess *guess, AliSpelling *spelling)
{
  spelling->is_position = sheet->is_geographic || spelling->type > ALI_FIELD_REAL;
  spelling->is_coordinate = TRUE;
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
  gboolean names_fit = find_dialect (sheet, ali_skip_byte_order_mark (text), options);
  AliSpelling habits;
  char hint;

  if (!guess_columns (sheet, text, guesses, progress, error))
    return FALSE;
  habits = find_habits (guesses, options);
  hint = find_common_mark (guesses, FALSE);
  sheet->mark = habits.mark != '\0' ? habits.mark : hint;
  for (guint i = 0; i < guesses->len; i++)
    {
      const AliGuess *guess = &g_array_index (guesses, AliGuess, i);
      AliSpelling spelling = { .mark = presume_mark (sheet, options, guess, habits.mark, hint), .order = habits.order };

      /* A workbook's number 1.125 does not become 1125 for a text 1,5 in its column. */
      if (!ali_guess_decide (guess, &spelling) ||
          (options->is_workbook && guess->has_open_point && spelling.mark == ','))
        spelling.type = ALI_FIELD_TEXT;
      else if (sheet->mark == '\0' && spelling.type == ALI_FIELD_REAL)
        sheet->mark = spelling.mark;
      ali_sheet_column (sheet, i)->spelling = spelling;
    }
  if (!names_fit)
    return ali_fail (
        error, ALI_ERROR_AMBIGUOUS,
        _ ("Line 1 has one name fewer than the rows have cells, as R’s write.table leaves it. Add a name for the first column to the file or, if the last column lacks one, choose line 1 as the header."));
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
