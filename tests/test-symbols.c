/* The pixels of symbols, and what picks them. Cairo draws what lines and markers should look like. */

#include "support.h"

#include <epoxy/gl.h>

#include "app/ali-pick.h"
#include "map/ali-symbolizer.h"
#include "render/ali-swatch.h"

constexpr AliColor WHITE = 0xffffff;
constexpr AliColor RED = 0xff0000;
constexpr AliColor BLUE = 0x0000ff;
constexpr int N_PIXELS = BENCH_SIZE * BENCH_SIZE;

#define SQUARE "POLYGON((40 40,160 40,160 160,40 160,40 40))"

#define assert_near(found, wanted)                                                                                     \
  g_assert_cmphex (count_levels_off (found, wanted) <= 3 ? (wanted) : (found), ==, wanted)

static AliFeatureLayer *
open_red (Bench *bench, const char *const *wkts)
{
  AliFeatureLayer *layer = bench_open (bench, wkts);

  bench_run (bench, "style single #ff0000");
  return layer;
}

#define OPEN_RED(bench, ...) open_red (bench, (const char *[]){ __VA_ARGS__, NULL })

/* Places are on the map, whose Y runs up. */
static AliColor
look_at (Bench *bench, int x, int y)
{
  g_autofree guint8 *picture = bench_draw (bench->canvas);

  return bench_color_at (picture, x, BENCH_SIZE - 1 - y);
}

static long
count_levels_off (AliColor a, AliColor b)
{
  double most = 0;

  for (guint i = 0; i < 3; i++)
    most = fmax (most, fabs (ali_color_channel (a, i) - ali_color_channel (b, i)));
  return lround (255 * most);
}

/* How many features a click finds. Hovering has to find the first of them. */
static guint
click (Bench *bench, int x, int y)
{
  AliRenderer *renderer = ali_canvas_acquire (bench->canvas, NULL);
  AliPoint pixel = { x, BENCH_SIZE - 1 - y };
  g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, pixel, NULL);
  AliHit hovered;

  g_free (bench_draw (bench->canvas));
  ali_renderer_begin_hover (renderer, pixel);
  ali_renderer_finish (renderer);
  g_assert_true (ali_renderer_poll_hover (renderer, &hovered));
  g_assert_true (hovered.layer == (hits->len > 0 ? g_array_index (hits, AliHit, 0).layer : NULL));
  g_assert_cmpuint (hovered.row, ==, hits->len > 0 ? g_array_index (hits, AliHit, 0).row : 0);
  return hits->len;
}

static cairo_t *
sketch_new (void)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, BENCH_SIZE, BENCH_SIZE);
  cairo_t *cr = cairo_create (surface);

  cairo_surface_destroy (surface);
  return cr;
}

/* Compares the red in the picture with what @cr has drawn, and destroys that. Corners are smoothed differently. */
static void
compare_with_sketch (Bench *bench, cairo_t *cr)
{
  g_autofree guint8 *picture = bench_draw (bench->canvas);
  const guint8 *wanted = cairo_image_surface_get_data (cairo_get_target (cr));
  int n_edge = 0, total = 0, worst = 0;

  for (int i = 0; i < N_PIXELS; i++)
    {
      int difference = ABS (255 - picture[4 * i + 1] - wanted[i]);

      n_edge += wanted[i] > 0 && wanted[i] < 255;
      total += difference;
      worst = MAX (worst, difference);
    }
  cairo_destroy (cr);
  g_assert_cmpint (n_edge, >, 50);
  g_assert_cmpint (worst, <, 140);
  g_assert_cmpint (total / n_edge, <, 14);
}

/* Goes around the middle in a zigzag, on the map and in @cr. */
static void
append_zigzag (GString *wkt, cairo_t *cr, GRand *rand, double least, double greatest, gboolean is_closed)
{
  g_autofree char *first = NULL;

  g_string_append_c (wkt, '(');
  cairo_new_sub_path (cr);
  for (int i = 0; i < (is_closed ? 8 : 7); i++)
    {
      double radius = i % 2 ? greatest : g_rand_double_range (rand, least, greatest), angle = (i + 0.3) * G_PI / 4;
      AliPoint at = { 100 + radius * cos (angle), 100 + radius * sin (angle) };

      g_string_append_printf (wkt, "%s%.6f %.6f", i > 0 ? "," : "", at.x, at.y);
      first = first != NULL ? first : g_strdup_printf (",%.6f %.6f", at.x, at.y);
      cairo_line_to (cr, at.x, BENCH_SIZE - at.y);
    }
  if (is_closed)
    cairo_close_path (cr);
  g_string_append_printf (wkt, "%s)", is_closed ? first : "");
}

