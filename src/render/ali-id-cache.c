#include "render/ali-id-cache.h"

#include "render/ali-brush.h"

static void
drop_tiles (AliIdCache *self)
{
  for (guint i = 0; self->tiles != NULL && i < self->tiles->len; i++)
    {
      glDeleteTextures (1, &g_array_index (self->tiles, AliIdTile, i).fills);
      glDeleteTextures (1, &g_array_index (self->tiles, AliIdTile, i).strokes);
    }
  g_clear_pointer (&self->tiles, g_array_unref);
  *self->room += self->n_bytes;
  self->n_bytes = 0;
  self->is_valid = FALSE;
}

void
ali_id_cache_release (AliIdCache *self)
{
  drop_tiles (self);
  ali_symbol_clear (&self->symbol);
}

/* A new symbol is announced like a new opacity. Any but the plain one has its colours blended into the images. */
void
ali_id_cache_follow (AliIdCache *self, const AliSizing *sizing, const AliCamera *camera, AliChanged what)
{
  AliChanged harmless =
      ALI_CHANGED_STATUS | ALI_CHANGED_APPEARANCE | (ali_sizing_is_plain (sizing) ? ALI_CHANGED_STYLE : 0);

  if (self->is_valid && !(what & ~harmless) && ali_camera_equal (camera, &self->camera) &&
      ali_settings_equal (ali_symbol_settings, sizing->symbol, &self->symbol))
    return;
  self->is_valid = FALSE;
  self->camera = *camera;
  ali_symbol_copy (&self->symbol, sizing->symbol);
}

gboolean
ali_id_cache_begin (AliIdCache *self, int side)
{
  int width = MIN (self->camera.width, side), height = MIN (self->camera.height, side);
  gsize n_tiles = (gsize) ((self->camera.width + side - 1) / side) * ((self->camera.height + side - 1) / side);
  gsize n_bytes = n_tiles * width * height * 2 * sizeof (guint32);

  if (n_bytes != self->n_bytes || width != self->width || height != self->height)
    drop_tiles (self);
  if (self->tiles == NULL && n_bytes > *self->room)
    return FALSE;
  if (self->tiles == NULL)
    {
      self->tiles = g_array_new (FALSE, TRUE, sizeof (AliIdTile));
      self->n_bytes = n_bytes;
      self->width = width;
      self->height = height;
      *self->room -= n_bytes;
    }
  self->n_drawn = 0;
  self->is_valid = TRUE;
  return TRUE;
}

AliIdTile *
ali_id_cache_add_tile (AliIdCache *self, AliRect rect)
{
  AliIdTile *tile;

  g_array_set_size (self->tiles, MAX (self->tiles->len, self->n_drawn + 1));
  tile = &g_array_index (self->tiles, AliIdTile, self->n_drawn++);
  tile->rect = rect;
  if (tile->fills == 0)
    {
      ali_gl_make_texture (&tile->fills, GL_R32UI, self->width, self->height);
      ali_gl_make_texture (&tile->strokes, GL_R32UI, self->width, self->height);
    }
  return tile;
}
