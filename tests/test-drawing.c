#include "base/ali-error.h"
#include "geo/ali-overlay.h"
#include "gestures.h"

#define LEFT "POLYGON ((20 20,80 20,80 80,20 80,20 20))"
#define RIGHT "POLYGON ((80 20,140 20,140 80,80 80,80 20))"

static AliFeatureLayer *
open_parcels (Bench *bench, const char *tool)
{
  AliFeatureLayer *layer = bench_open (bench, (const char *[]){ LEFT, RIGHT, NULL });

  bench_run (bench, "tool %s", tool);
  return layer;
}

#define click_along(bench, ...)                                                                                        \
  click_each (bench, (const AliPoint[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const AliPoint[]){ __VA_ARGS__ })))

static void
click_each (Bench *bench, const AliPoint *places, gsize count)
{
  for (gsize i = 0; i < count; i++)
    click (bench, places[i].x, places[i].y, 0);
}

static double
get_size (AliFeatureLayer *layer, guint32 row)
{
  g_autoptr (AliShape) shape =
      ali_shape_decode (ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row));

  return ali_shape_get_size (shape);
}

static guint
count_steps (Bench *bench)
{
  return ali_history_count_done (ali_editor_get_history (bench->editor));
}

static void
test_a_polygon_snaps_and_shares_its_vertices (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "draw");

  click_along (bench, { 22, 83 }, { 35, 83 }, { 150, 150 });
  press_key (bench, ALI_KEY_BACK);
  click (bench, 20, 150, 0);
  g_assert_false (has_edited (bench));
  gesture (bench, point_at (bench, 20, 150, 0), point_at (bench, 20, 150, 0), 2);
  g_assert_true (has_shape (layer, 2, "POLYGON ((20 80,35 80,20 150,20 80))"));
  g_assert_true (has_shape (layer, 0, "POLYGON ((20 20,80 20,80 80,35 80,20 80,20 20))"));
  g_assert_cmphex (selected (layer), ==, 0x4);
  g_assert_cmpuint (count_steps (bench), ==, 1);
}

static void
test_a_refused_sketch_stays_and_a_cancelled_one_goes (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "draw");

  click_along (bench, { 20, 120 }, { 60, 120 });
  g_assert_false (ali_toolbox_press_key (bench->toolbox, ALI_KEY_FINISH, NULL));
  click_along (bench, { 60, 160 }, { 21, 121 });
  g_assert_true (has_shape (layer, 2, "POLYGON ((20 120,60 120,60 160,20 120))"));
  click_along (bench, { 120, 120 }, { 160, 120 }, { 160, 160 });
  ali_toolbox_cancel (bench->toolbox);
  g_assert_false (ali_toolbox_is_busy (bench->toolbox));
  g_assert_cmpuint (count_steps (bench), ==, 1);
}

static void
test_a_crossing_is_marked_while_it_is_drawn (Bench *bench)
{
  const AliSketch *sketch;

  open_parcels (bench, "draw");
  click_along (bench, { 20, 120 }, { 60, 120 }, { 20, 160 });
  g_assert_false (ali_point_is_finite (hover (bench, 5, 140, 0)->fault));
  sketch = hover (bench, 60, 160, 0);
  g_assert_true (ali_point_equal (sketch->fault, point_at (bench, 40, 140, 0).pixel));
  g_assert_nonnull (strstr (sketch->label->str, "40.00\u00a0m\u200390.0°"));
}

static void
test_typed_values (Bench *bench)
{
  static const char *const nonsense[] = { "12,5", "#1", "@", "<", "1<2<3", "far" };
  AliFeatureLayer *layer = open_parcels (bench, "draw");

  enter (bench, "#10, 100");
  enter (bench, "30<90");
  hover (bench, 40, 190, 0);
  enter (bench, "12.5");
  enter (bench, "@-10,0.5");
  hover (bench, 5, 150, 0);
  enter (bench, "<270");
  for (gsize i = 0; i < G_N_ELEMENTS (nonsense); i++)
    {
      ali_toolbox_type (bench->toolbox, nonsense[i]);
      g_assert_false (ali_toolbox_press_key (bench->toolbox, ALI_KEY_FINISH, NULL));
    }
  enter (bench, "");
  g_assert_true (has_shape (layer, 2, "POLYGON ((10 100,40 100,40 112.5,30 113,5 113,10 100))"));
}

