#include "map/ali-color.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "base/ali-error.h"

/* docs/styling.md credits the makers of these colours. */
static const AliPalette palettes[] = {
  { "viridis",
    N_ ("Viridis"),
    9,
    { 0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725 } },
  { "magma",
    N_ ("Magma"),
    9,
    { 0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf } },
  { "blues", N_ ("Blues"), 7, { 0xdeebf7, 0xc6dbef, 0x9ecae1, 0x6baed6, 0x4292c6, 0x2171b5, 0x08519c } },
  { "purples", N_ ("Purples"), 6, { 0xbfd3e6, 0x9ebcda, 0x8c96c6, 0x8c6bb1, 0x88419d, 0x6e016b } },
  { "heat", N_ ("Yellow to Red"), 7, { 0xffeda0, 0xfed976, 0xfeb24c, 0xfd8d3c, 0xfc4e2a, 0xe31a1c, 0xbd0026 } },
  { "diverging", N_ ("Blue to Red"), 7, { 0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xef8a62, 0xb2182b } },
  { "greys", N_ ("Greys"), 2, { 0x141414, 0xf0f0f0 } },
};

static const AliColor categories[] = { 0x4c8cbf, 0xcc6677, 0x44aa99, 0xddcc77, 0xaa4499,
                                       0x88ccee, 0x117733, 0x882255, 0x999933, 0x332288 };

gboolean
ali_color_parse (const char *text, AliColor *color, GError **error)
{
  guint64 value;

  if (text[0] != '#' || strlen (text) != 7 || !g_ascii_string_to_unsigned (text + 1, 16, 0, 0xffffff, &value, NULL))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a colour. Write it like #4c8cbf."), text);
  *color = (AliColor) value;
  return TRUE;
}

char *
ali_color_to_string (AliColor color)
{
  return g_strdup_printf ("#%06x", color);
}

static AliColor
from_channels (const double channels[3])
{
  return (AliColor) (lround (channels[0] * 255) << 16 | lround (channels[1] * 255) << 8 | lround (channels[2] * 255));
}

AliColor
ali_color_for_category (guint index)
{
  /* Steps of these irrational sizes spread evenly through a cube, however many are taken. */
  static const double steps[3] = { 0.8191725134, 0.6710436067, 0.5497004779 };
  double channels[3];

  if (index < G_N_ELEMENTS (categories))
    return categories[index];
  for (guint i = 0; i < 3; i++)
    channels[i] = 0.22 + 0.68 * fmod (index * steps[i], 1);
  return from_channels (channels);
}

const AliPalette *
ali_palette_nth (guint index)
{
  return index < G_N_ELEMENTS (palettes) ? &palettes[index] : NULL;
}

const AliPalette *
ali_palette_find (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (palettes); i++)
    {
      if (g_str_equal (name, palettes[i].name))
        return &palettes[i];
      g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", palettes[i].name);
    }
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no palette called “%s”. There are %s."), name,
                        names->str);
}

AliColor
ali_palette_sample (const AliPalette *self, double share)
{
  double place = share * (self->n_stops - 1);
  guint below = MIN ((guint) place, self->n_stops - 2);
  double channels[3];

  for (guint i = 0; i < 3; i++)
    {
      double from = ali_color_channel (self->stops[below], i), to = ali_color_channel (self->stops[below + 1], i);

      channels[i] = from + (to - from) * (place - below);
    }
  return from_channels (channels);
}
