#include "table/ali-value.h"

#include <math.h>

#include "base/ali-number.h"

gboolean
ali_value_equal (AliValue a, AliValue b)
{
  if (a.type != b.type || a.type == ALI_VALUE_NULL)
    return a.type == b.type;
  if (a.type == ALI_VALUE_TEXT)
    return g_str_equal (a.as.text, b.as.text);
  return a.type == ALI_VALUE_REAL ? a.as.real == b.as.real : a.as.integer == b.as.integer;
}

static guint
hash_value (gconstpointer key)
{
  const AliValue *value = key;

  if (value->type == ALI_VALUE_TEXT)
    return g_str_hash (value->as.text);
  if (value->type == ALI_VALUE_NULL || ali_value_to_real (*value) == 0)
    return 0;
  return (guint) (value->as.integer ^ value->as.integer >> 32);
}

static gboolean
keys_equal (gconstpointer a, gconstpointer b)
{
  return ali_value_equal (*(const AliValue *) a, *(const AliValue *) b);
}

GHashTable *
ali_value_map_new (void)
{
  return g_hash_table_new (hash_value, keys_equal);
}

int
ali_compare_integer_to_real (gint64 integer, double real)
{
  double rounded = (double) integer;

  /* Rounding keeps order, so only a tie needs a closer look, and then @real is whole. */
  if (rounded != real)
    return rounded < real ? -1 : 1;
  if (real >= 0x1p63)
    return -1;
  return (integer > (gint64) real) - (integer < (gint64) real);
}

gboolean
ali_value_parse_number (const char *text, AliValue *value)
{
  value->type = ALI_VALUE_INTEGER;
  if (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &value->as.integer, NULL))
    return TRUE;
  value->type = ALI_VALUE_REAL;
  return ali_number_parse (text, &value->as.real);
}

char *
ali_value_to_string (AliValue value)
{
  GString *text;

  switch (value.type)
    {
    case ALI_VALUE_BOOLEAN:
      return g_strdup (value.as.integer ? "true" : "false");
    case ALI_VALUE_INTEGER:
      return g_strdup_printf ("%" G_GINT64_FORMAT, value.as.integer);
    case ALI_VALUE_REAL:
      text = g_string_new (NULL);
      ali_number_append (text, value.as.real);
      return g_string_free (text, FALSE);
    case ALI_VALUE_TEXT:
      return g_strdup (value.as.text);
    default:
      return g_strdup ("NULL");
    }
}
