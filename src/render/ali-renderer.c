#include "render/ali-renderer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-display.h"
#include "render/ali-label-painter.h"
#include "render/ali-painter.h"

struct _AliRenderer
{
  AliStudio studio;
  GHashTable *painters; /* by layer */
  guint32 last_number;
  AliLabelPainter *labels;

  AliTarget view, probe;
  AliFloor floor;
  gsize room_for_ids;
  double coarseness;
  AliCamera drawn_camera;
  gboolean drawn_draft;
  AliBox damage; /* in pixels */
  gboolean order_changed;

  AliRenderer *printer; /* draws exports, with @print_camera and without labels */
  AliCamera print_camera;
  gboolean is_printer, is_paused;

  GLuint hover_buffer;
  GLsync hover_fence;
  AliPoint hover_pixel;
  AliRect hover_rect;
  AliTarget hover_source; /* the view as it was laid out then */
};

static const AliCamera *
get_camera (const AliRenderer *self)
{
  return self->is_printer ? &self->print_camera : ali_map_get_camera (self->studio.map);
}

static gboolean
shows_layer (const AliRenderer *self, AliLayer *layer)
{
  return ali_layer_shows_at (layer, ali_map_get_scale_for (self->studio.map, get_camera (self)));
}

static AliRect
get_view_rect (const AliRenderer *self)
{
  return (AliRect){ 0, 0, get_camera (self)->width, get_camera (self)->height };
}

static AliBox
get_reach (const AliRenderer *self, AliLayer *layer, AliBox area)
{
  const AliCamera *camera = get_camera (self);
  double margin = 2 * ALI_CLOUD_POINT_SIZE * camera->scale_factor, lift = 0;
  AliSight sight = { ALI_BOX_EMPTY };
  AliHeights heights;

  if (isinf (area.x0))
    return area;
  if (ALI_IS_VECTOR_LAYER (layer))
    {
      AliSizing sizing = ali_vector_layer_get_sizing (ALI_VECTOR_LAYER (layer), camera);

      margin = ali_sizing_get_margin (&sizing, camera);
      lift = ali_sizing_get_lift (&sizing, camera);
    }
  area = ali_transform_fit (ali_layer_get_transform (layer), area).bounds;
  if (!ali_camera_is_tilted (camera))
    return ali_box_grow (ali_camera_box_to_pixels (camera, area), margin);
  heights = ali_heights_union (ali_layer_get_heights (layer),
                               ali_terrain_get_heights (ali_map_get_terrain (self->studio.map), area));
  heights.high += lift;
  ali_camera_sees_box (camera, area, heights, ALI_BOX_EVERYWHERE, &sight);
  return ali_box_grow (sight.pixels, margin);
}

/* These two run without the context, so they only take notes. */
static void
note_layer_change (AliMap *map, AliLayer *layer, const AliChange *change, AliRenderer *self)
{
  AliPainter *painter = g_hash_table_lookup (self->painters, layer);

  if (!ali_change_shows_on_map (change))
    return;
  if (painter != NULL)
    painter->pending = ali_change_merge (painter->pending, *change);
  /* In a tilted view, a change to one layer can move the ground under the others. */
  self->damage = ali_camera_is_tilted (get_camera (self))
                     ? ALI_BOX_EVERYWHERE
                     : ali_box_union (self->damage, get_reach (self, layer, change->area));
}

static void
note_new_order (AliRenderer *self)
{
  self->damage = ALI_BOX_EVERYWHERE;
  self->order_changed = TRUE;
}

static void
free_painter (gpointer data)
{
  AliPainter *painter = data;

  painter->clear (painter);
  g_object_unref (painter->layer);
  g_free (painter);
}

