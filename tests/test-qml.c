#include "support.h"

#include "io/ali-qml.h"
#include "map/ali-display.h"
#include "map/ali-labeling.h"
#include "map/ali-style-rows.h"
#include "map/ali-symbolizer.h"

/* Ten points, with n from 0 to 9. */
static AliVectorLayer *
open_points (Bench *bench)
{
  const char *wkts[11] = { NULL };

  for (guint i = 0; i < 10; i++)
    wkts[i] = "POINT (1 1)";
  return ALI_VECTOR_LAYER (bench_open (bench, wkts));
}

static GString *
read_sample (const char *name, const char *before, const char *after)
{
  g_autofree char *text = NULL;
  GString *sample;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "samples", name, NULL), &text, NULL, NULL));
  sample = g_string_new (text);
  if (before != NULL)
    g_assert_cmpuint (g_string_replace (sample, before, after, 0), >, 0);
  return sample;
}

/* Frees @text. Returns what was left out, or NULL on failure. */
static char *
apply (AliVectorLayer *layer, GString *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliXml) style = ali_qml_parse (text->str, text->len, &error);
  g_autoptr (GPtrArray) left_out = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  const AliStyle *before = ali_feature_layer_get_style (ALI_FEATURE_LAYER (layer));

  g_string_free (text, TRUE);
  if (style != NULL && ali_qml_apply (style, layer, left_out, &error))
    return g_strjoinv ("; ", (GStrv) left_out->pdata);
  g_assert_nonnull (error);
  g_assert_true (before == ali_feature_layer_get_style (ALI_FEATURE_LAYER (layer)));
  return NULL;
}

/* Each entry as "label colour count", in brackets if it is hidden. */
static void
assert_legend (AliVectorLayer *layer, const char *expected)
{
  const AliStyle *style = ali_feature_layer_get_style (ALI_FEATURE_LAYER (layer));
  const AliBitset *rows = ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer));
  g_autofree guint32 *counts = g_new0 (guint32, style->legend->len + 1);
  g_autoptr (GString) text = g_string_new (NULL);

  ali_style_count (style, rows, 0, rows->size, counts);
  for (guint i = 0; i < style->legend->len; i++)
    {
      const AliLegendEntry *entry = ali_legend_entry (style->legend, i);

      g_string_append_printf (text, entry->is_hidden ? "[%s %06x %u], " : "%s %06x %u, ", entry->label, entry->color,
                              counts[i]);
    }
  g_assert_cmpstr (g_string_truncate (text, text->len - 2)->str, ==, expected);
}

static void
test_ranges (Bench *bench)
{
  AliVectorLayer *layer = open_points (bench);
  g_autofree char *left_out = apply (layer, read_sample ("ranges.qml", NULL, NULL));
  AliSizing sizing = ali_vector_layer_get_sizing (layer, ali_map_get_camera (bench->map));
  const AliLabeling *labeling = ali_vector_layer_get_labeling (layer);

  g_assert_cmpstr (left_out, ==, "“fillColor” from an expression");
  assert_legend (layer, "[< 1 b4b4b4 2], low ff0000 3, [middle 0000ff 2], [3 – 4 b4b4b4 1], high & dry 0000ff 2");
  g_assert_cmpint (sizing.symbol->marker, ==, ALI_MARKER_STAR);
  g_assert_cmpfloat_with_epsilon (ali_sizing_get (&sizing, ALI_AMOUNT_SIZE, 4), 9.6, 1e-3);
  g_assert_cmpfloat_with_epsilon (ali_sizing_get (&sizing, ALI_AMOUNT_SIZE, 8), 20, 1e-3);
  g_assert_cmpfloat (ali_sizing_get (&sizing, ALI_AMOUNT_ROTATION, 3), ==, 3);
  g_assert_cmpfloat (ali_sizing_get (&sizing, ALI_AMOUNT_OPACITY, 3), ==, 0.5);
  g_assert_true (labeling->shown && labeling->size == 12 && labeling->halo == 2 && labeling->halo_color == 0xffff00);
  g_assert_cmpstr (labeling->font, ==, "Serif, Bold");
  g_assert_cmpfloat (ali_layer_get_opacity (ALI_LAYER (layer)), ==, 0.75);
  g_assert_cmpint (ali_layer_get_display (ALI_LAYER (layer)).blend, ==, ALI_BLEND_MULTIPLY);
  g_assert_cmpfloat (ali_layer_get_display (ALI_LAYER (layer)).farthest, ==, 1e9);

  g_free (apply (layer, read_sample ("ranges.qml", "n / 2", "n + 1")));
  assert_legend (layer, "low ff0000 2, [middle 0000ff 1], high & dry 0000ff 6, [≥ 10 b4b4b4 1]");
  g_assert_null (apply (layer, read_sample ("ranges.qml", "n / 2", "missing")));
}

