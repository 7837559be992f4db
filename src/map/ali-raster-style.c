#include "map/ali-raster-style.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-sort.h"
#include "map/ali-style-keys.h"
#include "map/ali-style-lists.h"

constexpr double CUT_SHARE = 0.02;
constexpr guint N_STEPS = 256;
constexpr guint32 OPAQUE = 0xff000000;

/* Values that lie this many times as far from 0 as from each other are stored as differences. */
constexpr double REMOTE = 1024;

#define AT(member) offsetof (AliRasterStyle, member)

const AliSetting ali_raster_style_settings[] = {
  { "kind", ALI_SETTING_CHOICE, AT (kind),
    .choices =
        (const char *const[]){ "colors", "grey", "ramp", "classes", "categories", "hillshade", "palette", NULL } },
  { "red", ALI_SETTING_NUMBER, AT (red), "1", 1, ALI_RASTER_MAX_BANDS },
  { "green", ALI_SETTING_NUMBER, AT (green), "2", 1, ALI_RASTER_MAX_BANDS },
  { "blue", ALI_SETTING_NUMBER, AT (blue), "3", 1, ALI_RASTER_MAX_BANDS },
  { "value", ALI_SETTING_TEXT, AT (value), "band1" },
  { "stretch", ALI_SETTING_CHOICE, AT (stretch),
    .choices = (const char *const[]){ "percent", "full", "none", "range", NULL } },
  { "least", ALI_SETTING_NUMBER, AT (least), "0", -1e300, 1e300 },
  { "greatest", ALI_SETTING_NUMBER, AT (greatest), "1", -1e300, 1e300 },
  { "palette", ALI_SETTING_TEXT, AT (palette) },
  { "colors", ALI_SETTING_TEXT, AT (colors) },
  { "reversed", ALI_SETTING_SWITCH, AT (is_reversed) },
  { "count", ALI_SETTING_NUMBER, AT (n_classes), "5", 1, ALI_STYLE_MAX_CLASSES },
  { "method", ALI_SETTING_CHOICE, AT (method), .choices = ali_break_method_names },
  { "breaks", ALI_SETTING_TEXT, AT (breaks) },
  { "shaded", ALI_SETTING_SWITCH, AT (is_shaded) },
  { "azimuth", ALI_SETTING_NUMBER, AT (azimuth), "315", 0, 360 },
  { "altitude", ALI_SETTING_NUMBER, AT (altitude), "45", 1, 90 },
  { "exaggeration", ALI_SETTING_NUMBER, AT (exaggeration), "1", 0.01, 1000 },
  { "smooth", ALI_SETTING_SWITCH, AT (is_smooth) },
  { "ground", ALI_SETTING_SWITCH, AT (is_ground) },
  { NULL },
};

void
ali_raster_style_init (AliRasterStyle *self, const AliGrid *grid)
{
  const guint *bands = grid->color_bands;

  *self = (AliRasterStyle){ 0 };
  ali_settings_init (ali_raster_style_settings, self);
  self->kind = grid->palette != NULL ? ALI_RASTER_PALETTE : bands[0] != bands[1] ? ALI_RASTER_COLORS : ALI_RASTER_GREY;
  self->stretch = self->kind == ALI_RASTER_COLORS && grid->is_bytes ? ALI_STRETCH_NONE : ALI_STRETCH_PERCENT;
  self->red = bands[0] + 1;
  self->green = bands[1] + 1;
  self->blue = bands[2] + 1;
  self->is_smooth = grid->server != NULL;
}

void
ali_raster_style_clear (AliRasterStyle *self)
{
  ali_settings_clear (ali_raster_style_settings, self);
}

/* What a colouring is made from. */
typedef struct
{
  const AliRasterStyle *style;
  const AliGrid *grid;
  const AliRasterSample *sample;
} Brief;

