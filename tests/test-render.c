#include "support.h"

#include "app/ali-offscreen-canvas.h"
#include "app/ali-pick.h"
#include "render/ali-symbols.h"

constexpr int WHITE = 0xffffff;
constexpr int RED = 0xff0000;

/* How many pixels the red that is drawn would fill. */
static double
measure_ink (const guint8 *picture)
{
  double ink = 0;

  for (int i = 0; i < BENCH_SIZE * BENCH_SIZE; i++)
    ink += 1 - picture[4 * i + 1] / 255.0;
  return ink;
}

static AliFeatureLayer *
open_polygons (Bench *bench, guint count, double least, double greatest)
{
  g_auto (GStrv) wkts = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      AliPoint center = { g_rand_double_range (bench->rand, 0, BENCH_SIZE),
                          g_rand_double_range (bench->rand, 0, BENCH_SIZE) };

      wkts[i] = random_polygon (bench->rand, center, g_rand_double_range (bench->rand, least, greatest), i % 2);
    }
  return bench_open (bench, (const char *const *) wkts);
}

/* The uppermost row at @pixel, -1 for none, or -2 too near an edge to say. */
static int
find_row (GPtrArray *outlines, AliPoint pixel)
{
  for (guint row = outlines->len; row-- > 0;)
    {
      if (ali_outline_distance_to_edge (g_ptr_array_index (outlines, row), pixel) < 1.6)
        return -2;
      if (ali_outline_contains (g_ptr_array_index (outlines, row), pixel))
        return (int) row;
    }
  return -1;
}

static void
compare_with_geometry (Bench *bench, AliFeatureLayer *layer)
{
  AliAffine to_pixels = ali_camera_get_affine (ali_map_get_camera (bench->map));
  g_autoptr (GPtrArray) outlines = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_outline_free);
  g_autofree guint8 *picture = bench_draw (bench->canvas);
  guint n_compared = 0;

  for (guint32 row = 0; row < ali_feature_layer_get_n_rows (layer); row++)
    {
      g_ptr_array_add (outlines, ali_outline_new ());
      ali_feature_layer_get_outline (layer, row, g_ptr_array_index (outlines, row));
      ali_transform_outline (ali_layer_get_transform (ALI_LAYER (layer)), g_ptr_array_index (outlines, row));
      ali_outline_apply (g_ptr_array_index (outlines, row), &to_pixels);
    }
  for (int i = 0; i < BENCH_SIZE * BENCH_SIZE; i += 7)
    {
      int x = i % BENCH_SIZE, y = i / BENCH_SIZE, row = find_row (outlines, (AliPoint){ x + 0.5, y + 0.5 });

      if (row == -2)
        continue;
      g_assert_cmphex (bench_color_at (picture, x, y), ==,
                       row < 0 ? WHITE : ali_style_get_color (ali_feature_layer_get_style (layer), (float) row));
      if (n_compared++ % 40 == 0 && row >= 0)
        {
          g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, (AliPoint){ x, y }, NULL);

          g_assert_cmpuint (g_array_index (hits, AliHit, 0).row, ==, row);
        }
    }
  g_assert_cmpuint (n_compared, >, 1000);
}

static void
test_fills_follow_the_even_odd_rule (Bench *bench)
{
  AliFeatureLayer *layer = open_polygons (bench, 14, 15, 90);

  bench_run (bench, "style categories n");
  compare_with_geometry (bench, layer);
  for (int i = 0; i < 8; i++)
    {
      g_autoptr (AliOutline) outline = ali_outline_new ();

      /* Ever closer to a vertex, until floats could no longer place it. */
      ali_feature_layer_get_outline (layer, i, outline);
      ali_map_fit (bench->map, ali_box_around (*ali_outline_point (outline, 1), pow (10, 1 - i)));
      compare_with_geometry (bench, layer);
    }
}

static void
test_a_reprojected_layer_is_drawn_in_its_place (Bench *bench)
{
  AliFeatureLayer *layer = open_polygons (bench, 10, 15, 90);

  bench_run (bench, "style categories n");
  bench_run (bench, "crs '+proj=laea +lat_0=50 +lon_0=60 +ellps=WGS84'");
  compare_with_geometry (bench, layer);
}

static void
change_at_random (Bench *bench, guint n_rows)
{
  int row = g_rand_int_range (bench->rand, 0, (int) n_rows), x = g_rand_int_range (bench->rand, 0, BENCH_SIZE),
      y = g_rand_int_range (bench->rand, 0, BENCH_SIZE);

  bench_run (bench, "select where 'n = %d OR n >= %u'", row, n_rows);
  if (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (ali_map_get_active (bench->map)))->count == 0)
    bench_run (bench, "undo");
  else if (row % 3 == 0)
    bench_run (bench, "move %d %d", x / 4 - 25, y / 4 - 25);
  else if (row % 3 == 1)
    bench_run (bench, "move-vertex %d %d %d %d", x, y, y, x);
  else
    bench_run (bench, "set n %d", x - 50);
}

static void
test_redrawing_a_part_equals_drawing_it_all (Bench *bench)
{
  g_autoptr (AliCanvas) fresh = ali_offscreen_canvas_new (bench->map);

  open_polygons (bench, 10, 20, 60);
  open_polygons (bench, 150, 0.5, 14);
  bench_run (bench, "opacity 0.7");
  bench_run (bench, "style classes n --count 5");
  bench_run (bench, "filter 'n >= 0'");
  for (int i = 0; i < 40; i++)
    {
      g_autofree guint8 *patched = NULL, *whole = NULL;

      g_free (bench_draw (bench->canvas));
      change_at_random (bench, 150);
      patched = bench_draw (bench->canvas);
      /* Only the second canvas sees the view move away and back, and so draws everything. */
      ali_map_pan (bench->map, (AliPoint){ 4096, 0 });
      g_free (bench_draw (fresh));
      ali_map_pan (bench->map, (AliPoint){ -4096, 0 });
      whole = bench_draw (fresh);
      /* An edit shifts its chunk's origin, and the new rounding may move an edge's pixel by one step of coverage. */
      for (int j = 0; j < 4 * BENCH_SIZE * BENCH_SIZE; j++)
        g_assert_cmpint (ABS (patched[j] - whole[j]), <=, 255 / 15);
    }
}

