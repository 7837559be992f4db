#include "render/ali-painter.h"

#include "render/ali-paint.h"

typedef struct
{
  AliPainter head;
  AliMeshSet *meshes;
  AliPaint *paint;
  AliBrush brush;
  AliIdCache ids;
  gboolean has_all_meshes; /* of the region last prepared */
} FeaturePainter;

static AliScene
get_scene (const AliPainter *painter)
{
  const AliStudio *studio = painter->studio;
  const AliSizing *sizing = &((const FeaturePainter *) painter)->brush.sizing;
  AliScene scene = { &studio->camera, .heights = ALI_HEIGHTS_EMPTY,
                     .margin = ali_sizing_get_margin (sizing, &studio->camera),
                     .lift = ali_sizing_get_lift (sizing, &studio->camera),
                     .has_dashes = sizing->symbol->dash != ALI_DASH_SOLID };

  if (ali_camera_is_tilted (&studio->camera))
    {
      scene.terrain = ali_map_get_terrain (studio->map);
      scene.heights = ali_layer_get_heights (painter->layer);
      scene.is_moving = studio->is_moving;
    }
  return scene;
}

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  FeaturePainter *self = (FeaturePainter *) painter;
  AliScene scene;

  ali_brush_follow (&self->brush, ALI_VECTOR_LAYER (painter->layer), &painter->studio->camera, painter->pending);
  scene = get_scene (painter);
  ali_mesh_set_follow (self->meshes, painter->pending.what);
  ali_paint_follow (self->paint, painter->studio->gl, painter->pending);
  ali_id_cache_follow (&self->ids, &self->brush.sizing, &painter->studio->camera, painter->pending.what);
  self->has_all_meshes =
      ali_rect_is_empty (region) || self->ids.is_valid || ali_mesh_set_prepare (self->meshes, &scene, region, deadline);
  if (!self->has_all_meshes)
    return ALI_FRAME_ROUGH;
  return ali_layer_get_state (painter->layer) == ALI_LAYER_OPENING ? ALI_FRAME_WAITING : ALI_FRAME_COMPLETE;
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  FeaturePainter *self = (FeaturePainter *) painter;
  AliScene scene = get_scene (painter);
  gboolean is_whole = region.x1 - region.x0 == scene.camera->width && region.y1 - region.y0 == scene.camera->height;
  g_autoptr (GArray) meshes = !self->ids.is_valid ? ali_mesh_set_place (self->meshes, &scene, &region) : NULL;
  AliDrawing drawing = { meshes, ali_feature_layer_get_shown (ALI_FEATURE_LAYER (painter->layer)),
                         ali_paint_get_texture (self->paint), &self->brush };

  if (meshes != NULL && meshes->len == 0)
    return;
  drawing.coarseness = painter->studio->coarseness;
  drawing.floor = ali_studio_lay_floor (painter->studio);
  drawing.is_raised = !ali_heights_is_empty (scene.heights) || scene.lift > 0;
  if (self->ids.is_valid || (is_whole && self->has_all_meshes && drawing.floor == NULL))
    drawing.ids = &self->ids;
  ali_rasterizer_draw (painter->studio->rasterizer, &drawing, pass, region);
}

static gboolean
is_restyled (const AliPainter *painter)
{
  const AliIdCache *ids = &((const FeaturePainter *) painter)->ids;
  AliSizing sizing = ali_vector_layer_get_sizing (ALI_VECTOR_LAYER (painter->layer), &painter->studio->camera);

  if (ali_sizing_is_plain (&sizing))
    return FALSE;
  return painter->pending.what & ALI_CHANGED_STYLE ||
         (painter->pending.what & ALI_CHANGED_APPEARANCE &&
          !ali_settings_equal (ali_symbol_settings, sizing.symbol, &ids->symbol));
}

static void
clear (AliPainter *painter)
{
  FeaturePainter *self = (FeaturePainter *) painter;

  ali_mesh_set_free (self->meshes);
  ali_paint_free (self->paint);
  ali_brush_release (&self->brush);
  ali_id_cache_release (&self->ids);
}

AliPainter *
ali_feature_painter_new (const AliPainter *head)
{
  FeaturePainter *self = g_new (FeaturePainter, 1);
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (head->layer);

  *self = (FeaturePainter){ *head, ali_mesh_set_new (layer, head->studio->arena), ali_paint_new (layer) };
  self->ids.room = head->studio->room_for_ids;
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  self->head.is_restyled = is_restyled;
  return &self->head;
}
