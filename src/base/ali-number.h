#pragma once

#include <glib.h>

/* Appends the fewest digits that read back as exactly @value, in any locale. */
void ali_number_append (GString *text, double value);

/* Reads all of @text as a finite number with a decimal point, in any locale. */
gboolean ali_number_parse (const char *text, double *value);

/* For people to read: @decimals places, and thousands set apart by spaces. Free with g_free(). */
char *ali_number_format (double value, int decimals);

/* The largest of 1, 2 or 5 times a power of ten that is at most @limit. */
double ali_number_round_down (double limit);