static void
test_square_corners_close_square (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "draw");

  bench_run (bench, "option square-corners on");
  click_along (bench, { 40, 110 }, { 80, 140 }, { 52, 181.5 }, { 13, 148 });
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (has_shape (layer, 2, "POLYGON ((40 110,80 140,50 180,10 150,40 110))"));
}

static void
test_tracing_goes_on_and_not_back (Bench *bench)
{
  AliFeatureLayer *layer =
      bench_open (bench, (const char *[]){ "LINESTRING (20 20,60 20,60 60,180 60,180 180,20 180,20 20)", NULL });

  bench_run (bench, "tool draw");
  bench_run (bench, "option tracing on");
  click_along (bench, { 21, 21 }, { 61, 61 }, { 17, 50 });
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (has_shape (layer, 1, "LINESTRING (20 20,60 20,60 60,180 60,180 180,20 180,20 50)"));
}

static void
test_a_fitted_polygon_meets_its_neighbours (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "draw");

  bench_run (bench, "option fit on");
  click_along (bench, { 40, 50 }, { 40, 120 }, { 120, 120 });
  g_assert_cmpuint (hover (bench, 120, 50, 0)->result->paths->len, ==, 1);
  click (bench, 120, 50, 0);
  press_key (bench, ALI_KEY_FINISH);
  g_assert_cmpfloat (get_size (layer, 2), ==, 80 * 40);
  g_assert_true (has_shape (layer, 0, "POLYGON ((20 20,80 20,80 80,40 80,20 80,20 20))"));
}

static void
test_points_and_continued_lines (Bench *bench)
{
  AliFeatureLayer *lines = bench_open (bench, (const char *[]){ "LINESTRING Z (20 20 1,60 20 5)", NULL }), *points;

  bench_run (bench, "tool draw");
  bench_run (bench, "option continue-lines on");
  click (bench, 100, 100, 0);
  g_assert_true (g_str_has_suffix (hover (bench, 20, 90, 0)->label->str, "\nAdd Feature"));
  ali_toolbox_cancel (bench->toolbox);
  click (bench, 18, 22, 0);
  g_assert_true (g_str_has_suffix (hover (bench, 20, 90, 0)->label->str, "\nContinue Line"));
  click (bench, 20, 90, 0);
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (has_shape (lines, 0, "LINESTRING Z (20 90 1,20 20 1,60 20 5)"));
  points = bench_open (bench, (const char *[]){ "POINT Z (150 150 0)", NULL });
  click (bench, 41, 22, 0);
  gesture (bench, point_at (bench, 41, 22, 0), point_at (bench, 41, 22, 0), 2);
  g_assert_true (has_shape (points, 1, "POINT Z (40 20 3)"));
  g_assert_cmpuint (ali_feature_layer_get_present (points)->count, ==, 2);
}

static void
test_rectangles_and_circles (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "rectangle");

  drag (bench, 150, 100, 190, 130, 0);
  g_assert_true (has_shape (layer, 2, "POLYGON ((150 100,190 100,190 130,150 130,150 100))"));
  click_along (bench, { 40, 110 }, { 80, 140 }, { 30, 165 });
  g_assert_true (has_shape (layer, 3, "POLYGON ((40 110,80 140,50 180,10 150,40 110))"));
  bench_run (bench, "tool circle");
  click (bench, 120, 170, 0);
  enter (bench, "10");
  drag (bench, 170, 170, 190, 170, 0);
  g_assert_cmpfloat_with_epsilon (get_size (layer, 4), G_PI * 100, 0.5);
  g_assert_cmpfloat_with_epsilon (get_size (layer, 5), G_PI * 400, 2);
}

static void
test_splitting_previews_its_pieces (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "split");

  click (bench, 5, 35, 0);
  g_assert_cmpuint (hover (bench, 160, 35, 0)->result->paths->len, ==, 4);
  click (bench, 160, 35, 0);
  press_key (bench, ALI_KEY_FINISH);
  for (guint32 row = 0; row < 4; row++)
    g_assert_cmpfloat (get_size (layer, row), ==, row < 2 ? 60 * 45 : 60 * 15);
  g_assert_cmpuint (count_steps (bench), ==, 1);
}

