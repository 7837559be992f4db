#include "render/ali-painter.h"

#include "map/ali-cloud-layer.h"
#include "render/ali-paint.h"

/* Points lie unevenly, so they have to be wider than their spacing to close the gaps. */
constexpr double CLOUD_OVERLAP = 1.6;

typedef struct
{
  AliPainter head;
  AliMeshSet *meshes;
  AliPaint *paint;
} FeaturePainter;

static AliScene
get_scene (const AliPainter *painter)
{
  const AliStudio *studio = painter->studio;

  if (!ali_camera_is_tilted (&studio->camera))
    return (AliScene){ &studio->camera, NULL, ALI_HEIGHTS_EMPTY };
  return (AliScene){ &studio->camera, ali_map_get_terrain (studio->map), ali_layer_get_heights (painter->layer),
                     studio->is_moving };
}

static AliFrameState
prepare (AliPainter *painter, AliRect region, gint64 deadline)
{
  FeaturePainter *self = (FeaturePainter *) painter;
  AliScene scene = get_scene (painter);

  ali_mesh_set_follow (self->meshes, painter->pending.what);
  ali_paint_follow (self->paint, painter->studio->gl, painter->pending);
  if (!ali_rect_is_empty (region) && !ali_mesh_set_prepare (self->meshes, &scene, region, deadline))
    return ALI_FRAME_ROUGH;
  return ali_layer_get_state (painter->layer) == ALI_LAYER_OPENING ? ALI_FRAME_WAITING : ALI_FRAME_COMPLETE;
}

static int
choose_point_size (AliCloudLayer *cloud, const AliCamera *camera)
{
  AliLayer *layer = ALI_LAYER (cloud);
  double spacing = ali_cloud_layer_get_spacing (cloud);
  AliBox step = ali_box_around (ali_box_center (ali_layer_get_extent (layer)), spacing / 2);
  double pixels = ali_box_size (ali_transform_fit (ali_layer_get_transform (layer), step).bounds) / camera->pixel_size;

  return (int) fmax (1, fmin (round (CLOUD_OVERLAP * pixels), ALI_MARKER_SIZE * camera->scale_factor));
}

static void
draw (AliPainter *painter, const AliPass *pass, AliRect region)
{
  FeaturePainter *self = (FeaturePainter *) painter;
  const AliCamera *camera = &painter->studio->camera;
  AliScene scene = get_scene (painter);
  g_autoptr (GArray) meshes = ali_mesh_set_place (self->meshes, &scene, &region);
  AliDrawing drawing = { meshes, ali_feature_layer_get_shown (ALI_FEATURE_LAYER (painter->layer)),
                         ali_paint_get_texture (self->paint), painter->studio->symbol_scale };

  if (meshes->len == 0)
    return;
  drawing.coarseness = painter->studio->coarseness;
  drawing.floor = ali_studio_lay_floor (painter->studio);
  drawing.is_raised = !ali_heights_is_empty (scene.heights);
  if (ALI_IS_CLOUD_LAYER (painter->layer))
    drawing.cloud_point_size = choose_point_size (ALI_CLOUD_LAYER (painter->layer), camera);
  ali_rasterizer_draw (painter->studio->rasterizer, &drawing, pass, region);
}

static void
clear (AliPainter *painter)
{
  FeaturePainter *self = (FeaturePainter *) painter;

  ali_mesh_set_free (self->meshes);
  ali_paint_free (self->paint);
}

AliPainter *
ali_feature_painter_new (const AliPainter *head)
{
  FeaturePainter *self = g_new (FeaturePainter, 1);
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (head->layer);

  *self = (FeaturePainter){ *head, ali_mesh_set_new (layer, head->studio->arena), ali_paint_new (layer) };
  self->head.prepare = prepare;
  self->head.draw = draw;
  self->head.clear = clear;
  return &self->head;
}
