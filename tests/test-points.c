/* The tools on a cloud, and its jobs. */

#include <glib/gstdio.h>

#include "gestures.h"
#include "map/ali-job.h"

static AliFeatureLayer *
open_points (Bench *bench)
{
  g_autofree char *path = NULL;

  g_close (g_file_open_tmp ("XXXXXX.pts", &path, NULL), NULL);
  g_file_set_contents (path, "20.123456789 100.1 5\n50.123456789 140.1 125\n150 104 7\n150 130 9\n", -1, NULL);
  bench_run (bench, "open %s", path);
  bench_run (bench, "select none");
  bench_run (bench, "view 0 0 200 200");
  g_unlink (path);
  return ALI_FEATURE_LAYER (ali_map_get_active (bench->map));
}

static const AliSection *
wait_for_section (Bench *bench)
{
  bench_run (bench, "profile");
  return ali_profile_get_section (ali_editor_get_profile (bench->editor));
}

static void
test_measuring_gives_heights (Bench *bench)
{
  open_points (bench);
  bench_run (bench, "tool measure");
  click (bench, 22, 98, 0);
  g_assert_cmpstr (hover (bench, 48, 142, 0)->label->str, ==,
                   "Length 50.00\nHeight difference +120.00\nSlope distance 130.00");
  g_assert_null (strstr (hover (bench, 90, 20, 0)->label->str, "Height"));
}

static void
test_a_vertex_takes_the_place_of_a_point (Bench *bench)
{
  open_points (bench);
  bench_run (bench, "new wires linestringz");
  bench_run (bench, "tool draw");
  click (bench, 22, 98, 0);
  click (bench, 48, 142, 0);
  press_key (bench, ALI_KEY_FINISH);
  g_assert_true (has_shape (ALI_FEATURE_LAYER (ali_map_get_active (bench->map)), 0,
                            "LINESTRING Z (20.123456789 100.1 5,50.123456789 140.1 125)"));
}

static void
test_a_profile_is_drawn_widened_stepped_and_clicked (Bench *bench)
{
  AliProfile *profile = ali_editor_get_profile (bench->editor);
  AliFeatureLayer *layer = open_points (bench);

  bench_run (bench, "tool profile");
  drag (bench, 2, 100, 198, 100, 0);
  g_assert_cmpfloat (ali_profile_get_corridor (profile)->width, ==, 20);
  g_assert_cmpuint (wait_for_section (bench)->n_points, ==, 2);
  drag (bench, 100, 110, 100, 135, 0);
  g_assert_cmpfloat (ali_profile_get_corridor (profile)->width, ==, 70);
  g_assert_cmpuint (wait_for_section (bench)->n_points, ==, 3);
  ali_profile_click (profile, (AliPoint){ 147, 8.8 }, (AliPoint){ 4, 4 }, ALI_SELECT_REPLACE);
  g_assert_cmphex (selected (layer), ==, 0x8);
  press_key (bench, ALI_KEY_PREVIOUS);
  g_assert_cmpfloat (wait_for_section (bench)->extent.y0, ==, 125);
  bench_run (bench, "tool select");
  g_assert_cmpuint (hover (bench, 5, 5, 0)->corridor->paths->len, >, 0);
}

typedef struct
{
  gint may_end;
  gboolean has_finished;
} Chore;

static gboolean
dawdle (AliFeatureLayer *layer, gpointer chore, AliProgress *progress, GError **error)
{
  while (!g_atomic_int_get (&((Chore *) chore)->may_end))
    {
      if (!ali_progress_update (progress, 0, 1, error))
        return FALSE;
      g_usleep (1000);
    }
  return TRUE;
}

static void
finish_chore (AliFeatureLayer *layer, gpointer chore)
{
  ((Chore *) chore)->has_finished = TRUE;
}

static void
keep_chore (gpointer chore)
{
}

static void
test_a_slow_job_holds_edits_off_and_can_be_stopped (Bench *bench)
{
  static const AliJobClass slow = { dawdle, finish_chore, keep_chore };
  AliFeatureLayer *layer = open_points (bench);

  bench_run (bench, "select all");
  for (gboolean is_stopped = FALSE; is_stopped <= TRUE; is_stopped++)
    {
      Chore chore = { 0 };

      g_assert_true (ali_job_run (layer, &slow, &chore, NULL));
      g_assert_true (ali_layer_is_working (ALI_LAYER (layer)));
      g_assert_false (ali_editor_delete_selection (bench->editor, NULL));
      if (is_stopped)
        ali_feature_layer_cancel_work (layer);
      else
        g_atomic_int_set (&chore.may_end, TRUE);
      while (ali_layer_is_working (ALI_LAYER (layer)))
        g_main_context_iteration (NULL, TRUE);
      g_assert_cmpint (chore.has_finished, ==, !is_stopped);
    }
  g_assert_true (ali_editor_delete_selection (bench->editor, NULL));
  bench_run (bench, "undo");
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/measure", test_measuring_gives_heights);
  bench_add ("/draw", test_a_vertex_takes_the_place_of_a_point);
  bench_add ("/profile", test_a_profile_is_drawn_widened_stepped_and_clicked);
  bench_add ("/job", test_a_slow_job_holds_edits_off_and_can_be_stopped);
  return g_test_run ();
}
