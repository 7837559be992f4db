#include "render/ali-painter.h"

#include "render/ali-mosaic.h"

/* A flat view has one mosaic, and a tilted one up to this many. Each is coarser than the one before, and takes that in.
 */
constexpr guint MAX_MOSAICS = 5;

/* Each reaches this many times as far as the one before, and the last to the horizon. */
constexpr double RANGE_STEP = 2.5;
constexpr double HORIZON = 1000.0;
constexpr double LARGEST_SIDE = 2048.0;

/* One more has the surroundings, for when the view turns. In its pixels, and in lengths of the view. */
constexpr double SURROUNDINGS_SIDE = 640.0;
constexpr double SURROUNDINGS_REACH = 4.0;

/* The tiles so many levels up are read first. */
constexpr int PREVIEW_STEPS = 3;

typedef struct
{
  AliPainter head;
  AliTileTextures *textures;

  AliCamera camera; /* that the rest is for */
  AliTerrain *terrain;
  AliMosaic mosaics[MAX_MOSAICS];
  guint n_mosaics;
  GArray *keys;

  gboolean has_images, shows_all;
  gboolean is_waiting; /* for the first tiles of this plan, and draws nothing until then */
} RasterPainter;

static AliRasterLayer *
get_layer (const RasterPainter *self)
{
  return ALI_RASTER_LAYER (self->head.layer);
}

static int
count_pixels (double length, double pixel_size)
{
  return (int) fmax (fmin (ceil (length / pixel_size), LARGEST_SIDE), 1);
}

static void
add_mosaic (RasterPainter *self, AliBox box, double pixel_size)
{
  if (box.x0 < box.x1 && box.y0 < box.y1)
    self->mosaics[self->n_mosaics++] =
        (AliMosaic){ box, count_pixels (box.x1 - box.x0, pixel_size), count_pixels (box.y1 - box.y0, pixel_size) };
}

static void
add_tilted_mosaics (RasterPainter *self)
{
  const AliCamera *camera = &self->camera;
  AliBox extent =
      ali_transform_fit (ali_layer_get_transform (self->head.layer), ali_layer_get_extent (self->head.layer)).bounds;
  AliBox pixels = { 0, 0, camera->width, camera->height };
  AliHeights heights = ali_terrain_get_heights (self->terrain, extent);
  AliBox all = ali_box_intersection (extent, ali_camera_get_footprint (camera, pixels, heights, HORIZON));
  AliBox around;
  AliSight sight;
  double distance;

  if (!ali_camera_sees_box (camera, all, heights, pixels, &sight))
    return;
  distance = fmax (sight.pixel_size / camera->pixel_size, 1 / RANGE_STEP);
  for (guint i = 1; i < MAX_MOSAICS; i++)
    {
      double size = camera->pixel_size * distance * sqrt (RANGE_STEP) / 1.25;
      AliBox box = all;

      distance *= RANGE_STEP;
      if (i + 1 < MAX_MOSAICS)
        box = ali_box_intersection (all, ali_camera_get_footprint (camera, pixels, heights, distance));
      add_mosaic (self, box, size);
      if (ali_box_contains (box, all))
        break;
    }
  around = ali_box_around (camera->center, SURROUNDINGS_REACH * ali_box_size (pixels) * camera->pixel_size);
  around = ali_box_union (all, ali_box_intersection (extent, around));
  if (!ali_box_contains (all, around))
    add_mosaic (self, around, ali_box_size (around) / SURROUNDINGS_SIDE);
}

/* Each once, and the coarse first. */
static void
list_tiles (RasterPainter *self)
{
  const AliGrid *grid = ali_raster_layer_get_grid (get_layer (self));
  int top = ali_grid_get_top_level (grid);
  guint n_kept = 0;

  g_array_set_size (self->keys, 0);
  for (guint i = 0; i < self->n_mosaics; i++)
    ali_mosaic_list_tiles (&self->mosaics[i], self->keys);
  for (guint i = grid->has_overviews ? self->keys->len : 0; i-- > 0;)
    {
      AliTileKey key = g_array_index (self->keys, AliTileKey, i);

      key = ali_tile_key_above (key, MIN (PREVIEW_STEPS, top - key.level));
      g_array_append_val (self->keys, key);
    }
  g_array_sort (self->keys, ali_tile_key_compare);
  for (guint i = 0; i < self->keys->len; i++)
    if (i == 0 || !ali_tile_key_equal (&g_array_index (self->keys, AliTileKey, i),
                                       &g_array_index (self->keys, AliTileKey, n_kept - 1)))
      g_array_index (self->keys, AliTileKey, n_kept++) = g_array_index (self->keys, AliTileKey, i);
  g_array_set_size (self->keys, n_kept);
}

static void
forget_plan (RasterPainter *self)
{
  for (; self->n_mosaics > 0; self->n_mosaics--)
    ali_mosaic_clear (&self->mosaics[self->n_mosaics - 1]);
  g_clear_pointer (&self->terrain, ali_terrain_unref);
  self->camera = (AliCamera){ 0 };
}

/* Either may be NULL. The map makes a level one anew after many changes. */
static gboolean
is_same_ground (const AliTerrain *a, const AliTerrain *b)
{
  return a == b || (a != NULL && b != NULL && !a->has_relief && !b->has_relief && a->level == b->level);
}

