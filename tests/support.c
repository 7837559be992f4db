#include "support.h"

#include <cpl_conv.h>
#include <glib/gstdio.h>
#include <locale.h>

#include "app/ali-offscreen-canvas.h"
#include "geo/ali-ogr-geometry.h"

GRand *
seeded_rand_new (void)
{
  const char *seed = g_getenv ("ALIDADE_SEED");

  return g_rand_new_with_seed (seed != NULL ? (guint32) g_ascii_strtoull (seed, NULL, 10) : 1);
}

void
bench_init (int *argc, char ***argv)
{
  setlocale (LC_ALL, "");
  g_test_init (argc, argv, NULL);
}

static void
run_on_bench (gconstpointer test)
{
  g_autoptr (AliEditor) editor = ali_editor_new ();
  g_autoptr (AliCanvas) canvas = ali_offscreen_canvas_new (ali_editor_get_map (editor));
  g_autoptr (AliToolbox) toolbox = ali_toolbox_new (editor, canvas);
  g_autoptr (AliScript) script = ali_script_new (editor, canvas, toolbox);
  g_autoptr (GRand) rand = seeded_rand_new ();
  Bench bench = { editor, ali_editor_get_map (editor), canvas, toolbox, script, rand };

  ali_map_resize (bench.map, BENCH_SIZE, BENCH_SIZE, 1);
  ((void (*) (Bench *)) test) (&bench);
  ali_keeper_discard (ali_editor_get_keeper (editor));
}

void
bench_add (const char *path, void (*test) (Bench *bench))
{
  g_test_add_data_func (path, test, run_on_bench);
}

void
bench_run (Bench *bench, const char *format, ...)
{
  g_autofree char *line = NULL, *reply = NULL;
  va_list arguments;
  gboolean ok;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  reply = ali_script_run_line (bench->script, line, &ok);
  if (!ok)
    g_error ("%s: %s", line, reply);
}

static OGRGeometryH
parse (const char *wkt)
{
  OGRGeometryH geometry = NULL;

  g_assert_cmpint (OGR_G_CreateFromWkt ((char **) &wkt, NULL, &geometry), ==, OGRERR_NONE);
  return geometry;
}

GBytes *
wkb_from_wkt (const char *wkt)
{
  g_auto (OGRGeometryH) geometry = parse (wkt);

  return ali_ogr_geometry_to_bytes (geometry);
}

AliFeatureLayer *
bench_open (Bench *bench, const char *const *wkts)
{
  g_autofree char *path = NULL;
  g_autoptr (GString) json = g_string_new ("{\"type\": \"FeatureCollection\", \"features\": [");

  for (guint n = 0; wkts[n] != NULL; n++)
    {
      g_auto (OGRGeometryH) geometry = parse (wkts[n]);
      char *shape = OGR_G_ExportToJson (geometry);

      g_string_append_printf (json, "%s{\"type\": \"Feature\", \"properties\": {\"n\": %u}, \"geometry\": %s}",
                              n > 0 ? "," : "", n, shape);
      CPLFree (shape);
    }
  g_close (g_file_open_tmp ("alidade-XXXXXX.json", &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, g_string_append (json, "]}")->str, -1, NULL));
  bench_run (bench, "open '%s' --crs EPSG:3857", path);
  g_remove (path);
  bench_run (bench, "view 0 0 %d %d", BENCH_SIZE, BENCH_SIZE);
  return ALI_FEATURE_LAYER (ali_map_get_active (bench->map));
}

static void
append_ring (GString *wkt, GRand *rand, AliPoint center, double least, double greatest, gboolean tangled)
{
  int n = g_rand_int_range (rand, 6, 24);
  g_autofree char *first = NULL;

  for (int i = 0; i < n; i++)
    {
      double angle = 2 * G_PI * (tangled ? g_rand_double (rand) : (double) i / n),
             radius = g_rand_double_range (rand, least, greatest);
      g_autofree char *vertex =
          g_strdup_printf ("%.6f %.6f", center.x + radius * cos (angle), center.y + radius * sin (angle));

      g_string_append_printf (wkt, "%s,", vertex);
      if (i == 0)
        first = g_steal_pointer (&vertex);
    }
  g_string_append (wkt, first);
}

char *
random_polygon (GRand *rand, AliPoint center, double radius, gboolean tangled)
{
  GString *wkt = g_string_new ("POLYGON((");

  append_ring (wkt, rand, center, radius / 2, radius, tangled);
  append_ring (g_string_append (wkt, "),("), rand, center, radius / 8, radius / 3, tangled);
  return g_string_free (g_string_append (wkt, "))"), FALSE);
}

guint8 *
bench_draw (AliCanvas *canvas)
{
  g_autoptr (GError) error = NULL;
  AliRenderer *renderer = ali_canvas_acquire (canvas, &error);
  AliFrameState state;

  g_assert_no_error (error);
  ali_renderer_draw (renderer, G_MAXINT64, &state, &error);
  g_assert_no_error (error);
  g_assert_cmpint (state, ==, ALI_FRAME_COMPLETE);
  return ali_renderer_read_picture (renderer);
}

AliColor
bench_color_at (const guint8 *picture, int x, int y)
{
  const guint8 *pixel = picture + 4 * (y * BENCH_SIZE + x);

  return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}
