#include "io/ali-geopackage-cell.h"

#include <cpl_string.h>
#include <string.h>

static int
two_digits (const char *text)
{
  return (text[0] - '0') * 10 + text[1] - '0';
}

/* A short cut past ali_field_accept(), for the millions of dates that are in order. */
static gboolean
is_plain_date (const char *text)
{
  for (const char *form = "0000-00-00", *at = text; *form != '\0' || *at != '\0'; form++, at++)
    if (*form == '0' ? !g_ascii_isdigit (*at) : *at != *form)
      return FALSE;
  return g_date_valid_dmy (two_digits (text + 8), two_digits (text + 5),
                           two_digits (text) * 100 + two_digits (text + 2));
}

static gboolean
is_text (sqlite3_value *cell)
{
  const char *text = (const char *) sqlite3_value_text (cell);

  return g_utf8_validate_len (text, sqlite3_value_bytes (cell), NULL);
}

static AliValue
keep (GStringChunk *texts, char *text, GDestroyNotify free_text)
{
  AliValue value = ALI_TEXT (g_string_chunk_insert (texts, text));

  free_text (text);
  return value;
}

static gboolean
read_text (sqlite3_value *cell, const AliField *field, GStringChunk *texts, AliValue *value)
{
  *value = ALI_TEXT ((const char *) sqlite3_value_text (cell));
  if (field->type == ALI_FIELD_TEXT)
    {
      if (is_text (cell))
        return TRUE;
      *value = keep (texts, g_utf8_make_valid (value->as.text, sqlite3_value_bytes (cell)), g_free);
      return field->read_only;
    }
  if (field->type == ALI_FIELD_DATE && is_plain_date (value->as.text))
    return TRUE;
  return (field->type == ALI_FIELD_DATE || field->type == ALI_FIELD_DATETIME) && is_text (cell) &&
         ali_field_accept (&(AliField){ field->name, field->type }, value, texts, NULL);
}

static gboolean
read_number (AliValue number, const AliField *field, GStringChunk *texts, AliValue *value)
{
  *value = number;
  if (field->type == ALI_FIELD_REAL && number.type == ALI_VALUE_REAL)
    return TRUE;
  return ali_field_accept (&(AliField){ field->name, field->type, field->bits }, value, texts, NULL);
}

gboolean
ali_cell_read (sqlite3_value *cell, const AliField *field, GStringChunk *texts, AliValue *value)
{
  switch (sqlite3_value_type (cell))
    {
    case SQLITE_NULL:
      *value = ALI_NULL;
      return TRUE;
    case SQLITE_INTEGER:
      return read_number (ALI_INTEGER (sqlite3_value_int64 (cell)), field, texts, value);
    case SQLITE_FLOAT:
      return read_number (ALI_REAL (sqlite3_value_double (cell)), field, texts, value);
    case SQLITE_TEXT:
      return read_text (cell, field, texts, value);
    default:
      *value = keep (texts, CPLBinaryToHex (sqlite3_value_bytes (cell), sqlite3_value_blob (cell)), VSIFree);
      return field->type == ALI_FIELD_BINARY || (field->type == ALI_FIELD_TEXT && field->read_only);
    }
}

AliField
ali_cell_widen (const AliField *field)
{
  AliField wider = *field;

  wider.type = field->bits != 0 ? field->type : ALI_FIELD_TEXT;
  wider.bits = wider.width = 0;
  /* SQLite turns typed digits into numbers again, so a column of numbers can be edited as text. */
  wider.read_only = field->read_only || field->type == ALI_FIELD_TEXT;
  return wider;
}

void
ali_cell_bind (sqlite3_stmt *statement, int parameter, AliFieldType type, AliValue value)
{
  enum
  {
    SECONDS_END = sizeof "2024-12-31T23:59:00" - 1
  };

  if (value.type == ALI_VALUE_NULL)
    sqlite3_bind_null (statement, parameter);
  else if (value.type == ALI_VALUE_REAL)
    sqlite3_bind_double (statement, parameter, value.as.real);
  else if (value.type != ALI_VALUE_TEXT)
    sqlite3_bind_int64 (statement, parameter, value.as.integer);
  else if (type == ALI_FIELD_BINARY)
    {
      int size;
      GByte *bytes = CPLHexToBinary (value.as.text, &size);

      sqlite3_bind_blob (statement, parameter, bytes, size, VSIFree);
    }
  else if (type == ALI_FIELD_DATETIME && strchr (value.as.text, '.') == NULL) /* the standard asks for milliseconds */
    sqlite3_bind_text (statement, parameter,
                       g_strdup_printf ("%.*s.000%s", SECONDS_END, value.as.text, value.as.text + SECONDS_END), -1,
                       g_free);
  else
    sqlite3_bind_text (statement, parameter, value.as.text, -1, SQLITE_STATIC);
}
