#pragma once

#include <glib.h>
#include <string.h>

/* Sorts @keys in linear time and keeps equal ones in order. @rows, if given, is permuted along with them. */
void ali_sort_keys (guint64 *keys, guint32 *rows, gsize n);

static inline int
ali_compare_rows (const void *a, const void *b)
{
  guint32 first = *(const guint32 *) a, second = *(const guint32 *) b;

  return (first > second) - (first < second);
}

#define ALI_SORT_SIGN_BIT (G_GUINT64_CONSTANT (1) << 63)

/* Keys order as unsigned integers the way their values order as numbers. */
static inline guint64
ali_sort_key_from_integer (gint64 value)
{
  return (guint64) value ^ ALI_SORT_SIGN_BIT;
}

static inline gint64
ali_sort_key_to_integer (guint64 key)
{
  return (gint64) (key ^ ALI_SORT_SIGN_BIT);
}

static inline guint64
ali_sort_key_from_real (double value)
{
  guint64 bits;

  value += 0.0; /* turns -0 into 0 */
  memcpy (&bits, &value, sizeof bits);
  return bits & ALI_SORT_SIGN_BIT ? ~bits : bits | ALI_SORT_SIGN_BIT;
}

static inline double
ali_sort_key_to_real (guint64 key)
{
  guint64 bits = key & ALI_SORT_SIGN_BIT ? key ^ ALI_SORT_SIGN_BIT : ~key;
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}