static void
test_lines_have_their_joins_and_caps (Bench *bench)
{
  static const char *const joins[] = { "mitre", "round", "bevel" }, *const caps[] = { "flat", "round", "square" };

  for (int i = 0; i < 12; i++)
    {
      gboolean is_polygon = i >= 9;
      g_autoptr (GString) wkt = g_string_new (is_polygon ? "POLYGON(" : "LINESTRING");
      double width = g_rand_double_range (bench->rand, 2, 13);
      cairo_t *cr = sketch_new ();

      append_zigzag (wkt, cr, bench->rand, is_polygon ? 60 : 15, 85, is_polygon);
      if (is_polygon)
        append_zigzag (g_string_append_c (wkt, ','), cr, bench->rand, 25, 30, TRUE);
      OPEN_RED (bench, g_string_append (wkt, is_polygon ? ")" : "")->str);
      bench_run (bench, "symbol --width %f --outline %f --fill none --join %s --cap %s", width, width, joins[i % 3],
                 caps[i / 3 % 3]);
      cairo_set_line_width (cr, width);
      cairo_set_line_join (cr, i % 3);
      cairo_set_line_cap (cr, i / 3 % 3);
      cairo_set_miter_limit (cr, ALI_MITRE_LIMIT);
      cairo_stroke (cr);
      compare_with_sketch (bench, cr);
      bench_run (bench, "remove");
    }
}

static void
test_dashes_follow_their_line (Bench *bench)
{
  static const struct
  {
    const char *options;
    cairo_line_cap_t cap;
    double pattern[4];
  } cases[] = {
    { "--dash dashes --cap flat", CAIRO_LINE_CAP_BUTT, { 20, 10, 20, 10 } },
    { "--dash dots --cap round", CAIRO_LINE_CAP_ROUND, { 0.001, 15, 0.001, 15 } },
    { "--dash dash-dot --cap square --dash-length 16", CAIRO_LINE_CAP_SQUARE, { 11, 13, 0.001, 13 } },
  };
  g_autoptr (GString) wkt = g_string_new ("LINESTRING(");

  /* Many of these vertices are simplified away. */
  for (int i = 0; i <= 500; i++)
    g_string_append_printf (wkt, "%s%f %f", i > 0 ? "," : "", 100 + 80 * cos (i / 100.0), 100 + 80 * sin (i / 100.0));
  OPEN_RED (bench, g_string_append_c (wkt, ')')->str);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      cairo_t *cr = sketch_new ();

      bench_run (bench, "symbol --reset --width 5 %s", cases[i].options);
      cairo_arc_negative (cr, 100, 100, 80, 0, -5);
      cairo_set_line_width (cr, 5);
      cairo_set_line_cap (cr, cases[i].cap);
      cairo_set_dash (cr, cases[i].pattern, 4, 0);
      cairo_stroke (cr);
      compare_with_sketch (bench, cr);
    }
}

/* The features are so long that each of the distant views clips them anew. */
static void
test_patterns_hold_on_to_the_map (Bench *bench)
{
  OPEN_RED (bench, "LINESTRING(-150000 100,150000 100)", "POLYGON((-150000 10,150000 10,0 90,-150000 10))");
  bench_run (bench, "symbol --width 4 --dash dash-dot --fill crosshatch --hatch-angle 30 --hatch-spacing 9");
  for (int i = 0; i < 3; i++)
    {
      g_autofree guint8 *before = bench_draw (bench->canvas), *after = NULL;

      ali_map_pan (bench->map, (AliPoint){ 5000, 0 });
      g_free (bench_draw (bench->canvas));
      ali_map_pan (bench->map, (AliPoint){ -5037, 0 });
      after = bench_draw (bench->canvas);
      for (int j = 0; j < N_PIXELS; j++)
        if (j % BENCH_SIZE >= 37)
          g_assert_cmpint (ABS (before[4 * j + 1] - after[4 * (j - 37) + 1]), <, 16);
    }
}

