#include "gestures.h"

#define LEFT "POLYGON ((20 20,80 20,80 80,20 80,20 20))"
#define RIGHT "POLYGON ((80 20,140 20,140 80,80 80,80 20))"
#define ABOVE "POLYGON ((30 30,50 30,50 50,30 30))"

static AliFeatureLayer *
open_parcels (Bench *bench)
{
  return bench_open (bench, (const char *[]){ LEFT, RIGHT, ABOVE, "POINT (150.25 150.75)", NULL });
}

static void
test_clicks_select (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  click (bench, 110, 50, 0);
  g_assert_cmphex (selected (layer), ==, 0x2);
  click (bench, 65, 65, ALI_MODIFIER_SHIFT);
  g_assert_cmphex (selected (layer), ==, 0x3);
  click (bench, 110, 50, ALI_MODIFIER_CONTROL);
  g_assert_cmphex (selected (layer), ==, 0x1);
  click (bench, 10, 190, ALI_MODIFIER_SHIFT);
  g_assert_cmphex (selected (layer), ==, 0x1);
  click (bench, 10, 190, 0);
  g_assert_cmphex (selected (layer), ==, 0);
}

static void
test_what_lies_underneath_can_be_reached (Bench *bench)
{
  AliFeatureLayer *lower = bench_open (bench, (const char *[]){ LEFT, NULL }), *upper = open_parcels (bench);

  click (bench, 45, 35, 0);
  g_assert_cmphex (selected (upper), ==, 0x4);
  click (bench, 45, 35, ALI_MODIFIER_ALT);
  g_assert_cmphex (selected (upper), ==, 0x1);
  ali_selector_step (ali_editor_get_selector (bench->editor), 1);
  g_assert_cmphex (selected (upper), ==, 0);
  g_assert_cmphex (selected (lower), ==, 0x1);
  g_assert_true (ali_map_get_active (bench->map) == ALI_LAYER (lower));
}

static void
test_a_plain_drag_pans_and_a_shifted_one_boxes (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  drag (bench, 100, 70, 160, 160, ALI_MODIFIER_SHIFT);
  g_assert_cmphex (selected (layer), ==, 0xa);
  drag (bench, 110, 50, 130, 50, 0);
  g_assert_cmpfloat (ali_map_get_camera (bench->map)->center.x, ==, 80);
  g_assert_cmphex (selected (layer), ==, 0xa);
  g_assert_false (has_edited (bench));
}

static void
test_a_shared_vertex_moves_in_one_step (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  click (bench, 65, 65, 0);
  gesture (bench, point_at (bench, 65, 65, 0), point_at (bench, 65, 65, 0), 2);
  g_assert_cmpstr (ali_toolbox_get_tool (bench->toolbox)->klass->name, ==, "vertex");
  g_assert_cmpuint (ali_toolbox_sketch (bench->toolbox)->handles[ALI_HANDLE_VERTEX]->len, ==, 5);
  drag (bench, 82, 78, 90, 120, 0);
  g_assert_true (has_shape (layer, 0, "POLYGON ((20 20,80 20,90 120,20 80,20 20))"));
  g_assert_true (has_shape (layer, 1, "POLYGON ((80 20,140 20,140 80,90 120,80 20))"));
  bench_run (bench, "undo");
  g_assert_true (has_shape (layer, 0, LEFT) && has_shape (layer, 1, RIGHT));

  drag (bench, 80, 80, 90, 120, ALI_MODIFIER_CONTROL);
  g_assert_true (!has_shape (layer, 0, LEFT) && has_shape (layer, 1, RIGHT));
}

static void
test_click_move_click_snaps (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "tool vertex");
  click (bench, 110, 50, 0);
  click (bench, 140, 80, 0);
  g_assert_true (ali_toolbox_is_busy (bench->toolbox));
  click (bench, 146, 154, 0);
  g_assert_true (has_shape (layer, 1, "POLYGON ((80 20,140 20,150.25 150.75,80 80,80 20))"));
}

static void
test_jitter_is_never_an_edit (Bench *bench)
{
  open_parcels (bench);
  bench_run (bench, "tool move");
  drag (bench, 110, 50, 112, 52, 0);
  bench_run (bench, "tool vertex");
  drag (bench, 140, 80, 142, 82, 0);
  click (bench, 142, 82, 0);

  /* A handle can be taken from further off than jitter reaches. */
  click (bench, 146, 86, 0);
  click (bench, 147, 86, 0);
  g_assert_false (ali_toolbox_is_busy (bench->toolbox));
  g_assert_false (has_edited (bench));
}

static void
test_a_drag_moves_the_feature_under_it (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "tool move");
  drag (bench, 45, 35, 55, 135, 0);
  g_assert_true (has_shape (layer, 2, "POLYGON ((40 130,60 130,60 150,40 130))") && has_shape (layer, 0, LEFT));
  bench_run (bench, "select fid 0 1");
  drag (bench, 110, 50, 120, 50, 0);
  g_assert_true (has_shape (layer, 0, "POLYGON ((30 20,90 20,90 80,30 80,30 20))"));
}