/* Sets the channel's limits and offset. */
static void
find_limits (AliColoring *self, guint channel, const Brief *brief, AliExpression *expression)
{
  guint32 n_rows = brief->sample->rows->size, n = 0, cut;
  g_autofree double *values = g_new (double, n_rows + 1);
  g_autofree guint64 *keys = g_new (guint64, n_rows + 1);
  AliStretch stretch = brief->style->stretch;
  double least, greatest;

  ali_expression_evaluate_reals (expression, n_rows, values);
  for (guint32 i = 0; i < n_rows; i++)
    if (isfinite (values[i]))
      keys[n++] = ali_sort_key_from_real (values[i]);
  if (n == 0)
    keys[n++] = ali_sort_key_from_real (0);
  ali_sort_keys (keys, NULL, n);
  least = ali_sort_key_to_real (keys[0]);
  greatest = ali_sort_key_to_real (keys[n - 1]);
  if (!brief->grid->is_bytes && greatest - least < fabs (least) / REMOTE)
    self->recipe.offsets[channel] = least;

  cut = (guint32) (n * CUT_SHARE);
  if (stretch == ALI_STRETCH_FULL || keys[cut] == keys[n - 1 - cut])
    cut = 0;
  self->low[channel] = stretch == ALI_STRETCH_NONE    ? 0
                       : stretch == ALI_STRETCH_RANGE ? brief->style->least
                                                      : ali_sort_key_to_real (keys[cut]);
  self->high[channel] = stretch == ALI_STRETCH_NONE    ? 255
                        : stretch == ALI_STRETCH_RANGE ? brief->style->greatest
                                                       : ali_sort_key_to_real (keys[n - 1 - cut]);
}

/* Takes over @label. */
static void
add_entry (AliColoring *self, char *label, AliColor color)
{
  ali_legend_insert (self->legend, self->legend->len, &(AliLegendEntry){ label, color });
  g_free (label);
}

static char *
format_limit (const AliColoring *self, guint channel, double limit)
{
  return ali_style_format_limit (ALI_REAL (limit), (self->high[channel] - self->low[channel]) / 10);
}

static void
add_color (AliColoring *self, double key, guint32 color)
{
  g_array_append_vals (self->table, &(AliTableColor){ ali_recipe_narrow (&self->recipe, 0, key), color }, 1);
}

static gboolean
make_colors (AliColoring *self, const Brief *brief, GError **error)
{
  double numbers[] = { brief->style->red, brief->style->green, brief->style->blue };

  self->recipe.format = brief->grid->is_bytes ? ALI_TILE_BYTES : ALI_TILE_FLOATS;
  for (guint i = 0; i < 3; i++)
    {
      g_autoptr (AliExpression) band = NULL;
      g_autofree char *low = NULL, *high = NULL;

      if (numbers[i] != floor (numbers[i]) || numbers[i] > brief->grid->n_bands)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no band %g. The last is %u."), numbers[i],
                         brief->grid->n_bands);
      self->recipe.bands[i] = (guint) numbers[i] - 1;
      band = ali_expression_new (ali_band_get_name (self->recipe.bands[i]), brief->sample->table, NULL);
      find_limits (self, i, brief, band);
      low = format_limit (self, i, self->low[i]);
      high = format_limit (self, i, self->high[i]);
      add_entry (self, g_strdup_printf ("%s: %s – %s", ali_expression_get_text (band), low, high), 0xff0000 >> 8 * i);
    }
  return TRUE;
}

