#include <glib/gi18n.h>

#include "app/ali-tool.h"
#include "edit/ali-geometry-command.h"

enum
{
  GRIP_REACH = 10,
  MAX_VERTICES = 1000000,
  MAX_HANDLES_SHOWN = 3000
};

typedef struct
{
  AliTool tool;
  gboolean listed;
  GArray *vertices; /* AliVertex; NULL if there are none or too many */
  AliVertex held;
  AliPoint taken_at;  /* in the map's CRS */
  GArray *neighbours; /* AliVertex: those that a segment joins to the held one, in any feature */
} VertexTool;

static void
forget (AliTool *tool)
{
  VertexTool *self = (VertexTool *) tool;

  self->listed = FALSE;
  g_clear_pointer (&self->vertices, g_array_unref);
  g_clear_pointer (&self->neighbours, g_array_unref);
}

static guint
count_vertices (VertexTool *self)
{
  AliLayer *layer = ali_map_get_active (self->tool.map);

  if (!self->listed && ALI_IS_VECTOR_LAYER (layer) && ali_layer_get_visible (layer))
    self->vertices = ali_list_selected_vertices (ALI_VECTOR_LAYER (layer), MAX_VERTICES);
  self->listed = TRUE;
  return self->vertices != NULL ? self->vertices->len : 0;
}

static const AliVertex *
find_handle (VertexTool *self, AliPoint pixel)
{
  const AliCamera *camera = ali_map_get_camera (self->tool.map);
  AliPoint position = ali_camera_to_map (camera, pixel);
  double least = GRIP_REACH * camera->scale_factor * camera->pixel_size;
  const AliVertex *nearest = NULL;

  for (guint i = 0; i < count_vertices (self); i++)
    {
      double distance = ali_point_distance (g_array_index (self->vertices, AliVertex, i).position, position);

      if (distance < least)
        {
          least = distance;
          nearest = &g_array_index (self->vertices, AliVertex, i);
        }
    }
  return nearest;
}

static const char *
get_hint (AliTool *tool)
{
  if (tool->holding)
    return _ ("Neighbours that share the vertex follow it; hold Ctrl to move it alone");
  if (count_vertices ((VertexTool *) tool) > 0)
    return _ ("Drag a vertex, or click it and then its new place");
  return _ ("Click a feature to show its vertices");
}

static void
add_neighbour (VertexTool *self, AliLayer *layer, guint32 row, AliPoint stored)
{
  g_array_append_vals (self->neighbours,
                       &(AliVertex){ row, stored, ali_transform_forward (ali_layer_get_transform (layer), stored) }, 1);
}

static void
find_neighbours (VertexTool *self, AliVectorLayer *layer, guint32 row, AliOutline *outline)
{
  ali_outline_set_vertices (outline, ali_geometry_store_get (ali_vector_layer_get_store (layer), row));
  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      for (guint j = 1; j < path->count; j++)
        if (ali_point_equal (points[j - 1], self->held.stored) != ali_point_equal (points[j], self->held.stored))
          add_neighbour (self, ALI_LAYER (layer), row,
                         points[ali_point_equal (points[j], self->held.stored) ? j - 1 : j]);
    }
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  VertexTool *self = (VertexTool *) tool;
  const AliVertex *handle = find_handle (self, start->pixel);
  AliVectorLayer *layer = handle != NULL ? ali_editor_get_editable (tool->editor, error) : NULL;
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autoptr (GArray) rows = NULL;

  if (layer == NULL)
    return handle == NULL;
  tool->holding = TRUE;
  self->held = *handle;
  self->taken_at = ali_tool_to_map (tool, start->pixel);
  g_clear_pointer (&self->neighbours, g_array_unref);
  self->neighbours = g_array_new (FALSE, FALSE, sizeof (AliVertex));
  rows = ali_find_rows_with_vertex (layer, handle->stored);
  for (guint i = 0; i < rows->len; i++)
    find_neighbours (self, layer, g_array_index (rows, guint32, i), outline);
  return TRUE;
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  return grab (tool, pointer, error) && (tool->holding || ali_tool_select (tool, pointer, error));
}

static gboolean
is_alone (const AliTool *tool)
{
  return (tool->pointer.modifiers & ALI_MODIFIER_CONTROL) != 0;
}

static AliSnap
find_target (const VertexTool *self)
{
  return ali_snap_find (self->tool.map, self->tool.pointer.pixel,
                        &(AliSnap){ .layer = ali_map_get_active (self->tool.map), .stored = self->held.stored });
}

static gboolean
drop (AliTool *tool, GError **error)
{
  const VertexTool *self = (VertexTool *) tool;
  AliSnap target = find_target (self);

  return ali_tool_is_still_at (tool, self->taken_at) || ali_tool_is_still_at (tool, self->held.position) ||
         ali_editor_move_vertex (tool->editor, &self->held, ali_snap_in_layer (&target, ali_map_get_active (tool->map)),
                                 is_alone (tool), error);
}

static void
sketch_held (const VertexTool *self, AliSketch *sketch)
{
  AliSnap target = find_target (self);

  sketch->grip = ali_tool_to_pixel (&self->tool, target.position);
  sketch->snap = target.kind;
  for (guint i = 0; i < self->neighbours->len; i++)
    {
      const AliVertex *neighbour = &g_array_index (self->neighbours, AliVertex, i);

      if ((neighbour->row == self->held.row || !is_alone (&self->tool)) && ali_point_is_finite (neighbour->position))
        ali_outline_add_segment (sketch->preview, ali_tool_to_pixel (&self->tool, neighbour->position), sketch->grip);
    }
}

static void
sketch_handles (AliTool *tool, AliSketch *sketch)
{
  VertexTool *self = (VertexTool *) tool;
  AliBox view = ali_camera_get_extent (ali_map_get_camera (tool->map));
  const AliVertex *pointed = find_handle (self, tool->pointer.pixel);

  for (guint i = 0; i < count_vertices (self) && sketch->handles->len <= MAX_HANDLES_SHOWN; i++)
    {
      AliPoint position = g_array_index (self->vertices, AliVertex, i).position,
               pixel = ali_tool_to_pixel (tool, position);

      if (ali_box_contains (view, ali_box_around (position, 0)))
        g_array_append_val (sketch->handles, pixel);
    }
  /* So many would only hide the map. The one under the pointer still shows. */
  if (sketch->handles->len > MAX_HANDLES_SHOWN)
    g_array_set_size (sketch->handles, 0);

  if (tool->holding)
    sketch_held (self, sketch);
  else if (pointed != NULL)
    sketch->grip = ali_tool_to_pixel (tool, pointed->position);
}

const AliToolClass ali_vertex_tool = { "vertex", sizeof (VertexTool), get_hint, click, grab,
                                       drop,     sketch_handles,      forget };