static void
test_an_interrupted_drag_edits_nothing (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);
  AliPointer from = point_at (bench, 20, 20, 0), to = point_at (bench, 5, 5, 0);

  bench_run (bench, "select fid 0");
  bench_run (bench, "tool vertex");
  for (int way = 0; way < 2; way++)
    {
      bench_run (bench, "move 1 1");
      ali_toolbox_press (bench->toolbox, &from, 1);
      ali_toolbox_move (bench->toolbox, &to, NULL);
      g_assert_cmpuint (ali_toolbox_sketch (bench->toolbox)->preview->paths->len, ==, 2);
      if (way == 0)
        ali_toolbox_cancel (bench->toolbox);
      else
        bench_run (bench, "undo");
      ali_toolbox_release (bench->toolbox, &to, NULL);
      g_assert_true (has_shape (layer, 0, "POLYGON ((21 21,81 21,81 81,21 81,21 21))"));
    }
}

static void
test_handles_insert_and_delete_in_both_neighbours (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "select fid 1");
  bench_run (bench, "tool vertex");
  g_assert_cmpuint (ali_toolbox_sketch (bench->toolbox)->handles[ALI_HANDLE_MIDPOINT]->len, ==, 4);
  drag (bench, 81, 51, 100, 50, 0);
  g_assert_true (has_shape (layer, 0, "POLYGON ((20 20,80 20,100 50,80 80,20 80,20 20))"));
  g_assert_true (has_shape (layer, 1, "POLYGON ((80 20,140 20,140 80,80 80,100 50,80 20))"));
  press_key (bench, ALI_KEY_DELETE);
  g_assert_true (has_shape (layer, 0, LEFT) && has_shape (layer, 1, RIGHT));

  hover (bench, 141, 21, 0);
  press_key (bench, ALI_KEY_DELETE);
  g_assert_true (has_shape (layer, 1, "POLYGON ((80 20,140 80,80 80,80 20))"));
  hover (bench, 141, 81, 0);
  g_assert_false (ali_toolbox_press_key (bench->toolbox, ALI_KEY_DELETE, NULL));
}

static void
test_boxed_vertices_move_together (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "tool vertex");
  drag (bench, 70, 95, 95, 5, ALI_MODIFIER_SHIFT);
  g_assert_cmpuint (ali_toolbox_sketch (bench->toolbox)->handles[ALI_HANDLE_CHOSEN]->len, ==, 2);
  drag (bench, 80, 80, 95, 100, 0);
  g_assert_true (has_shape (layer, 0, "POLYGON ((20 20,95 40,95 100,20 80,20 20))"));
  enter (bench, "@-15,-20");
  g_assert_true (has_shape (layer, 0, LEFT) && has_shape (layer, 1, RIGHT));
}

static void
test_a_vertex_takes_numbers (Bench *bench)
{
  AliFeatureLayer *layer = bench_open (bench, (const char *[]){ "LINESTRING Z (10 10 1,50 50 2,90 10 3)", NULL });

  bench_run (bench, "select all");
  bench_run (bench, "tool vertex");
  press_key (bench, ALI_KEY_NEXT);
  press_key (bench, ALI_KEY_NEXT);
  g_assert_true (ali_toolbox_set_ordinates (bench->toolbox, (AliCoord){ { 55, ALI_UNKNOWN }, 7, ALI_UNKNOWN }, NULL));
  press_key (bench, ALI_KEY_PREVIOUS);
  enter (bench, "#1,2");
  g_assert_true (has_shape (layer, 0, "LINESTRING Z (1 2 1,55 50 7,90 10 3)"));
}

static void
test_a_feature_taken_by_a_vertex_snaps (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "tool move");
  drag (bench, 49, 48, 147, 146, 0);
  g_assert_true (has_shape (layer, 2, "POLYGON ((130.25 130.75,150.25 130.75,150.25 150.75,130.25 130.75))"));
}

static void
test_rotating_and_scaling (Bench *bench)
{
  AliFeatureLayer *layer = open_parcels (bench);

  bench_run (bench, "select fid 2");
  bench_run (bench, "tool rotate");
  drag (bench, 40, 140, 140, 43, ALI_MODIFIER_SHIFT);
  g_assert_true (has_shape (layer, 2, "POLYGON ((30 50,30 30,50 30,30 50))"));
  enter (bench, "-90");
  g_assert_true (has_shape (layer, 2, ABOVE));
  bench_run (bench, "tool scale");
  click (bench, 31, 31, ALI_MODIFIER_CONTROL);
  drag (bench, 30, 90, 30, 150, 0);
  g_assert_true (has_shape (layer, 2, "POLYGON ((30 30,70 30,70 70,30 30))"));
  ali_toolbox_type (bench->toolbox, "0");
  g_assert_false (ali_toolbox_press_key (bench->toolbox, ALI_KEY_FINISH, NULL));
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/select/clicks", test_clicks_select);
  bench_add ("/select/underneath", test_what_lies_underneath_can_be_reached);
  bench_add ("/select/drags", test_a_plain_drag_pans_and_a_shifted_one_boxes);
  bench_add ("/vertex/shared", test_a_shared_vertex_moves_in_one_step);
  bench_add ("/vertex/click-move-click", test_click_move_click_snaps);
  bench_add ("/move/drag", test_a_drag_moves_the_feature_under_it);
  bench_add ("/vertex/insert-delete", test_handles_insert_and_delete_in_both_neighbours);
  bench_add ("/vertex/box", test_boxed_vertices_move_together);
  bench_add ("/vertex/numbers", test_a_vertex_takes_numbers);
  bench_add ("/move/snap", test_a_feature_taken_by_a_vertex_snaps);
  bench_add ("/move/rotate-scale", test_rotating_and_scaling);
  bench_add ("/tools/jitter", test_jitter_is_never_an_edit);
  bench_add ("/tools/interrupted", test_an_interrupted_drag_edits_nothing);
  return g_test_run ();
}