static void
test_reshaping_takes_from_the_neighbour (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "reshape");

  click_along (bench, { 60, 35 }, { 100, 35 }, { 100, 65 }, { 60, 65 });
  press_key (bench, ALI_KEY_FINISH);
  g_assert_cmpfloat (get_size (layer, 0), ==, 3600 + 600);
  g_assert_cmpfloat (get_size (layer, 1), ==, 3600 - 600);
}

static void
test_holes_and_parts (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "hole");

  click_along (bench, { 35, 35 }, { 65, 35 }, { 65, 65 }, { 35, 35 });
  g_assert_cmpfloat (get_size (layer, 0), ==, 3600 - 450);
  click (bench, 55, 45, 0);
  g_assert_cmpfloat (get_size (layer, 0), ==, 3600);

  bench_run (bench, "select fid 1");
  bench_run (bench, "tool part");
  click_along (bench, { 35, 135 }, { 65, 135 }, { 65, 165 }, { 35, 135 });
  g_assert_cmpfloat (get_size (layer, 1), ==, 3600 + 450);
  click (bench, 110, 50, ALI_MODIFIER_CONTROL);
  g_assert_cmpfloat (get_size (layer, 1), ==, 450);
}

static void
assert_no_sketch_starts (Bench *bench, const char *reason)
{
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (ali_toolbox_get_hint (bench->toolbox), ==, reason);
  g_assert_false (ali_toolbox_click_middle (bench->toolbox, 0, &error));
  g_assert_cmpstr (error->message, ==, reason);
  g_assert_false (ali_toolbox_is_busy (bench->toolbox));
}

static void
test_a_part_is_refused_before_it_is_drawn (Bench *bench)
{
  open_parcels (bench, "part");
  assert_no_sketch_starts (bench, "Select exactly one feature first.");
  bench_run (bench, "new single polygon");
  bench_run (bench, "add '" LEFT "'");
  assert_no_sketch_starts (bench, "The layer holds only features of a single part.");
}

/* Web Mercator's metres north are longer than the ellipsoid's, by 1 / (1 - e²) at the equator. */
static void
test_measuring_is_on_the_ellipsoid (Bench *bench)
{
  open_parcels (bench, "measure");
  click_along (bench, { 160, 10 }, { 160, 110 }, { 60, 110 });
  g_assert_true (ali_point_equal (hover (bench, 5, 5, 0)->labelled, point_at (bench, 5, 5, 0).pixel));
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (ali_point_equal (hover (bench, 5, 5, 0)->labelled, point_at (bench, 60, 110, 0).pixel));
  g_assert_cmpstr (hover (bench, 5, 5, 0)->label->str, ==, "Length 199.33\u00a0m\nArea 4966.5\u00a0m²");
  g_assert_false (has_edited (bench));
}

static void
test_a_lossy_edit_waits_for_a_yes (Bench *bench)
{
  g_autoptr (GError) error = NULL;
  AliFeatureLayer *layer;

  bench_run (bench, "new arcs curvepolygon --crs EPSG:3857");
  bench_run (bench, "add 'CURVEPOLYGON (CIRCULARSTRING (50 100,150 100,50 100))'");
  bench_run (bench, "view 0 0 200 200");
  bench_run (bench, "tool split");
  layer = ALI_FEATURE_LAYER (ali_map_get_active (bench->map));
  click_along (bench, { 90, 10 }, { 90, 190 });
  ali_toolbox_press_key (bench->toolbox, ALI_KEY_FINISH, &error);
  g_assert_error (error, ALI_ERROR, ALI_ERROR_LOSSY);
  g_assert_cmpuint (ali_feature_layer_get_present (layer)->count, ==, 1);
  g_assert_true (ali_editor_confirm (bench->editor, NULL));
  g_assert_cmpuint (ali_feature_layer_get_present (layer)->count, ==, 2);
  g_assert_false (ali_editor_confirm (bench->editor, NULL));
}

