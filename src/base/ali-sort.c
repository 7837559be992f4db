#include "base/ali-sort.h"

constexpr int DIGIT_BITS = 11;
constexpr int N_BUCKETS = 1 << DIGIT_BITS;

typedef struct
{
  guint64 *keys;
  guint32 *rows;
} Side;

static void
scatter_by_digit (Side from, Side to, gsize n, guint shift)
{
  gsize next[N_BUCKETS] = { 0 };
  gsize total = 0;

  for (gsize i = 0; i < n; i++)
    next[from.keys[i] >> shift & (N_BUCKETS - 1)]++;
  for (guint bucket = 0; bucket < N_BUCKETS; bucket++)
    {
      gsize count = next[bucket];

      next[bucket] = total;
      total += count;
    }
  for (gsize i = 0; i < n; i++)
    {
      gsize place = next[from.keys[i] >> shift & (N_BUCKETS - 1)]++;

      to.keys[place] = from.keys[i];
      if (from.rows != NULL)
        to.rows[place] = from.rows[i];
    }
}

void
ali_sort_keys (guint64 *keys, guint32 *rows, gsize n)
{
  g_autofree guint64 *spare_keys = g_new (guint64, n);
  g_autofree guint32 *spare_rows = rows != NULL ? g_new (guint32, n) : NULL;
  Side sides[2] = { { keys, rows }, { spare_keys, spare_rows } };
  guint current = 0;
  guint64 varying = 0;

  for (gsize i = 0; i < n; i++)
    varying |= keys[i] ^ keys[0];

  for (guint shift = 0; shift < 64; shift += DIGIT_BITS)
    if (varying >> shift & (N_BUCKETS - 1))
      {
        scatter_by_digit (sides[current], sides[1 - current], n, shift);
        current = 1 - current;
      }

  if (current == 1)
    {
      memcpy (keys, spare_keys, n * sizeof *keys);
      if (rows != NULL)
        memcpy (rows, spare_rows, n * sizeof *rows);
    }
}
