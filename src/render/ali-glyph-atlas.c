#include "render/ali-glyph-atlas.h"

constexpr int SIDE = 2048;

/* In pixels. Larger glyphs, like halos, look well with one texel to a pixel. */
constexpr double LARGE_GLYPH = 64;

typedef struct
{
  cairo_scaled_font_t *font;
  guint32 index;
  float halo, scale;
  AliGlyphImage image;
} Entry;

struct _AliGlyphAtlas
{
  GLuint texture;
  GHashTable *entries;
  int x, y, next_y; /* where the shelf in hand goes on, and where the next begins */
};

static guint
hash_entry (gconstpointer key)
{
  const Entry *entry = key;

  return g_direct_hash (entry->font) + 2 * entry->index + (entry->halo > 0);
}

static gboolean
equal_entries (gconstpointer a, gconstpointer b)
{
  const Entry *first = a, *second = b;

  return first->font == second->font && first->index == second->index && first->halo == second->halo &&
         first->scale == second->scale;
}

static void
free_entry (gpointer data)
{
  cairo_scaled_font_destroy (((Entry *) data)->font);
  g_free (data);
}

AliGlyphAtlas *
ali_glyph_atlas_new (void)
{
  AliGlyphAtlas *self = g_new0 (AliGlyphAtlas, 1);

  self->entries = g_hash_table_new_full (hash_entry, equal_entries, free_entry, NULL);
  ali_gl_make_texture (&self->texture, GL_R8, SIDE, SIDE);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  return self;
}

void
ali_glyph_atlas_free (AliGlyphAtlas *self)
{
  glDeleteTextures (1, &self->texture);
  g_hash_table_unref (self->entries);
  g_free (self);
}

void
ali_glyph_atlas_bind (const AliGlyphAtlas *self)
{
  ali_gl_bind_texture (0, self->texture);
}

void
ali_glyph_atlas_empty (AliGlyphAtlas *self)
{
  g_hash_table_remove_all (self->entries);
  self->x = self->y = self->next_y = 0;
}

/* Gives each texel the mean of the @n by @n around it, for an odd @n. The rim is empty, and stays so. */
static void
blur (guint8 *texels, int stride, int height, int n)
{
  int size = stride * height, rim = n / 2 * (stride + 1);
  g_autofree guint16 *sums = g_new0 (guint16, size);

  for (int k = 0; k < n; k++)
    for (int i = n / 2; i < size - n / 2; i++)
      sums[i] += texels[i + k - n / 2];
  for (int i = rim; i < size - rim; i++)
    {
      int sum = n * n / 2;

      for (int k = -n / 2; k <= n / 2; k++)
        sum += sums[i + k * stride];
      texels[i] = (guint8) (sum / (n * n));
    }
}

static void
upload (const AliGlyphAtlas *self, const Entry *entry, AliRect texels, int fineness)
{
  int width = texels.x1 - texels.x0, height = texels.y1 - texels.y0;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_A8, width, height);
  cairo_t *cr = cairo_create (surface);

  cairo_translate (cr, -texels.x0, -texels.y0);
  cairo_scale (cr, entry->scale * fineness, entry->scale * fineness);
  cairo_set_scaled_font (cr, entry->font);
  cairo_glyph_path (cr, &(cairo_glyph_t){ entry->index }, 1);
  cairo_set_line_width (cr, 2 * entry->halo);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke_preserve (cr);
  cairo_fill (cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  if (fineness > 1)
    blur (cairo_image_surface_get_data (surface), cairo_image_surface_get_stride (surface), height, fineness);
  /* Cairo and OpenGL both pad rows to four bytes. */
  glPixelStorei (GL_UNPACK_ALIGNMENT, 4);
  glTexSubImage2D (GL_TEXTURE_2D, 0, self->x, self->y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                   cairo_image_surface_get_data (surface));
  cairo_surface_destroy (surface);
}

static gboolean
make_room (AliGlyphAtlas *self, int width, int height)
{
  if (self->x + width > SIDE)
    {
      self->x = 0;
      self->y = self->next_y;
    }
  self->next_y = MAX (self->next_y, self->y + height);
  return self->y + height <= SIDE;
}

static gboolean
store (AliGlyphAtlas *self, Entry *entry)
{
  cairo_text_extents_t ink;
  AliBox box;
  AliRect texels;
  int fineness, width, height;
  double factor;

  cairo_scaled_font_glyph_extents (entry->font, &(cairo_glyph_t){ entry->index }, 1, &ink);
  fineness = ink.height * entry->scale < LARGE_GLYPH && entry->halo == 0 ? 3 : 1;
  factor = entry->scale * fineness;
  box = (AliBox){ ink.x_bearing * factor, ink.y_bearing * factor, (ink.x_bearing + ink.width) * factor,
                  (ink.y_bearing + ink.height) * factor };
  texels = ali_rect_touched ((AliRect){ -SIDE / 2, -SIDE / 2, SIDE / 2, SIDE / 2 },
                             ali_box_grow (box, entry->halo * factor + (fineness > 1 ? 2 : 1)));
  width = texels.x1 - texels.x0;
  height = texels.y1 - texels.y0;
  entry->image.pixels = ALI_BOX_EMPTY;
  if (ink.width == 0 || ali_rect_is_empty (texels))
    return TRUE;
  if (!make_room (self, width, height))
    return FALSE;
  upload (self, entry, texels, fineness);
  /* From the middle of the outermost texels, so that the neighbours are never read. */
  box = ali_box_grow (ali_rect_to_box (texels), -0.5);
  entry->image = (AliGlyphImage){ { box.x0 / fineness, box.y0 / fineness, box.x1 / fineness, box.y1 / fineness },
                                  { (self->x + 0.5) / SIDE, (self->y + 0.5) / SIDE, (self->x + width - 0.5) / SIDE,
                                    (self->y + height - 0.5) / SIDE } };
  self->x += width;
  return TRUE;
}

const AliGlyphImage *
ali_glyph_atlas_find (AliGlyphAtlas *self, cairo_scaled_font_t *font, guint32 index, double halo, double scale)
{
  Entry wanted = { font, index, (float) halo, (float) scale };
  Entry *entry = g_hash_table_lookup (self->entries, &wanted);

  if (entry == NULL)
    {
      if (!store (self, &wanted))
        return NULL;
      entry = g_memdup2 (&wanted, sizeof wanted);
      cairo_scaled_font_reference (entry->font);
      g_hash_table_add (self->entries, entry);
    }
  return &entry->image;
}
