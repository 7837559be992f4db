#include "edit/ali-handles.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

constexpr int SHORTEST_HANDLED_PIXELS = 28;

gboolean
ali_find_nearest_handle (AliMap *map, AliVectorLayer *layer, AliPoint position, AliSnapKind kinds, AliSnap *found,
                         GError **error)
{
  /* Nearness is judged in pixels, which only a flat view has true to scale. */
  ali_map_flatten (map);
  *found = ali_snap_find (map, ali_camera_to_pixel (ali_map_get_camera (map), position),
                          &(AliSnapQuery){ kinds, INFINITY, .selected = layer });
  return found->layer != NULL ||
         ali_fail (error, ALI_ERROR_REFUSED,
                   kinds & ALI_SNAP_VERTEX ? _ ("No feature with a vertex is selected in “%s”.")
                                           : _ ("No feature with a segment is selected in “%s”."),
                   ali_layer_get_name (ALI_LAYER (layer)));
}

typedef struct
{
  AliTransform *transform;
  AliBox box;  /* on the map */
  AliBox area; /* in the layer, with room to spare */
  guint limit;
  GArray *coords, *midpoints;
  const AliCamera *camera;
} Scan;

static void
scan_selection (AliVectorLayer *layer, Scan *scan, AliWkbPathFunc func)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));

  scan->transform = ali_layer_get_transform (ALI_LAYER (layer));
  scan->area = ali_transform_box_back (scan->transform, scan->box);
  if (scan->transform != NULL)
    scan->area = ali_box_grow (scan->area, ali_box_size (scan->area) / 8);
  for (guint32 row = 0; scan->coords->len <= scan->limit && (row = ali_bitset_next (rows, row)) < rows->size; row++)
    if (ali_box_intersects (ali_geometry_store_get_box (store, row), scan->area))
      ali_wkb_walk (ali_geometry_store_get (store, row), func, scan);
}

/* Sets @position to where @place is on the map, if that is in the box. */
static gboolean
is_in_box (const Scan *scan, AliPoint place, AliPoint *position)
{
  if (!ali_box_contains (scan->area, ali_box_around (place, 0)))
    return FALSE;
  *position = ali_transform_forward (scan->transform, place);
  return ali_box_contains (scan->box, ali_box_around (*position, 0));
}

static void
take_coords (const AliWkbPath *path, gpointer data)
{
  Scan *scan = data;
  AliPoint position;

  for (guint32 i = 0; i < path->count; i++)
    if (is_in_box (scan, ali_wkb_path_vertex (path, i), &position))
      g_array_append_vals (scan->coords, (AliCoord[]){ ali_wkb_path_coord (path, i) }, 1);
}

AliCoordSet *
ali_find_handles_in (AliVectorLayer *layer, AliBox box)
{
  Scan scan = { .box = box, .limit = G_MAXUINT, .coords = ali_coords_new () };

  scan_selection (layer, &scan, take_coords);
  return ali_coord_set_new (scan.coords);
}

gboolean
ali_find_next_handle (AliVectorLayer *layer, AliPoint place, gboolean backwards, AliCoord *found)
{
  g_autoptr (GArray) coords = ali_coords_new ();
  guint index = 0;

  ALI_BITSET_FOREACH (row, ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer)))
    {
      g_autoptr (AliShape) shape = ali_shape_decode (ali_geometry_store_get (ali_vector_layer_get_store (layer), row));
      g_autoptr (GPtrArray) paths = ali_shape_list_paths (shape);

      for (guint i = 0; i < paths->len; i++)
        g_array_append_vals (coords, ali_shape_nth (paths, i)->coords->data,
                             ali_shape_nth (paths, i)->coords->len - ali_shape_is_closed (ali_shape_nth (paths, i)));
    }
  while (index < coords->len && !ali_point_equal (ali_coord_nth (coords, index)->at, place))
    index++;
  for (guint steps = 1; steps <= coords->len; steps++)
    {
      *found = *ali_coord_nth (
          coords, index == coords->len ? 0 : (backwards ? index + coords->len - steps : index + steps) % coords->len);
      if (!ali_point_equal (found->at, place))
        break;
    }
  return coords->len > 0;
}

gboolean
ali_segment_has_handle (const AliCamera *camera, AliPoint start, AliPoint end)
{
  return ali_point_distance (start, end) >= SHORTEST_HANDLED_PIXELS * camera->scale_factor;
}

static AliPoint
to_pixel (const Scan *scan, AliPoint place)
{
  return ali_camera_to_pixel (scan->camera, ali_transform_forward (scan->transform, place));
}

static void
take_pixels (const AliWkbPath *path, gpointer data)
{
  Scan *scan = data;

  for (guint32 i = 0; i < path->count && scan->coords->len <= scan->limit; i++)
    {
      AliPoint vertex = ali_wkb_path_vertex (path, i), previous = ali_wkb_path_vertex (path, i > 0 ? i - 1 : 0),
               position;

      if (is_in_box (scan, vertex, &position))
        g_array_append_vals (scan->coords, (AliPoint[]){ ali_camera_to_pixel (scan->camera, position) }, 1);
      if (path->code % 1000 != ALI_SHAPE_ARCS &&
          is_in_box (scan, ali_point_between (previous, vertex, 0.5), &position) &&
          ali_segment_has_handle (scan->camera, to_pixel (scan, previous), to_pixel (scan, vertex)))
        g_array_append_vals (scan->midpoints, (AliPoint[]){ ali_camera_to_pixel (scan->camera, position) }, 1);
    }
}

void
ali_list_handle_pixels (AliVectorLayer *layer, const AliCamera *camera, guint limit, GArray *vertices,
                        GArray *midpoints)
{
  Scan scan = {
    .box = ali_camera_get_extent (camera), .limit = limit, .coords = vertices, .midpoints = midpoints, .camera = camera
  };

  scan_selection (layer, &scan, take_pixels);
  if (vertices->len > limit)
    {
      g_array_set_size (vertices, 0);
      g_array_set_size (midpoints, 0);
    }
}
