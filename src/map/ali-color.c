#include "map/ali-color.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "base/ali-error.h"

/* So many colours of a qualitative palette are chosen to differ most, from so many candidates. */
constexpr int N_CHOSEN = 64;
constexpr int N_CANDIDATES = 768;

/* docs/styling.md credits the makers of these colours. The first of a kind is its default. */
/* clang-format off */
static const AliPalette palettes[] = {
  { "viridis", N_ ("Viridis"), ALI_PALETTE_SEQUENTIAL, 9,
    { 0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725 } },
  { "magma", N_ ("Magma"), ALI_PALETTE_SEQUENTIAL, 9,
    { 0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf } },
  { "plasma", N_ ("Plasma"), ALI_PALETTE_SEQUENTIAL, 9,
    { 0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921 } },
  { "blues", N_ ("Blues"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xdeebf7, 0xc6dbef, 0x9ecae1, 0x6baed6, 0x4292c6, 0x2171b5, 0x08519c } },
  { "greens", N_ ("Greens"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xe5f5e0, 0xc7e9c0, 0xa1d99b, 0x74c476, 0x41ab5d, 0x238b45, 0x006d2c } },
  { "reds", N_ ("Reds"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xfee0d2, 0xfcbba1, 0xfc9272, 0xfb6a4a, 0xef3b2c, 0xcb181d, 0xa50f15 } },
  { "purples", N_ ("Purples"), ALI_PALETTE_SEQUENTIAL, 6,
    { 0xbfd3e6, 0x9ebcda, 0x8c96c6, 0x8c6bb1, 0x88419d, 0x6e016b } },
  { "heat", N_ ("Yellow to Red"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xffeda0, 0xfed976, 0xfeb24c, 0xfd8d3c, 0xfc4e2a, 0xe31a1c, 0xbd0026 } },
  { "earth", N_ ("Yellow to Brown"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xfff7bc, 0xfee391, 0xfec44f, 0xfe9929, 0xec7014, 0xcc4c02, 0x993404 } },
  { "sea", N_ ("Yellow to Blue"), ALI_PALETTE_SEQUENTIAL, 7,
    { 0xedf8b1, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x1d91c0, 0x225ea8, 0x253494 } },
  { "greys", N_ ("Greys"), ALI_PALETTE_SEQUENTIAL, 2,
    { 0x141414, 0xf0f0f0 } },
  { "diverging", N_ ("Blue to Red"), ALI_PALETTE_DIVERGING, 7,
    { 0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xef8a62, 0xb2182b } },
  { "brown-teal", N_ ("Brown to Teal"), ALI_PALETTE_DIVERGING, 7,
    { 0x8c510a, 0xd8b365, 0xf6e8c3, 0xf5f5f5, 0xc7eae5, 0x5ab4ac, 0x01665e } },
  { "purple-green", N_ ("Purple to Green"), ALI_PALETTE_DIVERGING, 7,
    { 0x762a83, 0xaf8dc3, 0xe7d4e8, 0xf7f7f7, 0xd9f0d3, 0x7fbf7b, 0x1b7837 } },
  { "spectral", N_ ("Spectral"), ALI_PALETTE_DIVERGING, 9,
    { 0x3288bd, 0x66c2a5, 0xabdda4, 0xe6f598, 0xffffbf, 0xfee08b, 0xfdae61, 0xf46d43, 0xd53e4f } },
  { "muted", N_ ("Muted"), ALI_PALETTE_QUALITATIVE, 10,
    { 0x4c8cbf, 0xcc6677, 0x44aa99, 0xddcc77, 0xaa4499, 0x88ccee, 0x117733, 0x882255, 0x999933, 0x332288 } },
  { "bright", N_ ("Bright"), ALI_PALETTE_QUALITATIVE, 7,
    { 0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7 } },
  { "soft", N_ ("Soft"), ALI_PALETTE_QUALITATIVE, 7,
    { 0x66c2a5, 0xfc8d62, 0x8da0cb, 0xe78ac3, 0xa6d854, 0xffd92f, 0xe5c494 } },
  { "pastel", N_ ("Pastel"), ALI_PALETTE_QUALITATIVE, 11,
    { 0x8dd3c7, 0xffffb3, 0xbebada, 0xfb8072, 0x80b1d3, 0xfdb462, 0xb3de69, 0xfccde5, 0xbc80bd, 0xccebc5, 0xffed6f } },
  { "paired", N_ ("Paired"), ALI_PALETTE_QUALITATIVE, 12,
    { 0xa6cee3, 0x1f78b4, 0xb2df8a, 0x33a02c, 0xfb9a99, 0xe31a1c, 0xfdbf6f, 0xff7f00, 0xcab2d6, 0x6a3d9a, 0xffff99, 0xb15928 } },
};
/* clang-format on */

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

/* Björn Ottosson's Oklab, in which equal distances look about equally different. */
typedef struct
{
  double lightness, a, b;
} Lab;

static Lab
to_lab (AliColor color)
{
  double rgb[3], l, m, s;

  for (guint i = 0; i < 3; i++)
    {
      double channel = ali_color_channel (color, i);

      rgb[i] = channel <= 0.04045 ? channel / 12.92 : pow ((channel + 0.055) / 1.055, 2.4);
    }
  l = cbrt (0.4122214708 * rgb[0] + 0.5363325363 * rgb[1] + 0.0514459929 * rgb[2]);
  m = cbrt (0.2119034982 * rgb[0] + 0.6806995451 * rgb[1] + 0.1073969566 * rgb[2]);
  s = cbrt (0.0883024619 * rgb[0] + 0.2817188376 * rgb[1] + 0.6299787005 * rgb[2]);
  return (Lab){ 0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
                1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
                0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s };
}

