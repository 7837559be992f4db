#include "table/ali-json.h"

#include <math.h>
#include <string.h>

#include "base/ali-number.h"

void
ali_json_append_text (GString *json, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_string_append_c (json, '"');
  for (const char *at = valid; *at != '\0'; at++)
    if (*at == '"' || *at == '\\')
      g_string_append_printf (json, "\\%c", *at);
    else if ((guchar) *at < ' ')
      g_string_append_printf (json, "\\u%04x", *at);
    else
      g_string_append_c (json, *at);
  g_string_append_c (json, '"');
}

static void
append_real (GString *json, double real)
{
  gsize start = json->len;

  /* JSON has no word for infinity, but readers take this for it. */
  if (isinf (real))
    g_string_append (json, real > 0 ? "1e999" : "-1e999");
  else
    ali_number_append (json, real);
  if (strpbrk (json->str + start, ".e") == NULL)
    g_string_append (json, ".0");
}

static void
begin_member (GString *json, const char *key)
{
  if (json->len > 0 && strchr ("{[", json->str[json->len - 1]) == NULL)
    g_string_append (json, ", ");
  if (key != NULL)
    {
      ali_json_append_text (json, key);
      g_string_append (json, ": ");
    }
}

void
ali_json_open (GString *json, const char *key, char bracket)
{
  begin_member (json, key);
  g_string_append_c (json, bracket);
}

void
ali_json_close (GString *json, char bracket)
{
  g_string_append_c (json, bracket);
}

void
ali_json_add (GString *json, const char *key, AliValue value)
{
  begin_member (json, key);
  if (value.type == ALI_VALUE_TEXT)
    ali_json_append_text (json, value.as.text);
  else if (value.type == ALI_VALUE_INTEGER)
    g_string_append_printf (json, "%" G_GINT64_FORMAT, value.as.integer);
  else if (value.type == ALI_VALUE_BOOLEAN)
    g_string_append (json, value.as.integer != 0 ? "true" : "false");
  else if (value.type == ALI_VALUE_REAL && !isnan (value.as.real))
    append_real (json, value.as.real);
  else
    g_string_append (json, "null");
}

void
ali_json_add_text (GString *json, const char *key, const char *text)
{
  ali_json_add (json, key, text != NULL ? ALI_TEXT (text) : ALI_NULL);
}

void
ali_json_add_raw (GString *json, const char *key, const char *text)
{
  begin_member (json, key);
  g_string_append (json, text);
}

gboolean
ali_json_is_valid (const char *text)
{
  static GRegex *grammar;

  if (g_once_init_enter (&grammar))
    g_once_init_leave (
        &grammar,
        g_regex_new ("(?(DEFINE)(?<s>[ \\t\\r\\n]*+)"
                     "(?<string>\"(?:[^\"\\\\\\x00-\\x1f]++|\\\\[\"\\\\/bfnrt]|\\\\u[0-9a-fA-F]{4})*+\")"
                     "(?<member>(?&s)(?&string)(?&s):(?&value))"
                     "(?<value>(?&s)(?>(?&string)|true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?"
                     "|\\[(?:(?&value)(?:,(?&value))*+|(?&s))\\]|\\{(?:(?&member)(?:,(?&member))*+|(?&s))\\})(?&s)))"
                     "^(?&value)\\z",
                     G_REGEX_RAW, 0, NULL));
  return g_regex_match (grammar, text, 0, NULL);
}
