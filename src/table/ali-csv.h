/* Splits and joins separated text. A save has to know where each cell stands, and a stray quote must not swallow the
 * lines after it, which rules out GDAL's splitter. Any thread. */

#pragma once

#include "base/ali-span.h"
#include "table/ali-value.h"

typedef struct
{
  AliSpan raw;     /* all between its separators */
  AliSpan content; /* without the quotes or the spaces around it; quotes inside are still doubled */
  gboolean is_quoted;
} AliCsvCell;

static inline GArray *
ali_csv_cells_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (AliCsvCell));
}

/* Fills @cells from the record at *@at, in a text that ends in a NUL, and moves that on to the next. Returns the record
 * without the end of its line. */
AliSpan ali_csv_split (const char **at, char separator, GArray *cells);

/* How many cells there are up to the last that is not empty. */
guint ali_csv_measure (const GArray *cells);

/* The text of a cell, which is "" beyond the last. It lies in @buffer. */
char *ali_csv_get_text (const GArray *cells, guint index, GString *buffer);

/* Appends a cell, in quotes if it needs them or @is_quoted. */
void ali_csv_append (GString *record, const char *text, char separator, gboolean is_quoted);

/* Whether a spreadsheet would take this text for a formula. */
gboolean ali_text_is_like_formula (const char *text);

/* Appends a cell that is bound for a spreadsheet: text like a formula gets an apostrophe before it. */
void ali_csv_append_guarded (GString *record, AliValue value, char separator);
