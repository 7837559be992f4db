#include "support.h"

#include <geos_c.h>

#include "geo/ali-geometry.h"
#include "geo/ali-wkt.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GEOSGeometry, GEOSGeom_destroy)

static const char *const samples[] = {
  "POINT (0.1 -2)",
  "POINT ZM (1 2 3 4)",
  "LINESTRING M (0 0 1,500000.12345678905 1e-300 2)",
  "POLYGON Z ((0 0 1,4 0 2,4 4 3,0 0 1),(1 0.5 0,3 0.5 0,3 2 0,1 0.5 0))",
  "MULTIPOINT ((1 2),(3 4))",
  "MULTIPOLYGON (((0 0,1 0,1 1,0 0)),((5 5,6 5,6 6,5 5)))",
  "GEOMETRYCOLLECTION (POINT (1 2),LINESTRING EMPTY,MULTILINESTRING ((0 0,1 1)))",
  "CURVEPOLYGON (COMPOUNDCURVE (CIRCULARSTRING (0 0,1 1,2 0),(2 0,0 0)))",
};

static AliPoint
random_point (GRand *rand)
{
  return (AliPoint){ g_rand_double_range (rand, -12, 12), g_rand_double_range (rand, -12, 12) };
}

static void
compare_with_geos (GRand *rand, const AliOutline *outline, const GEOSGeometry *polygon)
{
  AliPoint at = random_point (rand);
  AliBox box = ali_box_around (at, g_rand_double_range (rand, 0.01, 3));
  g_autoptr (GEOSGeometry) point = GEOSGeom_createPointFromXY (at.x, at.y), boundary = GEOSBoundary (polygon);
  g_autoptr (GEOSGeometry) rectangle = GEOSGeom_createRectangle (box.x0, box.y0, box.x1, box.y1);
  double distance;

  GEOSDistance (boundary, point, &distance);
  g_assert_cmpint (ali_outline_contains (outline, at), ==, GEOSContains (polygon, point));
  g_assert_cmpint (ali_outline_intersects (outline, box), ==, GEOSIntersects (polygon, rectangle));
  g_assert_cmpfloat_with_epsilon (ali_outline_distance_to_edge (outline, at), distance, 1e-9);
}

static void
test_hit_tests_agree_with_geos (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliOutline) outline = ali_outline_new ();

  initGEOS (NULL, NULL);
  for (int i = 0; i < 200; i++)
    {
      g_autofree char *wkt = random_polygon (rand, (AliPoint){ 0, 0 }, 10, FALSE);
      g_autoptr (GBytes) wkb = wkb_from_wkt (wkt);
      g_autoptr (GEOSGeometry) polygon = GEOSGeomFromWKT (wkt);

      ali_outline_set_shape (outline, ali_wkb_from_bytes (wkb));
      for (int j = 0; j < 30; j++)
        compare_with_geos (rand, outline, polygon);
    }
  finishGEOS ();
}

static void
test_clipping_keeps_the_inside (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliOutline) whole = ali_outline_new (), clipped = ali_outline_new ();

  for (int i = 0; i < 300; i++)
    {
      g_autofree char *wkt = random_polygon (rand, (AliPoint){ 0, 0 }, 10, TRUE);
      g_autoptr (GBytes) wkb = wkb_from_wkt (wkt);
      AliBox box = ali_box_from_corners (random_point (rand), random_point (rand));

      ali_outline_set_shape (whole, ali_wkb_from_bytes (wkb));
      ali_outline_set_shape (clipped, ali_wkb_from_bytes (wkb));
      ali_outline_clip (clipped, box);
      for (int j = 0; j < 50; j++)
        {
          AliPoint at = random_point (rand);

          g_assert_cmpint (ali_outline_contains (clipped, at), ==,
                           ali_outline_contains (whole, at) && ali_box_contains (box, ali_box_around (at, 0)));
        }
    }
}

