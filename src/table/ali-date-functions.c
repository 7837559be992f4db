/* Dates and moments are ISO 8601 text. Their parts are as written, in their own zone. */

#include "table/ali-step.h"

#include <string.h>

constexpr int JULIAN_1970 = 719163;
constexpr int MILLISECONDS_A_DAY = 86400000;

typedef struct
{
  GDate date;
  int hour, minute, second, millisecond;
  int zone; /* minutes east */
} Moment;

/* Takes one of @leads, unless that is NULL, and then @n digits. */
static gboolean
take_digits (const char **at, const char *leads, int n, int *number)
{
  const char *digits = *at + (leads != NULL);
  int read = 0;

  if (leads != NULL && (**at == '\0' || strchr (leads, **at) == NULL))
    return FALSE;
  for (int i = 0; i < n; i++)
    {
      if (!g_ascii_isdigit (digits[i]))
        return FALSE;
      read = read * 10 + digits[i] - '0';
    }
  *number = read;
  *at = digits + n;
  return TRUE;
}

/* GDateTime's parser allocates, which is too slow for every row, and it takes no plain dates. */
static gboolean
parse (const char *at, Moment *moment)
{
  int year, month, day, hours = 0, minutes = 0, sign;

  *moment = (Moment){ 0 };
  if (!take_digits (&at, NULL, 4, &year) || !take_digits (&at, "-", 2, &month) || !take_digits (&at, "-", 2, &day) ||
      month > 12 || !g_date_valid_dmy (day, month, year))
    return FALSE;
  g_date_set_dmy (&moment->date, day, month, year);
  if (take_digits (&at, "T ", 2, &moment->hour) && take_digits (&at, ":", 2, &moment->minute) &&
      take_digits (&at, ":", 2, &moment->second) && *at == '.')
    for (int weight = 100; g_ascii_isdigit (*++at); weight /= 10)
      moment->millisecond += (*at - '0') * weight;
  sign = *at == '-' ? -1 : 1;
  if (take_digits (&at, "+-", 2, &hours))
    take_digits (&at, *at == ':' ? ":" : NULL, 2, &minutes);
  else
    at += *at == 'Z';
  moment->zone = sign * (hours * 60 + minutes);
  return *at == '\0' && moment->hour < 24 && moment->minute < 60 && moment->second <= 60;
}

gboolean
ali_moment_parse (const char *text, gint64 *milliseconds)
{
  Moment moment;

  if (!parse (text, &moment))
    return FALSE;
  *milliseconds = ((gint64) g_date_get_julian (&moment.date) - JULIAN_1970) * MILLISECONDS_A_DAY +
                  (gint64) ((moment.hour * 60 + moment.minute - moment.zone) * 60 + moment.second) * 1000 +
                  moment.millisecond;
  return TRUE;
}

#define DEFINE_PART(name, part)                                                                                        \
  static AliValue name (AliStep *step, const AliValue *arguments)                                                      \
  {                                                                                                                    \
    Moment moment;                                                                                                     \
                                                                                                                       \
    return parse (arguments[0].as.text, &moment) ? ALI_INTEGER (part) : ALI_NULL;                                      \
  }

DEFINE_PART (get_year, g_date_get_year (&moment.date))
DEFINE_PART (get_month, g_date_get_month (&moment.date))
DEFINE_PART (get_week, g_date_get_iso8601_week_of_year (&moment.date))
DEFINE_PART (get_day, g_date_get_day (&moment.date))
DEFINE_PART (get_weekday, g_date_get_weekday (&moment.date) % 7)
DEFINE_PART (get_hour, moment.hour)
DEFINE_PART (get_minute, moment.minute)
DEFINE_PART (get_second, moment.second)

static AliValue
epoch (AliStep *step, const AliValue *arguments)
{
  gint64 milliseconds;

  return ali_moment_parse (arguments[0].as.text, &milliseconds) ? ALI_INTEGER (milliseconds) : ALI_NULL;
}

static AliValue
write_utc (AliStep *step, gint64 milliseconds)
{
  int rest = (int) ((milliseconds % 1000 + 1000) % 1000);
  g_autoptr (GDateTime) time =
      milliseconds > G_MININT64 / 2 ? g_date_time_new_from_unix_utc ((milliseconds - rest) / 1000) : NULL;
  g_autofree char *text = time != NULL ? g_date_time_format (time, "%C%y-%m-%dT%H:%M:%S") : NULL;

  if (text == NULL)
    return ALI_NULL;
  return ali_step_take (step, rest > 0 ? g_strdup_printf ("%s.%03dZ", text, rest) : g_strconcat (text, "Z", NULL));
}

static AliValue
from_epoch (AliStep *step, const AliValue *arguments)
{
  return write_utc (step, arguments[0].as.integer);
}

static AliValue
now (AliStep *step, const AliValue *arguments)
{
  return write_utc (step, g_get_real_time () / G_USEC_PER_SEC * 1000);
}

static AliValue
to_date (AliStep *step, const AliValue *arguments)
{
  Moment moment;

  return parse (arguments[0].as.text, &moment) ? ali_step_keep (step, arguments[0].as.text, strlen ("2024-12-31"))
                                               : ALI_NULL;
}

static AliValue
to_datetime (AliStep *step, const AliValue *arguments)
{
  const char *text = arguments[0].as.text;
  g_autoptr (GString) result = NULL;
  Moment moment;

  if (!parse (text, &moment))
    return ALI_NULL;
  result = g_string_new (NULL);
  g_string_printf (result, "%.10sT%02d:%02d:%02d", text, moment.hour, moment.minute, moment.second);
  if (moment.millisecond > 0)
    g_string_append_printf (result, ".%03d", moment.millisecond);
  if (moment.zone != 0)
    g_string_append_printf (result, "%c%02d:%02d", moment.zone < 0 ? '-' : '+', ABS (moment.zone) / 60,
                            ABS (moment.zone) % 60);
  else if (strpbrk (text + strlen ("2024-12-31"), "Z+-") != NULL)
    g_string_append_c (result, 'Z');
  return ali_step_keep (step, result->str, -1);
}

static AliValue
make_date (AliStep *step, const AliValue *arguments)
{
  g_autofree char *text = g_strdup_printf ("%04lld-%02lld-%02lld", (long long) arguments[0].as.integer,
                                           (long long) arguments[1].as.integer, (long long) arguments[2].as.integer);

  return to_date (step, &ALI_TEXT (text));
}

const AliFunction ali_date_functions[] = {
  { "now", "", "", 'm', now },
  { "to_date", "text", "t", 'd', to_date },
  { "to_datetime", "text", "t", 'm', to_datetime },
  { "make_date", "year, month, day", "iii", 'd', make_date },
  { "year", "date", "t", 'i', get_year },
  { "month", "date", "t", 'i', get_month },
  { "week", "date", "t", 'i', get_week },
  { "day", "date", "t", 'i', get_day },
  { "day_of_week", "date", "t", 'i', get_weekday },
  { "hour", "datetime", "t", 'i', get_hour },
  { "minute", "datetime", "t", 'i', get_minute },
  { "second", "datetime", "t", 'i', get_second },
  { "epoch", "datetime", "t", 'i', epoch },
  { "datetime_from_epoch", "milliseconds", "i", 'm', from_epoch },
  { NULL },
};