AliRenderer *
ali_renderer_new (AliMap *map, GError **error)
{
  AliGl *gl = ali_gl_new (error);
  AliRenderer *self;

  if (gl == NULL)
    return NULL;
  self = g_new0 (AliRenderer, 1);
  self->studio = (AliStudio){ g_object_ref (map), gl, ali_arena_new () };
  self->studio.rasterizer = ali_rasterizer_new (gl, self->studio.arena);
  self->studio.floor = &self->floor;
  self->studio.room_for_ids = &self->room_for_ids;
  self->room_for_ids = ALI_ID_CACHE_BYTES;
  self->painters = g_hash_table_new_full (NULL, NULL, NULL, free_painter);
  self->labels = ali_label_painter_new (map);
  glGenBuffers (1, &self->hover_buffer);
  g_signal_connect (map, "layer-changed", G_CALLBACK (note_layer_change), self);
  g_signal_connect_swapped (ali_map_get_layers (map), "items-changed", G_CALLBACK (note_new_order), self);
  return self;
}

void
ali_renderer_free (AliRenderer *self)
{
  g_signal_handlers_disconnect_by_data (self->studio.map, self);
  g_signal_handlers_disconnect_by_data (ali_map_get_layers (self->studio.map), self);
  ali_renderer_forget_print (self);
  g_hash_table_unref (self->painters);
  ali_label_painter_free (self->labels);
  ali_rasterizer_free (self->studio.rasterizer);
  ali_arena_free (self->studio.arena);
  ali_gl_free (self->studio.gl);
  ali_floor_release (&self->floor);
  ali_target_release (&self->view);
  ali_target_release (&self->probe);
  glDeleteBuffers (1, &self->hover_buffer);
  glDeleteSync (self->hover_fence);
  g_object_unref (self->studio.map);
  g_free (self);
}

static AliPainter *
get_painter (AliRenderer *self, AliLayer *layer)
{
  AliPainter *painter = g_hash_table_lookup (self->painters, layer);

  if (painter == NULL)
    {
      AliPainter head = { &self->studio, g_object_ref (layer), ++self->last_number,
                          ALI_CHANGE_EVERYWHERE (ALI_CHANGED_ROWS) };

      painter = ALI_IS_CLOUD_LAYER (layer)     ? ali_cloud_painter_new (&head)
                : ALI_IS_FEATURE_LAYER (layer) ? ali_feature_painter_new (&head)
                                               : ali_raster_painter_new (&head);
      g_hash_table_insert (self->painters, layer, painter);
    }
  return painter;
}

static gboolean
has_left (gpointer layer, gpointer painter, gpointer map)
{
  return !ali_map_find_position (map, layer, NULL);
}

static AliFrameState
draw_layer (AliRenderer *self, AliLayer *layer, AliTarget *target, AliRect region, gboolean clears, gint64 deadline)
{
  AliPainter *painter = get_painter (self, layer);
  AliFrameState state = painter->prepare (painter, region, deadline);
  AliPass pass = { target, painter->number, ali_layer_get_opacity (layer), clears,
                   ali_layer_get_display (layer).blend == ALI_BLEND_MULTIPLY };

  painter->pending = ALI_CHANGE_NONE;
  if (!ali_rect_is_empty (region))
    painter->draw (painter, &pass, region);
  return state;
}

/* A cloud at the bottom of a flat view goes over every pixel anyway, which spares clearing them first. */
static AliLayer *
find_clearer (const AliRenderer *self)
{
  for (guint i = ali_map_count_layers (self->studio.map); !ali_camera_is_tilted (get_camera (self)) && i-- > 0;)
    {
      AliLayer *layer = ali_map_get_layer (self->studio.map, i);

      if (shows_layer (self, layer))
        return ALI_IS_CLOUD_LAYER (layer) ? layer : NULL;
    }
  return NULL;
}

/* Only a lone cloud is drawn into texels that are larger than a pixel. */
static void
choose_cell (AliRenderer *self)
{
  guint n_visible = 0;

  for (guint i = 0; i < ali_map_count_layers (self->studio.map); i++)
    n_visible += ali_map_shows_layer (self->studio.map, ali_map_get_layer (self->studio.map, i));
  self->view.has_one_layer = n_visible == 1 && find_clearer (self) != NULL;
  if (!self->view.has_one_layer && self->view.cell > 1 && ali_target_set_cell (&self->view, 1))
    self->damage = ALI_BOX_EVERYWHERE;
}

void
ali_renderer_set_coarseness (AliRenderer *self, double coarseness)
{
  self->coarseness = coarseness;
}

