#include "table/ali-spelling.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/ali-number.h"

#define DIGITS "0123456789"

constexpr int LONGEST_NUMBER = 64;
constexpr int LONGEST_SIGNED_DIGITS = 6; /* more after a plus are a telephone number */

/* The bits of a guess. Those of dates follow AliDateOrder. */
enum
{
  POINT_NUMBERS = 1 << 0,
  COMMA_NUMBERS = 1 << 4,
  BOOLEANS = 1 << 5,
  MOMENTS = 1 << 6,
  ALL = (1 << 7) - 1
};

typedef struct
{
  char plain[LONGEST_NUMBER + 2]; /* as C writes it */
  gboolean is_whole;
  gboolean has_other_mark; /* between its thousands */
} Number;

/* The length of what sets thousands apart at @at, if three digits follow it. */
static gsize
measure_grouping (const char *at, char mark)
{
  static const char *const others[] = { " ", "'", "’", "\u00a0", "\u202f" };
  gsize length = *at == (mark == '.' ? ',' : '.');

  for (gsize i = 0; length == 0 && *at != '\0' && *at != mark && i < G_N_ELEMENTS (others); i++)
    if (g_str_has_prefix (at, others[i]))
      length = strlen (others[i]);
  return length > 0 && strspn (at + length, DIGITS) == 3 ? length : 0;
}

static gsize
copy_digits (const char **from, char **to)
{
  const char *start = *from;

  while (g_ascii_isdigit (**from))
    *(*to)++ = *(*from)++;
  return *from - start;
}

/* Codes are no numbers: those with a zero in front, those like 12E3, and IP addresses. */
static gboolean
read_number (const char *text, char mark, Number *number)
{
  const char *at = text + (g_str_has_prefix (text, "−") ? strlen ("−") : *text == '-' || *text == '+'), *first = at;
  char *out = number->plain;
  gsize n_whole, n_decimals = 0, n_points = 0;

  if (strlen (text) > LONGEST_NUMBER)
    return FALSE;
  *out++ = at > text && *text != '+' ? '-' : '+';
  n_whole = copy_digits (&at, &out);
  number->has_other_mark = FALSE;
  for (gsize length; n_whole > 0 && n_whole <= 3 && *first != '0' && (length = measure_grouping (at, mark)) > 0;)
    {
      number->has_other_mark |= *at == '.' || *at == ',';
      n_points += *at == '.';
      at += length;
      copy_digits (&at, &out);
    }
  number->is_whole = *at != mark;
  if (*at == mark)
    {
      *out++ = '.';
      at++;
      n_decimals = copy_digits (&at, &out);
    }
  if (g_ascii_tolower (*at) == 'e' && (!number->is_whole || at[1] == '-' || at[1] == '+'))
    {
      *out++ = *at++;
      if (*at == '-' || *at == '+')
        *out++ = *at++;
      if (copy_digits (&at, &out) == 0)
        return FALSE;
      number->is_whole = FALSE;
    }
  *out = '\0';
  return *at == '\0' && n_whole + n_decimals > 0 && (n_whole < 2 || *first != '0') &&
         !(n_points == 3 && number->is_whole) &&
         !(*text == '+' && number->is_whole && strlen (number->plain) > LONGEST_SIGNED_DIGITS + 1);
}

static AliValue
get_value (const Number *number, AliFieldType type)
{
  AliValue value = { ali_field_type_get_value_type (type) };

  return (type == ALI_FIELD_INTEGER ? number->is_whole && g_ascii_string_to_signed (number->plain, 10, G_MININT64,
                                                                                    G_MAXINT64, &value.as.integer, NULL)
                                    : ali_number_parse (number->plain, &value.as.real))
             ? value
             : ALI_NULL;
}

/* Such as 51°57'36"N, N 51 57.6 or -7:37:30. */
static AliValue
read_degrees (const char *text)
{
  static GRegex *pattern;
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (GStrv) parts = NULL;
  double numbers[3] = { 0 }, degrees;

  if (g_once_init_enter (&pattern))
    g_once_init_leave (&pattern,
                       g_regex_new ("^([-+−NSEW]?)\\s*(\\d+(?:[.,]\\d+)?)(?:\\s*[°º˚d:]\\s*|\\s+|(?=[NSEW]?$))"
                                    "(?:(\\d\\d?(?:[.,]\\d+)?)(?:\\s*['′’m:]\\s*|\\s+|(?=[NSEW]?$))"
                                    "(?:(\\d\\d?(?:[.,]\\d+)?)\\s*(?:[\"″”s]|''|′′)?\\s*)?)?([NSEW]?)()$",
                                    0, 0, NULL));
  if (strlen (text) > LONGEST_NUMBER || !g_regex_match (pattern, text, 0, &match))
    return ALI_NULL;
  parts = g_match_info_fetch_all (match);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    numbers[i] = g_ascii_strtod (g_strdelimit (parts[2 + i], ",", '.'), NULL);
  degrees = numbers[1] + numbers[2] > 0 ? (numbers[0] * 3600 + numbers[1] * 60 + numbers[2]) / 3600 : numbers[0];
  if (numbers[1] >= 60 || numbers[2] >= 60 || (parts[1][0] != '\0' && parts[5][0] != '\0'))
    return ALI_NULL;
  return ALI_REAL (strpbrk (parts[1], "-SW\xe2") != NULL || strpbrk (parts[5], "SW") != NULL ? -degrees : degrees);
}

