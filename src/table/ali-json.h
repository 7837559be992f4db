/* Appends the members of a JSON text. It may list millions of rows, so no tree is built; and numbers
 * come out exact, in their fewest digits. @key is NULL for an element of an array. */

#pragma once

#include "table/ali-value.h"

/* @bracket is '{' or '[', and is closed by '}' or ']'. */
void ali_json_open (GString *json, const char *key, char bracket);
void ali_json_close (GString *json, char bracket);

void ali_json_add (GString *json, const char *key, AliValue value);

/* NULL becomes null. */
void ali_json_add_text (GString *json, const char *key, const char *text);

/* @text has to be valid. */
void ali_json_add_raw (GString *json, const char *key, const char *text);

/* Whether all of @text is one value. */
gboolean ali_json_is_valid (const char *text);

/* Only the string, with nothing before it. */
void ali_json_append_text (GString *json, const char *text);
