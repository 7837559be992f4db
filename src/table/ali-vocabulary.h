/* The words that may stand in an expression: for completing one that is being typed, and for correcting one. */

#pragma once

#include "table/ali-expression.h"

typedef struct
{
  char *text;   /* as it is written in an expression; that of a function ends in its opening bracket */
  char *detail; /* a field's type, or a function's parameters */
} AliCompletion;

/* At most @limit AliCompletions for what ends at the byte @cursor of @text. They would replace @replaced. After a
 * field and a comparison they are its commonest values. */
GArray *ali_vocabulary_complete (const AliTable *table, const char *text, gsize cursor, guint limit,
                                 AliTextRange *replaced);

/* The field or function that @name is most likely a slip for, or NULL. Free with g_free(). */
char *ali_vocabulary_find_nearest (const AliTable *table, const char *name, gboolean is_function);

/* Such as "$area". */
const char *ali_property_get_name (AliProperty property);