static gboolean
shows_new_look (gpointer layer, gpointer value, gpointer renderer)
{
  const AliPainter *painter = value;

  return painter->is_restyled != NULL && shows_layer (renderer, layer) && painter->is_restyled (painter);
}

gboolean
ali_renderer_is_restyled (AliRenderer *self)
{
  return g_hash_table_find (self->painters, shows_new_look, self) != NULL;
}

static gboolean
is_draft (const AliRenderer *self)
{
  return self->studio.is_moving || self->studio.coarseness > 1;
}

static void
set_up_studio (AliRenderer *self, double coarseness)
{
  const AliCamera *camera = get_camera (self);
  AliStudio *studio = &self->studio;

  studio->camera = *camera;
  studio->symbol_scale = camera->scale_factor;
  studio->is_moving = coarseness > 0 && ali_camera_is_tilted (camera);
  studio->coarseness = fmax (coarseness, 1);
  if (!is_draft (self))
    return;
  studio->camera.width = (int) ceil (camera->width / coarseness);
  studio->camera.height = (int) ceil (camera->height / coarseness);
  studio->camera.pixel_size *= (double) camera->height / studio->camera.height;
  studio->symbol_scale /= coarseness;
  studio->camera.scale_factor = studio->symbol_scale;
}

gboolean
ali_renderer_draw (AliRenderer *self, gint64 deadline, AliFrameState *state, GError **error)
{
  AliMap *map = self->studio.map;
  const AliCamera *camera = get_camera (self);
  const AliLayer *clearer;
  AliRect whole, region;
  GLint largest;

  *state = ALI_FRAME_WAITING;
  if (self->is_paused)
    return TRUE;
  glGetIntegerv (GL_MAX_TEXTURE_SIZE, &largest);
  if (MAX (camera->width, camera->height) > largest)
    return ali_fail (error, ALI_ERROR_GRAPHICS, _ ("The graphics driver draws at most %d pixels each way."), largest);
  if (self->order_changed)
    g_hash_table_foreach_remove (self->painters, has_left, map);
  self->order_changed = FALSE;
  choose_cell (self);
  set_up_studio (self, self->coarseness);
  camera = &self->studio.camera;
  whole = (AliRect){ 0, 0, camera->width, camera->height };
  if (!ali_camera_equal (camera, &self->drawn_camera) || is_draft (self) != self->drawn_draft)
    self->damage = ALI_BOX_EVERYWHERE;
  *state = ali_label_painter_prepare (self->labels, is_draft (self) || self->is_printer ? NULL : camera, deadline,
                                      &self->damage);
  region = ali_rect_touched (whole, self->damage);
  self->drawn_camera = *camera;
  self->drawn_draft = is_draft (self);
  ali_target_move (&self->view, whole, ali_camera_is_tilted (camera));
  clearer = find_clearer (self);
  if (clearer == NULL)
    ali_target_clear (&self->view, region);

  for (guint i = ali_map_count_layers (map); i-- > 0;)
    if (shows_layer (self, ali_map_get_layer (map, i)))
      {
        AliLayer *layer = ali_map_get_layer (map, i);
        AliFrameState reached = draw_layer (self, layer, &self->view, region, layer == clearer, deadline);

        *state = MAX (*state, reached);
      }
  ali_label_painter_draw (self->labels, self->studio.gl, &self->view, region);
  self->damage = *state == ALI_FRAME_ROUGH ? ali_rect_to_box (region) : ALI_BOX_EMPTY;
  return ali_gl_check (self->studio.gl, error);
}

AliRenderer *
ali_renderer_begin_print (AliRenderer *self, const AliCamera *camera, GError **error)
{
  if (self->printer == NULL)
    self->printer = ali_renderer_new (self->studio.map, error);
  if (self->printer == NULL)
    return NULL;
  self->printer->is_printer = self->is_paused = TRUE;
  self->printer->room_for_ids = 0;
  self->printer->studio.gl->is_software = FALSE; /* so that no detail is given up for speed */
  self->printer->print_camera = *camera;
  return self->printer;
}