/* Where it is one band, the recipe names that, which spares the calculation. */
static gboolean
follow_value (AliColoring *self, const Brief *brief, GError **error)
{
  const AliTable *table = brief->sample->table;
  g_autoptr (AliExpression) value =
      ali_expression_new (brief->style->value != NULL ? brief->style->value : "", table, error);
  guint band;

  if (value == NULL)
    return FALSE;
  if (!ali_value_type_is_numeric (ali_expression_get_value_type (value)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A raster is coloured by a number, such as band1."));
  if (g_ptr_array_find (table->columns, ali_expression_get_column (value), &band))
    self->recipe.bands[0] = band;
  else
    self->recipe.expression = g_intern_string (brief->style->value);
  find_limits (self, 0, brief, value);
  return TRUE;
}

static gboolean
make_grey (AliColoring *self, const Brief *brief, GError **error)
{
  for (guint i = 0; i < N_STEPS; i++)
    add_color (self, 0, OPAQUE | (brief->style->is_reversed ? N_STEPS - 1 - i : i) * 0x010101);
  add_entry (self, format_limit (self, 0, self->low[0]), brief->style->is_reversed ? 0xffffff : 0);
  add_entry (self, format_limit (self, 0, self->high[0]), brief->style->is_reversed ? 0 : 0xffffff);
  if (!brief->grid->has_alpha || self->recipe.expression != NULL || brief->style->is_reversed ||
      brief->style->is_shaded)
    return TRUE;

  /* Only tiles of colours have room for cells that are half clear. */
  self->recipe.format = brief->grid->is_bytes ? ALI_TILE_BYTES : ALI_TILE_FLOATS;
  for (guint i = 1; i < 3; i++)
    {
      self->recipe.bands[i] = self->recipe.bands[0];
      self->recipe.offsets[i] = self->recipe.offsets[0];
      self->low[i] = self->low[0];
      self->high[i] = self->high[0];
    }
  return TRUE;
}

static gboolean
make_style (AliColoring *self, const Brief *brief, AliStyleRequest request, GError **error)
{
  const AliRasterStyle *style = brief->style;
  g_autoptr (GArray) colors = NULL;

  if (style->palette != NULL)
    request.palette = ali_palette_find (style->palette, error);
  if ((style->palette != NULL && request.palette == NULL) ||
      (request.kind != ALI_STYLE_CATEGORIES && !ali_style_parse_colors (style->colors, &colors, error)))
    return FALSE;
  request.expression = style->value;
  request.colors = colors;
  request.is_reversed = style->is_reversed;
  self->style = ali_style_new (&request, brief->sample->table, brief->sample->rows, error);
  for (guint i = 0; self->style != NULL && i < ali_legend_count (self->style->legend, ALI_ENTRY_ORDINARY); i++)
    ali_legend_insert (self->legend, i, ali_legend_entry (self->style->legend, i));
  return self->style != NULL;
}

static gboolean
make_ramp (AliColoring *self, const Brief *brief, GError **error)
{
  if (!make_style (self, brief,
                   (AliStyleRequest){ ALI_STYLE_RAMP, .has_range = self->low[0] < self->high[0], .least = self->low[0],
                                      .greatest = self->high[0] },
                   error))
    return FALSE;
  for (guint i = 0; i < N_STEPS; i++)
    add_color (self, 0, OPAQUE | ali_style_get_color (self->style, (float) i / (N_STEPS - 1)));
  return TRUE;
}

static gboolean
make_classes (AliColoring *self, const Brief *brief, GError **error)
{
  const AliRasterStyle *style = brief->style;
  g_autoptr (GArray) given = NULL;
  const GArray *breaks;

  if (!ali_style_parse_numbers (style->method == ALI_BREAKS_MANUAL ? style->breaks : NULL, &given, error) ||
      !make_style (self, brief,
                   (AliStyleRequest){ ALI_STYLE_CLASSES, .n_classes = (guint) style->n_classes, .breaks = given,
                                      .method = style->method },
                   error))
    return FALSE;
  self->lookup = ALI_LOOKUP_BREAKS;
  breaks = self->style->request.breaks;
  for (guint i = 0; i <= breaks->len; i++)
    add_color (self, i > 0 ? ali_value_to_real (g_array_index (breaks, AliValue, i - 1)) : -INFINITY,
               OPAQUE | ali_style_get_color (self->style, (float) i));
  return TRUE;
}

static int
compare_keys (gconstpointer a, gconstpointer b)
{
  float first = ((const AliTableColor *) a)->key, second = ((const AliTableColor *) b)->key;

  return (first > second) - (first < second);
}

static gboolean
make_categories (AliColoring *self, const Brief *brief, GError **error)
{
  if (!make_style (self, brief, (AliStyleRequest){ ALI_STYLE_CATEGORIES }, error))
    return FALSE;
  self->lookup = ALI_LOOKUP_KEYS;
  self->recipe.averages = FALSE;
  add_color (self, -INFINITY, OPAQUE | ALI_COLOR_NO_VALUE);
  for (guint i = 0; i < self->legend->len; i++)
    add_color (self, ali_value_to_real (self->style->categories[i]),
               OPAQUE | ali_legend_entry (self->legend, i)->color);
  g_array_sort (self->table, compare_keys);
  return TRUE;
}

static gboolean
make_hillshade (AliColoring *self, const Brief *brief, GError **error)
{
  add_color (self, 0, G_MAXUINT32);
  return TRUE;
}

/* The legend has the values that the sample has. */
static gboolean
make_palette (AliColoring *self, const Brief *brief, GError **error)
{
  const AliGrid *grid = brief->grid;
  g_autofree gboolean *occurs = g_new0 (gboolean, grid->n_palette + 1);

  if (grid->palette == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The raster has no palette of its own."));
  self->lookup = ALI_LOOKUP_INDEX;
  self->recipe.averages = FALSE;
  for (guint32 row = 0; row < brief->sample->rows->size; row++)
    {
      AliValue value = ali_column_get (ali_table_column (brief->sample->table, 0), row);

      if (value.type != ALI_VALUE_NULL && value.as.real >= 0 && value.as.real < grid->n_palette)
        occurs[(guint) value.as.real] = TRUE;
    }
  for (guint i = 0; i < grid->n_palette; i++)
    {
      add_color (self, i, grid->palette[i]);
      if (occurs[i] && (grid->palette[i] & OPAQUE) != 0)
        add_entry (self, g_strdup_printf ("%u", i), grid->palette[i] & ~OPAQUE);
    }
  return TRUE;
}

static gboolean (*const makers[]) (AliColoring *, const Brief *, GError **) = {
  [ALI_RASTER_COLORS] = make_colors,
  [ALI_RASTER_GREY] = make_grey,
  [ALI_RASTER_RAMP] = make_ramp,
  [ALI_RASTER_CLASSES] = make_classes,
  [ALI_RASTER_CATEGORIES] = make_categories,
  [ALI_RASTER_HILLSHADE] = make_hillshade,
  [ALI_RASTER_PALETTE] = make_palette,
};

AliColoring *
ali_coloring_new (const AliRasterStyle *style, const AliGrid *grid, const AliRasterSample *sample, GError **error)
{
  g_autoptr (AliColoring) self = g_rc_box_new (AliColoring);
  Brief brief = { style, grid, sample };

  *self = (AliColoring){ { ALI_TILE_VALUES, .averages = TRUE },
                         .table = g_array_new (FALSE, FALSE, sizeof (AliTableColor)),
                         .legend = ali_legend_new () };
  if (style->stretch == ALI_STRETCH_RANGE && style->least >= style->greatest)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("A range goes from a lower number to a higher one."));
  if (ali_raster_style_has_value (style) && !follow_value (self, &brief, error))
    return NULL;
  return makers[style->kind](self, &brief, error) ? g_steal_pointer (&self) : NULL;
}

AliColoring *
ali_coloring_ref (AliColoring *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_coloring (gpointer data)
{
  AliColoring *self = data;

  g_array_unref (self->table);
  g_array_unref (self->legend);
  g_clear_pointer (&self->style, ali_style_unref);
}

void
ali_coloring_unref (AliColoring *self)
{
  g_rc_box_release_full (self, clear_coloring);
}
