/* Pictures, picks and tools in a tilted view. What each pixel should show is found by following its ray. */

#include "gestures.h"

#include "app/ali-pick.h"

constexpr AliColor WHITE = 0xffffff;

/* A rectangle in space, from a corner along two sides. */
typedef struct
{
  AliXyz corner, along, across;
} Panel;

/* The row that the ray through @pixel meets first, or -1. */
typedef int (*RayFunc) (const AliCamera *camera, AliPoint pixel, gconstpointer data);

static gboolean
is_far_from_edges (const AliCamera *camera, AliPoint pixel, RayFunc follow, gconstpointer data)
{
  int row = follow (camera, pixel, data);

  for (int i = 0; i < 12; i++)
    if (follow (camera, (AliPoint){ pixel.x + 1.6 * cos (i * G_PI / 6), pixel.y + 1.6 * sin (i * G_PI / 6) }, data) !=
        row)
      return FALSE;
  return TRUE;
}

/* Slopes are darker than their style says. */
static gboolean
is_shade_of (AliColor found, AliColor color)
{
  double light = ali_color_channel (found, 1) / ali_color_channel (color, 1);

  return light > 0.66 && light <= 1 &&
         fabs (ali_color_channel (found, 0) - light * ali_color_channel (color, 0)) < 0.02 &&
         fabs (ali_color_channel (found, 2) - light * ali_color_channel (color, 2)) < 0.02;
}

/* Returns how many pixels showed a feature. A sliver between two rays has an outline too, so a few may be darker. */
static guint
compare_with_rays (Bench *bench, RayFunc follow, gconstpointer data)
{
  const AliCamera *camera = ali_map_get_camera (bench->map);
  g_autofree guint8 *picture = bench_draw (bench->canvas);
  guint n_shown = 0, n_wrong = 0;

  for (int i = 0; i < BENCH_SIZE * BENCH_SIZE; i += 23)
    {
      int x = i % BENCH_SIZE, y = i / BENCH_SIZE, row = follow (camera, (AliPoint){ x + 0.5, y + 0.5 }, data);

      if (!is_far_from_edges (camera, (AliPoint){ x + 0.5, y + 0.5 }, follow, data))
        continue;
      if (row < 0 ? bench_color_at (picture, x, y) != WHITE
                  : !is_shade_of (bench_color_at (picture, x, y), ali_color_for_category (row)))
        n_wrong++;
      else if (row >= 0 && n_shown++ % 150 == 0)
        {
          g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, (AliPoint){ x, y }, NULL);

          g_assert_cmpuint (g_array_index (hits, AliHit, 0).row, ==, row);
        }
    }
  g_assert_cmpuint (n_wrong, <=, 20);
  return n_shown;
}

static void
look_at_random (Bench *bench, int turn, double height)
{
  bench_run (bench, "view 3d %f %f %f %f %f %f", g_rand_double_range (bench->rand, 20, ALI_CAMERA_MAX_TILT),
             g_rand_double_range (bench->rand, 0, 360), g_rand_double_range (bench->rand, 60, 140),
             g_rand_double_range (bench->rand, 60, 140), height,
             turn % 3 == 0   ? 1
             : turn % 3 == 1 ? 0.15
                             : 0.002);
}

static int
follow_to_ground (const AliCamera *camera, AliPoint pixel, gconstpointer data)
{
  const GPtrArray *outlines = data;
  double distance = ali_camera_reach_height (camera, pixel, 0);

  for (guint row = outlines->len; isfinite (distance) && row-- > 0;)
    if (ali_outline_contains (outlines->pdata[row], ali_xyz_get_point (ali_camera_unproject (camera, pixel, distance))))
      return (int) row;
  return -1;
}

