#include "table/ali-field.h"

#include <float.h>
#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"

#define DATE_PATTERN "\\d{4}-\\d\\d-\\d\\d"
#define TIME_PATTERN "([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{3})?"
#define ZONE_PATTERN "(Z|[+-](0\\d|1[0-4]):(00|15|30|45))?"

/* Each returns what the field needs if the value is not that, or else NULL. */
typedef const char *(*AcceptFunc) (const AliField *field, AliValue *value, GStringChunk *texts);

static gboolean
read_as_number (AliValue *value)
{
  g_autofree char *text = NULL;

  if (value->type != ALI_VALUE_TEXT)
    return TRUE;
  text = g_strstrip (g_strdup (value->as.text));
  return ali_value_parse_number (text, value);
}

static const char *
accept_integer (const AliField *field, AliValue *value, GStringChunk *texts)
{
  gint64 largest = field->bits == 16 ? G_MAXINT16 : field->bits == 32 ? G_MAXINT32 : G_MAXINT64;
  gboolean was_text = value->type == ALI_VALUE_TEXT;

  if (!read_as_number (value) || (value->type == ALI_VALUE_REAL && value->as.real != floor (value->as.real)))
    return _ ("it holds whole numbers");
  /* Digits that were read as a real number have been rounded from 2^53 on. */
  if (value->type == ALI_VALUE_REAL && fabs (value->as.real) >= (was_text ? 0x1p53 : 0x1p63))
    return _ ("the number is too large for it");
  *value = ALI_INTEGER (value->type == ALI_VALUE_REAL ? (gint64) value->as.real : value->as.integer);
  return value->as.integer > largest || value->as.integer < -largest - 1 ? _ ("the number is too large for it") : NULL;
}

static const char *
accept_real (const AliField *field, AliValue *value, GStringChunk *texts)
{
  double real;

  if (!read_as_number (value))
    return _ ("it holds numbers, written like 1234.5");
  real = ali_value_to_real (*value);
  if (value->type != ALI_VALUE_REAL && ali_compare_integer_to_real (value->as.integer, real) != 0)
    return _ ("the number has too many digits for it");
  if (fabs (real) > (field->bits == 32 ? FLT_MAX : DBL_MAX))
    return _ ("the number is too large for it");
  *value = ALI_REAL (real);
  return NULL;
}

static const char *
accept_text (const AliField *field, AliValue *value, GStringChunk *texts)
{
  if (value->type != ALI_VALUE_TEXT)
    {
      g_autofree char *text = ali_value_to_string (*value);

      *value = ALI_TEXT (g_string_chunk_insert_const (texts, text));
    }
  return field->width > 0 && g_utf8_strlen (value->as.text, -1) > field->width ? _ ("the text is too long for it")
                                                                               : NULL;
}

static const char *
accept_boolean (const AliField *field, AliValue *value, GStringChunk *texts)
{
  if (value->type == ALI_VALUE_TEXT && g_ascii_strcasecmp (value->as.text, "true") == 0)
    *value = ALI_BOOLEAN (TRUE);
  else if (value->type == ALI_VALUE_TEXT && g_ascii_strcasecmp (value->as.text, "false") == 0)
    *value = ALI_BOOLEAN (FALSE);
  if (!read_as_number (value) || (ali_value_to_real (*value) != 0 && ali_value_to_real (*value) != 1))
    return _ ("it holds true or false");
  *value = ALI_BOOLEAN (ali_value_to_real (*value));
  return NULL;
}

/* Whether @value is text in the form that the field's type is read in, and names a day that exists. */
static gboolean
is_moment (AliFieldType type, AliValue value)
{
  static const char *const patterns[] = {
    [ALI_FIELD_DATE] = "^" DATE_PATTERN "\\z",
    [ALI_FIELD_DATETIME] = "^" DATE_PATTERN "T" TIME_PATTERN ZONE_PATTERN "\\z",
    [ALI_FIELD_TIME] = "^" TIME_PATTERN "\\z",
  };
  static GRegex *regexes[G_N_ELEMENTS (patterns)];
  const char *text = value.as.text;

  if (g_once_init_enter (&regexes[type]))
    g_once_init_leave (&regexes[type], g_regex_new (patterns[type], G_REGEX_RAW, 0, NULL));
  if (value.type != ALI_VALUE_TEXT || !g_regex_match (regexes[type], text, 0, NULL))
    return FALSE;
  return type == ALI_FIELD_TIME ||
         g_date_valid_dmy (g_ascii_strtoull (text + 8, NULL, 10), g_ascii_strtoull (text + 5, NULL, 10),
                           g_ascii_strtoull (text, NULL, 10));
}

