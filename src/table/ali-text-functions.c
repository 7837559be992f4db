/* Positions and lengths are in characters, and the first is 1. */

#include "table/ali-step.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/ali-error.h"

constexpr int MAX_GROWN_BYTES = 1 << 20; /* nested calls multiply lengths */

static gint64
count_characters (const char *text)
{
  return g_utf8_strlen (text, -1);
}

static AliValue
length (AliStep *step, const AliValue *arguments)
{
  return ALI_INTEGER (count_characters (arguments[0].as.text));
}

static AliValue
upper (AliStep *step, const AliValue *arguments)
{
  return ali_step_take (step, g_utf8_strup (arguments[0].as.text, -1));
}

static AliValue
lower (AliStep *step, const AliValue *arguments)
{
  return ali_step_take (step, g_utf8_strdown (arguments[0].as.text, -1));
}

static AliValue
title (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean begins_word = TRUE;

  for (const char *at = arguments[0].as.text; *at != '\0'; at = g_utf8_next_char (at))
    {
      g_string_append_unichar (text, (begins_word ? g_unichar_totitle : g_unichar_tolower) (g_utf8_get_char (at)));
      begins_word = g_unichar_isspace (g_utf8_get_char (at));
    }
  return ali_step_keep (step, text->str, -1);
}

static AliValue
trim (AliStep *step, const AliValue *arguments)
{
  return ali_step_take (step, g_strstrip (g_strdup (arguments[0].as.text)));
}

static AliValue
concat (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < step->operands->len; i++)
    if (arguments[i].type != ALI_VALUE_NULL)
      g_string_append (text, arguments[i].as.text);
  return ali_step_keep (step, text->str, (gssize) text->len);
}

/* Counts from 0, and keeps both ends within the text. */
static AliValue
slice (AliStep *step, const char *text, gint64 from, gint64 to)
{
  gint64 n = count_characters (text);
  const char *start = g_utf8_offset_to_pointer (text, CLAMP (from, 0, n)),
             *end = g_utf8_offset_to_pointer (text, CLAMP (to, 0, n));

  return ali_step_keep (step, start, MAX (end - start, 0));
}

/* Small enough to calculate with. */
static gint64
get_count (AliValue value)
{
  return CLAMP (value.as.integer, G_MININT32, G_MAXINT32);
}

static AliValue
left (AliStep *step, const AliValue *arguments)
{
  return slice (step, arguments[0].as.text, 0, arguments[1].as.integer);
}

static AliValue
right (AliStep *step, const AliValue *arguments)
{
  return slice (step, arguments[0].as.text, count_characters (arguments[0].as.text) - get_count (arguments[1]),
                G_MAXINT32);
}

static AliValue
substring (AliStep *step, const AliValue *arguments)
{
  gint64 n = count_characters (arguments[0].as.text), start = get_count (arguments[1]);
  gint64 from = MAX (start < 0 ? n + start : start - 1, 0),
         count = step->operands->len > 2 ? get_count (arguments[2]) : n;

  return slice (step, arguments[0].as.text, from, count < 0 ? n + count : from + count);
}

static AliValue
position_of (const char *text, const char *found)
{
  return ALI_INTEGER (found != NULL ? g_utf8_pointer_to_offset (text, found) + 1 : 0);
}

static AliValue
position (AliStep *step, const AliValue *arguments)
{
  return position_of (arguments[0].as.text, strstr (arguments[0].as.text, arguments[1].as.text));
}

static gboolean
could_grow_too_long (const AliValue *arguments)
{
  return strlen (arguments[0].as.text) * strlen (arguments[2].as.text) > MAX_GROWN_BYTES;
}

static AliValue
replace (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GString) text = g_string_new (arguments[0].as.text);

  if (could_grow_too_long (arguments))
    return ALI_NULL;
  if (arguments[1].as.text[0] != '\0')
    g_string_replace (text, arguments[1].as.text, arguments[2].as.text, 0);
  return ali_step_keep (step, text->str, -1);
}

static AliValue
pad (AliStep *step, const AliValue *arguments, gboolean in_front)
{
  gint64 missing = get_count (arguments[1]) - count_characters (arguments[0].as.text);
  gunichar fill = step->operands->len > 2 ? g_utf8_get_char (arguments[2].as.text) : ' ';
  g_autoptr (GString) text = NULL;

  if (missing <= 0 || fill == 0)
    return left (step, arguments);
  if (missing > MAX_GROWN_BYTES)
    return ALI_NULL;
  text = g_string_new (in_front ? "" : arguments[0].as.text);
  while (missing-- > 0)
    g_string_append_unichar (text, fill);
  return ali_step_keep (step, g_string_append (text, in_front ? arguments[0].as.text : "")->str, -1);
}

static AliValue
pad_left (AliStep *step, const AliValue *arguments)
{
  return pad (step, arguments, TRUE);
}

static AliValue
pad_right (AliStep *step, const AliValue *arguments)
{
  return pad (step, arguments, FALSE);
}

