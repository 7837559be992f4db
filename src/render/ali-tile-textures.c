#include "render/ali-tile-textures.h"

constexpr int SIDE = ALI_TILE_TEXTURE_SIDE;
constexpr int TABLE_WIDTH = 256;

/* Tiles that are kept although the picture does not use them. */
constexpr guint MAX_SPARE = 64;

static const struct
{
  GLenum sized, channels, type;
} formats[] = {
  [ALI_TILE_BYTES] = { GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE },
  [ALI_TILE_FLOATS] = { GL_RGBA32F, GL_RGBA, GL_FLOAT },
  [ALI_TILE_VALUES] = { GL_R32F, GL_RED, GL_FLOAT },
};

typedef struct
{
  AliTileKey key;
  GLuint values, colors;
  guint neighbours; /* a bit for each of the nine tiles that its values came from */
  gboolean is_colored;
  guint picture; /* the last that used it */
} Entry;

struct _AliTileTextures
{
  AliGl *gl;
  AliRasterLayer *layer;
  AliColoring *coloring;
  GHashTable *entries;
  guint picture, n_used;
  GLuint table, framebuffer;
};

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  glDeleteTextures (1, &entry->values);
  glDeleteTextures (1, &entry->colors);
  g_free (entry);
}

AliTileTextures *
ali_tile_textures_new (AliGl *gl, AliRasterLayer *layer)
{
  AliTileTextures self = { gl, layer, NULL,
                           g_hash_table_new_full (ali_tile_key_hash, ali_tile_key_equal, NULL, free_entry) };

  return g_memdup2 (&self, sizeof self);
}

void
ali_tile_textures_free (AliTileTextures *self)
{
  g_hash_table_unref (self->entries);
  g_clear_pointer (&self->coloring, ali_coloring_unref);
  glDeleteTextures (1, &self->table);
  glDeleteFramebuffers (1, &self->framebuffer);
  g_free (self);
}

void
ali_gl_make_picture (GLuint *texture, int width, int height)
{
  ali_gl_make_texture (texture, GL_RGBA8, width, height);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static void
forget_colors (gpointer key, gpointer entry, gpointer data)
{
  ((Entry *) entry)->is_colored = FALSE;
}

static void
take_coloring (AliTileTextures *self, AliColoring *coloring)
{
  int n_rows = (int) coloring->table->len / TABLE_WIDTH + 1;
  g_autoptr (GArray) table = g_array_sized_new (FALSE, TRUE, sizeof (AliTableColor), n_rows * TABLE_WIDTH);

  if (self->coloring != NULL && !ali_recipe_equal (&self->coloring->recipe, &coloring->recipe))
    g_hash_table_remove_all (self->entries);
  g_hash_table_foreach (self->entries, forget_colors, NULL);
  g_clear_pointer (&self->coloring, ali_coloring_unref);
  self->coloring = ali_coloring_ref (coloring);
  g_array_append_vals (table, coloring->table->data, coloring->table->len);
  g_array_set_size (table, n_rows * TABLE_WIDTH);
  ali_gl_make_texture (&self->table, GL_RG32UI, TABLE_WIDTH, n_rows);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, TABLE_WIDTH, n_rows, GL_RG_INTEGER, GL_UNSIGNED_INT, table->data);
}

static gboolean
is_spare (gpointer key, gpointer entry, gpointer self)
{
  return ((Entry *) entry)->picture != ((AliTileTextures *) self)->picture;
}

void
ali_tile_textures_begin (AliTileTextures *self)
{
  if (self->coloring != ali_raster_layer_get_coloring (self->layer))
    take_coloring (self, ali_raster_layer_get_coloring (self->layer));
  if (g_hash_table_size (self->entries) > self->n_used + MAX_SPARE)
    g_hash_table_foreach_remove (self->entries, is_spare, self);
  self->picture++;
  self->n_used = 0;
}

/* Fills in the tile and those around it, row by row, with NULL where there is none. Returns a bit for each. */
static guint
find_neighbours (AliTileTextures *self, AliTileKey key, const AliTile *tiles[9])
{
  guint found = 0;

  for (int i = 0; i < 9; i++)
    {
      const AliTile *tile = ali_tile_store_find (ali_raster_layer_get_tiles (self->layer),
                                                 (AliTileKey){ key.level, key.x + i % 3 - 1, key.y + i / 3 - 1 });

      tiles[i] = tile != NULL && tile->error == NULL ? tile : NULL;
      found |= (guint) (tiles[i] != NULL) << i;
    }
  return found;
}

