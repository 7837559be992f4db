/* Outlines and pictures, against PROJ's own answer for single points. */

#include "geo/ali-transform.h"
#include "support.h"

static const char *const targets[] = {
  "EPSG:3857",
  "EPSG:3832",
  "EPSG:8859",
  "EPSG:3031",
  "EPSG:3413",
  "EPSG:3574",
  "EPSG:32633",
  "EPSG:2193",  /* northing first */
  "EPSG:2263",  /* a cone, in feet */
  "EPSG:27572", /* grads from Paris, and another datum */
  "EPSG:2056",
  "+proj=robin +lon_0=150",
  "+proj=moll",
  "+proj=ortho +lat_0=40 +lon_0=170",
  "+proj=ortho +lat_0=0 +lon_0=0",
  "+proj=geos +h=35785831 +lon_0=140",
  "+proj=aeqd +lat_0=50 +lon_0=10",
};

static AliTransform *
transform_new (const char *from, const char *to)
{
  g_autoptr (AliCrs) source = ali_crs_new (from, NULL), target = ali_crs_new (to, NULL);

  return ali_transform_new (source, target, NULL);
}

static AliPoint
random_point (GRand *rand, AliBox box)
{
  double across = g_rand_double (rand);

  return ali_box_at (box, across, g_rand_double (rand));
}

/* Its two rings cross themselves and each other. Some vertices are on the sides of @world. */
static AliOutline *
random_outline (GRand *rand, AliBox world)
{
  AliOutline *outline = ali_outline_new ();
  AliBox box = ali_box_around (random_point (rand, world), ali_box_size (world) * pow (0.05, g_rand_double (rand)));

  for (int ring = 0; ring < 2; ring++)
    {
      AliPoint points[5];

      for (gsize i = 0; i < G_N_ELEMENTS (points); i++)
        {
          AliPoint point = random_point (rand, box);

          points[i] = (AliPoint){ CLAMP (point.x, world.x0, world.x1), CLAMP (point.y, world.y0, world.y1) };
        }
      ali_outline_add_path (outline, ring == 0 ? ALI_PATH_SHELL : ALI_PATH_HOLE, points, G_N_ELEMENTS (points));
    }
  return outline;
}

static void
check_polygons (GRand *rand, const char *from, AliBox world, const char *to, double tolerance)
{
  g_autoptr (AliTransform) transform = transform_new (from, to);
  guint n_compared = 0;

  g_test_message ("%s to %s", from, to);
  for (int round = 0; round < 8; round++)
    {
      g_autoptr (AliOutline) stored = random_outline (rand, world), shown = ali_outline_new ();

      ali_outline_append (shown, stored);
      ali_transform_trace (transform, shown, tolerance, ALI_BOX_EVERYWHERE);
      for (int i = 0; i < 60; i++)
        {
          AliPoint place = random_point (rand, world), on_map = ali_transform_forward (transform, place);

          if (!ali_transform_shows (transform, place) || ali_outline_distance_to_edge (shown, on_map) < 2 * tolerance)
            continue;
          g_assert_cmpint (ali_outline_contains (shown, on_map), ==, ali_outline_contains (stored, place));
          n_compared++;
        }
    }
  g_assert_cmpuint (n_compared, >, 0);
}

static void
test_polygons_cover_the_same_places (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    check_polygons (rand, "EPSG:4326", (AliBox){ -180, -90, 180, 90 }, targets[i], 2000);
  check_polygons (rand, "EPSG:4326", (AliBox){ 0, -90, 360, 90 }, "+proj=moll", 2000);
  check_polygons (rand, "EPSG:3031", (AliBox){ -5e6, -5e6, 5e6, 5e6 }, "EPSG:4326", 0.02);
  check_polygons (rand, "EPSG:3413", (AliBox){ -5e6, -5e6, 5e6, 5e6 }, "EPSG:3857", 2000);
  check_polygons (rand, "EPSG:3832", (AliBox){ -9e6, -9e6, 9e6, 9e6 }, "EPSG:8857", 2000);
}