static void
test_markers_look_like_their_swatches (Bench *bench)
{
  const AliSetting *shapes = ali_settings_find (ali_symbol_settings, "marker");
  AliVectorLayer *layer = ALI_VECTOR_LAYER (OPEN_RED (bench, "POINT(100.25 100.5)"));

  for (int i = 0; shapes->choices[i] != NULL; i++)
    {
      cairo_t *cr = sketch_new ();

      bench_run (bench, "symbol --marker %s --size %d --rotation %d --outline 0", shapes->choices[i], 30 + 12 * i,
                 10 + 37 * i);
      cairo_translate (cr, 0.25, -0.5);
      ali_swatch_draw (cr, ali_vector_layer_get_symbol (layer), ALI_FAMILY_POINTS, RED, BENCH_SIZE, BENCH_SIZE);
      compare_with_sketch (bench, cr);
    }
  bench_run (bench, "symbol --reset --marker square --size 41 --outline 5 --outline-color #0000ff");
  g_assert_cmphex (look_at (bench, 100, 115), ==, RED);
  g_assert_cmphex (look_at (bench, 100, 116), ==, BLUE);
  g_assert_cmphex (look_at (bench, 100, 120), ==, BLUE);
  g_assert_cmphex (look_at (bench, 100, 121), ==, WHITE);
}

static void
test_amounts_come_from_expressions_and_follow_edits (Bench *bench)
{
  OPEN_RED (bench, "POINT(20.5 100.5)", "POINT(60.5 100.5)", "POINT(140.5 100.5)");
  bench_run (bench, "symbol --marker square --outline 0 --size-by 'n * 20 + 1' --opacity-by 'n / 2.0'");
  g_assert_cmphex (look_at (bench, 20, 100), ==, WHITE);
  assert_near (look_at (bench, 70, 100), 0xff8080);
  g_assert_cmphex (look_at (bench, 71, 100), ==, WHITE);
  g_assert_cmphex (look_at (bench, 160, 120), ==, RED);
  bench_run (bench, "symbol --rotation-by 'n * 20' --rotation 5");
  g_assert_cmphex (look_at (bench, 160, 120), ==, WHITE);
  g_assert_cmphex (look_at (bench, 167, 100), ==, RED);

  /* A quarter of the greatest value gets a quarter of the area. */
  bench_run (bench, "symbol --reset --marker square --outline 0 --size 61 --size-by n --size-fit on");
  g_assert_cmphex (look_at (bench, 170, 100), ==, RED);
  bench_run (bench, "rename-field n number");
  bench_run (bench, "select where 'number = 0'");
  bench_run (bench, "set number 8");
  bench_run (bench, "select none");
  g_assert_cmphex (look_at (bench, 154, 100), ==, RED);
  g_assert_cmphex (look_at (bench, 156, 100), ==, WHITE);
  g_assert_cmphex (look_at (bench, 0, 130), ==, RED);
  bench_run (bench, "delete-field number");
  g_assert_cmphex (look_at (bench, 170, 100), ==, RED);
}

static void
test_a_bad_symbol_changes_nothing (Bench *bench)
{
  static const char *const lines[] = { "symbol --width 9 --size-by missing", "symbol --width 9 --size-by \"'text'\"",
                                       "symbol --width -1", "symbol --width 9 --marker blob", "symbol --opacity 2" };
  AliVectorLayer *layer = ALI_VECTOR_LAYER (OPEN_RED (bench, "POINT(1 1)"));

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      gboolean ok;

      g_free (ali_script_run_line (bench->script, lines[i], &ok));
      g_assert_false (ok);
      g_assert_true (ali_symbol_is_plain (ali_vector_layer_get_symbol (layer)));
    }
}

static void
test_lengths_follow_their_units (Bench *bench)
{
  OPEN_RED (bench, "LINESTRING(0 100,200 100)");
  bench_run (bench, "symbol --width 10");
  bench_run (bench, "view 50 50 150 150");
  g_assert_cmphex (look_at (bench, 100, 104), ==, RED);
  g_assert_cmphex (look_at (bench, 100, 105), ==, WHITE);
  bench_run (bench, "symbol --units map");
  g_assert_cmphex (look_at (bench, 100, 109), ==, RED);
  g_assert_cmphex (look_at (bench, 100, 110), ==, WHITE);
  bench_run (bench, "symbol --units pixels");
  ali_map_resize (bench->map, BENCH_SIZE, BENCH_SIZE, 3.125);
  assert_near (look_at (bench, 100, 115), 0xff6060);

  /* Its middle is far out of sight. */
  bench_run (bench, "symbol --width 160");
  ali_map_pan (bench->map, (AliPoint){ 0, 200 });
  g_assert_cmphex (look_at (bench, 199, 149), ==, RED);
  g_assert_cmphex (look_at (bench, 199, 150), ==, WHITE);
}