void
ali_renderer_end_print (AliRenderer *self)
{
  self->is_paused = FALSE;
}

void
ali_renderer_forget_print (AliRenderer *self)
{
  g_clear_pointer (&self->printer, ali_renderer_free);
}

void
ali_renderer_finish (AliRenderer *self)
{
  glFinish ();
}

guint8 *
ali_renderer_read_picture (AliRenderer *self)
{
  return ali_target_read_picture (&self->view);
}

static void
use_present_program (AliRenderer *self, AliProgram program, AliColor tint)
{
  const AliCamera *camera = get_camera (self);
  AliGl *gl = self->studio.gl;
  AliPoint corner =
      ali_camera_to_pixel (&self->drawn_camera, ali_camera_to_map (camera, (AliPoint){ 0, camera->height }));
  float factor = (float) (camera->pixel_size / self->drawn_camera.pixel_size);

  if (ali_camera_is_tilted (camera) || ali_camera_is_tilted (&self->drawn_camera))
    {
      corner = (AliPoint){ 0, self->drawn_camera.height };
      factor = (float) self->drawn_camera.height / (float) camera->height;
    }
  corner = ali_point_times (corner, 1.0 / MAX (self->view.cell, 1));
  factor /= (float) MAX (self->view.cell, 1);
  ali_gl_use (gl, program);
  glUniform4f (ali_gl_uniform (gl, "mapping"), factor, -factor, (float) corner.x, (float) corner.y);
  glUniform3f (ali_gl_uniform (gl, "tint"), (float) ali_color_channel (tint, 0), (float) ali_color_channel (tint, 1),
               (float) ali_color_channel (tint, 2));
}

void
ali_renderer_present (AliRenderer *self, const AliPresentation *presentation)
{
  const AliHit *hit = &presentation->hovered;
  const AliPainter *painter = g_hash_table_lookup (self->painters, hit->layer);
  AliGl *gl = self->studio.gl;
  AliRect view = get_view_rect (self), rect;

  glBindFramebuffer (GL_FRAMEBUFFER, presentation->framebuffer);
  use_present_program (self, ALI_PROGRAM_PRESENT, presentation->background);
  ali_gl_bind_texture (0, self->view.textures[ALI_TARGET_PICTURE]);
  ali_gl_draw (gl, view, FALSE);

  if (painter == NULL || self->drawn_draft || !ALI_IS_FEATURE_LAYER (hit->layer) ||
      hit->row >= ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (hit->layer)))
    return;
  rect = ali_rect_touched (
      view, get_reach (self, hit->layer, ali_feature_layer_get_box (ALI_FEATURE_LAYER (hit->layer), hit->row)));
  use_present_program (self, ALI_PROGRAM_HOVER, presentation->accent);
  ali_gl_bind_texture (0, self->view.textures[ALI_TARGET_IDENTITIES]);
  glUniform2ui (ali_gl_uniform (gl, "hovered"), painter->number, hit->row);
  glUniform1i (ali_gl_uniform (gl, "width"), (int) ceil (get_camera (self)->scale_factor));
  ali_gl_draw (gl, (AliRect){ rect.x0, view.y1 - rect.y1, rect.x1, view.y1 - rect.y0 }, TRUE);
}

static double
get_pick_radius (const AliRenderer *self)
{
  return ALI_PICK_RADIUS * get_camera (self)->scale_factor;
}

static AliRect
get_pick_rect (const AliRenderer *self, AliRect limit, AliPoint pixel)
{
  return ali_rect_touched (
      limit, ali_box_around ((AliPoint){ floor (pixel.x) + 0.5, floor (pixel.y) + 0.5 }, get_pick_radius (self)));
}

static gsize
count_pixels (AliRect rect)
{
  return (gsize) (rect.x1 - rect.x0) * (rect.y1 - rect.y0);
}

static gboolean
has_number (gpointer layer, gpointer painter, gpointer number)
{
  return ((AliPainter *) painter)->number == GPOINTER_TO_UINT (number);
}