static void
test_a_line_breaks_at_the_seam (void)
{
  g_autoptr (AliTransform) pacific = transform_new ("EPSG:4326", "EPSG:3832");
  g_autoptr (AliOutline) outline = ali_outline_new ();

  ali_outline_add_path (outline, ALI_PATH_LINE, (AliPoint[]){ { -40, 0 }, { -20, 0 } }, 2);
  ali_transform_outline (pacific, outline);
  g_assert_cmpuint (outline->paths->len, ==, 2);
  g_assert_cmpfloat (ali_outline_distance_to_edge (outline, (AliPoint){ 0, 0 }), >, 1.8e7);
  g_assert_cmpfloat_with_epsilon (ali_outline_get_box (outline).x1, 20037508.34, 0.1);
}

static void
test_a_polar_cap_has_no_slit (void)
{
  static const char *const maps[] = { "EPSG:3031", "EPSG:3574", "EPSG:8859", "EPSG:3857" };

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    {
      g_autoptr (AliTransform) transform = transform_new ("EPSG:4326", maps[i]);
      g_autoptr (AliOutline) cap = ali_outline_new ();

      ali_outline_add_path (cap, ALI_PATH_SHELL,
                            (AliPoint[]){ { -180, -60 }, { 0, -65 }, { 180, -60 }, { 180, -90 }, { -180, -90 } }, 5);
      ali_transform_outline (transform, cap);
      for (int longitude = -170; longitude < 180; longitude += 55)
        {
          g_assert_true (ali_outline_contains (cap, ali_transform_forward (transform, (AliPoint){ longitude, -75 })));
          g_assert_false (ali_outline_contains (cap, ali_transform_forward (transform, (AliPoint){ longitude, -50 })));
        }
      /* The last has its own seam there. */
      if (i + 1 < G_N_ELEMENTS (maps))
        g_assert_cmpfloat (
            ali_outline_distance_to_edge (cap, ali_transform_forward (transform, (AliPoint){ 180, -70 })), >, 1e5);
    }
}

/* A line across the world is drawn through the right pixels, from a view of all of it to one of a few metres. */
static void
test_lines_stay_in_place_at_every_zoom (Bench *bench)
{
  const AliPoint ends[] = { { -170, -62 }, { 175, 71 } };

  bench_run (bench, "new line line --crs EPSG:4326");
  bench_run (bench, "paste 'LINESTRING (-170 -62, 175 71)'");
  bench_run (bench, "select none");
  bench_run (bench, "style single #000000");
  bench_run (bench, "symbol --width 3");
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      AliTransform *transform;

      bench_run (bench, "crs '%s'", targets[i]);
      transform = ali_layer_get_transform (ali_map_get_active (bench->map));
      for (int n_seen = 0; n_seen < 3;)
        {
          double share = g_rand_double (bench->rand), reach = 3e5 * pow (1e-5, g_rand_double (bench->rand));
          AliPoint place = ali_point_between (ends[0], ends[1], share), at = ali_transform_forward (transform, place);
          AliPoint step = ali_point_minus (
              ali_transform_forward (transform, ali_point_between (ends[0], ends[1], share + 1e-7)), at);
          gboolean is_steep = fabs (step.y) > fabs (step.x);
          g_autofree guint8 *picture = NULL;
          double ink = 0, moment = 0;

          if (!ali_transform_shows (transform, place))
            continue;
          /* The place is in the middle of the pixel at half of BENCH_SIZE each way. */
          at = ali_point_plus (at, (AliPoint){ -reach / BENCH_SIZE, reach / BENCH_SIZE });
          ali_map_fit (bench->map, ali_box_around (at, reach));
          picture = bench_draw (bench->canvas);
          for (int offset = -5; offset <= 5; offset++)
            {
              AliColor color =
                  bench_color_at (picture, BENCH_SIZE / 2 + is_steep * offset, BENCH_SIZE / 2 + !is_steep * offset);

              ink += 1 - ali_color_channel (color, 0);
              moment += offset * (1 - ali_color_channel (color, 0));
            }
          g_test_message ("%s at %g %g, within %g", targets[i], place.x, place.y, reach);
          g_assert_cmpfloat (ink, >, 1);
          g_assert_cmpfloat (fabs (moment / ink), <, 0.5);
          n_seen++;
        }
    }
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/projection/polygons", test_polygons_cover_the_same_places);
  g_test_add_func ("/projection/seam", test_a_line_breaks_at_the_seam);
  g_test_add_func ("/projection/cap", test_a_polar_cap_has_no_slit);
  bench_add ("/projection/zoom", test_lines_stay_in_place_at_every_zoom);
  return g_test_run ();
}