/* From near by, most of them reach behind the eye, and the first to the horizon. */
static void
test_polygons_lie_on_the_ground (Bench *bench)
{
  g_autoptr (GPtrArray) outlines = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_outline_free);
  g_auto (GStrv) wkts = g_new0 (char *, 7);
  AliFeatureLayer *layer;
  guint n_shown = 0;

  wkts[0] = g_strdup ("POLYGON((-900000 -900000,900000 -900000,900000 900000,-900000 900000,-900000 -900000))");
  for (guint i = 1; i < 6; i++)
    wkts[i] = random_polygon (bench->rand, (AliPoint){ g_rand_double_range (bench->rand, 0, 200), 100 }, 110, FALSE);
  layer = bench_open (bench, (const char *const *) wkts);
  bench_run (bench, "style categories n");
  for (guint32 row = 0; row < 6; row++)
    {
      g_ptr_array_add (outlines, ali_outline_new ());
      ali_feature_layer_get_outline (layer, row, outlines->pdata[row]);
    }
  for (int turn = 0; turn < 12; turn++)
    {
      look_at_random (bench, turn, 0);
      n_shown += compare_with_rays (bench, follow_to_ground, outlines);
    }
  g_assert_cmpuint (n_shown, >, 8000);
}

static AliXyz
minus (AliXyz a, AliXyz b)
{
  return (AliXyz){ a.x - b.x, a.y - b.y, a.z - b.z };
}

static int
follow_to_panel (const AliCamera *camera, AliPoint pixel, gconstpointer data)
{
  const GArray *panels = data;
  AliXyz eye = ali_camera_unproject (camera, pixel, 0), ahead = ali_camera_unproject (camera, pixel, 1);
  double nearest = INFINITY;
  int row = -1;

  for (guint i = 0; i < panels->len; i++)
    {
      Panel panel = g_array_index (panels, Panel, i);
      AliXyz normal = ali_xyz_cross (panel.along, panel.across);
      double distance = ali_xyz_dot (minus (panel.corner, eye), normal) / ali_xyz_dot (minus (ahead, eye), normal);
      AliXyz offset = minus (ali_xyz_between (eye, ahead, distance), panel.corner);
      double u = ali_xyz_dot (offset, panel.along) / ali_xyz_dot (panel.along, panel.along);
      double v = ali_xyz_dot (offset, panel.across) / ali_xyz_dot (panel.across, panel.across);

      if (distance > ALI_CAMERA_NEAR && distance < nearest && u >= 0 && u <= 1 && v >= 0 && v <= 1)
        {
          nearest = distance;
          row = (int) i;
        }
    }
  return row;
}

static char *
describe_panel (Panel p)
{
  GString *wkt = g_string_new ("POLYGON Z((");

  for (int i = 0; i < 5; i++)
    {
      double u = i == 1 || i == 2, v = i == 2 || i == 3;

      g_string_append_printf (wkt, "%s%f %f %f", i > 0 ? "," : "", p.corner.x + u * p.along.x + v * p.across.x,
                              p.corner.y + u * p.along.y + v * p.across.y, p.corner.z + u * p.along.z + v * p.across.z);
    }
  return g_string_free (g_string_append (wkt, "))"), FALSE);
}

/* Walls, floors and slopes that go through each other, and past the eye on every side. */
static void
test_nearer_polygons_hide_farther_ones (Bench *bench)
{
  static const Panel panels[] = {
    { { -200, 55, 0 }, { 600, 0, 0 }, { 0, 0, 40 } }, { { 145, -200, 0 }, { 0, 600, 0 }, { 0, 0, 70 } },
    { { 0, 0, 5 }, { 200, 0, 0 }, { 0, 200, 0 } },    { { 40, 20, -20 }, { 160, 0, 60 }, { 0, 120, 0 } },
    { { 20, 90, 45 }, { 100, 0, 0 }, { 0, 100, 0 } }, { { 0, 0, 0 }, { 200, 200, 0 }, { 0, 0, 25 } }
  };
  g_autoptr (GArray) all =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (Panel)), panels, G_N_ELEMENTS (panels));
  g_auto (GStrv) wkts = g_new0 (char *, all->len + 1);
  guint n_shown = 0;

  for (guint i = 0; i < all->len; i++)
    wkts[i] = describe_panel (panels[i]);
  bench_open (bench, (const char *const *) wkts);
  bench_run (bench, "style categories n");
  for (int turn = 0; turn < 18; turn++)
    {
      look_at_random (bench, turn, g_rand_double_range (bench->rand, 0, 40));
      n_shown += compare_with_rays (bench, follow_to_panel, all);
    }
  g_assert_cmpuint (n_shown, >, 8000);
}