/* Sets the year, month and day. */
static gboolean
read_date (const char *text, AliDateOrder order, guint date[3], char *joint)
{
  static const guint places[][3] = { [ALI_DATES_YEAR_FIRST] = { 0, 1, 2 },
                                     [ALI_DATES_DAY_FIRST] = { 2, 1, 0 },
                                     [ALI_DATES_MONTH_FIRST] = { 1, 2, 0 } };

  date[0] = date[1] = date[2] = 0;
  *joint = text[strspn (text, DIGITS)];
  /* No country puts the month first between points. */
  if (*joint == '\0' || strchr (order == ALI_DATES_MONTH_FIRST ? "-/" : "-/.", *joint) == NULL)
    return FALSE;
  for (guint i = 0; i < 3; i++)
    {
      gsize length = strspn (text, DIGITS);

      if ((places[order][i] == 0 ? length != 4 : length < 1 || length > 2) || text[length] != (i < 2 ? *joint : '\0'))
        return FALSE;
      date[places[order][i]] = g_ascii_strtoull (text, NULL, 10);
      text += length + 1;
    }
  return g_date_valid_dmy (date[2], date[1], date[0]);
}

static gboolean
read_moment (const char *text, GString *buffer)
{
  g_autoptr (GStringChunk) texts =
      g_ascii_isdigit (*text) && strchr (text, ':') != NULL ? g_string_chunk_new (32) : NULL;
  AliValue value = ALI_TEXT (text);

  if (texts == NULL || !ali_field_accept (&(AliField){ "", ALI_FIELD_DATETIME }, &value, texts, NULL))
    return FALSE;
  if (buffer != NULL)
    g_string_assign (buffer, value.as.text);
  return TRUE;
}

static AliValue
read_boolean (const char *text)
{
  return g_ascii_strcasecmp (text, "true") == 0    ? ALI_BOOLEAN (TRUE)
         : g_ascii_strcasecmp (text, "false") == 0 ? ALI_BOOLEAN (FALSE)
                                                   : ALI_NULL;
}

/* What statistics programs and databases write for no value. It says nothing of a column's type. */
static gboolean
is_missing (const char *text)
{
  return !g_ascii_isdigit (*text) &&
         g_strv_contains ((const char *[]){ "", "NA", "N/A", "n/a", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!",
                                            "NaN", "NULL", "null", NULL },
                          text);
}

static void
keep_example (AliGuess *self, gboolean *depends, const char *text)
{
  if (!*depends)
    g_strlcpy (self->example, text, sizeof self->example);
  *depends = TRUE;
}

static void
guess_number (AliGuess *self, const char *text)
{
  const char *mark = strpbrk (text, ".,");

  for (guint i = 0; i < 2; i++)
    {
      guint bit = i == 0 ? POINT_NUMBERS : COMMA_NUMBERS;
      Number number;
      gboolean is_long;

      if (self->ruled_out & bit)
        continue;
      if (!read_number (text, ".,"[i], &number))
        {
          self->ruled_out |= bit;
          continue;
        }
      is_long = strlen (number.plain) > DBL_DIG || strpbrk (number.plain, "eE") != NULL;
      if (is_long && get_value (&number, number.is_whole ? ALI_FIELD_INTEGER : ALI_FIELD_REAL).type == ALI_VALUE_NULL)
        self->ruled_out |= bit;
      self->has_decimals[i] |= !number.is_whole;
      self->has_wide_integers |= is_long && number.is_whole && fabs (g_ascii_strtod (number.plain, NULL)) >= 0x1p53;
    }
  if (mark != NULL && !(self->ruled_out & (POINT_NUMBERS | COMMA_NUMBERS)))
    keep_example (self, &self->depends_on_mark, text);
  if (mark != NULL && *mark == '.' && !(self->ruled_out & COMMA_NUMBERS) && !self->has_open_point)
    self->has_open_point = read_number (text, '.', &(Number){ 0 });
  if (mark != NULL)
    self->mark_seen = *mark;
}

void
ali_guess_add (AliGuess *self, const char *text)
{
  if (self->ruled_out == ALL || is_missing (text))
    return;
  self->has_values = TRUE;
  guess_number (self, text);
  for (AliDateOrder order = ALI_DATES_YEAR_FIRST; order <= ALI_DATES_MONTH_FIRST; order++)
    {
      guint date[3];
      char joint;

      if (self->ruled_out >> order & 1)
        continue;
      if (!read_date (text, order, date, &joint))
        self->ruled_out |= 1 << order;
      else if (order == ALI_DATES_MONTH_FIRST && date[1] != date[2])
        keep_example (self, &self->depends_on_order, text);
      self->joint = joint;
    }
  if (!(self->ruled_out & BOOLEANS) && read_boolean (text).type == ALI_VALUE_NULL)
    self->ruled_out |= BOOLEANS;
  if (!(self->ruled_out & MOMENTS) && !read_moment (text, NULL))
    self->ruled_out |= MOMENTS;
}

