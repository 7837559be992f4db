/* The tilted camera, the terrain and the lasso's ring, as seeded properties. */

#include "support.h"

#include "geo/ali-loop.h"

constexpr int N_CASES = 500;

static AliCamera
random_camera (GRand *rand)
{
  return (AliCamera){ .center = { g_rand_double_range (rand, -7e6, 7e6), g_rand_double_range (rand, -7e6, 7e6) },
                      .pixel_size = pow (10, g_rand_double_range (rand, -3, 2)),
                      .width = g_rand_int_range (rand, 200, 2000),
                      .height = g_rand_int_range (rand, 200, 2000),
                      .scale_factor = 1,
                      .perspective = 1,
                      .tilt = g_rand_double_range (rand, 0, ALI_CAMERA_MAX_TILT),
                      .heading = g_rand_double_range (rand, 0, 360),
                      .elevation = g_rand_double_range (rand, -100, 3000),
                      .units_per_metre = g_rand_double_range (rand, 0.5, 4),
                      .squeeze = g_rand_double_range (rand, 0, 0.7) };
}

static AliPoint
random_pixel (GRand *rand, const AliCamera *camera)
{
  return (AliPoint){ g_rand_double_range (rand, 0, camera->width), g_rand_double_range (rand, 0, camera->height) };
}

static void
assert_at (const AliCamera *camera, AliXyz place, AliPoint pixel)
{
  g_assert_cmpfloat (ali_point_distance (ali_camera_project (camera, place), pixel), <, 0.01);
}

static void
test_known_places (void)
{
  AliCamera camera = { { 1000, 2000 }, 2, 400, 800, 1, 1, 60, 90, 50, 1 };

  /* Facing east from 2200 units away, south is to the right. */
  assert_at (&camera, (AliXyz){ 1000, 2000, 50 }, (AliPoint){ 200, 400 });
  assert_at (&camera, (AliXyz){ 1000, 1900, 50 }, (AliPoint){ 250, 400 });
  assert_at (&camera, (AliXyz){ 1000, 2000, 250 }, (AliPoint){ 200, 400 - 100 * sqrt (0.75) * 2200 / 2100 });
  g_assert_cmpfloat_with_epsilon (ali_camera_unproject (&camera, (AliPoint){ 0, 0 }, 0).z, 1150, 1e-9);
  g_assert_false (ali_point_is_finite (ali_camera_project (&camera, (AliXyz){ -5000, 2000, 50 })));
}

static void
test_round_trips (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (int i = 0; i < N_CASES; i++)
    {
      AliCamera camera = random_camera (rand);
      AliPoint pixel = random_pixel (rand, &camera);
      double distance = g_rand_double_range (rand, 0.1, 10);
      AliXyz place = ali_camera_unproject (&camera, pixel, distance), near = ali_camera_unproject (&camera, pixel, 1);
      AliProjection projection = ali_camera_get_projection (&camera, near);
      float m[16], x = (float) (place.x - near.x), y = (float) (place.y - near.y), z = (float) (place.z - near.z);

      assert_at (&camera, place, pixel);
      g_assert_cmpfloat_with_epsilon (ali_camera_see (&camera, place).w, distance, 1e-6);
      g_assert_cmpfloat_with_epsilon (ali_camera_reach_height (&camera, pixel, place.z), distance, 1e-4);

      /* Floats hold a millimetre anywhere, as the shaders use them. */
      ali_projection_to_floats (&projection, m);
      g_assert_cmpfloat_with_epsilon (
          (m[0] * x + m[4] * y + m[8] * z + m[12]) / (m[3] * x + m[7] * y + m[11] * z + m[15]), pixel.x, 0.02);
    }
}

static void
test_gestures_keep_their_hold (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (int i = 0; i < N_CASES; i++)
    {
      AliCamera camera = random_camera (rand);
      AliPoint pixel = random_pixel (rand, &camera), other = random_pixel (rand, &camera);
      AliXyz pivot = ali_camera_unproject (&camera, pixel, g_rand_double_range (rand, 0.5, 3));
      AliXyz witness = ali_camera_unproject (&camera, other, 1);
      double size = camera.pixel_size * ali_camera_see (&camera, pivot).w;

      ali_camera_focus (&camera, pivot.z);
      assert_at (&camera, witness, other);
      ali_camera_orbit (&camera, pivot, g_rand_double_range (rand, -90, 90), g_rand_double_range (rand, -400, 400));
      assert_at (&camera, pivot, pixel);
      g_assert_true (camera.tilt >= 0 && camera.tilt <= ALI_CAMERA_MAX_TILT && camera.heading >= 0);
      ali_camera_approach (&camera, pivot, 2);
      assert_at (&camera, pivot, pixel);
      g_assert_cmpfloat_with_epsilon (camera.pixel_size * ali_camera_see (&camera, pivot).w / size, 0.5, 1e-5);
      if (ali_camera_reach_height (&camera, other, pivot.z) > 10 ||
          ali_camera_reach_height (&camera, other, pivot.z) < 0.1)
        continue;
      ali_camera_drag (&camera, pivot, other);
      assert_at (&camera, pivot, other);
    }
}

