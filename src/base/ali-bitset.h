#pragma once

#include <glib.h>

/* A set of rows. The words are 32 bits wide so that they upload as an integer texture. */
typedef struct
{
  guint32 size;
  guint32 count;
  guint32 *words;
} AliBitset;

AliBitset *ali_bitset_new (guint32 size);
AliBitset *ali_bitset_new_full (guint32 size);
AliBitset *ali_bitset_copy (const AliBitset *self);
void ali_bitset_free (AliBitset *self);

/* Makes room for more rows, which are not members. */
void ali_bitset_grow (AliBitset *self, guint32 size);

/* The first member at or after @row, or the size if there is none. */
guint32 ali_bitset_next (const AliBitset *self, guint32 row);

/* The last member. There has to be one. */
guint32 ali_bitset_last (const AliBitset *self);

/* The member that has @position others before it, or the size if there is none. */
guint32 ali_bitset_nth (const AliBitset *self, guint32 position);

void ali_bitset_unite (AliBitset *self, const AliBitset *other);
void ali_bitset_intersect (AliBitset *self, const AliBitset *other);
void ali_bitset_toggle (AliBitset *self, const AliBitset *other);

/* The members in ascending order. Free with g_free(). */
guint32 *ali_bitset_list (const AliBitset *self);

static inline guint32
ali_bitset_n_words (const AliBitset *self)
{
  return (self->size + 31) / 32;
}

static inline gboolean
ali_bitset_has (const AliBitset *self, guint32 row)
{
  return (self->words[row / 32] >> (row % 32) & 1) != 0;
}

static inline void
ali_bitset_put (AliBitset *self, guint32 row, gboolean member)
{
  guint32 was = self->words[row / 32] >> (row % 32) & 1;
  guint32 is = member != FALSE;

  self->words[row / 32] ^= (was ^ is) << (row % 32);
  self->count = self->count - was + is;
}

#define ALI_BITSET_FOREACH(row, set)                                                                                   \
  for (guint32 row = ali_bitset_next (set, 0); (row) < (set)->size; (row) = ali_bitset_next (set, (row) + 1))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliBitset, ali_bitset_free)
