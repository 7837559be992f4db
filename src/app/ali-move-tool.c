#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "app/ali-tool.h"

/* A selection with more vertices is previewed as its box. */
enum
{
  MAX_PREVIEW_VERTICES = 20000
};

typedef struct
{
  AliTool tool;
  AliPoint start; /* in the map's CRS, like the next two */
  AliOutline *shapes;
  AliBox box;
} MoveTool;

static const char *
get_hint (AliTool *tool)
{
  return tool->holding ? _ ("Release to put it down, or press Escape to cancel")
                       : _ ("Drag a feature, or the selection, to move it");
}

static void
forget (AliTool *tool)
{
  g_clear_pointer (&((MoveTool *) tool)->shapes, ali_outline_free);
}

static void
trace_selection (MoveTool *self, AliFeatureLayer *layer)
{
  const AliBitset *rows = ali_feature_layer_get_selection (layer);
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (layer));
  g_autoptr (AliOutline) shapes = ali_outline_new (), shape = ali_outline_new ();

  for (guint32 row = ali_bitset_next (rows, 0); row < rows->size && shapes->points->len <= MAX_PREVIEW_VERTICES;
       row = ali_bitset_next (rows, row + 1))
    {
      ali_feature_layer_get_outline (layer, row, shape);
      ali_outline_append (shapes, shape);
    }
  forget (&self->tool);
  self->box = ali_transform_box (transform, ali_feature_layer_measure (layer, rows));
  if (shapes->points->len <= MAX_PREVIEW_VERTICES)
    {
      ali_transform_outline (transform, shapes);
      self->shapes = g_steal_pointer (&shapes);
    }
}

static gboolean
holds_selection (const GArray *hits, const AliLayer *active)
{
  for (guint i = 0; i < hits->len; i++)
    if (g_array_index (hits, AliHit, i).layer == active && ali_hit_is_selected (&g_array_index (hits, AliHit, i)))
      return TRUE;
  return FALSE;
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  MoveTool *self = (MoveTool *) tool;
  g_autoptr (GArray) hits = ali_pick (tool->map, tool->canvas, start->pixel, error);
  AliVectorLayer *layer;

  if (hits == NULL || hits->len == 0)
    return hits != NULL;
  self->start = ali_tool_to_map (tool, start->pixel);
  if (!holds_selection (hits, ali_map_get_active (tool->map)))
    {
      if (!ALI_IS_VECTOR_LAYER (g_array_index (hits, AliHit, 0).layer))
        return TRUE;
      ali_selector_click (ali_editor_get_selector (tool->editor), hits, self->start, ALI_SELECT_REPLACE, FALSE);
    }
  layer = ali_editor_get_editable (tool->editor, error);
  tool->holding = layer != NULL;
  if (layer != NULL)
    trace_selection (self, ALI_FEATURE_LAYER (layer));
  return layer != NULL;
}

static AliPoint
get_step (const MoveTool *self)
{
  return ali_point_minus (ali_tool_to_map (&self->tool, self->tool.pointer.pixel), self->start);
}

static gboolean
drop (AliTool *tool, GError **error)
{
  const MoveTool *self = (MoveTool *) tool;

  return ali_tool_is_still_at (tool, self->start) || ali_editor_move_selection (tool->editor, get_step (self), error);
}

static void
sketch_shapes (AliTool *tool, AliSketch *sketch)
{
  const MoveTool *self = (MoveTool *) tool;
  AliAffine to_pixels = ali_camera_get_affine (ali_map_get_camera (tool->map));

  if (!tool->holding)
    return;
  to_pixels.from = ali_point_minus (to_pixels.from, get_step (self));
  if (self->shapes != NULL)
    {
      ali_outline_append (sketch->preview, self->shapes);
      ali_outline_apply (sketch->preview, &to_pixels);
    }
  else
    sketch->box = ali_affine_apply_box (&to_pixels, self->box);
}

const AliToolClass ali_move_tool = { "move", sizeof (MoveTool), get_hint, ali_tool_select, grab,
                                     drop,   sketch_shapes,     forget };
