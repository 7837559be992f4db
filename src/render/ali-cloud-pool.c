#include "render/ali-cloud-pool.h"

#include "base/ali-bitset.h"
#include "render/ali-paint.h"

struct _AliCloudPool
{
  GLuint points, values;
  AliBitset *free_pages;
  guint32 lowest_free; /* none is free before it */
};

AliCloudPool *
ali_cloud_pool_new (guint32 capacity)
{
  AliCloudPool *self = g_new0 (AliCloudPool, 1);
  int height = (int) (capacity / ALI_PAINT_WIDTH + 1);

  self->free_pages = ali_bitset_new_full (height * (ALI_PAINT_WIDTH / ALI_CLOUD_PAGE_SLOTS));
  ali_gl_make_texture (&self->points, GL_RGBA32UI, ALI_PAINT_WIDTH, height);
  ali_gl_make_texture (&self->values, GL_R32F, ALI_PAINT_WIDTH, height);
  return self;
}

void
ali_cloud_pool_free (AliCloudPool *self)
{
  glDeleteTextures (1, &self->points);
  glDeleteTextures (1, &self->values);
  ali_bitset_free (self->free_pages);
  g_free (self);
}

guint32
ali_cloud_pool_get_capacity (const AliCloudPool *self)
{
  return self->free_pages->size * ALI_CLOUD_PAGE_SLOTS;
}

guint32
ali_cloud_pool_count_free (const AliCloudPool *self)
{
  return self->free_pages->count * ALI_CLOUD_PAGE_SLOTS;
}

void
ali_cloud_pool_resize (AliCloudPool *self, AliCloudSlots *slots, guint32 count)
{
  guint32 had = ali_cloud_round_to_pages (slots->count) / ALI_CLOUD_PAGE_SLOTS;
  guint32 needs = MIN (ali_cloud_round_to_pages (count) / ALI_CLOUD_PAGE_SLOTS, had + self->free_pages->count);

  for (guint32 i = needs; i < had; i++)
    {
      ali_bitset_put (self->free_pages, slots->pages[i], TRUE);
      self->lowest_free = MIN (self->lowest_free, slots->pages[i]);
    }
  slots->pages = g_renew (guint32, slots->pages, needs);
  for (guint32 i = had; i < needs; i++)
    {
      slots->pages[i] = self->lowest_free = ali_bitset_next (self->free_pages, self->lowest_free);
      ali_bitset_put (self->free_pages, slots->pages[i], FALSE);
    }
  slots->count = MIN (count, needs * ALI_CLOUD_PAGE_SLOTS);
}

guint32
ali_cloud_slots_get_run (const AliCloudSlots *self, guint32 done, guint32 end, guint32 *first)
{
  const guint32 *page = &self->pages[done / ALI_CLOUD_PAGE_SLOTS];
  guint32 count = ALI_CLOUD_PAGE_SLOTS;

  *first = *page * ALI_CLOUD_PAGE_SLOTS;
  for (; done + count < end && page[1] == page[0] + 1 && (*first + count) % ALI_PAINT_WIDTH != 0; page++)
    count += ALI_CLOUD_PAGE_SLOTS;
  return MIN (count, end - done);
}

static void
upload (GLuint texture, GLenum format, GLenum type, const AliCloudSlots *slots, const guint8 *texels, gsize size)
{
  glBindTexture (GL_TEXTURE_2D, texture);
  for (guint32 done = 0, count, first; texels != NULL && done < slots->count; done += count)
    {
      count = ali_cloud_slots_get_run (slots, done, slots->count, &first);
      glTexSubImage2D (GL_TEXTURE_2D, 0, (GLint) (first % ALI_PAINT_WIDTH), (GLint) (first / ALI_PAINT_WIDTH),
                       (GLsizei) count, 1, format, type, texels + done * size);
    }
}

void
ali_cloud_pool_upload (AliCloudPool *self, const AliCloudSlots *slots, const AliCloudTexel *texels, const float *values)
{
  upload (self->points, GL_RGBA_INTEGER, GL_UNSIGNED_INT, slots, (const guint8 *) texels, sizeof *texels);
  upload (self->values, GL_RED, GL_FLOAT, slots, (const guint8 *) values, sizeof *values);
}

GLuint
ali_cloud_pool_get_points (const AliCloudPool *self)
{
  return self->points;
}

GLuint
ali_cloud_pool_get_values (const AliCloudPool *self)
{
  return self->values;
}
