#pragma once

#include "table/ali-field.h"

/* What @field gives a new feature now: NULL if it has no default, or cannot hold it. Text goes into @texts. Any thread.
 */
AliValue ali_field_get_default (const AliField *field, GStringChunk *texts);

/* The SQL of a default that is always @value, or NULL for NULL. Free with g_free(). */
char *ali_default_from_value (AliValue value);