char
ali_guess_get_mark (const AliGuess *self)
{
  guint left = ~self->ruled_out & (POINT_NUMBERS | COMMA_NUMBERS);

  return left == POINT_NUMBERS ? '.' : left == COMMA_NUMBERS ? ',' : '\0';
}

AliDateOrder
ali_guess_get_order (const AliGuess *self)
{
  for (AliDateOrder order = ALI_DATES_YEAR_FIRST; order <= ALI_DATES_MONTH_FIRST; order++)
    if ((~self->ruled_out & ALL) == 1U << order)
      return order;
  return ALI_DATES_UNKNOWN;
}

gboolean
ali_guess_decide (const AliGuess *self, AliSpelling *spelling)
{
  gboolean is_number = self->has_values && (~self->ruled_out & (POINT_NUMBERS | COMMA_NUMBERS)) != 0;

  if (is_number)
    {
      if (ali_guess_get_mark (self) != '\0')
        spelling->mark = ali_guess_get_mark (self);
      spelling->type = !self->has_decimals[spelling->mark == ','] ? ALI_FIELD_INTEGER
                       : self->has_wide_integers                  ? ALI_FIELD_TEXT
                                                                  : ALI_FIELD_REAL;
      return spelling->mark != '\0' || !self->depends_on_mark;
    }
  spelling->type = !self->has_values || self->ruled_out == ALL ? ALI_FIELD_TEXT
                   : !(self->ruled_out & BOOLEANS)             ? ALI_FIELD_BOOLEAN
                   : !(self->ruled_out & MOMENTS)              ? ALI_FIELD_DATETIME
                                                               : ALI_FIELD_DATE;
  if (spelling->type != ALI_FIELD_DATE)
    return TRUE;
  spelling->joint = self->joint;
  if (ali_guess_get_order (self) != ALI_DATES_UNKNOWN)
    spelling->order = ali_guess_get_order (self);
  else if (!self->depends_on_order && spelling->order == ALI_DATES_UNKNOWN)
    spelling->order = ALI_DATES_DAY_FIRST;
  return spelling->order != ALI_DATES_UNKNOWN;
}

AliValue
ali_spelling_read (const AliSpelling *self, const char *text, GString *buffer)
{
  Number number;
  guint date[3];

  if (*text == '\0')
    return ALI_NULL;
  switch (self->type)
    {
    case ALI_FIELD_INTEGER:
    case ALI_FIELD_REAL:
      if (read_number (text, self->mark == ',' ? ',' : '.', &number) && !(self->is_position && number.has_other_mark))
        return get_value (&number, self->type);
      return self->is_position ? read_degrees (text) : ALI_NULL;
    case ALI_FIELD_BOOLEAN:
      return read_boolean (text);
    case ALI_FIELD_DATE:
      if (!read_date (text, self->order, date, &(char){ 0 }))
        return ALI_NULL;
      g_string_printf (buffer, "%04u-%02u-%02u", date[0], date[1], date[2]);
      return ALI_TEXT (buffer->str);
    case ALI_FIELD_DATETIME:
      return read_moment (text, buffer) ? ALI_TEXT (buffer->str) : ALI_NULL;
    default:
      return ALI_TEXT (text);
    }
}

const char *
ali_spelling_write (const AliSpelling *self, AliValue value, GString *buffer)
{
  g_autofree char *plain = value.type != ALI_VALUE_NULL ? ali_value_to_string (value) : g_strdup ("");

  /* Without decimals the column would come back as one of integers. */
  if (value.type == ALI_VALUE_REAL && !self->is_coordinate && plain[strspn (plain, "-" DIGITS)] == '\0')
    {
      g_string_printf (buffer, "%s%c0", plain, self->mark == ',' ? ',' : '.');
      return buffer->str;
    }
  if (value.type == ALI_VALUE_REAL && self->mark == ',')
    g_strdelimit (plain, ".", ',');
  if (value.type != ALI_VALUE_TEXT || self->type != ALI_FIELD_DATE)
    return g_string_assign (buffer, plain)->str;
  plain[4] = plain[7] = '\0';
  if (self->order == ALI_DATES_YEAR_FIRST)
    g_string_printf (buffer, "%s%c%s%c%s", plain, self->joint, plain + 5, self->joint, plain + 8);
  else
    g_string_printf (buffer, "%s%c%s%c%s", plain + (self->order == ALI_DATES_DAY_FIRST ? 8 : 5), self->joint,
                     plain + (self->order == ALI_DATES_DAY_FIRST ? 5 : 8), self->joint, plain);
  return buffer->str;
}
