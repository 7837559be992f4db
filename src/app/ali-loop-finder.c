#include "app/ali-loop-finder.h"

#include "app/ali-finder.h"
#include "geo/ali-loop.h"
#include "map/ali-query.h"

/* What a worker asks about a cloud's points. */
typedef struct
{
  AliLoop *loop;
  AliCamera camera;
  AliProjection projection; /* from offsets to the camera's target, and heights in the cloud's unit */
  double height_unit;
} Cone;

static void
free_cone (gpointer cone)
{
  ali_loop_free (((Cone *) cone)->loop);
  g_free (cone);
}

static gboolean
cone_meets (gpointer data, AliBox box, AliHeights heights)
{
  const Cone *cone = data;

  return ali_camera_sees_box (&cone->camera, box,
                              (AliHeights){ heights.low * cone->height_unit, heights.high * cone->height_unit },
                              ali_box_grow (ali_loop_get_box (cone->loop), 1), NULL);
}

static gboolean
cone_holds (gpointer data, guint32 row, AliPoint place, double z)
{
  const Cone *cone = data;

  return ali_loop_holds (cone->loop,
                         ali_seen_get_pixel (ali_projection_apply (
                             &cone->projection, ali_xyz_new (ali_point_minus (place, cone->camera.center), z))));
}

static gboolean
may_show (AliMap *map, AliHeights heights, AliBox box, const AliLoop *loop)
{
  return ali_camera_sees_box (ali_map_get_camera (map), box,
                              ali_heights_union (heights, ali_terrain_get_heights (ali_map_get_terrain (map), box)),
                              ali_loop_get_box (loop), NULL);
}

static AliBitset *
find_features (AliMap *map, AliFeatureLayer *layer, const AliLoop *loop)
{
  const AliIndex *index = ali_feature_layer_get_index (layer);
  AliBitset *rows = ali_bitset_new (ali_feature_layer_get_n_rows (layer));
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autoptr (GArray) heights = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint32 number = 0; number < index->n_chunks; number++)
    {
      const AliChunk *chunk = &index->chunks[number];

      if (!may_show (map, ali_layer_get_heights (ALI_LAYER (layer)),
                     ali_transform_fit (ali_layer_get_transform (ALI_LAYER (layer)), chunk->box).bounds, loop))
        continue;
      for (guint32 i = 0; i < chunk->count; i++)
        {
          guint32 row = ali_index_row (index, chunk, i);

          if (!ali_feature_layer_is_shown (layer, row))
            continue;
          ali_vector_layer_get_relief (ALI_VECTOR_LAYER (layer), row, outline, heights);
          ali_terrain_project (ali_map_get_terrain (map), ali_map_get_camera (map), outline, heights);
          ali_bitset_put (rows, row, ali_loop_touches (loop, outline));
        }
    }
  return rows;
}

gboolean
ali_select_in_loop (AliMap *map, const AliPoint *pixels, guint count, AliSelectMode mode, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (map, error);
  const AliCamera *camera = ali_map_get_camera (map);
  g_autoptr (AliLoop) loop = ali_loop_new (pixels, count);
  Cone cone = { .camera = *camera };

  if (!ALI_IS_CLOUD_LAYER (layer))
    return layer != NULL && ali_select_rows (layer, find_features (map, layer, loop), mode);
  cone.loop = g_steal_pointer (&loop);
  cone.height_unit = ali_layer_get_height_unit (ALI_LAYER (layer));
  cone.projection =
      ali_camera_get_projection_from (camera, &ALI_AFFINE_IDENTITY, cone.height_unit, ali_xyz_new (camera->center, 0));
  return ali_select_in_region (map, ALI_CLOUD_LAYER (layer),
                               &(AliRegion){ cone_meets, cone_holds, g_memdup2 (&cone, sizeof cone) }, free_cone, mode,
                               error);
}