static void
test_translucent_features_show_through_each_other_only (Bench *bench)
{
  OPEN_RED (bench, "LINESTRING(20 50,100 50,60 70,60 20)", "LINESTRING(30 0,30 100)",
            "POLYGON((120 20,180 20,180 80,120 80,120 20))", "POLYGON((150 50,190 50,190 90,150 90,150 50))",
            "MULTIPOINT(100 150,104 150)");
  bench_run (bench, "symbol --width 12 --size 20 --opacity 0.5 --outline 0");
  assert_near (look_at (bench, 98, 50), 0xff8080);
  assert_near (look_at (bench, 60, 50), 0xff8080);
  assert_near (look_at (bench, 102, 150), 0xff8080);
  assert_near (look_at (bench, 30, 50), 0xff4040);
  assert_near (look_at (bench, 160, 60), 0xff4040);

  bench_run (bench, "symbol --opacity 1");
  bench_run (bench, "opacity 0.5");
  assert_near (look_at (bench, 30, 50), 0xff8080);
}

static void
test_a_crowd_darkens_past_the_depth_of_the_stack (Bench *bench)
{
  const char *wkts[21] = { 0 };

  for (gsize i = 0; i < 20; i++)
    wkts[i] = "POINT(100 100)";
  open_red (bench, wkts);
  bench_run (bench, "symbol --opacity 0.05 --outline 0");
  assert_near (look_at (bench, 100, 100), RED | 0x101 * (AliColor) lround (255 * pow (0.95, 20)));
}

/* A marker that is left out as buried must make no difference. Cairo leaves out none. */
static void
test_a_crowd_loses_nothing_that_shows (Bench *bench)
{
  constexpr int COUNT = 3000;
  g_auto (GStrv) wkts = g_new0 (char *, COUNT + 1);
  g_autofree AliPoint *places = g_new (AliPoint, COUNT);

  for (int i = 0; i < COUNT; i++)
    {
      double radius = 110 * pow (g_rand_double (bench->rand), 12),
             angle = g_rand_double_range (bench->rand, 0, 2 * G_PI);

      places[i] = (AliPoint){ 100 + radius * cos (angle), 100 + radius * sin (angle) };
      wkts[i] = g_strdup_printf ("POINT(%f %f)", places[i].x, places[i].y);
    }
  open_red (bench, (const char *const *) wkts);
  for (int size = 7; size < 30; size += 11)
    {
      double opacity = size == 18 ? 0.3 : 1;
      cairo_t *cr = sketch_new ();

      bench_run (bench, "symbol --size %d --opacity %f --outline 0", size, opacity);
      cairo_set_source_rgba (cr, 0, 0, 0, opacity);
      for (int i = 0; i < COUNT; i++)
        {
          cairo_arc (cr, places[i].x, BENCH_SIZE - places[i].y, size / 2.0, 0, 2 * G_PI);
          cairo_fill (cr);
        }
      compare_with_sketch (bench, cr);
    }
}

/* So many are drawn in waves. White casings hide other casings, and must hide no line. */
static void
test_a_crowd_of_lines_loses_nothing_that_shows (Bench *bench)
{
  constexpr int COUNT = 3000;
  g_auto (GStrv) wkts = g_new0 (char *, COUNT + 1);
  cairo_t *cr = sketch_new ();

  cairo_set_line_width (cr, 4);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  for (int i = 0; i < COUNT; i++)
    {
      double radius = 110 * pow (g_rand_double (bench->rand), 12), angle = g_rand_double_range (bench->rand, 0, 7);
      double x = 100 + radius * cos (angle), y = 100 + radius * sin (angle), length = i % 2 == 0 ? 1 : 9;

      wkts[i] = g_strdup_printf ("LINESTRING(%f %f,%f %f)", x, y, x + length, y);
      cairo_move_to (cr, x, BENCH_SIZE - y);
      cairo_rel_line_to (cr, length, 0);
      cairo_stroke (cr);
    }
  open_red (bench, (const char *const *) wkts);
  bench_run (bench, "symbol --width 4 --casing 1 --outline-color #ffffff");
  compare_with_sketch (bench, cr);
}

