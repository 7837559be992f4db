#include "base/ali-number.h"

#include <math.h>
#include <string.h>

void
ali_number_append (GString *text, double value)
{
  static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, formats[i], value), NULL) == value)
      break;
  g_string_append (text, digits);
}

gboolean
ali_number_parse (const char *text, double *value)
{
  char *end;

  *value = g_ascii_strtod (text, &end);
  return end != text && *end == '\0' && isfinite (*value);
}

char *
ali_number_format (double value, int decimals)
{
  g_autofree char *format = g_strdup_printf ("%%.%df", decimals);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  GString *text = g_string_new (g_ascii_formatd (digits, sizeof digits, fabs (value) < 1e15 ? format : "%g", value));
  gssize start = digits[0] == '-', length = (gssize) strspn (digits + start, "0123456789");

  /* Four digits stay together, since they are often a year. */
  for (gssize at = start + length - 3; length > 4 && at > start; at -= 3)
    g_string_insert (text, at, "\u00a0");
  return g_string_free (text, FALSE);
}

double
ali_number_round_down (double limit)
{
  double power = pow (10, floor (log10 (limit)));

  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}