/* One tile and the cells around it. */
typedef struct
{
  const AliTile **tiles;
  int width, height; /* of the tile */
  gsize cell_size;
  gboolean has_one_value;
} Surroundings;

/* Where there is no neighbour, the edge repeats. */
static void
copy_border_cell (const Surroundings *around, int x, int y, guint8 *cell)
{
  int column = x < 0 ? 0 : x < around->width ? 1 : 2, row = y < 0 ? 0 : y < around->height ? 1 : 2;
  const AliTile *tile;

  if (around->tiles[3 + column] == NULL)
    {
      x = CLAMP (x, 0, around->width - 1);
      column = 1;
    }
  if (around->tiles[3 * row + column] == NULL)
    {
      y = CLAMP (y, 0, around->height - 1);
      row = 1;
    }
  tile = around->tiles[3 * row + column];
  x = (x + ALI_TILE_SIDE) % ALI_TILE_SIDE;
  y = (y + ALI_TILE_SIDE) % ALI_TILE_SIDE;
  if (tile->cells != NULL)
    memcpy (cell, (const guint8 *) tile->cells + (y * ALI_TILE_SIDE + x) * around->cell_size, around->cell_size);
  else
    memcpy (cell, (float[4]){ around->has_one_value ? ALI_TILE_NO_DATA : 0 }, around->cell_size);
}

static void
upload (AliTileTextures *self, Entry *entry, const AliTile *tiles[9])
{
  const AliRecipe *recipe = &self->coloring->recipe;
  gsize size = ali_recipe_get_cell_size (recipe);
  g_autofree guint8 *cells = g_malloc0 (size * SIDE * SIDE);
  Surroundings around = { tiles, 0, 0, size, recipe->format == ALI_TILE_VALUES };

  ali_grid_measure_tile (ali_raster_layer_get_grid (self->layer), entry->key, &around.width, &around.height);
  for (int y = -ALI_TILE_BORDER; y < around.height + ALI_TILE_BORDER; y++)
    {
      guint8 *row = cells + size * ((y + ALI_TILE_BORDER) * SIDE + ALI_TILE_BORDER);
      gboolean is_inside = y >= 0 && y < around.height;

      if (is_inside)
        memcpy (row, (const guint8 *) tiles[4]->cells + size * y * ALI_TILE_SIDE, size * around.width);
      for (int x = -ALI_TILE_BORDER; x < around.width + ALI_TILE_BORDER;
           x += is_inside && x == -1 ? around.width + 1 : 1)
        copy_border_cell (&around, x, y, row + (gssize) size * x);
    }
  if (recipe->format == ALI_TILE_BYTES)
    ali_gl_make_picture (&entry->values, SIDE, SIDE);
  else
    ali_gl_make_texture (&entry->values, formats[recipe->format].sized, SIDE, SIDE);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, formats[recipe->format].channels, formats[recipe->format].type,
                   cells);
  entry->is_colored = FALSE;
}

/* A shader reads bytes as shares of 255. */
static void
set_limits (AliTileTextures *self, const char *uniform, const double limits[3])
{
  const AliRecipe *recipe = &self->coloring->recipe;
  float values[3];

  for (guint i = 0; i < 3; i++)
    values[i] = ali_recipe_narrow (recipe, i, limits[i]) / (recipe->format == ALI_TILE_BYTES ? 255.0F : 1.0F);
  glUniform3fv (ali_gl_uniform (self->gl, uniform), 1, values);
}