static void
test_outlines_fade_only_in_a_crowd (Bench *bench)
{
  const char *wkts[2002] = { "POLYGON((51 50.49,54 50.49,54 54,51 54,51 50.49))" };

  for (guint count = 2000; count <= 2001; count++)
    {
      for (guint i = 1; i < count; i++)
        wkts[i] = "POLYGON((100.2 100.2,100.8 100.2,100.8 100.8,100.2 100.2))";
      open_red (bench, wkts);
      assert_near (look_at (bench, 100, 100), count == 2000 ? 0x940000 : RED);
      assert_near (look_at (bench, 52, 50), count == 2000 ? 0x940000 : RED);
      bench_run (bench, "symbol --outline-color #0000ff");
      assert_near (look_at (bench, 100, 100), count == 2000 ? BLUE : RED);
      bench_run (bench, "remove --discard");
    }
}

static void
test_a_draft_gives_way_to_the_full_picture (Bench *bench)
{
  AliRenderer *renderer = ali_canvas_acquire (bench->canvas, NULL);
  g_autoptr (GArray) hits = NULL;
  AliFrameState state;

  OPEN_RED (bench, "POINT(150 150)");
  g_assert_cmphex (look_at (bench, 160, 150), ==, WHITE);
  bench_run (bench, "symbol --size 30");
  g_assert_true (ali_renderer_is_restyled (renderer));
  ali_renderer_set_coarseness (renderer, 4);
  g_assert_true (ali_renderer_draw (renderer, G_MAXINT64, &state, NULL));
  ali_renderer_set_coarseness (renderer, 0);
  g_assert_false (ali_renderer_is_restyled (renderer));
  hits = ali_renderer_probe (renderer, NULL, (AliPoint){ 160, 50 });
  g_assert_cmpuint (hits->len, ==, 1);
  g_assert_cmphex (look_at (bench, 160, 150), ==, RED);
}

static void
test_casings_lie_below_all_lines (Bench *bench)
{
  OPEN_RED (bench, "POLYGON((150 0,200 0,200 200,150 200,150 0))", "LINESTRING(0 100,200 100)",
            "LINESTRING(100 100,100 200)");
  bench_run (bench, "symbol --width 10 --casing 3 --outline-color #0000ff");
  g_assert_cmphex (look_at (bench, 50, 106), ==, BLUE);
  g_assert_cmphex (look_at (bench, 50, 108), ==, WHITE);
  g_assert_cmphex (look_at (bench, 106, 102), ==, RED);
  g_assert_cmphex (look_at (bench, 100, 106), ==, RED);
  g_assert_cmphex (look_at (bench, 170, 106), ==, BLUE);
}

static void
test_polygons_are_hatched_and_meet_without_seams (Bench *bench)
{
  OPEN_RED (bench, "POLYGON((40 40,160 40,160 153,40 40))", "POLYGON((40 40,160 153,40 160,40 40))");
  bench_run (bench, "symbol --outline 0");
  for (int x = 60; x < 80; x++)
    assert_near (look_at (bench, x, 70), RED);
  bench_run (bench, "symbol --fill hatch --hatch-angle 0 --hatch-spacing 8 --hatch-width 3");
  for (int x = 120; x < 150; x++)
    g_assert_cmphex (look_at (bench, x, 50), ==, (x + 1) % 8 < 3 ? RED : WHITE);
  g_assert_cmphex (look_at (bench, 120, 30), ==, WHITE);
}

static void
test_what_a_symbol_covers_picks_it (Bench *bench)
{
  OPEN_RED (bench, "LINESTRING(50 100,150 100)", "LINESTRING(50 101,150 101)");
  bench_run (bench, "symbol --width 40 --cap flat");
  g_assert_cmpuint (click (bench, 100, 118), ==, 2);
  g_assert_cmpuint (click (bench, 100, 127), ==, 0);
  g_assert_cmpuint (click (bench, 160, 100), ==, 0);
  bench_run (bench, "symbol --cap square");
  g_assert_cmpuint (click (bench, 168, 118), ==, 2);
  bench_run (bench, "remove");

  OPEN_RED (bench, "POINT(100 100)", "POINT(100 100)");
  bench_run (bench, "symbol --marker cross --size 120");
  g_assert_cmpuint (click (bench, 155, 115), ==, 2);
  g_assert_cmpuint (click (bench, 132, 132), ==, 0);
  bench_run (bench, "remove");

  OPEN_RED (bench, SQUARE);
  bench_run (bench, "symbol --fill none --outline 20");
  g_assert_cmpuint (click (bench, 100, 100), ==, 0);
  g_assert_cmpuint (click (bench, 31, 100), ==, 1);
  bench_run (bench, "symbol --fill hatch --hatch-spacing 40");
  g_assert_cmpuint (click (bench, 100, 125), ==, 1);
}

