#include "support.h"

#include "map/ali-style-edits.h"
#include "map/ali-style-keys.h"
#include "map/ali-style-rows.h"
#include "map/ali-tally.h"

static AliFeatureLayer *
open_points (Bench *bench, guint count)
{
  g_autofree const char **wkts = g_new0 (const char *, count + 1);

  for (guint i = 0; i < count; i++)
    wkts[i] = "POINT (1 1)";
  return bench_open (bench, wkts);
}

static char *
spell_style (AliFeatureLayer *layer)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  ali_feature_layer_write_style (layer, file, "Style");
  return g_key_file_to_data (file, NULL, NULL);
}

static gboolean
read_style (AliFeatureLayer *layer, const char *text)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) error = NULL;
  gboolean is_read = g_key_file_load_from_data (file, text, -1, 0, &error) &&
                     ali_feature_layer_read_style (layer, file, "Style", &error);

  g_assert_true (is_read == (error == NULL));
  return is_read;
}

static const char *const styles[] = {
  "categories \"' a;\\\\' || nullif(n % 5, 0) || ' '\"",
  "categories 'nullif(n, 3) / 7' --palette heat --reverse",
  "categories 'n > 4'",
  "classes 'n * 1e16 + 1e17 / 3' --method natural",
  "classes 'nullif(n, 0) + 9007199254740992' --count 9",
  "classes n --breaks 0.1,36028797018963968.0,36028797018963969",
  "ramp 'nullif(n, 1) / 3' --range 0.1,2.7 --colors #010203,#040506,#070809",
  "rules 'n > 7' \"n || ';' = '2;'\" --palette soft",
};

static void
test_keys_keep_all (Bench *bench)
{
  AliFeatureLayer *layer = open_points (bench, 20);

  for (gsize i = 0; i < G_N_ELEMENTS (styles); i++)
    {
      g_autoptr (AliStyle) before = NULL;
      g_autofree char *text = NULL, *again = NULL;
      guint last, n_shown;

      bench_run (bench, "style %s", styles[i]);
      last = ali_feature_layer_get_style (layer)->legend->len;
      bench_run (bench, "legend hide #%u", last);
      bench_run (bench, "legend color #%u #123456", last);
      bench_run (bench, "legend label #%u ' a; b='", last);
      before = ali_style_ref (ali_feature_layer_get_style (layer));
      n_shown = ali_feature_layer_get_shown (layer)->count;
      text = spell_style (layer);
      bench_run (bench, "style single #000000");

      g_assert_true (read_style (layer, text));
      again = spell_style (layer);
      g_assert_cmpstr (again, ==, text);
      g_assert_true (ali_style_shares_places (before, ali_feature_layer_get_style (layer)));
      g_assert_cmpuint (ali_feature_layer_get_shown (layer)->count, ==, n_shown);
      g_assert_cmpstr (ali_legend_entry (ali_feature_layer_get_style (layer)->legend, last - 1)->label, ==, " a; b=");
      for (guint n = 0; n < 150; n++)
        {
          g_autofree char *broken = g_strdup (text);

          broken[g_rand_int_range (bench->rand, 0, (int) strlen (text))] =
              "\n;=\\#-0e9"[g_rand_int_range (bench->rand, 0, 9)];
          read_style (layer, broken);
        }
    }
}

static double
measure_scatter (const double *values, guint first, guint end)
{
  double mean = 0, sum = 0;

  for (guint i = first; i < end; i++)
    mean += values[i] / (end - first);
  for (guint i = first; i < end; i++)
    sum += (values[i] - mean) * (values[i] - mean);
  return sum;
}