static void
set_light (AliTileTextures *self, AliTileKey key)
{
  const AliRasterStyle *style = ali_raster_layer_get_style (self->layer);
  const AliGrid *grid = ali_raster_layer_get_grid (self->layer);
  const AliCrs *crs = ali_layer_get_crs (ALI_LAYER (self->layer));
  AliPoint scale = ali_grid_get_scale (grid, key.level);
  AliPoint corner = { (key.x * ALI_TILE_SIDE - ALI_TILE_BORDER) / scale.x,
                      (key.y * ALI_TILE_SIDE - ALI_TILE_BORDER) / scale.y };
  AliPoint across = ali_point_times (grid->from_cells.x_axis, 1 / scale.x);
  AliPoint down = ali_point_times (grid->from_cells.y_axis, 1 / scale.y);
  double factor = style->exaggeration * ali_layer_get_height_unit (ALI_LAYER (self->layer)) /
                  (crs != NULL ? ali_crs_metres_per_unit (crs, 0) : 1) / ali_point_cross (across, down);
  double radians = ali_crs_is_geographic (crs) ? G_PI / 180 : 0;
  double azimuth = style->azimuth * G_PI / 180, altitude = style->altitude * G_PI / 180;
  float to_slope[] = { (float) (down.y * factor), (float) (-down.x * factor), (float) (-across.y * factor),
                       (float) (across.x * factor) };

  glUniformMatrix2fv (ali_gl_uniform (self->gl, "to_slope"), 1, GL_FALSE, to_slope);
  glUniform3f (ali_gl_uniform (self->gl, "latitude"), (float) (across.y * radians), (float) (down.y * radians),
               (float) (ali_affine_apply (&grid->from_cells, corner).y * radians));
  glUniform3f (ali_gl_uniform (self->gl, "sun"), (float) (sin (azimuth) * cos (altitude)),
               (float) (cos (azimuth) * cos (altitude)), (float) sin (altitude));
}

static void
color (AliTileTextures *self, Entry *entry)
{
  const AliRasterStyle *style = ali_raster_layer_get_style (self->layer);
  const AliColoring *coloring = self->coloring;
  gboolean has_bands = coloring->recipe.format != ALI_TILE_VALUES;
  gboolean is_shaded = style->kind == ALI_RASTER_HILLSHADE || (style->is_shaded && ali_raster_style_has_value (style));
  gboolean searches = coloring->lookup == ALI_LOOKUP_BREAKS || coloring->lookup == ALI_LOOKUP_KEYS;
  int width, height;

  if (entry->colors == 0)
    ali_gl_make_picture (&entry->colors, SIDE, SIDE);
  ali_gl_attach (&self->framebuffer, &entry->colors, 1);
  ali_gl_use (self->gl, has_bands                             ? ALI_PROGRAM_BAND_COLORS
                        : style->kind == ALI_RASTER_HILLSHADE ? ALI_PROGRAM_HILLSHADE
                        : is_shaded                           ? ALI_PROGRAM_SHADED_COLORS
                                                              : ALI_PROGRAM_VALUE_COLORS);
  ali_gl_bind_texture (1, self->table);
  ali_gl_bind_texture (0, entry->values);
  set_limits (self, "low", coloring->low);
  set_limits (self, "high", coloring->high);
  glUniform1i (ali_gl_uniform (self->gl, "is_premultiplied"), coloring->recipe.format == ALI_TILE_BYTES);
  glUniform1i (ali_gl_uniform (self->gl, "lookup"), (int) coloring->lookup);
  glUniform1i (ali_gl_uniform (self->gl, "n_colors"), (int) coloring->table->len);
  glUniform1i (ali_gl_uniform (self->gl, "first_step"),
               searches ? 1 << (g_bit_storage (coloring->table->len - 1) - 1) : 0);
  if (is_shaded)
    set_light (self, entry->key);
  ali_grid_measure_tile (ali_raster_layer_get_grid (self->layer), entry->key, &width, &height);
  ali_gl_draw (self->gl, (AliRect){ 0, 0, width + 2 * ALI_TILE_BORDER, height + 2 * ALI_TILE_BORDER }, FALSE);
  entry->is_colored = TRUE;
}

static gboolean
shows_values_as_they_are (const AliColoring *coloring)
{
  for (guint i = 0; i < 3; i++)
    if (coloring->low[i] != 0 || coloring->high[i] != 255)
      return FALSE;
  return coloring->recipe.format == ALI_TILE_BYTES;
}

GLuint
ali_tile_textures_get (AliTileTextures *self, const AliTile *tile)
{
  Entry *entry = g_hash_table_lookup (self->entries, &tile->key);
  const AliTile *tiles[9];
  guint neighbours = find_neighbours (self, tile->key, tiles);

  if (entry == NULL)
    {
      entry = g_memdup2 (&(Entry){ tile->key }, sizeof *entry);
      g_hash_table_insert (self->entries, &entry->key, entry);
    }
  self->n_used += entry->picture != self->picture;
  entry->picture = self->picture;
  if ((neighbours & ~entry->neighbours) != 0)
    {
      upload (self, entry, tiles);
      entry->neighbours = neighbours;
    }
  if (shows_values_as_they_are (self->coloring))
    return entry->values;
  if (!entry->is_colored)
    color (self, entry);
  return entry->colors;
}