static void
test_an_edit_redraws_all_that_the_symbol_reached (Bench *bench)
{
  OPEN_RED (bench, "POINT(50 50)");
  bench_run (bench, "symbol --size 80");
  bench_run (bench, "select all");
  g_assert_cmphex (look_at (bench, 15, 50), !=, WHITE);
  bench_run (bench, "move 100 100");
  g_assert_cmphex (look_at (bench, 15, 50), ==, WHITE);
  g_assert_cmphex (look_at (bench, 185, 150), !=, WHITE);
}

static void
test_a_layer_multiplies_and_keeps_to_its_scales (Bench *bench)
{
  g_autofree char *reply = NULL;
  gboolean ok;

  bench_open (bench, (const char *[]){ "POLYGON((0 0,100 0,100 200,0 200,0 0))", NULL });
  bench_run (bench, "style single #80ff40");
  bench_open (bench, (const char *[]){ SQUARE, NULL });
  bench_run (bench, "style single #ff8080");
  bench_run (bench, "display --blend multiply");
  assert_near (look_at (bench, 70, 100), 0x808020);
  assert_near (look_at (bench, 130, 100), 0xff8080);

  /* A metre to a pixel is 1:3571. */
  bench_run (bench, "display --nearest 3000 --farthest 4000");
  g_assert_cmpuint (click (bench, 130, 100), ==, 1);
  bench_run (bench, "display --farthest 3500");
  g_assert_cmphex (look_at (bench, 130, 100), ==, WHITE);
  g_assert_cmpuint (click (bench, 130, 100), ==, 0);
  reply = ali_script_run_line (bench->script, "snap 160 40", &ok);
  g_assert_nonnull (strstr (reply, "\"none\""));
}

static AliColor
look_at_place (Bench *bench, AliXyz place, int row)
{
  AliPoint pixel = ali_camera_project (ali_map_get_camera (bench->map), place);
  g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, pixel, NULL);

  g_assert_cmpint (hits->len > 0 ? (int) g_array_index (hits, AliHit, 0).row : -1, ==, row);
  return look_at (bench, (int) pixel.x, BENCH_SIZE - 1 - (int) pixel.y);
}

static void
test_polygons_are_raised (Bench *bench)
{
  OPEN_RED (bench, "POLYGON((80 60,120 60,120 90,80 90,80 60))", "POLYGON((40 110,160 110,160 140,40 140,40 110))",
            "POLYGON((30 60,30.5 60,30.5 60.5,30 60))");
  bench_run (bench, "symbol --height-by '60 - 30 * (n %% 2)'");
  g_assert_cmphex (look_at (bench, 100, 75), ==, RED);
  bench_run (bench, "view 3d 60 0 100 100 0 1");
  for (int i = 0; i < 2; i++)
    {
      AliColor wall = look_at_place (bench, (AliXyz){ 100, 60, 50 }, 0);

      g_assert_cmphex (wall & 0xffff, ==, 0);
      g_assert_cmpuint (wall >> 16, <, 230);
      g_assert_cmpuint (wall >> 16, >, 170);
      /* The nearer one hides the later one, whose outlines must not show through it. */
      for (int z = 8; z < 55; z += 6)
        g_assert_cmphex (look_at_place (bench, (AliXyz){ 100, 60, z }, 0), ==, wall);
      g_assert_cmphex (look_at_place (bench, (AliXyz){ 100, 75, 60 }, 0), ==, RED);
      g_assert_cmphex (look_at_place (bench, (AliXyz){ 145, 125, 30 }, 1), ==, RED);
      g_assert_cmphex (look_at_place (bench, (AliXyz){ 145, 125, 60 }, -1), ==, WHITE);
      look_at_place (bench, (AliXyz){ 30, 60, 20 }, 2);
      bench_run (bench, "symbol --outline 1.2 --outline-color #0000ff");
    }
}