static AliColor
from_lab (Lab lab)
{
  double l = pow (lab.lightness + 0.3963377774 * lab.a + 0.2158037573 * lab.b, 3),
         m = pow (lab.lightness - 0.1055613458 * lab.a - 0.0638541728 * lab.b, 3),
         s = pow (lab.lightness - 0.0894841775 * lab.a - 1.2914855480 * lab.b, 3);
  double rgb[3] = { 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
                    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
                    -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s };

  for (guint i = 0; i < 3; i++)
    rgb[i] = rgb[i] <= 0.0031308 ? 12.92 * fmax (rgb[i], 0) : fmin (1.055 * pow (rgb[i], 1 / 2.4) - 0.055, 1);
  return from_channels (rgb);
}

/* A qualitative palette, carried on. */
typedef struct
{
  double lightness, chroma; /* the means of its own colours */
  AliColor chosen[N_CHOSEN];
} Extension;

/* A colour about as light as the palette's and a little calmer. Yellows stay light, or they would be muddy. */
static AliColor
make_up_color (const Extension *extension, guint index)
{
  /* Steps of these irrational sizes spread evenly through a cube, however many are taken. */
  double hue = 2 * G_PI * fmod (index * 0.8191725134, 1);
  double lightness =
      fmin (extension->lightness + 0.2, 0.9) - (0.23 - 0.06 * sin (hue)) * fmod (index * 0.6710436067, 1);
  double chroma = extension->chroma * (0.4 + 0.45 * fmod (index * 0.5497004779, 1));

  return from_lab ((Lab){ lightness, chroma * cos (hue), chroma * sin (hue) });
}

/* Each further colour is the candidate that lies farthest from all before it. */
static Extension *
extend (const AliPalette *palette)
{
  Extension *extension = g_new0 (Extension, 1);
  Lab candidates[N_CANDIDATES];
  double distances[N_CANDIDATES];
  guint farthest = 0;

  for (guint i = 0; i < palette->n_stops; i++)
    {
      Lab lab = to_lab (palette->stops[i]);

      extension->lightness += lab.lightness / palette->n_stops;
      extension->chroma += hypot (lab.a, lab.b) / palette->n_stops;
    }
  for (guint i = 0; i < N_CANDIDATES; i++)
    {
      candidates[i] = to_lab (make_up_color (extension, N_CHOSEN + i));
      distances[i] = INFINITY;
    }
  for (guint n = 0; n < N_CHOSEN; n++)
    {
      Lab last;

      extension->chosen[n] = n < palette->n_stops ? palette->stops[n] : from_lab (candidates[farthest]);
      last = to_lab (extension->chosen[n]);
      farthest = 0;
      for (guint i = 0; i < N_CANDIDATES; i++)
        {
          double dl = candidates[i].lightness - last.lightness, da = candidates[i].a - last.a,
                 db = candidates[i].b - last.b;

          distances[i] = fmin (distances[i], dl * dl / 2 + da * da + db * db);
          farthest = distances[i] > distances[farthest] ? i : farthest;
        }
    }
  return extension;
}

static AliColor
pick_qualitative (const AliPalette *self, guint index)
{
  static Extension *extensions[G_N_ELEMENTS (palettes)];
  Extension **extension = &extensions[self - palettes];

  if (index < self->n_stops)
    return self->stops[index];
  if (g_once_init_enter (extension))
    g_once_init_leave (extension, extend (self));
  return index < N_CHOSEN ? (*extension)->chosen[index] : make_up_color (*extension, N_CANDIDATES + index);
}

AliColor
ali_palette_pick (const AliPalette *self, guint index, guint n_entries, gboolean is_reversed)
{
  double share = index >= n_entries ? fmod (index * 0.6180339887, 1) : n_entries > 1 ? index / (n_entries - 1.0) : 0.5;

  if (self->kind != ALI_PALETTE_QUALITATIVE)
    return ali_palette_sample (self, is_reversed ? 1 - share : share);
  return pick_qualitative (self, is_reversed && index < self->n_stops ? self->n_stops - 1 - index : index);
}

AliColor
ali_color_for_category (guint index)
{
  return pick_qualitative (ali_palette_get_default (FALSE), index);
}

const AliPalette *
ali_palette_get_default (gboolean is_for_ordered_values)
{
  const AliPalette *palette = palettes;

  while (!is_for_ordered_values && palette->kind != ALI_PALETTE_QUALITATIVE)
    palette++;
  return palette;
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
ali_colors_sample (const AliColor *stops, guint n_stops, double share)
{
  double place = share * (n_stops - 1);
  guint below = MIN ((guint) place, n_stops - 2);
  double channels[3];

  for (guint i = 0; i < 3; i++)
    {
      double from = ali_color_channel (stops[below], i), to = ali_color_channel (stops[below + 1], i);

      channels[i] = from + (to - from) * (place - below);
    }
  return from_channels (channels);
}

AliColor
ali_palette_sample (const AliPalette *self, double share)
{
  return ali_colors_sample (self->stops, self->n_stops, share);
}
