#include "map/ali-style-lists.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-color.h"
#include "table/ali-value.h"

static gboolean
read_break (const char *text, gpointer value, GError **error)
{
  return ali_value_parse_number (text, value) || ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number."), text);
}

static gboolean
read_color (const char *text, gpointer color, GError **error)
{
  return ali_color_parse (text, color, error);
}

static gboolean
read_list (const char *text, guint item_size, gboolean (*read_item) (const char *, gpointer, GError **), GArray **list,
           GError **error)
{
  g_auto (GStrv) items = NULL;

  if (text == NULL)
    return TRUE;
  items = g_strsplit (text, ",", -1);
  *list = g_array_set_size (g_array_new (FALSE, TRUE, item_size), g_strv_length (items));
  for (gsize i = 0; items[i] != NULL; i++)
    if (!read_item (g_strstrip (items[i]), (*list)->data + i * item_size, error))
      return FALSE;
  return TRUE;
}

gboolean
ali_style_parse_numbers (const char *text, GArray **list, GError **error)
{
  return read_list (text, sizeof (AliValue), read_break, list, error);
}

gboolean
ali_style_parse_colors (const char *text, GArray **list, GError **error)
{
  return read_list (text, sizeof (AliColor), read_color, list, error);
}
