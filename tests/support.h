#pragma once

#include "script/ali-script.h"

/* An editor without a window, whose map is BENCH_SIZE pixels each way. */
typedef struct
{
  AliEditor *editor;
  AliMap *map;
  AliCanvas *canvas;
  AliToolbox *toolbox;
  AliScript *script;
  GRand *rand;
} Bench;

constexpr int BENCH_SIZE = 200;

void bench_init (int *argc, char ***argv);
void bench_add (const char *path, void (*test) (Bench *bench));

/* Runs a script command, which has to succeed. */
void bench_run (Bench *bench, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Opens a layer of these geometries, with a field "n" that numbers them from 0. One unit is then one pixel. */
AliFeatureLayer *bench_open (Bench *bench, const char *const *wkts);

/* The whole picture, as ali_renderer_read_picture() has it. */
guint8 *bench_draw (AliCanvas *canvas);
AliColor bench_color_at (const guint8 *picture, int x, int y);

/* The same seed every run, unless ALIDADE_SEED has another. */
GRand *seeded_rand_new (void);

GBytes *wkb_from_wkt (const char *wkt);

/* A polygon with a hole, around @center. If @tangled, its rings cross themselves. Free with g_free(). */
char *random_polygon (GRand *rand, AliPoint center, double radius, gboolean tangled);