static const char *
accept_moment (const AliField *field, AliValue *value, GStringChunk *texts)
{
  g_autoptr (GString) text = g_string_new (value->type == ALI_VALUE_TEXT ? value->as.text : "");

  /* One spelling for each moment, the one it has when it is read back. */
  g_string_replace (text, " ", "T", 1);
  if (field->type != ALI_FIELD_DATE && is_moment (field->type, ALI_TEXT (text->str)))
    {
      g_string_replace (text, ".000", "", 1);
      g_string_replace (text, "+00:00", "Z", 1);
      g_string_replace (text, "-00:00", "Z", 1);
    }
  if (is_moment (field->type, ALI_TEXT (text->str)))
    {
      *value = ALI_TEXT (g_string_chunk_insert_const (texts, text->str));
      return NULL;
    }
  if (field->type == ALI_FIELD_DATE)
    return _ ("it holds dates, written like 2024-12-31");
  return field->type == ALI_FIELD_TIME ? _ ("it holds times, written like 23:59:00")
                                       : _ ("it holds dates with times, written like 2024-12-31T23:59:00Z");
}

static const char *
accept_binary (const AliField *field, AliValue *value, GStringChunk *texts)
{
  return _ ("it holds binary data, which cannot be typed");
}

static const struct
{
  const char *name;
  AliValueType value_type;
  AcceptFunc accept;
} types[] = {
  [ALI_FIELD_INTEGER] = { "integer", ALI_VALUE_INTEGER, accept_integer },
  [ALI_FIELD_REAL] = { "real", ALI_VALUE_REAL, accept_real },
  [ALI_FIELD_TEXT] = { "text", ALI_VALUE_TEXT, accept_text },
  [ALI_FIELD_BOOLEAN] = { "boolean", ALI_VALUE_BOOLEAN, accept_boolean },
  [ALI_FIELD_DATE] = { "date", ALI_VALUE_TEXT, accept_moment },
  [ALI_FIELD_DATETIME] = { "datetime", ALI_VALUE_TEXT, accept_moment },
  [ALI_FIELD_TIME] = { "time", ALI_VALUE_TEXT, accept_moment },
  [ALI_FIELD_BINARY] = { "binary", ALI_VALUE_TEXT, accept_binary },
};

const char *
ali_field_type_get_name (AliFieldType type)
{
  return types[type].name;
}

AliFieldType
ali_field_type_from_name (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_equal (name, types[i].name))
      return i;
  return ALI_FIELD_TEXT;
}

gboolean
ali_field_type_parse (const char *name, AliFieldType *type, GError **error)
{
  *type = ali_field_type_from_name (name);
  if (*type <= ALI_FIELD_DATETIME && g_str_equal (name, types[*type].name))
    return TRUE;
  return ali_fail (error, ALI_ERROR_INVALID,
                   _ ("“%s” is not a field type. Use integer, real, text, boolean, date or datetime."), name);
}

AliValueType
ali_field_type_get_value_type (AliFieldType type)
{
  return types[type].value_type;
}

gboolean
ali_field_accept (const AliField *self, AliValue *value, GStringChunk *texts, GError **error)
{
  AliValue given = *value;
  g_autofree char *shown = NULL;
  const char *objection;

  if (self->read_only)
    objection = self->axis != ALI_AXIS_NONE ? _ ("it follows the point, so move that") : _ ("it is read-only");
  else if (given.type == ALI_VALUE_NULL)
    objection = self->required ? _ ("it needs a value") : NULL;
  else
    objection = types[self->type].accept (self, value, texts);
  if (objection == NULL)
    return TRUE;
  shown = ali_value_to_string (given);
  return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” cannot go into the field “%s”: %s."), shown, self->name,
                   objection);
}
