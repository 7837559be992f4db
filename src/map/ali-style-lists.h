/* Reads the lists of a style, whose items commas set apart. Both leave *@list alone if @text is NULL, and otherwise set
 * it also on failure. */

#pragma once

#include <glib.h>

/* AliValue */
gboolean ali_style_parse_numbers (const char *text, GArray **list, GError **error);

/* AliColor */
gboolean ali_style_parse_colors (const char *text, GArray **list, GError **error);