static void
add_hit (GArray *hits, AliHit hit)
{
  for (guint i = 0; i < hits->len; i++)
    {
      AliHit *known = &g_array_index (hits, AliHit, i);

      if (known->layer == hit.layer && known->row == hit.row)
        {
          known->distance = MIN (known->distance, hit.distance);
          return;
        }
    }
  g_array_append_val (hits, hit);
}

static GArray *
list_hits (AliRenderer *self, const AliTarget *target, const AliIdentity *texels, AliRect rect, AliPoint pixel)
{
  GArray *hits = g_array_new (FALSE, FALSE, sizeof (AliHit));
  AliRect read = ali_target_locate (target, rect);

  for (int y = rect.y0; y < rect.y1; y++)
    for (int x = rect.x0; x < rect.x1; x++)
      {
        AliRect at = ali_target_locate (target, (AliRect){ x, y, x + 1, y + 1 });
        const AliIdentity *identities = &texels[(at.y0 - read.y0) * (read.x1 - read.x0) + at.x0 - read.x0];
        double distance = hypot (x - floor (pixel.x), y - floor (pixel.y));
        const AliPainter *painter = identities->layer != 0 ? g_hash_table_find (self->painters, has_number,
                                                                                GUINT_TO_POINTER (identities->layer))
                                                           : NULL;

        /* A raster is hit only right under the pointer. */
        if (painter != NULL && distance <= (identities->id != 0 ? get_pick_radius (self) : 0))
          add_hit (hits,
                   (AliHit){ painter->layer, identities->id != 0 ? ali_id_to_row (identities->id) : 0, distance });
      }
  return hits;
}

static gboolean
is_up_to_date (const AliRenderer *self)
{
  return ali_camera_equal (get_camera (self), &self->drawn_camera) && !self->drawn_draft &&
         ali_box_is_empty (self->damage);
}

/* Draws @layer or, for NULL, all that are visible. */
static void
draw_probe (AliRenderer *self, AliLayer *layer, AliRect rect)
{
  AliMap *map = self->studio.map;

  set_up_studio (self, 0);
  ali_target_move (&self->probe, rect, ali_camera_is_tilted (get_camera (self)));
  ali_target_clear (&self->probe, rect);
  if (layer != NULL)
    draw_layer (self, layer, &self->probe, rect, layer == find_clearer (self), G_MAXINT64);
  for (guint i = ali_map_count_layers (map); layer == NULL && i-- > 0;)
    if (shows_layer (self, ali_map_get_layer (map, i)))
      draw_layer (self, ali_map_get_layer (map, i), &self->probe, rect, FALSE, G_MAXINT64);
}

GArray *
ali_renderer_probe (AliRenderer *self, AliLayer *layer, AliPoint pixel)
{
  AliRect rect = get_pick_rect (self, get_view_rect (self), pixel);
  g_autofree AliIdentity *identities = g_new0 (AliIdentity, count_pixels (rect) + 1);
  gboolean is_drawn = layer == NULL && is_up_to_date (self);

  if (!ali_rect_is_empty (rect))
    {
      if (!is_drawn)
        draw_probe (self, layer, rect);
      ali_target_read_identities (is_drawn ? &self->view : &self->probe, rect, identities);
    }
  return list_hits (self, is_drawn ? &self->view : &self->probe, identities, rect, pixel);
}

/* The nearness of each pixel of @rect in the last picture, as the layer of an identity. Free with g_free(). */
static AliIdentity *
read_depths (AliRenderer *self, AliRect rect)
{
  AliIdentity *depths = g_new0 (AliIdentity, count_pixels (rect));
  AliGl *gl = self->studio.gl;

  ali_target_move (&self->probe, rect, FALSE);
  ali_gl_use (gl, ALI_PROGRAM_SURFACE);
  ali_gl_bind_texture (0, self->view.depth);
  glUniform2i (ali_gl_uniform (gl, "corner"), rect.x0, rect.y0);
  ali_target_draw (&(AliPass){ &self->probe }, gl, rect);
  ali_target_read_identities (&self->probe, rect, depths);
  return depths;
}