static void
test_text_keeps_every_bit (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autoptr (GBytes) wkb = wkb_from_wkt (samples[i]);
      g_autofree char *wkt = ali_wkt_from_wkb (ali_wkb_from_bytes (wkb));
      g_autoptr (GBytes) again = wkb_from_wkt (wkt);

      g_assert_true (g_bytes_equal (wkb, again));
    }
}

static AliPoint
mirror (AliPoint vertex, gpointer data)
{
  return (AliPoint){ vertex.y, vertex.x };
}

static void
test_moving_keeps_the_other_ordinates (void)
{
  g_autoptr (GBytes) before = wkb_from_wkt ("LINESTRING ZM (1 2 3 4,5 6 7 8)"),
                     expected = wkb_from_wkt ("LINESTRING ZM (2 1 3 4,6 5 7 8)");
  g_autoptr (GBytes) after = ali_geometry_move_vertices (ali_wkb_from_bytes (before), mirror, NULL);

  g_assert_true (g_bytes_equal (after, expected));
}

static void
test_an_arc_bulges_past_its_vertices (void)
{
  g_autoptr (GBytes) circle = wkb_from_wkt ("CIRCULARSTRING (-1 0,1 0,-1 0)");
  AliBox box;

  ali_geometry_measure (ali_wkb_from_bytes (circle), &box);
  g_assert_cmpfloat_with_epsilon (box.y1 - box.y0, 2, 0.01);
}

/* The sanitizers see any read past the end. */
static void
test_cut_off_bytes_are_malformed (void)
{
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autoptr (GBytes) wkb = wkb_from_wkt (samples[i]);

      for (gsize size = 1; size < g_bytes_get_size (wkb); size++)
        {
          g_autofree guint8 *cut = g_memdup2 (g_bytes_get_data (wkb, NULL), size);

          g_assert_true (ali_outline_set_vertices (outline, (AliWkb){ cut, size }) & ALI_WKB_MALFORMED);
        }
    }
}

static void
test_damaged_bytes_give_finite_points (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (gsize i = 0; i < 20000; i++)
    {
      gsize size;
      g_autofree guint8 *bytes = g_bytes_unref_to_data (wkb_from_wkt (samples[i % G_N_ELEMENTS (samples)]), &size);

      for (int n = 0; n < 3; n++)
        bytes[g_rand_int_range (rand, 0, (gint32) size)] =
            g_rand_boolean (rand) ? 0xff : g_rand_int_range (rand, 0, 18);
      ali_outline_set_vertices (outline, (AliWkb){ bytes, size });
      for (guint j = 0; j < outline->points->len; j++)
        g_assert_true (ali_point_is_finite (*ali_outline_point (outline, j)));
    }
}

static void
test_coordinates_come_east_first (void)
{
  g_autoptr (AliCrs) degrees = ali_crs_new ("EPSG:4326", NULL), northing_first = ali_crs_new ("EPSG:3035", NULL);
  g_autoptr (AliTransform) transform = ali_transform_new (degrees, northing_first, NULL);
  AliPoint origin = ali_transform_forward (transform, (AliPoint){ 10, 52 });

  g_assert_cmpfloat_with_epsilon (origin.x, 4321000, 0.01);
  g_assert_cmpfloat_with_epsilon (origin.y, 3210000, 0.01);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/outline/agrees-with-geos", test_hit_tests_agree_with_geos);
  g_test_add_func ("/outline/clipping", test_clipping_keeps_the_inside);
  g_test_add_func ("/wkt/keeps-every-bit", test_text_keeps_every_bit);
  g_test_add_func ("/wkb/moving", test_moving_keeps_the_other_ordinates);
  g_test_add_func ("/wkb/arc", test_an_arc_bulges_past_its_vertices);
  g_test_add_func ("/wkb/cut-off", test_cut_off_bytes_are_malformed);
  g_test_add_func ("/wkb/damaged", test_damaged_bytes_give_finite_points);
  g_test_add_func ("/transform/east-first", test_coordinates_come_east_first);
  return g_test_run ();
}
