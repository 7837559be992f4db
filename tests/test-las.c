/* The parts of LAS and COPC that we parse ourselves, sound and fuzzed, and the patches that are laid over points. */

#include <sys/mman.h>
#include <unistd.h>

#include "base/ali-file.h"
#include "io/ali-copc.h"
#include "io/ali-las-crs.h"
#include "io/ali-las-fields.h"
#include "io/ali-xyz-layout.h"
#include "map/ali-cloud-patch.h"
#include "support.h"

constexpr guint N_POINTS = 60;
constexpr guint RECORD_SIZE = 44;

#define PUT(file, at, type, value) memcpy ((file)->data + (at), &(type){ value }, sizeof (type))

/* Returns where the new zeros start. */
static guint
append_zeros (GByteArray *file, guint count)
{
  g_byte_array_set_size (file, file->len + count);
  memset (file->data + file->len - count, 0, count);
  return file->len - count;
}

static guint
append_record (GByteArray *file, guint head_size, const char *user, guint16 id, guint16 size)
{
  guint at = append_zeros (file, head_size + size);

  g_strlcpy ((char *) file->data + at + 2, user, 16);
  PUT (file, at + 18, guint16, id);
  PUT (file, at + 20, guint16, size);
  return at + head_size;
}

static void
put_entry (GByteArray *file, guint at, gint32 level, guint64 offset, gint32 size, gint32 count)
{
  PUT (file, at, gint32, level);
  PUT (file, at + 16, guint64, offset);
  PUT (file, at + 24, gint32, size);
  PUT (file, at + 28, gint32, count);
}

/* Format 6, with three extra fields and a hierarchy of two pages. Zeros stand for its compressed points. */
static GByteArray *
copc_new (void)
{
  static const guint16 keys[] = { 1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, 25832, 4099, 0, 1, 9002 };
  GByteArray *file = g_byte_array_append (g_byte_array_new (), (const guint8 *) "LASF", 4);
  guint info, extra, points, pages;

  append_zeros (file, 371);
  info = append_record (file, 54, "copc", 1, 160);
  extra = append_record (file, 54, "LASF_Spec", 4, 3 * 192);
  points = append_record (file, 54, "LASF_Projection", 34735, sizeof keys);
  memcpy (file->data + points, keys, sizeof keys);
  points = append_zeros (file, 308);
  pages = append_record (file, 60, "copc", 1000, 5 * 32);
  PUT (file, 24, guint16, 0x0401);
  PUT (file, 94, guint16, 375);
  PUT (file, 96, guint32, points);
  PUT (file, 100, guint32, 3);
  PUT (file, 104, guint8, 0x86);
  PUT (file, 105, guint16, RECORD_SIZE);
  for (guint i = 0; i < 3; i++)
    {
      PUT (file, 131 + 8 * i, double, 0.01);
      PUT (file, extra + 192 * i + 2, guint16, ((guint16[]){ 0x0104, 0x0009, 0x0007 })[i]);
    }
  PUT (file, 235, guint64, pages - 60);
  PUT (file, 243, guint32, 1);
  PUT (file, 247, guint64, N_POINTS);
  PUT (file, info + 40, guint64, pages);
  PUT (file, info + 48, guint64, 96);
  put_entry (file, pages, 0, points + 208, 100, 10);
  put_entry (file, pages + 32, 1, 0, 0, 0);
  put_entry (file, pages + 64, 1, pages + 96, 64, -1);
  put_entry (file, pages + 96, 1, points + 108, 100, 20);
  put_entry (file, pages + 128, 2, points + 8, 100, 30);
  return file;
}

static int
open_bytes (const GByteArray *file)
{
  int fd = memfd_create ("test", MFD_CLOEXEC);

  g_assert_true (ali_file_write_at (fd, 0, file->data, file->len));
  return fd;
}

static void
test_sound_copc (void)
{
  g_autoptr (GByteArray) file = copc_new ();
  g_auto (AliLasHeader) header = { 0 };
  g_autoptr (GArray) nodes = NULL, fields = NULL;
  int fd = open_bytes (file);
  gboolean is_whole;
  AliLasCrs crs;

  g_assert_true (ali_las_header_read (&header, fd, NULL) && ali_copc_is_claimed (&header) && !header.lost_records);
  nodes = ali_copc_list_nodes (&header, fd);
  g_assert_cmpmem (nodes->data, nodes->len * sizeof (AliCloudRun), ((guint32[]){ 50, 10, 30, 20, 0, 30 }), 24);
  fields = ali_las_list_fields (&header, fd, &is_whole);
  g_assert_true (is_whole);
  g_assert_cmpuint (g_array_index (fields, AliCloudField, fields->len - 1).at, ==, RECORD_SIZE - 8);
  g_assert_true (ali_las_read_crs (&header, fd, &crs));
  g_assert_cmpstr (ali_crs_get_code (crs.crs), ==, "EPSG:25832");
  g_assert_cmpfloat (crs.metres_per_z, ==, 0.3048);
  ali_crs_unref (crs.crs);
  close (fd);
}