static AliPointer
point_in_space (Bench *bench, AliXyz place, AliModifiers modifiers)
{
  return (AliPointer){ ali_camera_project (ali_map_get_camera (bench->map), place), modifiers };
}

static AliHit
pick_at (Bench *bench, AliXyz place)
{
  g_autoptr (GArray) hits = ali_pick (bench->map, bench->canvas, point_in_space (bench, place, 0).pixel, NULL);

  return hits->len > 0 ? g_array_index (hits, AliHit, 0) : (AliHit){ 0 };
}

static void
test_layers_hide_each_other (Bench *bench)
{
  AliLayer *high = ALI_LAYER (bench_open (
      bench, (const char *[]){ "POLYGON Z((60 100 0,140 100 0,140 100 50,60 100 50,60 100 0))", "POINT Z(30 60 40)",
                               "LINESTRING Z(170 60 0,170 60 60)", "POINT Z(100 130 5)", NULL }));
  AliLayer *flat = ALI_LAYER (
      bench_open (bench, (const char *[]){ "POLYGON((0 0,200 0,200 200,0 200,0 0))", "POINT(100 40)", NULL }));
  AliRenderer *renderer = ali_canvas_acquire (bench->canvas, NULL);
  AliHit hovered;
  AliXyz place;

  bench_run (bench, "view 3d 65 0 100 100 0 1.2");
  for (int drawn = 0; drawn < 2; drawn++)
    {
      g_assert_true (pick_at (bench, (AliXyz){ 80, 100, 30 }).layer == high);
      g_assert_cmpuint (pick_at (bench, (AliXyz){ 30, 60, 40 }).row, ==, 1);
      g_assert_cmpuint (pick_at (bench, (AliXyz){ 170, 60, 45 }).row, ==, 2);
      g_assert_cmpuint (pick_at (bench, (AliXyz){ 100, 130, 5 }).row, ==, 0);
      g_assert_true (pick_at (bench, (AliXyz){ 100, 40, 0 }).layer == flat);
      g_assert_cmpuint (pick_at (bench, (AliXyz){ 100, 40, 0 }).row, ==, 1);
      g_free (bench_draw (bench->canvas));
    }
  ali_renderer_begin_hover (renderer, point_in_space (bench, (AliXyz){ 80, 100, 30 }, 0).pixel);
  ali_renderer_finish (renderer);
  g_assert_true (ali_renderer_poll_hover (renderer, &hovered) && hovered.layer == high);

  for (int coarseness = 0; coarseness <= 2; coarseness += 2)
    {
      ali_renderer_set_coarseness (renderer, coarseness);
      g_assert_true (ali_renderer_draw (renderer, G_MAXINT64, &(AliFrameState){ 0 }, NULL));
      g_assert_true (
          ali_pick_place (bench->map, bench->canvas, point_in_space (bench, (AliXyz){ 80, 100, 30 }, 0).pixel, &place));
      g_assert_cmpfloat (hypot (hypot (place.x - 80, place.y - 100), place.z - 30), <, 1.5);
    }
}

static void
test_a_line_is_smooth (Bench *bench)
{
  g_autofree guint8 *picture = NULL;

  bench_open (bench, (const char *[]){ "LINESTRING(70 -5000,130 5000)", NULL });
  bench_run (bench, "style single #ff0000");
  bench_run (bench, "view 3d 60 20 100 0 0 1");
  picture = bench_draw (bench->canvas);
  for (int y = 0; y < BENCH_SIZE; y++)
    {
      double ink = 0, middle = 0;
      AliPoint on_map;

      for (int x = 0; x < BENCH_SIZE; x++)
        {
          double share = 1 - (bench_color_at (picture, x, y) & 0xff) / 255.0;

          ink += share;
          middle += share * (x + 0.5);
        }
      on_map = ali_camera_to_map (ali_map_get_camera (bench->map), (AliPoint){ middle / ink, y + 0.5 });
      g_assert_cmpfloat_with_epsilon (ink, 1.85, 0.2);
      g_assert_cmpfloat_with_epsilon (on_map.x, 100 + on_map.y * 0.006, 0.3);
    }
}

