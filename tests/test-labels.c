/* Where labels go, and how they are drawn. One unit is one pixel, with y running up. */

#include "support.h"

#include "app/ali-offscreen-canvas.h"
#include "app/ali-printer.h"
#include "label/ali-labeler.h"
#include "script/ali-script-private.h"

static const AliLabels *
place (Bench *bench, AliLabeler *labeler)
{
  const AliCamera *camera = ali_map_get_camera (bench->map);

  return ali_labeler_place (labeler, camera, (AliBox){ 0, 0, camera->width, camera->height }, G_MAXINT64);
}

static const AliLabel *
get_label (const AliLabels *labels, guint index)
{
  g_assert_cmpuint (index, <, labels->labels->len);
  return &g_array_index (labels->labels, AliLabel, index);
}

static const AliMark *
get_mark (const AliLabels *labels, const AliLabel *label, guint index)
{
  return &g_array_index (labels->marks, AliMark, label->first_mark + index);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* @expected has them in order, with commas between. */
static void
assert_texts (Bench *bench, AliLabeler *labeler, const char *expected)
{
  const AliLabels *labels = place (bench, labeler);
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autofree char *joined = NULL;

  for (guint i = 0; i < labels->labels->len; i++)
    g_ptr_array_add (texts, (char *) get_label (labels, i)->text);
  g_ptr_array_sort (texts, compare_texts);
  g_ptr_array_add (texts, NULL);
  joined = g_strjoinv (",", (char **) texts->pdata);
  g_assert_cmpstr (joined, ==, expected);
}

static AliPoint
random_place (Bench *bench, double radius)
{
  return (AliPoint){ g_rand_double_range (bench->rand, -radius, radius),
                     g_rand_double_range (bench->rand, -radius, radius) };
}

/* Points, lines and polygons in three labelled layers, within @radius of the origin. */
static void
open_clutter (Bench *bench, guint count, double radius)
{
  static const char *const options[] = { "\"'Point ' || n\" --priority 'n % 3'",
                                         "\"'Long Way ' || (n % 40)\" --size 10",
                                         "\"'An area with the number ' || n\" --areas all --color #cc0000" };

  for (gsize kind = 0; kind < G_N_ELEMENTS (options); kind++)
    {
      g_auto (GStrv) wkts = g_new0 (char *, count + 1);

      for (guint i = 0; i < (kind == 0 ? count : count / 3); i++)
        {
          AliPoint a = random_place (bench, radius), step = random_place (bench, 150), bend = random_place (bench, 40);

          wkts[i] = kind == 0   ? g_strdup_printf ("POINT(%f %f)", a.x, a.y)
                    : kind == 1 ? g_strdup_printf ("LINESTRING(%f %f,%f %f,%f %f)", a.x - step.x, a.y - step.y,
                                                   a.x + bend.x, a.y + bend.y, a.x + step.x, a.y + step.y)
                                : random_polygon (bench->rand, a, 5 + fabs (step.x) / 3, FALSE);
        }
      bench_open (bench, (const char *const *) wkts);
      bench_run (bench, "labels %s", options[kind]);
    }
}

/* The box around a glyph's ink. */
static AliBox
get_ink (const AliMark *mark)
{
  AliAffine turn = { .to = mark->origin,
                     .x_axis = mark->direction,
                     .y_axis = { -mark->direction.y, mark->direction.x } };
  cairo_text_extents_t ink;

  cairo_scaled_font_glyph_extents (mark->glyph->font, &(cairo_glyph_t){ mark->glyph->index }, 1, &ink);
  return ali_affine_apply_box (
      &turn, (AliBox){ ink.x_bearing, ink.y_bearing, ink.x_bearing + ink.width, ink.y_bearing + ink.height });
}

static void
assert_apart (const AliLabels *labels)
{
  for (guint i = 0; i < labels->labels->len; i++)
    for (guint j = 0; j < i; j++)
      {
        const AliLabel *a = get_label (labels, i), *b = get_label (labels, j);

        for (guint m = 0; m < a->n_marks && ali_box_intersects (ali_box_grow (a->box, 6), b->box); m++)
          for (guint n = 0; n < b->n_marks; n++)
            g_assert_false (ali_box_intersects (get_ink (get_mark (labels, a, m)), get_ink (get_mark (labels, b, n))));
      }
}

/* The labels with their middles in @area of the map, and where they are on it. */
static char *
describe (Bench *bench, AliLabeler *labeler, AliBox area)
{
  const AliLabels *labels = place (bench, labeler);
  GString *text = g_string_new (NULL);

  assert_apart (labels);
  for (guint i = 0; i < labels->labels->len; i++)
    {
      AliPoint middle =
          ali_camera_to_map (ali_map_get_camera (bench->map), ali_box_center (get_label (labels, i)->box));

      if (ali_box_contains (area, ali_box_around (middle, 0)))
        g_string_append_printf (text, "%s %.2f %.2f\n", get_label (labels, i)->text, middle.x, middle.y);
    }
  return g_string_free (text, FALSE);
}

static void
test_labels_keep_apart_and_hold_still (Bench *bench)
{
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);

  open_clutter (bench, 1200, 600);
  bench_run (bench, "size 700 700");
  for (int round = 0; round < 8; round++)
    {
      g_autoptr (AliLabeler) fresh = ali_labeler_new (bench->map);
      g_autofree char *before = NULL, *after = NULL, *anew = NULL;
      AliBox area;

      bench_run (bench, "view -350 -350 350 350");
      ali_map_zoom (bench->map, random_place (bench, 300), g_rand_double_range (bench->rand, 0.6, 1.4));
      area = ali_camera_box_to_map (ali_map_get_camera (bench->map), (AliBox){ 150, 150, 550, 550 });
      before = describe (bench, labeler, area);
      ali_map_pan (bench->map, random_place (bench, 150));
      after = describe (bench, labeler, area);
      anew = describe (bench, fresh, area);
      g_assert_cmpuint (strlen (before), >, 300);
      g_assert_cmpstr (after, ==, before);
      g_assert_cmpstr (anew, ==, before);
    }
  bench_run (bench, "view 3d 50 30");
  g_assert_cmpuint (place (bench, labeler)->labels->len, >, 30);
  assert_apart (place (bench, labeler));
}

