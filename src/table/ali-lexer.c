#include "table/ali-lexer.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/ali-error.h"

static gboolean
is_in_word (const char *at)
{
  gunichar character = g_utf8_get_char (at);

  return g_unichar_isalnum (character) || g_unichar_ismark (character) || character == '_';
}

static gboolean
take_quoted (AliLexer *self, GError **error)
{
  char quote = *self->rest++;

  self->kind = quote == '"' ? ALI_TOKEN_QUOTED_FIELD : ALI_TOKEN_TEXT;
  for (; *self->rest != '\0'; self->rest++)
    {
      /* A doubled quote stands for itself. */
      if (*self->rest == quote && *++self->rest != quote)
        return TRUE;
      g_string_append_c (self->token, *self->rest);
    }
  return ali_fail (error, ALI_ERROR_INVALID, _ ("The quote %c before “%s” is never closed."), quote, self->token->str);
}

static const char *
end_of_number (const char *at)
{
  while (is_in_word (at) || *at == '.')
    at = g_ascii_tolower (*at) == 'e' && (at[1] == '+' || at[1] == '-') ? at + 2 : g_utf8_next_char (at);
  return at;
}

static const char *
end_of_symbol (const char *at)
{
  static const char *const pairs[] = { "<=", ">=", "<>", "!=", "||" };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    if (g_str_has_prefix (at, pairs[i]))
      return at + 2;
  return g_utf8_next_char (at);
}

gboolean
ali_lexer_advance (AliLexer *self, GError **error)
{
  const char *start, *end;

  while (g_unichar_isspace (g_utf8_get_char (self->rest)))
    self->rest = g_utf8_next_char (self->rest);
  self->start = start = end = self->rest;
  g_string_truncate (self->token, 0);

  if (*start == '"' || *start == '\'')
    return take_quoted (self, error);
  if (*start == '\0')
    self->kind = ALI_TOKEN_END;
  else if (g_ascii_isdigit (*start) || (*start == '.' && g_ascii_isdigit (start[1])))
    {
      self->kind = ALI_TOKEN_NUMBER;
      end = end_of_number (start);
    }
  else if (is_in_word (start) || *start == '$')
    {
      self->kind = ALI_TOKEN_WORD;
      do
        end = g_utf8_next_char (end);
      while (is_in_word (end));
    }
  else
    {
      self->kind = ALI_TOKEN_SYMBOL;
      end = end_of_symbol (start);
    }
  g_string_append_len (self->token, start, end - start);
  self->rest = end;
  return TRUE;
}

gboolean
ali_lexer_is (const AliLexer *self, const char *spelling)
{
  return (self->kind == ALI_TOKEN_WORD || self->kind == ALI_TOKEN_SYMBOL) &&
         g_ascii_strcasecmp (self->token->str, spelling) == 0;
}
