#include "render/ali-mosaic.h"

constexpr guint PIECES_IN_A_ROW = 256;

typedef struct
{
  float pixels[4], axes[4], anchor[4], base[4];
} Piece;

/* The pieces of one tile. */
typedef struct
{
  AliTileKey key;
  int first, count;
  AliBox pixels;
  gboolean is_magnified;

  /* From the last gathering. */
  GLuint texture; /* 0 if there is nothing to draw */
  float size[2], to_texture[4];
  gboolean is_crisp;
} Run;

static Piece
pack_piece (const AliPiece *piece)
{
  const AliAffine *fit = &piece->to_cells;
  AliBox pixels = piece->pixels;
  AliPoint cell = { floor (fit->to.x), floor (fit->to.y) };

  return (Piece){
    { (float) pixels.x0, (float) pixels.y0, (float) pixels.x1, (float) pixels.y1 },
    { (float) fit->x_axis.x, (float) fit->x_axis.y, (float) fit->y_axis.x, (float) fit->y_axis.y },
    { (float) fit->from.x, (float) fit->from.y, (float) (fit->to.x - cell.x), (float) (fit->to.y - cell.y) },
    { (float) (cell.x - piece->key.x * ALI_TILE_SIDE), (float) (cell.y - piece->key.y * ALI_TILE_SIDE) },
  };
}

void
ali_mosaic_plan (AliMosaic *self, AliRasterLayer *layer, double metre)
{
  AliLocator locator = ali_raster_layer_get_locator (layer);
  g_autoptr (GArray) plan = ali_warp_plan (&locator, self->box, self->width, self->height, metre);
  g_autoptr (GArray) pieces = g_array_new (FALSE, TRUE, sizeof (Piece));
  int n_rows;

  self->runs = g_array_new (FALSE, FALSE, sizeof (Run));
  for (guint i = 0; i < plan->len; i++)
    {
      const AliPiece *piece = &g_array_index (plan, AliPiece, i);
      Run *run;

      if (i == 0 || !ali_tile_key_equal (&piece->key, &piece[-1].key))
        g_array_append_vals (self->runs, &(Run){ piece->key, (int) pieces->len, 0, ALI_BOX_EMPTY }, 1);
      if (ali_box_is_empty (piece->pixels))
        continue;
      run = &g_array_index (self->runs, Run, self->runs->len - 1);
      run->count++;
      run->pixels = ali_box_union (run->pixels, piece->pixels);
      run->is_magnified |= piece->is_magnified;
      g_array_append_vals (pieces, (Piece[]){ pack_piece (piece) }, 1);
    }
  n_rows = (int) (pieces->len / PIECES_IN_A_ROW) + 1;
  g_array_set_size (pieces, n_rows * PIECES_IN_A_ROW);
  ali_gl_make_texture (&self->pieces, GL_RGBA32F, 4 * PIECES_IN_A_ROW, n_rows);
  glTexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, 4 * PIECES_IN_A_ROW, n_rows, GL_RGBA, GL_FLOAT, pieces->data);
}

void
ali_mosaic_clear (AliMosaic *self)
{
  g_clear_pointer (&self->runs, g_array_unref);
  glDeleteTextures (1, &self->pieces);
  glDeleteTextures (1, &self->image);
}

void
ali_mosaic_list_tiles (const AliMosaic *self, GArray *keys)
{
  for (guint i = 0; i < self->runs->len; i++)
    g_array_append_val (keys, g_array_index (self->runs, Run, i).key);
}

static const AliTile *
find_finest (AliRasterLayer *layer, AliTileKey key)
{
  for (int top = ali_grid_get_top_level (ali_raster_layer_get_grid (layer)); key.level <= top;
       key = ali_tile_key_above (key, 1))
    {
      const AliTile *tile = ali_tile_store_find (ali_raster_layer_get_tiles (layer), key);

      if (tile != NULL && tile->error == NULL)
        return tile;
    }
  return NULL;
}