static void
test_boxes_and_lassos_heed_heights (Bench *bench)
{
  AliFeatureLayer *layer =
      bench_open (bench, (const char *[]){ "POINT Z(100 100 0)", "POINT Z(100 100 60)",
                                           "LINESTRING Z(0 100 60,200 100 60)", "POINT Z(100 -900 60)", NULL });
  AliPointer corner;

  bench_run (bench, "view 3d 70 0 100 100 0 2");
  gesture (bench, point_in_space (bench, (AliXyz){ 80, 100, 80 }, ALI_MODIFIER_SHIFT),
           point_in_space (bench, (AliXyz){ 120, 100, 40 }, ALI_MODIFIER_SHIFT), 1);
  g_assert_cmphex (selected (layer), ==, 0b0110);

  bench_run (bench, "tool lasso");
  corner = point_in_space (bench, (AliXyz){ 70, 100, -20 }, 0);
  ali_toolbox_press (bench->toolbox, &corner, 1);
  corner = point_in_space (bench, (AliXyz){ 130, 100, -20 }, 0);
  g_assert_true (ali_toolbox_move (bench->toolbox, &corner, NULL));
  corner = point_in_space (bench, (AliXyz){ 100, 100, 30 }, 0);
  g_assert_true (ali_toolbox_release (bench->toolbox, &corner, NULL));
  g_assert_cmphex (selected (layer), ==, 0b0001);

  bench_run (bench, "filter 'n <> 1'");
  bench_run (bench, "select pixels 0 0 199 199");
  g_assert_cmphex (selected (layer), ==, 0b0101);
}

static void
test_measuring_between_heights (Bench *bench)
{
  AliPointer low, high;

  bench_open (bench, (const char *[]){ "POINT Z(80 100 10)", "POINT Z(110 100 50)", NULL });
  bench_run (bench, "tool measure");
  bench_run (bench, "view 3d 70 30 100 100 20 1");
  low = point_in_space (bench, (AliXyz){ 81, 100, 11 }, 0);
  high = point_in_space (bench, (AliXyz){ 111, 100, 51 }, 0);
  gesture (bench, low, low, 1);
  gesture (bench, high, high, 1);
  press_key (bench, ALI_KEY_FINISH);
  g_assert_cmpstr (ali_toolbox_sketch (bench->toolbox)->label->str, ==,
                   "Length 30.00\u00a0m\nHeight difference +40.00\u00a0m\nSlope distance 50.00\u00a0m");
}

static void
test_no_tool_edits_a_tilted_view (Bench *bench)
{
  static const char *const tools[] = { "vertex", "move",  "rotate",  "scale", "draw", "rectangle",
                                       "circle", "split", "reshape", "hole",  "part" };
  const AliCamera *camera = ali_map_get_camera (bench->map);
  AliFeatureLayer *layer = bench_open (bench, (const char *[]){ "POLYGON((50 50,150 50,150 150,50 50))", NULL });

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      bench_run (bench, "view 3d 60 45 100 100 0 1");
      g_assert_cmpstr (ali_toolbox_get_tool (bench->toolbox)->klass->name, ==, "select");
      gesture (bench, point_at (bench, 130, 70, 0), point_at (bench, 130, 70, 0), 2);
      click (bench, 130, 70, 0);
      gesture (bench, point_at (bench, 130, 70, 0), point_at (bench, 130, 70, 0), 2);
      g_assert_true (ali_camera_is_tilted (camera));
      bench_run (bench, "tool %s", tools[i]);
      g_assert_false (ali_camera_is_tilted (camera));
    }
  g_assert_false (has_edited (bench));
  bench_run (bench, "view 3d 85 180 100 100 0 0.01");
  bench_run (bench, "move-vertex 149 149 140 160");
  g_assert_true (has_shape (layer, 0, "POLYGON((50 50,150 50,140 160,50 50))"));
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/perspective/ground", test_polygons_lie_on_the_ground);
  bench_add ("/perspective/panels", test_nearer_polygons_hide_farther_ones);
  bench_add ("/perspective/layers", test_layers_hide_each_other);
  bench_add ("/perspective/line", test_a_line_is_smooth);
  bench_add ("/perspective/loops", test_boxes_and_lassos_heed_heights);
  bench_add ("/perspective/measure", test_measuring_between_heights);
  bench_add ("/perspective/tools", test_no_tool_edits_a_tilted_view);
  return g_test_run ();
}
