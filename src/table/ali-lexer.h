/* Splits an expression into tokens. Private to the expression engine. */

#pragma once

#include <glib.h>

typedef enum
{
  ALI_TOKEN_END,
  ALI_TOKEN_WORD,
  ALI_TOKEN_NUMBER,
  ALI_TOKEN_TEXT,         /* in single quotes */
  ALI_TOKEN_QUOTED_FIELD, /* in double quotes */
  ALI_TOKEN_SYMBOL,
} AliTokenKind;

typedef struct
{
  const char *start, *rest; /* of the token, and after it */
  AliTokenKind kind;
  GString *token; /* without its quotes */
} AliLexer;

/* Moves on to the next token of @rest, which is UTF-8. */
gboolean ali_lexer_advance (AliLexer *self, GError **error);

/* Whether the current token is this symbol or, whatever the case, this word. */
gboolean ali_lexer_is (const AliLexer *self, const char *spelling);
