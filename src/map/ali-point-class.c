#include "map/ali-point-class.h"

#include <glib/gi18n.h>

/* 8 and 12 are reserved since LAS 1.4, and have the meanings of the older formats here. */
static const struct
{
  const char *name;
  AliColor color;
} classes[] = {
  { N_ ("Never classified"), 0xbdbdbd },
  { N_ ("Unclassified"), 0x9a9fa6 },
  { N_ ("Ground"), 0xb98f5c },
  { N_ ("Low vegetation"), 0xa9d47a },
  { N_ ("Medium vegetation"), 0x5fae4e },
  { N_ ("High vegetation"), 0x257a3a },
  { N_ ("Building"), 0xd9483b },
  { N_ ("Low noise"), 0xd43fc0 },
  { N_ ("Model key point"), 0x7f5a2e },
  { N_ ("Water"), 0x3b86d6 },
  { N_ ("Rail"), 0x6b3f7d },
  { N_ ("Road surface"), 0x4f535a },
  { N_ ("Overlap"), 0xd8d3a0 },
  { N_ ("Wire guard"), 0xe6e04a },
  { N_ ("Wire conductor"), 0x20c5c5 },
  { N_ ("Transmission tower"), 0x2d4a9e },
  { N_ ("Wire connector"), 0x8fe0e8 },
  { N_ ("Bridge deck"), 0x7e78c9 },
  { N_ ("High noise"), 0xff7fb0 },
  { N_ ("Overhead structure"), 0xe8875a },
  { N_ ("Ignored ground"), 0xdcc39b },
  { N_ ("Snow"), 0xd5e8f5 },
  { N_ ("Temporal exclusion"), 0x8a6d6d },
};

static gboolean
is_standard (gint64 number)
{
  return number >= 0 && number < (gint64) G_N_ELEMENTS (classes);
}

const char *
ali_point_class_get_name (gint64 number)
{
  return is_standard (number) ? _ (classes[number].name) : NULL;
}

AliColor
ali_point_class_get_color (gint64 number)
{
  return is_standard (number) ? classes[number].color : ali_color_for_category ((guint8) number);
}

char *
ali_point_class_describe (gint64 number)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT "%s%s", number, is_standard (number) ? " " : "",
                          is_standard (number) ? ali_point_class_get_name (number) : "");
}

gboolean
ali_point_class_parse (const char *text, gint64 *number)
{
  g_autofree char *wanted = g_utf8_casefold (text, -1);

  for (*number = 0; is_standard (*number); ++*number)
    {
      g_autofree char *description = ali_point_class_describe (*number), *folded = g_utf8_casefold (description, -1);

      if (g_str_equal (folded, wanted) || g_str_equal (strchr (folded, ' ') + 1, wanted))
        return TRUE;
    }
  return FALSE;
}
