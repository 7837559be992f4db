#include "script/ali-arguments.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"

GStrv
ali_split_line (const char *line, GError **error)
{
  /* GLib would drop a colour such as #ff0000 as a comment, so # passes through as a byte that UTF-8 never has. */
  g_autofree char *masked = g_strdelimit (g_strdup (line), "#", '\xff');
  GStrv words = NULL;

  if (!g_utf8_validate (line, -1, NULL))
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The line is not UTF-8 text. Save the script as UTF-8."));
  if (!g_shell_parse_argv (masked, NULL, &words, NULL))
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The line ends inside quotes or after a backslash."));
  for (guint i = 0; words[i] != NULL; i++)
    g_strdelimit (words[i], "\xff", '#');
  return words;
}

static gboolean
check_word_count (guint count, const char *usage, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (usage, " ", -1);
  guint least = 0, most = 0;

  for (char **part = parts; *part != NULL && !g_str_has_prefix (*part, "[--"); part++)
    {
      least += **part != '[';
      most = strstr (*part, "…") != NULL ? G_MAXUINT : most + 1;
    }
  if (count < least)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Something is missing."));
  return count <= most ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("There are too many words. Put quotes around text with spaces."));
}

gboolean
ali_arguments_parse (AliArguments *self, const char *usage, char **words, GError **error)
{
  *self = (AliArguments){ g_ptr_array_new (), g_hash_table_new (g_str_hash, g_str_equal) };
  for (; *words != NULL; words++)
    {
      g_autofree char *as_flag = g_strconcat ("[", *words, "]", NULL),
                      *as_option = g_strconcat ("[", *words, " ", NULL);

      if (!g_str_has_prefix (*words, "--"))
        g_ptr_array_add (self->words, *words);
      else if (strstr (usage, as_flag) != NULL)
        g_hash_table_insert (self->options, *words, "");
      else if (strstr (usage, as_option) == NULL)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no option %s."), *words);
      else if (words[1] == NULL)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("%s needs a value."), *words);
      else
        {
          g_hash_table_insert (self->options, words[0], words[1]);
          words++;
        }
    }
  return check_word_count (self->words->len, usage, error);
}

void
ali_arguments_clear (AliArguments *self)
{
  g_clear_pointer (&self->words, g_ptr_array_unref);
  g_clear_pointer (&self->options, g_hash_table_unref);
}

const char *
ali_arguments_word (const AliArguments *self, guint index)
{
  return index < self->words->len ? g_ptr_array_index (self->words, index) : NULL;
}

const char *
ali_arguments_option (const AliArguments *self, const char *name)
{
  return g_hash_table_lookup (self->options, name);
}

gboolean
ali_parse_number (const char *text, double *number, GError **error)
{
  return text == NULL || ali_number_parse (text, number) ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number."), text);
}

gboolean
ali_arguments_point (const AliArguments *self, guint index, AliPoint *point, GError **error)
{
  if (index + 1 >= self->words->len)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Something is missing."));
  return ali_parse_number (ali_arguments_word (self, index), &point->x, error) &&
         ali_parse_number (ali_arguments_word (self, index + 1), &point->y, error);
}

gboolean
ali_arguments_box (const AliArguments *self, guint index, AliBox *box, GError **error)
{
  AliPoint first = { 0 }, second = { 0 };

  if (!ali_arguments_point (self, index, &first, error) || !ali_arguments_point (self, index + 2, &second, error))
    return FALSE;
  *box = ali_box_from_corners (first, second);
  return TRUE;
}

gboolean
ali_parse_count (const char *text, guint32 least, guint32 greatest, guint32 *number, GError **error)
{
  guint64 read = *number;

  if (text != NULL && !g_ascii_string_to_unsigned (text, 10, least, greatest, &read, NULL))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a whole number from %u to %u."), text, least, greatest);
  *number = (guint32) read;
  return TRUE;
}

gboolean
ali_parse_choice (const AliArguments *arguments, const char *option, const char *const *choices, guint *index,
                  GError **error)
{
  const char *given = ali_arguments_option (arguments, option);
  g_autofree char *list = g_strjoinv (", ", (char **) choices + 1);

  for (*index = 0; given != NULL && choices[++*index] != NULL;)
    if (g_str_equal (given, choices[*index]))
      return TRUE;
  return given == NULL || ali_fail (error, ALI_ERROR_INVALID, _ ("%s is one of %s."), option, list);
}

gboolean
ali_arguments_settings (const AliArguments *self, const AliSetting *schema, gpointer values, GError **error)
{
  for (; schema->name != NULL; schema++)
    {
      g_autofree char *option = g_strconcat ("--", schema->name, NULL);
      const char *text = ali_arguments_option (self, option);

      if (text != NULL && !ali_setting_parse (schema, values, text, error))
        return FALSE;
    }
  return TRUE;
}