/* Whatever the pointer and the keys do in whatever tool, undoing it all gives the parcels back. */
static void
test_random_gestures_undo (Bench *bench)
{
  static const char *const tools[] = { "select", "vertex", "move",    "rotate", "scale", "draw",   "rectangle",
                                       "circle", "split",  "reshape", "hole",   "part",  "measure" };
  AliFeatureLayer *layer = open_parcels (bench, "select");

  for (int step = 0; step < 1500; step++)
    {
      AliPointer from =
          point_at (bench, 20 * g_rand_int_range (bench->rand, 0, 10), 20 * g_rand_int_range (bench->rand, 0, 10),
                    1 << g_rand_int_range (bench->rand, 0, 12) & 3);
      AliPointer to = { { g_rand_double (bench->rand) * BENCH_SIZE, g_rand_double (bench->rand) * BENCH_SIZE },
                        from.modifiers };
      int deed = g_rand_int_range (bench->rand, 0, 24);

      if (deed < 2)
        bench_run (bench, "tool %s", tools[g_rand_int_range (bench->rand, 0, G_N_ELEMENTS (tools))]);
      else if (deed < 7)
        ali_toolbox_press_key (
            bench->toolbox, deed < 5 ? ALI_KEY_FINISH : g_rand_int_range (bench->rand, 0, ALI_KEY_PREVIOUS + 1), NULL);
      else if (deed == 7)
        ali_toolbox_type (bench->toolbox, g_rand_boolean (bench->rand) ? "2" : "");
      else if (deed == 8)
        ali_history_undo (ali_editor_get_history (bench->editor), NULL);
      else
        {
          ali_toolbox_press (bench->toolbox, &from, 1);
          ali_toolbox_move (bench->toolbox, deed < 13 ? &to : &from, NULL);
          ali_toolbox_sketch (bench->toolbox);
          ali_toolbox_release (bench->toolbox, deed < 13 ? &to : &from, NULL);
          bench_run (bench, "view 0 0 200 200");
        }
      ali_toolbox_sketch (bench->toolbox);
    }
  g_assert_true (has_edited (bench));
  bench_run (bench, "history 0");
  g_assert_true (has_shape (layer, 0, LEFT) && has_shape (layer, 1, RIGHT));
  g_assert_false (ali_layer_has_unsaved_edits (ALI_LAYER (layer)));
}

static void
test_slips_make_no_edit (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench, "draw");
  AliPointer drifted = point_at (bench, 20, 120, 0);

  press_key (bench, ALI_KEY_FINISH);
  g_assert_false (ali_toolbox_is_busy (bench->toolbox));

  drifted.pixel.x += 8;
  gesture (bench, point_at (bench, 20, 120, 0), drifted, 1);
  click_along (bench, { 60, 120 }, { 60, 160 });
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (has_shape (layer, 2, "POLYGON ((20 120,60 120,60 160,20 120))"));

  click (bench, 150, 150, 0);
  bench_open (bench, (const char *[]){ LEFT, NULL });
  g_assert_false (ali_toolbox_is_busy (bench->toolbox));
  g_assert_cmpuint (count_steps (bench), ==, 1);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/draw/polygon", test_a_polygon_snaps_and_shares_its_vertices);
  bench_add ("/draw/refused", test_a_refused_sketch_stays_and_a_cancelled_one_goes);
  bench_add ("/draw/slips", test_slips_make_no_edit);
  bench_add ("/draw/invalid", test_a_crossing_is_marked_while_it_is_drawn);
  bench_add ("/draw/typed", test_typed_values);
  bench_add ("/draw/square", test_square_corners_close_square);
  bench_add ("/draw/trace", test_tracing_goes_on_and_not_back);
  bench_add ("/draw/fit", test_a_fitted_polygon_meets_its_neighbours);
  bench_add ("/draw/points-lines", test_points_and_continued_lines);
  bench_add ("/draw/figures", test_rectangles_and_circles);
  bench_add ("/cut/split", test_splitting_previews_its_pieces);
  bench_add ("/cut/reshape", test_reshaping_takes_from_the_neighbour);
  bench_add ("/cut/holes-parts", test_holes_and_parts);
  bench_add ("/cut/no-part", test_a_part_is_refused_before_it_is_drawn);
  bench_add ("/cut/lossy", test_a_lossy_edit_waits_for_a_yes);
  bench_add ("/measure", test_measuring_is_on_the_ellipsoid);
  bench_add ("/random", test_random_gestures_undo);
  return g_test_run ();
}
