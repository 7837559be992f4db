/* Numbers, dates and angles as people write them in tables, and the type that a column of such texts has. Any thread.
 */

#pragma once

#include "table/ali-field.h"

typedef enum
{
  ALI_DATES_UNKNOWN,
  ALI_DATES_YEAR_FIRST,
  ALI_DATES_DAY_FIRST,
  ALI_DATES_MONTH_FIRST,
} AliDateOrder;

/* How one column writes its values. */
typedef struct
{
  AliFieldType type;
  char mark;              /* before decimals: '.' or ',' */
  AliDateOrder order;     /* of a date's parts */
  char joint;             /* between those */
  gboolean is_position;   /* real, and any cell may be in degrees and minutes or be no number at all */
  gboolean is_coordinate; /* real, even if all its numbers are whole */
} AliSpelling;

/* What the texts of a column, so far, allow it to be. It starts out zeroed. */
typedef struct
{
  guint ruled_out;
  gboolean has_values, has_decimals[2], has_wide_integers;
  gboolean depends_on_mark, depends_on_order;
  gboolean has_open_point; /* as in 1.234 */
  char mark_seen, joint;
  char example[32]; /* of a text that can be read in two ways */
} AliGuess;

void ali_guess_add (AliGuess *self, const char *text);

/* These are 0 unless the texts can be read in only one way. */
char ali_guess_get_mark (const AliGuess *self);
AliDateOrder ali_guess_get_order (const AliGuess *self);

/* Fills in the type of @spelling, and whatever else the texts show. Where they leave the mark or the order open it
 * keeps those that it has, and returns FALSE if it has none. */
gboolean ali_guess_decide (const AliGuess *self, AliSpelling *spelling);

/* NULL for an empty text, and for one that is not of the type. A text may lie in @buffer. */
AliValue ali_spelling_read (const AliSpelling *self, const char *text, GString *buffer);

/* Returns the text, which is "" for NULL and may lie in @buffer. */
const char *ali_spelling_write (const AliSpelling *self, AliValue value, GString *buffer);
