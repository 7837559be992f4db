#include "render/ali-arena.h"

/* Pages double from the first size to the last, which is a quarter of what every driver allows. */
constexpr int FIRST_PAGE_BITS = 16;
constexpr int LAST_PAGE_BITS = 21;

typedef struct
{
  guint32 first, end;
} Gap;

typedef struct
{
  GLuint buffer;
  GArray *gaps; /* in order, and no two touch */
} Page;

struct _AliArena
{
  GArray *pages;
};

static Page *
get_page (const AliArena *self, guint number)
{
  return &g_array_index (self->pages, Page, number);
}

static void
clear_page (gpointer data)
{
  Page *page = data;

  glDeleteBuffers (1, &page->buffer);
  g_array_unref (page->gaps);
}

AliArena *
ali_arena_new (void)
{
  AliArena *self = g_new (AliArena, 1);

  self->pages = g_array_new (FALSE, FALSE, sizeof (Page));
  g_array_set_clear_func (self->pages, clear_page);
  return self;
}

void
ali_arena_free (AliArena *self)
{
  g_array_unref (self->pages);
  g_free (self);
}

static void
add_page (AliArena *self, guint32 needed)
{
  Gap all = { 0, MAX (needed, 1U << MIN (FIRST_PAGE_BITS + self->pages->len, LAST_PAGE_BITS)) };
  Page page = { .gaps = g_array_new (FALSE, FALSE, sizeof (Gap)) };

  glGenBuffers (1, &page.buffer);
  glBindBuffer (GL_SHADER_STORAGE_BUFFER, page.buffer);
  glBufferData (GL_SHADER_STORAGE_BUFFER, (GLsizeiptr) all.end * ALI_RECORD_SIZE, NULL, GL_STATIC_DRAW);
  g_array_append_val (page.gaps, all);
  g_array_append_val (self->pages, page);
}

static gboolean
take_room (Page *page, AliSlot *slot)
{
  for (guint i = 0; i < page->gaps->len; i++)
    {
      Gap *gap = &g_array_index (page->gaps, Gap, i);

      if (gap->end - gap->first < slot->count)
        continue;
      slot->first = gap->first;
      gap->first += slot->count;
      if (gap->first == gap->end)
        g_array_remove_index (page->gaps, i);
      return TRUE;
    }
  return FALSE;
}

AliSlot
ali_arena_store (AliArena *self, gconstpointer records, guint32 count)
{
  AliSlot slot = { .count = count };

  if (count == 0)
    return slot;
  for (;; slot.page++)
    {
      if (slot.page == self->pages->len)
        add_page (self, count);
      if (take_room (get_page (self, slot.page), &slot))
        break;
    }
  glBindBuffer (GL_SHADER_STORAGE_BUFFER, get_page (self, slot.page)->buffer);
  glBufferSubData (GL_SHADER_STORAGE_BUFFER, (GLintptr) slot.first * ALI_RECORD_SIZE,
                   (GLsizeiptr) count * ALI_RECORD_SIZE, records);
  return slot;
}

void
ali_arena_release (AliArena *self, AliSlot slot)
{
  Gap freed = { slot.first, slot.first + slot.count };
  GArray *gaps;
  guint at = 0;

  if (slot.count == 0)
    return;
  gaps = get_page (self, slot.page)->gaps;
  while (at < gaps->len && g_array_index (gaps, Gap, at).end < freed.first)
    at++;
  while (at < gaps->len && g_array_index (gaps, Gap, at).first <= freed.end)
    {
      freed = (Gap){ MIN (freed.first, g_array_index (gaps, Gap, at).first),
                     MAX (freed.end, g_array_index (gaps, Gap, at).end) };
      g_array_remove_index (gaps, at);
    }
  g_array_insert_val (gaps, at, freed);
}

guint
ali_arena_count_pages (const AliArena *self)
{
  return self->pages->len;
}

GLuint
ali_arena_get_buffer (const AliArena *self, guint page)
{
  return get_page (self, page)->buffer;
}
