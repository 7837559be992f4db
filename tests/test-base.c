#include "support.h"

#include "base/ali-number.h"
#include "base/ali-sort.h"
#include "script/ali-arguments.h"

static guint64
random_bits (GRand *rand)
{
  return (guint64) g_rand_int (rand) << 32 | g_rand_int (rand);
}

static void
test_numbers_read_back_exactly (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < 20000; i++)
    {
      double value = ali_sort_key_to_real (random_bits (rand)), read;

      ali_number_append (g_string_truncate (text, 0), value);
      g_assert_cmpint (ali_number_parse (text->str, &read), ==, isfinite (value) != 0);
      g_assert_true (!isfinite (value) || read == value);
    }
  ali_number_append (g_string_truncate (text, 0), 0.1);
  g_assert_cmpstr (text->str, ==, "0.1");
}

static void
test_thousands_are_set_apart (void)
{
  g_autofree char *large = ali_number_format (-1234567.891, 2), *small = ali_number_format (-123, 0);

  g_assert_cmpstr (large, ==, "-1\u00a0234\u00a0567.89");
  g_assert_cmpstr (small, ==, "-123");
}

static void
test_sort_is_stable (void)
{
  enum
  {
    N = 50000
  };
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autofree double *values = g_new (double, N);
  g_autofree guint64 *keys = g_new (guint64, N);
  g_autofree guint32 *rows = g_new (guint32, N);

  for (guint32 i = 0; i < N; i++)
    {
      values[i] = ldexp (g_rand_int_range (rand, -40, 40), g_rand_int_range (rand, -60, 60));
      keys[i] = ali_sort_key_from_real (values[i]);
      rows[i] = i;
    }
  ali_sort_keys (keys, rows, N);
  for (guint32 i = 1; i < N; i++)
    g_assert_true (values[rows[i - 1]] < values[rows[i]] ||
                   (values[rows[i - 1]] == values[rows[i]] && rows[i - 1] < rows[i]));
}

static void
test_bitset_agrees_with_a_list (void)
{
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (guint32 size = 0; size < 200; size++)
    {
      g_autoptr (AliBitset) set = ali_bitset_new (size), rest = ali_bitset_new_full (size);
      g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_autofree guint32 *listed = NULL;

      for (guint32 row = 0; row < size; row++)
        if (g_rand_int_range (rand, 0, 5) == 0)
          {
            ali_bitset_put (set, row, TRUE);
            g_array_append_val (members, row);
          }
      listed = ali_bitset_list (set);
      g_assert_cmpmem (listed, set->count * sizeof *listed, members->data, members->len * sizeof *listed);
      for (guint32 i = 0; i < members->len; i++)
        g_assert_cmpuint (ali_bitset_nth (set, i), ==, listed[i]);
      g_assert_cmpuint (ali_bitset_nth (set, set->count), ==, size);
      ali_bitset_toggle (rest, set);
      g_assert_cmpuint (rest->count, ==, size - set->count);
    }
}

static void
test_a_colour_is_no_comment (void)
{
  g_auto (GStrv) words = ali_split_line ("style single #ff0000 'a #b' \"\\$c\"", NULL);

  g_assert_cmpstrv (words, ((const char *[]){ "style", "single", "#ff0000", "a #b", "$c", NULL }));
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/number/reads-back-exactly", test_numbers_read_back_exactly);
  g_test_add_func ("/number/thousands", test_thousands_are_set_apart);
  g_test_add_func ("/sort/stable", test_sort_is_stable);
  g_test_add_func ("/bitset/agrees-with-a-list", test_bitset_agrees_with_a_list);
  g_test_add_func ("/arguments/colour", test_a_colour_is_no_comment);
  return g_test_run ();
}