static void
test_categories (Bench *bench)
{
  AliVectorLayer *layer = open_points (bench);
  g_autofree char *left_out = apply (layer, read_sample ("categories.qml", NULL, NULL));
  const AliSymbol *symbol = ali_vector_layer_get_symbol (layer);

  assert_legend (layer, "One ff0000 1, 2 00ff00 1, 3 00ff00 1, Rest 0000ff 7");
  g_assert_nonnull (strstr (left_out, "SVGFill"));
  g_assert_true (symbol->casing == 2 && symbol->dash == ALI_DASH_DASHES && symbol->outline_color == 0);
  g_assert_cmpfloat_with_epsilon (ali_layer_get_opacity (ALI_LAYER (layer)), 0.6, 1e-9);

  g_free (apply (layer, read_sample ("categories.qml", "value=\"\"", "value=\"4\"")));
  assert_legend (layer, "One ff0000 1, 2 00ff00 1, 3 00ff00 1, Rest 0000ff 1, [All others d9d4c9 6]");
}

static void
test_rules (Bench *bench)
{
  AliVectorLayer *layer = open_points (bench);
  g_autofree char *left_out = apply (layer, read_sample ("categories.qml", "categorizedSymbol", "RuleRenderer"));

  assert_legend (layer, "n > 7 00ff00 2, Above two ff0000 5, All others 0000ff 3");
  g_assert_nonnull (strstr (left_out, "unheard_of"));
}

static void
test_refusals (Bench *bench)
{
  AliVectorLayer *layer = open_points (bench);
  GString *deep = g_string_new ("<qgis>");

  for (guint i = 0; i < 100000; i++)
    g_string_append (deep, "<renderer-v2>");
  g_assert_null (apply (layer, deep));
  g_assert_null (apply (layer, g_string_new ("")));
  g_assert_null (apply (layer, g_string_new ("<html/>")));
  g_assert_null (apply (layer, g_string_new ("<qgis><pipe/></qgis>")));
  g_assert_null (apply (layer, g_string_new ("<!DOCTYPE q [<!ENTITY e 'x'>]><qgis><labeling>&e;</labeling></qgis>")));
}

/* Mostly it changes the value of an attribute, since broken XML gets nowhere. */
static void
mutate (GString *text, GRand *rand)
{
  static const char *const values[] = {
    "",     "0",      "1",    "-1",     "1e308",        "-1e308",     "nan",
    "n",    "'n'",    "NULL", "true",   "false",        "MapUnit",    "no",
    "fill", "1,2",    "ELSE", "1e-320", "singleSymbol", "SimpleLine", "RuleRenderer",
    "line", "0,0,0,0"
  };
  gsize at = g_rand_int_range (rand, 0, (int) text->len);
  char *start = strstr (text->str + at, "=\""), *end = start != NULL ? strchr (start + 2, '"') : NULL;

  if (end == NULL || g_rand_int_range (rand, 0, 40) == 0)
    {
      text->str[at] = (char) g_rand_int_range (rand, 0, 256);
      return;
    }
  at = start + 2 - text->str;
  g_string_erase (text, (gssize) at, end - start - 2);
  g_string_insert (text, (gssize) at, values[g_rand_int_range (rand, 0, G_N_ELEMENTS (values))]);
}

static void
test_fuzz (Bench *bench)
{
  AliVectorLayer *layer = open_points (bench);
  guint n_applied = 0;

  for (guint i = 0; i < 1200; i++)
    {
      GString *text = read_sample (i % 3 == 0 ? "ranges.qml" : "categories.qml",
                                   i % 3 == 2 ? "categorizedSymbol" : NULL, "RuleRenderer");
      g_autofree char *left_out = NULL;

      for (int n = g_rand_int_range (bench->rand, 1, 12); n > 0; n--)
        mutate (text, bench->rand);
      left_out = apply (layer, text);
      n_applied += left_out != NULL;
      g_assert_true (left_out == NULL || g_utf8_validate (left_out, -1, NULL));
    }
  g_assert_cmpuint (n_applied, >, 600);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/qml/ranges", test_ranges);
  bench_add ("/qml/categories", test_categories);
  bench_add ("/qml/rules", test_rules);
  bench_add ("/qml/refusals", test_refusals);
  bench_add ("/qml/fuzz", test_fuzz);
  return g_test_run ();
}