static void
test_a_marker_has_its_size_at_each_scale (Bench *bench)
{
  bench_open (bench, (const char *[]){ "POINT(100.5 99.5)", NULL });
  bench_run (bench, "style single #ff0000");
  for (int scale = 1; scale <= 2; scale++)
    {
      double radius = ALI_MARKER_SIZE * scale / 2.0, reach = radius + ALI_PICK_RADIUS * scale;
      g_autoptr (GArray) near = NULL, far = NULL;
      g_autofree guint8 *picture = NULL;

      ali_map_resize (bench->map, BENCH_SIZE, BENCH_SIZE, scale);
      picture = bench_draw (bench->canvas);
      g_assert_cmphex (bench_color_at (picture, 100, 100), ==, RED);
      g_assert_cmpfloat_with_epsilon (sqrt (measure_ink (picture) / G_PI), radius, 0.3);
      near = ali_pick (bench->map, bench->canvas, (AliPoint){ 100 + reach - 1, 100 }, NULL);
      far = ali_pick (bench->map, bench->canvas, (AliPoint){ 100 + reach + 2, 100 }, NULL);
      g_assert_cmpuint (near->len, ==, 1);
      g_assert_cmpuint (far->len, ==, 0);
    }
}

static void
test_a_line_is_smooth (Bench *bench)
{
  g_autoptr (GHashTable) shades = g_hash_table_new (NULL, NULL);
  g_autofree guint8 *picture = NULL;

  bench_open (bench, (const char *[]){ "LINESTRING(0 95,200 105)", NULL });
  bench_run (bench, "style single #ff0000");
  picture = bench_draw (bench->canvas);
  for (int x = 0; x < BENCH_SIZE; x++)
    g_hash_table_add (shades, GUINT_TO_POINTER (bench_color_at (picture, x, 100)));
  g_assert_cmpuint (g_hash_table_size (shades), >, 8);
  g_assert_cmpfloat_with_epsilon (measure_ink (picture) / BENCH_SIZE, 1.5, 0.1);
}

static void
test_an_outline_is_one_pixel_wide (Bench *bench)
{
  g_autofree guint8 *picture = NULL;

  bench_open (bench, (const char *[]){ "POLYGON((50.5 50,150 50,150 150,50.5 150,50.5 50))", NULL });
  bench_run (bench, "style single #ff0000");
  picture = bench_draw (bench->canvas);
  g_assert_cmphex (bench_color_at (picture, 49, 100), ==, WHITE);
  g_assert_cmphex (bench_color_at (picture, 50, 100), <, 0xa00000);
  g_assert_cmphex (bench_color_at (picture, 51, 100), ==, RED);
}

static void
test_features_below_a_pixel_still_show (Bench *bench)
{
  g_autofree guint8 *picture = NULL;

  bench_open (bench, (const char *[]){ "POLYGON((10.1 10.1,10.2 10.1,10.2 10.2,10.1 10.1))", NULL });
  bench_run (bench, "style single #ff0000");
  picture = bench_draw (bench->canvas);
  /* In the shade of its outline. */
  g_assert_cmphex (bench_color_at (picture, 10, BENCH_SIZE - 11), ==, 0x940000);
}

static void
test_hover_finds_what_a_click_takes (Bench *bench)
{
  AliRenderer *renderer = ali_canvas_acquire (bench->canvas, NULL);
  guint n_found = 0;

  open_polygons (bench, 8, 20, 50);
  open_polygons (bench, 30, 3, 12);
  g_free (bench_draw (bench->canvas));
  for (int i = 0; i < 200; i++)
    {
      AliPoint pixel = { g_rand_int_range (bench->rand, 0, BENCH_SIZE), g_rand_int_range (bench->rand, 0, BENCH_SIZE) };
      g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, pixel, NULL);
      AliHit hovered;

      ali_renderer_begin_hover (renderer, pixel);
      ali_renderer_finish (renderer);
      g_assert_true (ali_renderer_poll_hover (renderer, &hovered));
      g_assert_true (hovered.layer == (hits->len > 0 ? g_array_index (hits, AliHit, 0).layer : NULL));
      g_assert_cmpuint (hovered.row, ==, hits->len > 0 ? g_array_index (hits, AliHit, 0).row : 0);
      n_found += hits->len > 0;
    }
  g_assert_cmpuint (n_found, >, 50);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/render/even-odd", test_fills_follow_the_even_odd_rule);
  bench_add ("/render/reprojected", test_a_reprojected_layer_is_drawn_in_its_place);
  bench_add ("/render/partial-redraw", test_redrawing_a_part_equals_drawing_it_all);
  bench_add ("/render/marker", test_a_marker_has_its_size_at_each_scale);
  bench_add ("/render/line", test_a_line_is_smooth);
  bench_add ("/render/outline", test_an_outline_is_one_pixel_wide);
  bench_add ("/render/specks", test_features_below_a_pixel_still_show);
  bench_add ("/render/hover", test_hover_finds_what_a_click_takes);
  return g_test_run ();
}