static gboolean
is_same_character (const char *a, const char *b, gboolean any_case)
{
  gunichar first = g_utf8_get_char (a), second = g_utf8_get_char (b);

  return first == second || (any_case && g_unichar_tolower (first) == g_unichar_tolower (second));
}

/* Only the last % is ever tried again, so no pattern takes exponential time. */
static gboolean
is_like (const char *text, const char *pattern, gboolean any_case)
{
  const char *retry_text = NULL, *retry_pattern = NULL;

  while (*text != '\0')
    {
      const char *literal = pattern + (pattern[0] == '\\' && (pattern[1] == '%' || pattern[1] == '_'));

      if (*pattern == '%')
        {
          retry_pattern = ++pattern;
          retry_text = text;
          if (*pattern == '\0')
            return TRUE;
        }
      else if (*pattern == '_' || is_same_character (text, literal, any_case))
        {
          text = g_utf8_next_char (text);
          pattern = g_utf8_next_char (literal);
        }
      else if (retry_text == NULL)
        return FALSE;
      else
        {
          text = retry_text = g_utf8_next_char (retry_text);
          pattern = retry_pattern;
        }
    }
  return pattern[strspn (pattern, "%")] == '\0';
}

static AliValue
like (AliStep *step, const AliValue *arguments)
{
  return ALI_BOOLEAN (is_like (arguments[0].as.text, arguments[1].as.text, FALSE));
}

static AliValue
like_in_any_case (AliStep *step, const AliValue *arguments)
{
  return ALI_BOOLEAN (is_like (arguments[0].as.text, arguments[1].as.text, TRUE));
}

GRegex *
ali_step_compile (AliStep *step, const char *pattern, GError **error)
{
  g_autoptr (GError) reason = NULL;

  if (g_strcmp0 (step->pattern, pattern) == 0)
    return step->regex;
  g_free (step->pattern);
  g_clear_pointer (&step->regex, g_regex_unref);
  step->pattern = g_strdup (pattern);
  step->regex = g_regex_new (pattern, 0, 0, &reason);
  if (step->regex == NULL)
    return ali_fail_null (error, ALI_ERROR_INVALID, "%s.", reason->message);
  return step->regex;
}

/* NULL if the pattern is not valid. */
static GMatchInfo *
search (AliStep *step, const AliValue *arguments)
{
  GRegex *regex = ali_step_compile (step, arguments[1].as.text, NULL);
  GMatchInfo *match = NULL;

  if (regex != NULL)
    g_regex_match (regex, arguments[0].as.text, 0, &match);
  return match;
}

static AliValue
regexp_position (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GMatchInfo) match = search (step, arguments);
  int start = -1;

  if (match == NULL)
    return ALI_NULL;
  if (g_match_info_matches (match))
    g_match_info_fetch_pos (match, 0, &start, NULL);
  return position_of (arguments[0].as.text, start >= 0 ? arguments[0].as.text + start : NULL);
}

static AliValue
regexp_found (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GMatchInfo) match = search (step, arguments);

  return match != NULL ? ALI_BOOLEAN (g_match_info_matches (match)) : ALI_NULL;
}

static AliValue
regexp_part (AliStep *step, const AliValue *arguments)
{
  g_autoptr (GMatchInfo) match = search (step, arguments);

  if (match == NULL || !g_match_info_matches (match))
    return match != NULL ? ALI_TEXT ("") : ALI_NULL;
  return ali_step_take (step, g_match_info_fetch (match, g_match_info_get_match_count (match) > 1));
}

static AliValue
regexp_replace (AliStep *step, const AliValue *arguments)
{
  GRegex *regex = ali_step_compile (step, arguments[1].as.text, NULL);

  return regex != NULL && !could_grow_too_long (arguments)
             ? ali_step_take (step, g_regex_replace (regex, arguments[0].as.text, -1, 0, arguments[2].as.text, 0, NULL))
             : ALI_NULL;
}

const AliFunction ali_text_functions[] = {
  { "length", "text", "t", 'i', length },
  { "upper", "text", "t", 't', upper },
  { "lower", "text", "t", 't', lower },
  { "title", "text", "t", 't', title },
  { "trim", "text", "t", 't', trim },
  { "concat", "text, …", "T*", 't', concat },
  { "left", "text, length", "ti", 't', left },
  { "right", "text, length", "ti", 't', right },
  { "substr", "text, start, length", "ti|i", 't', substring },
  { "strpos", "text, part", "tt", 'i', position },
  { "replace", "text, before, after", "ttt", 't', replace },
  { "lpad", "text, width, fill", "ti|t", 't', pad_left },
  { "rpad", "text, width, fill", "ti|t", 't', pad_right },
  { "regexp_match", "text, pattern", "tt", 'i', regexp_position },
  { "regexp_substr", "text, pattern", "tt", 't', regexp_part },
  { "regexp_replace", "text, pattern, after", "ttt", 't', regexp_replace },
  { "regexp ~", NULL, "tt", 'c', regexp_found },
  { "text ||", NULL, "tt", 't', concat },
  { "text LIKE", NULL, "tt", 'c', like },
  { "text ILIKE", NULL, "tt", 'c', like_in_any_case },
  { NULL },
};