gboolean
ali_renderer_find_surface (AliRenderer *self, AliPoint pixel, AliXyz *place)
{
  AliPoint at = ali_point_times (pixel, (double) self->drawn_camera.height / get_camera (self)->height);
  AliRect rect = get_pick_rect (self, self->view.rect, at);
  g_autofree AliIdentity *depths = NULL;
  const AliIdentity *depth;
  double least = INFINITY;

  if (self->view.depth == 0 || ali_rect_is_empty (rect))
    return FALSE;
  depth = depths = read_depths (self, rect);
  for (int y = rect.y0; y < rect.y1; y++)
    for (int x = rect.x0; x < rect.x1; x++, depth++)
      {
        double gap = hypot (x - floor (at.x), y - floor (at.y));
        float nearness;

        memcpy (&nearness, &depth->layer, sizeof nearness);
        if (!(nearness > 0) || gap >= least)
          continue;
        least = gap;
        *place = ali_camera_unproject (&self->drawn_camera, at, ALI_CAMERA_NEAR / nearness);
      }
  return isfinite (least);
}

void
ali_renderer_begin_hover (AliRenderer *self, AliPoint pixel)
{
  self->hover_pixel = pixel;
  self->hover_source = self->view;
  self->hover_rect = get_pick_rect (self, self->drawn_draft ? (AliRect){ 0 } : self->view.rect, pixel);
  glBindBuffer (GL_PIXEL_PACK_BUFFER, self->hover_buffer);
  glBufferData (GL_PIXEL_PACK_BUFFER, (GLsizeiptr) ((count_pixels (self->hover_rect) + 1) * sizeof (AliIdentity)), NULL,
                GL_STREAM_READ);
  if (!ali_rect_is_empty (self->hover_rect))
    ali_target_read_identities (&self->view, self->hover_rect, NULL);
  glBindBuffer (GL_PIXEL_PACK_BUFFER, 0);
  glDeleteSync (self->hover_fence);
  self->hover_fence = glFenceSync (GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

/* The top layer first, and within it the nearest. A tilted view has no top layer. */
static AliHit
choose_hit (AliRenderer *self, const GArray *hits)
{
  AliHit best = { 0 };
  guint best_position = G_MAXUINT, position;

  for (guint i = 0; i < hits->len; i++)
    {
      AliHit hit = g_array_index (hits, AliHit, i);

      if (!ali_map_find_position (self->studio.map, hit.layer, &position))
        continue;
      if (ali_camera_is_tilted (get_camera (self)))
        position = 0;
      if (position < best_position || (position == best_position && ali_hit_compare (&hit, &best) < 0))
        {
          best = hit;
          best_position = position;
        }
    }
  return best;
}

gboolean
ali_renderer_poll_hover (AliRenderer *self, AliHit *hit)
{
  g_autoptr (GArray) hits = NULL;
  const AliIdentity *identities;

  if (self->hover_fence == NULL ||
      glClientWaitSync (self->hover_fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED)
    return FALSE;
  glDeleteSync (g_steal_pointer (&self->hover_fence));
  glBindBuffer (GL_PIXEL_PACK_BUFFER, self->hover_buffer);
  identities =
      glMapBufferRange (GL_PIXEL_PACK_BUFFER, 0,
                        (GLsizeiptr) ((count_pixels (self->hover_rect) + 1) * sizeof (AliIdentity)), GL_MAP_READ_BIT);
  hits = list_hits (self, &self->hover_source, identities, identities != NULL ? self->hover_rect : (AliRect){ 0 },
                    self->hover_pixel);
  glUnmapBuffer (GL_PIXEL_PACK_BUFFER);
  glBindBuffer (GL_PIXEL_PACK_BUFFER, 0);
  *hit = choose_hit (self, hits);
  return TRUE;
}

int
ali_hit_compare (gconstpointer a, gconstpointer b)
{
  const AliHit *first = a, *second = b;

  if (ALI_IS_FEATURE_LAYER (first->layer) != ALI_IS_FEATURE_LAYER (second->layer))
    return ALI_IS_FEATURE_LAYER (first->layer) ? -1 : 1;
  if (first->distance != second->distance)
    return first->distance < second->distance ? -1 : 1;
  return (first->row < second->row) - (first->row > second->row);
}