static void
test_a_width_on_the_map_lies_on_the_ground (Bench *bench)
{
  OPEN_RED (bench, "LINESTRING(0 100,100 100,100 -900)");
  bench_run (bench, "symbol --units map --width 40");
  bench_run (bench, "view 3d 65 0 100 100 0 1");
  g_assert_cmphex (look_at_place (bench, (AliXyz){ 50, 115, 0 }, 0), ==, RED);
  g_assert_cmphex (look_at_place (bench, (AliXyz){ 50, 140, 0 }, -1), ==, WHITE);
  g_assert_cmphex (look_at_place (bench, (AliXyz){ 117, 10, 0 }, 0), ==, RED);
  g_assert_cmphex (look_at_place (bench, (AliXyz){ 126, 10, 0 }, -1), ==, WHITE);
}

static PFNGLTEXSUBIMAGE2DPROC upload_texels;
static PFNGLBUFFERSUBDATAPROC upload_records;
static gsize n_uploaded;

static void
count_texels (GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
              const void *pixels)
{
  n_uploaded += (gsize) width * height;
  upload_texels (target, level, x, y, width, height, format, type, pixels);
}

static void
count_records (GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
  n_uploaded += size;
  upload_records (target, offset, size, data);
}

static void
test_a_slider_uploads_nothing (Bench *bench)
{
  OPEN_RED (bench, "POINT(50 50)", "POINT(90 50)", "LINESTRING(0 0,90 90)");
  g_free (bench_draw (bench->canvas));
  upload_texels = epoxy_glTexSubImage2D;
  upload_records = epoxy_glBufferSubData;
  epoxy_glTexSubImage2D = count_texels;
  epoxy_glBufferSubData = count_records;
  bench_run (bench, "symbol --size-by n --size-fit on");
  g_assert_cmphex (look_at (bench, 100, 50), ==, WHITE);
  g_assert_cmpuint (n_uploaded, ==, 3);
  bench_run (bench, "symbol --size 50 --width 9 --marker hexagon --rotation 30 --join mitre");
  g_assert_cmphex (look_at (bench, 100, 50), ==, RED);
  g_assert_cmpuint (n_uploaded, ==, 3);
  epoxy_glTexSubImage2D = upload_texels;
  epoxy_glBufferSubData = upload_records;
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/symbols/joins", test_lines_have_their_joins_and_caps);
  bench_add ("/symbols/dashes", test_dashes_follow_their_line);
  bench_add ("/symbols/panning", test_patterns_hold_on_to_the_map);
  bench_add ("/symbols/markers", test_markers_look_like_their_swatches);
  bench_add ("/symbols/expressions", test_amounts_come_from_expressions_and_follow_edits);
  bench_add ("/symbols/refusals", test_a_bad_symbol_changes_nothing);
  bench_add ("/symbols/units", test_lengths_follow_their_units);
  bench_add ("/symbols/translucency", test_translucent_features_show_through_each_other_only);
  bench_add ("/symbols/crowd", test_a_crowd_darkens_past_the_depth_of_the_stack);
  bench_add ("/symbols/buried", test_a_crowd_loses_nothing_that_shows);
  bench_add ("/symbols/waves", test_a_crowd_of_lines_loses_nothing_that_shows);
  bench_add ("/symbols/fading", test_outlines_fade_only_in_a_crowd);
  bench_add ("/symbols/draft", test_a_draft_gives_way_to_the_full_picture);
  bench_add ("/symbols/casings", test_casings_lie_below_all_lines);
  bench_add ("/symbols/fills", test_polygons_are_hatched_and_meet_without_seams);
  bench_add ("/symbols/picking", test_what_a_symbol_covers_picks_it);
  bench_add ("/symbols/redrawing", test_an_edit_redraws_all_that_the_symbol_reached);
  bench_add ("/symbols/display", test_a_layer_multiplies_and_keeps_to_its_scales);
  bench_add ("/symbols/heights", test_polygons_are_raised);
  bench_add ("/symbols/ground", test_a_width_on_the_map_lies_on_the_ground);
  bench_add ("/symbols/uploads", test_a_slider_uploads_nothing);
  return g_test_run ();
}