static void
test_natural_breaks_are_best (Bench *bench)
{
  constexpr guint COUNT = 24;
  AliFeatureLayer *layer = open_points (bench, COUNT);

  for (guint round = 0; round < 20; round++)
    {
      int step = g_rand_int_range (bench->rand, 3, 12), power = g_rand_int_range (bench->rand, 1, 3);
      double values[COUNT], best = INFINITY;
      guint32 counts[4] = { 0 };

      bench_run (bench, "style classes '(n + 9 * floor(n / %d)) ^ %d' --method natural --count 3", step, power);
      for (int n = 0, whole = 0; n < (int) COUNT; n++, whole = n / step)
        values[n] = pow (n + 9 * whole, power);
      for (guint a = 1; a < COUNT; a++)
        for (guint b = a + 1; b < COUNT; b++)
          best = fmin (best, measure_scatter (values, 0, a) + measure_scatter (values, a, b) +
                                 measure_scatter (values, b, COUNT));
      ali_style_count (ali_feature_layer_get_style (layer), ali_feature_layer_get_present (layer), 0, COUNT, counts);
      g_assert_cmpfloat_with_epsilon (measure_scatter (values, 0, counts[0]) +
                                          measure_scatter (values, counts[0], COUNT - counts[2]) +
                                          measure_scatter (values, COUNT - counts[2], COUNT),
                                      best, 1e-9 * best);
    }
}

static void
assert_breaks (AliFeatureLayer *layer, const double *expected, guint count)
{
  g_assert_cmpuint (ali_style_count_stops (ali_feature_layer_get_style (layer)), ==, count);
  for (guint i = 0; i < count; i++)
    g_assert_cmpfloat (ali_value_to_real (ali_style_get_stop (ali_feature_layer_get_style (layer), i)), ==,
                       expected[i]);
}

static void
test_breaks (Bench *bench)
{
  AliFeatureLayer *layer = open_points (bench, 21);

  bench_run (bench, "style classes 'max(n, 15)' --count 4");
  assert_breaks (layer, (double[]){ 16, 17, 18 }, 3);
  bench_run (bench, "style classes 1 --method natural");
  assert_breaks (layer, NULL, 0);
  bench_run (bench, "style classes 'n * n' --method equal --count 4");
  assert_breaks (layer, (double[]){ 100, 200, 300 }, 3);
  bench_run (bench, "legend hide #4");
  g_assert_true (ali_style_edit_add_break (layer, ALI_INTEGER (50), NULL));
  g_assert_true (ali_style_edit_remove_break (layer, 2, NULL));
  g_assert_true (ali_style_edit_stop (layer, 2, ALI_INTEGER (361), NULL));
  g_assert_false (ali_style_edit_stop (layer, 0, ALI_INTEGER (100), NULL));
  assert_breaks (layer, (double[]){ 50, 100, 361 }, 3);
  g_assert_cmpuint (ali_feature_layer_get_shown (layer)->count, ==, 19);
}

static void
note_counted (gpointer n_times)
{
  ++*(guint *) n_times;
}

static void
test_tally_follows (Bench *bench)
{
  static const char *const steps[] = { "filter 'n > 2500'",
                                       "select where 'n > 4000'",
                                       "set n 'n + 7'",
                                       "legend hide #2",
                                       "delete",
                                       "style classes n",
                                       "undo",
                                       "filter none" };
  AliFeatureLayer *layer = open_points (bench, 4500);
  guint n_times = 0;
  g_autoptr (AliTally) tally = ali_tally_new (layer, note_counted, &n_times);

  bench_run (bench, "style categories 'nullif(floor(n / 500), 0)'");
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      guint32 counts[16] = { 0 };
      gsize size;

      bench_run (bench, "%s", steps[i]);
      while (g_main_context_iteration (NULL, FALSE))
        continue;
      size = ali_feature_layer_get_style (layer)->legend->len * sizeof *counts;
      ali_style_count (ali_feature_layer_get_style (layer), ali_feature_layer_get_matches (layer), 0, 4500, counts);
      g_assert_cmpmem (ali_tally_get_counts (tally), size, counts, size);
    }
  g_assert_cmpuint (n_times, >=, 6);
}

static void
test_categories_differ (void)
{
  for (guint number = 0; ali_palette_nth (number) != NULL; number++)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

      for (guint i = 0; ali_palette_nth (number)->kind == ALI_PALETTE_QUALITATIVE && i < 100; i++)
        g_assert_true (
            g_hash_table_add (seen, GUINT_TO_POINTER (ali_palette_pick (ali_palette_nth (number), i, 100, FALSE))));
    }
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/styles/keys-keep-all", test_keys_keep_all);
  bench_add ("/styles/natural-breaks-are-best", test_natural_breaks_are_best);
  bench_add ("/styles/breaks", test_breaks);
  bench_add ("/styles/tally-follows", test_tally_follows);
  g_test_add_func ("/styles/categories-differ", test_categories_differ);
  return g_test_run ();
}
