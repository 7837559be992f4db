#include "base/ali-bitset.h"

#include <string.h>

static void
recount (AliBitset *self)
{
  self->count = 0;
  for (guint32 i = 0; i < ali_bitset_n_words (self); i++)
    self->count += __builtin_popcount (self->words[i]);
}

AliBitset *
ali_bitset_new (guint32 size)
{
  AliBitset *self = g_new0 (AliBitset, 1);

  self->size = size;
  self->words = g_new0 (guint32, size / 32 + 1);
  return self;
}

AliBitset *
ali_bitset_new_full (guint32 size)
{
  AliBitset *self = ali_bitset_new (size);

  memset (self->words, 0xff, size / 32 * sizeof (guint32));
  self->words[size / 32] = (1U << (size % 32)) - 1;
  self->count = size;
  return self;
}

AliBitset *
ali_bitset_copy (const AliBitset *self)
{
  AliBitset *copy = ali_bitset_new (self->size);

  ali_bitset_unite (copy, self);
  return copy;
}

void
ali_bitset_free (AliBitset *self)
{
  g_free (self->words);
  g_free (self);
}

void
ali_bitset_grow (AliBitset *self, guint32 size)
{
  guint32 had = self->size / 32 + 1, needs = size / 32 + 1;

  self->words = g_renew (guint32, self->words, needs);
  memset (self->words + had, 0, (needs - had) * sizeof (guint32));
  self->size = size;
}

guint32
ali_bitset_next (const AliBitset *self, guint32 row)
{
  while (row < self->size)
    {
      guint32 rest = self->words[row / 32] >> (row % 32);

      if (rest != 0)
        return row + __builtin_ctz (rest);
      row = (row / 32 + 1) * 32;
    }
  return self->size;
}

guint32
ali_bitset_last (const AliBitset *self)
{
  guint32 word = self->size / 32;

  while (word > 0 && self->words[word] == 0)
    word--;
  return word * 32 + g_bit_storage (self->words[word]) - 1;
}

guint32
ali_bitset_nth (const AliBitset *self, guint32 position)
{
  guint32 word = 0;
  guint32 row;

  if (position >= self->count)
    return self->size;
  while ((guint32) __builtin_popcount (self->words[word]) <= position)
    position -= __builtin_popcount (self->words[word++]);
  for (row = ali_bitset_next (self, word * 32); position > 0; position--)
    row = ali_bitset_next (self, row + 1);
  return row;
}

void
ali_bitset_unite (AliBitset *self, const AliBitset *other)
{
  for (guint32 i = 0; i < ali_bitset_n_words (self); i++)
    self->words[i] |= other->words[i];
  recount (self);
}

void
ali_bitset_intersect (AliBitset *self, const AliBitset *other)
{
  for (guint32 i = 0; i < ali_bitset_n_words (self); i++)
    self->words[i] &= other->words[i];
  recount (self);
}

void
ali_bitset_toggle (AliBitset *self, const AliBitset *other)
{
  for (guint32 i = 0; i < ali_bitset_n_words (self); i++)
    self->words[i] ^= other->words[i];
  recount (self);
}

guint32 *
ali_bitset_list (const AliBitset *self)
{
  guint32 *rows = g_new0 (guint32, self->count + 1);
  guint32 n = 0;

  for (guint32 row = ali_bitset_next (self, 0); row < self->size; row = ali_bitset_next (self, row + 1))
    rows[n++] = row;
  return rows;
}
