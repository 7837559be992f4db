/* The words of one command. GOptionContext would take a negative coordinate for an option. */

#pragma once

#include "geo/ali-box.h"
#include "map/ali-settings.h"

typedef struct
{
  GPtrArray *words;    /* borrowed, like the options' names and values */
  GHashTable *options; /* by name, with the dashes */
} AliArguments;

/* Splits a line of UTF-8 as a shell would, except that # is an ordinary character. */
GStrv ali_split_line (const char *line, GError **error);

/* Sorts @words by a usage such as "PATH [MORE…] [--flag] [--option VALUE]". */
gboolean ali_arguments_parse (AliArguments *self, const char *usage, char **words, GError **error);
void ali_arguments_clear (AliArguments *self);

/* Both are NULL if it was not given. A flag that was is "". */
const char *ali_arguments_word (const AliArguments *self, guint index);
const char *ali_arguments_option (const AliArguments *self, const char *name);

/* Sets *@index to the position of the option's value among @choices, the first of which stands for its absence. */
gboolean ali_parse_choice (const AliArguments *arguments, const char *option, const char *const *choices, guint *index,
                           GError **error);

/* Sets what the options of the same names give. */
gboolean ali_arguments_settings (const AliArguments *self, const AliSetting *schema, gpointer values, GError **error);

/* Reads the words at @index and after it. */
gboolean ali_arguments_point (const AliArguments *self, guint index, AliPoint *point, GError **error);
gboolean ali_arguments_box (const AliArguments *self, guint index, AliBox *box, GError **error);

/* Both leave *@number alone if @text is NULL. */
gboolean ali_parse_number (const char *text, double *number, GError **error);
gboolean ali_parse_count (const char *text, guint32 least, guint32 greatest, guint32 *number, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliArguments, ali_arguments_clear)