static void
test_the_greater_priority_wins_in_any_layer (Bench *bench)
{
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);

  bench_open (bench, (const char *[]){ "POLYGON((95 95,105 95,105 105,95 105,95 95))",
                                       "POLYGON((94 94,106 94,106 106,94 106,94 94))", NULL });
  bench_run (bench, "labels \"'low ' || n\" --areas all");
  assert_texts (bench, labeler, "low 1");
  bench_run (bench, "labels --priority -n");
  assert_texts (bench, labeler, "low 0");
  bench_open (bench, (const char *[]){ "POLYGON((97 97,103 97,103 103,97 103,97 97))", NULL });
  bench_run (bench, "labels \"'high'\" --areas all");
  assert_texts (bench, labeler, "high");
  bench_run (bench, "labels --priority -5");
  assert_texts (bench, labeler, "low 0");
}

static void
test_labels_follow_their_layer (Bench *bench)
{
  static const char *const steps[][2] = {
    { "labels \"'p' || n\"", "p0,p1,p2" },
    { "filter 'n > 0'", "p1,p2" },
    { "filter none", "p0,p1,p2" },
    { "style categories n", "p0,p1,p2" },
    { "legend hide #3", "p0,p1" },
    { "legend show-all", "p0,p1,p2" },
    { "select where 'n = 1'", "p0,p1,p2" },
    { "set n 7", "p0,p2,p7" },
    { "move 900 0", "p0,p2" },
    { "undo", "p0,p2,p7" },
    { "rename-field n number", "p0,p2,p7" },
    { "labels \"CASE WHEN number <> 2 THEN number - maximum (number) END\"", "-7,0" },
    { "delete", "-2" },
    { "crs EPSG:4326", "-2" },
    { "labels --up-to-scale 100", "" },
    { "labels --up-to-scale 0", "-2" },
    { "labels none", "" },
  };
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);

  bench_open (bench, (const char *[]){ "POINT(50 50)", "POINT(100 100)", "POINT(150 150)", NULL });
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      bench_run (bench, "%s", steps[i][0]);
      assert_texts (bench, labeler, steps[i][1]);
    }
}

static void
test_a_label_is_clear_of_its_marker (Bench *bench)
{
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);

  bench_open (bench, (const char *[]){ "POINT(100 100)", NULL });
  bench_run (bench, "labels \"'Town'\"");
  for (int size = 6; size < 100; size *= 3)
    {
      bench_run (bench, "symbol --size %d", size);
      g_assert_cmpfloat_with_epsilon (
          ali_box_distance (get_label (place (bench, labeler), 0)->box, (AliPoint){ 100, 100 }), size * 0.55 + 1,
          size * 0.05 + 1);
    }
}