/* Every field lies within the record, and takes back the value that it gives. */
static void
check_fields (const AliLasHeader *header, int fd, GRand *rand)
{
  g_autoptr (GArray) fields = ali_las_list_fields (header, fd, &(gboolean){ 0 });
  g_autofree guint8 *record = g_malloc0 (header->record_size);

  for (guint i = 0; i < MIN (header->record_size, 2 * RECORD_SIZE); i++)
    record[i] = g_rand_int (rand);
  for (guint i = 0; i < fields->len; i++)
    {
      const AliCloudField *field = &g_array_index (fields, AliCloudField, i);
      guint64 bits = 0;
      AliValue value;
      gboolean fits;

      g_assert_cmpuint (field->at + field->size, <=, header->record_size);
      g_assert_true (g_utf8_validate (field->name, -1, NULL));
      value = ali_cloud_field_decode (field, ali_cloud_field_get_bits (field, record));
      fits = ali_cloud_field_encode (field, value, &bits, NULL);
      g_assert_true (value.type != ALI_VALUE_INTEGER || (fits && bits == ali_cloud_field_get_bits (field, record)));
    }
}

static void
check_damaged (const GByteArray *file, GRand *rand, gboolean reads_crs)
{
  g_auto (AliLasHeader) header = { 0 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) nodes = NULL;
  int fd = open_bytes (file);
  AliLasCrs crs = { 0 };

  if (ali_las_header_read (&header, fd, &error))
    {
      check_fields (&header, fd, rand);
      nodes = ali_copc_list_nodes (&header, fd);
      if (reads_crs)
        ali_las_read_crs (&header, fd, &crs);
    }
  for (guint i = 0; nodes != NULL && i < nodes->len; i++)
    g_assert_cmpuint ((guint64) g_array_index (nodes, AliCloudRun, i).first +
                          g_array_index (nodes, AliCloudRun, i).count,
                      <=, header.n_points);
  g_clear_pointer (&crs.crs, ali_crs_unref);
  close (fd);
}

static void
test_fuzzed_copc (void)
{
  static const guint8 telling[] = { 0, 1, 0x20, 0x7f, 0x80, 0xff };
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (guint round = 0; round < 20000; round++)
    {
      g_autoptr (GByteArray) file = copc_new ();

      for (int n = g_rand_int_range (rand, 1, 12); n > 0; n--)
        memset (file->data + g_rand_int_range (rand, 4, (int) file->len - 8),
                g_rand_boolean (rand) ? telling[g_rand_int (rand) % sizeof telling] : g_rand_int_range (rand, 0, 256),
                1 << g_rand_int (rand) % 4);
      if (round % 16 == 1)
        g_byte_array_set_size (file, g_rand_int (rand) % file->len);
      check_damaged (file, rand, round % 200 == 0);
    }
}

static void
test_fuzzed_text (void)
{
  static const char *const pieces[] = { "1", "-2.5", "3,5", "1e999", "x", "y", "Z", "r", "\"", ",",   ";",
                                        " ", " ",    "\t",  "\n",    "#", "/", "-", ".", "\r", "\xff" };
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (guint round = 0; round < 2000; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      double numbers[ALI_XYZ_MAX_COLUMNS];
      AliXyzLayout layout;

      for (int n = g_rand_int_range (rand, 0, 120); n > 0; n--)
        g_string_append (text, pieces[g_rand_int (rand) % G_N_ELEMENTS (pieces)]);
      g_string_append_c (text, '\n');
      if (ali_xyz_layout_find (&layout, text->str, &(AliSheetOptions){ 0 }, NULL, NULL))
        for (const char *at = text->str + layout.start; *at != '\0';)
          {
            const char *end = strchr (at, '\n');

            g_assert_cmpuint (MAX (layout.axes[0], MAX (layout.axes[1], layout.axes[2])), <, layout.names->len);
            ali_xyz_layout_read_line (&layout, &at, numbers);
            g_assert_true (at == end + 1);
          }
      ali_xyz_layout_clear (&layout);
    }
}

static void
note_bits (guint32 row, const guint64 *bits, gpointer cells)
{
  ((guint32 *) cells)[row] = *bits;
}

static void
test_patches_undo_themselves (void)
{
  enum
  {
    N_ROWS = 10000,
    N_STEPS = 6
  };
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliCloudPatch) overlay = ali_cloud_patch_new (0, 2);
  g_autoptr (GPtrArray) patches = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_cloud_patch_free);
  static guint32 states[N_STEPS + 1][N_ROWS];

  for (guint step = 0; step < N_STEPS; step++)
    {
      g_ptr_array_add (patches, ali_cloud_patch_new (0, 2));
      memcpy (states[step + 1], states[step], sizeof states[0]);
      for (guint32 row = g_rand_int (rand) % 5000; row < N_ROWS; row += 1 + g_rand_int (rand) % (1 << 2 * step))
        {
          guint64 bits = g_rand_boolean (rand) ? g_rand_int_range (rand, 1, 65536) : 0;

          ali_cloud_patch_append (patches->pdata[step], row, bits != 0 ? &bits : NULL);
          states[step + 1][row] = bits;
        }
      ali_cloud_patch_swap (patches->pdata[step], overlay);
    }
  for (guint step = N_STEPS; step > 0; step--)
    {
      guint32 cells[N_ROWS] = { 0 }, middle = g_rand_int (rand) % N_ROWS;

      ali_cloud_patch_foreach (overlay, 0, middle, note_bits, cells);
      ali_cloud_patch_foreach (overlay, middle, N_ROWS, note_bits, cells);
      g_assert_cmpmem (cells, sizeof cells, states[step], sizeof cells);
      ali_cloud_patch_swap (patches->pdata[step - 1], overlay);
    }
  g_assert_cmpuint (ali_cloud_patch_get_count (overlay), ==, 0);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/las/sound-copc", test_sound_copc);
  g_test_add_func ("/las/fuzzed-copc", test_fuzzed_copc);
  g_test_add_func ("/las/fuzzed-text", test_fuzzed_text);
  g_test_add_func ("/las/patches", test_patches_undo_themselves);
  return g_test_run ();
}
