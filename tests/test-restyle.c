/* What a change of style costs the graphics driver. libepoxy calls it through pointers, which these tests replace. */

#include "support.h"

#include <epoxy/gl.h>

/* Far less than one bit for each row. */
constexpr gsize PALETTE_BYTES = 200;
constexpr guint N_ROWS = 5000;

typedef struct
{
  PFNGLTEXSUBIMAGE2DPROC tex_sub_image;
  PFNGLBUFFERDATAPROC buffer_data;
  PFNGLBUFFERSUBDATAPROC buffer_sub_data;
  PFNGLDISPATCHCOMPUTEPROC dispatch;
} Driver;

static Driver driver;
static gsize n_bytes, n_dispatches;

static void
count_texels (GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
              const void *texels)
{
  gsize n_channels = format == GL_RED || format == GL_RED_INTEGER ? 1 : 4;

  n_bytes += (gsize) width * height * n_channels * (type == GL_UNSIGNED_BYTE ? 1 : 4);
  driver.tex_sub_image (target, level, x, y, width, height, format, type, texels);
}

static void
count_buffer (GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
  n_bytes += size;
  driver.buffer_data (target, size, data, usage);
}

static void
count_part_of_buffer (GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
  n_bytes += size;
  driver.buffer_sub_data (target, offset, size, data);
}

static void
count_dispatch (GLuint x, GLuint y, GLuint z)
{
  n_dispatches++;
  driver.dispatch (x, y, z);
}

/* Runs @command, and counts what the next picture takes. Each function must have been called before, or libepoxy would
 * put the driver's own back. */
static void
measure (Bench *bench, const char *command)
{
  driver = (Driver){ glTexSubImage2D, glBufferData, glBufferSubData, glDispatchCompute };
  glTexSubImage2D = count_texels;
  glBufferData = count_buffer;
  glBufferSubData = count_part_of_buffer;
  glDispatchCompute = count_dispatch;
  n_bytes = n_dispatches = 0;
  bench_run (bench, "%s", command);
  g_free (bench_draw (bench->canvas));
  g_assert_true (glTexSubImage2D == count_texels && glBufferData == count_buffer &&
                 glBufferSubData == count_part_of_buffer && glDispatchCompute == count_dispatch);
  glTexSubImage2D = driver.tex_sub_image;
  glBufferData = driver.buffer_data;
  glBufferSubData = driver.buffer_sub_data;
  glDispatchCompute = driver.dispatch;
}

static void
open_shapes (Bench *bench, guint count)
{
  g_auto (GStrv) wkts = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      int x = g_rand_int_range (bench->rand, 0, BENCH_SIZE), y = g_rand_int_range (bench->rand, 0, BENCH_SIZE);

      wkts[i] = i % 50 == 0   ? random_polygon (bench->rand, (AliPoint){ x, y }, 15, FALSE)
                : i % 50 == 1 ? g_strdup_printf ("LINESTRING (%d %d, %d %d)", x, y, y, x)
                              : g_strdup_printf ("POINT (%d %d)", x, y);
    }
  bench_open (bench, (const char *const *) wkts);
  g_free (bench_draw (bench->canvas));
}

static void
test_only_a_palette_is_uploaded (Bench *bench)
{
  static const char *const runs[][4] = {
    { "style classes n", "style classes n --breaks 7,900", "legend color #1 #ff0000",
      "style classes n --method equal" },
    { "style ramp n", "style ramp n --range 20,21", "style ramp n --palette heat --reverse", "opacity 0.5" },
    { "style categories n%9", "legend color 3 #ff0000", "style categories n%9 --palette soft", "legend label 3 x" },
    { "style rules n>9", "legend color #1 #ff0000", "legend color #2 #00ff00", "style single #0000ff" },
  };

  open_shapes (bench, N_ROWS);
  bench_run (bench, "filter n>2");
  for (gsize i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      measure (bench, runs[i][0]);
      g_assert_cmpuint (n_bytes, >=, N_ROWS * sizeof (float));
      g_assert_true (i == 0 ? n_dispatches > 0 : n_dispatches == 0);
      for (gsize j = 1; j < G_N_ELEMENTS (runs[i]); j++)
        {
          measure (bench, runs[i][j]);
          g_assert_cmpuint (n_bytes, <, PALETTE_BYTES);
          g_assert_cmpuint (n_dispatches, ==, 0);
        }
    }
}

static void
test_kept_ids_give_the_same_picture (Bench *bench)
{
  static const char *const steps[] = { "style classes n",
                                       "legend hide #2",
                                       "style ramp n --range 9,70",
                                       "select where n>80",
                                       "style ramp n",
                                       "move 9 9",
                                       "symbol --width 5",
                                       "style rules n>9",
                                       "symbol --width 1.5",
                                       "filter n<50",
                                       "opacity 0.5",
                                       "view 5 5 99 99",
                                       "style categories n",
                                       "undo" };

  open_shapes (bench, 60);
  open_shapes (bench, 120);
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autofree guint8 *picture = NULL, *fresh = NULL;

      bench_run (bench, "%s", steps[i]);
      picture = bench_draw (bench->canvas);
      /* A look at another size empties the cache. */
      ali_map_resize (bench->map, BENCH_SIZE, BENCH_SIZE + 2, 1);
      g_free (bench_draw (bench->canvas));
      ali_map_resize (bench->map, BENCH_SIZE, BENCH_SIZE, 1);
      fresh = bench_draw (bench->canvas);
      g_assert_cmpmem (picture, 4 * BENCH_SIZE * BENCH_SIZE, fresh, 4 * BENCH_SIZE * BENCH_SIZE);
    }
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/restyle/only-a-palette-is-uploaded", test_only_a_palette_is_uploaded);
  bench_add ("/restyle/kept-ids-give-the-same-picture", test_kept_ids_give_the_same_picture);
  return g_test_run ();
}