static void
fit_run (Run *run, const AliGrid *grid, AliTileKey shown)
{
  AliPoint fine = ali_grid_get_scale (grid, run->key.level), coarse = ali_grid_get_scale (grid, shown.level);
  AliPoint factor = { coarse.x / fine.x, coarse.y / fine.y };
  double terms[] = { factor.x, factor.y, (run->key.x * factor.x - shown.x) * ALI_TILE_SIDE + ALI_TILE_BORDER,
                     (run->key.y * factor.y - shown.y) * ALI_TILE_SIDE + ALI_TILE_BORDER };
  int width, height;

  ali_grid_measure_tile (grid, run->key, &width, &height);
  run->size[0] = (float) width;
  run->size[1] = (float) height;
  for (guint i = 0; i < 4; i++)
    run->to_texture[i] = (float) (terms[i] / ALI_TILE_TEXTURE_SIDE);
}

gboolean
ali_mosaic_gather (AliMosaic *self, AliRasterLayer *layer, AliTileTextures *textures)
{
  gboolean shows_all = TRUE;

  for (guint i = 0; i < self->runs->len; i++)
    {
      Run *run = &g_array_index (self->runs, Run, i);
      const AliTile *tile = run->count > 0 ? find_finest (layer, run->key) : NULL;

      shows_all &= tile != NULL || run->count == 0;
      run->texture = tile != NULL && tile->cells != NULL ? ali_tile_textures_get (textures, tile) : 0;
      if (run->texture == 0)
        continue;
      run->is_crisp = run->is_magnified && tile->key.level == 0 && !ali_raster_layer_get_style (layer)->is_smooth;
      fit_run (run, ali_raster_layer_get_grid (layer), tile->key);
    }
  return shows_all;
}

/* Without @pass, into the bound framebuffer. */
static void
draw_runs (const AliMosaic *self, AliGl *gl, const AliPass *pass, AliRect region)
{
  AliRect origin = pass != NULL ? pass->target->rect : region;

  ali_gl_use (gl, ALI_PROGRAM_TILES);
  ali_gl_bind_texture (1, self->pieces);
  glUniform2f (ali_gl_uniform (gl, "picture_corner"), (float) origin.x0, (float) origin.y0);
  glUniform1f (ali_gl_uniform (gl, "opacity"), 1);
  glUniform4f (ali_gl_uniform (gl, "viewport"), (float) region.x0, (float) region.y0, (float) region.x1,
               (float) region.y1);
  for (guint i = 0; i < self->runs->len; i++)
    {
      const Run *run = &g_array_index (self->runs, Run, i);

      if (run->texture == 0 || ali_rect_is_empty (ali_rect_touched (region, run->pixels)))
        continue;
      ali_gl_bind_texture (0, run->texture);
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, run->is_crisp ? GL_NEAREST : GL_LINEAR);
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, run->is_crisp ? GL_NEAREST : GL_LINEAR);
      glUniform1i (ali_gl_uniform (gl, "first_piece"), run->first);
      glUniform1i (ali_gl_uniform (gl, "is_crisp"), run->is_crisp);
      glUniform2fv (ali_gl_uniform (gl, "tile_size"), 1, run->size);
      glUniform4fv (ali_gl_uniform (gl, "to_texture"), 1, run->to_texture);
      gl->n_vertices = 6 * run->count;
      if (pass != NULL)
        ali_target_draw (pass, gl, region);
      else
        ali_gl_draw (gl, region, FALSE);
    }
}

void
ali_mosaic_draw (const AliMosaic *self, AliGl *gl, const AliPass *pass, AliRect region)
{
  draw_runs (self, gl, pass, region);
}

void
ali_mosaic_make_image (AliMosaic *self, AliGl *gl)
{
  GLuint framebuffer = 0;

  if (self->image == 0)
    ali_gl_make_picture (&self->image, self->width, self->height);
  ali_gl_attach (&framebuffer, &self->image, 1);
  glClearBufferfv (GL_COLOR, 0, (GLfloat[4]){ 0 });
  draw_runs (self, gl, NULL, (AliRect){ 0, 0, self->width, self->height });
  glDeleteFramebuffers (1, &framebuffer);
}
