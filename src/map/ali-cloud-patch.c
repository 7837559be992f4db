#include "map/ali-cloud-patch.h"

#include <string.h>

constexpr guint PAGE_ROWS = 4096;
constexpr guint PAGE_WORDS = PAGE_ROWS / 64;

typedef struct
{
  guint64 named[PAGE_WORDS], valued[PAGE_WORDS];
  guint32 n_named, n_values, capacity;
  guint8 *values; /* of the valued rows, in their order */
} Page;

struct _AliCloudPatch
{
  guint column, size;
  guint32 count;
  GPtrArray *pages; /* NULL where it names no row */
};

static void
free_page (gpointer page)
{
  if (page != NULL)
    g_free (((Page *) page)->values);
  g_free (page);
}

AliCloudPatch *
ali_cloud_patch_new (guint column, guint size)
{
  return g_memdup2 (&(AliCloudPatch){ column, size, 0, g_ptr_array_new_with_free_func (free_page) },
                    sizeof (AliCloudPatch));
}

void
ali_cloud_patch_free (AliCloudPatch *self)
{
  g_ptr_array_unref (self->pages);
  g_free (self);
}

guint
ali_cloud_patch_get_column (const AliCloudPatch *self)
{
  return self->column;
}

static Page *
get_page (const AliCloudPatch *self, guint number)
{
  return number < self->pages->len ? g_ptr_array_index (self->pages, number) : NULL;
}

static inline void
append_to_page (Page *page, guint size, guint slot, const guint8 *value)
{
  page->named[slot / 64] |= 1ULL << slot % 64;
  page->n_named++;
  if (value == NULL)
    return;
  if (page->n_values == page->capacity)
    {
      page->capacity = MAX (16, 2 * page->capacity);
      page->values = g_realloc_n (page->values, page->capacity, size);
    }
  page->valued[slot / 64] |= 1ULL << slot % 64;
  if (size == 1)
    page->values[page->n_values++] = *value;
  else
    memcpy (page->values + (gsize) size * page->n_values++, value, size);
}

/* Takes over @page, which may be NULL. */
static void
put_page (AliCloudPatch *self, guint number, Page *page)
{
  Page *old = get_page (self, number);

  if (number >= self->pages->len)
    g_ptr_array_set_size (self->pages, (gint) number + 1);
  self->count += (page != NULL ? page->n_named : 0) - (old != NULL ? old->n_named : 0);
  free_page (old);
  self->pages->pdata[number] = page;
}

void
ali_cloud_patch_append (AliCloudPatch *self, guint32 row, const guint64 *bits)
{
  if (get_page (self, row / PAGE_ROWS) == NULL)
    put_page (self, row / PAGE_ROWS, g_new0 (Page, 1));
  append_to_page (get_page (self, row / PAGE_ROWS), self->size, row % PAGE_ROWS, (const guint8 *) bits);
  self->count++;
}

guint32
ali_cloud_patch_get_count (const AliCloudPatch *self)
{
  return self->count;
}

void
ali_cloud_patch_get_range (const AliCloudPatch *self, guint32 *first, guint32 *end)
{
  *first = *end = 0;
  for (guint number = 0; number < self->pages->len; number++)
    for (guint word = 0; get_page (self, number) != NULL && word < PAGE_WORDS; word++)
      {
        guint64 named = get_page (self, number)->named[word];

        if (named != 0 && *end == 0)
          *first = number * PAGE_ROWS + word * 64 + __builtin_ctzll (named);
        if (named != 0)
          *end = number * PAGE_ROWS + word * 64 + 64 - __builtin_clzll (named);
      }
}

static void
visit_page (const Page *page, guint size, guint32 start, guint32 first, guint32 end, AliCloudPatchFunc func,
            gpointer data)
{
  gsize rank = 0;

  for (guint word = 0; word < PAGE_WORDS && start < end; word++, start += 64)
    if (start + 64 <= first)
      rank += __builtin_popcountll (page->valued[word]);
    else
      for (guint64 rest = page->named[word]; rest != 0; rest &= rest - 1)
        {
          guint32 row = start + __builtin_ctzll (rest);
          gboolean is_valued = (page->valued[word] & rest & -rest) != 0;
          guint64 bits = 0;

          if (is_valued && size == 1)
            bits = page->values[rank++];
          else if (is_valued)
            memcpy (&bits, page->values + size * rank++, size);
          if (row >= first && row < end)
            func (row, is_valued ? &bits : NULL, data);
        }
}

void
ali_cloud_patch_foreach (const AliCloudPatch *self, guint32 first, guint32 end, AliCloudPatchFunc func, gpointer data)
{
  for (guint number = first / PAGE_ROWS; number < self->pages->len && number * PAGE_ROWS < end; number++)
    if (get_page (self, number) != NULL)
      visit_page (get_page (self, number), self->size, number * PAGE_ROWS, first, end, func, data);
}

/* The value of the row that @bit of @word is, if it has one. Rows have to be asked for in order. */
static inline const guint8 *
take_value (const Page *page, guint size, guint word, guint64 bit, gsize *rank)
{
  return page->values != NULL && page->valued[word] & bit ? page->values + size * (*rank)++ : NULL;
}

static void
swap_page (const Page *given, const Page *had, guint size, Page *undoing, Page *merged)
{
  gsize given_rank = 0, had_rank = 0;

  for (guint word = 0; word < PAGE_WORDS; word++)
    for (guint64 rest = given->named[word] | had->named[word]; rest != 0; rest &= rest - 1)
      {
        guint slot = word * 64 + __builtin_ctzll (rest);
        const guint8 *value = take_value (had, size, word, rest & -rest, &had_rank);

        if (given->named[word] & rest & -rest)
          {
            append_to_page (undoing, size, slot, value);
            value = take_value (given, size, word, rest & -rest, &given_rank);
          }
        if (value != NULL)
          append_to_page (merged, size, slot, value);
      }
}

void
ali_cloud_patch_swap (AliCloudPatch *self, AliCloudPatch *overlay)
{
  static const Page empty;

  g_return_if_fail (self->column == overlay->column && self->size == overlay->size);

  for (guint number = 0; number < self->pages->len; number++)
    if (get_page (self, number) != NULL)
      {
        const Page *had = get_page (overlay, number);
        Page *undoing = g_new0 (Page, 1), *merged = g_new0 (Page, 1);

        swap_page (get_page (self, number), had != NULL ? had : &empty, self->size, undoing, merged);
        if (merged->n_named == 0)
          g_clear_pointer (&merged, free_page);
        put_page (self, number, undoing);
        put_page (overlay, number, merged);
      }
}

static void
note_found (guint32 row, const guint64 *bits, gpointer found)
{
  *(gboolean *) found = TRUE;
}

gboolean
ali_cloud_patch_touches (const AliCloudPatch *self, guint32 first, guint32 end)
{
  gboolean found = FALSE;

  ali_cloud_patch_foreach (self, first, end, note_found, &found);
  return found;
}