static void
test_a_label_is_inside_its_polygon (Bench *bench)
{
  /* The centroids of all three lie outside them. */
  static const char *const shapes[] = {
    "POLYGON((10 10,190 10,190 60,30 60,30 140,190 140,190 190,10 190,10 10))",
    "POLYGON((5 5,195 5,195 195,5 195,5 5),(30 60,170 60,170 140,30 140,30 60))",
    "MULTIPOLYGON(((5 5,45 5,45 95,5 95,5 5)),((100 100,195 100,195 160,100 160,100 100)))",
  };
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      const AliLabels *labels;

      ali_feature_layer_get_outline (bench_open (bench, (const char *[]){ shapes[i], NULL }), 0, outline);
      bench_run (bench, "labels \"'Upper Middle Shire'\" --areas inside --halo 0");
      labels = place (bench, labeler);
      g_assert_cmpuint (labels->labels->len, ==, 1);
      g_assert_cmpfloat (get_label (labels, 0)->box.y1 - get_label (labels, 0)->box.y0, >, 24);
      for (int j = 0; j < 25; j++)
        g_assert_true (ali_outline_contains (
            outline, ali_camera_to_map (ali_map_get_camera (bench->map),
                                        ali_box_at (get_label (labels, 0)->box, j % 5 / 4.0, floor (j / 5.0) / 4))));
      bench_run (bench, "labels --size 60");
      assert_texts (bench, labeler, "");
    }
}

static void
test_a_street_in_pieces_gets_one_upright_curve (Bench *bench)
{
  constexpr int N_PIECES = 16;
  constexpr double RADIUS = 120;
  g_autoptr (AliLabeler) labeler = ali_labeler_new (bench->map);
  g_auto (GStrv) wkts = g_new0 (char *, N_PIECES + 1);
  const AliLabels *labels;
  const AliLabel *label;

  /* An arch, with every other piece reversed. */
  for (int i = 0; i < N_PIECES; i++)
    {
      double from = 0.8 + 0.1 * (i + i % 2), to = 0.8 + 0.1 * (i + 1 - i % 2);

      wkts[i] = g_strdup_printf ("LINESTRING(%f %f,%f %f)", 100 + RADIUS * cos (from), RADIUS * sin (from),
                                 100 + RADIUS * cos (to), RADIUS * sin (to));
    }
  bench_open (bench, (const char *const *) wkts);
  bench_run (bench, "labels \"'Crescent Road'\"");
  assert_texts (bench, labeler, "Crescent Road");
  labels = place (bench, labeler);
  label = get_label (labels, 0);
  for (guint i = 1; i < label->n_marks; i++)
    {
      const AliMark *mark = get_mark (labels, label, i);

      g_assert_cmpfloat (mark->origin.x, >, mark[-1].origin.x);
      g_assert_cmpfloat (mark->direction.y, >, mark[-1].direction.y);
      g_assert_cmpfloat_with_epsilon (ali_point_distance (mark->origin, (AliPoint){ 100, 200 }), RADIUS - 4, 1.5);
    }
  bench_open (bench, (const char *[]){ "LINESTRING(-9000 500,9000 500)", NULL });
  bench_run (bench, "labels \"'High Street'\"");
  bench_run (bench, "size 3000 100");
  bench_run (bench, "view 0 450 3000 550");
  g_assert_cmpfloat_with_epsilon (place (bench, labeler)->labels->len, 7, 4);
}

static void
test_text_is_shaped_and_wrapped_in_any_script (void)
{
  AliTypesetter *typesetter = ali_typesetter_new ("Sans", 12);
  const AliTextLine *hebrew = ali_typesetter_set (typesetter, "שלום", 1)->lines[0];
  const AliTextLine *arabic = ali_typesetter_set (typesetter, "ببب", 1)->lines[0];
  const AliTextBlock *chinese = ali_typesetter_set (typesetter, "中华人民共和国家", 2);

  /* The last letter is leftmost, and an Arabic one has another form at each end of a word. */
  g_assert_cmpuint (hebrew->glyphs[0].start, ==, strlen ("שלו"));
  g_assert_cmpuint (hebrew->glyphs[0].length, ==, strlen ("ם"));
  g_assert_cmpuint (arabic->glyphs[0].index, !=, arabic->glyphs[arabic->n_glyphs - 1].index);
  g_assert_cmpstr (chinese->lines[1]->text, ==, "共和国家");
  g_assert_cmpstr (ali_typesetter_set (typesetter, "United States of America", 2)->lines[1]->text, ==, "of America");
  g_assert_cmpuint (ali_typesetter_set (typesetter, "one\ntwo", 1)->n_lines, ==, 2);
  g_assert_cmpuint (ali_typesetter_set (typesetter, "one\ntwo", 0)->n_lines, ==, 1);
  ali_typesetter_free (typesetter);
}

static cairo_surface_t *
print (Bench *bench, AliPage page, int tile_size)
{
  g_autoptr (AliPrinter) printer = ali_printer_new (bench->map, bench->canvas);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  cairo_surface_t *image = NULL;

  ali_printer_print_async (printer, &(AliPrintRequest){ &page, .tile_size = tile_size }, NULL, ali_script_keep_result,
                           &result);
  ali_printer_print_finish (printer, ali_script_wait (&result), &image, &error);
  g_assert_no_error (error);
  return image;
}