static void
test_boxes_are_bounded (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (int i = 0; i < N_CASES; i++)
    {
      AliCamera camera = random_camera (rand);
      AliPoint pixel = random_pixel (rand, &camera);
      double distance = g_rand_double_range (rand, 0.05, 5);
      AliXyz place = ali_camera_unproject (&camera, pixel, distance);
      AliXyz behind = ali_camera_unproject (&camera, random_pixel (rand, &camera), -g_rand_double (rand));
      AliBox box = ali_box_from_corners (ali_xyz_get_point (place), ali_xyz_get_point (behind));
      AliHeights heights = { MIN (place.z, behind.z), MAX (place.z, behind.z) };
      AliBox spot = ali_box_around (pixel, 0.5);
      AliSight sight;

      g_assert_true (ali_camera_sees_box (&camera, box, heights, spot, &sight));
      g_assert_cmpfloat (sight.pixel_size, <=, camera.pixel_size * distance * 1.001);
      g_assert_false (ali_camera_sees_box (&camera, ali_box_around (ali_xyz_get_point (behind), 0),
                                           (AliHeights){ behind.z, behind.z }, ALI_BOX_EVERYWHERE, NULL));
      g_assert_cmpfloat (
          ali_box_distance (ali_camera_get_footprint (&camera, spot, heights, 6), ali_xyz_get_point (place)), <,
          camera.pixel_size / 100);
    }
}

static void
test_a_fitted_box_fills_the_view (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (int i = 0; i < N_CASES; i++)
    {
      AliCamera camera = random_camera (rand);
      AliBox box = { 5e5, 5e6, 5e5 + g_rand_double_range (rand, 100, 900), 5e6 + g_rand_double_range (rand, 100, 900) };
      AliHeights heights = { 100, 100 + g_rand_double_range (rand, 0, 300) };
      AliBox seen = ALI_BOX_EMPTY;

      camera.tilt *= 0.7;
      ali_camera_fit (&camera, box, heights);
      for (guint corner = 0; corner < 8; corner++)
        {
          AliPoint pixel = ali_camera_project (&camera, ali_box_get_corner (box, heights, corner));

          g_assert_true (
              ali_box_contains ((AliBox){ -1, -1, camera.width + 1, camera.height + 1 }, ali_box_around (pixel, 0)));
          ali_box_add (&seen, pixel);
        }
      g_assert_cmpfloat (fmax ((seen.x1 - seen.x0) / camera.width, (seen.y1 - seen.y0) / camera.height), >, 0.9);
    }
}

static double
hill_at (double x, double y)
{
  return 200 - 0.5 * fabs (x - 300) + 15 * sin (y / 60);
}

static void
test_the_terrain_lies_beneath_roofs_and_trees (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (AliXyz));
  g_autoptr (AliTerrain) terrain = NULL;
  AliCamera camera = { { 200, 200 }, 0.5, 800, 600, 1, 1, 45, 40, 150, 1 };

  for (int i = 0; i < 100000; i++)
    {
      double x = g_rand_double_range (rand, 0, 400), y = g_rand_double_range (rand, 0, 400);
      double above = fabs (x - 200) < 15 && fabs (y - 200) < 15 ? 12
                     : i % 20000 == 0                           ? -80
                     : i % 2 == 0                               ? g_rand_double_range (rand, 0, 25)
                                                                : 0;

      g_array_append_vals (points, &(AliXyz){ x, y, hill_at (x, y) + above }, 1);
    }
  terrain = ali_terrain_new (points, (AliPoint){ 1, 1 });
  for (int i = 0; i < 400; i++)
    {
      AliPoint at = { 10 + 19 * (i % 20), 10 + 19 * (i - i % 20) / 20.0 };
      double height = ali_terrain_get_height (terrain, at);
      AliHeights heights = ali_terrain_get_heights (terrain, ali_box_around (at, 1));
      AliXyz found;

      g_assert_cmpfloat_with_epsilon (height, hill_at (at.x, at.y), 2.5);
      g_assert_true (heights.low <= height && height <= heights.high);
      g_assert_true (
          ali_terrain_find_place (terrain, &camera, ali_camera_project (&camera, ali_xyz_new (at, height)), &found));
      g_assert_cmpfloat (ali_camera_see (&camera, found).w, <,
                         ali_camera_see (&camera, ali_xyz_new (at, height)).w + 0.01);
      assert_at (&camera, found, ali_camera_project (&camera, ali_xyz_new (at, height)));
    }
  g_assert_cmpfloat_with_epsilon (ali_terrain_get_height (terrain, (AliPoint){ 9000, 0 }), terrain->level, 1e-3);
}

static void
test_a_loop_holds_what_its_outline_does (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliOutline) outline = ali_outline_new (), square = ali_outline_new ();
  g_autoptr (AliLoop) loop = NULL;
  AliPoint corners[12];

  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
    corners[i] = (AliPoint){ g_rand_double (rand), g_rand_double (rand) };
  loop = ali_loop_new (corners, G_N_ELEMENTS (corners));
  ali_outline_add_path (outline, ALI_PATH_SHELL, corners, G_N_ELEMENTS (corners));
  for (int i = 0; i < 10 * N_CASES; i++)
    {
      AliPoint point = { g_rand_double_range (rand, -1, 2), g_rand_double_range (rand, -1, 2) };
      AliBox box = ali_box_around (point, pow (g_rand_double (rand), 4) * 2);

      g_assert_cmpint (ali_loop_holds (loop, point), ==, ali_outline_contains (outline, point));
      ali_outline_set_box (square, box);
      g_assert_cmpint (ali_loop_touches (loop, square), ==, ali_outline_intersects (outline, box));
    }
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/camera/known", test_known_places);
  g_test_add_func ("/camera/round-trips", test_round_trips);
  g_test_add_func ("/camera/gestures", test_gestures_keep_their_hold);
  g_test_add_func ("/camera/boxes", test_boxes_are_bounded);
  g_test_add_func ("/camera/fit", test_a_fitted_box_fills_the_view);
  g_test_add_func ("/camera/terrain", test_the_terrain_lies_beneath_roofs_and_trees);
  g_test_add_func ("/camera/loop", test_a_loop_holds_what_its_outline_does);
  return g_test_run ();
}