/* Returns whether the plan is new. A moving view does with the mosaics that there are. */
static gboolean
follow_view (RasterPainter *self)
{
  const AliStudio *studio = self->head.studio;
  AliTerrain *terrain = ali_camera_is_tilted (&studio->camera) ? ali_map_get_terrain (studio->map) : NULL;

  if (self->head.pending.what & ALI_CHANGED_PROJECTION)
    forget_plan (self);
  if ((studio->is_moving && self->n_mosaics > 0) ||
      (ali_camera_equal (&self->camera, &studio->camera) && is_same_ground (terrain, self->terrain)))
    return FALSE;
  forget_plan (self);
  self->camera = studio->camera;
  self->terrain = terrain != NULL ? ali_terrain_ref (terrain) : NULL;
  if (terrain != NULL)
    add_tilted_mosaics (self);
  else
    self->mosaics[self->n_mosaics++] =
        (AliMosaic){ ali_camera_get_extent (&self->camera), self->camera.width, self->camera.height };
  for (guint i = 0; i < self->n_mosaics; i++)
    ali_mosaic_plan (&self->mosaics[i], get_layer (self), self->camera.units_per_metre);
  list_tiles (self);
  return TRUE;
}

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  RasterPainter *self = (RasterPainter *) painter;
  AliTileStore *tiles = ali_raster_layer_get_tiles (get_layer (self));
  gboolean is_new, has_all;

  if (tiles == NULL)
    return ali_layer_get_state (painter->layer) == ALI_LAYER_FAILED ? ALI_FRAME_COMPLETE : ALI_FRAME_WAITING;
  is_new = follow_view (self);
  has_all = ali_tile_store_want (tiles, self->keys, is_new);
  /* Whoever sets no deadline wants a finished picture, and drawing stand-ins would only hold up the readers. */
  if (is_new || painter->pending.what != 0)
    self->is_waiting =
        is_new && !has_all && deadline == G_MAXINT64 && ali_raster_layer_get_grid (get_layer (self))->server == NULL;
  if (self->is_waiting)
    return ALI_FRAME_WAITING;
  if (is_new || painter->pending.what != 0)
    {
      ali_tile_textures_begin (self->textures);
      self->shows_all = TRUE;
      self->has_images = FALSE;
      for (guint i = 0; i < self->n_mosaics; i++)
        self->shows_all &= ali_mosaic_gather (&self->mosaics[i], get_layer (self), self->textures);
    }
  if (ali_camera_is_tilted (&painter->studio->camera) && !self->has_images)
    {
      self->has_images = TRUE;
      for (guint i = 0; i < self->n_mosaics; i++)
        ali_mosaic_make_image (&self->mosaics[i], painter->studio->gl);
    }
  return has_all ? ALI_FRAME_COMPLETE : self->shows_all ? ALI_FRAME_COARSE : ALI_FRAME_WAITING;
}

/* Leaves out @hole, which is in the map's CRS. */
static void
drape (const AliStudio *studio, const AliMosaic *mosaic, AliBox hole, const AliPass *pass, AliRect region)
{
  const AliFloor *floor = ali_studio_lay_floor (studio);
  AliBox box = mosaic->box;
  AliPoint corner = { box.x0, box.y1 }, size = { box.x1 - box.x0, box.y0 - box.y1 };
  AliPoint offset = ali_point_minus (corner, studio->camera.center);
  double factor = 1 / studio->camera.pixel_size;
  AliSight sight;

  if (!ali_camera_sees_box (&studio->camera, box, ali_terrain_get_heights (floor->terrain, box),
                            ali_rect_to_box (region), &sight))
    return;
  ali_gl_use (studio->gl, ALI_PROGRAM_DRAPED_IMAGE);
  ali_gl_bind_texture (0, mosaic->image);
  glUniform4f (ali_gl_uniform (studio->gl, "placement"), (float) (offset.x * factor), (float) (offset.y * factor),
               (float) (size.x * factor), (float) (size.y * factor));
  if (ali_box_is_empty (hole))
    glUniform4f (ali_gl_uniform (studio->gl, "hole"), -1, -1, -1, -1);
  else
    glUniform4f (ali_gl_uniform (studio->gl, "hole"), (float) ((hole.x0 - corner.x) / size.x),
                 (float) ((hole.y1 - corner.y) / size.y), (float) ((hole.x1 - corner.x) / size.x),
                 (float) ((hole.y0 - corner.y) / size.y));
  ali_floor_draw (floor, pass, studio->gl, ali_rect_touched (region, sight.pixels));
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  const RasterPainter *self = (RasterPainter *) painter;

  for (guint i = 0; !self->is_waiting && i < self->n_mosaics; i++)
    if (ali_camera_is_tilted (&painter->studio->camera))
      drape (painter->studio, &self->mosaics[i], i > 0 ? self->mosaics[i - 1].box : ALI_BOX_EMPTY, pass, region);
    else
      ali_mosaic_draw (&self->mosaics[i], painter->studio->gl, pass, region);
}

static void
clear (AliPainter *painter)
{
  RasterPainter *self = (RasterPainter *) painter;

  forget_plan (self);
  ali_tile_textures_free (self->textures);
  g_array_unref (self->keys);
}

AliPainter *
ali_raster_painter_new (const AliPainter *head)
{
  RasterPainter *self = g_new (RasterPainter, 1);

  *self = (RasterPainter){ *head, ali_tile_textures_new (head->studio->gl, ALI_RASTER_LAYER (head->layer)),
                           .keys = g_array_new (FALSE, FALSE, sizeof (AliTileKey)) };
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  return &self->head;
}