/* Green is in the same byte of Cairo's pixels and of the renderer's. */
static guint
count_differences (const guint8 *a, const guint8 *b, int side, int tolerance)
{
  guint count = 0;

  for (int i = 0; i < side * side; i++)
    count += abs (a[4 * i + 1] - b[4 * i + 1]) > tolerance;
  return count;
}

static guint
count_pixels (const guint8 *picture, AliColor color)
{
  guint count = 0;

  for (int i = 0; i < BENCH_SIZE * BENCH_SIZE; i++)
    count += bench_color_at (picture, i % BENCH_SIZE, i / BENCH_SIZE) == color;
  return count;
}

static void
test_the_gpu_draws_labels_as_cairo_does (Bench *bench)
{
  bench_open (bench, (const char *[]){ "LINESTRING(20 20,100 50,180 110)", "POINT(20 150)", NULL });
  for (int size = 12; size < 30; size *= 2)
    {
      g_autofree guint8 *picture = NULL;
      cairo_surface_t *image;

      bench_run (bench, "labels \"'Bag ' || n\" --size %d --color #ff0000 --halo 3 --halo-color #00ff00", size);
      picture = bench_draw (bench->canvas);
      image = print (bench, (AliPage){ .dpi = ALI_SCREEN_DPI }, 0);
      g_assert_cmpuint (count_pixels (picture, 0x00ff00), >, 15 * size);
      g_assert_true (size < 24 || count_pixels (picture, 0xff0000) > 100);
      g_assert_cmpuint (count_differences (picture, cairo_image_surface_get_data (image), BENCH_SIZE, 80), ==, 0);
      cairo_surface_destroy (image);
    }
}

static void
test_an_edit_redraws_the_labels_that_it_moves (Bench *bench)
{
  open_clutter (bench, 45, 200);
  for (int i = 0; i < 3; i++)
    {
      g_autoptr (AliCanvas) fresh = ali_offscreen_canvas_new (bench->map);
      g_autofree guint8 *before = bench_draw (bench->canvas), *patched = NULL, *whole = NULL;
      AliPoint place = random_place (bench, 60);

      bench_run (bench, "add 'POLYGON((%f %f,%f %f,100 100,%f %f))'", 100 + place.x, 100 + place.y, 100 - place.y,
                 100 + place.x, 100 + place.x, 100 + place.y);
      bench_run (bench, "set n %d", 1000 + i);
      bench_run (bench, "labels --priority n");
      patched = bench_draw (bench->canvas);
      whole = bench_draw (fresh);
      g_assert_cmpuint (count_differences (before, patched, BENCH_SIZE, 0), >, 0);
      g_assert_cmpuint (count_differences (patched, whole, BENCH_SIZE, 1), ==, 0);
    }
}

static void
test_tiles_leave_no_seams_and_no_selection (Bench *bench)
{
  constexpr int SIDE = 450;
  AliPage page = { SIDE, SIDE, 144, "Title", NULL, TRUE, TRUE };
  cairo_surface_t *whole, *tiled;

  bench_open (bench, (const char *[]){ "LINESTRING(-90 3,60 170,400 20)", "POLYGON((9 9,180 31,120 187,9 9))", NULL });
  bench_run (bench, "symbol --width 3 --dash dashes --fill hatch");
  open_clutter (bench, 60, 200);
  whole = print (bench, page, 0);
  bench_run (bench, "select all");
  tiled = print (bench, page, 130);
  /* An edge that all but hits the centre of a pixel may be rounded either way. */
  g_assert_cmpuint (
      count_differences (cairo_image_surface_get_data (whole), cairo_image_surface_get_data (tiled), SIDE, 20), <, 20);
  g_assert_cmpuint (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (ali_map_get_active (bench->map)))->count, ==,
                    20);
  cairo_surface_destroy (whole);
  cairo_surface_destroy (tiled);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/labels/scripts", test_text_is_shaped_and_wrapped_in_any_script);
  bench_add ("/labels/apart-and-still", test_labels_keep_apart_and_hold_still);
  bench_add ("/labels/priority", test_the_greater_priority_wins_in_any_layer);
  bench_add ("/labels/changes", test_labels_follow_their_layer);
  bench_add ("/labels/point", test_a_label_is_clear_of_its_marker);
  bench_add ("/labels/polygon", test_a_label_is_inside_its_polygon);
  bench_add ("/labels/line", test_a_street_in_pieces_gets_one_upright_curve);
  bench_add ("/labels/pixels", test_the_gpu_draws_labels_as_cairo_does);
  bench_add ("/labels/partial-redraw", test_an_edit_redraws_the_labels_that_it_moves);
  bench_add ("/labels/tiles", test_tiles_leave_no_seams_and_no_selection);
  return g_test_run ();
}
